"""Tokens that the corpora lack, made by editing real ones so that the boundaries stay known."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from autopreasp.detectors.default.outputs import LANDMARKS, Output
from autopreasp.features.spectra import RATE
from autopreasp.training.default import noise
from autopreasp.training.default.aspiration_edits import (
    creaky,
    faded,
    lengthened,
    unreleased,
    with_aspiration,
    without_aspiration,
)
from autopreasp.training.default.clips import Clip
from autopreasp.training.default.release_edits import (
    clicked,
    popped,
    prevoiced,
    strongly_aspirated,
    weakly_voiced,
    without_burst,
)


def edited(clip: Clip, random: Generator) -> Clip:
    """The clip as it is, or one of the edits that its labels allow. An edit may put voice in or take it out."""
    voiced = clip.stretches.get("voice")
    if (
        voiced
        and clip.stretches.get("shut")
        and voiced[-1][0] < clip.phone[1]
        and not clip.editable
        and random.random() < 0.3
    ):
        return weakly_voiced(clip, random)
    new = _edited(clip, random)
    if new.lacking == tuple(Output)[LANDMARKS]:
        return replace(new, stretches={"no voice": (new.zone,)})
    return new if new is clip else replace(new, stretches={"creak": new.stretches.get("creak", ())})


def _edited(clip: Clip, random: Generator) -> Clip:
    if random.random() < 0.012:
        return speechless(clip, random)
    if clip.lacking or not clip.editable:
        return clip
    chance, times = random.random(), clip.times
    if clip.measure == "vot":
        short_lag = Output.VOICING in times and times[Output.VOICING] - times[Output.BURST] < 25
        if short_lag and chance < 0.4:
            return prevoiced(clip, random)
        if Output.VOICING in times and chance > 0.96:
            return without_burst(clip, random)
        if Output.VOICING in times and chance > 0.8:
            return popped(clip, random)
        if Output.VOICING in times and chance > 0.66:
            return clicked(clip, random)
        if Output.VOICING in times and not short_lag and chance < 0.35:
            return strongly_aspirated(clip, random)
        return clip
    if clip.onset not in times or times[clip.onset] < 80:
        return clip
    if random.random() < 0.08:
        clip = creaky(clip, random)
    if not clip.present:
        if chance < 0.3:
            return with_aspiration(clip, random)
        return faded(clip, random) if chance > 0.85 and clip.onset == Output.CLOSURE else clip
    if chance < (0.2 if clip.onset == Output.CLOSURE else 0.12):
        plain = without_aspiration(clip, random)
        if plain.present or plain.breathy or (further := random.random()) > 0.35:
            return plain
        return creaky(plain, random) if further < 0.2 else faded(plain, random)
    if chance < 0.34:
        return lengthened(clip, random)
    if chance < 0.39 and Output.BURST in times:
        return unreleased(clip, random)
    return clip


def speechless(clip: Clip, random: Generator) -> Clip:
    """Steady noise or a tone, as where an aligner put a token in a pause or a name was bleeped out."""
    length = len(clip.samples)
    samples = noise.shaped(noise.background(clip.samples) ** random.uniform(0, 1.2), length, random)
    if random.random() < 0.3:
        tone = np.sin(2 * np.pi * noise.log_uniform(random, 80, 2000) * np.arange(length) / RATE)
        samples = samples + tone * noise.rms(samples) * noise.gain(random.uniform(10, 80))
    return replace(clip.moved(samples, float), lacking=tuple(Output)[LANDMARKS], zone=(0, clip.length))
