"""The tokens of one TextGrid, and a person's measurements of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from autopreasp.errors import InputError, option
from autopreasp.measuring.pipeline import read_back
from autopreasp.records import Grid, Interval, Measure, Measurement, Selection, Tier, Token
from autopreasp.tiers.layers import split_grid
from autopreasp.tiers.manual import Annotation, plain, read_manual
from autopreasp.tiers.markings import Memory, read_markings
from autopreasp.tiers.matching import match
from autopreasp.tiers.points import as_intervals
from autopreasp.tiers.runs import Run, find_runs
from autopreasp.tokens.find import find_tokens
from autopreasp.tokens.label_files import label_sets
from autopreasp.tokens.tiers import named_tier, speaker_of

PAPER_BEFORE, PAPER_AFTER = 0.05, 0.06  # seconds around the label


@dataclass
class Labels:
    tokens: list[Token] = field(default_factory=list)  # all that `measure` would take, labelled or not
    truths: list[Measurement] = field(default_factory=list)
    unmatched: list[Measurement] = field(default_factory=list)  # marks near no token, each on a token made for it
    contradictory: list[Token] = field(default_factory=list)
    automatic: list[Measurement] | None = None  # what the corrections replaced, if that is remembered


def corrections(grid: Grid, selection: Selection, memory: Memory | None = None) -> Labels:
    """The tokens on autopreasp's own tiers that a person changed or accepted."""
    labels, replaced = Labels(), []
    markings, unreadable = read_back(*split_grid(grid), selection, memory, moved=True)
    if unreadable:
        raise InputError(unreadable)
    chosen = (
        find_tokens(split_grid(grid)[0], selection, label_sets(selection.labels)).tokens if selection.consonants else []
    )
    phones = {token.phone for token in chosen}
    for found, automatic, *_ in markings:
        token = replace(found.token, measures=(found.measure,))
        if (
            not found.person
            or found.measure not in selection.measures
            or (selection.consonants and token.phone not in phones)
        ):
            continue
        if found.status != "unmeasurable":
            labels.truths.append(found.on(token))
            replaced += [automatic.on(token)] if automatic else []
        elif found.review and found.person == "changed":  # the intervals and the status do not fit together
            labels.contradictory.append(token)
    labels.tokens = list(dict.fromkeys(truth.token for truth in labels.truths))
    labels.automatic = replaced if memory else None
    return labels


def has_tier(grid: Grid, name: str) -> bool:
    return name.isdecimal() or any(f" - {plain(tier.name)}".endswith(f" - {plain(name)}") for tier in grid.tiers)


def manual_tiers(grid: Grid, name: str) -> dict[str, Tier]:
    """By speaker, as in `Anna - manual`; a tier for everyone is under the empty name."""
    own = [tier for tier in grid.tiers if plain(tier.name).endswith(f" - {plain(name)}")]
    tiers = own or [named_tier(grid, name, points=True)]
    return {tier.name.rpartition(" - ")[0].strip(): as_intervals(grid, tier) if tier.points else tier for tier in tiers}


def manual_labels(grid: Grid, selection: Selection, annotation: Annotation) -> Labels:
    tiers = manual_tiers(grid, annotation.tier)
    chosen = selection.windows or selection.tier
    if chosen is not None and named_tier(grid, chosen) in tiers.values():
        raise InputError(
            f"tier {chosen!r} cannot give both the labels and the tokens, which would give the answer away. "
            f"Name another tier, or use the paper's protocol ({option('paper_window')})."
        )
    users, sets = split_grid(grid)[0], label_sets(selection.labels)
    labels = Labels(find_tokens(users, selection, sets).tokens)
    # The marks of a consonant that is not selected must go to it, not to a neighbour or to the unmatched.
    others = find_tokens(users, replace(selection, consonants=()), sets).tokens if selection.consonants else []
    selected = set(labels.tokens)
    taken = {(token.speaker, token.phone) for token in selected}
    others = [token for token in others if (token.speaker, token.phone) not in taken]
    for speaker, tier in tiers.items():
        tokens = [token for token in dict.fromkeys([*labels.tokens, *others]) if _speaks(speaker, token)]
        for measure in selection.measures:
            found = read_manual(tier, annotation, tokens, measure)
            labels.truths += [truth for truth in found.measurements if truth.token in selected]
            labels.contradictory += [token for token in found.contradicted if token in selected]
            labels.unmatched += [_on_own_token(run, measure, speaker) for run in found.strays]
    return labels


def paper_labels(grid: Grid, selection: Selection, annotation: Annotation) -> Labels:
    """The protocol of Sheena et al. (2017): a window around each label. Phones serve only to choose consonants."""
    if selection.consonants or selection.tier is not None:
        labels = manual_labels(grid, selection, annotation)
    else:
        labels = Labels()
        for tier in manual_tiers(grid, annotation.tier).values():
            for measure in selection.measures:
                runs = find_runs(tier.intervals, annotation.role_of, measure)
                labels.truths += [_on_own_token(run, measure, speaker_of(grid, tier).name) for run in runs]
    labels.truths = [_in_paper_window(truth, grid) for truth in labels.truths if truth.status == "present"]
    labels.tokens = [truth.token for truth in labels.truths]
    return labels


def _in_paper_window(truth: Measurement, grid: Grid) -> Measurement:
    assert truth.start is not None and truth.end is not None
    first, last = sorted((truth.start, truth.end))
    window = Interval(max(first - PAPER_BEFORE, grid.start), min(last + PAPER_AFTER, grid.end), truth.token.phone.label)
    return truth.on(replace(truth.token, measures=(truth.measure,), phone=window, is_window=True))


def tier_measurements(
    grid: Grid, annotation: Annotation, tokens: Sequence[Token], selection: Selection
) -> list[Measurement]:
    """What a second tier says of the tokens. On autopreasp's own, the statuses count too."""
    tiers = manual_tiers(grid, annotation.tier)
    users, layers = split_grid(grid)
    if not any(tier in users.tiers for tier in tiers.values()):
        standing = []
        for (speaker, _), pairs in read_markings(layers, Memory()).items():
            markings = [marking for _, marking in pairs]
            matched = match(markings, [token for token in tokens if token.speaker == speaker], {})
            standing += [markings[index].measurement.on(token) for index, token in matched.items()]
        return standing
    found = []
    for speaker, tier in tiers.items():
        own = [token for token in tokens if _speaks(speaker, token)]
        found += [
            each for measure in selection.measures for each in read_manual(tier, annotation, own, measure).measurements
        ]
    return found


def _speaks(speaker: str, token: Token) -> bool:
    return not speaker or token.speaker in (speaker, "")


def _on_own_token(run: Run, measure: Measure, speaker: str) -> Measurement:
    place = Interval(run.intervals[0].start, run.intervals[-1].end)
    vot = measure == "vot"
    return run.measurement(Token((measure,), place, speaker=speaker, after_sonorant=not vot, before_vowel=vot), measure)
