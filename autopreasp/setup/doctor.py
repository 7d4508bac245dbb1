"""What is installed, and what is wrong with it."""

import platform
import re
import subprocess
import sys
from collections.abc import Iterator
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from autopreasp import __version__
from autopreasp.errors import AutopreaspError
from autopreasp.setup import plugin
from autopreasp.setup.extras import EXTRAS, LOCK, has_extra, requirements

_MODULES = {"praat-parselmouth": "parselmouth", "pillow": "PIL", "scikit-learn": "sklearn"}
_INSTALL_AGAIN = "Run the installer again."
_NO_RUNTIME = "Windows's C++ runtime is missing or too old. The installer adds it: run that again."
# In a process of its own, as a broken library can crash the one that loads it.
_LOADING = """
import sys, autopreasp
for module in sys.argv[1:]:
    print(module, end=" ", flush=True)
    try:
        __import__(module)
        print(flush=True)
    except Exception as error:
        print(ascii(str(error))[1:-1][:200] or "failed", flush=True)
"""


class Check(NamedTuple):
    subject: str
    found: str
    remedy: str = ""  # empty where all is well


def examine() -> list[Check]:
    checks = [
        Check("autopreasp", f"{__version__} in {Path(__file__).parents[1]}"),
        Check("Python", f"{platform.python_version()} at {sys.executable}"),
        Check("System", platform.platform()),
        *_libraries(),
    ]
    for name, extra in EXTRAS.items():
        checks.append(Check(f"Extra {name}", f"{'added' if has_extra(name) else 'not added'}; for {extra.purpose}"))
    window = "can be shown" if find_spec("_tkinter") else "cannot be shown, as this Python has no Tk"
    return [*checks, Check("Progress window", window), *_plugins(), _measuring()]


def described(checks: list[Check]) -> str:
    problems = [f"{check.subject}: {check.found}. {check.remedy}" for check in checks if check.remedy]
    verdict = ["What is wrong:", *problems] if problems else ["All is well."]
    return "\n".join([*(f"{check.subject:20}{check.found}" for check in checks if not check.remedy), "", *verdict])


def _libraries() -> Iterator[Check]:
    needs = [need for extra in ("", *filter(has_extra, EXTRAS)) for need in requirements(extra)]
    modules = {name: _MODULES.get(name, name) for name in (re.split(r"[^\w-]", need)[0] for need in needs)}
    locked = dict(re.findall(r"^([\w-]+)==(\S+)", LOCK.read_text(), re.M)) if LOCK.exists() else {}
    errors = _loading_errors([*modules.values()])
    for name, module in modules.items():
        try:
            version = metadata.version(name)
        except metadata.PackageNotFoundError:
            yield Check(name, "missing", _INSTALL_AGAIN)
            continue
        if error := errors[module]:
            yield Check(
                name, f"{version} cannot be loaded ({error})", _NO_RUNTIME if "DLL" in error else _INSTALL_AGAIN
            )
        else:
            tested = locked.get(name, version)
            yield Check(name, version + ("" if version.startswith(tested) else f" (the installer's is {tested})"))


def _loading_errors(modules: list[str]) -> dict[str, str]:
    errors: dict[str, str] = {}
    while left := [module for module in modules if module not in errors]:
        run = subprocess.run([sys.executable, "-P", "-c", _LOADING, *left], capture_output=True, text=True, check=False)
        said = dict(line.partition(" ")[::2] for line in run.stdout.splitlines())
        reached = [module for module in left if module in said]
        errors |= {module: said[module] for module in reached}
        if run.returncode or not reached:
            errors[(reached or left[:1])[-1]] = "Python crashed"
    return errors


def _plugins() -> Iterator[Check]:
    remedy = f"{_INSTALL_AGAIN[:-1]}, or: autopreasp install-plugin"
    installed = [folder / plugin.NAME for folder in plugin.preference_folders() if (folder / plugin.NAME).is_dir()]
    if not installed:
        yield Check("Praat plugin", "not in Praat's usual folders; `autopreasp install-plugin` adds it")
    for folder in installed:
        recorded = folder / plugin.PYTHON
        python = recorded.read_text(encoding="utf-8", errors="replace") if recorded.is_file() else ""
        if not Path(python).is_file():
            yield Check("Praat plugin", f"{folder} starts a Python that is gone ({python})", remedy)
        elif Path(python).parent != Path(sys.executable).parent:
            yield Check("Praat plugin", f"{folder}, with another Python: {python}")
        elif not plugin.scripts_in(plugin.scripts_folder()).items() <= plugin.scripts_in(folder).items():
            yield Check("Praat plugin", f"{folder} is damaged or of another version", remedy)
        else:
            yield Check("Praat plugin", str(folder))


def _measuring() -> Check:
    try:
        plugin.self_check()
    except (AutopreaspError, ImportError, OSError) as error:
        return Check("A test token", " ".join(str(error).split()).rstrip("."), _INSTALL_AGAIN)
    return Check("A test token", "was measured correctly")
