"""Figures for print."""

import re
import shutil

import numpy as np
import pytest
from support import SPEECH, cli, move_first_onset, relabelled, save, table

import autopreasp
from autopreasp import InputError


@pytest.fixture
def result(tmp_path):
    save(tmp_path / "study" / "anna" / "list1.wav", grid=relabelled(SPEECH.grid, "words", {"tick": "$þʰ_<x>$"}))
    cli("measure", tmp_path / "study", "--out", tmp_path / "out", "--measure", "preaspiration,vot")
    return tmp_path / "out" / "anna" / "list1.TextGrid"


def texts(svg):
    return re.findall(r"<text[^>]*>([^<]*)</text>", svg.read_text(encoding="utf-8"))


def test_a_token_shows_both_measures_as_they_were_corrected(result, tmp_path):
    vot, before = (float(row["duration_ms"]) for row in table(tmp_path / "out")[:2])
    move_first_onset(result, -0.015)
    assert cli("figure", "token", result, "--word", "PAT", "--out", tmp_path / "pat.svg").exit_code == 0
    shown = texts(tmp_path / "pat.svg")
    assert {"pat", "AE", "VOT", "pre-aspiration", "Time (s)", "Frequency (Hz)"} <= set(shown)
    assert {f"{vot:.0f}", f"{before + 15:.0f}"} <= set(re.findall(r"(\d+) ms", " ".join(shown)))
    assert not [text for text in shown if "present" in text or text == "IH"]


def test_the_range_the_ceiling_and_greyscale(result, tmp_path):
    figure = autopreasp.plot_token(result, tmp_path / "x.svg", between=(1.0, 1.6), ceiling=5000, grey=True, width=8)
    assert figure.axes[1].get_xlim() == pytest.approx((1.0, 1.6)) and figure.axes[1].get_ylim() == (0, 5000)
    assert figure.get_figwidth() == pytest.approx(8 / 2.54)
    assert "$þʰ_&lt;x&gt;$" in texts(tmp_path / "x.svg")

    def colours(path):
        return [c for c in re.findall(r"(?:fill|stroke): #(\w{6})", path.read_text("utf-8")) if c != c[:2] * 3]

    autopreasp.plot_token(result, tmp_path / "colour.svg")
    assert colours(tmp_path / "colour.svg") and not colours(tmp_path / "x.svg")


def test_the_spectrogram_has_its_frequencies_where_the_axis_says(result, tmp_path):
    tone = np.sin(2 * np.pi * 11_000 * np.arange(round(44_100 * SPEECH.audio.end)) / 44_100)
    audio = save(tmp_path / "tone.wav", tone / 2, 44_100, grid=None)
    (image,) = autopreasp.plot_token(result, audio=audio, ceiling=14_000).axes[1].images
    levels = image.get_array().mean(axis=1)
    assert levels.argmax() / (len(levels) - 1) * image.get_extent()[3] == pytest.approx(11_000, abs=100)


def test_a_pdf_embeds_its_fonts_and_a_textgrid_finds_the_sound_beside_it(result, tmp_path):
    saved = shutil.copy(result, tmp_path / "study" / "anna" / "list1_measured.TextGrid")
    autopreasp.plot_token(saved, tmp_path / "x.pdf")
    pdf = (tmp_path / "x.pdf").read_bytes()
    assert pdf.startswith(b"%PDF") and b"/FontFile2" in pdf and b"/Type3" not in pdf


def test_distributions_have_a_row_for_each_consonant_and_follow_corrections(result, tmp_path):
    before = float(table(tmp_path / "out")[1]["duration_ms"])
    move_first_onset(result)
    top, bottom = autopreasp.plot_distributions(tmp_path / "out").axes
    assert [[label.get_text() for label in axes.get_yticklabels()] for axes in (top, bottom)] == [["K", "T"], [*"BPT"]]
    assert top.collections[1].get_offsets()[:, 0].tolist() == pytest.approx([before - 10])
    run = cli("figure", "distributions", tmp_path / "out", "--by", "speaker", "--out", tmp_path / "d.svg")
    assert run.exit_code == 0 and {"T, anna", "1 of 2", "VOT (ms)"} <= set(texts(tmp_path / "d.svg"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"word": "nope"}, "no token is in the word 'nope'"),
        ({"between": (2, 1)}, "a figure shows"),
        ({"between": (50, 51)}, "has no sound from 50"),
        ({"ceiling": 5}, "in Hz"),
        ({"tiers": "x"}, "there is no tier 'x'"),
        ({"out": "list1.TextGrid"}, "not the name of a figure"),
        ({"width": 600}, "cm wide"),
    ],
)
def test_wrong_requests(result, options, message):
    with pytest.raises(InputError, match=message):
        autopreasp.plot_token(result, **options)
