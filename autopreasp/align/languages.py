"""What `language=` names: a way from a written word to its phones."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from autopreasp.align.espeak import LANGUAGES, Espeak
from autopreasp.align.gaelic import with_gaelic_stops
from autopreasp.align.ipa import split_ipa
from autopreasp.align.states import UNKNOWN
from autopreasp.align.table import SpellingTable
from autopreasp.align.words import folded, words_of
from autopreasp.errors import InputError
from autopreasp.io.text import read_text

Reader = Callable[[str], list[str]]  # a folded word -> its phones, or none if it cannot be read
IPA = "ipa"
TABLES = {"is": "Icelandic", "fo": "Faroese"}
_FOLDER = Path(__file__).parent / "spellings"
_CODES = {name.lower(): code for code, name in (LANGUAGES | TABLES).items()} | {"english": "en", "spanish": "es"}
_LARGEST_MB = 50  # the largest pronouncing dictionaries have about 20
_REMEMBERED_WORDS = 50_000


class Language:
    def __init__(self, reader: Reader, *, ipa: bool = False) -> None:
        self._read, self._ipa = lru_cache(_REMEMBERED_WORDS)(reader), ipa

    def pronounce(self, text: str) -> list[tuple[str, list[str]]]:
        """Each word as it is spelled, with its phones in IPA."""
        words = words_of(text, ipa=self._ipa)
        return [(word, self._read(folded(word)) or [UNKNOWN]) for word in words]


def code_of(choice: str) -> str | None:
    """The code of a language that is named by its code or in English. None for anything else, such as a file."""
    name = choice.strip().lower().replace("_", "-")
    return name if name in (IPA, *TABLES, *LANGUAGES) else _CODES.get(name)


def language_named(choice: str) -> Language:
    if code := code_of(choice):
        return _shipped(code)
    path = Path(choice).expanduser()
    if not path.is_file():
        raise InputError(
            f"{choice!r} is neither a language nor a file. Give ipa, the path of a spelling table, "
            f"or one of: {', '.join(sorted({*TABLES, *LANGUAGES}))}."
        )
    return _own(read_text(path, "spelling table", _LARGEST_MB), str(path))


@lru_cache
def _shipped(code: str) -> Language:
    return Language(_reader(code), ipa=code == IPA)


@lru_cache(maxsize=4)
def _own(text: str, name: str) -> Language:
    return Language(_table_reader(text, name))


def _reader(code: str) -> Reader:
    if code == IPA:
        return split_ipa
    if code in TABLES:
        return _table_reader(read_text(_FOLDER / f"{code}.txt", "spelling table", _LARGEST_MB), code)
    espeak = Espeak(code)
    return (lambda word: with_gaelic_stops(word, espeak(word))) if code == "gd" else espeak


def _table_reader(text: str, name: str) -> Reader:
    table = SpellingTable(text, name)
    codes = {key: code_of(value) for key, value in table.settings.items() if key != "stress"}
    for key, code in codes.items():
        if code not in (LANGUAGES if key == "numbers" else (IPA, *TABLES, *LANGUAGES)):
            raise InputError(
                f"{name} has `{key} = {table.settings[key]}`, which is no language. Give a code such as is."
            )
    rest = _reader(code) if (code := codes.get("language")) else table.spell
    numbers = Espeak(code) if (code := codes.get("numbers")) else None

    def read(word: str) -> list[str]:
        listed = table.entry(word) if "language" in codes else None
        return listed or rest(word) or (numbers(word) if numbers else [])

    return read
