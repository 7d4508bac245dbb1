"""From a recording and its text to phones and measurements."""

import shutil
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from support import SPEECH, cli, column, contents, move_first_onset, save, table, tier_of

import autopreasp
from autopreasp import InputError
from autopreasp.align import states
from autopreasp.align.languages import language_named
from autopreasp.align.search import Candidate, Costs, place_words
from autopreasp.io.sound import open_recording
from autopreasp.io.textgrid import read_textgrid
from autopreasp.records import Grid, Interval, Tier

SAMPLES, END = SPEECH.audio.samples, SPEECH.grid.end
TEXT = "Pat, tick – bet!"
DURATIONS = pytest.approx([45, 70, 0], abs=6)


def said(language, text):
    return [" ".join(phones) for _, phones in language_named(str(language)).pronounce(text)]


def measured(grid=None, samples=SAMPLES, language="en", **options):
    return autopreasp.measure(samples, grid, rate=16_000, language=language, **options)


def texts(**tiers):
    return Grid(
        0, END, tuple(Tier.filled(name, 0, END, [Interval(*each) for each in own]) for name, own in tiers.items())
    )


@pytest.mark.parametrize(
    ("language", "text", "phones"),
    [
        ("is", "epli Hoppa labba gata hjálpa", ["ˈɛ ʰp l ɪ", "h ˈɔ ʰp a", "l ˈa p a", "k ˈa t a", "ç ˈau l̥ p a"]),
        ("Icelandic", "ekki", ["ˈɛ ʰc ɪ"]),
        ("gd", "mac bata fada ochd pàipear", ["m a ʰk", "p a ʰt ə", "f a t ə", "ɔ x k", "pʰ aː ʰp ə ɾ"]),
        ("fo", "átta gøta 12", ["ˈɔ ʰt a", "k ˈø t a", "spn"]),
        ("sv", "tack [skratt] 2", ["t a k", "t v oː"]),
        ("ipa", "[ˈaʰta] kʰwaːnd͡ʒe /tʃatta/", ["ˈa ʰt a", "kʰ w aː n d͡ʒ e", "tʃ a tt a"]),
    ],
)
def test_spelling_is_read(language, text, phones):
    assert said(language, text) == phones


def test_the_spellings_preaspiration_cannot_shape_the_alignment():
    assert (
        states.word_states(["a", "ʰt", "a"])
        == states.word_states(["a", "t", "a"])
        == states.word_states(["a", "tʰ", "a"])
    )


def test_a_word_that_kills_espeak_costs_only_itself():
    assert said("yue", "12") == ["spn"]
    assert said("ml", "ഘൂ ഘു")[1] == "ɡʰ u"
    assert said("is", "1984")[0].startswith("n iː")


