"""Install autopreasp and its Praat plugin. Any Python from 3.6 on can run this file.

With no Python, double-click install-windows.bat or install-mac.command, which end here too. uv sets up the one
Python that autopreasp is tested on, with the versions in locked.txt, in the folder `.autopreasp` of your home folder.
"""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ENVIRONMENT = Path.home() / ".autopreasp"
EARLIER = Path.home() / ".autopreasp-earlier"
WINDOWS = sys.platform == "win32"
PROGRAMS = ENVIRONMENT / ("Scripts" if WINDOWS else "bin")
# Windows on Arm runs this one too, and has no libraries for its own.
PYTHON = "cpython-3.11-windows-x86_64-none" if WINDOWS else "cpython-3.11"
EXTRAS = {"asr": "pocketsphinx", "train": "torch", "accent": "hmmlearn", "stats": "statsmodels", "dask": "distributed"}
NOT_MADE = (
    "The libraries that autopreasp needs are not made for this computer ({}). "
    "It runs on 64-bit Windows 10 or newer, macOS 13 or newer, and Linux from about 2019 on."
)
NO_NETWORK = "Something could not be downloaded. Check the internet connection, and try again."


class Failure(Exception):
    pass


def run(*command):
    """The output is captured, because IDLE does not show what other programs print."""
    foreign = ("PYTHONHOME", "PYTHONPATH", "VIRTUAL_ENV", "CONDA_PREFIX", "UV_PYTHON")
    environment = {name: value for name, value in os.environ.items() if name not in foreign}
    done = subprocess.run(
        [str(word) for word in command],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        cwd=str(HERE),
        env=environment,
    )
    said = done.stdout.decode(errors="replace").strip()
    if done.returncode:
        raise Failure(f"{explained(said)}\n\nThe details:\n{said[-1500:]}")
    return said


def explained(output):
    output = " ".join(output.lower().split())
    if any(sign in output for sign in ("error sending request", "failed to fetch", "failed to download", "retrying (")):
        return NO_NETWORK
    if any(sign in output for sign in ("no solution found", "no usable wheels", "no matching distribution")):
        return NOT_MADE.format(platform.platform())
    return "Check that the disk has room, and try again."


def find_uv(scratch):
    """The one that a launcher fetched, or else the locked one, by pip."""
    if os.environ.get("UV"):
        return os.environ["UV"]
    (locked,) = (line for line in (HERE / "locked.txt").read_text().splitlines() if line.startswith("uv=="))
    try:
        run(sys.executable, "-m", "pip", "install", "--only-binary=:all:", "--target", scratch, locked)
    except Failure as failure:
        if "No module named pip" not in str(failure):
            raise
        launcher = "install-windows.bat" if WINDOWS else "install-mac.command, which works on Linux too"
        raise Failure(f"This Python has no pip. Run {launcher}.") from None
    return next(path for path in Path(scratch).glob("*/uv*") if path.name in ("uv", "uv.exe") and path.is_file())


def build(uv):
    creating = (uv, "venv", "--no-project", "--seed", "--python", PYTHON, ENVIRONMENT)
    try:
        run(*creating, "--managed-python")  # uv's own, which no update of the user's can take away
    except Failure:
        remove(ENVIRONMENT)
        run(*creating)
    shutil.copyfile(str(HERE / "locked.txt"), str(ENVIRONMENT / "locked.txt"))
    wheels_only = ("--only-binary", ":all:", "--no-binary", "autopreasp", "--reinstall-package", "autopreasp")
    run(uv, "pip", "install", "--python", ENVIRONMENT, "-c", "locked.txt", *wheels_only, ".")
    print(autopreasp("install-plugin"))


def autopreasp(*arguments):
    return run(PROGRAMS / "python", "-P", "-m", "autopreasp", *arguments)


def remove(folder):
    if folder.exists():
        shutil.rmtree(str(folder))


def install():
    """It starts from an empty folder. If it fails, the earlier installation is put back."""
    if not (HERE / "pyproject.toml").exists():
        raise Failure("Unpack the whole download first, and start the installer that is inside it.")
    print("Installing autopreasp. This takes a few minutes...", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        uv = find_uv(scratch)
        if ENVIRONMENT.exists():
            remove(EARLIER)
            ENVIRONMENT.rename(EARLIER)
        try:
            build(uv)
        except BaseException:
            remove(ENVIRONMENT)
            if EARLIER.exists():
                EARLIER.rename(ENVIRONMENT)
            raise
    libraries = [*EARLIER.glob("Lib/site-packages"), *EARLIER.glob("lib/*/site-packages")]
    for extra, module in EXTRAS.items():
        if any((folder / module).is_dir() for folder in libraries):
            try:
                print(autopreasp("add", extra))
            except Failure:
                print(f"The extra {extra} could not be added again. Choose Add an extra in Praat's menu.")
    shutil.rmtree(str(EARLIER), ignore_errors=True)
    print("In a terminal, the command is:", PROGRAMS / "autopreasp")


def main():
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
    failed = True
    try:
        install()
        failed = False
    except Failure as failure:
        print("The installation failed.", failure)
    except OSError as error:
        print(f"The installation failed ({error}). Close Praat and any notebook, and try again.")
    if WINDOWS and "UV" not in os.environ and sys.stdin and sys.stdin.isatty():
        input("Press Enter to close this window.")
    sys.exit(failed)


if __name__ == "__main__":
    main()
