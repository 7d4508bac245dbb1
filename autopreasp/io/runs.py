"""The record of a run: its settings and versions, for a methods section or a rerun."""

import json
import platform
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy
import parselmouth
import soundfile

from autopreasp import __version__
from autopreasp.io.atomic import replacing


def record_run(folder: Path, settings: Mapping[str, Any], model_version: str) -> None:
    import onnxruntime
    import soxr

    now = datetime.now().astimezone()
    libraries = (numpy, onnxruntime, parselmouth, soundfile, soxr)
    versions = {"autopreasp": __version__, "model": model_version, "python": platform.python_version()}
    versions |= {library.__name__: library.__version__ for library in libraries}
    record = {"started": now.isoformat(timespec="seconds"), "settings": settings, "versions": versions}
    with replacing(folder / "runs" / f"{now:%Y-%m-%d-%H%M%S-%f}.json") as scratch:
        scratch.write_text(json.dumps(record, indent=2, default=str) + "\n", encoding="ascii")
