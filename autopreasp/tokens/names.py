"""What a tier's name says of its role and its speaker."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

# For each role, its names in order of preference: a grid with both `phones` and `segments` is read from `phones`.
_ROLES = {
    "phones": ("phones?|phons?|phonemes?|phonalign|mau|phonetics?|fones?|fonemas?|laute?", "segments?|segs?|ph"),
    "words": ("words?|ort|ort-mau|tokensalign|wort|wörter|mots?|palabras?|ord|orð|wrd",),
    "text": (
        "text|tokens?|tx|orthography|ortho|transcripts?|transcription|trs|sentences?|utterances?|utts?|phrases?|ipus?|speech|default",
    ),
    "other": (
        "kan|kan-mau|mas|trn|translations?|trans|ft|fte|gloss|glosses|ge|gl|mb|ps|pos|ref|id|notes?|comments?|nt|"
        "noise|events?|tones?|syllables?|sylls?|manual|bell|truth|windows?",
    ),
}
_QUALIFIERS = re.compile(
    r"ipa|x?-?sampa|arpa(bet)?|corrected|checked|fixed|edited|manual|hand|auto(matic)?|aligned|mfa|maus|new|old|final|"
    r"original|orig|my|actual|target|canonical|surface|broad|narrow|free|english|copy|tier|v\d+|\d",
    re.IGNORECASE,
)
_SEPARATOR = re.compile(r"(\s+-\s+|\s*[@:]\s*|[\s_.()\[\]-]+)")


class TierName(NamedTuple):
    role: str  # "phones", "words", "text", "other", or "" where it names none
    rank: int  # among the role's names
    speaker: str  # all that it says besides the role and words such as "corrected"
    surely_a_speaker: bool  # as in `phone@A` and `S1 - phones`, unlike `revised phones`


def plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip()


@lru_cache(maxsize=4096)
def read_name(name: str) -> TierName:
    name = plain(name)
    if whole := _role(name):
        return TierName(*whole, "", False)
    before, at, after = name.rpartition("@")
    if at:
        inner = read_name(before)
        return TierName(inner.role, inner.rank, after.strip(), True)
    before, dash, after = name.rpartition(" - ")
    if dash:
        for own, other in ((after, before), (before, after)):
            if (inner := read_name(own)).role:
                speaker = "" if _only_qualifies(other) and not other.strip().isdecimal() else other.strip()
                return TierName(inner.role, inner.rank, speaker, True)
        return TierName("", 0, before.strip(), True)
    parts = _SEPARATOR.split(re.sub(r"(?<=[a-z])(?=\d+$)", " ", name))
    for index in reversed(range(0, len(parts), 2)):
        if role := _role(parts[index]):
            rest = "".join([*parts[: max(index - 1, 0)], *parts[index + (2 if index == 0 else 1) :]]).strip(" _-.:()[]")
            return TierName(*role, "" if _only_qualifies(rest) and not rest.isdecimal() else rest, False)
    return TierName("", 0, name, False)


def _role(word: str) -> tuple[str, int] | None:
    names = ((role, rank, pattern) for role, ranks in _ROLES.items() for rank, pattern in enumerate(ranks))
    return next(((role, rank) for role, rank, pattern in names if re.fullmatch(pattern, word, re.IGNORECASE)), None)


def _only_qualifies(text: str) -> bool:
    return bool(_QUALIFIERS.fullmatch(text)) or all(
        _QUALIFIERS.fullmatch(word) for word in _SEPARATOR.split(text)[::2] if word
    )
