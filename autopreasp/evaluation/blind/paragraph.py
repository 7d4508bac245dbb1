"""A methods paragraph with a study's own figures."""

from collections.abc import Mapping, Sequence

from autopreasp import __version__
from autopreasp.evaluation.result import Evaluation
from autopreasp.io.rows import Row

_NAMES = {"preaspiration": "Voiceless pre-aspiration", "vot": "Voice onset time"}


def paragraph(
    rows: Sequence[Row],
    key: Sequence[Row],
    with_model: Mapping[str, Evaluation],
    between: Mapping[tuple[str, str], Evaluation],
) -> str:
    models = ", ".join(sorted({row["model"] for row in key} - {""})) or "[model]"
    sentences = [
        f"Measurements were made with autopreasp {__version__} (model {models}), from phones aligned with [aligner]."
    ]
    for measure, name in _NAMES.items():
        if own := [row for row in rows if row["measure"] == measure]:
            lost, seen = sum(row["status"] == "unmeasurable" for row in own), sum(bool(row["person"]) for row in own)
            sentences.append(
                f"{name} was sought in {len(own)} tokens, of which {lost} were unmeasurable and excluded. "
                f"We inspected {seen} of them and corrected {sum(row['person'] == 'changed' for row in own)}."
            )
            sides = {f"the automatic values and {who}'s blind labels": each for who, each in with_model.items()}
            sides |= {f"{one}'s and {other}'s labels": each for (one, other), each in between.items()}
            sentences += filter(None, (_agreement(side, each, measure) for side, each in sides.items()))
    sentences.append("The sample was drawn at random, evenly over speakers and consonants.")
    return " ".join(sentences)


def _agreement(sides: str, evaluation: Evaluation, measure: str) -> str:
    pairs = [pair for pair in evaluation.pairs if pair.truth.measure == measure]
    figures = {
        row["figure"]: row for row in evaluation.rows if (row["measure"], row["aspect"]) == (measure, "duration")
    }
    clauses = []
    if pairs and measure == "preaspiration":
        clauses.append(
            f"on presence in {sum(p.truth.status == p.estimate.status for p in pairs)} of {len(pairs)} tokens"
        )
    if figures:
        within = figures["within_10ms"]
        interval = f" (95% interval {within['low']:.0f} to {within['high']:.0f})" * (within["low"] <= within["high"])
        clauses.append(
            f"within 10 ms in {within['value']:.0f}%{interval} of {figures['tokens']['value']} durations, "
            f"with a mean absolute difference of {figures['mean_error_ms']['value']:.1f} ms"
        )
    return f"In a sample, {sides} agreed {', and '.join(clauses)}." if clauses else ""
