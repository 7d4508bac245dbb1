"""Time the structured model's commands, in yardsticks: the CPU time of Praat's pitch at 1 ms on the same clips."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import click
import corpora
import parselmouth

from autopreasp.io.inputs import find_sources


def command_seconds(*arguments: object) -> float:
    """CPU time, start-up included. Windows does not report it."""
    before = os.times()
    subprocess.run([sys.executable, "-m", "autopreasp", *map(str, arguments)], check=True, capture_output=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


@click.command(help=__doc__)
@click.argument("speakers", nargs=-1, required=True)
def main(speakers: tuple[str, ...]) -> None:
    folders = [corpora.corpora() / "aberystwyth" / speaker for speaker in speakers]
    clips = [source.audio for source in find_sources(folders)]
    started = process_time()
    for clip in clips:
        parselmouth.Sound(str(clip)).to_pitch(time_step=0.001)
    yardstick = process_time() - started
    print(f"{len(clips)} clips; the yardstick is {yardstick:.1f} s")
    with TemporaryDirectory() as scratch:
        for command, *options in (("measure",), ("train", "--manual", "manual")):
            seconds = command_seconds(
                command, *folders, *options, "--model", "structured", "--out", Path(scratch, command)
            )
            print(f"{command}: {seconds:.1f} s, {seconds / yardstick:.2f} yardsticks")


if __name__ == "__main__":
    main()
