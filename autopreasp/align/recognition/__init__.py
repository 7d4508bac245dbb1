"""Word and phone tiers for English audio that has no TextGrid: step 1 of Hansen, Gray and Kim (2010)."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from autopreasp.align import UNALIGNED, Alignment
from autopreasp.align.recognition import utterances
from autopreasp.align.recognition.transcripts import spoken_words, without_accents
from autopreasp.errors import InputError, option, require_extra
from autopreasp.io.sound import Recording
from autopreasp.records import Interval

if TYPE_CHECKING:
    from pocketsphinx import Decoder

    from autopreasp.align.recognition.sphinx import Fitted

LONGEST_ALIGNMENT = 600  # seconds; a transcript has no times, so its recording is searched in one piece
_MOST_WORDS_A_SECOND = 10
_LISTED = 30
# An aligner fits almost any text to any sound. True sentences scored above -68, even accented and in noise, and
# wrong ones under -73; for a word or two the scores overlap.
_WORST_FIT, _WORDS_TO_JUDGE = -72, 4


class EnglishAligner:
    """It aligns the text in ARPAbet, or recognises the speech if there is none. It takes no notice of a text's times.

    Each call has its own decoders, so no recording affects another.
    """

    def align(self, recording: Recording, passages: Sequence[Interval], channel: int | None = None) -> Alignment:
        require_extra("pocketsphinx", "asr", f"Speech recognition ({option('asr')})")
        from autopreasp.align.recognition import sphinx

        recording = recording if channel is None else recording.only(channel)
        text = "\n".join(passage.label for passage in passages)
        parts = list(_aligned(recording, text) if text.strip() else _recognised(recording))
        typed = {without_accents(word): word for word in re.findall(r"\w+", unicodedata.normalize("NFC", text).lower())}
        words = [word._replace(label=sphinx.spelling(word.label)) for part in parts for word in part.words]
        spelled = [word._replace(label=typed.get(word.label, word.label)) for word in words]
        return Alignment(spelled, [phone for part in parts for phone in part.phones])


def _recognised(recording: Recording) -> Iterator["Fitted"]:
    from autopreasp.align.recognition import sphinx

    recogniser, aligner = sphinx.recogniser(), sphinx.aligner()
    for audio in utterances.by_loudness(recording, sphinx.RATE):
        if words := sphinx.recognise(recogniser, audio):
            aligned = sphinx.align_phones(aligner, audio, [sphinx.spelling(word) for word in words])
            # Words with no phones give no tokens, and show the user which stretch was passed over.
            yield aligned or sphinx.Fitted([Interval(audio.start, audio.end, UNALIGNED)], [])


def _aligned(recording: Recording, transcript: str) -> Iterator["Fitted"]:
    from autopreasp.align.recognition import sphinx

    duration = recording.end - recording.start
    if duration > LONGEST_ALIGNMENT:
        raise InputError(
            f"{recording.name} lasts {duration / 60:.1f} minutes, and a transcript can be aligned to at most "
            f"{LONGEST_ALIGNMENT // 60}. Cut both into parts, or remove the transcript to have the speech recognised."
        )
    audio = recording.read(recording.start, recording.end, sphinx.RATE)
    if not utterances.may_be_speech(audio):
        raise InputError(f"{recording.name} has a transcript but holds no speech. Check that it is the right file.")
    aligner = sphinx.aligner(judging=True)
    entries = _entries(transcript, aligner, recording.name)
    words = sphinx.align_words(aligner, audio, entries) if len(entries) <= _MOST_WORDS_A_SECOND * duration + 1 else None
    if not words or utterances.speech_left_over(audio, words):
        raise _misfit(recording.name, "")
    for part, run in utterances.by_words(audio, words):
        aligned = sphinx.align_phones(aligner, part, [word.label for word in run])
        if not aligned or (len(run) >= _WORDS_TO_JUDGE and aligned.fit < _WORST_FIT):
            raise _misfit(recording.name, f" between {part.start:.1f} and {part.end:.1f} s")
        yield aligned


def _entries(transcript: str, aligner: "Decoder", name: str) -> list[str]:
    """The transcript's words, as entries of the aligner's dictionary."""
    words = spoken_words(transcript, aligner.lookup_word)
    if not words:
        raise InputError(f"The transcript of {name} holds no words. Type what is said, or remove it.")
    distinct = dict.fromkeys(words)
    if unknown := [spelling for spelling, phones in distinct if not phones and not aligner.lookup_word(spelling)]:
        more = f" and {len(unknown) - _LISTED} more" if len(unknown) > _LISTED else ""
        raise InputError(
            f"The transcript of {name} has words that the English dictionary lacks: {', '.join(unknown[:_LISTED])}"
            f"{more}. Write them out as spoken, or give their ARPAbet phones in braces, as in keck{{K EH K}}."
        )
    for spelling, phones in distinct:
        try:
            if phones:
                aligner.add_word(spelling + "{}", phones, update=False)
        except RuntimeError as error:
            raise InputError(
                f"The transcript of {name} gives {spelling!r} the phones {phones!r}, which are not all ARPAbet. "
                "Write them as CMUdict does, with spaces between them."
            ) from error
    return [spelling + "{}" if phones else spelling for spelling, phones in words]


def _misfit(name: str, where: str) -> InputError:
    return InputError(
        f"The transcript of {name} does not fit the sound{where}. Check that it holds just what is said, "
        "or remove it to have the speech recognised."
    )
