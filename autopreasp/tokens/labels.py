"""Label sets: what kind of sound a label on a phone tier stands for."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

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
    "voiced_affricates",
    "voiced_fricatives",
    "other_consonants",
)
PLACES: tuple[Place, ...] = ("labial", "coronal", "dorsal")
SORTS = ("liquids", "glides")
MANNERS: dict[str, Manner] = {
    "voiceless_stops": "stop",
    "voiced_stops": "stop",
    "voiceless_affricates": "affricate",
    "voiceless_fricatives": "fricative",
}
_DEVOICED = {
    "voiced_stops": "voiceless_stops",
    "voiced_affricates": "voiceless_affricates",
    "voiced_fricatives": "voiceless_fricatives",
    "sonorants": "aspiration",
}
_PAUSE = re.compile(
    r"|sil|silence|sp|spn|pau|pause|epi|h#|#|_+|\.\.\.|<.+>|\{\w+\}|\[\w{3,}\]|br|cg|lg|ls|ns|noise|laugh|\+\w+\+|[+*]|@@",
    re.IGNORECASE | re.DOTALL,
)
# As TIMIT, the Kiel corpus, MAUS and people write the parts of a stop: `tcl`, `<cl>`, `t_cl`, `t_rl`, `rel`.
_PART = re.compile(
    r"<?(?:(?P<stop>.{1,3}?)[_ -]?)??(?:(?P<closure>cl|clo|closure)|rl|rel|release|burst|asp)>?", re.IGNORECASE
)
_BORROWED_RELEASES = ("H", "-h", "ʰ", "_h")  # these have other meanings too, but not straight after a stop
_LONGEST_LABEL = 24


class Phone(NamedTuple):
    kind: str  # one of KINDS, "part" for a part of an unnamed stop, or "" for a label that is not understood
    symbol: str = ""  # the label without stress, length and diacritics
    place: Place = ""
    stress: str = ""
    listed: bool = True  # False where it was put together from its symbols, which is weaker evidence for a set
    part: Literal["", "closure", "release"] = ""
    may_be_release: bool = False
    sort: str = ""  # of a sonorant: one of SORTS, or "" for a nasal

    devoiced_sonorant: bool = False

    @property
    def is_affricate(self) -> bool:
        return self.kind.endswith("affricates")


@lru_cache(maxsize=4096)
def is_pause(label: str) -> bool:
    return bool(_PAUSE.fullmatch(label.strip())) and not _PART.fullmatch(label.strip())


class LabelSet:
    """Built from layers of data, each of which overrides those before it."""

    def __init__(self, name: str, *layers: Mapping[str, Any]) -> None:
        self.name = name
        self._rules = {key: value for layer in layers for key, value in layer.items()}
        self._kinds: dict[str, str] = {}
        self._places: dict[str, Place] = {}
        self._sorts = {
            self._tidy(label): sort for layer in layers for sort in SORTS for label in layer.get(sort, "").split()
        }
        for layer in layers:
            self._kinds |= {self._tidy(label): kind for kind in KINDS for label in layer.get(kind, "").split()}
            self._places |= {self._tidy(label): place for place in PLACES for label in layer.get(place, "").split()}
        self._variants = {
            self._tidy(v): self._tidy(of) for of, vs in self._rules.get("variants", {}).items() for v in vs.split()
        }
        self._seen: dict[str, Phone] = {}
        self.is_common = not self._rules.get("rare")

    def __call__(self, label: str) -> Phone:
        if label not in self._seen:
            if len(label) > _LONGEST_LABEL:
                return Phone("silence") if is_pause(label) else Phone("", label)
            self._seen[label] = self._read(label)._replace(may_be_release=label.strip() in _BORROWED_RELEASES)
        return self._seen[label]

    def is_one_of(self, phone: Phone, wanted: set[str]) -> bool:
        """Asking for a consonant also takes its variants, such as the fronted [c] of /k/."""
        return phone.symbol in wanted or self._variants.get(phone.symbol) in wanted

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
        if text not in self._kinds and (part := _PART.fullmatch(label.strip())):
            stop = self._read(part["stop"]) if part["stop"] else Phone("part")
            if not part["stop"] or stop.kind in MANNERS:
                return stop._replace(part="closure" if part["closure"] else "release")
        stress = next((level for mark, level in self._rules.get("stress", {}).items() if mark in text), "")
        symbol, listed = self._symbol(text)
        if not symbol:
            return Phone("", text)
        kind = self._kinds[symbol]
        if symbol != text and "devoicing" in self._rules and re.search(self._rules["devoicing"], text):
            kind = _DEVOICED.get(kind, kind)
        return Phone(
            kind,
            symbol,
            self._places.get(symbol, ""),
            stress,
            listed,
            sort=self._sorts.get(symbol, ""),
            devoiced_sonorant=kind == "aspiration" != self._kinds[symbol],
        )

    def _symbol(self, text: str) -> tuple[str, bool]:
        """The listed symbol that a label stands for, and whether only marks had to be taken off it."""
        if text in self._kinds:
            return text, True
        tied = re.sub(self._rules["tie"], "", text) if "tie" in self._rules else text
        bare = re.sub(self._rules["ignore"], "", text) if "ignore" in self._rules else text
        for candidate in (re.sub(self._rules.get("ignore", ""), "", tied), bare):
            if candidate in self._kinds:
                return candidate, True
        for pattern, replacement in self._rules.get("respellings", ()):
            if (respelled := re.sub(pattern, replacement, bare)) in self._kinds:
                return respelled, False
        return self._head(bare) if self._rules.get("compounds") else "", False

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
