"""A long job runs in a process of its own, while a small window shows its progress and can stop it.

The window is not Praat's: the only one that a script can redraw, the Demo window, can crash Praat 7 when it is closed.
"""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from autopreasp.io.atomic import write_bytes

_QUICK = 1.5  # seconds; a job that ends sooner needs no window
_POLL_MS = 100
_STOPPED = "Stopped. Any recordings that were measured are kept: choose the same command again to go on."
_CRASHED = "autopreasp ended without a result, perhaps for lack of memory. Choose Check the installation."


def watch(job: Path) -> None:
    """Stopping ends the job outright, which a results folder is made to survive."""
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        subprocess.Popen(
            [sys.executable, "-P", "-m", "autopreasp", "praat-job", str(job)],
            env=os.environ | {"TMPDIR": scratch},
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ) as worker,
    ):
        with suppress(subprocess.TimeoutExpired):
            worker.wait(_QUICK)
        stopped = worker.poll() is None and _show(job, worker)
    if not job.with_suffix(".status").exists():
        fail(job, _STOPPED if stopped else _CRASHED)


def fail(job: Path, message: str) -> None:
    write_bytes(f"error\n{message}".encode(errors="replace"), job.with_suffix(".status"))


def _show(job: Path, worker: subprocess.Popen[bytes]) -> bool:
    """Whether the user stopped it. With no screen, or a Python without Tk, the job just runs on."""
    try:
        import tkinter
        from tkinter import ttk

        window = tkinter.Tk()
    except Exception:
        return False
    wanted = tkinter.BooleanVar(window)
    window.title("autopreasp progress")
    window.attributes("-topmost", True)
    window.protocol("WM_DELETE_WINDOW", lambda: wanted.set(True))
    text, bar = ttk.Label(window, text="Starting..."), ttk.Progressbar(window, length=360, maximum=1)
    for part in (text, bar, ttk.Button(window, text="Stop", command=lambda: wanted.set(True))):
        part.pack(padx=16, pady=8)

    def look() -> None:
        with suppress(OSError, ValueError):
            share, words = job.with_suffix(".progress").read_text(encoding="utf-8").splitlines()
            text["text"], bar["value"] = "Stopping..." if wanted.get() else words, float(share)
        if wanted.get() and not job.with_suffix(".adding").exists():  # half an installation would do harm
            worker.kill()
        if worker.poll() is None:
            window.after(_POLL_MS, look)
        else:
            window.quit()

    window.after(0, look)
    window.mainloop()
    return wanted.get()
