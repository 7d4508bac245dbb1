"""Where the labels are and what they are called: the options that `train` and `evaluate` share."""

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypedDict, Unpack, cast

from autopreasp.errors import InputError, option
from autopreasp.io.inputs import SpeakerRule, StrPath, as_paths
from autopreasp.measuring.options import Names, Options, split_names
from autopreasp.records import MEASURES, Measure, Selection
from autopreasp.tiers.manual import Annotation, plain

_TOKEN_CHOICES = ("measure", "tier", "windows", "consonants", "labels", "word_tier", "channel")
_LABEL_CHOICES = {
    "pre_label": "preaspiration",
    "breathy_label": "breathy",
    "closure_label": "closure",
    "vot_label": "vot",
    "prevoicing_label": "prevoicing",
    "absent_label": "absent",
}


class LabelChoices(TypedDict, total=False):
    """See docs/evaluating.md."""

    manual: str | int | None
    pre_label: Names
    breathy_label: Names
    closure_label: Names
    vot_label: Names
    prevoicing_label: Names
    absent_label: Names
    unmarked_absent: bool
    ignore_unmatched: bool
    paper_window: bool
    measure: Names
    tier: str | int | None
    windows: str | int | None
    consonants: Names
    labels: StrPath | None
    word_tier: str | int | None
    channel: int | None
    textgrids: StrPath | None
    speakers: SpeakerRule


@dataclass(frozen=True)
class Labelling:
    selection: Selection
    annotation: Annotation | None  # None: the tokens that a person changed or accepted on autopreasp's tiers
    paper_window: bool = False
    ignore_unmatched: bool = False
    textgrids: StrPath | None = None
    speakers: SpeakerRule = "folder"
    any_measure: bool = False  # none was named, so those count that a person corrected

    @classmethod
    def of(cls, **choices: Unpack[LabelChoices]) -> "Labelling":
        given = cast(dict[str, Any], choices)
        known = LabelChoices.__annotations__
        if unknown := given.keys() - known.keys():
            raise TypeError(f"unknown option {min(unknown)!r}; the options are {', '.join(known)}")
        selection = Options.of(**{name: given[name] for name in _TOKEN_CHOICES if name in given}).selection
        if given.get("paper_window") and selection.windows is not None:
            raise InputError(
                f"Choose only one of your own search windows ({option('windows')}) and {option('paper_window')}."
            )
        passed_on = ("paper_window", "ignore_unmatched", "textgrids", "speakers")
        labelling = cls(selection, _annotation(given), **{name: given[name] for name in passed_on if name in given})
        if labelling.annotation or split_names(given.get("measure")):
            return labelling
        return replace(labelling, selection=replace(selection, measures=MEASURES), any_measure=True)

    def narrowed(self, measures: Iterable[Measure], fewest: int = 1) -> "Labelling":
        """To those that have so many tokens, or else to the one with most. `measures` has one for each token."""
        if not self.any_measure:
            return self
        counts = Counter(measures)
        kept = tuple(m for m in MEASURES if counts[m] >= fewest) or (max(MEASURES, key=counts.__getitem__),)
        return replace(self, selection=replace(self.selection, measures=kept))

    @property
    def windows(self) -> str:
        """Where the search windows come from, in words."""
        if self.paper_window:
            return "the paper's windows, cut from the labels"
        return (
            "windows from the phone tier"
            if self.selection.windows is None
            else f"tier {self.selection.windows!r} as windows"
        )


def output_folder(out: StrPath) -> Path:
    """To be checked first, so that no training is lost to a bad path."""
    folder = as_paths(out)[0]
    existing = next(path for path in (folder, *folder.parents) if path.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise InputError(f"{existing} is not a folder that can be written to. Choose another folder ({option('out')}).")
    return folder


def _annotation(choices: dict[str, Any]) -> Annotation | None:
    if choices.get("manual") is None:
        if idle := [name for name in (*_LABEL_CHOICES, "unmarked_absent", "paper_window") if choices.get(name)]:
            raise InputError(f"{option(idle[0])} is about your manual tier. Name that tier ({option('manual')}).")
        return None
    chosen = {role: split_names(choices.get(name)) for name, role in _LABEL_CHOICES.items()}
    taken = [name for names in chosen.values() for name in set(map(plain, names))]
    if twice := [name for name in taken if taken.count(name) > 1]:
        raise InputError(f"The label {twice[0]!r} is given two meanings. Use it in only one of the label options.")
    usual = Annotation(str(choices["manual"]), unmarked_absent=bool(choices.get("unmarked_absent")))
    names: dict[str, Any] = {
        role: own or tuple(name for name in getattr(usual, role) if name not in taken) for role, own in chosen.items()
    }
    return replace(usual, **names)
