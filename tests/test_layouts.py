"""Anybody's tiers and recorders give what a clean phone tier and a clean WAV file give."""

from dataclasses import replace

import av
import numpy as np
import parselmouth
import pytest
from support import SPEECH, cli, relabelled, save, table

import autopreasp
from autopreasp import InputError
from autopreasp.io.sound import open_recording
from autopreasp.records import Grid, Interval, Tier

SAMPLES, GRID = SPEECH.audio.samples, SPEECH.grid
WORD_TIER, PHONE_TIER = GRID.tiers
PHONES = PHONE_TIER.labelled  # P AE T, T IH K, B EH T
TRUTH = {
    label: [span for span in SPEECH.truth.labelled if span.label == label] for label in ("VOT", "prevoicing", "closure")
}
BURSTS = sorted([*(s.start for s in TRUTH["VOT"]), TRUTH["prevoicing"][0].end, *(s.end for s in TRUTH["closure"])])


def tier(name, intervals):
    return Tier.filled(name, 0, GRID.end, intervals)


def spelled(labels, name="phones"):
    return tier(name, [phone._replace(label=label) for phone, label in zip(PHONES, labels.split(), strict=True)])


def measured(*tiers, samples=SAMPLES, measure="preaspiration,vot", **options):
    return autopreasp.measure(samples, Grid(0, GRID.end, tiers), rate=16_000, measure=measure, **options)


def durations(result):
    return [row["duration_ms"] for row in result.rows]


CLEAN = durations(measured(*GRID.tiers))


def as_clean(result):
    return durations(result) == pytest.approx(CLEAN, abs=1) and not result.unknown_labels


@pytest.mark.parametrize(
    "labels",
    [
        "pʰ a⁵¹ t tʰ i³⁵ k p ə˨˩˦ t",
        "p o+ t t i+ k b e t",
        "p a t t i0 k b u0 rt",
        "p 4 t t 5 k b 1 t",
        "py a t ky u k gw o t",
        "ph aa tf th ii kf p0 ee tf",
        "P AE TD T IH KD B EH TD",
        "p a ʔt t i xk b e ht",
        "pʰ_B a_I t_E tʰ_B ɪ_I k_E b_B ɛ_I t_E",
    ],
)
def test_label_conventions(labels):
    assert as_clean(measured(WORD_TIER, spelled(labels)))


def test_pinyin():
    finals = [
        Interval(vowel.start, last.end, label)
        for vowel, last, label in zip(PHONES[1::3], PHONES[2::3], ["ang4", "iān", "ing1"], strict=True)
    ]
    initials = [phone._replace(label=phone.label.lower()) for phone in PHONES[::3]]
    assert durations(measured(tier("phones", initials + finals), measure="vot")) == pytest.approx(CLEAN[::2], abs=1)


@pytest.mark.parametrize(
    ("labels", "vot", "preaspiration"),
    [
        ("t_s a t_S d_z I k b E t", ["b"], ["t_S", "k", "t"]),
        ("t͡s a z̥ d͜ʒ i v̥ b e z", ["b"], ["z̥", "v̥"]),
        ("{NS} AE1 T BR IH1 K B EH1 lg", ["B"], ["T", "K"]),
    ],
)
def test_affricates_devoiced_fricatives_and_noises(labels, vot, preaspiration):
    result = measured(spelled(labels))
    phones = {
        measure: [row["phone"] for row in result.rows if row["measure"] == measure]
        for measure in ("vot", "preaspiration")
    }
    assert (phones, result.unknown_labels) == ({"vot": vot, "preaspiration": preaspiration}, {})


def test_asking_for_k_takes_its_fronted_variants():
    assert [row["phone"] for row in measured(spelled("cʰ i c k ɪ t ɟ e t"), consonants="k").rows] == ["cʰ", "c", "k"]


@pytest.mark.parametrize(
    ("closure", "release"), [("{}cl", "{}"), ("<cl>", "{}"), ("{}", "H"), ("{}_cl", "{}_rl"), ("{}", "rel"), ("{}", "")]
)
def test_a_stop_in_two_parts_is_one_stop(closure, release):
    bursts, parts = iter(BURSTS), []
    for phone in spelled("p { t t I k b E t").labelled:
        if phone.label not in "ptkb":
            parts.append(phone)
            continue
        burst = next(bursts)
        parts += [
            Interval(phone.start, burst, closure.format(phone.label)),
            Interval(burst, phone.end, release.format(phone.label)),
        ]
    assert as_clean(measured(WORD_TIER, tier("phones", parts)))


