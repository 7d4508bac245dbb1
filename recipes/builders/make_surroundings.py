"""Real rooms' impulse responses and real background noises, at 16 kHz, for making speech harder.

usage: make_surroundings.py ROOMS_GIT_DIR NOISES_GIT_DIR OUT
The first is itsmusician/IR-Library, the second chaeyoung-lee/wids_tutorial.
"""

import io
import re
import subprocess
import sys
from pathlib import Path

import common
import numpy as np
import soundfile
import soxr

SMALL_ROOM = re.compile(r"Living Room|Bedroom|Office|Hallway|Hall 1|Bath(room| *\.)|Coffee Shop|Club Room|Foyer")
NOISES = ("doing_the_dishes", "exercise_bike", "running_tap")


def sounds(repo: str, wanted):
    for name in common.git(repo, "ls-tree", "-r", "--name-only", "HEAD").decode().splitlines():
        done = (
            name.endswith(".wav")
            and wanted(name)
            and subprocess.run(["git", "-C", repo, "show", f"HEAD:{name}"], capture_output=True)
        )
        if done and not done.returncode:
            sound, rate = soundfile.read(io.BytesIO(done.stdout), always_2d=True)
            sound = soxr.resample(sound[:, 0], rate, common.RATE)
            yield re.sub(r"\W+", "-", Path(name).stem.lower()).strip("-"), 0.9 * sound / np.abs(sound).max()


def main(rooms: str, noises: str, out: Path) -> None:
    for kind in ("rooms", "noises"):
        (out / kind).mkdir(parents=True, exist_ok=True)
    for name, sound in sounds(rooms, lambda name: name.startswith("Rooms/") and SMALL_ROOM.search(Path(name).name)):
        first = max(int(np.argmax(np.abs(sound) > 0.2)) - 8, 0)  # the direct sound, so that labels do not move
        soundfile.write(out / "rooms" / f"{name}.flac", sound[first : first + common.RATE], common.RATE, "PCM_24")
    for name, sound in sounds(noises, lambda name: "_background_noise_" in name and Path(name).stem in NOISES):
        soundfile.write(out / "noises" / f"{name}.flac", sound[: 60 * common.RATE], common.RATE)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
