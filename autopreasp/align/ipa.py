"""Cutting a word in IPA into the labels of a phone tier."""

import re
import unicodedata

VOWELS = "aeiouyæɐɑɒɔəɘɚɛɜɝɞɤɨɪɯɵøœɶʉʊʌʏɩɷᵻᵿεǝ"
STRESS_MARKS = "ˈˌ"
_TIES = "\u0361\u035c"
_MARKS = "\u0300-\u036f\u02b0-\u02c7\u02c9-\u02cb\u02cd-\u02ff\u1d2c-\u1d6a\u1d9b-\u1dbf\u2070-\u207f¹²³0-9:'’"
_LETTER = rf"(?![{_MARKS}])[^\W\d_]"
_UNTIED_AFFRICATES = "tʃ|dʒ|tɕ|dʑ|ʈʂ|ɖʐ"
# After a vowel, a raised h, x or nasal belongs to the consonant that follows.
_LEAD = rf"[ʰʱˣᵐⁿᵑ](?=(?![{VOWELS}]){_LETTER})"
_PHONE = re.compile(
    rf"[{STRESS_MARKS}]"
    rf"|[{VOWELS}](?:[{_TIES}]{_LETTER}|[{VOWELS}]\u032f|(?!{_LEAD})[{_MARKS}])*"
    rf"|(?:{_LEAD})?(?:{_UNTIED_AFFRICATES}|({_LETTER})\1?)(?:[{_TIES}]{_LETTER}|[{_MARKS}])*"
)


def split_ipa(word: str) -> list[str]:
    """Diacritics stay with their letter, a doubled consonant is one phone, and a stress mark moves to its vowel."""
    phones, stress = [], ""
    for match in _PHONE.finditer(unicodedata.normalize("NFD", word).replace("c\u0327", "ç")):
        if match[0] in STRESS_MARKS:
            stress = match[0]
        elif is_vowel(match[0]):
            phones.append(stress + match[0])
            stress = ""
        else:
            phones.append(match[0])
    return [unicodedata.normalize("NFC", phone) for phone in phones]


def letters_of(phone: str) -> str:
    """A label without its diacritics."""
    decomposed = unicodedata.normalize("NFD", phone).replace("c\u0327", "ç")
    return "".join(re.findall(_LETTER, re.sub(f"[{STRESS_MARKS}]", "", decomposed))).lower()


def is_vowel(phone: str) -> bool:
    return any(letter in VOWELS for letter in letters_of(phone)[:1])


def is_devoiced(phone: str) -> bool:
    return bool(re.search("[\u0325\u030a]", unicodedata.normalize("NFD", phone.replace("å", "a"))))


ARPABET = {
    "AA": "ɑ", "AE": "æ", "AH": "ʌ", "AO": "ɔ", "AW": "aʊ", "AX": "ə", "AY": "aɪ", "EH": "ɛ", "ER": "ɚ", "EY": "eɪ",
    "IH": "ɪ", "IY": "i", "OW": "oʊ", "OY": "ɔɪ", "UH": "ʊ", "UW": "u", "B": "b", "CH": "tʃ", "D": "d", "DH": "ð",
    "DX": "ɾ", "F": "f", "G": "ɡ", "HH": "h", "JH": "dʒ", "K": "k", "L": "l", "M": "m", "N": "n", "NG": "ŋ", "P": "p",
    "R": "ɹ", "S": "s", "SH": "ʃ", "T": "t", "TH": "θ", "V": "v", "W": "w", "Y": "j", "Z": "z", "ZH": "ʒ",
}  # fmt: skip


def from_arpabet(label: str) -> str | None:
    """None if the label is not ARPAbet in capitals."""
    phone = ARPABET.get(label.rstrip("012"))
    return phone and {"1": "ˈ", "2": "ˌ"}.get(label[-1], "") + phone
