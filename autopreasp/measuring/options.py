"""The choices that every interface offers for measuring, checked in one place."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypedDict, Unpack, cast

from autopreasp.detectors.registry import DETECTORS
from autopreasp.errors import InputError, option
from autopreasp.io.inputs import as_paths
from autopreasp.records import MEASURES, Measure, Selection

Names = str | Iterable[str] | None  # one string may hold several, separated by commas


class Choices(TypedDict, total=False):
    """See `autopreasp.measure`."""

    measure: Names
    model: str | os.PathLike[str]
    tier: str | int | None
    windows: str | int | None
    consonants: Names
    labels: str | os.PathLike[str] | None
    words: Names
    stress: Names | int
    position: Names
    between: tuple[float, float] | None
    scan: bool
    asr: bool
    language: str | os.PathLike[str] | None
    word_tier: str | int | None
    channel: int | None
    acoustics: bool


@dataclass(frozen=True)
class Options:
    selection: Selection
    model: str | os.PathLike[str] = "default"
    scan: bool = False
    asr: bool = False
    language: str | None = None

    @classmethod
    def of(cls, **choices: Unpack[Choices]) -> "Options":
        if unknown := choices.keys() - Choices.__annotations__.keys():
            raise TypeError(f"unknown option {min(unknown)!r}; the options are {', '.join(Choices.__annotations__)}")
        spelled = (name.lower().replace("-", "") for name in split_names(choices.get("measure")))
        measures = _among("measure", tuple(spelled), MEASURES) or MEASURES[:1]
        selection = Selection(
            measures=cast(tuple[Measure, ...], tuple(measure for measure in MEASURES if measure in measures)),
            tier=_text(choices.get("tier")),
            windows=_text(choices.get("windows")),
            consonants=split_names(choices.get("consonants")),
            labels=_text(choices.get("labels")),
            words=split_names(choices.get("words")),
            stress=_among("stress", split_names(choices.get("stress")), ("0", "1", "2")),
            position=_among("position", split_names(choices.get("position")), ("initial", "medial", "final")),
            between=choices.get("between"),
            word_tier=_text(choices.get("word_tier")),
            channel=_channel(choices.get("channel")),
            acoustics=bool(choices.get("acoustics")),
        )
        options = cls(
            selection,
            choices.get("model", "default"),
            choices.get("scan", False),
            choices.get("asr", False),
            _text(choices.get("language")),
        )
        if options.language is not None and (options.scan or options.asr):
            raise InputError(f"Choose only one of {option('language')}, {option('scan')} and {option('asr')}.")
        if sum((selection.tier is not None, selection.windows is not None, options.scan)) > 1:
            raise InputError(
                f"Choose only one of a phone tier ({option('tier')}), search windows ({option('windows')}) and "
                f"{option('scan')}."
            )
        if options.scan and (options.asr or selection.consonants or selection.stress or selection.position):
            raise InputError(
                f"{option('scan')} knows no phones, so it cannot be combined with {option('asr')} or with filters on "
                f"them."
            )
        return options

    @property
    def files(self) -> list[str]:
        """The user's own files that the options name, apart from the model."""
        return [choice for choice in (self.selection.labels, self.language) if choice and Path(choice).is_file()]

    def portable(self) -> "Options":
        """With absolute paths, as a worker or a later export may have another working folder."""

        def absolute(choice: str | None) -> str | None:
            return str(as_paths(choice)[0]) if choice and choice in self.files else choice

        model = self.model if isinstance(self.model, str) and self.model in DETECTORS else as_paths(self.model)[0]
        return replace(
            self,
            selection=replace(self.selection, labels=absolute(self.selection.labels)),
            model=model,
            language=absolute(self.language),
        )


def split_names(names: Any) -> tuple[str, ...]:
    parts = str(names).split(",") if isinstance(names, str | int) else map(str, names or ())
    return tuple(part.strip() for part in parts if part.strip())


def _text(value: object) -> str | None:
    return None if value is None else str(value)


def _channel(value: object) -> int | None:
    if value is not None and not (str(value).strip().isdecimal() and int(str(value)) > 0):
        raise InputError(f"{value!r} is not a channel. Give its number, counted from 1 ({option('channel')}).")
    return None if value is None else int(str(value))


def _among(option: str, values: tuple[str, ...], allowed: tuple[str, ...]) -> tuple[str, ...]:
    for value in values:
        if value not in allowed:
            raise InputError(f"{value!r} is not a {option}. Choose from: {', '.join(allowed)}.")
    return values
