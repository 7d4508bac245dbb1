"""Making the word and phone tiers that a recording lacks."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from autopreasp.align import UNALIGNED, Aligner, tier_of
from autopreasp.errors import InputError, in_file, option
from autopreasp.io.sound import Recording
from autopreasp.io.text import read_text
from autopreasp.measuring.channels import channel_index
from autopreasp.measuring.options import Options
from autopreasp.records import Grid, Interval
from autopreasp.tokens.labels import is_pause
from autopreasp.tokens.texts import find_texts

LARGEST_TRANSCRIPT_MB = 5  # about 80 hours of speech


def aligner_for(options: Options) -> Aligner:
    if options.language is None:
        from autopreasp.align.recognition import EnglishAligner

        return EnglishAligner()
    from autopreasp.align.acoustic import shipped_model
    from autopreasp.align.languages import language_named
    from autopreasp.align.universal import UniversalAligner

    return UniversalAligner(shipped_model(), language_named(options.language))


def with_aligned_tiers(
    recording: Recording, grid: Grid, transcript: Path | str | None, options: Options, origin: str
) -> Grid:
    """The text is what the user typed, or else that of the tiers, or else that of the file beside the sound."""
    with in_file(origin):
        texts = {} if isinstance(transcript, str) else find_texts(grid, options.selection.word_tier)
    start, end = options.selection.between or (recording.start, recording.end)
    passages: dict[str, Sequence[Interval]] = {
        speaker: [
            passage
            for passage in tier.labelled
            if passage.end > start and passage.start < end and not is_pause(passage.label)
        ]
        for speaker, tier in texts.items()
    }
    if not passages:
        text = (
            read_text(transcript, "transcript", LARGEST_TRANSCRIPT_MB) if isinstance(transcript, Path) else transcript
        )
        if options.language is not None and not (text or "").strip():
            raise InputError(
                f"{recording.name} has no text to align. Put it in a .txt file of the same name or on a tier, "
                f"or type it ({option('transcript')})."
            )
        typed = isinstance(transcript, str) and options.language is not None
        passages = {"": [Interval(*((start, end) if typed else (recording.start, recording.end)), text or "")]}

    aligner, tiers, taken = aligner_for(options), list(grid.tiers), {tier.name.casefold() for tier in grid.tiers}
    heard = False
    for speaker, own in passages.items():
        alignment = aligner.align(recording, own, channel_index(recording, options.selection.channel))
        heard |= bool(alignment.phones)
        for kind, intervals in zip(("words", "phones"), alignment, strict=True):
            names = [f"{speaker} - {name}" if speaker else name for name in (kind, f"aligned {kind}")]
            tiers.append(tier_of(names[names[0].casefold() in taken], intervals, grid.start, grid.end))
    if options.language is not None and not heard:
        raise InputError(
            f"The text of {recording.name} does not fit its sound. Check that the two belong together, "
            f"and the language ({option('language')})."
        )
    return replace(grid, tiers=tuple(tiers))


def unaligned_counts(grid: Grid) -> dict[str, int]:
    opening = UNALIGNED.removesuffix(">")
    marks = [label for tier in grid.tiers for _, _, label in tier.intervals if label.startswith(opening)]
    return {"stretches": len(marks), "words": sum(len(label.split()) - 1 for label in marks)} if marks else {}
