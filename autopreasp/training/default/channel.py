"""A random crop of a clip, as another voice in another room would have sounded through another microphone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy import fft

from autopreasp.detectors.default.outputs import Output
from autopreasp.features.spectra import MILLISECOND, RATE, Frames
from autopreasp.training.default import noise
from autopreasp.training.default.clips import Clip, at
from autopreasp.training.default.homes import at_home

CROP_MS = 384
_CROP = CROP_MS * MILLISECOND
_DIRECT_SOUND = 0.0025  # seconds
_HERTZ = fft.rfftfreq(_CROP, 1 / RATE).astype(np.float32)
_OCTAVES = np.log2(np.maximum(_HERTZ, 40) / 1000)
# Reading a different length into the same crop changes pitch, formants and tempo together.
_READ_LENGTHS = np.array(sorted({fft.next_fast_len(round(_CROP * s)) for s in np.linspace(0.78, 1.3, 60)}))


class Surroundings(NamedTuple):
    """Real ones."""

    rooms: Sequence[Frames] = ()  # impulse responses that start at the direct sound
    noises: Sequence[Frames] = ()


class Channels:
    """Rooms, microphones and noises are drawn once, as making them would cost more than the network's step."""

    def __init__(self, random: Generator, count: int, real: Surroundings | None = None) -> None:
        self.random, self.real = random, real or Surroundings()
        self.rooms = [self._room() for _ in range(count)]
        self.microphones = [self._microphone() for _ in range(count)]
        self.noises = [self._noise() for _ in range(count)]

    def crop(self, clip: Clip, neighbour: Clip, strength: float = 1.0) -> Clip:
        """`neighbour` may stand beside the clip, as the next word does in a long recording."""
        random = self.random
        speed = np.exp(random.normal(0, 0.11)) if random.random() < 0.7 * strength else 1
        length = int(_READ_LENGTHS[np.abs(_READ_LENGTHS - speed * _CROP).argmin()])
        first = round(self._first_ms(clip, length / MILLISECOND) * MILLISECOND)
        level = noise.rms(clip.part(clip.zone[0] - 50, clip.zone[1] + 50))

        spectrum = np.zeros(len(_HERTZ), np.complex64)
        heard = fft.rfft(self._with_surroundings(clip, neighbour, first, length))[: len(_HERTZ)]
        spectrum[: len(heard)] = heard * (_CROP / length)
        if random.random() < 0.4 * strength:
            spectrum *= self.rooms[random.integers(len(self.rooms))]
        if random.random() < 0.6 * strength or speed < 0.95:  # slowing down leaves the top of the band empty
            snr = random.triangular(14, 25, 50) if random.random() < 0.7 else 55
            spectrum += self.noises[random.integers(len(self.noises))] * np.float32(level * noise.gain(-snr))
        if random.random() < 0.04 * strength:  # somebody else, further off
            voice = fft.rfft(np.resize(neighbour.samples, _CROP) / noise.rms(neighbour.samples))
            spectrum += (
                voice
                * self.rooms[random.integers(len(self.rooms))]
                * np.float32(level * noise.gain(random.uniform(-35, -20)))
            )
        if random.random() < 0.8 * strength:
            spectrum *= self.microphones[random.integers(len(self.microphones))]
        if random.random() < 0.2 * strength:
            top = 3850 if random.random() < 0.6 else random.uniform(3400, 7500)
            spectrum *= np.clip((top - _HERTZ) / 250 + 0.5, 0, 1)
        crop = clip.moved(
            at_home(fft.irfft(spectrum, _CROP), random, strength),
            lambda time: (time - first / MILLISECOND) * _CROP / length,
        )
        if random.random() < 0.3 * strength:  # the recording starts here, and its hum and noise with it
            voices = (start for start, _ in crop.stretches.get("voice", ()))
            latest = (
                min(crop.phone[0] if crop.measure == "vot" else crop.zone[0], *crop.times.values(), *voices, CROP_MS)
                - 25
            )
            crop.samples[: at(latest * random.uniform(0, 1))] = 0
        return crop

    def _first_ms(self, clip: Clip, length: float) -> float:
        """Where the crop starts: anywhere that keeps the main landmarks in it, if they fit."""
        main = [time for k, time in clip.times.items() if clip.measure == "vot" or k != Output.BURST]
        if not main:
            centre = clip.phone[1] - 30 if clip.measure == "vot" else clip.phone[0] + 20
            main = [centre - 80, centre + 80]
        earliest, latest = sorted((max(main) + 50 - length, min(main) - 22))
        return earliest + (latest - earliest) * self.random.beta(1.2, 1.2 if clip.measure == "vot" else 0.9)

    def _with_surroundings(self, clip: Clip, neighbour: Clip, first: int, length: int) -> Frames:
        random = self.random
        start, end = 0, len(clip.samples)
        if clip.measure == "vot" and clip.times and random.random() < 0.1:  # cut out as tightly as users' windows are
            start = at(min(clip.times.values()) - random.uniform(15, 90))
            end = min(at(max(clip.times.values()) + random.uniform(20, 90)), end)
        start, end = max(start, first), max(min(end, first + length), start, first)
        samples = np.zeros(length, np.float32)
        if end - start < length and (chance := random.random()) > 0.35:
            samples = noise.shaped(noise.background(clip.samples), length, random)
            if chance > 0.7 and not clip.lacking:
                other = neighbour.samples * (noise.rms(clip.samples) / noise.rms(neighbour.samples))
                gap = at(random.uniform(0, 80))
                if (before := min(start - first - gap, len(other))) > 0:
                    samples[start - first - gap - before : start - first - gap] = other[-before:]
                if (after := min(first + length - end - gap, len(other))) > 0:
                    samples[end - first + gap : end - first + gap + after] = other[:after]
        samples[start - first : end - first] = clip.samples[start:end]
        return samples

    def _room(self) -> np.ndarray:
        random = self.random
        seconds = np.arange(_CROP) / RATE
        tail = random.standard_normal(_CROP) * 10 ** (-3 * seconds / random.uniform(0.1, 0.7))
        tail[: at(random.uniform(1, 12))] = 0
        if self.real.rooms and random.random() < 0.65:
            room = self.real.rooms[int(random.integers(len(self.real.rooms)))][:_CROP]
            tail[:] = np.pad(room, (0, _CROP - len(room))) * (seconds > _DIRECT_SOUND)
        if random.random() < 0.25:  # a lossy codec also smears a little backwards
            tail[-at(12) :] = random.standard_normal(at(12)) * np.linspace(0, 0.15, at(12))
        response = fft.rfft(tail / np.linalg.norm(tail)) * 2 ** (-random.uniform(0, 0.4) * np.maximum(_OCTAVES, -2))
        return (1 + response * noise.gain(random.uniform(-25, -4))).astype(np.complex64)

    def _microphone(self) -> np.ndarray:
        random = self.random
        knots = np.linspace(_OCTAVES[0], _OCTAVES[-1], 10)
        decibels = np.interp(_OCTAVES, knots, random.normal(0, 3.5, 10)) + random.normal(0, 2) * _OCTAVES
        response = noise.gain(1) ** decibels * random.choice([-1, 1])
        if random.random() < 0.4:
            ratio = 1j * _HERTZ / noise.log_uniform(random, 50, 320)
            response = response * ratio**2 / (1 + 1.41 * ratio + ratio**2)
        return response.astype(np.complex64)

    def _noise(self) -> np.ndarray:
        random = self.random
        decibels = (
            np.interp(_OCTAVES, np.linspace(-5, 3, 8), random.normal(0, 2.5, 8)) - random.uniform(0, 6) * _OCTAVES
        )
        samples = fft.irfft(fft.rfft(random.standard_normal(_CROP)) * noise.gain(1) ** decibels, _CROP)
        if self.real.noises and random.random() < 0.25:
            real = self.real.noises[int(random.integers(len(self.real.noises)))]
            samples = real[random.integers(len(real) - _CROP) :][:_CROP].astype(float)
        if random.random() < 0.2:
            samples *= noise.wander(_CROP, 6, 3, random)
        if random.random() < 0.15:
            mains = 2 * np.pi * random.choice([50, 60]) * np.arange(_CROP) / RATE
            samples += samples.std() * sum(
                random.normal() / k * np.sin(k * mains + 6 * random.random()) for k in range(1, 6)
            )
        return fft.rfft(samples / samples.std()).astype(np.complex64)
