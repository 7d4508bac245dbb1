"""What people type on autopreasp's tiers, and what it means. Anything else is refused, never guessed."""

import re
from difflib import get_close_matches
from functools import lru_cache

from autopreasp.records import SPANS, Status

_STATUSES: dict[Status, str] = {
    "present": "present, pres, yes, p",
    "absent": "absent, abs, a, no, none, not present, no preaspiration, no pre aspiration, not preaspirated",
    "unmeasurable": "unmeasurable, unmeasureable, not measurable, unmeasured, u, exclude, excluded, exclusion, "
    "discard, discarded, reject, rejected, omit, skip, ignore, na, n a, no burst",
}
_PHRASES = {phrase: status for status, phrases in _STATUSES.items() for phrase in phrases.split(", ")}
_ALONE = ("p", "a", "u", "no", "yes", "none", "na")  # with more words after them, they start a note
_NEGATIONS = ("not", "no", "or")
_LONGEST_PHRASE = 3  # words
_ALIKE = 0.82  # one slip in six letters; "present" and "absent" are 0.62 alike
_SHORTEST_MISSPELLING = 5  # letters

_SPANS = {re.sub("[^a-z]", "", span.label.lower()): span.label for span in SPANS} | {
    spelling: label
    for label, spellings in {
        "pre-aspiration": "pre preasp preaspirated",
        "breathy": "br breathyvoice breathiness",
        "closure": "clo cl clos",
        "prevoicing": "prevoiced prevoice",
    }.items()
    for spelling in spellings.split()
}


def status_named(text: str) -> Status | None:
    """The status that a text starts with, unless the rest of it takes that back."""
    words = re.findall(r"[^\W\d_]+", text.casefold())
    for count in range(min(len(words), _LONGEST_PHRASE), 0, -1):
        phrase, rest = " ".join(words[:count]), words[count:]
        meant = phrase if count > 1 else _closest(phrase, (*_STATUSES, "exclude"))
        if meant in _PHRASES and not (rest and meant in _ALONE):
            return None if rest and (rest[0] in _NEGATIONS or rest[0] in _STATUSES) else _PHRASES[meant]
    return None


@lru_cache(maxsize=1024)
def span_named(text: str) -> str:
    """The label of the span that a text means, or an empty string."""
    letters = re.sub(r"[\W_]", "", text.casefold())
    negated = letters.startswith(("no", "un", "post"))
    return "" if negated else _SPANS.get(_closest(letters, (*_SPANS,)), "")


def _closest(word: str, known: tuple[str, ...]) -> str:
    if word in known or len(word) < _SHORTEST_MISSPELLING or len(word) > 2 * max(map(len, known)):
        return word
    # A prefix, as in "unpresent" or "measurable", turns the meaning round.
    return next(iter(get_close_matches(word, [each for each in known if each[0] == word[0]], 1, _ALIKE)), word)
