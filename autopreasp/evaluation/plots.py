"""Automatic durations against manual ones."""

import numpy as np
from matplotlib.figure import Figure

from autopreasp.corpus.agreement import Comparison, durations


def plot_agreement(comparison: Comparison) -> Figure:
    """A scatter plot and a Bland-Altman plot of the tokens that were found."""
    manual, automatic = durations(comparison.table[np.isfinite(comparison.table[:, 2])])
    figures = comparison.figures()
    figure = Figure(figsize=(10, 4.6), layout="constrained")
    figure.suptitle(f"{comparison.measure}: {len(manual)} of {figures['tokens']} labelled tokens were found")
    left, right = figure.subplots(1, 2)
    left.scatter(manual, automatic, s=9, alpha=0.4, linewidths=0)
    left.axline((0, 0), slope=1, color="black", linewidth=0.8)
    limits = min(left.get_xlim()[0], left.get_ylim()[0]), max(left.get_xlim()[1], left.get_ylim()[1])
    left.set(xlabel="Manual (ms)", ylabel="Automatic (ms)", xlim=limits, ylim=limits)
    left.set_title(f"r = {figures['correlation']:.2f}" if np.isfinite(figures["correlation"]) else "")

    right.scatter((manual + automatic) / 2, automatic - manual, s=9, alpha=0.4, linewidths=0)
    right.set(xlabel="Mean of the two (ms)", ylabel="Automatic minus manual (ms)")
    bias, reach = figures["bias_ms"], 1.96 * figures["difference_sd_ms"]
    if np.isfinite(reach):
        for level, style in ((bias, "-"), (bias - reach, "--"), (bias + reach, "--")):
            right.axhline(level, color="black", linestyle=style, linewidth=0.8)
        right.set_title(f"Bias {bias:.1f} ms; 95% limits {bias - reach:.1f} to {bias + reach:.1f} ms")
    return figure
