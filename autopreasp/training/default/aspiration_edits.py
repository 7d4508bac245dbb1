"""Putting pre-aspiration into real tokens, taking it out, and changing what surrounds it.

The labelled corpus has only short pre-aspirations and no absent ones; the other corpora have the reverse. Taking
pre-aspiration out of the first and putting it into the second stops the network from telling them apart by
microphone.
"""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from autopreasp.detectors.default.outputs import Output
from autopreasp.features.spectra import MILLISECOND, Frames
from autopreasp.training.default import noise
from autopreasp.training.default.clips import Clip, at


def _colour(random: Generator) -> Frames:
    """Aspiration near a close vowel or a dorsal stop turns into friction, with a peak at 1 to 4 kHz."""
    peak = np.exp(-0.5 * (np.log((noise.HERTZ + 1) / noise.log_uniform(random, 1000, 4000)) / 0.45) ** 2)
    return noise.high_pass(random.uniform(200, 900)) * 10 ** (random.uniform(0, 16) * (peak - 0.25) / 20)


def lengthened(clip: Clip, random: Generator) -> Clip:
    """Pre-aspiration of up to a third of a second, as in Icelandic and Gaelic."""
    start, end = clip.times[Output.VOICELESS_ONSET], clip.times[clip.onset]
    if end - start < 16 or end + 10 > clip.length:
        return clip
    middle = start + (end - start) * random.uniform(0.35, 0.6)
    length = at(noise.log_uniform(random, 25, 280) + 6)
    spectrum = noise.envelope(clip.part(max(start + 4, middle - 15), min(end, middle + 15)))
    plain = noise.shaped(spectrum * noise.high_pass(200), length, random)
    coloured = noise.shaped(spectrum * _colour(random), length, random) * noise.gain(random.uniform(-4, 12))
    share = np.hanning(length) ** random.uniform(0.15, 0.5) * random.random()
    return clip.with_insertion(middle, (plain * (1 - share) + coloured * share) * noise.wander(length, 5, 2, random))


def with_aspiration(clip: Clip, random: Generator) -> Clip:
    """Breathy voice and voiceless noise, shaped by the vowel, put in before a plain consonant."""
    onset = clip.times[clip.onset]
    vowel = clip.part(onset - 55, onset - 15)
    level = noise.rms(vowel)
    if onset + 10 > clip.length or level < 8 * noise.rms(noise.background(clip.samples)):
        return clip
    breathy, voiceless = random.uniform(15, 50), noise.log_uniform(random, 15, 260)
    start = onset - random.uniform(4, 14)  # the vowel's last milliseconds already show the consonant
    first, cut = at(start - breathy), at(start)
    length = at(breathy + voiceless + 12)

    spectrum = (
        noise.envelope(vowel) ** random.uniform(0.7, 1) * _colour(random) * noise.high_pass(random.uniform(300, 900))
    )
    breath = noise.shaped(spectrum, length, random) * noise.wander(length, 5, 2.5, random)
    breath *= level * noise.gain(random.uniform(-26, -10)) / noise.rms(breath)
    breath *= noise.ramp(length, -5, breathy * 0.7)
    breath *= 1 - noise.ramp(length, breathy + voiceless - random.uniform(2, 10), breathy + voiceless + 3)

    voice = clip.samples[first:cut]
    dull = noise.filtered(clip.samples[: cut + 256], noise.low_pass(random.uniform(350, 900)))[first:cut]
    dulling = noise.ramp(len(voice), 0, breathy * random.uniform(0.4, 0.8))
    fading = 1 - noise.ramp(len(voice), 0, breathy) ** random.uniform(0.7, 2)

    # A closure starts with the vowel's dying voice, which is replaced; friction is kept from its first moment.
    skipped = min(30, clip.times.get(Output.BURST, onset + 35) - onset - 5) if clip.onset == Output.CLOSURE else 0
    rest = clip.samples[at(onset + max(skipped, 0)) :]
    join = cut + at(voiceless + max(skipped, 0))
    samples = np.zeros(max(join + len(rest), first + length), np.float32)
    samples[:first] = clip.samples[:first]
    samples[first:cut] = (voice * (1 - dulling) + dull * dulling) * fading
    samples[first : first + length] += breath
    samples[first:join] += noise.shaped(noise.background(clip.samples), join - first, random)
    samples[join : join + len(rest)] += rest * noise.ramp(len(rest), 0, 1 if skipped else 8)

    moved = clip.moved(samples, lambda t: t + (start + voiceless - onset) * (t >= onset))
    times = moved.times | {Output.BREATHY_ONSET: start - breathy, Output.VOICELESS_ONSET: start}
    return replace(moved, times=times, present=True, breathy=True)


