"""Praat's real windows on a virtual screen, driven by mouse and keyboard."""

import subprocess
import time
from contextlib import contextmanager

import numpy as np
from PIL import ImageGrab
from support import need, praat_command, praat_environment, praat_script

BUTTON_PITCH = 35  # pixels


class Screen:
    def __init__(self, environment, screenshots):
        self.environment, self.screenshots = environment, screenshots

    def do(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, check=False).stdout

    def window(self, title):
        """Wait for a window. There is no window manager, so new ones appear at once and on top."""
        window = wait_for(lambda: self.shown(title))[-1]
        time.sleep(0.7)  # for it to be laid out
        return window

    def size(self, window):
        geometry = dict(line.split("=") for line in self.do("getwindowgeometry", "--shell", window).split())
        return int(geometry["WIDTH"]), int(geometry["HEIGHT"])

    def click(self, window, x, y, *, holding=None):
        """Negative coordinates count from the right and the bottom."""
        width, height = self.size(window)
        point = x % width, y % height
        before, after = (("keydown", holding), ("keyup", holding)) if holding else ((), ())
        self.do("windowraise", window, "windowfocus", window)
        self.do("mousemove", "--window", window, *point, "sleep", 0.2, *before, "click", 1, *after, "sleep", 0.5)

    def last_button(self, x, above):
        """The height of the middle of the lowest button in a column. Each Praat has other buttons above it."""
        column = np.asarray(ImageGrab.grab((x, 0, x + 1, above), xdisplay=self.environment["DISPLAY"]).convert("L"))
        return int(np.flatnonzero(column != column[-1])[-1]) - BUTTON_PITCH // 2

    def shown(self, title):
        return self.do("search", "--onlyvisible", "--name", title).split()

    def shoot(self, window, name, crop=None):
        if self.screenshots:
            self.do("mousemove", 1279, 799, "sleep", 0.5)
            command = ["import", "-window", window, *(("-crop", crop, "+repage") if crop else ()), "-strip"]
            subprocess.run([*command, self.screenshots / f"{name}.png"], env=self.environment, check=True)


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "Praat did not get there in time"
        time.sleep(0.2)
    return found


@contextmanager
def praat_on_screen(home, script, screenshots=None, *, trusted=True, **strings):
    need("Xvfb", "xdotool")
    server = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x800x24"]
    with subprocess.Popen(server, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as xvfb:
        display = xvfb.stdout.readline().strip()
        environment = praat_environment(home) | {"DISPLAY": f":{display}", "NO_AT_BRIDGE": "1"}
        command = [
            *praat_command(trusted=trusted),
            "--hide-picture",
            "--new-send",
            praat_script(home, script, **strings),
        ]
        with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as praat:
            try:
                yield Screen(environment, screenshots)
            except AssertionError:
                ImageGrab.grab(xdisplay=environment["DISPLAY"]).save(home / "failure.png")
                raise
            finally:
                praat.kill()
                xvfb.terminate()