def test_a_tier_with_only_the_stops():
    assert as_clean(measured(WORD_TIER, tier("phones", [phone for phone in PHONES if phone.label in "PTKB"])))


def test_windows_drawn_tightly_or_labelled_like_a_fricative_or_reaching_the_end():
    tight = tier("w", [span._replace(label="th") for span in (*TRUTH["VOT"], *TRUTH["prevoicing"])])
    assert durations(measured(tight, windows="w", measure="vot")) == pytest.approx(CLEAN[::2], abs=2)
    last = tier("w", [Interval(PHONES[6].start - 0.1, GRID.end, "bet")])
    assert sorted(durations(measured(last, windows="w"))) == pytest.approx(CLEAN[4:], abs=2)


def halves(source, first, second):
    return tier(first, [i for i in source.labelled if i.start < 1.7]), tier(
        second, [i for i in source.labelled if i.start > 1.7]
    )


@pytest.mark.parametrize(
    "pattern", ["{role}@{who}", "{role} - {who}", "{who} - {role}", "{who}_{role}", "{role} ({who})"]
)
def test_speakers_in_tier_names(pattern):
    names = {role: [pattern.format(role=role, who=who) for who in ("Ann", "Bo")] for role in ("word", "segment")}
    result = measured(*halves(WORD_TIER, *names["word"]), *halves(PHONE_TIER, *names["segment"]))
    assert [(row["speaker"], row["word"]) for row in result.rows[::2]] == [
        ("Ann", "pat"),
        ("Ann", "tick"),
        ("Bo", "bet"),
    ]


UTTERANCE = tier("Phones", [Interval(0.2, GRID.end, "p-{-t t-I-k b-E-t")])
LANDMARKS = tier(
    "Phone",
    [Interval(0.2, 0.25, "VLCLO"), Interval(0.25, 0.26, "REL"), Interval(0.26, 0.3, "ASP"), Interval(0.3, 0.4, "V")],
)


@pytest.mark.parametrize(
    ("words", "phones", "others"),
    [
        ("words", "IPA phones", []),
        ("words", "corrected phones", []),
        ("words", "Maria's phones", []),
        ("ORT-MAU", "MAU", [replace(PHONE_TIER, name="KAN-MAU")]),
        ("TokensAlign", "PhonAlign", [UTTERANCE]),
        ("Word", "Segment", [LANDMARKS]),
        ("Text", "lyd", []),
    ],
)
def test_a_tiers_role_comes_from_its_name_and_its_labels(words, phones, others):
    result = measured(*others, replace(WORD_TIER, name=words), replace(PHONE_TIER, name=phones))
    assert as_clean(result)
    assert [(row["speaker"], row["word"]) for row in result.rows[::2]] == [("", "pat"), ("", "tick"), ("", "bet")]


@pytest.mark.parametrize(
    "names",
    [
        ("phones", "corrected phones"),
        ("phones", "phones2"),
        ("A - phones", "B - phones"),
        ("MFA phones", "Maria phones"),
    ],
)
def test_two_phone_tiers_of_one_speaker_are_a_question(names):
    with pytest.raises(InputError, match="several tiers could be the phone tier"):
        measured(*(replace(PHONE_TIER, name=name) for name in names))


def test_the_word_tier_can_be_chosen():
    classes = relabelled(GRID, "words", dict.fromkeys(("pat", "tick", "bet"), "N")).tiers[0]
    tiers = classes, replace(WORD_TIER, name="Text"), PHONE_TIER
    assert [measured(*tiers, word_tier=name).rows[0]["word"] for name in (None, "Text", 2)] == ["N", "pat", "pat"]


def test_the_consonants_that_were_passed_over_are_counted():
    assert "passed over: 3 for VOT, before a pause" in repr(measured(*GRID.tiers))
    assert measured(*GRID.tiers, words="pat").remarks["passed_over"] == {
        "for VOT, before a pause": 3,
        "for pre-aspiration, after a pause": 2,
        "left out by a filter": 4,
    }


def test_scanning_takes_words_from_a_word_tier():
    rows = measured(WORD_TIER, scan=True, measure="preaspiration", words="pat,tick").rows
    assert [(row["word"], row["status"]) for row in rows] == [("pat", "present"), ("tick", "present")]


def points(name, marks):
    return Tier(name, 0, GRID.end, tuple(Interval(time, time, label) for time, label in sorted(marks)), points=True)


