"""Praat's real windows on a virtual screen, driven by mouse and keyboard."""

import os
import subprocess
import time
from contextlib import contextmanager

from support import need, praat_script


class Screen:
    def __init__(self, environment, screenshots):
        self.environment, self.screenshots = environment, screenshots

    def do(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, check=False).stdout

    def window(self, title):
        """Wait for a window. There is no window manager, so new ones appear at once and on top."""
        window = wait_for(lambda: self.do("search", "--onlyvisible", "--name", title).split())[-1]
        time.sleep(0.7)  # for it to be laid out
        return window

    def click(self, window, x, y, *, holding=None):
        """Negative coordinates count from the right and the bottom."""
        size = dict(line.split("=") for line in self.do("getwindowgeometry", "--shell", window).split())
        point = x % int(size["WIDTH"]), y % int(size["HEIGHT"])
        before, after = (("keydown", holding), ("keyup", holding)) if holding else ((), ())
        self.do("windowraise", window, "windowfocus", window)
        self.do("mousemove", "--window", window, *point, "sleep", 0.2, *before, "click", 1, *after, "sleep", 0.5)

    def shoot(self, window, name, crop=None):
        if self.screenshots:
            self.do("mousemove", 1279, 799, "sleep", 0.5)
            command = ["import", "-window", window, *(("-crop", crop, "+repage") if crop else ()), "-strip"]
            subprocess.run([*command, self.screenshots / f"{name}.png"], env=self.environment, check=True)


def wait_for(condition, seconds=40):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "Praat did not get there in time"
        time.sleep(0.2)
    return found


@contextmanager
def praat_on_screen(home, script, screenshots=None, **strings):
    need("Xvfb", "xdotool")
    server = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x800x24"]
    with subprocess.Popen(server, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as xvfb:
        display = xvfb.stdout.readline().strip()
        environment = os.environ | {
            "DISPLAY": f":{display}",
            "HOME": str(home),
            "LC_ALL": "C.UTF-8",
            "NO_AT_BRIDGE": "1",
        }
        command = ["praat", "--hide-picture", "--new-send", praat_script(home, script, **strings)]
        with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as praat:
            try:
                yield Screen(environment, screenshots)
            finally:
                praat.kill()
                xvfb.terminate()
