// Speaker and consonant filter the whole page; the text filters the listed tokens and the pictures.
const MOST_UNFOLDED = 500;  // tokens; laying out many more would make typing slow
const [speaker, phone, text, count] = ["speaker", "phone", "text", "count"].map(id => document.getElementById(id));

function filter() {
  const wanted = text.value.trim().normalize().toLowerCase();
  const holdsText = item => !wanted || item.textContent.normalize().toLowerCase().includes(wanted);
  const fits = (list, value) => list.selectedIndex === 0 || value === undefined || value === list.value;
  const lists = [];
  let tokens = 0;
  for (const item of document.querySelectorAll("[data-phone]")) {
    let shown = fits(speaker, item.dataset.speaker) && fits(phone, item.dataset.phone);
    if (shown && item.matches("details")) {
      const before = tokens;
      for (const token of item.querySelectorAll("li")) {
        token.hidden = !holdsText(token);
        tokens += !token.hidden;
      }
      shown = tokens > before;
      lists.push(item);
    }
    item.hidden = !shown || (item.matches("figure") && !holdsText(item));
  }
  const filtering = Boolean(wanted || speaker.selectedIndex || phone.selectedIndex);
  for (const list of lists) list.open = filtering && tokens <= MOST_UNFOLDED;
  count.value = filtering ? `${tokens} listed` : "";
}

for (const control of [speaker, phone, text]) control.addEventListener("input", filter);
