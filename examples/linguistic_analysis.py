"""The linguistic analysis of Sheena et al. (2017), section 5.3, on manual and automatic durations side by side.

CORPUS holds the labelled recordings. MEASUREMENTS are tables or results folders of `autopreasp measure`, made by a
model that was not trained on these speakers. Needs: pip install ".[stats]"
"""

import warnings
from pathlib import Path, PurePosixPath

import click
import pandas
from matplotlib.figure import Figure

import autopreasp
from autopreasp.corpus.files import LabelledFile, read_folder
from autopreasp.corpus.options import Labelling
from autopreasp.errors import require_extra
from autopreasp.evaluation.plots import scatter
from autopreasp.io.results import write_figure, write_frame
from autopreasp.tiers.runs import nearest
from autopreasp.tokens.tiers import named_tier

SCALES = {"raw": "ms", "normalised": "% of the word"}
SOURCES = ("manual", "automatic")
CLAIMS = {"p < t < k": ("t_minus_p", "k_minus_t"), "final > medial": ("final_minus_medial",)}
FEWEST_OF_A_VOWEL = 10


def manual_durations(corpus: Path, manual: str, vowel_tier: str | None) -> pandas.DataFrame:
    def rows(file: LabelledFile) -> list[dict[str, object]]:
        vowels = named_tier(file.grid, vowel_tier).labelled if vowel_tier else []
        return [
            {
                "stem": file.source.audio.stem,
                "speaker": file.speaker_of(token),
                "phone_start": round(token.phone.start, 6),
                "place": token.place,
                "vowel": (vowels[nearest(vowels, truth.start - 0.01)[1]] if vowels else token.previous).label.rstrip(
                    "012"
                ),
                "manual_raw": 1000 * truth.length(),
            }
            for truth in file.labels.truths
            if truth.status == "present" and (token := truth.token).manner == "stop"
        ]

    found, notes = read_folder(corpus, Labelling.of(manual=manual), rows)
    if not found:
        raise autopreasp.InputError(f"No stop has a pre-aspiration on tier {manual!r}.{notes.why_so_few()}")
    for message in notes.failures.values():
        click.echo(f"Passed over: {message}", err=True)
    return pandas.DataFrame(found)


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
    tokens = tokens[tokens.position.isin(["medial", "final"]) & (tokens.place != "")]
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
        scatter(axes, manual, automatic, unit)
        axes.set_title(title)
        tables[scale] = pandas.concat(effects)
    write_frame(pandas.concat(tables, names=["scale", "source", "term"]).reset_index(), out / "effects.csv")
    write_figure(figure, out / "correlations.png")


@click.command(help=__doc__)
@click.argument("corpus", type=Path)
@click.argument("measurements", nargs=-1, required=True)
@click.option("--out", type=Path, required=True, help="The folder for effects.csv and correlations.png.")
@click.option("--manual", default="manual", show_default=True, help="The tier that holds the labels.")
@click.option("--vowel-tier", help="A tier that names the vowel.  [default: the phone before the stop]")
@click.option("--men", default="", metavar="A,B", help="The male speakers. Without them, sex is left out.")
def main(corpus: Path, measurements: list[str], out: Path, manual: str, vowel_tier: str | None, men: str) -> None:
    try:
        require_extra("statsmodels", "stats", "This analysis")
        measured = pandas.concat(map(autopreasp.read_table, measurements))
        analyse(joined(manual_durations(corpus, manual, vowel_tier), measured, men.split(",")), out)
    except autopreasp.AutopreaspError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
