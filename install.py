"""Install autopreasp and its Praat plugin, with no terminal: double-click this file, or open it in IDLE and press F5.

Everything goes into the folder `.autopreasp` in your home folder, apart from the plugin itself.
"""

import subprocess
import sys
import venv
from pathlib import Path

ENVIRONMENT = Path.home() / ".autopreasp"
PROGRAMS = ENVIRONMENT / ("Scripts" if sys.platform == "win32" else "bin")


def run(*arguments: str) -> None:
    # Captured and printed here, because IDLE does not show what other programs print.
    done = subprocess.run(
        [str(PROGRAMS / "python"), "-P", "-m", *arguments], capture_output=True, text=True, errors="replace"
    )
    print(done.stdout.strip())
    if done.returncode:
        raise OSError(done.stderr.strip()[-2000:])


def install() -> None:
    here = Path(__file__).resolve().parent
    if sys.version_info < (3, 11):  # noqa: UP036
        raise OSError("autopreasp needs Python 3.11 or newer. Install it from python.org, and try again.")
    if not (here / "pyproject.toml").exists():
        raise OSError("Unpack the whole download first, and run the install.py that is inside it.")
    print("Installing autopreasp. This takes a minute or two...", flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=sys.platform != "win32")
    run("pip", "install", "--quiet", str(here))
    run("autopreasp", "install-plugin")
    print("In a terminal, the command is:", PROGRAMS / "autopreasp")


if __name__ == "__main__":
    failed = False
    try:
        install()
    except (OSError, subprocess.CalledProcessError) as error:
        failed = True
        print("The installation failed.", error)
    if sys.platform == "win32" and sys.stdin and sys.stdin.isatty():
        input("Press Enter to close this window.")
    sys.exit(failed)
