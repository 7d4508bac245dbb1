"""Tiers from speech recognition, and from transcripts as people type them."""

from itertools import pairwise

import numpy as np
import pytest
import soundfile
from support import cli, save, table

from autopreasp.align.recognition import utterances
from autopreasp.align.recognition.transcripts import Word, spoken_words
from autopreasp.corpus.synthetic import Syllable, synthesise
from autopreasp.errors import InputError, MissingExtraError
from autopreasp.io.sound import Recording, from_array
from autopreasp.io.textgrid import read_textgrid
from autopreasp.measuring.loading import load
from autopreasp.measuring.options import Options
from autopreasp.records import Audio, Interval

RATE = 16_000
DICTIONARY = {"don't": "D OW N T", "bob": "B AA B", "kate": "K EY T", "liz": "L IH Z", "goin'": "G OW AH N"}
CAT = synthesise([Syllable("cat", ("K", "AE", "T"))]).audio.samples


def transcribe(recording, transcript=None):
    with load(recording, None, Options.of(asr=True), transcript) as loaded:
        return loaded.grid


def labels(tier):
    return " ".join(interval.label for interval in tier.labelled)


@pytest.fixture(scope="module")
def paragraph(corpora):
    path = corpora / "accents" / "american" / "english1.flac"
    return soundfile.read(path, dtype="float32")[0], read_textgrid(path.with_suffix(".TextGrid"))


@pytest.mark.parametrize(
    ("typed", "spoken"),
    [
        ("“DON’T,” said\r\nBob—‘twice’…", "don't said bob twice"),
        ("well-known café [laughs] <noise> goin' 'home'", "well known cafe goin' home"),
        (
            "6 & 21, 105; 3rd 20th 42nd 50%",
            "six and twenty one one hundred five third twentieth forty second fifty percent",
        ),
        ("1984 1905 2003 12,000", "nineteen eighty four nineteen oh five two thousand three twelve thousand"),
        ("$5 3.5 10:30 007", "$5 3.5 10:30 007"),  # said in several ways, so they are left to be listed as unknown
    ],
)
def test_transcripts_as_typed(typed, spoken):
    assert " ".join(word.spelling for word in spoken_words(typed, DICTIONARY.get)) == spoken


def test_possessives_and_given_pronunciations():
    words = spoken_words("Bob's Kate’s Liz's dorp Dorp{d ao1 r p}", DICTIONARY.get)
    assert [word.phones for word in words[:3]] == ["B AA B Z", "K EY T S", "L IH Z IH Z"]
    assert words[3:] == [Word("dorp", "D AO R P")] * 2


def test_a_transcript_gives_both_measures_quietly(tmp_path, capfd):
    save(tmp_path / "in" / "a.wav", CAT, grid=None).with_suffix(".txt").write_text("Kaht{K AE T}!\n")
    result = cli("measure", tmp_path / "in", "--out", tmp_path, "--asr", "--measure", "preaspiration,vot")
    assert result.exit_code == 0
    rows = {(row["word"], row["phone"], row["measure"]): row for row in table(tmp_path)}
    assert rows.keys() == {("kaht", "K", "vot"), ("kaht", "T", "preaspiration")}
    assert float(rows["kaht", "K", "vot"]["duration_ms"]) == pytest.approx(60, abs=8)
    assert capfd.readouterr().err == ""


def test_tiers_lie_on_the_recordings_time_axis_whatever_came_before():
    recording = from_array(CAT, RATE, start=10.0)
    first = transcribe(recording, "cat")
    transcribe(from_array(CAT[::-1] / 50, RATE), "tack{T AE K}")
    assert transcribe(recording, "cat") == first
    assert [(tier.name, tier.start, tier.end) for tier in first.tiers] == [
        (name, 10.0, recording.end) for name in ("words", "phones")
    ]
    assert first.tiers[1].labelled[1].start == pytest.approx(10.31, abs=0.06)


@pytest.mark.parametrize(
    ("transcript", "message"),
    [
        ("the zxqv cat 3.5 zxqv", "lacks: zxqv, 3.5. Write them out"),
        ("cat{K A T}", "not all ARPAbet"),
        ("... [noise]", "holds no words"),
        ("cat " * 50, "does not fit"),
    ],
)
def test_unusable_transcripts(transcript, message):
    with pytest.raises(InputError, match=message):
        transcribe(from_array(CAT, RATE), transcript)


def test_silence_and_noise_hold_no_words():
    for samples in (np.zeros(RATE), np.random.default_rng(0).standard_normal(RATE)):
        assert [tier.labelled for tier in transcribe(from_array(samples, RATE), None).tiers] == [[], []]
        with pytest.raises(InputError, match="holds no speech"):
            transcribe(from_array(samples, RATE), "cat")


def test_a_long_transcript_is_refused_before_any_sound_is_read():
    with pytest.raises(InputError, match="at most 10"):
        transcribe(Recording("interview.wav", RATE, 3600 * RATE, 1, None), "hello")


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    with pytest.raises(MissingExtraError, match="autopreasp add asr"):
        transcribe(from_array(CAT, RATE), None)


def test_long_recordings_are_cut_in_their_pauses():
    clock = np.arange(100 * RATE) / RATE
    samples = np.random.default_rng(0).standard_normal(len(clock)) * np.where(clock % 7 < 6.4, 1, 0.01)
    parts = list(utterances.by_loudness(from_array(samples, RATE), RATE))
    assert (parts[0].start, parts[-1].end) == (0, 100)
    assert all(a.end == pytest.approx(b.start) and a.end % 7 > 6.4 for a, b in pairwise(parts))
    assert max(part.end - part.start for part in parts) <= 21

    words = [Interval(start, start + 0.4) for start in np.arange(0, 99, 0.5) if start % 7 < 6]
    runs = [run for _, run in utterances.by_words(Audio(samples, RATE), words)]
    assert [word for run in runs for word in run] == words
    assert all(run[0].start % 7 == 0 and run[-1].end - run[0].start <= 20 for run in runs)


def test_a_paragraph_is_aligned_as_its_textgrid_is(paragraph):
    samples, known = paragraph
    words, phones = transcribe(from_array(samples, RATE), labels(known.tiers[0]).title()).tiers
    assert labels(words) == labels(known.tiers[0])
    ends = np.array([phone.end for phone in phones.labelled])
    assert np.mean([np.abs(ends - phone.end).min() < 0.025 for phone in known.tiers[1].labelled]) > 0.9


@pytest.mark.parametrize(("seconds", "transcript"), [(2, "the north wind and the sun"), (10, "Please call Stella.")])
def test_a_wrong_or_partial_transcript_is_refused(paragraph, seconds, transcript):
    with pytest.raises(InputError, match="does not fit"):
        transcribe(from_array(paragraph[0][: seconds * RATE], RATE), transcript)


def test_speech_is_recognised_without_a_transcript(paragraph):
    samples, known = paragraph
    edges = {word.label: word for word in known.tiers[0].labelled}
    part = samples[round(edges["fresh"].start * RATE) : round(edges["cheese"].end * RATE)]
    words, phones = transcribe(from_array(part, RATE), None).tiers
    assert "blue cheese" in labels(words)
    assert "B L UW CH IY Z" in labels(phones)
