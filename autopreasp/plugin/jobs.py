"""What the plugin's scripts can ask for. Each task takes the job's settings and returns a message for the user."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autopreasp.errors import AutopreaspError, InputError
from autopreasp.io.exchange import Exchange
from autopreasp.io.textgrid import read_textgrid, write_textgrid
from autopreasp.rows import to_row

if TYPE_CHECKING:
    from autopreasp.batch.summary import Summary

Settings = Mapping[str, str]
_LONG = 600  # seconds; a longer recording is reviewed as a LongSound
# Messages name the command line's options; in Praat the same choices are fields of the form.
_FIELDS = {
    "(--tier)": '(the field "Phone tier")',
    "(--windows)": '(the field "Window tier")',
    "(--consonants)": '(the field "Consonants")',
    "(--labels)": '(the field "Label set")',
    "(--model)": '(the field "Model")',
    "(--out)": '(the field "Results")',
    " (--measure)": "",
    ", or name their folder (--textgrids)": "",
    "--scan": '"Without TextGrids"',
    "--asr": "the same field",
}


def run_job(path: Path) -> None:
    """Whatever happens, the status file tells Praat."""
    exchange = Exchange(path)
    settings: Settings = {}
    try:
        settings = exchange.settings()
        succeeded, message = True, _TASKS[settings["task"]](settings, exchange)
    except AutopreaspError as error:
        succeeded, message = False, str(error)
    except Exception as error:
        succeeded, message = False, f"autopreasp met a fault of its own ({error!r}). Please report it."
    names = {
        str(Path(settings[key])): f"{kind} {settings.get('name', '')}"
        for key, kind in (("textgrid", "TextGrid"), ("audio", "Sound"))
        if key in settings
    }
    for old, new in (names | _FIELDS).items():
        message = message.replace(old, new)
    exchange.finish(succeeded, message)


def _choices(settings: Settings) -> dict[str, Any]:
    named = ("measure", "tier", "windows", "consonants", "labels", "model")
    choices: dict[str, Any] = {name: settings[name].strip() for name in named if settings.get(name, "").strip()}
    return choices | {flag: bool(settings.get(flag)) for flag in ("scan", "asr")}


def _measure(settings: Settings, exchange: Exchange) -> str:
    from autopreasp.api import measure
    from autopreasp.io.audio import open_recording
    from autopreasp.records import Grid
    from autopreasp.tally import tally

    between = (float(settings["from"]), float(settings["to"])) if "from" in settings else None
    textgrid: str | Grid | None = settings.get("textgrid")
    if textgrid is None:  # a Sound alone: never the TextGrid that may lie beside a LongSound's file
        with open_recording(Path(settings["audio"])) as recording:
            textgrid = Grid(recording.start, recording.end)
    result = measure(settings["audio"], textgrid, between=between, **_choices(settings))
    write_textgrid(result.grid, exchange.textgrid)
    names = {"file": settings["name"]}
    exchange.send_rows(
        [row | names | {"speaker": m.token.speaker} for row, m in zip(result.rows, result.measurements, strict=True)]
    )
    return tally(result.rows, result.unknown_labels)


def _folder(settings: Settings, exchange: Exchange) -> str:
    from autopreasp.batch import measure_files

    recordings = _named_folder(settings["recordings"])
    beside = recordings.parent / (settings["results"].strip() or f"{recordings.name}-results")
    jobs = max(min((os.cpu_count() or 1) - 1, 4), 1)
    return _send_summary(measure_files(recordings, beside, jobs=jobs, **_choices(settings)), exchange)


def _export(settings: Settings, exchange: Exchange) -> str:
    from autopreasp.exporting import export

    results = _named_folder(settings["results"])
    message = _send_summary(export(results), exchange)
    if settings.get("report"):
        from autopreasp.report import write_report

        message += f"\nReport: {write_report(results)}"
    return message


def _table(settings: Settings, exchange: Exchange) -> str:
    from autopreasp.records import Selection
    from autopreasp.rereading import standing_measurements
    from autopreasp.tally import tally

    measurements = standing_measurements(read_textgrid(Path(settings["textgrid"])), Selection())
    if not measurements:
        raise InputError(
            f"{settings['textgrid']} has no tiers from autopreasp. Measure first, and select the new TextGrid."
        )
    rows = [to_row(measurement, settings["name"], "", "") for measurement in measurements]
    exchange.send_rows(rows)
    return tally(rows)


def _doubtful(settings: Settings, exchange: Exchange) -> str:
    from autopreasp.exporting import standing_entries
    from autopreasp.io.audio import open_recording
    from autopreasp.pipeline import on_grid

    results, rows = _named_folder(settings["results"]), []
    for entry in standing_entries(results):
        if any(row["review"] for row in entry.rows):
            textgrid = results / entry.output
            with open_recording(Path(entry.audio)) as opened:
                recording = on_grid(opened, read_textgrid(textgrid), str(textgrid))
            # Praat's slices of a long MP3 can be 26 ms off, so it is read whole.
            long = (
                recording.end > _LONG
                and not recording.start
                and entry.audio.lower().endswith((".wav", ".flac", ".aiff"))
            )
            rows.append({"audio": entry.audio, "textgrid": textgrid, "start": recording.start, "long": long})
    exchange.send_rows(rows, ("audio", "textgrid", "start", "long"))
    return ""


def _store(settings: Settings, exchange: Exchange) -> str:
    write_textgrid(read_textgrid(Path(settings["textgrid"])), Path(settings["path"]))
    return ""


def _named_folder(text: str) -> Path:
    folder = Path(text).expanduser()
    # Praat takes an empty field for the current folder, so the forms start with a name that no folder has.
    if not text.strip() or folder.name == "(click Browse)":
        raise InputError("Choose a folder first: click Browse.")
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}. Click Browse to choose one.")
    return folder


def _send_summary(summary: "Summary", exchange: Exchange) -> str:
    if summary.failures and not summary.rows:
        raise InputError("\n".join(list(summary.failures.values())[:3]))
    exchange.send_rows(summary.rows)
    return "\n".join([str(summary), *summary.failures.values()])


_TASKS: dict[str, Callable[[Settings, Exchange], str]] = {
    "measure": _measure,
    "folder": _folder,
    "export": _export,
    "table": _table,
    "doubtful": _doubtful,
    "store": _store,
}
