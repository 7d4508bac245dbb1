"""The linguistic analysis of Sheena et al. (2017), section 5.3, on manual and automatic durations side by side.

CORPUS holds the labelled recordings. MEASUREMENTS are tables or results folders of `autopreasp measure`, made by a
model that was not trained on these speakers. Needs: autopreasp add stats
"""

import warnings
from importlib.util import find_spec
from pathlib import Path, PurePosixPath

import click
import pandas
import parselmouth
from matplotlib.figure import Figure
from parselmouth.praat import call

import autopreasp

SCALES = {"raw": "ms", "normalised": "% of the word"}
SOURCES = ("manual", "automatic")
CLAIMS = {"p < t < k": ("t_minus_p", "k_minus_t"), "final > medial": ("final_minus_medial",)}
FEWEST_OF_A_VOWEL = 10
PLACES = {"p": "labial", "t": "coronal", "k": "dorsal"}


def manual_durations(corpus: Path, manual: str, vowel_tier: str | None) -> pandas.DataFrame:
    evaluation = autopreasp.evaluate(corpus, manual=manual, ignore_unmatched=True)
    for message in evaluation.failures.values():
        click.echo(f"Passed over: {message}", err=True)
    tokens = evaluation.tokens()
    tokens = tokens.assign(place=tokens.phone.str.lower().map(PLACES)).query("manual_status == 'present'")
    tokens = tokens.dropna(subset="place").rename(columns={"manual_duration_ms": "manual_raw"})
    if tokens.empty:
        raise autopreasp.InputError(f"No /p t k/ has a pre-aspiration on tier {manual!r}.")
    places = zip(tokens.file, tokens.manual_start - 0.01, strict=True)
    return tokens.assign(
        stem=[PurePosixPath(file).stem for file in tokens.file],
        vowel=[label_before(corpus / file, vowel_tier, time) if vowel_tier else None for file, time in places],
    )[["stem", "speaker", "phone_start", "place", "vowel", "manual_raw"]]


def label_before(recording: Path, tier: str, time: float) -> str:
    """The label at a time or, in a gap, the last one before it."""
    grid = parselmouth.read(str(recording.with_suffix(".TextGrid")))
    names = [call(grid, "Get tier name", number + 1) for number in range(call(grid, "Get number of tiers"))]
    if tier not in names:
        raise autopreasp.InputError(f"The TextGrid of {recording} has no tier {tier!r}. Choose from: {names}.")
    intervals = range(call(grid, "Get interval at time", names.index(tier) + 1, time), 0, -1)
    labels = (call(grid, "Get label of interval", names.index(tier) + 1, number).strip() for number in intervals)
    return next(filter(None, labels), "")


def joined(manual: pandas.DataFrame, measured: pandas.DataFrame, men: list[str]) -> pandas.DataFrame:
    """A token that the model calls absent keeps its duration of zero; an unmeasurable one is dropped."""
    measured = measured[measured.measure == "preaspiration"]
    measured = measured.assign(stem=[PurePosixPath(file).stem for file in measured.file])
    tokens = manual.merge(measured, on=["speaker", "stem", "phone_start"]).rename(
        columns={"duration_ms": "automatic_raw"}
    )
    if tokens.duplicated(["speaker", "stem", "phone_start"]).any() or (tokens.person != "").any():
        raise autopreasp.InputError("Give each token once, as the model measured it and without corrections.")
    tokens = tokens.dropna(subset=["automatic_raw", "word_ms"])
    tokens = tokens[tokens.position.isin(["medial", "final"])]
    tokens = tokens.assign(vowel=tokens.vowel.fillna(tokens.previous).str.rstrip("012"))
    tokens = tokens[tokens.groupby("vowel").vowel.transform("size") >= FEWEST_OF_A_VOWEL]
    if tokens.speaker.nunique() < 2 or tokens.place.nunique() < 3 or tokens.position.nunique() < 2:
        raise autopreasp.InputError(
            f"Only {len(tokens)} tokens are both labelled and measured. The analysis needs several speakers, named "
            "by their folders, all three places, and both medial and final stops."
        )
    vowels = sorted(tokens.vowel.value_counts().index, key=lambda vowel: vowel not in ("a", "AE"))
    return tokens.assign(
        vowel=pandas.Categorical(tokens.vowel, vowels, ordered=True),  # the paper compares each with /a/
        **{f"{source}_normalised": 100 * tokens[f"{source}_raw"] / tokens.word_ms for source in SOURCES},
        # Coded as steps, each coefficient is the difference between two neighbouring places.
        t_minus_p=(tokens.place != "labial").astype(float),
        k_minus_t=(tokens.place == "dorsal").astype(float),
        final_minus_medial=(tokens.position == "final").astype(float),
        male_minus_female=tokens.speaker.isin(men).astype(float),
        word=tokens.word.str.casefold(),
    )


