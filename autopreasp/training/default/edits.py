"""Tokens that the corpora lack, made by editing real ones so that the boundaries stay known.

The labelled corpus has only short pre-aspirations and no absent ones; the other corpora have the reverse. Taking
pre-aspiration out of the first and putting it into the second stops the network from telling them apart by
microphone.
"""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from autopreasp.detectors.default.outputs import Output
from autopreasp.features.spectra import MILLISECOND, RATE, Frames
from autopreasp.training.default import noise
from autopreasp.training.default.clips import Clip, at


def edited(clip: Clip, random: Generator) -> Clip:
    """The clip as it is, or one of the edits that its labels allow."""
    if random.random() < 0.012:
        return speechless(clip, random)
    chance, times = random.random(), clip.times
    if clip.measure == "vot":
        short_lag = Output.VOICING in times and times[Output.VOICING] - times[Output.BURST] < 25
        if short_lag and chance < 0.4:
            return with_murmur(clip, random, until_burst=chance < 0.24)
        if Output.VOICING in times and chance > 0.96:
            return without_burst(clip, random)
        if Output.VOICING in times and chance > 0.8:
            return popped(clip, random)
        if Output.VOICING in times and not short_lag and chance < 0.35:
            return strongly_aspirated(clip, random)
        return clip
    if clip.onset not in times or times[clip.onset] < 80:
        return clip
    if random.random() < 0.08:
        clip = creaky(clip, random)
    if not clip.present:
        return with_aspiration(clip, random) if chance < 0.35 else clip
    if chance < (0.2 if clip.onset == Output.CLOSURE else 0.12):
        plain = without_aspiration(clip, random)
        return creaky(plain, random) if not plain.breathy and random.random() < 0.2 else plain
    if chance < 0.34:
        return lengthened(clip, random)
    if chance < 0.37 and Output.BURST in times:
        return unreleased(clip, random)
    return clip


def _insert(clip: Clip, time: float, addition: Frames, overlap: float = 3) -> Clip:
    """Put sound in at a time, fading in and out over the real sound on either side."""
    cut, fade = at(time), at(overlap)
    rise = np.sqrt(noise.ramp(fade, 0, overlap))
    head, tail, addition = clip.samples[:cut].copy(), clip.samples[cut:].copy(), addition.copy()
    head[-fade:] = head[-fade:] * rise[::-1] + addition[:fade] * rise
    tail[:fade] = tail[:fade] * rise + addition[-fade:] * rise[::-1]
    added = len(addition) / MILLISECOND - 2 * overlap
    return clip.moved(np.concatenate([head, addition[fade:-fade], tail]), lambda t: t + added * (t >= time))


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
    return _insert(clip, middle, (plain * (1 - share) + coloured * share) * noise.wander(length, 5, 2, random))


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


def speechless(clip: Clip, random: Generator) -> Clip:
    """Steady noise or a tone, as where an aligner put a token in a pause or a name was bleeped out."""
    length = len(clip.samples)
    samples = noise.shaped(noise.background(clip.samples) ** random.uniform(0, 1.2), length, random)
    if random.random() < 0.3:
        tone = np.sin(2 * np.pi * noise.log_uniform(random, 80, 2000) * np.arange(length) / RATE)
        samples = samples + tone * noise.rms(samples) * noise.gain(random.uniform(10, 80))
    return replace(clip.moved(samples, float), speechless=True, zone=(0, clip.length))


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
    return replace(clip, samples=samples)


def unreleased(clip: Clip, random: Generator) -> Clip:
    closure, burst = clip.times[clip.onset], clip.times[Output.BURST]
    if burst - closure < 50:
        return clip
    silence = noise.shaped(noise.background(clip.part(closure, burst)), at(300), random)
    times = {landmark: time for landmark, time in clip.times.items() if landmark != Output.BURST}
    return replace(clip, samples=np.concatenate([clip.part(0, burst - 8), silence]), times=times, released=False)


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


def with_murmur(clip: Clip, random: Generator, *, until_burst: bool) -> Clip:
    """Voice in the closure of a short-lag stop. It is prevoicing only if it lasts until the burst."""
    burst, voicing = clip.times[Output.BURST], clip.times[Output.VOICING]
    vowel = clip.part(voicing + 5, voicing + 60)
    if burst < 12 or len(vowel) < at(25):
        return clip
    lead = random.uniform(20, 170)
    silence = noise.shaped(noise.background(clip.samples), at(lead + random.uniform(10, 120)), random)
    clip = _insert(clip, burst - 6, silence)
    burst = clip.times[Output.BURST]

    length = at(lead + 15)
    period = 40 + np.correlate(vowel, vowel, "full")[len(vowel) + 39 : len(vowel) + 200].argmax()
    pitch = RATE / period * random.uniform(0.75, 1) * noise.wander(length, 4, 0.5, random)
    phase = 2 * np.pi * np.cumsum(pitch) / RATE
    slope = random.uniform(6, 20)
    murmur = np.sum([noise.gain(-slope * k) * np.sin((k + 1) * phase + random.uniform(0, 2) * k) for k in range(5)], 0)
    murmur = murmur * noise.wander(length, 4, 3, random) * noise.ramp(length, -1, random.uniform(3, 20))
    dies = lead + 15 if until_burst else lead - random.uniform(0.05, 0.4) * lead - 5
    fading = 1 - noise.ramp(length, lead if until_burst else dies * random.uniform(0, 0.6), dies)
    murmur *= fading * noise.rms(vowel) * noise.gain(random.uniform(-24, -4))
    samples, first = clip.samples.copy(), at(burst - lead)
    samples[first : first + length] += murmur[: len(samples) - first]
    times = {Output.BURST: burst, Output.PREVOICING: burst - lead} if until_burst else clip.times
    return replace(clip, samples=samples, times=times)