def without_aspiration(clip: Clip, random: Generator) -> Clip:
    """The consonant moved up to the voice: to modal voice, or to breathy voice for a breathy-only token."""
    start, end = clip.times[Output.VOICELESS_ONSET], clip.times[clip.onset]
    breathy_start = clip.times.get(Output.BREATHY_ONSET, start)
    breathy_only = start - breathy_start > 28 and random.random() < 0.45
    if breathy_only:
        cut = random.uniform(breathy_start + 14, max(start - 12, breathy_start + 14))
    else:
        cut = min(breathy_start, start - 15) - random.uniform(0, 15)
    if clip.onset == Output.FRICATION:  # friction builds up slowly, and its faint start would pass for aspiration
        resume = end + random.uniform(25, 70)
    elif random.random() < 0.5:  # the last hiss of a closing mouth is no pre-aspiration if the voice still covers it
        resume = max(end - random.uniform(4, 14), start)
    else:
        resume = min(end + random.uniform(2, 12), clip.times.get(Output.BURST, end + 20) - 5)
    if cut < 50 or resume + 10 > clip.length:
        return clip

    # Voice does not stop dead at a closure: the formants go at once, and the lowest harmonics linger.
    first, length = at(cut - 8), at(70)
    voice = np.resize(clip.samples[first : first + length], length)
    clock = np.arange(length, dtype=np.float32) / MILLISECOND
    murmur = noise.filtered(voice, noise.low_pass(random.uniform(200, 600), 3))
    dying = (voice - murmur) * np.exp(-np.maximum(clock - random.uniform(0, 6), 0) / random.uniform(1.5, 5))
    dying += murmur * np.exp(-np.maximum(clock - 4, 0) / noise.log_uniform(random, 4, 30)) * (1 - clock / 70)
    rest = clip.samples[at(resume) :]
    samples = np.zeros(first + max(len(rest), length), np.float32)
    samples[:first] = clip.samples[:first]
    samples[first : first + len(rest)] = rest * noise.ramp(len(rest), 0, 10)
    samples[first : first + length] += dying

    shift = cut - 8 - resume
    moved = clip.moved(samples, lambda t: min(t, cut) if t < resume else max(t + shift, cut + 2))
    times: dict[Output, float] = {
        k: t for k, t in moved.times.items() if k == Output.BURST or (k == Output.BREATHY_ONSET and breathy_only)
    }
    breathy = breathy_only if clip.breathy is not None else None
    return replace(moved, times=times | {clip.onset: cut}, present=False, breathy=breathy)


def creaky(clip: Clip, random: Generator) -> Clip:
    """The end of the modal vowel thinned to slow, uneven pulses, as before a glottalised stop."""
    end = at(min(clip.times.values()))
    if not at(40) < end < len(clip.samples):
        return clip
    first = pulse = max(end - at(random.uniform(35, 90)), 0)
    gate = np.full(end - first, noise.gain(random.uniform(-30, -14)))
    while pulse < end - at(6):
        pulse += int(np.abs(clip.samples[pulse : pulse + at(5)]).argmax())
        ringing = np.exp(-np.arange(len(gate) - max(pulse - first - 8, 0)) / at(random.uniform(2, 4)))
        gate[len(gate) - len(ringing) :] += ringing * random.uniform(0.6, 1.1)
        pulse += at(random.uniform(8, 22))
    samples = clip.samples.copy()
    samples[first:end] *= np.convolve(gate, np.hanning(12) / 5.5, "same")
    if not clip.present:
        samples[end : end + at(30)] *= np.linspace(gate[-1], 1, len(samples[end : end + at(30)])) ** 2
    return replace(clip, samples=samples, stretches={"creak": ((first / MILLISECOND, end / MILLISECOND),)})


def faded(clip: Clip, random: Generator) -> Clip:
    """A vowel that dies away into a plain closure, with no noise of its own."""
    onset, length = clip.times[clip.onset], len(clip.samples)
    recovered = min(onset + 45, clip.times.get(Output.BURST, np.inf) - 4)
    depth = noise.ramp(length, onset - random.uniform(30, 110), onset) * (
        1 - noise.ramp(length, recovered - 6, recovered)
    )
    dull = noise.filtered(clip.samples, noise.low_pass(noise.log_uniform(random, 500, 4000)))
    kept = noise.gain(random.uniform(-26, -8)) ** depth
    floor = noise.shaped(noise.background(clip.samples), length, random) * np.sqrt(1 - kept**2)
    return replace(clip, samples=(clip.samples + (dull - clip.samples) * depth) * kept + floor)


def unreleased(clip: Clip, random: Generator) -> Clip:
    closure, burst = clip.times[clip.onset], clip.times[Output.BURST]
    if burst - closure < 50:
        return clip
    silence = noise.shaped(noise.background(clip.part(closure, burst)), at(300), random)
    times: dict[Output, float] = {k: time for k, time in clip.times.items() if k != Output.BURST}
    return replace(clip, samples=np.concatenate([clip.part(0, burst - 8), silence]), times=times, released=False)
