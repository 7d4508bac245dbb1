"""The jobs that take a person's own labels: adapting, evaluating and blind validation."""

from itertools import count
from typing import Any

from autopreasp.errors import each_cause_once
from autopreasp.io.exchange import Exchange
from autopreasp.plugin.forms import Settings, filled, named_folder


def adapt(settings: Settings, exchange: Exchange) -> str:
    """Each model gets a new folder, as earlier results may have been measured with the last one."""
    from autopreasp.training import train

    folder = named_folder(settings["folder"])
    names = (folder.with_name(f"{folder.name}-model{f'-{number}' * (number > 1)}") for number in count(1))
    trained = train(
        folder,
        next(name for name in names if not name.exists()),
        start=settings["model"].strip() or None,
        network=bool(settings["network"]),
        progress=exchange.progress("Adapting the model: {done}%"),
        **_labelling(settings),
    )
    use = 'To use it, put that path in the field "Model" when you measure.'
    return "\n".join([*each_cause_once(trained.failures), str(trained), use])


def evaluate(settings: Settings, exchange: Exchange) -> str:
    from autopreasp import evaluation

    folder = named_folder(settings["folder"])
    out, progress = folder.with_name(f"{folder.name}-evaluation"), exchange.progress("Comparing: {done}%")
    result = evaluation.evaluate(folder, out, progress=progress, **filled(settings, "model"), **_labelling(settings))
    return "\n".join([*each_cause_once(result.failures), str(result), f"Tables and plots: {out}"])


def sample(settings: Settings, exchange: Exchange) -> str:
    from autopreasp.evaluation.blind.sample import SOUND, draw_sample

    name = settings["labeller"].strip()
    folder = draw_sample(named_folder(settings["results"]), [name], size=int(settings["size"]))
    exchange.send_rows([{"audio": folder / SOUND, "textgrid": folder / f"{name}.TextGrid"}], ("audio", "textgrid"))
    return ""


def score(settings: Settings, exchange: Exchange) -> str:
    from autopreasp.evaluation.blind.scoring import score_sample

    validation = score_sample(named_folder(settings["results"]))
    return "\n".join([*validation.failures.values(), str(validation)])


def _labelling(settings: Settings) -> dict[str, Any]:
    of_a_tier = ("manual", "measure", "pre_label", "vot_label") if settings["manual"].strip() else ()
    return filled(settings, "tier", "windows", *of_a_tier)
