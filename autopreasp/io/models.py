"""A model on disk: a folder with `card.json`, and `weights.npz` or `network.onnx` if it has weights."""

import json
import zlib
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from autopreasp.errors import InputError
from autopreasp.io.atomic import replacing
from autopreasp.io.journal import stamp
from autopreasp.records import Model

FORMAT = 1
CARD, ARRAYS, NETWORK = "card.json", "weights.npz", "network.onnx"


def stamps(folder: Path) -> list[list[int] | None]:
    return [stamp(folder / name) for name in (CARD, ARRAYS, NETWORK)]


def fingerprint(folder: Path) -> str:
    """Eight hex digits that change when any of the model's files does."""
    checksum = 0
    for name in (CARD, ARRAYS, NETWORK):
        if (folder / name).is_file():
            checksum = zlib.crc32((folder / name).read_bytes(), checksum)
    return f"{checksum:08x}"


def read_model(folder: Path) -> Model:
    try:
        card = json.loads((folder / CARD).read_bytes())
        if card["format"] > FORMAT:
            raise InputError(f"The model in {folder} was saved by a newer autopreasp. Upgrade to use it.")
        arrays = {}
        if ARRAYS in card["files"]:
            with np.load(folder / ARRAYS, allow_pickle=False) as stored:
                arrays = dict(stored)
        return Model(card, arrays, (folder / NETWORK).read_bytes() if NETWORK in card["files"] else b"")
    except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
        raise InputError(
            f"{folder} does not hold a whole model ({error}). Give the folder that `autopreasp train` wrote."
        ) from error


def write_model(model: Model, folder: Path) -> None:
    files = []
    if model.arrays:
        with replacing(folder / ARRAYS) as scratch, scratch.open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, **model.arrays)
        files.append(ARRAYS)
    if model.network:
        with replacing(folder / NETWORK) as scratch:
            scratch.write_bytes(model.network)
        files.append(NETWORK)
    card = {**model.card, "format": FORMAT, "files": files}
    with replacing(folder / CARD) as scratch:
        scratch.write_text(json.dumps(card, indent=2, ensure_ascii=False) + "\n", encoding="utf-8", newline="\n")
