"""A token's spectrogram, with its landmarks, for a quick look in a notebook."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from autopreasp.figures.display import COLOURS, RATE, spectrogram, view_of
from autopreasp.records import Audio, Measurement
from autopreasp.tiers.layers import spans_of

_TOP = RATE / 2


def plot_measurement(audio: Audio, measurement: Measurement, axes: Axes | None = None) -> Figure:
    if axes is None:
        from matplotlib import pyplot

        axes = pyplot.subplots(figsize=(8, 4), layout="constrained")[1]
    if len(audio.samples):
        image, extent = spectrogram(audio.samples), (audio.start, audio.end, 0, _TOP)
        axes.imshow(image, cmap="gray_r", origin="lower", aspect="auto", extent=extent, vmin=0, vmax=1)
        wave = audio.samples / (np.abs(audio.samples).max() or 1)
        axes.plot(
            np.linspace(audio.start, audio.end, len(wave)), _TOP * (1.15 + 0.13 * wave), color="black", linewidth=0.5
        )
    for start, end, role in spans_of(measurement):
        axes.vlines([start, end], -0.06 * _TOP, 1.3 * _TOP, color=COLOURS[role], linewidth=1)
        label = f"{role} {1000 * (end - start):.0f} ms"
        axes.fill_between([start, end], -0.06 * _TOP, 0, color=COLOURS[role], linewidth=0, label=label)
    if spans_of(measurement):
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.16), ncols=3, frameon=False)
    token = measurement.token
    reason = f" ({measurement.reason})" if measurement.reason else ""
    axes.set_title(
        f"{token.word.label if token.word else ''} [{token.phone.label}]: {measurement.status}{reason}",
        parse_math=False,
    )
    axes.set(xlim=view_of(measurement), ylim=(-0.06 * _TOP, 1.3 * _TOP), yticks=np.arange(0, _TOP + 1, 2000))
    axes.set(xlabel="Time (s)", ylabel="Frequency (Hz)")
    figure = axes.get_figure()
    assert isinstance(figure, Figure)
    return figure
