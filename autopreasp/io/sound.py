"""Recordings, read a slice at a time so that length costs no memory."""

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import parselmouth
import soundfile
from numpy.typing import ArrayLike, NDArray
from parselmouth.praat import call

from autopreasp.errors import InputError
from autopreasp.io.containers import decoded, needs_decoding
from autopreasp.io.inputs import checked_file
from autopreasp.io.praat import first_line, for_praat
from autopreasp.records import Audio

LOWEST_RATE = 4000
MOST_CHANNELS = 64
_OFFSET_BLOCK = 0.02  # seconds
_READ_WHOLE = 1 << 20  # samples; in a short file, jumping about costs more than it saves
_RESAMPLING_MARGIN = 0.01  # seconds; a resampler rings at the edges of what it is given
_MOST_MP3_DELAY, _MP3_WARM_UP = 4000, 12_000  # frames
_LONGEST_OGG_PAGE = 600_000  # frames
_LONGEST_MP3_SILENCE = 300  # seconds
_CUT_OFF = re.compile(r"(?:data|SSND) *: (\d+) \(should be (\d+)\)")
_STREAMED_SIZE = 0x7FFF0000  # programs that write to a pipe declare a huge size, as they cannot know the true one


@dataclass(frozen=True)
class Recording:
    name: str
    rate: float
    length: int  # in frames
    channels: int
    frames: Callable[[int, int], NDArray[np.float32]]  # first and last frame -> frames by channels
    start: float = 0.0

    def __post_init__(self) -> None:
        if not self.length:
            raise InputError(f"{self.name} holds no sound. Export the recording again.")
        if not self.rate >= LOWEST_RATE:
            raise InputError(f"{self.name} is sampled at {self.rate:g} Hz; speech needs at least {LOWEST_RATE} Hz.")

    @property
    def end(self) -> float:
        return self.start + self.length / self.rate

    def frame_at(self, time: float) -> int:
        return min(max(round((time - self.start) * self.rate), 0), self.length)

    def only(self, channel: int) -> "Recording":
        return replace(self, channels=1, frames=lambda first, last: self.frames(first, last)[:, channel : channel + 1])

    def read(self, start: float, end: float, rate: int, channel: int | None = None) -> Audio:
        """One channel between two times, as far as the recording goes.

        With no channel named, the loudest is taken: mixing could cancel the speech, or add a dead channel's noise.
        """
        margin = 0 if rate == self.rate else _RESAMPLING_MARGIN
        first, last = self.frame_at(start - margin), self.frame_at(end + margin)
        frames = self.frames(first, last) if last > first else np.zeros((0, 1), np.float32)
        if channel is None or not len(frames):
            channel = int(_power(frames).argmax()) if frames.shape[1] > 1 else 0
        samples = _centred(frames[:, channel if len(frames) else 0], self.rate)
        if margin:
            import soxr

            samples = soxr.resample(samples, self.rate, rate)
        return Audio(samples, rate, self.start + first / self.rate).between(start, end)


