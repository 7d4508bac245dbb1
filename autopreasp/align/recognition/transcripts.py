"""From a transcript as people type it to the words of a pronouncing dictionary."""

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

Lookup = Callable[[str], str | None]  # a word's phones, separated by spaces

_NOTE = re.compile(r"\[[^\[\]]*\]|<[^<>]*>")  # [laughs], <noise>
_WORD = re.compile(r"([$£€]?\w+(?:(?:'|(?<=\d)[.,:/](?=\d))\w+)*'?)(?:\{([^{}]*)\})?")
_TYPED = str.maketrans({"’": "'", "‘": "'", "ʼ": "'", "´": "'", "`": "'", "_": " ", "&": " and ", "%": " percent "})
_NUMBER = re.compile(r"(0|[1-9][0-9]{0,5}|[1-9][0-9]{0,2},[0-9]{3})(st|nd|rd|th)?")
_SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}
_SIBILANTS, _VOICELESS = ("S", "Z", "SH", "ZH", "CH", "JH"), ("P", "T", "K", "F", "TH")


class Word(NamedTuple):
    spelling: str
    phones: str = ""  # only where the dictionary's are not to be used


def spoken_words(transcript: str, lookup: Lookup) -> list[Word]:
    """`keck{K EH K}` gives a word its own phones, wherever it stands. A word that has none is returned as it is."""
    typed = _WORD.findall(without_accents(_NOTE.sub(" ", transcript).translate(_TYPED).casefold()))
    given = {spelling: " ".join(re.findall("[^\\s012]+", phones.upper())) for spelling, phones in typed if phones}
    words = []
    for spelling, _ in typed:
        if spelling not in given and not lookup(spelling):
            spelling = spelling.rstrip("'")  # a closing quotation mark, or a plural possessive
        if spelling in given:
            words.append(Word(spelling, given[spelling]))
        elif number := _NUMBER.fullmatch(spelling):
            words += map(Word, _spelled(number[1], ordinal=bool(number[2])))
        else:
            words.append(Word(spelling, "" if lookup(spelling) else _possessive(spelling, lookup)))
    return words


def without_accents(text: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))


def _possessive(spelling: str, lookup: Lookup) -> str:
    stem = lookup(spelling.removesuffix("'s"))
    if not stem:
        return ""
    last = stem.split()[-1]
    return f"{stem} {'IH Z' if last in _SIBILANTS else 'S' if last in _VOICELESS else 'Z'}"


def _spelled(digits: str, *, ordinal: bool) -> list[str]:
    number = int(digits.replace(",", ""))
    if len(digits) == 4 and not ordinal and (1100 <= number < 2000 or 2010 <= number < 2100):
        century, year = divmod(number, 100)
        return [*_cardinal(century), *(["oh"] if 0 < year < 10 else []), *(_cardinal(year) if year else ["hundred"])]
    *words, last = _cardinal(number)
    return [*words, _ORDINALS.get(last, re.sub("y$", "ie", last) + "th") if ordinal else last]


def _cardinal(number: int) -> list[str]:
    if number < 20:
        return [_SMALL[number]]
    size = 1000 if number >= 1000 else 100 if number >= 100 else 10
    count, rest = divmod(number, size)
    head = [_TENS[count - 2]] if size == 10 else [*_cardinal(count), "hundred" if size == 100 else "thousand"]
    return head + (_cardinal(rest) if rest else [])
