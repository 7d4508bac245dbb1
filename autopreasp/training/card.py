"""What a trained model's card says of its data, its figures and its limits."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from math import isnan
from typing import Any, NamedTuple

import numpy as np

from autopreasp import __version__
from autopreasp.corpus.agreement import Pair, compare
from autopreasp.corpus.options import Labelling
from autopreasp.errors import option
from autopreasp.records import Example, Measure, Model
from autopreasp.training.holdout import speakers_of
from autopreasp.training.kinds import Learner
from autopreasp.training.offsets import teaches_presence

_ENOUGH_FROM_SCRATCH = 1000  # tokens, for the default network


class Change(NamedTuple):
    """The mean error of duration on held-out tokens, absent ones included, before and after adapting."""

    tokens: int
    before_ms: float
    after_ms: float
    verdict: str

    @classmethod
    def of(cls, before: Sequence[Pair], after: Sequence[Pair], measure: Measure) -> "Change":
        old, new = (
            np.array([_error_ms(pair) for pair in pairs if pair.truth.measure == measure]) for pairs in (before, after)
        )
        gains = old - new
        if gains.mean() <= 0:
            verdict = "Adapting did not help: keep to the model that you started from."
        elif gains.mean() < 2 * gains.std(ddof=1) / np.sqrt(len(gains)):
            verdict = "Adapting may have helped, but on these few tokens the gain could be chance."
        else:
            verdict = "Adapting helped."
        return cls(len(gains), round(float(old.mean()), 2), round(float(new.mean()), 2), verdict)


def card_figures(pairs: Sequence[Pair]) -> dict[str, dict[str, dict[str, float]]]:
    """By measure and aspect, without those that the tokens cannot give."""
    figures: dict[str, dict[str, dict[str, float]]] = {}
    for comparison in compare(pairs):
        known = {name: round(value, 2) for name, value in comparison.figures().items() if not isnan(value)}
        figures.setdefault(comparison.measure, {})[comparison.aspect] = known
    return figures


def with_card(
    model: Model, learner: Learner, examples: Sequence[Example], labelling: Labelling, held_out: dict[str, Any]
) -> Model:
    """`examples` are those that it was fitted to."""
    training = {
        "autopreasp": __version__,
        "seed": learner.seed,
        "labels": f"tier {labelling.annotation.tier!r}" if labelling.annotation else "corrections",
        "windows": labelling.windows,
        "network": learner.network,
        "tokens": Counter(example.truth.measure for example in examples),
        "speakers": speakers_of(examples),
    }
    card = {**model.card, "training": training, "held_out": held_out}
    card["limits"] = _limits(learner, examples, labelling, held_out["unit"])
    if learner.start:
        inherited = ("training", "data", "credit", "licence", "limits", "adapted_from")
        card["adapted_from"] = {key: learner.start.card[key] for key in inherited if key in learner.start.card}
    return replace(model, card=card)


def known_speakers(card: Any) -> set[str]:
    """Those whom a model, or one that it was adapted from, was trained on."""
    if not card:
        return set()
    return set(card.get("training", {}).get("speakers", ())) | known_speakers(card.get("adapted_from"))


def _limits(learner: Learner, examples: Sequence[Example], labelling: Labelling, unit: str) -> list[str]:
    default, taught = learner.kind == "default", labelling.selection.measures
    heard = known_speakers(learner.start and learner.start.card) & set(speakers_of(examples))
    limits = {
        "It does not decide presence: it reports a pre-aspiration in every window.": not default,
        "Tokens were held out, not speakers, so the figures say nothing of other speakers.": unit == "tokens",
        "The paper's windows are cut from the labels: they flatter the figures, and the model will do worse in "
        "other windows.": labelling.paper_window,
        "Corrected tokens are no random sample, and accepted ones hold the earlier model's own boundaries.": (
            labelling.annotation is None
        ),
        "Too few tokens were labelled present, or absent, to teach it which is which.": (
            default and "preaspiration" in taught and not teaches_presence(examples)
        ),
        f"Its network was left as it was. With the extra train, it can learn more ({option('network')}).": (
            not learner.network
        ),
        f"So few tokens rarely teach the default network from scratch. Adapt the shipped one ({option('start')}).": (
            default and learner.start is None and len(examples) < _ENOUGH_FROM_SCRATCH
        ),
        "Its probabilities, intervals and review flags were not calibrated on these labels.": default,
        f"The model that it started from was trained on speakers named {', '.join(sorted(heard))}.": bool(heard),
    }
    return [limit for limit, holds in limits.items() if holds]


def _error_ms(pair: Pair) -> float:
    return 1000 * abs((pair.estimate.length() or 0) - (pair.truth.length() or 0))
