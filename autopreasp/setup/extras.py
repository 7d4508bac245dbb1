"""Adding an extra's libraries to the Python that runs autopreasp."""

import re
import subprocess
import sys
from importlib import invalidate_caches, metadata
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from autopreasp.errors import AutopreaspError, InputError

LOCK = Path(sys.prefix, "locked.txt")  # the installer leaves it here
_NO_WHEEL = re.compile(r"No matching distribution|no matching distributions|ResolutionImpossible")
_NO_NETWORK = re.compile(r"Retrying \(|ConnectionError|Could not fetch URL")


class Extra(NamedTuple):
    purpose: str
    modules: tuple[str, ...]
    size: str  # of the download


EXTRAS = {
    "asr": Extra("recognising English", ("pocketsphinx",), "30 MB"),
    "train": Extra("training networks", ("torch", "onnx"), "3 GB" if sys.platform == "linux" else "150 MB"),
    "accent": Extra("the HMM accent classifiers", ("hmmlearn",), "1 MB"),
    "stats": Extra("the mixed-effects example", ("statsmodels",), "10 MB"),
    "dask": Extra("measuring on a cluster", ("distributed",), "5 MB"),
}


def has_extra(name: str) -> bool:
    return all(map(find_spec, EXTRAS[name].modules))


def requirements(extra: str = "") -> list[str]:
    """Those of an extra, or else those of every installation that hold on every system."""
    parts = (line.partition(";") for line in metadata.requires("autopreasp") or ())
    wanted = f"extra=={extra}" if extra else ""
    return [need.strip() for need, _, marker in parts if re.sub(r"""[ '"]""", "", marker) == wanted]


def add_extra(name: str) -> None:
    if name not in EXTRAS:
        raise InputError(f"{name!r} is not an extra. Choose from: {', '.join(EXTRAS)}.")
    if has_extra(name):
        return
    if not find_spec("pip"):
        raise InputError(
            f"{sys.executable} has no pip. Install these with its own tool: {' '.join(requirements(name))}"
        )
    locked = ["--constraint", LOCK.as_uri()] if LOCK.exists() else []
    command = [sys.executable, "-P", "-m", "pip", "install", "--quiet", "--only-binary=:all:", *locked]
    done = subprocess.run(
        [*command, *requirements(name)], capture_output=True, text=True, errors="replace", check=False
    )
    invalidate_caches()
    if not done.returncode:
        return
    cause = f"{done.stderr.strip()[-600:]}\nCheck that the disk has room, and try again."
    if _NO_NETWORK.search(done.stderr):
        cause = "its libraries could not be downloaded. Check the internet connection, and try again."
    elif _NO_WHEEL.search(done.stderr):
        cause = "its libraries are not made for this computer. The rest of autopreasp works without it."
    raise AutopreaspError(f"The extra {name}, for {EXTRAS[name].purpose}, was not added: {cause}")
