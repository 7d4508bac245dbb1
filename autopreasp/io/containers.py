"""Sound that only FFmpeg decodes whole: what phones and cameras record, and MP3 that does not state its length."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import soundfile

from autopreasp.errors import AutopreaspError, InputError
from autopreasp.io.inputs import CONTAINERS
from autopreasp.io.praat import first_line

_ID3_HEADER, _FIRST_FRAMES = 10, 4096  # bytes


def needs_decoding(path: Path) -> bool:
    if path.suffix.lower() != ".mp3":
        return path.suffix.lower() in CONTAINERS
    with path.open("rb") as file:
        header = file.read(_ID3_HEADER)
        tag = sum(byte << 7 * (3 - place) for place, byte in enumerate(header[6:])) if header.startswith(b"ID3") else 0
        file.seek(tag)
        frames = file.read(_FIRST_FRAMES)
    return b"Xing" not in frames and b"Info" not in frames


@contextmanager
def decoded(path: Path) -> Iterator[Path]:
    """A temporary file with its sound, which can be read a slice at a time."""
    try:
        with TemporaryDirectory() as folder:
            decode(path, Path(folder, "sound.w64"), "FLOAT")
            yield Path(folder, "sound.w64")
    except FileNotFoundError as error:
        raise _no_room(error) from error


def decode(path: Path, target: Path, subtype: str) -> None:
    import av

    try:
        # As an open file, so that FFmpeg cannot take a name or a playlist for an address.
        with path.open("rb") as file, av.open(file, "r", options={"protocol_whitelist": "none"}) as container:
            stream, planar = container.streams.audio[0], av.AudioResampler("fltp")
            with soundfile.SoundFile(target, "w", stream.rate, stream.channels, subtype) as sound:
                for frame in container.decode(stream):
                    for part in planar.resample(frame):
                        sound.write(part.to_ndarray().T)
    except (av.FFmpegError, IndexError, ValueError) as error:
        raise InputError(
            f"{path} is damaged or holds no sound ({first_line(error)}). Export it again as WAV or FLAC."
        ) from error
    except (soundfile.SoundFileError, AssertionError) as error:  # soundfile asserts that all was written
        raise _no_room(error) from error


def _no_room(error: Exception) -> AutopreaspError:
    return AutopreaspError(
        f"A temporary file cannot be written ({first_line(error)}). Make room on the disk of the temporary folder."
    )
