"""The aligner's sounds: a few dozen units that serve every language, and the states that a phone passes through.

A unit has two states, its first and second half; for a stop these are the closure and the release. Aspiration,
length and pre-aspiration in a label change nothing here, so what the spelling predicts cannot shape a measurement.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from autopreasp.align.ipa import is_devoiced, is_vowel, letters_of

# By family, each unit with the letters that it stands for. A unit borrows from its family what training never showed.
FAMILIES = {
    "vowel": ("i", "ɪɨɩᵻ", "e", "ɛε", "aæɐɶ", "ɑɒ", "oɔɤ", "uʊɯɷᵿ", "yʏʉøœɵ", "əʌɘɜɞǝ", "ɚɝ"),
    "approximant": ("jɥʝ", "wɰ", "lɫɭʎʟɮ", "rɾɽɺʙ", "ɹɻ", "ʁʀ", "vʋβ", "ð", "ɣʕ"),
    "nasal": ("mɱ", "nɳɲ", "ŋɴ"),
    "stop": ("pʘ", "tʈȶǀǃǂǁ", "kcq", "bɓ", "dɖɗ", "ɡgɟɢʄɠ"),
    "fricative": ("fɸ", "θþ", "s", "zʐ", "ʃʂɕ", "ʒʑ"),
    "breath": ("hɦħʍ", "xχçɧ", "ɬ"),
}
_UNITS = [(family, letters) for family, units in FAMILIES.items() for letters in units]
_UNIT_OF = {letter: index for index, (_, letters) in enumerate(_UNITS) for letter in letters}
_LIGATURES = str.maketrans({"ʦ": "ts", "ʧ": "tʃ", "ʨ": "tɕ", "ʣ": "dz", "ʤ": "dʒ", "ʥ": "dʑ"})
_GLOTTAL_STOPS = "ʔʡ"
_OBSTRUENTS = "pbtdʈɖȶcɟkɡgqfɸθþsʃʂɕ"  # those that may be pre-aspirated; spelling does not say which are voiceless

PREASPIRATION, SILENCE = 2 * len(_UNITS), 2 * len(_UNITS) + 1
COUNT = SILENCE + 1
ANY_SPEECH = COUNT  # not one of the network's outputs: it fits every frame equally badly
UNKNOWN = "spn"  # the label of a word that could not be read, as other aligners write it
_SHORTEST_UNKNOWN = 15  # frames
# In frames, as in fast speech. With no least length, a phone that fits badly is squeezed out by its neighbours.
_SHORTEST = {"vowel": (2, 2), "closure": (2, 2), "fricative": (2, 2)}
_SHORTEST_UNRELEASED = 4  # a stop before another has a share of their one closure
_SHORTEST_OTHERS = (1, 2)


class State(NamedTuple):
    number: int
    shortest: int = 1  # in frames
    optional: bool = False


def family_of(state: int) -> str:
    """Closures and releases are families of their own."""
    if state >= PREASPIRATION:
        return {PREASPIRATION: "breath", SILENCE: "silence"}.get(state, "")
    family = _UNITS[state // 2][0]
    return ("closure", "release")[state % 2] if family == "stop" else family


def halves(letter: str) -> tuple[int, int]:
    return 2 * _UNIT_OF[letter], 2 * _UNIT_OF[letter] + 1


@lru_cache(maxsize=4096)
def states_of(phone: str) -> tuple[State, ...]:
    letters = letters_of(phone).translate(_LIGATURES)
    if letters and letters[0] in _GLOTTAL_STOPS and len(letters) == 1:
        return (State(halves("t")[0]),)
    known = [letter for letter, _ in groupby(letters) if letter in _UNIT_OF]
    if phone == UNKNOWN or not known:
        return (State(ANY_SPEECH, _SHORTEST_UNKNOWN if phone == UNKNOWN else 2),)
    first, last = halves(known[0]), halves(known[-1])
    if is_devoiced(phone) and family_of(first[0]) in ("vowel", "approximant", "nasal"):
        first = last = halves("h" if is_vowel(phone) else "ɬ")
    opening, closing = _SHORTEST.get(family_of(first[0]), _SHORTEST_OTHERS)
    if len(known) > 1 and family_of(last[0]) != "closure":  # a diphthong, or an affricate
        return State(first[0], opening), State(last[0]), State(last[1], closing)
    return State(first[0], opening), State(last[1], closing)


def word_states(phones: Sequence[str]) -> list[tuple[State, ...]]:
    """Any obstruent after a vowel or sonorant may start with aspiration."""
    found: list[tuple[State, ...]] = []
    for before, phone in zip(("", *phones), phones, strict=False):
        states = states_of(phone)
        after_voice = before and family_of(states_of(before)[-1].number) in (
            "vowel",
            "approximant",
            "nasal",
        )
        may_aspirate = after_voice and phone != UNKNOWN and letters_of(phone)[:1] in tuple(_OBSTRUENTS)
        if found and family_of(found[-1][-1].number) == "release" and family_of(states[0].number) == "closure":
            found[-1] = (
                *found[-1][:-2],
                State(found[-1][-2].number, _SHORTEST_UNRELEASED),
                State(found[-1][-1].number),
            )
        found.append((State(PREASPIRATION, 2, optional=True), *states) if may_aspirate else states)
    return found


def is_stop(phone: str) -> bool:
    return family_of(states_of(phone)[-1].number) == "release"