BURST_POINTS = [(BURSTS[0], "burst"), (BURSTS[2], "burst"), (BURSTS[4], "burst")]
VOICE_POINTS = [*((span.end, "voicing") for span in TRUTH["VOT"]), (TRUTH["prevoicing"][0].start, "voicing")]


@pytest.mark.parametrize(
    "tiers",
    [
        [points("mine", BURST_POINTS + VOICE_POINTS)],
        [
            points("Burst", [(t, "p") for t, _ in BURST_POINTS]),
            points("voice onset", [(t, "") for t, _ in VOICE_POINTS]),
        ],
    ],
)
def test_labels_on_point_tiers_can_be_evaluated(tmp_path, tiers):
    wav = save(tmp_path / "x.wav", grid=replace(GRID, tiers=(*GRID.tiers, *tiers)))
    tokens = autopreasp.evaluate(wav, manual=tiers[0].name, measure="vot").tokens()
    assert tokens["manual_duration_ms"].tolist() == pytest.approx([60, 75, -80])
    assert tokens["duration_ms"].tolist() == pytest.approx(CLEAN[::2], abs=1)


CLOCK = np.arange(len(SAMPLES)) / 16_000
VOICED = np.convolve(np.abs(SAMPLES) > 0.1, np.ones(160), "same") > 0
LARYNGOGRAPH = 0.8 * VOICED * (np.sin(2 * np.pi * 190 * CLOCK) + 0.3 * np.sin(4 * np.pi * 190 * CLOCK))


@pytest.mark.parametrize(
    "louder",
    [LARYNGOGRAPH, 0.9 * np.sin(2 * np.pi * 50 * CLOCK), 2 * np.roll(SAMPLES, 6000)],
    ids=["laryngograph", "hum", "interviewer"],
)
def test_the_channel_that_fits_the_phones_is_measured(louder):
    stereo = np.column_stack([louder + np.random.default_rng(0).normal(0, 1e-3, len(louder)), SAMPLES])
    assert as_clean(measured(*GRID.tiers, samples=stereo))
    assert not as_clean(measured(*GRID.tiers, samples=stereo, channel=1))
    with pytest.raises(InputError, match="has no channel 3"):
        measured(*GRID.tiers, samples=stereo, channel=3)


def test_an_offset_of_the_recorder_changes_nothing():
    assert durations(measured(*GRID.tiers, samples=SAMPLES + 0.1)) == pytest.approx(CLEAN, abs=0.11)


def encode(path, samples, codec, container=None, options=None, **settings):
    path.parent.mkdir(exist_ok=True)
    with av.open(str(path), "w", container, options) as file:
        stream = file.add_stream(codec, 16_000, layout="mono", **settings)
        frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "fltp", "mono")
        frame.sample_rate, frame.pts = 16_000, 0
        file.mux([*stream.encode(frame), *stream.encode(None)])


@pytest.mark.parametrize("suffix", [".m4a", ".mp4"])
def test_what_phones_record(study, tmp_path, suffix):
    (study / "anna" / "list1.wav").unlink()
    encode(study / "anna" / f"list1{suffix}", SAMPLES, "aac", bit_rate=64_000)
    assert cli("measure", study, "--out", tmp_path / "out", "--measure", "preaspiration,vot").exit_code == 0
    clean = [row["start"] for row in measured(*GRID.tiers).rows]
    assert [float(row["start"]) for row in table(tmp_path / "out")] == pytest.approx(clean, abs=0.005)
    (study / "anna" / f"list1{suffix}").write_text("not a sound")
    assert "is damaged or holds no sound" in cli("measure", study, "--out", tmp_path / "out").stderr


def test_an_mp3_that_does_not_state_its_length_is_read_whole_and_on_praats_clock(tmp_path):
    noise = np.random.default_rng(0).normal(0, 0.1, 16_000)
    samples = np.concatenate([noise, np.zeros(160_000), noise])
    # With a varying bit rate, the first frames say nothing of the length.
    encode(tmp_path / "x.mp3", samples, "libmp3lame", options={"write_xing": "0"}, qscale=True)
    praats = parselmouth.Sound(str(tmp_path / "x.mp3")).values[0]
    with open_recording(tmp_path / "x.mp3") as recording:
        assert recording.length >= len(samples)
        read = recording.frames(180_000, 184_000)[:, 0]
    assert min(np.abs(read - praats[180_000 + lag :][:4000]).max() for lag in (0, 1)) < 0.002
