"""The one interface of all detectors. A detector takes audio and tokens, and touches no file."""

from collections.abc import Sequence
from dataclasses import MISSING, fields
from typing import Any, Protocol, TypeVar, get_args, runtime_checkable

from autopreasp.errors import InputError
from autopreasp.records import Audio, Consonant, Measure, Model, Token

Settings = TypeVar("Settings")


class Detector(Protocol):
    measures: tuple[Measure, ...]
    rate: int  # of the audio that it takes, in Hz

    def span(self, token: Token) -> tuple[float, float]:
        """The stretch of audio that it needs for a token: its search window and the context around that."""

    def detect(self, audio: Audio, tokens: Sequence[Token]) -> list[Consonant]:
        """One record a token, in order. `audio` covers each token's span as far as the recording does."""


@runtime_checkable
class Scanner(Protocol):
    rate: int

    def scan(self, audio: Audio, measures: Sequence[Measure]) -> list[Token]:
        """Find stops with no TextGrid. Those within half a second of a cut edge of `audio` may be missed."""


def settings_of(kind: type[Settings], model: Model, section: str, outdated: Sequence[str] = ()) -> Settings:
    """A section of a card as the dataclass that it describes. People edit cards, so each value's shape is checked."""
    remedy = "Copy or train the model again."
    try:
        settings = kind(
            **{name: value for name, value in dict(model.card.get(section, {})).items() if name not in outdated}
        )
    except (TypeError, ValueError) as error:
        raise InputError(f"its card has wrong {section} ({error}). {remedy}") from error
    for each in fields(settings):  # type: ignore[arg-type]
        value, usual = getattr(settings, each.name), each.default
        if each.default_factory is not MISSING:
            usual = each.default_factory()
        elif usual is MISSING:
            usual = (0,) * len(get_args(each.type)) or 0
        if _shape(value) != _shape(usual):
            raise InputError(f"its card has wrong {section} ({each.name} is {value!r:.60}). {remedy}")
    return settings


def _shape(value: Any) -> object:
    if isinstance(value, dict):
        return {name: isinstance(each, int | float) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [isinstance(each, int | float) for each in value]
    return isinstance(value, int | float)
