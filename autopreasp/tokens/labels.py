"""Label sets: what kind of sound a label on a phone tier stands for."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from autopreasp.records import Manner, Place

KINDS = (
    "silence",
    "vowels",
    "sonorants",
    "aspiration",
    "voiceless_stops",
    "voiced_stops",
    "voiceless_affricates",
    "voiceless_fricatives",
    "other_consonants",
)
PLACES: tuple[Place, ...] = ("labial", "coronal", "dorsal")
MANNERS: dict[str, Manner] = {
    "voiceless_stops": "stop",
    "voiced_stops": "stop",
    "voiceless_affricates": "affricate",
    "voiceless_fricatives": "fricative",
}
_DEVOICED = {"voiced_stops": "voiceless_stops", "sonorants": "aspiration"}
_PAUSE = re.compile(r"|sil|silence|sp|spn|pau|pause|epi|h#|#|_+|\.\.\.|<.+>|\{\w+\}|\[\w{3,}\]", re.IGNORECASE)


class Phone(NamedTuple):
    kind: str  # one of KINDS, or "" for a label that is not understood
    symbol: str = ""  # the label without stress, length and diacritics
    place: Place = ""
    stress: str = ""
    listed: bool = True  # False where it was put together from its symbols, which is weaker evidence for a set


def is_pause(label: str) -> bool:
    return bool(_PAUSE.fullmatch(label.strip()))


class LabelSet:
    """Built from layers of data, each of which overrides those before it."""

    def __init__(self, name: str, *layers: Mapping[str, Any]) -> None:
        self.name = name
        self._rules = {key: value for layer in layers for key, value in layer.items()}
        self._kinds: dict[str, str] = {}
        self._places: dict[str, Place] = {}
        for layer in layers:
            self._kinds |= {self._tidy(label): kind for kind in KINDS for label in layer.get(kind, "").split()}
            self._places |= {self._tidy(label): place for place in PLACES for label in layer.get(place, "").split()}
        self._seen: dict[str, Phone] = {}

    def __call__(self, label: str) -> Phone:
        if label not in self._seen:
            self._seen[label] = self._read(label)
        return self._seen[label]

    def _tidy(self, label: str) -> str:
        label = label.strip()
        if self._rules.get("backslash_codes") and "\\" in label:
            label = _from_backslash_codes(label)
        label = unicodedata.normalize("NFD", label).replace("c\u0327", "ç")  # the one letter that NFD would break
        return label.upper() if self._rules.get("ignore_case") else label

    def _read(self, label: str) -> Phone:
        text = self._tidy(label)
        if text not in self._kinds and is_pause(text):
            return Phone("silence")
        stress = next((level for mark, level in self._rules.get("stress", {}).items() if mark in text), "")
        bare = re.sub(self._rules["ignore"], "", text) if "ignore" in self._rules else text
        symbol = next((candidate for candidate in (text, bare) if candidate in self._kinds), "")
        listed = bool(symbol)
        if not listed and self._rules.get("compounds"):
            symbol = self._head(bare)
        if not symbol:
            return Phone("", text)
        kind = self._kinds[symbol]
        if symbol != text and "devoicing" in self._rules and re.search(self._rules["devoicing"], text):
            kind = _DEVOICED.get(kind, kind)
        return Phone(kind, symbol, self._places.get(symbol) or self._places.get(bare, ""), stress, listed)

    def _head(self, text: str) -> str:
        """The symbol that stands for a diphthong, a geminate, or a consonant spelled with its aspiration."""
        kinds = [self._kinds.get(symbol, "") for symbol in text]
        if "vowels" in kinds and len(text) <= 3 and {*kinds} <= {"vowels", "sonorants", "aspiration"}:
            on_glide = text[0] in "jw" and kinds[1] == "vowels"
            return text[kinds.index("vowels")] if kinds[0] == "vowels" or on_glide else ""
        if len(text) > 1 and kinds[0] == "aspiration":
            text = text[1:]
        elif len(text) > 1 and kinds[-1] == "aspiration":
            text = text[:-1]
        text = re.sub(r"(.+)\1", r"\1", text[:8])
        return text if text in self._kinds else ""


@cache
def _from_backslash_codes(label: str) -> str:
    from parselmouth.praat import call

    textgrid = call("Create TextGrid", 0, 1, "labels", "")
    call(textgrid, "Set interval text", 1, 1, label)
    call(textgrid, "Convert to Unicode")
    return call(textgrid, "Get label of interval", 1, 1)
