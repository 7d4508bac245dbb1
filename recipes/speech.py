"""Speech with its text, from the corpora and from Debian's packages. corpora.toml says where each comes from."""

import gzip
import re
import tomllib
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import av
import numpy as np
import soundfile
from corpora import corpora

from autopreasp.align.ipa import from_arpabet
from autopreasp.align.languages import language_named
from autopreasp.io.sound import open_recording
from autopreasp.io.textgrid import read_textgrid
from autopreasp.records import Audio, Interval

RATE = 16_000
CORPORA = tomllib.loads(Path(__file__).with_name("corpora.toml").read_text(encoding="utf-8"))
_SHARE = Path("/usr/share")
_RUSSIAN = dict(
    pair.split("=")
    for pair in [
        "a=ɐ",
        "aa=a",
        "ae=ɪ",
        "ay=ə",
        "bb=bʲ",
        "c=ts",
        "ch=tɕ",
        "dd=dʲ",
        "e=e",
        "ee=ɛ",
        "ff=fʲ",
        "g=ɡ",
        "gg=ɡʲ",
        "h=x",
        "hh=ç",
        "i=ɪ",
        "ii=i",
        "kk=kʲ",
        "ll=lʲ",
        "mm=mʲ",
        "nn=nʲ",
        "oo=o",
        "pp=pʲ",
        "rr=rʲ",
        "sch=ɕ",
        "sh=ʂ",
        "ss=sʲ",
        "tt=tʲ",
        "u=ʊ",
        "ur=ʊ",
        "uu=u",
        "vv=vʲ",
        "y=ɨ",
        "yy=ɨ",
        "zh=ʒ",
        "zz=zʲ",
        "pau=",
    ]
)
_PROMPTS = {"en": "en-us", "es": "es-419", "fr": "fr", "it": "it", "ru": "ru"}
_SYLLABLES = ("cs", "da", "de", "en", "en_GB", "es", "fr", "hu", "it", "lt", "ml", "nb", "nl", "pt_BR", "ru", "tn")


class Utterance(NamedTuple):
    name: str
    speaker: str
    language: str
    audio: Audio
    words: list[list[str]]  # the phones of each, in IPA
    phones: tuple[Interval, ...] = ()  # in IPA, where the corpus comes with times
    manual: tuple[Interval, ...] = ()  # people's closures, releases and pre-aspirations, as "clo t", "post t" and "pre"


def read_audio(path: Path) -> Audio:
    if path.suffix == ".g722":
        with av.open(str(path), format="g722") as container:
            frames = [frame.to_ndarray()[0] for frame in container.decode(audio=0)]
        return Audio(np.concatenate(frames).astype(np.float32) / 32768, RATE)
    with open_recording(path) as recording:
        return recording.read(0, recording.end, RATE)


def _spoken(path: Path, speaker: str, language: str, text: str, audio: Audio | None = None) -> Utterance:
    words = [phones for _, phones in language_named(language).pronounce(text)]
    return Utterance(path.stem, speaker, language, audio or read_audio(path), words)


def _words(path: Path) -> str:
    return " ".join(word.label for word in read_textgrid(path.with_suffix(".TextGrid")).tiers[0].labelled)


def _english(corpus: str) -> Iterator[Utterance]:
    for path in sorted((corpora() / corpus).rglob("*.flac")):
        words, arpabet = read_textgrid(path.with_suffix(".TextGrid")).tiers[:2]
        phones = tuple(phone._replace(label=from_arpabet(phone.label) or "") for phone in arpabet.intervals)
        spelled = [[p.label for p in phones if w.start < p.middle < w.end and p.label] for w in words.labelled]
        yield Utterance(path.stem, path.stem.split("-")[0], "en-us", read_audio(path), [*filter(None, spelled)], phones)


