"""Putting the plugin into Praat's preferences folders, and taking it out again."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from autopreasp.errors import InputError, option

NAME = "plugin_autopreasp"
PYTHON = "python.txt"  # in the plugin: the interpreter that it starts


def preference_folders(platform: str = sys.platform) -> list[Path]:
    """Praat 6's, then Praat 7's."""
    home = Path.home()
    if platform == "win32":
        return [home / "Praat", home / "AppData" / "Roaming" / "Praat"]
    if platform == "darwin":
        return [home / "Library/Preferences/Praat Prefs", home / "Library/Application Support/Praat"]
    return [home / ".praat-dir", Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config") / "praat"]


def scripts_folder() -> Path:
    checkout = Path(__file__).parents[2] / "praat_plugin"
    if (checkout / "setup.praat").is_file():
        return checkout
    spec = find_spec("autopreasp_praat_plugin")
    assert spec is not None and spec.submodule_search_locations
    return Path(next(iter(spec.submodule_search_locations)))


def scripts_in(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.praat")}


def install(folders: Sequence[Path]) -> list[Path]:
    plugins = [folder / NAME for folder in folders]
    for plugin in plugins:
        fresh = plugin.with_name(f".{NAME}.part")  # Praat must never load half a plugin
        try:
            shutil.rmtree(fresh, ignore_errors=True)
            for name, script in scripts_in(scripts_folder()).items():  # not copied, as they may be read-only
                (fresh / name).parent.mkdir(parents=True, exist_ok=True)
                (fresh / name).write_bytes(script)
            # Not resolved: a virtual environment's Python is a link, and its target does not see the environment.
            (fresh / PYTHON).write_text(sys.executable, encoding="utf-8")
            uninstall([plugin.parent])
            fresh.rename(plugin)
        except OSError as error:
            raise InputError(
                f"The plugin cannot be written to {plugin} ({error}). Name Praat's folder ({option('folder')})."
            ) from error
    return plugins


def uninstall(folders: Sequence[Path]) -> list[Path]:
    plugins = [folder / NAME for folder in folders if (folder / NAME).exists()]
    for plugin in plugins:
        try:
            shutil.rmtree(plugin)
        except OSError as error:
            raise InputError(
                f"{plugin} cannot be removed ({error}). Close Praat, or delete the folder yourself."
            ) from error
    return plugins


def self_check() -> None:
    """Measure one synthetic token in the way that Praat will."""
    import soundfile

    from autopreasp.corpus.synthetic import Syllable, synthesise
    from autopreasp.io.exchange import Exchange
    from autopreasp.io.textgrid import write_textgrid

    audio, grid, _ = synthesise([Syllable("pat", ("P", "AE", "T"))])
    with TemporaryDirectory() as folder:
        sound, textgrid = Path(folder, "check.wav"), Path(folder, "check.TextGrid")
        soundfile.write(sound, audio.samples, audio.rate)
        write_textgrid(grid, textgrid)
        exchange = Exchange(Path(folder, "check.job"))
        exchange.ask({"task": "measure", "name": "check", "audio": str(sound), "textgrid": str(textgrid)})
        # Praat is not started from the user's shell, so it has none of the shell's Python settings.
        bare = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        command = [sys.executable, "-P", "-m", "autopreasp", "praat-job", str(exchange.job)]
        run = subprocess.run(command, capture_output=True, text=True, errors="replace", env=bare, check=False)
        said = exchange.status.read_text(encoding="utf-8") if exchange.status.exists() else run.stderr[-500:]
    if not said.startswith("ok\n1 present"):
        raise InputError(f"{sys.executable} failed to measure a test token: {said.strip()}")
