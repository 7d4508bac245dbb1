"""What the plugin's scripts can ask for. Each task takes the job's settings and returns a message for the user."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autopreasp.errors import AutopreaspError, InputError, MissingExtraError, each_cause_once, unloadable, worded
from autopreasp.io.exchange import Exchange
from autopreasp.io.rows import Row
from autopreasp.io.textgrid import read_textgrid, write_textgrid
from autopreasp.measuring.tally import tally
from autopreasp.plugin import figures, labels, review
from autopreasp.plugin.forms import WORDING, Settings, filled, named_folder
from autopreasp.plugin.tables import remembered, send_in_its_place
from autopreasp.tiers.markings import Marking, rows_of

if TYPE_CHECKING:
    from autopreasp.study.summary import Summary


def run_job(path: Path) -> None:
    """Whatever happens, the status file tells Praat."""
    exchange, outcome = Exchange(path), "error"
    try:
        settings = exchange.settings()
        with worded(WORDING):
            if "extra" in settings and settings["task"] != "add":
                _add(settings, exchange)
            message = _TASKS[settings["task"]](settings, exchange)
        outcome = "ok, replaces" if exchange.replaces_table else "ok"
    except MissingExtraError as error:
        from autopreasp.setup.extras import EXTRAS

        extra, message = EXTRAS[error.extra], str(error)
        outcome = f"needs {error.extra} For {extra.purpose}, {extra.size} must be downloaded once."
    except AutopreaspError as error:
        message = str(error)
    except ImportError as error:
        message = unloadable(error)
    except Exception as error:
        message = f"autopreasp met a fault of its own ({error!r}). Please report it."
    exchange.finish(outcome, message)


def _choices(settings: Settings) -> dict[str, Any]:
    named = ("measure", "tier", "windows", "consonants", "labels", "model", "language", "word_tier", "channel")
    choices = filled(settings, *named)
    choices["acoustics"] = bool(settings.get("acoustics"))
    return choices | {flag: bool(settings.get(flag)) and "language" not in choices for flag in ("scan", "asr")}


def _measure(settings: Settings, exchange: Exchange) -> str:
    from autopreasp.api import measure_loaded
    from autopreasp.io.sound import open_recording
    from autopreasp.measuring.loading import load
    from autopreasp.measuring.options import Options

    between = (float(settings["from"]), float(settings["to"])) if "from" in settings else None
    options, name = Options.of(between=between, **_choices(settings)), settings["name"]
    grid = read_textgrid(Path(settings["textgrid"])) if "textgrid" in settings else None
    with (
        open_recording(Path(settings["audio"])) as recording,
        load(
            replace(recording, name=f"Sound {name}"),
            grid,
            options,
            settings.get("text", "").strip() or None,
            origin=f"TextGrid {name}",
        ) as loaded,
    ):
        outcome = measure_loaded(loaded, options, remembered(exchange, loaded.layers)[0])
    write_textgrid(outcome.grid, exchange.textgrid)
    rows = rows_of(outcome.markings, name, "")
    # Scripts read this Table by row, so it is the new measure that comes first.
    asked = [row for row in rows if row["measure"] in options.selection.measures]
    exchange.send_rows([*asked, *(row for row in rows if row["measure"] not in options.selection.measures)])
    return tally(asked, outcome.remarks)


def _folder(settings: Settings, exchange: Exchange) -> str:
    from autopreasp.study.batch import measure_files

    recordings = named_folder(settings["recordings"])
    beside = recordings.parent / (settings["results"].strip() or f"{recordings.name}-results")
    progress = exchange.progress("Measured {done} of {total} recordings")
    return _send_summary(measure_files(recordings, beside, progress=progress, **_choices(settings)), exchange)


def _export(settings: Settings, exchange: Exchange) -> str:
    from autopreasp.study.exporting import export

    results = named_folder(settings["results"])
    message = _send_summary(export(results), exchange)
    if settings.get("report"):
        from autopreasp.report import write_report

        message += f"\nReport: {write_report(results)}"
    return message


def _read_back(settings: Settings, exchange: Exchange) -> tuple[list[Marking], list[Row], str]:
    """The tokens of a TextGrid in Praat, their rows, and what of them cannot be read."""
    from autopreasp.measuring.loading import load
    from autopreasp.measuring.pipeline import acoustic, read_back
    from autopreasp.records import Selection
    from autopreasp.tiers.layers import split_grid

    grid, layers = split_grid(read_textgrid(Path(settings["textgrid"])))
    origin = f"TextGrid {settings['name']}"
    if not layers:
        raise InputError(f"{origin} has no tiers from autopreasp. Measure first, and select the new TextGrid.")
    memory, file = remembered(exchange, layers)
    markings, unreadable = read_back(grid, layers, Selection(), memory)
    if "audio" in settings:
        with load(Path(settings["audio"]), grid) as loaded:
            markings = acoustic(markings, loaded, Selection(acoustics=any(each.acoustics for each in markings)))
    rows = rows_of(markings, file or settings["name"].removesuffix("_measured"), "")
    return markings, rows, unreadable and f"{origin}: {unreadable}"


def _table(settings: Settings, exchange: Exchange) -> str:
    _, rows, unreadable = _read_back(settings, exchange)
    if unreadable:
        raise InputError(unreadable)
    send_in_its_place(rows, exchange)
    return tally(rows)


def _queue(settings: Settings, exchange: Exchange) -> str:
    markings, rows, _ = _read_back(settings, exchange)
    candidates = (review.Candidate(marking, row, "") for marking, row in zip(markings, rows, strict=True))
    exchange.send_rows([review.described(each) for each in review.chosen(candidates, settings)], review.COLUMNS)
    return ""


def _folder_queue(settings: Settings, exchange: Exchange) -> str:
    from autopreasp.study.exporting import results_at

    results = {str(each.textgrid): each for each in results_at(named_folder(settings["results"]))[1]}
    queue = review.chosen(
        (
            review.Candidate(marking, row, file, review.is_slow_to_open(result))
            for file, result in results.items()
            for marking, row in zip(result.markings, result.rows, strict=True)
        ),
        settings,
    )
    files, problems = {}, []
    for file in dict.fromkeys(each.file for each in queue):
        try:
            files[file] = review.how_to_open(results[file])
        except InputError as error:
            problems.append(str(error))
    if problems and not files:
        raise InputError("\n".join(problems[:3]))
    exchange.send_rows(
        [files[each.file] | review.described(each) for each in queue if each.file in files], review.COLUMNS
    )
    return "\n".join(problems)


def _decode(settings: Settings, exchange: Exchange) -> str:
    """Praat cannot open what phones record."""
    from autopreasp.io.containers import decode

    decode(Path(settings["audio"]), exchange.sound, "PCM_24")
    return ""


def _store(settings: Settings, exchange: Exchange) -> str:
    write_textgrid(read_textgrid(Path(settings["textgrid"])), Path(settings["path"]))
    return ""


def _add(settings: Settings, exchange: Exchange) -> str:
    from autopreasp.setup.extras import add_extra

    exchange.progress("Downloading and adding an extra. This can take some minutes.")(0, 1)
    with exchange.uninterrupted():
        add_extra(settings["extra"])
    return f"The extra {settings['extra']} is ready."


def _send_summary(summary: "Summary", exchange: Exchange) -> str:
    if summary.failures and not summary.rows:
        raise InputError("\n".join(each_cause_once(summary.failures)[:3]))
    send_in_its_place(summary.rows, exchange)
    return "\n".join([str(summary), *each_cause_once(summary.failures)])


_TASKS: dict[str, Callable[[Settings, Exchange], str]] = {
    "measure": _measure,
    "folder": _folder,
    "export": _export,
    "table": _table,
    "queue": _queue,
    "folder queue": _folder_queue,
    "adapt": labels.adapt,
    "evaluate": labels.evaluate,
    "sample": labels.sample,
    "score": labels.score,
    "token figure": figures.token,
    "distributions": figures.distributions,
    "add": _add,
    "decode": _decode,
    "store": _store,
}
