"""The aligner for any language. It works through a recording a minute at a time, so length costs no memory."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from autopreasp.align import Alignment, unaligned
from autopreasp.align.acoustic import AcousticModel
from autopreasp.align.languages import Language
from autopreasp.align.search import Candidate, Placed, Scores, place_words
from autopreasp.align.states import COUNT, SILENCE, is_stop, word_states
from autopreasp.features.mel import FRAME_MS
from autopreasp.io.sound import Recording
from autopreasp.records import Interval

_FRAME = FRAME_MS / 1000
_WINDOW, _UNSURE_END = 60.0, 15.0  # seconds; words at a window's end are placed again with the next
_WINDOW_PHONES = 1300  # more than anybody says in a window
_MOST_JUMPS = 8  # windows' worth of text that may have gone unspoken
_FOUND_AGAIN = 0.5  # the share of a window's speech that text from further on must account for
_LEAST_SPEECH = 5.0  # seconds in a window, for that share to mean anything
_SLACK, _SLACK_SHARE, _MOST_SLACK = 0.15, 0.25, 1.0  # seconds by which a passage's times may be off, by its length
_SHORTEST_OTHER_SPEECH = 1.0  # seconds
_SHORTEST_MARK = 0.02  # seconds
_FINAL_STOP = 0.15  # seconds
_DOUBTFUL_FIT = 1.0  # nats a frame: accented speech fits its text by about 0.7, and chance matches by about 1.1
_LEAST_EVIDENCE, _LONG_RUN = 40, 25  # nats, or words
_MOSTLY_FOUND, _FEW_RUNS = 0.9, 3
_MARKED_WORDS = 200


class _Word(NamedTuple):
    spelling: str
    phones: list[str]
    passage: Interval
    earliest: float
    latest: float


class _Found(NamedTuple):
    word: int
    phones: list[Interval]
    evidence: float  # in nats, that it is there and not some other speech


class UniversalAligner:
    def __init__(self, model: AcousticModel, language: Language) -> None:
        self._model, self._language = model, language

    def align(self, recording: Recording, passages: Sequence[Interval], channel: int | None = None) -> Alignment:
        words = []
        for passage in passages:
            slack = min(_SLACK + _SLACK_SHARE * (passage.end - passage.start), _MOST_SLACK)
            limits = passage._replace(label=""), passage.start - slack, passage.end + slack
            words += [_Word(spelling, phones, *limits) for spelling, phones in self._language.pronounce(passage.label)]
        walk = _Walk(self._model, recording, words)
        found = list(walk.through(channel))
        return _alignment(words, _trusted(found, len(words)), walk.speech, recording) if words else Alignment([], [])


class _Walk:
    def __init__(self, model: AcousticModel, recording: Recording, words: Sequence[_Word]) -> None:
        self.model, self.recording, self.words = model, recording, words
        self.phones_before = np.cumsum([0, *(len(word.phones) for word in words)])
        # Whether each frame is speech that lies within a passage.
        self.speech = np.zeros(round((recording.end - recording.start) / _FRAME) + 2, bool)

    def through(self, channel: int | None) -> Iterator[_Found]:
        words, recording = self.words, self.recording
        first, frame = 0, 0  # the next word, and where its window starts
        while first < len(words):
            frame = max(frame, int((words[first].earliest - recording.start) / _FRAME))
            start = recording.start + frame * _FRAME
            last_window = recording.end - start < _WINDOW + _UNSURE_END
            end = recording.end if last_window else start + _WINDOW
            if end - start < 2 * _FRAME:
                return
            channel, scores, placed = self._best_channel(channel, first, start, end, last_window)
            sure = scores.shape[1] if last_window else round((_WINDOW - _UNSURE_END) / _FRAME)
            kept = [word for word in placed if word.end <= sure]
            self.speech[frame : frame + scores.shape[1]] = self._is_speech(scores) & self._within(first, start, scores)
            for word in kept:
                yield _Found(
                    word.word, _phones(word, words[word.word].phones, start), _gain(scores, [word], _DOUBTFUL_FIT)
                )
            if last_window:
                return
            # The next window starts where a word does, or at least after the last one.
            following = min((word.start for word in placed[len(kept) :]), default=sure)
            frame += max(min(following, sure), kept[-1].end if kept else 1)
            first = kept[-1].word + 1 if kept else first
            first = bisect_right(words, recording.start + frame * _FRAME, lo=first, key=lambda word: word.latest)

    def _best_channel(
        self, channel: int | None, first: int, start: float, end: float, last_window: bool
    ) -> tuple[int | None, Scores, list[Placed]]:
        """Until a channel is chosen, each is tried; the one that fits the text best is kept."""
        tries = []
        for each in range(self.recording.channels) if channel is None else (channel,):
            scores = self.model.scores_of(self.recording, start, end, each)
            placed = self._placed(scores, first, start, last_window)
            tries.append((_gain(scores, placed, self.model.costs.other_speech), each, scores, placed))
        _, best, scores, placed = max(tries, key=lambda each: each[0])
        return (best if placed else channel), scores, placed

    def _placed(self, scores: Scores, first: int, start: float, last_window: bool) -> list[Placed]:
        """Where the next words account for little of the speech, the text may have a part that was not spoken."""
        speech = self._is_speech(scores).sum()
        placed, after = self._search(scores, first, start, last_window)
        if speech * _FRAME < _LEAST_SPEECH or _frames(placed) > _FOUND_AGAIN * speech:
            return placed
        for _ in range(_MOST_JUMPS):
            first = (first + after + 1) // 2
            if after >= len(self.words) or self.words[after].earliest > start:
                break
            further, after = self._search(scores, first, start, last_window, jumped=True)
            if _frames(further) > _FOUND_AGAIN * speech:
                return [
                    *(word for word in placed if word.end <= further[0].start and word.word < further[0].word),
                    *further,
                ]
        return placed

    def _search(
        self, scores: Scores, first: int, start: float, last_window: bool, *, jumped: bool = False
    ) -> tuple[list[Placed], int]:
        """The words found from `first` on, and the first word that was not tried."""
        end = start + scores.shape[1] * _FRAME
        most = _WINDOW_PHONES * max(1, (end - start) / _WINDOW)
        after = int(self.phones_before.searchsorted(self.phones_before[first] + most))
        after = max(min(after, bisect_left(self.words, end, lo=first, key=lambda word: word.earliest)), first + 1)
        candidates = [
            Candidate(
                word_states(word.phones), round((word.earliest - start) / _FRAME), round((word.latest - start) / _FRAME)
            )
            for word in self.words[first:after]
        ]
        placed = place_words(
            scores,
            candidates,
            self.model.costs,
            from_the_start=not jumped,
            to_the_end=last_window and after == len(self.words),
            elsewhere=~self._within(first, start, scores),
        )
        return [word._replace(word=first + word.word) for word in placed], after

    def _within(self, first: int, start: float, scores: Scores) -> np.ndarray:
        """Whether each frame lies in a passage. Between them, somebody else may be speaking."""
        within = np.zeros(scores.shape[1], bool)
        after = bisect_left(self.words, start + len(within) * _FRAME, lo=first, key=lambda word: word.passage.start)
        for passage in {word.passage for word in self.words[max(first - 1, 0) : after]}:
            within[max(round((passage.start - start) / _FRAME), 0) : max(round((passage.end - start) / _FRAME), 0)] = (
                True
            )
        return within

    def _is_speech(self, scores: Scores) -> np.ndarray:
        return scores[SILENCE] < -self.model.costs.other_speech


def _gain(scores: Scores, placed: Sequence[Placed], cost: float) -> float:
    """How much better the words fit than speech at `cost` a frame would."""
    states = (state for word in placed for state in word.states if state[1] < COUNT)
    return sum(float((scores[number, first:end] + cost).sum()) for _, number, first, end in states)


def _frames(placed: Sequence[Placed]) -> int:
    return sum(word.end - word.start for word in placed)


def _phones(word: Placed, labels: Sequence[str], start: float) -> list[Interval]:
    phones = []
    for index, own in groupby(word.states, key=lambda state: state[0]):
        states = list(own)
        times = (round(start + frame * _FRAME, 6) for frame in (states[0][2], states[-1][3]))
        phones.append(Interval(next(times), next(times), labels[index]))
    return phones


def _trusted(found: Sequence[_Found], count: int) -> list[_Found]:
    """Any speech holds a few words that fit by chance, so a run between omitted words needs evidence of its own."""
    runs = [[word for _, word in run] for _, run in groupby(enumerate(found), key=lambda pair: pair[1].word - pair[0])]
    if len(found) >= _MOSTLY_FOUND * count and len(runs) <= _FEW_RUNS:
        return list(found)
    return [
        word
        for run in runs
        if sum(each.evidence for each in run) > _LEAST_EVIDENCE or len(run) >= _LONG_RUN
        for word in run
    ]


def _with_last_closure(phones: list[Interval], following: float) -> list[Interval]:
    """An unreleased stop sounds just like the pause after it, so it is given a closure of the usual length."""
    last = phones[-1]
    if not is_stop(last.label):
        return phones
    return [*phones[:-1], last._replace(end=max(last.end, min(round(last.start + _FINAL_STOP, 6), following)))]


def _alignment(words: Sequence[_Word], found: Sequence[_Found], speech: np.ndarray, recording: Recording) -> Alignment:
    """Each gap that has words missing, or speech that the text lacks, is marked."""
    alignment, reached, expected = Alignment([], []), recording.start, 0
    for number, (index, phones, _) in enumerate((*found, _Found(len(words), [], 0))):
        start, missing = phones[0].start if phones else recording.end, words[expected:index]
        frames = np.flatnonzero(
            speech[round((reached - recording.start) / _FRAME) : round((start - recording.start) / _FRAME)]
        )
        if missing or len(frames) * _FRAME >= _SHORTEST_OTHER_SPEECH:
            first, last = reached, start
            if len(frames) and (frames[-1] - frames[0]) * _FRAME > _SHORTEST_MARK:
                first, last = (round(reached + frame * _FRAME, 6) for frame in (frames[0], frames[-1] + 1))
            if last - first < _SHORTEST_MARK and alignment.words:  # no room: it takes the end of the word before
                first = max(last - _SHORTEST_MARK / 2, alignment.words[-1].middle)
                alignment.words[-1] = alignment.words[-1]._replace(end=min(first, alignment.words[-1].end))
            last = max(last, first + _SHORTEST_MARK / 2)
            spellings = [word.spelling for word in missing[:_MARKED_WORDS]] + ["..."] * (len(missing) > _MARKED_WORDS)
            alignment.words.append(Interval(first, last, unaligned(spellings)))
        if phones:
            following = found[number + 1].phones[0].start if number + 1 < len(found) else recording.end
            phones = _with_last_closure(phones, following)
            alignment.words.append(Interval(start, phones[-1].end, words[index].spelling))
            alignment.phones.extend(phones)
            reached, expected = phones[-1].end, index + 1
    return alignment
