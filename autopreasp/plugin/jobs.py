"""What the plugin's scripts can ask for. Each task takes the job's settings and returns a message for the user."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autopreasp.errors import AutopreaspError, InputError, Wording, each_cause_once, worded
from autopreasp.io.exchange import Exchange
from autopreasp.io.inputs import CONTAINERS
from autopreasp.io.textgrid import read_textgrid, write_textgrid
from autopreasp.measuring.tally import tally
from autopreasp.plugin.tables import remembered, send_in_its_place
from autopreasp.tiers.markings import rows_of

if TYPE_CHECKING:
    from autopreasp.study.summary import Summary

Settings = Mapping[str, str]
_LONG = 600  # seconds; a longer recording is reviewed as a LongSound
_WORDING = Wording(
    "the option --{} of the command line",
    "-",
    {
        "tier": 'the field "Phone tier"',
        "windows": 'the field "Window tier"',
        "consonants": 'the field "Consonants"',
        "labels": 'the field "Label set"',
        "model": 'the field "Model"',
        "language": 'the field "Language"',
        "transcript": 'the field "Text"',
        "word_tier": 'the field "Word tier"',
        "channel": 'the field "Channel"',
        "out": 'the field "Results"',
        "scan": '"find the stops in the sound"',
        "asr": '"recognise English"',
    },
)


def run_job(path: Path) -> None:
    """Whatever happens, the status file tells Praat."""
    exchange = Exchange(path)
    try:
        settings = exchange.settings()
        with worded(_WORDING):
            succeeded, message = True, _TASKS[settings["task"]](settings, exchange)
    except AutopreaspError as error:
        succeeded, message = False, str(error)
    except Exception as error:
        succeeded, message = False, f"autopreasp met a fault of its own ({error!r}). Please report it."
    exchange.finish(succeeded, message)


def _choices(settings: Settings) -> dict[str, Any]:
    named = ("measure", "tier", "windows", "consonants", "labels", "model", "language", "word_tier", "channel")
    choices: dict[str, Any] = {name: settings[name].strip() for name in named if settings.get(name, "").strip()}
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

    recordings = _named_folder(settings["recordings"])
    beside = recordings.parent / (settings["results"].strip() or f"{recordings.name}-results")
    jobs = max(min((os.cpu_count() or 1) - 1, 4), 1)
    return _send_summary(measure_files(recordings, beside, jobs=jobs, **_choices(settings)), exchange)


def _export(settings: Settings, exchange: Exchange) -> str:
    from autopreasp.study.exporting import export

    results = _named_folder(settings["results"])
    message = _send_summary(export(results), exchange)
    if settings.get("report"):
        from autopreasp.report import write_report

        message += f"\nReport: {write_report(results)}"
    return message


def _table(settings: Settings, exchange: Exchange) -> str:
    from autopreasp.measuring.pipeline import read_back
    from autopreasp.records import Selection
    from autopreasp.tiers.layers import split_grid

    grid, layers = split_grid(read_textgrid(Path(settings["textgrid"])))
    origin = f"TextGrid {settings['name']}"
    if not layers:
        raise InputError(f"{origin} has no tiers from autopreasp. Measure first, and select the new TextGrid.")
    memory, file = remembered(exchange, layers)
    markings, unreadable = read_back(grid, layers, Selection(), memory)
    if unreadable:
        raise InputError(f"{origin}: {unreadable}")
    rows = rows_of(markings, file or settings["name"].removesuffix("_measured"), "")
    send_in_its_place(rows, exchange)
    return tally(rows)


def _doubtful(settings: Settings, exchange: Exchange) -> str:
    from autopreasp.measuring.loading import load
    from autopreasp.study.exporting import results_at
    from autopreasp.study.identity import sound_of

    rows, problems = [], []
    for entry, textgrid, tokens in results_at(_named_folder(settings["results"]))[1]:
        if not any(token["review"] for token in tokens):
            continue
        try:
            with load(sound_of(entry), textgrid) as loaded:
                start, end = loaded.recording.start, loaded.recording.end
        except InputError as error:
            problems.append(str(error))
            continue
        # Praat's slices of a long MP3 can be 26 ms off, so it is read whole.
        long = end > _LONG and not start and entry.audio.lower().endswith((".wav", ".flac", ".aiff"))
        rows.append(
            {
                "audio": entry.audio,
                "textgrid": textgrid,
                "start": start,
                "long": long,
                "decode": Path(entry.audio).suffix.lower() in CONTAINERS,
            }
        )
    if problems and not rows:
        raise InputError("\n".join(problems[:3]))
    exchange.send_rows(rows, ("audio", "textgrid", "start", "long", "decode"))
    return "\n".join(problems)


def _decode(settings: Settings, exchange: Exchange) -> str:
    """Praat cannot open what phones record."""
    from autopreasp.io.containers import decode

    decode(Path(settings["audio"]), exchange.sound, "PCM_24")
    return ""


def _store(settings: Settings, exchange: Exchange) -> str:
    write_textgrid(read_textgrid(Path(settings["textgrid"])), Path(settings["path"]))
    return ""


def _named_folder(text: str) -> Path:
    folder = Path(text).expanduser().absolute()
    # Praat takes an empty field for the current folder, so the forms start with a name that no folder has.
    if not text.strip() or folder.name == "(click Browse)":
        raise InputError("Choose a folder first: click Browse.")
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}. Click Browse to choose one.")
    return folder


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
    "doubtful": _doubtful,
    "decode": _decode,
    "store": _store,
}