@pytest.mark.parametrize(
    ("content", "text", "phones"),
    [
        ("V = a i\na a\ni i\nt t\ntt ʰt / V _\nt tʰ / # _\n", "atti", ["a ʰt i"]),
        ("spelling;phones\r\na;a\r\ntt;ʰt\r\n", "atta ax", ["a ʰt a", "spn"]),
        ("language = en\nkeck  k ɛ ʰk\na  ə\n", "Keck a cat", ["k ɛ ʰk", "ə", "k a t"]),
        ("PAT  P AE1 T\nPAT(2)  P AH0 T\n", "pat", ["p ˈæ t"]),
        ("pat\t0.99\t0.1\tpʰ a t\n", "pat", ["pʰ a t"]),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_users_table_or_dictionary(tmp_path, content, text, phones, encoding):
    (tmp_path / "mine.txt").write_text(content, encoding=encoding, newline="")
    assert said(tmp_path / "mine.txt", text) == phones


@pytest.mark.parametrize(
    ("content", "message"),
    [("a a\nlonely\n", "line 2: 'lonely'"), ("language = xx\na a", "no language"), ("", "no spelling")],
)
def test_a_bad_table_names_its_fault(tmp_path, content, message):
    (tmp_path / "mine.txt").write_text(content)
    with pytest.raises(InputError, match=f"mine.txt.*{message}"):
        said(tmp_path / "mine.txt", "a")


@given(st.integers(0, 10_000))
def test_the_search_agrees_with_trying_every_placement(seed):
    scores = -np.random.default_rng(seed).uniform(0, 3, (states.COUNT, 9)).astype(np.float32)
    word = Candidate([[states.State(0)], [states.State(1, 2), states.State(2)]])
    (placed,) = place_words(scores, [word], Costs(99, 99, 99, 99, 99, 99), to_the_end=True)
    edges = ((0, a, b, 9) for a, b in combinations(range(1, 9), 2) if b - a >= 2)
    best = max(edges, key=lambda e: sum(scores[n, a:b].sum() for n, (a, b) in enumerate(pairwise(e))))
    assert [state[2:] for state in placed.states] == list(pairwise(best))


@pytest.mark.parametrize(("suffix", "encoding"), [(".txt", "utf-8"), (".lab", "utf-16"), (".TXT", "cp1252")])
def test_a_text_file_is_all_that_is_needed(tmp_path, suffix, encoding):
    wav, out = save(tmp_path / "in" / "x.wav", grid=None), tmp_path / "out"
    wav.with_suffix(suffix).write_text(TEXT, encoding=encoding)
    assert "name the language (--language)" in cli("measure", wav.parent, "--out", out).stderr
    assert cli("measure", wav.parent, "--out", out, "--language", "en").exit_code == 0
    assert [float(row["duration_ms"]) for row in table(out)] == DURATIONS
    assert [word.label for word in tier_of(out / "x.TextGrid", "words").labelled] == ["Pat", "tick", "bet"]
    assert " ".join(phone.label for phone in tier_of(out / "x.TextGrid", "phones").labelled) == "p a t t ɪ k b ɛ t"


def test_a_correction_outlives_a_mended_text(tmp_path):
    wav, out = save(tmp_path / "in" / "x.wav", grid=None), tmp_path / "out"
    wav.with_suffix(".txt").write_text("pat tip bet")
    cli("measure", wav, "--out", out, "--language", "en")
    move_first_onset(out / "x.TextGrid")
    wav.with_suffix(".txt").write_text("pat tick bet")
    cli("measure", wav, "--out", out, "--language", "en", "--jobs", 2)
    assert (column(table(out), "person"), column(table(out), "phone")) == (["changed", "", ""], ["t", "k", "t"])


def test_a_tier_of_sentences_or_words():
    sentences = texts(sentences=[(0, 1.2, "Pat tick."), (1.2, END, "Bet?")], translation=[(0, END, "x")])
    for grid in (sentences, replace(SPEECH.grid, tiers=SPEECH.grid.tiers[:1])):
        result = measured(grid)
        assert [row["duration_ms"] for row in result.rows] == DURATIONS
        assert [row["word"].lower() for row in result.rows] == ["pat", "tick", "bet"]
        assert result.grid.tiers[: len(grid.tiers)] == grid.tiers
        assert len({tier.name for tier in result.grid.tiers}) == len(result.grid.tiers)


@pytest.mark.parametrize("names", [("Anna", "Bo"), ("tx@Anna", "tx@Bo"), ("Anna - utt", "Bo - utt")])
def test_a_tier_for_each_speaker(names):
    rows = measured(texts(**{names[0]: [(0.1, 0.7, "pat"), (1.7, END, "bet")], names[1]: [(0.9, 1.6, "tick")]})).rows
    assert [(row["speaker"], row["word"]) for row in rows] == [("Anna", "pat"), ("Bo", "tick"), ("Anna", "bet")]


def test_parallel_text_tiers_are_a_question():
    grid = texts(English=[(0, END, TEXT)], Deutsch=[(0, END, "Klaps, Zecke, Wette")])
    with pytest.raises(InputError, match="several tiers could hold the text: 1 'English', 2 'Deutsch'"):
        measured(grid)
    assert len(measured(grid, word_tier="English")) == 3


def test_phones_that_are_there_are_used_as_they_are():
    assert measured(SPEECH.grid).grid.tiers[:2] == SPEECH.grid.tiers
    assert len(measured(SPEECH.grid).grid.tiers) == 4


def test_what_cannot_be_aligned_is_an_error_that_says_so(tmp_path):
    with pytest.raises(InputError, match="has no text"):
        measured()
    with pytest.raises(InputError, match="does not fit its sound"):
        measured(samples=0 * SAMPLES, transcript=TEXT * 3)
    run = cli("measure", save(tmp_path / "x.wav"), "--out", tmp_path / "out", "--language", "klingon")
    assert "neither a language nor a file" in run.stderr and not contents(tmp_path / "out")


def test_the_channel_that_holds_the_speech_is_aligned():
    hum = np.sin(np.arange(len(SAMPLES)) * 2 * np.pi * 50 / 16_000)
    assert [
        row["duration_ms"] for row in measured(samples=np.column_stack([hum, SAMPLES]), transcript=TEXT).rows
    ] == DURATIONS


@pytest.fixture(scope="module")
def icelandic(corpora):
    """Three recordings that the aligner was not trained on, as samples and text."""
    parts = []
    for path in sorted((corpora / "icelandic-texts").glob("*.mp3"))[1:6:2]:
        with open_recording(path) as recording:
            parts.append(
                (recording.read(0, recording.end, 16_000).samples, path.with_suffix(".txt").read_text("utf-8"))
            )
    return parts


def aligned_words(sounds, words):
    result = measured(samples=np.concatenate(sounds), transcript=" ".join(words), language="is")
    return result, [word for word in result.grid.tiers[0].labelled if not word.label.startswith("<")]


def test_icelandic_from_its_text(icelandic):
    result, words = aligned_words(*zip(*icelandic, strict=True))
    assert len(words) > 0.98 * sum(len(text.split()) for _, text in icelandic)
    rows = result.to_dataframe().query("stress == '1' and word.str.lower() not in ('þetta', 'ekki')")
    present = (rows["status"] == "present").groupby(rows["phone"]).mean()
    assert present[["ʰt", "ʰk"]].min() > 0.85 and present[["t", "k"]].max() < 0.3


def test_speech_with_no_text_and_text_with_no_speech_are_marked_and_the_rest_goes_on(icelandic):
    sounds, words = zip(*icelandic, strict=True)
    alone = aligned_words(sounds[2:], words[2:])[1]
    for own_sounds, own_words in ((sounds, words[::2]), (sounds[::2], words)):
        result, found = aligned_words(own_sounds, own_words)
        offset = sum(map(len, own_sounds[:-1])) / 16_000
        assert [w.start - offset for w in found[-100:]] == pytest.approx([w.start for w in alone[-100:]], abs=0.1)
        assert result.remarks["unaligned"]["stretches"] and "could not be aligned" in repr(result)


def test_another_recordings_text_is_refused(icelandic):
    with pytest.raises(InputError, match="does not fit its sound"):
        aligned_words([icelandic[0][0]], [icelandic[1][1]])


@pytest.fixture(scope="module")
def paragraphs(corpora):
    paths = sorted((corpora / "accents").rglob("*.flac"))[::19]
    return [(soundfile.read(path)[0], read_textgrid(path.with_suffix(".TextGrid"))) for path in paths]


def moved(grid, by, end, after=0):
    def move(tier):
        items = (Interval(a + by * (a > after), b + by * (a > after), label) for a, b, label in tier.labelled)
        return Tier.filled(tier.name, 0, end, [item for item in items if item.start > 0 and item.end < end])

    return Grid(0, end, tuple(map(move, grid.tiers)))


def test_phones_that_do_not_fit_are_refused_with_their_offset(paragraphs):
    for (samples, grid), (_, other) in zip(paragraphs, paragraphs[::-1][1:] + paragraphs[-1:], strict=True):
        with pytest.raises(InputError, match=r"tier 'phones' do not fit .* They fit (1\.9\d|2\.0\d) s earlier"):
            measured(moved(grid, 2, grid.end), samples, None)
        with pytest.raises(InputError, match=r"from about \d+ s on\. They fit (0\.9\d|1\.0\d) s earlier"):
            measured(moved(grid, 1, grid.end, after=grid.end / 2), samples, None)
        if other is not grid:
            with pytest.raises(InputError, match="Check that the two belong together"):
                measured(moved(other, 0, grid.end), samples, None)


def test_rough_phones_in_noise_are_not_refused(paragraphs):
    for samples, grid in paragraphs:
        noisy = samples + np.random.default_rng(0).normal(0, samples.std() / 2, len(samples))
        assert len(measured(moved(grid, 0.07, grid.end), noisy, None)) > 15


def test_a_cause_that_all_files_share_is_said_once(tmp_path):
    for name in ("a b", "c", "d/e"):
        save(tmp_path / "in put" / f"{name}.wav", grid=None)
    shutil.copy(save(tmp_path / "x.wav").with_suffix(".TextGrid"), tmp_path / "in put" / "f.wav")
    errors = cli("measure", tmp_path / "in put", "--out", tmp_path / "out").stderr
    assert (errors.count("has no TextGrid"), errors.count("is damaged")) == (1, 1)
    assert "The same goes for 2 more: c.wav, d/e.wav" in errors
