"""Label sets on disk: those that are shipped, and a user's own TOML file that may extend one."""

import re
import tomllib
from functools import lru_cache
from pathlib import Path
from typing import Any

from autopreasp.errors import InputError
from autopreasp.io.text import read_text
from autopreasp.tokens.labels import KINDS, PLACES, SORTS, LabelSet

SHIPPED = ("arpabet", "ipa", "sampa", "disc", "pinyin", "korean")
_FOLDER = Path(__file__).parent / "labelsets"
_LARGEST_MB = 1


def label_sets(choice: str | None) -> tuple[LabelSet, ...]:
    """The sets that a tier may be written in: the one chosen, or else all that are shipped."""
    if choice is None:
        return tuple(map(_shipped, SHIPPED))
    if choice.lower() in SHIPPED:
        return (_shipped(choice.lower()),)
    if not Path(choice).is_file():
        raise InputError(f"There is no label set {choice!r}. Choose {', '.join(SHIPPED)} or a TOML file.")
    try:
        return (_own(choice, read_text(Path(choice), "label set", _LARGEST_MB)),)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The label set {choice} is not TOML ({error}). See docs/textgrids.md.") from error


def _layer(name: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


@lru_cache
def _shipped(name: str) -> LabelSet:
    return LabelSet(name, _layer(name))


@lru_cache
def _own(name: str, text: str) -> LabelSet:
    layer = tomllib.loads(text)
    base = str(layer.pop("extends", "")).lower()
    if base and base not in SHIPPED:
        raise InputError(f"{name} extends {base!r}, which is not a label set. Choose one of: {', '.join(SHIPPED)}.")
    for key, labels in layer.items():
        if key not in KINDS + PLACES + SORTS:
            raise InputError(
                f"{name} has the unknown entry {key!r}. Use: extends, {', '.join(KINDS + PLACES + SORTS)}."
            )
        layer[key] = " ".join(map(str, labels)) if isinstance(labels, list) else re.sub(r",\s*", " ", str(labels))
    return LabelSet(name, _layer(base) if base else {}, layer)
