"""A model on disk: a folder with `card.json`, and `weights.npz` or `network.onnx` if it has weights."""

import io
import json
import zlib
from hashlib import sha256
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from autopreasp.errors import InputError
from autopreasp.io.atomic import stamp, write_bytes
from autopreasp.records import Model

FORMAT = 2  # format 1 has no checksums, and its default networks no architecture, features or decoding
CARD, ARRAYS, NETWORK = "card.json", "weights.npz", "network.onnx"
SHIPPED = Path(__file__).parents[1] / "models"
_SECTIONS = ("checksums", "training", "adapted_from", "architecture", "reading", "parameters")
_LISTS = ("files", "measures", "manners")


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
        for key in card.keys() & {*_SECTIONS, *_LISTS}:
            if not isinstance(card[key], list if key in _LISTS else dict):
                raise TypeError(f"its card's {key!r} is of the wrong type")
        files = {name: (folder / name).read_bytes() for name in (ARRAYS, NETWORK) if name in card["files"]}
        for name, content in files.items():
            if card["format"] > 1 and sha256(content).hexdigest() != card["checksums"][name]:
                raise InputError(
                    f"{folder / name} is damaged: its checksum is not that in the card. Copy or train the model again."
                )
        arrays = dict(np.load(io.BytesIO(files[ARRAYS]), allow_pickle=False)) if ARRAYS in files else {}
        return Model(card, arrays, files.get(NETWORK, b""))
    except (OSError, ValueError, KeyError, TypeError, EOFError, RecursionError, BadZipFile, zlib.error) as error:
        raise InputError(
            f"{folder} does not hold a whole model ({error}). Give the folder that `autopreasp train` wrote."
        ) from error


def write_model(model: Model, folder: Path) -> None:
    files = {}
    if model.arrays:
        packed = io.BytesIO()
        np.savez_compressed(packed, **model.arrays)  # type: ignore[arg-type]
        files[ARRAYS] = packed.getvalue()
    if model.network:
        files[NETWORK] = model.network
    checksums = {name: sha256(content).hexdigest() for name, content in files.items()}
    card = {**model.card, "format": FORMAT, "files": [*files], "checksums": checksums}
    files[CARD] = (json.dumps(card, indent=2, ensure_ascii=False) + "\n").encode(errors="replace")
    for name, content in files.items():
        write_bytes(content, folder / name)
