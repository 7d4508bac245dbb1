"""Label sets, tier discovery and the tokens that they give."""

import unicodedata

import pytest

from autopreasp import InputError
from autopreasp.io.textgrid import read_textgrid
from autopreasp.measuring.options import Options
from autopreasp.records import Grid, Interval, Tier
from autopreasp.tokens.find import find_tokens
from autopreasp.tokens.label_files import label_sets


def tier(name, labels, step=0.1):
    labels = labels.split(" ")
    intervals = [Interval(step * i, step * (i + 1), label.replace("∅", "")) for i, label in enumerate(labels)]
    return Tier(name, 0, step * len(labels), tuple(intervals))


def found(*tiers, **choices):
    selection = Options.of(**choices).selection
    return find_tokens(Grid(0, 9, tiers), selection, label_sets(selection.labels))


def targets(labels, /, **choices):
    return [token.phone.label for token in found(tier("phones", labels), **choices).tokens]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("K AE1 T sp M IH1 L K S", ["T", "K"]),
        ("k ae t sil p ih g", ["t"]),
        ("AE_B T_E", ["T_E"]),
        ("AE ∅ T", []),
        ("ˈɛ ʰt i ht a tː ou t͡ʃ aː kʰ", ["ʰt", "ht", "tː", "t͡ʃ", "kʰ"]),
        ("ɛ h k ɪ l̥ t", ["k", "t"]),
        ("ə d̥ a d a ɡ̊", ["d̥", "ɡ̊"]),
        (unicodedata.normalize("NFC", "ɪ ç ã t"), ["ç", "t"]),
        (unicodedata.normalize("NFD", "ɪ ç ã t"), ["c\u0327", "t"]),
        (r"\ef t \sw \sh", ["t", r"\sh"]),
        ('"{ t_h @ S <p:> k aI T', ["t_h", "S", "T"]),
    ],
)
def test_preaspiration_tokens(labels, expected):
    result = found(tier("phones", labels))
    assert [token.phone.label for token in result.tokens] == expected
    assert not result.unknown_labels


def test_an_h_of_its_own_is_not_the_previous_sound():
    (token,) = found(tier("phones", "ɛ h k ɪ")).tokens
    assert (token.previous.label, token.next.label) == ("ɛ", "ɪ")


def test_vot_tokens_know_their_place_in_the_word():
    words = Tier.filled("words", 0, 0.8, [Interval(0, 0.4, "stopper"), Interval(0.5, 0.8, "bat")])
    tokens = found(words, tier("phones", "S T AA1 P ER0 B AE1 T"), measure="vot").tokens
    assert [(t.phone.label, t.position, t.in_cluster, t.stress_after) for t in tokens] == [
        ("T", "medial", True, "1"),
        ("P", "final", False, "0"),
        ("B", "initial", False, "1"),
    ]


@pytest.mark.parametrize("labels", ["P L IY1 Z sp K W AA N sp T N", "p l i z ∅ k w a n ∅ t n"])
def test_a_stop_before_an_approximant_has_a_vot_and_is_a_cluster(labels):
    tokens = found(tier("phones", labels), measure="vot").tokens
    assert [(token.phone.label.upper(), token.in_cluster) for token in tokens] == [("P", True), ("K", True)]


def test_a_stop_before_the_next_words_approximant_has_none():
    assert not found(tier("words", "at last", 0.2), tier("phones", "AE T L AE"), measure="vot").tokens


def test_filters():
    tiers = tier("words", "Pat, happy", 0.4), tier("phones", "P AE1 T sp AH0 P IY0 sp")
    for choices in ({"words": "pat"}, {"stress": 1}, {"position": "final"}, {"consonants": "t"}, {"between": (0, 0.4)}):
        assert [token.phone.label for token in found(*tiers, **choices).tokens] == ["T"]


def test_consonants_may_be_voiced_or_unknown():
    assert targets("AE B AE T AE TT", consonants="B,TT") == ["B", "TT"]


def test_unknown_labels_are_counted():
    assert found(tier("phones", "AE T AE XX AE XX sil")).unknown_labels == {"XX": 2}


def test_a_label_set_can_be_extended(tmp_path):
    path = tmp_path / "gaelic.toml"
    path.write_text('extends = "ipa"\nvoiceless_stops = ["b", "d", "g"]\nvowels = "ao"\n', encoding="utf-8-sig")
    assert targets("a b ao g a t", labels=path) == ["b", "g", "t"]
    path.write_text('extends = "ipa"\nvoiceles_stops = "b"\n')
    with pytest.raises(InputError, match="unknown entry 'voiceles_stops'"):
        targets("a b", labels=path)


def test_an_ambiguous_label_set_lists_the_choices():
    with pytest.raises(InputError, match="could be arpabet or sampa"):
        targets("Y T")


@pytest.mark.parametrize(
    ("names", "speakers"),
    [
        (("words", "phones"), [""]),
        (("ORT-MAU", "MAU"), [""]),
        (("Ann-Marie - words", "Ann-Marie - phones", "Bo - word", "Bo - phone"), ["Ann-Marie", "Bo"]),
        (("words", "my labels"), [""]),
    ],
)
def test_layouts_need_no_options(names, speakers):
    tiers = [tier(name, "AE T") if index % 2 else tier(name, "at", 0.2) for index, name in enumerate(names)]
    assert [(token.speaker, token.word.label) for token in found(*tiers).tokens] == [(s, "at") for s in speakers]


def test_an_ambiguous_tier_lists_the_choices_and_can_be_chosen_by_number():
    tiers = tier("phones", "AE T"), tier("phones", "AE K")
    with pytest.raises(InputError, match="1 'phones', 2 'phones'"):
        found(*tiers)
    assert found(*tiers, tier=2).tokens[0].phone.label == "K"


def test_windows_are_the_labelled_intervals():
    tokens = found(tier("w", "∅ stop ∅ k"), windows="w").tokens
    assert [(token.phone.label, token.is_window, token.place) for token in tokens] == [
        ("stop", True, ""),
        ("k", True, "dorsal"),
    ]


@pytest.mark.parametrize(
    ("name", "speakers"),
    [
        ("fave/fave_test", {"Gary Salvi"}),
        ("maus/maus_test", {""}),
        ("mfa/valid/mfa_test_phones_speaker1_speaker2_yes", {"Speaker1", "Speaker2"}),
    ],
)
def test_real_aligners(corpora, name, speakers):
    result = found(*read_textgrid(corpora / "layouts" / "polyglotdb" / f"{name}.TextGrid").tiers)
    assert {token.speaker for token in result.tokens} == speakers
    assert (result.tokens[0].word.label, result.tokens[0].phone.label) == ("ASPIRIN", "S")
