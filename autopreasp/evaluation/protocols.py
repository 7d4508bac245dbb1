"""The four ways to get a measurement for each label."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import chain

from autopreasp.corpus.agreement import Pair
from autopreasp.corpus.examples import LabelledSpeech, identity, load_examples, unmatched_pairs
from autopreasp.corpus.files import LabelledFile, read_folder
from autopreasp.corpus.notes import Notes
from autopreasp.corpus.options import Labelling
from autopreasp.corpus.truths import manual_tiers, tier_measurements
from autopreasp.detectors.registry import load_model, model_folder
from autopreasp.errors import InputError, option
from autopreasp.evaluation.result import Evaluation
from autopreasp.io.inputs import Paths, StrPath
from autopreasp.io.models import read_model
from autopreasp.measuring import detection
from autopreasp.measuring.channels import speaker_channels
from autopreasp.measuring.options import Options
from autopreasp.measuring.pipeline import checked_model
from autopreasp.measuring.progress import Progress, stage
from autopreasp.records import Measurement
from autopreasp.tiers.markings import Memory
from autopreasp.tiers.merge import Earlier, Phones, annotate
from autopreasp.training.card import known_speakers
from autopreasp.training.holdout import Split, cross_validate, speaker_folds, speakers_of
from autopreasp.training.kinds import Learner

_NO_CORRECTIONS = "changed or accepted by a person. Review some, or name the tier that holds your own labels ({})."


def of_model(inputs: Paths, labelling: Labelling, model: StrPath | None, progress: Progress | None) -> Evaluation:
    """The model's results are those of `measure`, down to its settling of overlaps between neighbours.

    With no model named, corrections are compared with the very values that they replaced.
    """
    folder = model_folder(model or "default")
    if labelling.any_measure:
        labelling = labelling.narrowed(load_model(folder).detector.measures)
    detector, version, _ = checked_model(Options(labelling.selection, model or "default"))

    def measure(file: LabelledFile) -> list[Measurement]:
        if model is None and file.labels.automatic is not None:
            return file.labels.automatic
        with file.load() as loaded:
            channels = speaker_channels(loaded.recording, file.labels.tokens, file.selection.channel)
            found = detection.detect(loaded.recording, file.labels.tokens, detector, channels)
        measurements = [measurement for consonant in found for measurement in consonant.measurements]
        markings = annotate(loaded.grid, Earlier({}, Memory()), measurements, file.selection, Phones)[1]
        return [marking.measurement for marking in markings]

    pairs, notes = _paired(inputs, labelling, measure, progress)
    heard = known_speakers(read_model(folder).card)
    versions = ", ".join(sorted({pair.estimate.model for pair in pairs} - {""})) or version
    return _result(f"The model {versions}, with {labelling.windows}", pairs, notes, labelling, heard)


def of_tier(inputs: Paths, labelling: Labelling, tier: str, progress: Progress | None) -> Evaluation:
    assert labelling.annotation
    manual = labelling.annotation
    second = replace(manual.with_usual_labels(), tier=tier, unmarked_absent=True)

    def read(file: LabelledFile) -> list[Measurement]:
        try:
            if manual_tiers(file.grid, tier) == manual_tiers(file.grid, manual.tier):
                raise InputError(f"tier {tier!r} is the manual tier itself. Name another ({option('against')}).")
            return tier_measurements(file.grid, second, file.labels.tokens, file.selection)
        except InputError as error:
            raise InputError(f"{file.source.textgrid}: {error}") from error

    pairs, notes = _paired(inputs, labelling, read, progress)
    # Nothing is searched for here, so no window can flatter.
    return _result(f"Tier {tier!r}", pairs, replace(notes, given_away=0), replace(labelling, paper_window=False), ())


def across_speakers(
    inputs: Paths, labelling: Labelling, learner: Learner, folds: int | None, progress: Progress | None
) -> Evaluation:
    corpus = _corpus(inputs, labelling, stage(progress, 0, 2))
    splits = speaker_folds(corpus.examples, folds)
    how = f"in {folds} folds of whole speakers" if folds else "leaving one speaker out"
    return _trained(how, learner, splits, corpus, labelling, set(), stage(progress, 1, 2))


def across_corpora(
    inputs: Paths, labelling: Labelling, learner: Learner, train_on: Paths, progress: Progress | None
) -> Evaluation:
    test = _corpus(inputs, labelling, stage(progress, 0, 3))
    training = _corpus(train_on, replace(labelling, textgrids=None), stage(progress, 1, 3))
    seen = set(map(identity, training.examples))
    if shared := [example.file for example in test.examples if identity(example) in seen]:
        raise InputError(f"{len(shared)} tokens are in both corpora, as in {shared[0]}. Take them out of one.")
    test.notes.failures |= {f"{name} (training)": message for name, message in training.notes.failures.items()}
    splits, heard = [Split(training.examples, test.examples)], set(speakers_of(training.examples))
    return _trained("on another corpus", learner, splits, test, labelling, heard, stage(progress, 2, 3))


def _trained(
    how: str,
    learner: Learner,
    splits: Sequence[Split],
    corpus: LabelledSpeech,
    labelling: Labelling,
    heard: set[str],
    progress: Progress | None,
) -> Evaluation:
    pairs = [*chain.from_iterable(cross_validate(learner, splits, progress)), *corpus.missed]
    title = f"A {learner.kind} model {'adapted' if learner.start else 'trained'} {how}, with {labelling.windows}"
    return _result(title, pairs, corpus.notes, labelling, heard | known_speakers(learner.start and learner.start.card))


def _paired(
    inputs: Paths, labelling: Labelling, measure: Callable[[LabelledFile], list[Measurement]], progress: Progress | None
) -> tuple[list[Pair], Notes]:
    def pair(file: LabelledFile) -> list[Pair]:
        found, pairs = {(each.token, each.measure): each for each in measure(file)}, []
        for truth in file.labels.truths:
            estimate = found.get((truth.token, truth.measure)) or truth.refused("it is not marked")
            pairs.append(Pair(file.source.name, file.speaker_of(truth.token), truth, estimate))
        return pairs + unmatched_pairs(file, labelling)

    pairs, notes = read_folder(inputs, labelling, pair, stage(progress, 0, 1))
    _refuse_unlabelled([pair.truth for pair in pairs], notes, labelling)
    return pairs, notes


def _corpus(inputs: Paths, labelling: Labelling, progress: Progress | None) -> LabelledSpeech:
    corpus = load_examples(inputs, labelling, progress)
    _refuse_unlabelled([example.truth for example in corpus.examples], corpus.notes, labelling)
    return corpus


def _refuse_unlabelled(truths: Sequence[Measurement], notes: Notes, labelling: Labelling) -> None:
    where = (
        f"labelled on tier {labelling.annotation.tier!r}."
        if labelling.annotation
        else _NO_CORRECTIONS.format(option("manual"))
    )
    measures = [truth.measure for truth in truths]
    for measure in labelling.narrowed(measures).selection.measures:
        if measure not in measures:
            raise InputError(f"No {measure} token is {where}{notes.why_so_few()}")


def _result(title: str, pairs: list[Pair], notes: Notes, labelling: Labelling, heard: Collection[str]) -> Evaluation:
    lines = notes.lines(unmatched_count_as="left out" if labelling.ignore_unmatched else "counted as misses")
    if not any(pair.truth.status == "present" for pair in pairs):
        lines.append(" ".join(["No token is labelled present.", *notes.unread()]))
    if labelling.annotation is None:
        lines.append(
            "These labels were not blind: they are corrections, made with the model's boundaries in view, and of "
            "tokens that may not be a random sample. For figures to publish, label a blind sample."
        )
    if negative := sum((p.truth.length() or 0) > 0 > (p.estimate.length() or 0) for p in pairs):
        lines.append(
            f"VOTs that are labelled positive and were measured as negative: {negative}. If your labels leave out "
            "voice in the closure, compare them with lag_ms in tokens.csv."
        )
    if labelling.paper_window:
        lines.append("These figures flatter: the paper's windows are cut from the labels, which no real use allows.")
    if known := sorted({pair.speaker for pair in pairs}.intersection(heard)):
        lines.append(f"These figures may flatter: the model was trained on speakers named {', '.join(known)}.")
    return Evaluation(title, sorted(pairs, key=lambda pair: (pair.file, pair.truth.token.phone)), lines, notes.failures)
