"""`autopreasp.evaluate`: a model, a way of training one, or a second tier, against a person's labels."""

from typing import Unpack

from autopreasp.corpus.options import LabelChoices, Labelling, output_folder
from autopreasp.errors import InputError, option
from autopreasp.evaluation import protocols
from autopreasp.evaluation.result import Evaluation
from autopreasp.io.inputs import Paths, StrPath
from autopreasp.measuring.progress import Progress
from autopreasp.training.kinds import Learner

__all__ = ["Evaluation", "evaluate"]


def evaluate(
    inputs: Paths,
    out: StrPath | None = None,
    *,
    model: StrPath | None = None,
    against: str | int | None = None,
    folds: int | None = None,
    leave_one_speaker_out: bool = False,
    train_on: Paths | None = None,
    start: StrPath | None = None,
    network: bool | None = None,
    seed: int = 0,
    progress: Progress | None = None,
    **choices: Unpack[LabelChoices],
) -> Evaluation:
    """Compare measurements with a person's labels, and write tables and plots to `out` if it is given.

    The labels are on the tier `manual`, or else they are the corrections of a results folder, which were not blind.

    Parameters
    ----------
    model
        The name or folder of a model to run as it is ("default"), or the kind to train afresh.
    against
        A second tier to compare, in place of a model.
    folds, leave_one_speaker_out, train_on
        Train afresh: in folds of whole speakers, once for each speaker, or on another corpus.
    start, network
        With one of those three, the model to adapt, and whether its network learns too; as in `train`.
    progress
        Called with the number of steps done and the number to do.

    docs/evaluating.md gives the other options and defines the figures. Raises `InputError` if there are no labels.
    """
    labelling = Labelling.of(**choices)
    if labelling.annotation is None and against is not None:
        raise InputError(f"Name the tier that holds your own labels ({option('manual')}).")
    trains = sum((folds is not None, leave_one_speaker_out, train_on is not None))
    if trains + (against is not None) > 1:
        raise InputError(
            f"Choose only one of {option('against')}, {option('folds')}, {option('leave_one_speaker_out')} and "
            f"{option('train_on')}."
        )
    if against is not None and model is not None:
        raise InputError(
            f"Compare either a tier ({option('against')}) or a model ({option('model')}) with your labels."
        )
    if start is not None and not trains:
        raise InputError(
            f"{option('start')} needs {option('folds')}, {option('leave_one_speaker_out')} or {option('train_on')}. To "
            f"run a model, use {option('model')}."
        )
    if folds is not None and folds < 2:
        raise InputError(f"Cross-validation needs at least 2 folds, not {folds}.")
    folder = None if out is None else output_folder(out)

    if against is not None:
        result = protocols.of_tier(inputs, labelling, str(against), progress)
    elif not trains:
        result = protocols.of_model(inputs, labelling, model, progress)
    else:
        learner = Learner.of(model, start, () if labelling.any_measure else labelling.selection.measures, seed, network)
        if labelling.any_measure:
            labelling = labelling.narrowed(learner.measures)
        if train_on is None:
            result = protocols.across_speakers(inputs, labelling, learner, folds, progress)
        else:
            result = protocols.across_corpora(inputs, labelling, learner, train_on, progress)
    if folder:
        result.save(folder)
    if progress:
        progress(100, 100)
    return result
