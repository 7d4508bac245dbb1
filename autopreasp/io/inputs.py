"""Finding the recordings among a user's files and folders, and the TextGrid and transcript of each."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from autopreasp.errors import InputError, printable

CONTAINERS = (".m4a", ".aac", ".mp4", ".mov", ".3gp", ".amr", ".wma", ".webm", ".mkv")
SUFFIXES = (
    *(".wav", ".flac", ".aiff", ".aif", ".aifc", ".sph", ".nist", ".au", ".caf", ".w64", ".ogg", ".opus", ".mp3"),
    *CONTAINERS,
)

StrPath = str | os.PathLike[str]
Paths = StrPath | Iterable[StrPath]
SpeakerRule = Literal["folder", "file", "prefix"]


class Source(NamedTuple):
    audio: Path  # absolute
    name: str  # relative to the inputs, with forward slashes
    textgrid: Path | None
    transcript: Path | None

    def speaker(self, rule: SpeakerRule) -> str:
        """Who speaks, where no tier's name says."""
        if rule not in get_args(SpeakerRule):
            raise InputError(f"{rule!r} is no rule for speakers. Choose from: {', '.join(get_args(SpeakerRule))}.")
        if rule == "folder":
            return self.audio.parent.name
        return self.audio.stem if rule == "file" else self.audio.stem.replace("_", "-").split("-")[0]


class Siblings:
    """Finds files by stem, whatever the case or Unicode form of their names, listing each folder once."""

    def __init__(self) -> None:
        self._folders: dict[Path, dict[str, list[str]]] = {}

    def find(self, folder: Path, stem: str, *suffixes: str) -> Path | None:
        if folder not in self._folders:
            self._folders[folder] = {}
            for name in sorted(os.listdir(folder)) if os.access(folder, os.R_OK) and folder.is_dir() else ():  # noqa: PTH208
                self._folders[folder].setdefault(folded(name), []).append(name)
        for suffix in suffixes:
            if names := self._folders[folder].get(folded(stem + suffix)):
                return folder / next((name for name in names if name.startswith(stem)), names[0])
        return None


def as_paths(paths: Paths) -> list[Path]:
    given = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    if not given:
        raise InputError("No input was given. Name a recording or a folder.")
    return [Path(os.path.normpath(Path(path).expanduser().absolute())) for path in given]


def files_under(
    folder: Path, suffixes: tuple[str, ...], *, skipping: Callable[[Path], bool] | None = None
) -> Iterator[Path]:
    """In a fixed order, following links once, and passing over hidden files such as macOS's `._` twins."""
    seen = set()
    for parent, folders, names in os.walk(folder, followlinks=True, onerror=_unreadable):
        if (real := os.path.realpath(parent)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "__MACOSX")
        here = Path(parent)
        if skipping:
            folders[:] = [name for name in folders if not skipping(here / name)]
        yield from (here / name for name in sorted(names) if name.lower().endswith(suffixes) and name[0] != ".")


def find_sources(inputs: Paths, textgrids: StrPath | None = None) -> list[Source]:
    """`textgrids` is a parallel folder with the same layout, or with all the TextGrids side by side."""
    paths = as_paths(inputs)
    parallel = as_paths(textgrids)[0] if textgrids is not None else None
    if parallel and not parallel.is_dir():
        raise InputError(f"The TextGrid folder {parallel} does not exist. Check the path.")
    siblings = Siblings()
    recordings: dict[Path, None] = {}
    for path in paths:
        if path.is_dir():
            recordings |= dict.fromkeys(files_under(path, SUFFIXES))
        elif path.suffix.lower() == ".textgrid":  # as a shell's `*` gives them
            recordings[siblings.find(path.parent, path.stem, *SUFFIXES) or path] = None
        else:
            recordings[path] = None
    if not recordings:
        raise InputError(f"There are no recordings in {', '.join(map(str, paths))}. Use: {' '.join(SUFFIXES)}.")

    folders = [path if path.is_dir() else path.parent for path in paths]
    depth = len(os.path.commonprefix([folder.parts for folder in folders]))  # noqa: RUF071
    stems = [folded(audio.stem) for audio in recordings]
    flat = len(set(stems)) == len(
        {(audio.parent, folded(audio.stem)) for audio in recordings}
    )  # side by side, two recordings with one stem would share a TextGrid
    sources = []
    for audio, parts in ((audio, audio.parts[max(depth, 1) :]) for audio in recordings):
        places = [audio.parent]
        if parallel:
            places = [parallel.joinpath(*parts[:-1]), *([parallel] if flat else [])]
        # Praat saves the TextGrid of `list 1.wav` as `list_1.TextGrid`.
        saved = as_praat_names(audio.stem)
        own = [
            audio.stem,
            *([saved] if saved != audio.stem and not siblings.find(audio.parent, saved, *SUFFIXES) else []),
        ]
        found = (siblings.find(place, stem, ".TextGrid") for stem in own for place in places)
        textgrid = next(filter(None, found), None)
        transcript = next(
            filter(None, (siblings.find(p, audio.stem, ".txt", ".lab") for p in (audio.parent, *places))), None
        )
        sources.append(Source(audio, "/".join(parts), textgrid, transcript))
    return sources


def checked_file(path: Path) -> Path:
    if not path.is_file():
        raise InputError(f"{path} does not exist. Check the path.")
    if printable(str(path)) != str(path):
        raise InputError(f"The name of {path} is not UTF-8, as after unpacking an old archive. Rename it.")
    if not os.access(path, os.R_OK):
        raise InputError(f"{path} cannot be opened. Check its permissions.")
    return path


def as_praat_names(stem: str) -> str:
    """What Praat proposes when it saves an object that it read from a file of this name."""
    return re.sub(r"[ ,.:;\\/()\[\]{}~`'<>*&^%#@!?$\"|]", "_", stem)


def _unreadable(error: OSError) -> None:
    raise InputError(f"The folder {error.filename} cannot be read ({error.strerror}). Check its permissions.")


def folded(name: str) -> str:
    """Windows and macOS take names that differ only in case or Unicode form for the same file."""
    return unicodedata.normalize("NFC", name).casefold()
