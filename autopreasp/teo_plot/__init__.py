"""The three signals of Figure 3 in Hansen, Gray and Kim (2010), for one stop."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from autopreasp.detectors.teo import bands
from autopreasp.errors import InputError
from autopreasp.figures.display import COLOURS, view_of
from autopreasp.io.inputs import StrPath
from autopreasp.io.sound import from_array, open_recording
from autopreasp.records import Audio, Measurement


def plot_signals(audio: StrPath | Audio, measurement: Measurement) -> Figure:
    """The waveform, and the DESA-1 amplitude of the vowel's band and of the stop's, with the VOT shaded."""
    view = view_of(measurement)
    if isinstance(audio, Audio):
        sound = from_array(audio.samples, audio.rate, start=audio.start).read(*view, bands.RATE)
    else:
        with open_recording(Path(audio).expanduser()) as recording:
            sound = recording.read(*view, bands.RATE)
    if len(sound.samples) < bands.MILLISECOND:
        raise InputError(f"The sound holds nothing at {measurement.token.phone.start:g} s. Give the token's recording.")

    figure = Figure(figsize=(8, 5), layout="constrained")
    rows = figure.subplots(3, sharex=True)
    rows[0].plot(np.linspace(sound.start, sound.end, len(sound.samples)), sound.samples, color="black", linewidth=0.5)
    rows[0].set_ylabel("Waveform")
    for axes, band in zip(rows[1:], (bands.VOWEL_BAND, bands.BURST_BANDS[measurement.token.place]), strict=True):
        amplitude = bands.amplitude(np.nan_to_num(sound.samples), band)
        axes.plot(sound.start + (np.arange(len(amplitude)) + 0.5) / 1000, amplitude, color="black", linewidth=0.8)
        axes.set_ylabel(f"Amplitude,\n{band[0]:g} to {band[1]:g} Hz")
    finding: str = measurement.status
    if measurement.start is not None and measurement.end is not None:
        finding = f"{1000 * (measurement.end - measurement.start):.0f} ms"
        for axes in rows:
            axes.axvspan(measurement.start, measurement.end, color=COLOURS["VOT"], alpha=0.25, linewidth=0)
    reason = f" ({measurement.reason})" if measurement.reason else ""
    rows[0].set_title(f"[{measurement.token.phone.label}]: {finding}{reason}", parse_math=False)
    rows[2].set(xlabel="Time (s)", xlim=(sound.start, sound.end))
    return figure
