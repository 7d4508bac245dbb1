"""Time every feature through each interface that offers it, as ratios within this one run.

The yardstick is the CPU time of `parselmouth.Sound(path).to_pitch(time_step=0.001)` over the same sound. The
paper's C++ tool takes 3.55 yardsticks. Each case is a whole process, start-up and writing included. Needs
AUTOPREASP_CORPORA, Praat, the extras, and Linux or macOS.
"""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp
from typing import NamedTuple

import click
import parselmouth
import soundfile

sys.path.append(str(Path(__file__).parents[1] / "recipes"))
import variations
from corpora import corpora

from autopreasp.io.praat import quoted
from autopreasp.io.textgrid import read_textgrid, write_textgrid
from autopreasp.setup.plugin import install

MEASURING = {
    "default": {},
    "vot": {"measure": "vot"},
    "both measures": {"measure": "preaspiration,vot"},
    "structured": {"model": "structured"},
    "frame": {"model": "frame"},
    "teo": {"model": "teo", "measure": "vot"},
    "scan": {"scan": True},
    "acoustics": {"acoustics": True},
    "language": {"language": "en"},
}
SECONDS_A_TOKEN = 0.6


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


class Case(NamedTuple):
    feature: str
    interface: str
    material: "Material"
    command: Sequence[object]


