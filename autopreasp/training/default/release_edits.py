"""Changing what happens between a real stop's closure and its vowel."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from autopreasp.detectors.default.outputs import Output
from autopreasp.features.spectra import RATE, Frames
from autopreasp.training.default import noise
from autopreasp.training.default.clips import Clip, at


def without_burst(clip: Clip, random: Generator) -> Clip:
    """A vowel that swells straight out of the closure."""
    burst, vowel = clip.times[Output.BURST] - 6, clip.times[Output.VOICING] + 20
    rest = clip.samples[at(vowel) :]
    if burst < 30 or len(rest) < at(40):
        return clip
    swell = noise.ramp(len(rest), 0, random.uniform(15, 40)) ** 2
    dull = noise.filtered(rest, noise.low_pass(700))
    rest = dull * swell + (rest - dull) * swell**2 + noise.shaped(noise.background(clip.samples), len(rest), random)
    moved = clip.moved(np.concatenate([clip.part(0, burst), rest]), lambda t: min(t, max(t - vowel + burst, burst)))
    return replace(moved, times={}, released=False)


def popped(clip: Clip, random: Generator) -> Clip:
    """The rumble of breath on a close microphone, which is easily taken for the first cycles of voice."""
    burst, voicing = clip.times[Output.BURST], clip.times[Output.VOICING]
    length = len(clip.samples)
    rumble = noise.shaped(noise.low_pass(random.uniform(60, 300), random.uniform(1, 2.5)), length, random)
    rumble *= noise.rms(clip.part(voicing, voicing + 60)) * noise.gain(random.uniform(-14, 4)) / noise.rms(rumble)
    rumble *= noise.ramp(length, burst, burst + random.uniform(2, 15)) * (
        1 - noise.ramp(length, burst + 10, voicing + 30)
    )
    return replace(clip, samples=clip.samples + rumble)


def clicked(clip: Clip, random: Generator) -> Clip:
    """A smack of the lips or a mouse's click, well before the burst. No breath or vowel follows it."""
    burst, voicing = clip.times[Output.BURST], clip.times[Output.VOICING]
    first, length = at(burst - noise.log_uniform(random, 30, 220)), at(20)
    if not first:
        return clip
    colour = noise.wander(len(noise.HERTZ), 6, 8, random) * noise.high_pass(random.uniform(100, 2500))
    click = noise.shaped(colour, length, random) * np.exp(-np.arange(length) / at(noise.log_uniform(random, 0.4, 4)))
    samples, peak = clip.samples.copy(), np.abs(clip.part(burst, voicing + 60)).max(initial=0)
    samples[first : first + length] += click * (peak * noise.gain(random.uniform(-32, -6)) / np.abs(click).max())
    return replace(clip, samples=samples)


def strongly_aspirated(clip: Clip, random: Generator) -> Clip:
    """Aspiration as loud as the vowel's first cycles, and with its formants, as a distant microphone hears it."""
    burst, voicing = clip.times[Output.BURST], clip.times[Output.VOICING]
    length, vowel = len(clip.samples), clip.part(voicing + 10, voicing + 50)
    breath = noise.shaped(noise.envelope(vowel) * noise.high_pass(random.uniform(400, 900), 3), length, random)
    breath *= noise.rms(vowel) * noise.gain(random.uniform(-16, -3)) / noise.rms(breath)
    breath *= noise.ramp(
        length, burst + random.uniform(1, 15), voicing - random.uniform(0, 0.7) * (voicing - burst - 16)
    )
    breath *= 1 - noise.ramp(length, voicing - 5, voicing + random.uniform(5, 50))
    # The voice then swells more slowly, too.
    swell = 1 - random.uniform(0, 0.6) * noise.ramp(length, voicing - 8, voicing) * (
        1 - noise.ramp(length, voicing, voicing + 40)
    )
    return replace(clip, samples=clip.samples * swell + breath)


def _fundamental(length: int, random: Generator) -> Frames:
    """A steady voice with no harmonics, of unit level. It differs from hum only in that it starts and stops."""
    pitch = noise.log_uniform(random, 75, 230) * noise.wander(length, 6, random.uniform(0, 0.3), random)
    return (np.sqrt(2) * np.sin(2 * np.pi * np.cumsum(pitch, dtype=float) / RATE)).astype(np.float32)


def weakly_voiced(clip: Clip, random: Generator) -> Clip:
    """A voiced closure with only a faint fundamental left, as through thick tissue or a thin microphone."""
    start, end = clip.stretches["voice"][-1]
    within = noise.ramp(len(clip.samples), start, start + 10) * (1 - noise.ramp(len(clip.samples), end - 2, end + 3))
    murmur = noise.filtered(clip.samples, noise.low_pass(random.uniform(150, 400), 4)) * noise.gain(
        random.uniform(-14, 0)
    )
    if random.random() < 0.4:
        vowels = noise.rms(clip.part(max(start - 60, 0), end + 60))
        murmur = _fundamental(len(clip.samples), random) * np.float32(vowels * noise.gain(random.uniform(-13, -1)))
    floor = noise.shaped(noise.background(clip.samples), len(clip.samples), random)
    return replace(clip, samples=clip.samples * (1 - within) + (murmur + floor) * within)


def prevoiced(clip: Clip, random: Generator) -> Clip:
    """A murmur that swells out of silence in the closure of a short-lag stop. It may fade just before the burst."""
    burst, voicing = clip.times[Output.BURST], clip.times[Output.VOICING]
    vowel = clip.part(voicing + 5, voicing + 60)
    if burst < 12 or len(vowel) < at(25):
        return clip
    lead = random.uniform(25, 230)
    silence = noise.shaped(noise.background(clip.samples), at(lead + random.uniform(40, 200)), random)
    clip = clip.with_insertion(burst - 6, silence)
    burst = clip.times[Output.BURST]

    length = at(lead + 15)
    period = 40 + np.correlate(vowel, vowel, "full")[len(vowel) + 39 : len(vowel) + 200].argmax()
    pitch = RATE / period * random.uniform(0.5, 1) * noise.wander(length, 4, 0.6, random)
    cycles = np.cumsum(pitch) / RATE % 1
    # Through the closed throat only the lowest harmonics pass; through a leaking velum, some formants too.
    leak = noise.envelope(vowel) ** 0.5 * noise.wander(len(noise.HERTZ), 12, 5, random)
    tissue = noise.low_pass(random.uniform(180, 550), random.uniform(1.5, 4))
    murmur = noise.filtered(cycles - 0.5, (tissue + leak / leak.max() * noise.gain(random.uniform(-60, -14))))
    murmur = murmur / noise.rms(murmur) * noise.wander(length, 4, 3, random)
    if random.random() < 0.3:
        murmur = _fundamental(length, random)
    murmur *= noise.ramp(length, -1, noise.log_uniform(random, 3, min(50, lead / 2)))
    dies = lead + 15 if random.random() < 0.6 else lead * random.uniform(0.68, 1)
    murmur *= 1 - noise.ramp(length, dies * random.uniform(0.3, 0.95), dies)
    samples, first = clip.samples.copy(), at(burst - lead)
    samples[first : first + length] += (
        murmur[: len(samples) - first] * noise.rms(vowel) * noise.gain(random.uniform(-27, -3))
    )
    return replace(clip, samples=samples, times={Output.BURST: burst, Output.PREVOICING: burst - lead})
