"""The acoustic measures, on signals with known answers, and after a correction."""

import numpy as np
import pytest
from support import ROOT, SPEECH, cli, move_first_onset, save, table

import autopreasp
from autopreasp.acoustics import acoustics_of, speech_rate
from autopreasp.acoustics.voice import PitchRange, range_of
from autopreasp.records import ACOUSTICS, Audio, Interval, Measurement, Token, vot_times

RATE = 32_000
TOKEN = Token(("preaspiration", "vot"), Interval(0.3, 0.45, "t"))


def tone(seconds, *partials):
    clock = np.arange(round(seconds * RATE)) / RATE
    return sum((amplitude * np.sin(2 * np.pi * hertz * clock + 0.3) for hertz, amplitude in partials), 0 * clock)


def vowel(seconds, pitch, h1_h2_db, hiss=1e-4):
    upper = [(rank * pitch, 0.1 / rank) for rank in range(3, 25)]
    samples = tone(seconds, (pitch, 0.1 * 10 ** (h1_h2_db / 20)), (2 * pitch, 0.1), *upper)
    return samples + np.random.default_rng(0).normal(0, hiss, len(samples))


def measured(parts, measure, status, times):
    audio = Audio(np.concatenate(parts).astype(np.float32), RATE)
    return acoustics_of(audio, Measurement.of(TOKEN, measure, status, times), PitchRange(75, 400))


@pytest.mark.parametrize("pitch", [95, 220])
def test_each_part_of_a_preaspirated_stop_gives_its_own_values(pitch):
    modal = vowel(0.2, pitch, -3)
    parts = (
        modal,
        vowel(0.06, pitch, 9, hiss=0.04),
        tone(0.05, (3000, 0.02), (100, 0.02)),
        tone(0.1),
        tone(0.1, (4500, 1)),
    )
    times = {"breathy_onset": 0.2, "voiceless_onset": 0.26, "consonant_onset": 0.31, "burst": 0.41}
    found = measured(parts, "preaspiration", "present", times)
    assert found["f0_hz"] == pytest.approx(pitch, rel=0.02)
    assert (found["h1_h2_db"], found["breathy_h1_h2_db"]) == pytest.approx((-3, 9), abs=0.6)
    assert found["cpp_db"] > found["breathy_cpp_db"] + 3
    assert found["zero_crossings_hz"] == pytest.approx(6000, rel=0.02)
    assert found["relative_intensity_db"] == pytest.approx(20 * np.log10(0.02 / modal.std()), abs=0.5)
    assert found["burst_cog_hz"] == pytest.approx(4500, abs=30) and found["creak_percent"] == 0


def test_a_vot_takes_the_voice_after_it_and_the_burst_before_that():
    burst = tone(0.04, (2000, 0.1), (6000, 0.1))
    found = measured([vowel(0.2, 110, 0), tone(0.1), burst, vowel(0.2, 180, 5)], "vot", "present", vot_times(0.3, 0.34))
    assert (found["f0_hz"], found["h1_h2_db"]) == pytest.approx((180, 5), abs=1)
    assert (found["burst_cog_hz"], found["burst_sd_hz"]) == pytest.approx((4000, 2000), abs=40)
    assert (found["burst_skewness"], found["burst_kurtosis"]) == pytest.approx((0, -2), abs=0.1)
    assert found["zero_crossings_hz"] is found["breathy_cpp_db"] is None


def test_irregular_pulses_are_creak_and_silence_has_no_values():
    pulses = np.zeros(round(0.3 * RATE))
    pulses[np.cumsum(np.random.default_rng(1).integers(450, 800, 11)) + 2000] = 1
    creak = np.convolve(pulses, tone(0.01, (700, 0.3)) * np.geomspace(1, 0.02, 320))[: len(pulses)]
    times = {"voiceless_onset": 0.26, "consonant_onset": 0.26}
    assert measured([creak, tone(0.2)], "preaspiration", "absent", times)["creak_percent"] > 80
    assert set(measured([tone(0.5)], "vot", "present", vot_times(0.3, 0.34)).values()) == {None}


def test_the_pitch_range_follows_the_speaker_and_the_rate_leaves_out_pauses():
    assert range_of([Audio(vowel(0.3, 100, 0).astype(np.float32), RATE)]) == pytest.approx((75, 200), abs=2)
    phones = [(Interval(start, start + 0.1), index % 2 == 1) for index, start in enumerate(np.arange(40) * 0.3)]
    assert speech_rate(phones, 6.2) == pytest.approx(5, abs=0.4) and speech_rate(phones[:4], 0.5) is None


def test_a_correction_is_measured_again_or_left_empty(tmp_path):
    wav, out = save(tmp_path / "in" / "a.wav"), tmp_path / "out"
    cli("measure", wav, "--out", out, "--acoustics")
    before = autopreasp.read_table(out)
    assert before["f0_hz"].notna().all() and before["zero_crossings_hz"].notna().tolist() == [True, True, False]
    assert before["f0_hz"].tolist() == autopreasp.measure(wav, acoustics=True).to_dataframe()["f0_hz"].tolist()

    move_first_onset(out / "a.TextGrid")
    after = autopreasp.export(out).to_dataframe()
    assert after["zero_crossings_hz"][0] > 0 and after["zero_crossings_hz"][0] != before["zero_crossings_hz"][0]
    assert after[list(ACOUSTICS)][1:].equals(before[list(ACOUSTICS)][1:])

    wav.rename(tmp_path / "away.wav")
    move_first_onset(out / "a.TextGrid")
    assert autopreasp.export(out).to_dataframe()["f0_hz"].notna().tolist() == [False, True, True]


def test_the_columns_come_only_when_asked_for_and_the_manual_defines_each(tmp_path):
    cli("measure", save(tmp_path / "in" / "a.wav"), "--out", tmp_path / "out")
    assert "f0_hz" not in table(tmp_path / "out")[0]
    scanned = autopreasp.measure(SPEECH.audio.samples, rate=16_000, scan=True, acoustics=True).rows
    assert scanned[0]["f0_hz"] > 80 and scanned[0]["vowels_per_second"] is None
    page = (ROOT / "docs" / "acoustics.md").read_text(encoding="utf-8")
    assert [name for name in ACOUSTICS if f"`{name}`" not in page] == []