def _aberystwyth() -> Iterator[Utterance]:
    for path in sorted((corpora() / "aberystwyth").rglob("*.flac")):
        tiers = {tier.name: tier.labelled for tier in read_textgrid(path.with_suffix(".TextGrid")).tiers}
        manual = []
        for mark in tiers["manual"]:
            segment = next((s.label for s in tiers["segments-manual"] if s.start <= mark.middle < s.end), "")
            if mark.label == "pre":
                manual.append(mark)
            elif (part := re.match("clo|(?:un)?(post)", mark.label)) and segment in tuple("ptkbdg"):
                manual.append(mark._replace(label=f"{part[1] or 'clo'} {segment}"))
        yield _spoken(path, path.parent.name, "en-gb", _words(path))._replace(manual=tuple(manual))


def _icelandic() -> Iterator[Utterance]:
    for path in sorted((corpora() / "icelandic").rglob("*.flac")):
        yield _spoken(path, "e", "is", _words(path))


def icelandic_texts(*, for_training: bool) -> list[Path]:
    return sorted((corpora() / "icelandic-texts").glob("*.mp3"))[0 if for_training else 1 :: 2]


def _icelandic_texts() -> Iterator[Utterance]:
    for path in icelandic_texts(for_training=True):
        audio = read_audio(path)
        for start, end, text in read_textgrid(path.with_suffix(".TextGrid")).tiers[0].labelled:
            part = Audio(audio.between(start, end).samples, RATE)
            yield _spoken(path, "e", "is", text, part)._replace(name=f"{path.stem}-{start:.0f}")


def _russian() -> Iterator[Utterance]:
    voice = _SHARE / "festival/voices/russian/msu_ru_nsh_clunits"
    for path in sorted((voice / "wav").glob("*.wav")):
        rows = [line.split() for line in (voice / "lab" / f"{path.stem}.lab").read_text().splitlines()[1:]]
        ends = [float(row[0]) for row in rows]
        phones = tuple(map(Interval, [0, *ends], ends, (_RUSSIAN.get(row[2], row[2]) for row in rows)))
        phrases = [list(labels) for spoken, labels in groupby((phone.label for phone in phones), bool) if spoken]
        yield Utterance(path.stem, "nsh", "ru", read_audio(path), phrases, phones)


def _fillets(language: str) -> Iterator[Utterance]:
    game, lines = _SHARE / "games/fillets-ng", {}
    for script in sorted(game.glob(f"script/*/*dialogs_{language}.lua")):
        for name, font, text in re.findall(
            r'dialogId\("(.*?)", "(.*?)".*\s*dialogStr\("(.*)"\)', script.read_text("utf-8")
        ):
            lines[script.parent.name, name] = font, text
    for path in sorted(game.glob(f"sound/**/{language}/*.ogg")):
        font, text = lines.get((path.relative_to(game).parts[1], path.stem), ("", ""))
        if text and soundfile.info(path).frames:
            yield _spoken(path, f"{language}-{font}", language, text)


def _prompts() -> Iterator[Utterance]:
    for code, language in _PROMPTS.items():
        with gzip.open(
            _SHARE / f"doc/asterisk-core-sounds-{code}/core-sounds-{code}.txt.gz", "rt", encoding="utf-8"
        ) as file:
            for name, text in re.findall(r"^([\w/-]+): *([^\[(<*#\n]+)$", file.read(), re.MULTILINE):
                path = _SHARE / "asterisk/sounds" / code / f"{name}.g722"
                if path.exists() and path.stat().st_size:
                    yield _spoken(path, code, language, text)


def _syllables() -> Iterator[Utterance]:
    for code in _SYLLABLES:
        for sound in ElementTree.parse(_SHARE / "klettres" / code / "sounds.xml").iterfind(".//syllables/sound"):
            if (path := _SHARE / "klettres" / sound.attrib["file"]).exists():
                yield _spoken(path, code, code, sound.attrib["name"])


UTTERANCES: dict[str, Callable[[], Iterator[Utterance]]] = {
    "aberystwyth": _aberystwyth,
    "audiobooks": lambda: _english("audiobooks"),
    "sentences": lambda: _english("sentences"),
    "icelandic": _icelandic,
    "icelandic-texts": _icelandic_texts,
    "russian": _russian,
    "czech": lambda: _fillets("cs"),
    "dutch": lambda: _fillets("nl"),
    "prompts": _prompts,
    "syllables": _syllables,
}
