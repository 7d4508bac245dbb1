"""The jobs that save a figure."""

from pathlib import Path
from typing import Any

from autopreasp.errors import InputError
from autopreasp.io.exchange import Exchange
from autopreasp.plugin.forms import Settings, filled, named_file, named_folder


def token(settings: Settings, exchange: Exchange) -> str:
    from autopreasp.figures.excerpt import plot_token

    start, end, page = float(settings["from"]), float(settings["to"]), _page(settings)
    try:
        plot_token(
            settings["textgrid"],
            audio=settings["audio"],
            at=float(settings["at"]) or None,
            between=(start, end) if start != end else None,
            ceiling=float(settings["ceiling"]),
            **filled(settings, "word", "tiers"),
            **page,
        )
    except InputError as error:  # the user knows the objects, not the files that they were passed in
        message = str(error).replace(str(Path(settings["textgrid"])), f"TextGrid {settings['name']}")
        raise InputError(message.replace(str(Path(settings["audio"])), "The sound")) from error
    return f"Figure: {page['out']}"


def distributions(settings: Settings, exchange: Exchange) -> str:
    from autopreasp.figures.distributions import plot_distributions

    page = _page(settings)
    plot_distributions(named_folder(settings["results"]), **filled(settings, "by", "consonants"), **page)
    return f"Figure: {page['out']}"


def _page(settings: Settings) -> dict[str, Any]:
    out = named_file(settings["out"])
    return {
        "out": out if out.suffix else out.with_suffix(".pdf"),
        "grey": bool(settings["grey"]),
        "width": float(settings["width"]),
    }
