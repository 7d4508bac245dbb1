"""The report, in a real browser."""

import re
import shutil

import pytest
from support import SPEECH, cli, edit, flag_all, need, relabelled, save

import autopreasp

WORD = "<b id=x>&amp;</b>"


@pytest.fixture
def page(tmp_path):
    save(tmp_path / "study" / "anna" / "list1.wav", grid=relabelled(SPEECH.grid, "words", {"pat": WORD}))
    cli("measure", tmp_path / "study", "--out", tmp_path / "out", "--measure", "preaspiration,vot")
    flag_all(tmp_path / "out" / "anna" / "list1.TextGrid")
    assert cli("report", tmp_path / "out").exit_code == 0
    return tmp_path / "out" / "report.html"


@pytest.fixture
def browse():
    need("chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-quic"])

        def browse(page):
            tab = browser.new_page(viewport={"width": 680, "height": 800})
            tab.goto(page.as_uri())
            return tab

        yield browse


def test_rates_leave_out_nothing_and_the_page_needs_no_network(page):
    html = page.read_text(encoding="utf-8")
    assert re.search(r">anna, T</th><td>2</td><td>0</td><td>2</td>\s*<td>50</td>", html)
    assert re.search(r">anna, B</th><td>1</td><td>0</td><td>0</td>\s*<td>100</td>\s*<td>-\d\d\.\d</td>", html)
    assert ">anna</th>" not in html and "Pre-aspiration: 2 present, 1 absent, 0 unmeasurable.\nVOT: 3 present" in html
    assert all(source.startswith("data:") for source in re.findall(r'(?:src|href)="([^"]*)', html))


def test_the_browser_shows_labels_as_text_and_loads_every_picture_and_sound(page, browse):
    tab = browse(page)
    assert tab.locator("#x").count() == 0 and tab.locator("figcaption b").first.inner_text() == f"{WORD} [T]"
    assert tab.eval_on_selector_all("img", "images => images.map(image => image.naturalWidth > 100)") == [True] * 3
    assert tab.eval_on_selector_all("audio", "sounds => sounds.map(sound => sound.duration > 0.2)") == [True] * 3


def test_the_browser_needs_no_sideways_scrolling_at_680_pixels(page, browse):
    tab = browse(page)
    for part in tab.locator("html, .scrolls").all():
        part.scroll_into_view_if_needed()
        assert part.evaluate("part => part.scrollWidth - part.clientWidth") == 0


def test_the_browser_filters_by_keyboard_alone(page, tmp_path, browse):
    save(tmp_path / "study" / "bo" / "list1.wav")
    cli("measure", tmp_path / "study", "--out", page.parent)
    for speaker in ("anna", "bo"):
        flag_all(page.parent / speaker / "list1.TextGrid")
    tab = browse(autopreasp.write_report(page.parent))

    def visible(selector):
        return [text.strip() for text in tab.locator(f"{selector}:visible").all_inner_texts()]

    assert (len(visible("figure")), visible("li")) == (6, [])
    for key in ("Tab", "b", "Tab", "T"):
        tab.keyboard.press(key)
    assert [text[:15] for text in visible("li")] == ["bo/list1.wav at"] * 2 and len(visible("figure")) == 2
    assert "bo, T" in visible("th") and not {"anna, T", "bo, K", "K"} & set(visible("th"))
    tab.keyboard.press("Tab")
    tab.keyboard.type("BET")
    assert len(visible("li")) == len(visible("figure")) == 1 and tab.locator("output").inner_text() == "1 listed"
    for _ in range(4):  # past the three tables
        tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")
    assert visible("li") == []


def test_positive_and_negative_vots_of_one_consonant_are_not_pooled(tmp_path):
    save(tmp_path / "in" / "x.wav", grid=relabelled(SPEECH.grid, "phones", {"P": "B"}))
    cli("measure", tmp_path / "in", "--out", tmp_path / "out", "--measure", "vot")
    html = autopreasp.write_report(tmp_path / "out").read_text(encoding="utf-8")
    assert re.search(
        r">in, B</th><td>2</td><td>0</td><td>\d</td>\s*<td>50</td>\s*<td>[56]\d\.\d<br>-[78]\d\.\d</td>", html
    )


def test_every_flagged_and_excluded_token_is_listed_however_few_pictures_are_drawn(page):
    result = page.parent / "anna" / "list1.TextGrid"
    edit(result, "auto VOT status", lambda places: [places[0]._replace(label="unmeasurable: a cough"), *places[1:]])
    html = autopreasp.write_report(page.parent, most=1).read_text(encoding="utf-8")
    assert (html.count("<figure"), html.count("<li>anna/list1.wav at")) == (1, 4)
    assert "excluded (a cough)" in html


def test_a_missing_recording_costs_only_its_pictures(page, tmp_path):
    (tmp_path / "study" / "anna" / "list1.wav").unlink()
    cli("report", page.parent)
    assert page.read_text(encoding="utf-8").count("list1.wav does not exist") == 3
