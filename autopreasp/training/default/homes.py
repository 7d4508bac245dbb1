"""What homes, browsers and cheap recorders do to speech after the microphone has heard it."""

import io

import numpy as np
import soundfile
from numpy.random import Generator
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from autopreasp.features.spectra import RATE, Frames
from autopreasp.training.default import noise
from autopreasp.training.default.clips import at

_CODECS = (("OGG", "VORBIS"), ("OGG", "OPUS"), ("MP3", "MPEG_LAYER_III"))


def _rumble(samples: Frames, level: float, random: Generator) -> Frames:
    rumble = noise.shaped(noise.low_pass(random.uniform(40, 180), random.uniform(1.5, 3)), len(samples), random)
    rumble *= noise.wander(len(samples), 5, 5, random)
    return samples + rumble * (level * noise.gain(random.uniform(-28, -3)) / noise.rms(rumble))


def _hum(samples: Frames, level: float, random: Generator) -> Frames:
    turns = (
        2 * np.pi * random.choice([50, 50, 60, 60, 100, 120, random.uniform(40, 250)]) * np.arange(len(samples)) / RATE
    )
    hum = np.sum([random.normal() / k * np.sin(k * turns + 6 * random.random()) for k in range(1, 5)], axis=0)
    return samples + hum * (level * noise.gain(random.uniform(-34, -14)) / noise.rms(hum))


def _loudness(samples: Frames, milliseconds: float) -> Frames:
    return np.sqrt(np.maximum(uniform_filter1d(np.square(samples), at(milliseconds)), 0))


def _gate(samples: Frames, level: float, random: Generator) -> Frames:
    loud = _loudness(samples, 5) > level * noise.gain(random.uniform(-42, -24))
    hold = at(random.uniform(5, 60))
    opened = uniform_filter1d(maximum_filter1d(loud.astype(np.float32), hold, origin=(hold - 1) // 2 - at(2)), at(3))
    return samples * np.maximum(opened, noise.gain(random.uniform(-70, -12)))


def _gain_control(samples: Frames, level: float, random: Generator) -> Frames:
    loudness = _loudness(samples, random.uniform(30, 120)) / level
    return samples * (loudness + noise.gain(random.uniform(-30, -10))) ** -random.uniform(0.3, 0.7)


def _dropout(samples: Frames, level: float, random: Generator) -> Frames:
    first = random.integers(len(samples))
    return np.where(abs(np.arange(len(samples)) - first) < at(random.uniform(3, 10)), 0, samples)


def _clipping(samples: Frames, level: float, random: Generator) -> Frames:
    most = np.abs(samples).max() * noise.gain(random.uniform(-14, -3))
    return samples.clip(-most, most)


FAULTS = {
    _rumble: 0.1,
    _hum: 0.05,
    _gate: 0.06,
    _gain_control: 0.05,
    _dropout: 0.04,
    _clipping: 0.05,
}  # with their chances


def at_home(samples: Frames, random: Generator, strength: float) -> Frames:
    level = noise.rms(samples)
    for fault, chance in FAULTS.items():
        if random.random() < chance * strength:
            samples = fault(samples, level, random).astype(np.float32)
    return samples


def coded(samples: Frames, random: Generator) -> Frames:
    """Through a real codec at a low or middling bit rate. libsndfile takes each codec's delay off again."""
    kind, subtype = _CODECS[random.integers(len(_CODECS))]
    scale, file = 0.7 / (np.abs(samples).max() or 1), io.BytesIO()
    soundfile.write(file, samples * scale, RATE, subtype, format=kind, compression_level=random.uniform(0.3, 0.85))
    file.seek(0)
    return np.resize(soundfile.read(file, dtype="float32")[0], len(samples)) / np.float32(scale)
