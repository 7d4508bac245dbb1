import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from autopreasp.features.acoustic import MARGIN_MS, RATE, Feature, acoustic_features, local_differences, standardised
from autopreasp.features.maps import COUNT, LONGEST_MS, SHORTEST_MS, FeatureMaps, best_pair

CLOCK = np.arange(RATE // 5) / RATE
TONE = np.sin(2 * np.pi * 200 * CLOCK + 0.1)
HISS = 0.05 * np.random.default_rng(0).standard_normal(len(CLOCK))
CHANGE = 200 - MARGIN_MS  # the frame at which the tone gives way to the hiss


def random_features(size, seed=0):
    return np.random.default_rng(seed).normal(size=(15 + size + 50, len(Feature))), slice(15, 15 + size)


def test_features_tell_a_tone_from_hiss():
    features = acoustic_features(np.concatenate([TONE, HISS]))
    assert features.shape == (400 - 2 * MARGIN_MS + 1, 8)
    tone, hiss = features[20:140].mean(axis=0), features[220:340].mean(axis=0)
    assert tone[[Feature.PITCH, Feature.VOICING, Feature.CROSSINGS]] == pytest.approx([2, 1, 2], abs=0.01)
    assert hiss[[Feature.PITCH, Feature.VOICING, Feature.CROSSINGS]] == pytest.approx([0, 0, 40], abs=2)
    assert tone[Feature.TOTAL] - hiss[Feature.TOTAL] == pytest.approx(np.log(0.5 / 0.05**2), abs=0.3)
    assert tone[Feature.LOW] == pytest.approx(tone[Feature.TOTAL], abs=0.3)
    assert hiss[Feature.HIGH] - hiss[Feature.TOTAL] == pytest.approx(np.log(5 / 8), abs=0.1)
    assert tone[Feature.ENTROPY] < -5 and -1 < hiss[Feature.ENTROPY] < 0


def test_each_feature_hears_its_own_stretch():
    features = acoustic_features(np.concatenate([HISS, TONE]))
    total, peak = features[:, Feature.TOTAL], features[:, Feature.PEAK]
    assert np.argmax(total > total[:100].max() + 1) - CHANGE in (-2, -1)
    assert -18 <= np.argmax(peak > 3 * peak[:100].max()) - CHANGE <= -14


def test_level_and_offset_change_nothing_and_silence_is_finite():
    sound = np.concatenate([TONE + HISS, HISS])
    assert acoustic_features(0.01 * sound + 0.2) == pytest.approx(acoustic_features(sound), abs=1e-3)
    assert np.isfinite(acoustic_features(np.zeros(2000))).all()


def test_only_pitch_keeps_its_scale():
    features, window = random_features(40)
    scores = standardised(features, window)
    assert np.delete(scores[window].mean(axis=0), Feature.PITCH) == pytest.approx(0, abs=1e-6)
    assert np.delete(scores[window].std(axis=0), Feature.PITCH) == pytest.approx(1)
    assert scores[:, Feature.PITCH] == pytest.approx(features[:, Feature.PITCH])


def test_local_differences_are_unsigned_for_voicing_and_crossings():
    features, _ = random_features(40)
    for differences, step in zip(local_differences(features), (5, 10, 15), strict=True):
        expected = features[30 : 30 + step].mean(axis=0) - features[30 - step : 30].mean(axis=0)
        assert differences[30] == pytest.approx([*expected[:6], *np.abs(expected[6:])])


def test_the_maps_are_those_of_table_1():
    features, window = random_features(60)
    x, deltas = standardised(features, window), standardised(local_differences(features), window)
    total, low, high, entropy, peak, pitch, voicing, crossings = Feature
    onset, offset = 15 + 12, 15 + 41
    inside, after = slice(onset, offset), slice(offset, offset + 50)
    peaks = x[inside, peak], deltas[0, inside, peak], deltas[1, inside, peak]
    at_offset = [total, low, high, entropy, peak, pitch]
    expected = [
        *x[onset, [total, high, entropy, pitch]],
        *deltas[:, onset].ravel(),
        *x[offset, at_offset],
        *deltas[:, offset, at_offset].ravel(),
        *map(np.mean, peaks),
        *map(np.max, peaks),
        *(x[inside, each].mean() - x[after, each].mean() for each in (high, entropy, crossings)),
        *(x[after, each].mean() for each in (high, entropy, pitch, voicing)),
        *(x[after, each].max() for each in (high, entropy)),
    ]
    assert len(expected) == COUNT == 67
    assert FeatureMaps.of(features, window).at(12, 41) == pytest.approx(expected, abs=1e-5)


@given(st.integers(15, 45), st.integers(0, 1000))
def test_decoding_equals_brute_force(size, seed):
    maps = FeatureMaps.of(*random_features(size, seed))
    weights = np.random.default_rng(seed).normal(size=COUNT)
    pairs = [(onset, offset) for onset in range(size) for offset in range(onset + SHORTEST_MS, size)]
    brute = {pair: weights @ maps.at(*pair) for pair in pairs}
    scores = maps.scores(weights)
    assert np.isfinite(scores).sum() == len(pairs)
    np.testing.assert_allclose([scores[b - a - SHORTEST_MS, a] for a, b in pairs], list(brute.values()), atol=1e-4)
    assert best_pair(scores) == max(brute, key=brute.get)


def test_a_long_window_allows_up_to_300_ms():
    maps, weights = FeatureMaps.of(*random_features(420)), np.linspace(-1, 1, COUNT)
    scores = maps.scores(weights)
    assert len(scores) == LONGEST_MS - SHORTEST_MS + 1 == 296
    assert scores[-1, 119] == pytest.approx(weights @ maps.at(119, 419), abs=1e-4)
    assert scores[-1, 120] == -np.inf
