"""Acoustic measures at a token's landmarks. docs/acoustics.md defines each."""

from bisect import bisect_left
from collections.abc import Sequence
from math import isfinite

from autopreasp.acoustics import noise, voice
from autopreasp.records import ACOUSTICS, Audio, Interval, Measurement

# In seconds.
_HALF_WINDOW = 0.035  # of the pitch analysis, for the lowest voices
REACH = 0.135  # of sound needed beyond the outermost landmarks
_PITCH, _QUALITY, _CREAK, _BURST = 0.04, 0.05, 0.1, 0.01
_RATE_WITHIN, _LONGEST_PHONE = 2.0, 1.0
_FEWEST_VOWELS = 3


def acoustics_of(audio: Audio, measurement: Measurement, limits: voice.PitchRange) -> dict[str, float | None]:
    """All of `ACOUSTICS` but the speech rate."""
    values: dict[str, float | None] = dict.fromkeys(ACOUSTICS)
    times, start, end = measurement.times, measurement.start, measurement.end
    if start is None or end is None:
        return values
    token, is_vot = measurement.token, measurement.measure == "vot"
    edge = times.get("voicing_onset", times["burst"]) if is_vot else start
    modal_edge = edge if is_vot else times.get("breathy_onset", start)
    reach = (edge - _HALF_WINDOW, edge + REACH) if is_vot else (modal_edge - REACH, edge + _HALF_WINDOW)
    track = voice.pitch_track(audio.between(*reach), limits)

    def voiced(time: float, length: float) -> Interval:
        """From a time into the sound beside the consonant, and not past its far edge."""
        if is_vot:
            return Interval(time, min(time + length, token.next.end if token.next else audio.end))
        return Interval(max(time - length, token.previous.start if token.previous else audio.start), time)

    modal = voiced(modal_edge, _QUALITY)
    values["f0_hz"] = voice.pitch_in(track, voiced(edge, _PITCH))
    values["h1_h2_db"], values["cpp_db"] = voice.quality(audio, track, modal)
    creak = voice.creak_share(audio, track, voiced(modal_edge, _CREAK))
    values["creak_percent"] = creak and 100 * creak
    if not is_vot:
        values["breathy_h1_h2_db"], values["breathy_cpp_db"] = voice.quality(audio, track, Interval(modal_edge, start))
    if not is_vot and measurement.status == "present":
        values["zero_crossings_hz"] = noise.zero_crossings(audio, Interval(start, end))
        values["relative_intensity_db"] = noise.relative_level(audio, Interval(start, end), modal)
    if (burst := times.get("burst")) is not None:
        part = Interval(burst, min(burst + _BURST, times.get("voicing_onset", burst + _BURST)))
        names = "burst_cog_hz", "burst_sd_hz", "burst_skewness", "burst_kurtosis"
        values |= zip(names, noise.moments(audio, part), strict=True)
    return {name: round(value, 2) if value is not None and isfinite(value) else None for name, value in values.items()}


def speech_rate(phones: Sequence[tuple[Interval, bool]], time: float) -> float | None:
    """Vowels in a second of speech. `phones` are in order, without the pauses, and say whether each is a vowel."""
    first, last = (
        bisect_left(phones, time + side * _RATE_WITHIN, key=lambda phone: phone[0].middle) for side in (-1, 1)
    )
    vowels = sum(is_vowel for _, is_vowel in phones[first:last])
    spoken = sum(min(phone.end - phone.start, _LONGEST_PHONE) for phone, _ in phones[first:last])
    return round(vowels / spoken, 2) if vowels >= _FEWEST_VOWELS else None
