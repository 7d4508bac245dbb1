"""A spelling table or a dictionary: letters or words, and their phones. docs/aligning.md gives the format."""

import re
import unicodedata
from typing import NamedTuple

from autopreasp.align.ipa import from_arpabet, is_vowel, split_ipa
from autopreasp.align.words import folded
from autopreasp.errors import InputError

_SETTING = re.compile(r"(language|numbers|stress|[A-Z])\s*=\s*(.+)", re.IGNORECASE)
_ENTRY = re.compile(r'"?([^\s,;"]+?)(?:\(\d+\))?"?\s*(?:[,;→]|->|\s)\s*(.*?)(?:\s+/\s+(\S*)\s*_\s*(\S*))?')
_NOTHING = ("-", "∅")
_HEADINGS = ("phones", "phonemes", "ipa", "pronunciation", "transcription", "sound", "sounds")


class _Rule(NamedTuple):
    phones: list[str]
    before: re.Pattern[str] | None = None
    after: re.Pattern[str] | None = None

    def holds(self, word: str, start: int, end: int) -> bool:
        return bool(
            (not self.before or self.before.search(f"#{word[:start]}"))
            and (not self.after or self.after.match(f"{word[end:]}#"))
        )


class SpellingTable:
    def __init__(self, text: str, name: str) -> None:
        self.settings: dict[str, str] = {}
        self._classes: dict[str, str] = {}
        self._rules: dict[str, list[_Rule]] = {}
        for number, line in enumerate(unicodedata.normalize("NFC", text).splitlines(), 1):
            line = line.strip().rstrip(",;").strip()
            if not line or line.startswith(("#", ";;;")):
                continue
            if (setting := _SETTING.fullmatch(line)) and (len(setting[1]) > 1 or setting[1].isupper()):
                self._set(*setting.groups())
            elif not ((entry := _ENTRY.fullmatch(line.replace(" = ", " "))) and self._add(*entry.groups())):
                raise InputError(
                    f"{name}, line {number}: {line[:60]!r} is not a spelling and its phones. Write it as in: tt  ʰt"
                )
        if not self._rules:
            raise InputError(f"{name} gives no spelling its phones. Add a line for each, as in: tt  ʰt")
        self._longest = max(map(len, self._rules))

    def _set(self, name: str, value: str) -> None:
        if len(name) == 1:
            self._classes[name] = "(?:" + "|".join(map(re.escape, value.split())) + ")"
        else:
            self.settings[name.lower()] = value.strip()

    def _add(self, spelling: str, said: str, before: str | None, after: str | None) -> bool:
        # MFA's dictionaries have columns of probabilities.
        labels = [label for label in re.split(r'[\s,;"/\[\]]+', said) if not re.fullmatch(r"[\d.]*", label)]
        if len(labels) == 1 and labels[0].lower() in _HEADINGS and not self._rules:
            return True
        arpabet = [phone for label in labels if (phone := from_arpabet(label))]
        phones = arpabet if len(arpabet) == len(labels) else [label for label in labels if label not in _NOTHING]
        if len(labels) == 1 and phones and not arpabet and not all(map(is_vowel, parts := split_ipa(phones[0]))):
            phones = parts
        rule = _Rule(phones, self._pattern(before, "$"), self._pattern(after, ""))
        self._rules.setdefault(folded(spelling), []).append(rule)
        return bool(labels)

    def _pattern(self, context: str | None, ending: str) -> re.Pattern[str] | None:
        if not context:
            return None
        return re.compile("".join(self._classes.get(sign) or re.escape(sign) for sign in context) + ending)

    def entry(self, word: str) -> list[str] | None:
        """The phones of a word that is listed whole."""
        return next((rule.phones for rule in self._rules.get(word, ()) if rule.holds(word, 0, len(word))), None)

    def spell(self, word: str) -> list[str]:
        """At each letter, the longest spelling whose context holds, and of those the first. Empty if one is missing."""
        phones: list[str] = []
        start = 0
        while start < len(word):
            ends = range(min(start + self._longest, len(word)), start, -1)
            fits = (
                (e, rule) for e in ends for rule in self._rules.get(word[start:e], ()) if rule.holds(word, start, e)
            )
            end, rule = next(fits, (start + 1, None))
            if rule is None and word[start].isalnum():
                plain = unicodedata.normalize("NFD", word[start])[0]  # a foreign name's accents
                return [] if plain == word[start] else self.spell(word.replace(word[start], plain))
            phones += rule.phones if rule else []
            start = end
        first = next((index for index, phone in enumerate(phones) if is_vowel(phone)), None)
        if self.settings.get("stress") == "first" and first is not None and not phones[first].startswith("ˈ"):
            phones[first] = "ˈ" + phones[first]
        return phones
