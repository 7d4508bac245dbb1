"""Scottish Gaelic's stops, put right after eSpeak: it writes pre-aspiration as a phone of its own, and misses some."""

import re
import unicodedata

from autopreasp.align.ipa import letters_of

_STOP_LETTER = re.compile(r"(?<=ch)d|([ptcbdg])\1?(?!h)")
_BEFORE_PREASPIRATION = re.compile(r"[aeiou][lr]?$")
_VOICELESS = {"p": "p", "t": "t", "c": "c", "k": "k", "b": "p", "d": "t", "ɟ": "c", "ɡ": "k"}
_NOISES = ("h", "x", "ç")


def with_gaelic_stops(word: str, phones: list[str]) -> list[str]:
    """All stops are voiceless. Those spelled p, t and c are aspirated at the start, and pre-aspirated after a vowel."""
    spelling = "".join(sign for sign in unicodedata.normalize("NFD", word) if not unicodedata.combining(sign))
    letters = list(_STOP_LETTER.finditer(spelling))
    stops = [index for index, phone in enumerate(phones) if letters_of(phone)[:1] in _VOICELESS]
    spelled = dict(zip(stops, letters, strict=True)) if len(stops) == len(letters) else {}
    mended: list[str] = []
    for index, phone in enumerate(phones):
        if index in stops:
            phone = _VOICELESS[phone[0]] + phone[1:].replace("ʰ", "") if phone[0] in _VOICELESS else phone
            letter = spelled.get(index)
            fortis = letter[0][0] in "ptc" if letter else False
            if fortis and index == 0:
                phone += "ʰ"
            elif (
                fortis and _BEFORE_PREASPIRATION.search(spelling[: letter.start()])
                if letter
                else index > 1 and phones[index - 1] == "h"
            ):
                if phones[index - 1] in _NOISES:
                    mended.pop()
                phone = "ʰ" + phone
        mended.append(phone)
    return mended
