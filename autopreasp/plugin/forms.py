"""The fields of Praat's forms, as the options of the library's calls."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from autopreasp.errors import InputError, Wording

Settings = Mapping[str, str]
_FIELDS = {
    "tier": "Phone tier",
    "windows": "Window tier",
    "consonants": "Consonants",
    "labels": "Label set",
    "model": "Model",
    "language": "Language",
    "transcript": "Text",
    "word_tier": "Word tier",
    "channel": "Channel",
    "labellers": "Your name",
    "size": "Sample size",
    "out": "Results",
    "manual": "Manual tier",
    "pre_label": "Preaspiration label",
    "vot_label": "VOT label",
    "start": "Model",
    "network": "Train the network",
    "at": "Time",
    "between": "Time range",
    "ceiling": "Highest frequency",
    "width": "Width",
}
WORDING = Wording(
    "the option --{} of the command line",
    "-",
    {name: f'the field "{field}"' for name, field in _FIELDS.items()}
    | {"scan": '"find the stops in the sound"', "asr": '"recognise English"'},
)


def filled(settings: Settings, *names: str) -> dict[str, Any]:
    """Those of the fields that are not empty."""
    return {name: settings[name].strip() for name in names if settings.get(name, "").strip()}


def named_folder(text: str) -> Path:
    folder = Path(text).expanduser().absolute()
    # Praat takes an empty field for the current folder, so the forms start with a name that no folder has.
    if not text.strip() or folder.name == "(click Browse)":
        raise InputError("Choose a folder first: click Browse.")
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}. Click Browse to choose one.")
    return folder


def named_file(text: str) -> Path:
    if not text.strip() or Path(text).name == "(click Browse)":
        raise InputError("Name the file to save first: click Browse.")
    return Path(text)
