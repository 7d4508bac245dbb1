"""The Teager operators on signals whose amplitude and frequency are known, and the paper's spectral transforms."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from autopreasp.features.mellin import dmft, dmt
from autopreasp.features.teager import band_pass, desa1, differential_teo, teo
from autopreasp.features.wavelet import dwt_hfr, dwt_lfr, wavelet_spectrum

N = np.arange(2000)
tones = given(amplitude=st.floats(1e-3, 1e3), radians=st.floats(0.05, 3.0), phase=st.floats(0, 6.28))


@tones
def test_energies_of_a_tone(amplitude, radians, phase):
    tone = amplitude * np.cos(radians * N + phase)
    energy = (amplitude * np.sin(radians)) ** 2
    np.testing.assert_allclose(teo(tone), energy, rtol=1e-6)
    np.testing.assert_allclose(differential_teo(tone), 4 * np.sin(radians / 2) ** 2 * energy, rtol=1e-6)


@tones
def test_desa1_recovers_a_tone(amplitude, radians, phase):
    found = desa1(amplitude * np.cos(radians * N + phase))
    np.testing.assert_allclose(found.amplitude, amplitude, rtol=1e-5)
    np.testing.assert_allclose(found.frequency, radians, rtol=1e-5)


def test_desa1_follows_amplitude_and_frequency_modulation():
    amplitude = 1 + 0.5 * np.cos(np.pi * N / 100)
    frequency = np.pi / 5 + np.pi / 25 * np.cos(np.pi * N / 125)
    found = desa1(amplitude * np.cos(np.pi / 5 * N + 5 * np.sin(np.pi * N / 125)))
    np.testing.assert_allclose(found.amplitude[2:-2], amplitude[2:-2], rtol=0.01)
    np.testing.assert_allclose(found.frequency[2:-2], frequency[2:-2], rtol=0.01)


def test_differential_teo_is_the_papers_sum_of_four_terms():
    x = np.random.default_rng(0).standard_normal(9)
    first, second = (x[4] - x[3]) ** 2, (x[5] - x[4]) ** 2
    third, fourth = -(x[3] - x[2]) * (x[5] - x[4]), -(x[4] - x[3]) * (x[6] - x[5])
    assert differential_teo(x)[4] == pytest.approx((first + second + third + fourth) / 2)


def test_desa1_is_finite_in_silence_and_noise_and_on_integers():
    assert not desa1(np.zeros(50)).amplitude.any()
    assert np.isfinite(desa1(np.random.default_rng(0).standard_normal(5000))).all()
    loud = (30_000 * np.cos(0.7 * N)).astype(np.int16)
    np.testing.assert_allclose(desa1(loud).amplitude, 30_000, rtol=1e-3)


@pytest.mark.parametrize("samples", [[1, 2, 3], np.zeros((2, 10))])
def test_operators_refuse_what_is_not_one_channel(samples):
    with pytest.raises(ValueError, match="one channel"):
        desa1(samples)


def test_band_pass_keeps_its_band_and_moves_nothing():
    assert np.abs(band_pass(np.eye(1, 2000, 700)[0], 16_000, (1500, 2500))).argmax() == 700
    gains = [band_pass(np.sin(2 * np.pi * hz * N / 16_000), 16_000, (300, 1200))[500:1500].max() for hz in (600, 3000)]
    assert gains[0] > 0.95 > 0.01 > gains[1]


def test_dmt_is_equation_7():
    frame = np.random.default_rng(0).standard_normal(16)
    expected = sum(value * np.exp(-2j * np.pi * 3 * np.log(n) / 8) for n, value in enumerate(frame, 1))
    assert dmt(frame, 8)[3] == pytest.approx(expected)


def test_dmt_keeps_its_shape_when_time_is_stretched():
    short, long = (np.abs(dmt(np.exp(-(((N - 100 * k) / (20 * k)) ** 2)), 16)) for k in (1, 3))
    np.testing.assert_allclose(long / 3, short, rtol=0.03)


def test_dmft_ignores_where_the_pulse_falls():
    frame = np.random.default_rng(0).standard_normal(128)
    np.testing.assert_allclose(dmft(np.roll(frame, 40)), dmft(frame))


def test_the_wavelets_scale_sets_its_frequency():
    pulse = np.eye(1, 128)[0]
    assert np.abs(wavelet_spectrum(pulse, 12)).argmax() == round(6 / 12 * 128 / (2 * np.pi))
    assert (np.abs(dwt_lfr(pulse)).argmax(), np.abs(dwt_hfr(pulse)).argmax()) == (61, 1)
