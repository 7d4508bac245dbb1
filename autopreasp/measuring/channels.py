"""Each speaker's channel: the one that sounds like their phones. The loudest may be a laryngograph, or hum."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from autopreasp.errors import InputError, option
from autopreasp.io.sound import Recording
from autopreasp.records import Interval, Token

_SAMPLE = 16  # tokens of each speaker
_AROUND = 0.25  # seconds on either side of each
_SAME_SIGNAL = 0.9  # as a correlation, above hum and rumble
_AS_GOOD = 0.25  # nats a frame by which two microphones in one room may differ
_OWN_ADVANTAGE = 2  # how much more a speaker must stand out on their own channel than on another
_DEAD = 1e-6  # of the loudest channel's power
_FRAME = 0.01  # seconds
_VOICE_BAND, _HISS_BAND = (100, 600), (1500, 6000)  # Hz
_VOICELESS_DB, _CLEAR_HISS_DB = 20, 15
_VOWEL_EDGE = 0.06  # seconds of the sound beside a consonant


def channel_index(recording: Recording, number: int | None) -> int | None:
    """From the number that a user gives, counted from 1."""
    if number is not None and number > recording.channels:
        raise InputError(
            f"{recording.name} has no channel {number}. Choose one up to {recording.channels} ({option('channel')})."
        )
    return None if number is None else number - 1


def speaker_channels(recording: Recording, tokens: Sequence[Token], number: int | None = None) -> dict[str, int]:
    chosen = channel_index(recording, number)
    samples: dict[str, list[Token]] = {token.speaker: [] for token in tokens}
    if chosen is not None or recording.channels == 1:
        return dict.fromkeys(samples, chosen or 0)
    for token in tokens:
        if recording.start < token.phone.middle < recording.end:
            samples[token.speaker].append(token)
    samples = {speaker: own[:: -(-len(own) // _SAMPLE) or 1] for speaker, own in samples.items()}
    products = {speaker: _products(recording, own) for speaker, own in samples.items()}
    powers = {speaker: product.diagonal() for speaker, product in products.items()}
    return {
        speaker: _nearest(speaker, _fitting(recording, samples[speaker], products[speaker]), powers)
        for speaker in samples
    }


def _around(token: Token) -> tuple[float, float]:
    return token.phone.start - _AROUND, min(token.phone.end, token.phone.start + 2 * _AROUND) + _AROUND


def _products(recording: Recording, tokens: Sequence[Token]) -> NDArray[np.float64]:
    """Channels by channels: the mean products of their slopes, which leaves out hum and any offset."""
    total = np.zeros((recording.channels, recording.channels))
    for token in tokens:
        first, last = map(recording.frame_at, _around(token))
        slopes = np.diff(np.nan_to_num(recording.frames(first, last), posinf=0, neginf=0), axis=0)
        total += slopes.T @ slopes / (max(len(slopes), 1) * len(tokens))
    return total


def _fitting(recording: Recording, tokens: Sequence[Token], products: NDArray[np.float64]) -> list[int]:
    """The channels that fit the phones about as well as any does."""
    powers = products.diagonal()
    live = np.flatnonzero(powers >= _DEAD * powers.max()).tolist()
    correlations = np.abs(products) / (np.sqrt(np.outer(powers, powers)) + 1e-30)
    if not powers.any() or correlations[np.ix_(live, live)].min() > _SAME_SIGNAL:
        return live
    hisses = np.mean([_hiss(recording, token) for token in tokens], axis=0)
    live = [channel for channel in live if hisses[channel] >= min(hisses[live].max() / 2, _CLEAR_HISS_DB)] or live
    if len(live) == 1:
        return live
    fits = [np.mean([_fit(recording, token, channel) for token in tokens]) for channel in live]
    return [channel for channel, fit in zip(live, fits, strict=True) if fit >= max(fits) - _AS_GOOD]


def _hiss(recording: Recording, token: Token) -> NDArray[np.float64]:
    """For each channel, how far noise without voice rises above its floor, in decibels. A laryngograph has none."""
    size, frames = round(_FRAME * recording.rate), recording.frames(*map(recording.frame_at, _around(token)))
    frames = np.nan_to_num(
        np.resize(frames, (max(len(frames) // size, 1), size, recording.channels)), posinf=0, neginf=0
    )
    power = np.square(np.abs(np.fft.rfft(frames * np.hanning(size)[:, None], axis=1)))
    bands = (slice(*(round(hertz * _FRAME) for hertz in band)) for band in (_VOICE_BAND, _HISS_BAND))
    voice, hiss = (10 * np.log10(power[:, band].sum(axis=1) + 1e-14) for band in bands)
    voiceless = voice < voice.max(axis=0) - _VOICELESS_DB
    return np.where(voiceless, hiss - np.percentile(hiss, 10, axis=0), 0).max(axis=0)


def _fit(recording: Recording, token: Token, channel: int) -> float:
    """How like a consonant and a vowel the token and its neighbours are, in nats a frame."""
    from autopreasp.align.acoustic import shipped_model

    model, (start, end) = shipped_model(), _around(token)
    start = max(start, recording.start)
    scores, phone = model.scores_of(recording, start, end, channel), token.phone
    noise = ("fricative", "breath") if token.manner == "fricative" else ("release", "fricative", "breath")
    before = Interval(phone.start - _VOWEL_EDGE, phone.start) if token.after_sonorant else None
    after = Interval(phone.end, phone.end + _VOWEL_EDGE) if token.before_vowel else None
    voice = [model.best_fit(scores, start, part, ("vowel", "approximant", "nasal")) for part in (before, after) if part]
    if not voice:  # a window, which holds or touches its vowel
        voice = [model.best_fit(scores, start, Interval(start, end), ("vowel",))]
    return float(np.mean([model.best_fit(scores, start, phone, noise), *voice]))


def _nearest(speaker: str, fitting: Sequence[int], powers: Mapping[str, NDArray[np.float64]]) -> int:
    """Of several microphones, a speaker's own is much louder while they speak than while anyone else does."""
    own = powers[speaker][fitting]
    if others := [power[fitting] for name, power in powers.items() if name != speaker]:
        # The ratio between channels cancels both the speakers' loudness and the channels' gains.
        advantage = own / (np.max(others, axis=0) + 1e-20)
        if advantage.max() > max(1, _OWN_ADVANTAGE * advantage.min()):
            return fitting[int(advantage.argmax())]
    return fitting[int(own.argmax())]