def _centred(samples: NDArray[np.float32], rate: float) -> NDArray[np.float32]:
    """Without a recorder's constant offset. That shows best in short blocks, most of whose means lie on it."""
    size = round(_OFFSET_BLOCK * rate)
    means = samples[: len(samples) // size * size].reshape(-1, size).mean(axis=1)
    means = np.sort(means[np.isfinite(means)])
    return samples - (means[len(means) // 2] if len(means) else np.float32(0))


def _power(frames: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.nan_to_num([channel.var() for channel in frames[::4].T])


@contextmanager
def open_recording(path: Path) -> Iterator[Recording]:
    checked_file(path)
    with ExitStack() as files:
        with _decoding(path):
            if path.suffix.lower() == ".sound":
                recording = from_parselmouth(parselmouth.read(files.enter_context(for_praat(path))), str(path))
            else:
                whole = files.enter_context(decoded(path)) if needs_decoding(path) else path
                file = files.enter_context(soundfile.SoundFile(whole))
                is_mp3 = file.format == "MP3" or (whole != path and path.suffix.lower() == ".mp3")
                recording = _from_soundfile(file, path)
                recording = _on_praats_clock(recording, path) if is_mp3 else recording
        yield recording


@contextmanager
def _decoding(path: Path) -> Iterator[None]:
    try:
        yield
    except (soundfile.SoundFileError, parselmouth.PraatError) as error:
        raise InputError(
            f"{path} is damaged or is not a sound file ({first_line(error)}). Export it again as WAV or FLAC."
        ) from error


def _from_soundfile(file: soundfile.SoundFile, path: Path) -> Recording:
    sizes = _CUT_OFF.search(file.extra_info)
    if sizes and int(sizes[2]) + 64 < int(sizes[1]) < _STREAMED_SIZE:
        raise InputError(
            f"{path} is cut off: it holds {sizes[2]} of its {sizes[1]} bytes of sound. Copy or export it again."
        )

    def frames(first: int, last: int) -> NDArray[np.float32]:
        # libsndfile lands on the wrong frame when it jumps into an Ogg file's last page, so that is read up to.
        landing = max(min(first, file.frames - _LONGEST_OGG_PAGE), 0) if file.format == "OGG" else first
        with _decoding(path):
            file.seek(landing)
            return file.read(last - landing, dtype="float32", always_2d=True)[first - landing :]

    if file.frames * file.channels <= _READ_WHOLE:
        whole = file.read(dtype="float32", always_2d=True)
        return Recording(str(path), file.samplerate, len(whole), file.channels, lambda first, last: whole[first:last])

    return Recording(str(path), file.samplerate, file.frames, file.channels, frames)


def _on_praats_clock(recording: Recording, path: Path) -> Recording:
    """Decoders disagree by tens of milliseconds about where an MP3 starts, and the times must be Praat's.

    Praat's slices of an MP3 are exact only from the start of the file, so they serve only to find the offset.
    """
    rate = round(recording.rate)
    seconds = (
        recording.frames(first, min(first + rate, recording.length)) for first in range(0, recording.length, rate)
    )
    sounding = next((index for index, frames in enumerate(seconds) if np.abs(frames).max() > 1e-3), 0)
    if sounding > _LONGEST_MP3_SILENCE:
        raise InputError(f"{path} starts with {sounding} s of silence, too long to find its start. Export it as WAV.")
    ours = recording.frames(sounding * rate, min((sounding + 2) * rate, recording.length))
    with warnings.catch_warnings(action="ignore", category=parselmouth.PraatWarning), for_praat(path) as name:
        part = call(call("Open long sound file", name), "Extract part", 0, sounding + 2, True)
    theirs = part.values[:, sounding * rate :].T
    size = len(ours) + len(theirs)
    match = np.fft.irfft(np.fft.rfft(theirs, size, axis=0) * np.fft.rfft(ours, size, axis=0).conj(), size, axis=0)
    lags = np.arange(-_MOST_MP3_DELAY, _MOST_MP3_DELAY)
    delay = int(lags[match.sum(axis=1).take(lags, mode="wrap").argmax()]) if ours.any() else 0

    def frames(first: int, last: int) -> NDArray[np.float32]:
        # After a jump, an MP3 decoder needs some frames before its output is right again.
        warm = min(max(first - delay - _MP3_WARM_UP, 0), recording.length - 1)
        read = recording.frames(warm, min(max(last - delay, warm + 1), recording.length))
        missing = max(warm + delay - first, 0)
        return np.pad(read, ((missing, last - first), (0, 0)))[first - delay - warm + missing :][: last - first]

    return replace(recording, length=recording.length + delay, frames=frames)


def from_parselmouth(sound: parselmouth.Sound, name: str = "The Sound") -> Recording:
    return from_array(sound.values.T, sound.sampling_frequency, name, start=sound.x1 - sound.dx / 2)


def from_array(samples: ArrayLike, rate: float, name: str = "The array", *, start: float = 0.0) -> Recording:
    """Samples as one channel, or as a matrix whose longer side is time."""
    array = np.asarray(samples)
    if array.ndim == 1:
        array = array[:, None]
    if array.ndim != 2 or array.dtype.kind not in "fiu" or min(array.shape) > MOST_CHANNELS:
        raise InputError(
            f"{name} has shape {array.shape} and type {array.dtype}. "
            f"Give real samples, as one row or in up to {MOST_CHANNELS} channels."
        )
    if array.shape[1] > array.shape[0] > 0:
        array = array.T
    zero = (np.iinfo(array.dtype).max + 1) // 2 if array.dtype.kind == "u" else 0
    scale = 2.0 ** (8 * array.itemsize - 1) if array.dtype.kind in "iu" else 1.0

    def frames(first: int, last: int) -> NDArray[np.float32]:
        return (array[first:last].astype(np.float32) - zero) / scale

    rate = round(rate) if abs(rate - round(rate)) < 1e-6 else rate  # Praat stores the sampling period
    return Recording(name, rate, len(array), array.shape[1], frames, round(start, 9) + 0.0)