@dataclass
class Material:
    name: str
    path: Path

    @cached_property
    def yardstick(self) -> float:
        """Of more than 1,000 clips or a minute's length, an even sample is timed and scaled up."""
        paths = (
            sorted(self.path.rglob("*.flac")) + sorted(self.path.rglob("*.wav")) if self.path.is_dir() else [self.path]
        )
        seconds = sum(soundfile.info(path).duration for path in paths)
        sample = paths[:: -(-len(paths) // 1000)]
        timed, started = 0.0, time.process_time()
        for path in sample:
            if soundfile.info(path).duration < 60:
                sound = parselmouth.Sound(str(path))
            else:
                sound = parselmouth.praat.call(
                    parselmouth.praat.call("Open long sound file", str(path)), "Extract part", 0, 60, False
                )
            sound.to_pitch(time_step=0.001)
            timed += sound.duration
        return (time.process_time() - started) * seconds / timed


def run(command: Sequence[object], home: Path) -> Cost:
    # A small go-between does the measuring, since a child's peak memory starts from its parent's.
    meter = (
        "import os, subprocess, sys, time\n"
        "started = time.perf_counter()\n"
        "_, status, used = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)\n"
        "print(used.ru_utime + used.ru_stime, time.perf_counter() - started, used.ru_maxrss)\n"
        "sys.exit(status != 0)"
    )
    words = [sys.executable, "-c", meter, *map(str, command)]
    done = subprocess.run(words, capture_output=True, text=True, env=os.environ | {"HOME": str(home)}, check=False)
    if done.returncode:
        raise click.ClickException(f"{' '.join(words[3:])} failed:\n{done.stderr[-1000:]}")
    cpu, wall, peak = map(float, done.stdout.split())
    return Cost(cpu, wall, peak / (2**20 if sys.platform == "darwin" else 2**10))


def terminal(*words: object, **options: object) -> list[object]:
    flags = [word for name, value in options.items() for word in (f"--{name}", value) if word is not True]
    return [sys.executable, "-m", "autopreasp", *words, *flags]


def python(call: str, *paths: object, **options: object) -> list[object]:
    code = f"import autopreasp, autopreasp.{'accent' if 'accent' in call else 'errors'}; "
    return [sys.executable, "-c", f"{code}autopreasp.{call}(*{list(map(str, paths))}, **{options})"]


class Bench:
    def __init__(self, work: Path, share: float) -> None:
        self.work, self.share, self.out = work, share, work / "out"
        (self.plugin,) = install([work / ".praat-dir"])
        every = sorted((corpora() / "aberystwyth").rglob("*.flac"))
        self.clips = every[:: round(1 / share)]
        self.word = Material("one word", corpora() / "aberystwyth/abe45/abe45-pat-1.flac")
        self.corpus = Material(
            f"{len(self.clips)} clips", corpora() / "aberystwyth" if share == 1 else self.linked(self.clips, "clips")
        )
        paragraphs = sorted((corpora() / "accents").rglob("*.flac"))
        self.speech = Material("running speech", self.linked(paragraphs[:: round(1 / share)], "speech"))

    def linked(self, sounds: Sequence[Path], name: str, suffixes: Sequence[str] = (".flac", ".TextGrid")) -> Path:
        for source in (sound.with_suffix(suffix) for sound in sounds for suffix in suffixes):
            (self.work / name / source.parent.name).mkdir(parents=True, exist_ok=True)
            (self.work / name / source.parent.name / source.name).symlink_to(source)
        return self.work / name

    def without_phones(self, material: Material) -> Material:
        """With only its words, to be aligned."""
        root, folder = material.path if material.path.is_dir() else material.path.parent, f"words of {material.name}"
        sounds = sorted(root.rglob("*.flac")) if material.path.is_dir() else [material.path]
        copies = self.linked(sounds, folder, (sounds[0].suffix,))
        for sound in sounds:
            grid = read_textgrid(sound.with_suffix(".TextGrid"))
            write_textgrid(replace(grid, tiers=grid.tiers[:1]), copies / sound.parent.name / f"{sound.stem}.TextGrid")
        return Material(material.name, copies if material.path.is_dir() else copies / root.name / material.path.name)

    def long_file(self, hours: int) -> Material:
        count, path = round(hours * self.share * 3600 / SECONDS_A_TOKEN), self.work / f"{hours}h" / "long.wav"
        variations.joined((self.clips * 99)[:count], path, rate=44_100, channels=2, each=SECONDS_A_TOKEN)
        return Material(f"{hours * self.share:g} h, 44.1 kHz stereo", path)

    @cached_property
    def hour(self) -> Material:
        return self.long_file(1)

    def praat(self, script: str, *fields: object, opening: str = "") -> list[object]:
        path = self.work / "click.praat"
        path.write_text(f"{opening}runScript: {', '.join(quoted(str(x)) for x in (self.plugin / script, *fields))}\n")
        return ["praat", "--run", path]

    def click(self, material: Material, options: dict) -> list[object]:
        script, language = f"measure_{options.get('measure', 'preaspiration')}", options.get("language", "")
        fields = "", "", "", "", options.get("model", "default"), "", "", "yes" if "acoustics" in options else "no"
        if material.path.is_dir():
            bare = "find the stops in the sound" if options.get("scan") else "list them as failed"
            return self.praat(f"{script}_folder.praat", material.path, self.out, bare, language, *fields)
        reading = "Read from file" if material.name == self.word.name else "Open long sound file"
        opening = f"s = {reading}: {quoted(str(material.path))}\n"
        if not options.get("scan"):
            opening += f"Read from file: {quoted(str(material.path.with_suffix('.TextGrid')))}\nplusObject: s\n"
        return self.praat(f"{script}.praat", language, "", *fields, opening=opening)

    def cases(self, wanted: str) -> Iterator[Case]:
        """Later cases may use what an earlier one wrote."""
        for feature, options in MEASURING.items():
            for material in (self.word, self.corpus, self.speech, self.hour) if re.search(wanted, feature) else ():
                material = self.without_phones(material) if "language" in options else material
                yield Case(feature, "terminal", material, terminal("measure", material.path, out=self.out, **options))
                call = (
                    ("measure_files", material.path, self.out) if material.path.is_dir() else ("measure", material.path)
                )
                yield Case(feature, "Python", material, python(*call, **options))
                if feature != "both measures":
                    yield Case(feature, "Praat", material, self.click(material, options))
        for material in (
            (self.word, self.corpus, self.hour) if re.search(wanted, "export report figure validate") else ()
        ):
            results = self.work / f"results of {material.name}"
            run(terminal("measure", material.path, out=results), self.work)
            for path in results.rglob("*.TextGrid"):
                path.touch()  # as if every file had been corrected
            for feature, call in (("export", "export"), ("report", "write_report")):
                yield Case(feature, "terminal", material, terminal(feature, results))
                yield Case(feature, "Python", material, python(call, results))
            yield Case("export and report", "Praat", material, self.praat("report_folder.praat", results))
            yield from self.after_measuring(material, results)
        yield from self.slow_cases()

    def after_measuring(self, material: Material, results: Path) -> Iterator[Case]:
        textgrid, pdf = min(results.rglob("*.TextGrid")), self.out / "figure.pdf"
        for feature, word, call, source in (
            ("figure token", "token", "plot_token", textgrid),
            ("figure distributions", "distributions", "plot_distributions", results),
        ):
            yield Case(feature, "terminal", material, terminal("figure", word, source, out=pdf))
            yield Case(feature, "Python", material, python(call, source, pdf))
        yield Case(
            feature, "Praat", material, self.praat("figure_folder.praat", results, "consonant", "", "no", 16, pdf)
        )
        drawing = {"labellers": "A", "folder": str(self.out)}
        yield Case("validate draw", "terminal", material, terminal("validate", "draw", results, **drawing))
        yield Case("validate draw", "Python", material, python("draw_sample", results, **drawing))

    def slow_cases(self) -> Iterator[Case]:
        """Features that take minutes on a large input get a smaller one; their time grows in proportion."""
        bare = Material("3 paragraphs", self.linked(sorted(self.speech.path.rglob("*.flac"))[:3], "bare", (".flac",)))
        yield Case("asr", "terminal", bare, terminal("measure", bare.path, out=self.out, asr=True))
        yield Case("asr", "Python", bare, python("measure_files", bare.path, self.out, asr=True))
        yield Case(
            "asr",
            "Praat",
            bare,
            self.praat(
                "preaspiration_folder.praat", bare.path, self.out, "recognise English", "", "", "", "", "default"
            ),
        )
        third = Material(f"{len(self.clips[::3])} clips", self.linked(self.clips[::3], "third"))
        few = Material(
            "50 clips", self.linked(sorted((corpora() / "aberystwyth/abe45").glob("*.flac"))[::12][:50], "few")
        )
        for feature, material, options in (
            ("train structured", third, {"model": "structured"}),
            ("train frame", third, {"model": "frame"}),
            ("adapt, with the network", few, {}),
        ):
            yield Case(
                feature,
                "terminal",
                material,
                terminal("train", material.path, out=self.out, manual="manual", **options),
            )
            yield Case(
                feature, "Python", material, python("train", material.path, self.out, manual="manual", **options)
            )
        labels = few.path, "manual", "pre-aspiration", "", "", "", "", "default"
        yield Case("adapt, with the network", "Praat", few, self.praat("adapt_folder.praat", *labels, "yes"))
        offsets = terminal("train", few.path, "--no-network", out=self.out, manual="manual")
        yield Case("adapt, offsets alone", "terminal", few, offsets)
        yield Case(
            "adapt, offsets alone", "Python", few, python("train", few.path, self.out, manual="manual", network=False)
        )
        yield Case("adapt, offsets alone", "Praat", few, self.praat("adapt_folder.praat", *labels, "no"))
        yield Case(
            "evaluate", "terminal", self.corpus, terminal("evaluate", self.corpus.path, manual="manual", out=self.out)
        )
        yield Case("evaluate", "Python", self.corpus, python("evaluate", self.corpus.path, self.out, manual="manual"))
        accents = Material("57 paragraphs", corpora() / "accents")
        yield Case("accent train", "terminal", accents, terminal("accent", "train", accents.path, out=self.out))
        yield Case("accent train", "Python", accents, python("accent.train", accents.path, self.out))

    def cost(self, command: Sequence[object], repeats: int = 1) -> Cost:
        costs = []
        for _ in range(repeats):
            if self.out.exists():  # not deleted, as some file systems are slow to reuse what was just freed
                self.out.rename(Path(mkdtemp(dir=self.work), "out"))
            costs.append(run(command, self.work))
        return Cost(*map(median, zip(*costs, strict=True)))

    def headlines(self, ten_hours: bool) -> Iterator[tuple[str, float]]:
        def measuring(material: Material, **options: object) -> Cost:
            return self.cost(
                terminal("measure", material.path, out=self.out, **options),
                3 if material in (self.corpus, self.hour) else 1,
            )

        one = measuring(self.corpus, jobs=1)
        yield "The whole command over the clips, yardsticks", one.cpu / self.corpus.yardstick
        yield (
            "Pre-aspiration and VOT / pre-aspiration alone",
            measuring(self.corpus, measure="preaspiration,vot", jobs=1).cpu / one.cpu,
        )
        yield "The clips: speed-up from all cores", one.wall / measuring(self.corpus).wall
        importing = self.cost([sys.executable, "-c", "import parselmouth"], 9).wall
        yield (
            "Praat, start to result for one word / importing Parselmouth",
            self.cost(self.click(self.word, {}), 9).wall / importing,
        )
        yield "--help / importing Parselmouth", self.cost(terminal("--help"), 9).wall / importing
        hour, shared = measuring(self.hour, jobs=1), measuring(self.hour)
        tokens = round(self.share * 3600 / SECONDS_A_TOKEN)
        yield "A token in the long file / in a 16 kHz clip of its own", hour.cpu / tokens / (one.cpu / len(self.clips))
        yield "The long file: speed-up from all cores", hour.wall / shared.wall
        yield "Its peak memory in one process, MB", shared.megabytes
        if ten_hours:
            longer = measuring(self.long_file(10), jobs=1)
            yield "Ten times as long / the long file", longer.cpu / hour.cpu
            yield "Its peak memory, MB", longer.megabytes


@click.command(help=__doc__)
@click.option("--features", metavar="REGEX", help="After the headline ratios, time these features; . is all of them.")
@click.option("--share", default=1.0, help="The share of the corpus and of the hour to use.")
@click.option("--ten-hours", is_flag=True, help="Also time a recording ten times as long (7 GB on disk).")
@click.option("--no-headlines", is_flag=True)
def main(features: str | None, share: float, ten_hours: bool, no_headlines: bool) -> None:
    with TemporaryDirectory() as work:
        bench = Bench(Path(work), share)
        for name, value in () if no_headlines else bench.headlines(ten_hours):
            print(f"{name:64}{value:8.2f}", flush=True)
        if features:
            importing = bench.cost([sys.executable, "-c", "import parselmouth"], 9).wall
            print(f"\n{'feature':26}{'input':26}{'interface':10}{'cost':>8}{'':12}{'MB':>6}")
            for case in (case for case in bench.cases(features) if re.search(features, case.feature)):
                small = case.material.name == bench.word.name
                cost = bench.cost(case.command, 3 if small else 1)
                ratio, unit = (
                    (cost.wall / importing, "imports") if small else (cost.cpu / case.material.yardstick, "yardsticks")
                )
                where = f"{case.feature:26}{case.material.name:26}{case.interface:10}"
                print(f"{where}{ratio:8.2f} {unit:11}{cost.megabytes:6.0f}", flush=True)


if __name__ == "__main__":
    main()
