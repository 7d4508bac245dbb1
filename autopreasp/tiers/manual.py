"""A person's own annotation, under their own tier and label names, as measurements of tokens."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from typing import Any, NamedTuple

from autopreasp.records import Measure, Measurement, Tier, Token
from autopreasp.tiers.runs import Run, attach, find_runs, nearest

# How far from its consonant a mark may lie, in seconds. A closure or a release may also belong to a stop
# that is no token, so those must be close; pre-aspiration has no such rival, and aligners can be far off.
_PREASPIRATION_REACH, _REACH = 0.5, 0.06


@dataclass(frozen=True)
class Annotation:
    """The labels that stand for each kind of interval. `*` matches anything, and case does not matter."""

    tier: str
    preaspiration: tuple[str, ...] = ("pre", "pre-aspiration", "preaspiration")
    breathy: tuple[str, ...] = ("br", "breathy")
    closure: tuple[str, ...] = ("clo", "closure")
    vot: tuple[str, ...] = ("vot",)
    prevoicing: tuple[str, ...] = ("prevoiced", "prevoicing")
    absent: tuple[str, ...] = ("absent",)  # an interval on or beside a token that has no pre-aspiration
    unmarked_absent: bool = False  # a token with no marks has no pre-aspiration; otherwise nobody looked at it

    def with_usual_labels(self) -> "Annotation":
        """Also understanding the usual labels, except where one has been given another meaning."""
        usual = {each.name: each.default for each in fields(self) if isinstance(each.default, tuple)}
        names: dict[str, Any] = {
            role: (*getattr(self, role), *(label for label in labels if not self.role_of(label)))
            for role, labels in usual.items()
        }
        return replace(self, **names)

    def role_of(self, label: str) -> str:
        roles = {
            "pre-aspiration": self.preaspiration,
            "breathy": self.breathy,
            "closure": self.closure,
            "VOT": self.vot,
            "prevoicing": self.prevoicing,
            "absent": self.absent,
        }
        matches = (role for role, names in roles.items() if _pattern(names).fullmatch(plain(label)))
        return next(matches, "") if label.strip() else ""


class Truths(NamedTuple):
    measurements: list[Measurement]  # of the tokens that the person marked
    strays: list[Run]  # marks that belong to no token
    contradicted: list[Token]  # tokens marked both present and absent


def read_manual(tier: Tier, annotation: Annotation, tokens: Sequence[Token], measure: Measure) -> Truths:
    tokens = sorted((token for token in tokens if measure in token.measures), key=lambda token: token.phone)
    places = [token.phone for token in tokens]
    runs = find_runs(tier.intervals, annotation.role_of, measure)
    attached, strays = attach(
        runs, places, lambda run: _PREASPIRATION_REACH if "pre-aspiration" in run.parts else _REACH
    )
    absences = (nearest(places, i.middle) for i in tier.labelled if annotation.role_of(i.label) == "absent")
    absent = {index for distance, index in absences if distance <= _PREASPIRATION_REACH and measure != "vot"}

    truths = Truths([], [run for run in strays if run.present], [])
    for index, token in enumerate(tokens):
        if index not in attached:
            if index in absent or (annotation.unmarked_absent and measure != "vot"):
                truths.measurements.append(Measurement.of(token, measure, "absent"))
            continue
        best, *others = attached[index]
        truths.strays.extend(run for run in others if run.present)
        if best.present and index in absent:
            truths.contradicted.append(token)
        else:
            truths.measurements.append(best.measurement(token, measure))
    return truths


@lru_cache
def _pattern(names: tuple[str, ...]) -> re.Pattern[str]:
    """Only `*` is special: brackets and question marks are ordinary in phonetic labels."""
    return re.compile("|".join(re.escape(plain(name)).replace(r"\*", ".*") for name in names), re.DOTALL)


def plain(label: str) -> str:
    return unicodedata.normalize("NFC", label).strip().casefold()
