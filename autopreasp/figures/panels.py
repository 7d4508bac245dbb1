"""A waveform, a spectrogram and tiers above one time axis."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from autopreasp.figures.display import COLOURS, spectrogram
from autopreasp.figures.page import POINTS
from autopreasp.records import Audio, Interval, Tier
from autopreasp.tiers.spellings import span_named

_WAVE_CM, _SPECTROGRAM_CM, _TIER_CM, _MARGINS_CM = 1.8, 4.2, 0.6, 2.0
_NAMES_WIDTH = 1.0  # inches, beside the tiers
_LETTER_WIDTH = 0.6 * POINTS / 72  # inches
_LINE = 0.5  # points
_GREYS = {
    "breathy": "0.92",
    "pre-aspiration": "0.6",
    "closure": "1",
    "voiced closure": "0.84",
    "voiceless closure": "1",
    "VOT": "0.76",
    "prevoicing": "0.68",
}


def height_cm(tiers: int) -> float:
    return _WAVE_CM + _SPECTROGRAM_CM + tiers * _TIER_CM + _MARGINS_CM


def draw_panels(
    figure: Figure, audio: Audio, tiers: Sequence[Tier], own: Collection[str], *, ceiling: float, grey: bool
) -> None:
    """`own` names the tiers whose intervals are spans of a measure."""
    heights = [_WAVE_CM, _SPECTROGRAM_CM, *[_TIER_CM] * len(tiers)]
    wave, spectrum, *rows = figure.subplots(len(heights), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    figure.set_layout_engine("constrained", h_pad=0.02, hspace=0)
    samples = audio.finite().samples
    wave.plot(audio.start + (np.arange(len(samples)) + 0.5) / audio.rate, samples, "black", linewidth=0.3)
    wave.set(yticks=[], xlim=(audio.start, audio.end))
    extent = audio.start, audio.end, 0, audio.rate / 2
    spectrum.imshow(
        spectrogram(samples, audio.rate), "gray_r", aspect="auto", origin="lower", extent=extent, vmin=0, vmax=1
    )
    spectrum.set(ylim=(0, ceiling), ylabel="Frequency (Hz)")
    letters_a_second = (figure.get_figwidth() - _NAMES_WIDTH) / _LETTER_WIDTH / (audio.end - audio.start)
    keys = {}
    for axes, tier in zip(rows, tiers, strict=True):
        axes.set(yticks=[], ylim=(0, 1))
        axes.set_ylabel(
            tier.name.replace("auto ", "") if tier.name in own else tier.name, rotation=0, ha="right", va="center"
        )
        for interval in (each for each in tier.labelled if each.end > audio.start and each.start < audio.end):
            seen = Interval(max(interval.start, audio.start), min(interval.end, audio.end), interval.label)
            texts = [interval.label]
            if tier.name in own and (role := span_named(interval.label)) in COLOURS:
                keys[role] = axes.add_patch(_box(interval, str(role), grey=grey))
                length = f"{1000 * (interval.end - interval.start):.0f}"
                length = f"−{length}" if role == "prevoicing" else length
                room = letters_a_second * (seen.end - seen.start)
                texts = [text for text in (f"{role} {length} ms", f"{length} ms", length) if len(text) <= room]
                for panel in (wave, spectrum):
                    _edges(panel, interval, color="black" if grey else COLOURS[str(role)], linestyle=(0, (4, 3)))
            _edges(axes, interval, color="black")
            if texts:
                axes.text(seen.middle, 0.5, " ".join(texts[0].split()), ha="center", va="center", clip_on=True)
    for axes in figure.axes[:-1]:
        axes.tick_params(bottom=False)
    figure.axes[-1].set_xlabel("Time (s)")
    figure.axes[-1].ticklabel_format(axis="x", useOffset=False)
    if keys:
        columns = max(int(figure.get_figwidth() / (_LETTER_WIDTH * (max(map(len, map(str, keys))) + 4))), 1)
        figure.legend(keys.values(), keys, loc="outside lower center", ncols=columns, frameon=False)


def _box(interval: Interval, role: str, *, grey: bool) -> Rectangle:
    fill = _GREYS[role] if grey else (COLOURS[role], 0.45)
    return Rectangle((interval.start, 0), interval.end - interval.start, 1, fc=fill, ec="0.5", linewidth=_LINE)


def _edges(axes: Axes, interval: Interval, **style: Any) -> None:
    axes.vlines(interval[:2], 0, 1, transform=axes.get_xaxis_transform(), linewidth=_LINE, **style)
