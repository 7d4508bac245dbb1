"""The best placement of words on frames, where speech may be missing from the text, and text from the speech.

This is Viterbi's search taken a state at a time: a state's score over any stretch is a difference of running sums,
so each state costs a few array operations, however many frames there are.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from autopreasp.align.states import ANY_SPEECH, SILENCE, State

Scores = NDArray[np.float32]
_NEVER = np.float32(-1e9)
_PAUSE, _OTHER_SPEECH = State(SILENCE, 3, optional=True), State(ANY_SPEECH + 1, 5, optional=True)


@dataclass(frozen=True)
class Costs:
    """In nats. A frame of a well-fitting phone costs about 0.5, and one of a wrong text about 2."""

    other_speech: float  # for each frame of speech that the text does not account for
    interruption: float  # for each stretch of such speech
    omission: float  # for each run of words that was not spoken
    omitted_word: float
    pause: float
    preaspiration: float


class Candidate(NamedTuple):
    """A word, and the frames within which it must lie."""

    phones: Sequence[Sequence[State]]
    earliest: int = 0
    latest: int = 1 << 30


class Placed(NamedTuple):
    word: int
    states: list[tuple[int, int, int, int]]  # the phone's index, the state's number, its first frame, and its end

    @property
    def start(self) -> int:
        return self.states[0][2]

    @property
    def end(self) -> int:
        return self.states[-1][3]


class _Step(NamedTuple):
    phone: int
    state: State
    lead: Scores  # at each frame: the score of entering there, less the state's running sum
    taken: NDArray[np.bool_] | None  # for an optional state, whether the best path to each frame has it


class _Trail(NamedTuple):
    """What leads back from the end of the gap after a word."""

    steps: list[_Step]
    omitted_from: NDArray[np.int32]  # at each frame: the first of the omitted words that end with this one, or -1
    gap: list[_Step]


def place_words(
    scores: Scores,
    words: Sequence[Candidate],
    costs: Costs,
    *,
    to_the_end: bool,
    from_the_start: bool = True,
    elsewhere: NDArray[np.bool_] | None = None,
) -> list[Placed]:
    """The words that were found, in order. `scores` is states by frames, with 0 for each frame's best state.

    Unless `to_the_end` and `from_the_start`, the text may go on beyond the frames. `elsewhere` marks the frames in
    which other speech is to be expected.
    """
    frames = scores.shape[1]
    other = np.maximum(scores[SILENCE], -costs.other_speech)
    rows = np.vstack([scores, np.full(frames, -costs.other_speech, np.float32), other])
    if elsewhere is not None:
        rows[SILENCE] = np.where(elsewhere, other, rows[SILENCE])
    sums = np.zeros((len(rows), frames + 1), np.float32)
    np.cumsum(rows, axis=1, out=sums[:, 1:])

    def through(ready: Scores, state: State, phone: int, cost: float, steps: list[_Step]) -> Scores:
        lead = ready - sums[state.number]
        after = np.full_like(ready, _NEVER)
        np.maximum.accumulate(lead[: -state.shortest], out=after[state.shortest :])
        after += sums[state.number]
        if not state.optional:
            steps.append(_Step(phone, state, lead, None))
            return after
        after -= cost
        steps.append(_Step(phone, state, lead, after > ready))
        return np.maximum(after, ready)

    def gap(ready: Scores, steps: list[_Step]) -> Scores:
        return through(through(ready, _PAUSE, -1, costs.pause, steps), _OTHER_SPEECH, -1, costs.interruption, steps)

    ready = np.full(frames + 1, _NEVER)
    ready[0] = 0
    ready = gap(ready, [])
    omitting, omitted_from = np.full_like(ready, _NEVER), np.zeros(frames + 1, np.int32)
    trails, endings = [], [ready[-1]]
    for index, word in enumerate(words):
        opening = ready - costs.omission
        omitted_from[opening > omitting] = index
        omitting = np.maximum(omitting, opening) - costs.omitted_word
        if not from_the_start:
            omitting[0], omitted_from[0] = 0, 0
        ready[: max(word.earliest, 0)] = _NEVER
        steps: list[_Step] = []
        for phone, states in enumerate(word.phones):
            for state in states:
                ready = through(ready, state, phone, costs.preaspiration, steps)
        ready[max(word.latest + 1, 0) :] = _NEVER
        trails.append(_Trail(steps, np.where(omitting > ready, omitted_from, np.int32(-1)), []))
        ready = gap(np.maximum(ready, omitting), trails[-1].gap)
        endings.append(ready[-1])
    return _trace(trails, len(words) if to_the_end else int(np.argmax(endings)), frames)


def _trace(trails: Sequence[_Trail], count: int, frame: int) -> list[Placed]:
    placed = []
    while count:
        trail = trails[count - 1]
        frame = _back(trail.gap, frame, [])
        if trail.omitted_from[frame] >= 0:
            count = int(trail.omitted_from[frame])
            continue
        count -= 1
        placed.append(Placed(count, []))
        frame = _back(trail.steps, frame, placed[-1].states)
    return placed[::-1]


def _back(steps: Sequence[_Step], frame: int, states: list[tuple[int, int, int, int]]) -> int:
    for phone, state, lead, taken in reversed(steps):
        if taken is None or taken[frame]:
            first = int(lead[: max(frame - state.shortest, 0) + 1].argmax())
            states.insert(0, (phone, state.number, first, frame))
            frame = first
    return frame