def mixed_model(tokens: pandas.DataFrame, response: str) -> pandas.DataFrame:
    """Fixed effects, with crossed random intercepts for speakers and words."""
    from statsmodels.formula.api import mixedlm
    from statsmodels.tools.sm_exceptions import ConvergenceWarning

    terms = [term for terms in CLAIMS.values() for term in terms]
    terms += ["male_minus_female"] if tokens.male_minus_female.nunique() > 1 else []
    # statsmodels crosses random effects as variance components of a single group.
    model = mixedlm(
        f"{response} ~ {' + '.join(terms)} + vowel",
        tokens,
        groups=[0] * len(tokens),
        re_formula="0",
        vc_formula={"speaker": "0 + C(speaker)", "word": "0 + C(word)"},
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # reported once, below
        fit = model.fit(method=["lbfgs", "powell"])
    if not fit.converged:
        click.echo(f"The model of {response} did not converge: do not rely on it.", err=True)
    return pandas.DataFrame({"estimate": fit.fe_params, "se": fit.bse_fe, "p": fit.pvalues[fit.fe_params.index]})


def verdict(effects: pandas.DataFrame, terms: tuple[str, ...]) -> str:
    rows = effects.loc[list(terms)]
    if (rows.estimate <= 0).any():
        return "does not hold"
    return "holds" if (rows.p < 0.05).all() else "points that way, but p ≥ 0.05"


def analyse(tokens: pandas.DataFrame, out: Path) -> None:
    print(
        f"{len(tokens)} tokens of {tokens.speaker.nunique()} speakers. Vowels are compared with {tokens.vowel.min()!r}."
    )
    figure, tables = Figure(figsize=(10, 4.8), layout="constrained"), {}
    for axes, (scale, unit) in zip(figure.subplots(1, 2), SCALES.items(), strict=True):
        effects = {source: mixed_model(tokens, f"{source}_{scale}") for source in SOURCES}
        manual, automatic = (tokens[f"{source}_{scale}"] for source in SOURCES)
        title = f"{scale.capitalize()} duration ({unit}): r = {manual.corr(automatic):.3f}"
        print(f"\n{title}\n{pandas.concat(effects, axis=1).round(4).to_string()}")
        for claim, terms in CLAIMS.items():
            print(f"{claim}: " + "; ".join(f"{source}: {verdict(effects[source], terms)}" for source in SOURCES))
        axes.scatter(manual, automatic, s=9, alpha=0.4, linewidths=0)
        axes.axline((0, 0), slope=1, color="black", linewidth=0.8)
        axes.set(title=title, xlabel=f"Manual ({unit})", ylabel=f"Automatic ({unit})")
        tables[scale] = pandas.concat(effects)
    out.mkdir(parents=True, exist_ok=True)
    pandas.concat(tables, names=["scale", "source", "term"]).round(6).to_csv(out / "effects.csv")
    figure.savefig(out / "correlations.png", dpi=130)


@click.command(help=__doc__)
@click.argument("corpus", type=Path)
@click.argument("measurements", nargs=-1, required=True)
@click.option("--out", type=Path, required=True, help="The folder for effects.csv and correlations.png.")
@click.option("--manual", default="manual", show_default=True, help="The tier that holds the labels.")
@click.option("--vowel-tier", help="A tier that names the vowel.  [default: the phone before the stop]")
@click.option("--men", default="", metavar="A,B", help="The male speakers. Without them, sex is left out.")
def main(corpus: Path, measurements: list[str], out: Path, manual: str, vowel_tier: str | None, men: str) -> None:
    if not find_spec("statsmodels"):
        raise click.ClickException("This analysis needs statsmodels. Run: autopreasp add stats")
    try:
        measured = pandas.concat(map(autopreasp.read_table, measurements))
        analyse(joined(manual_durations(corpus, manual, vowel_tier), measured, men.split(",")), out)
    except autopreasp.AutopreaspError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
