"""Hollis, Westbury and Lefsrud's Experiment 1, beside the paper: `python -m bench.hollis`."""

import argparse
import warnings

import pandas as pd

import affectcore as ac
from affectcore.validation import combine_estimates, split_half
from affectcore.validation.display import correlation
from bench.harness import BRYSBAERT, DATA, GOOGLE_NEWS, WARRINER, print_table

NORMS = ("valence", "arousal", "dominance", "concreteness")
LEXICONS = [DATA / "lexical/elp-items.csv.gz", DATA / "lexical/blp-rt.tsv"]
BLP = "lexical decision time"

# The paper's figures, in the order of NORMS.
TABLE_1 = {
    "r_training": (0.807, 0.623, 0.715, 0.835),
    "r_validation": (0.786, 0.611, 0.685, 0.829),
    "r_pooled": (0.799, 0.620, 0.704, 0.833),
}
WITH_LEXICAL_PREDICTORS = (0.801, 0.631, 0.708, 0.861)
SECOND_SETS = {
    "r": (0.872, 0.704, 0.723, 0.835),
    "r_human": (0.953, 0.759, 0.795, 0.918),
    "share": (0.9565, 0.9631, 0.9536, 0.9537),
}
# Human, then model.
TABLE_2 = {
    "ELP log frequency": ((0.188, 0.178), (0.031, 0.024), (0.170, 0.186), (0.137, 0.124)),
    "ELP length": ((-0.029, -0.037), (0.109, 0.094), (-0.040, -0.038), (-0.341, -0.337)),
    "ELP neighbourhood size": ((0.015, 0.009), (-0.094, -0.081), (0.034, 0.034), (0.208, 0.201)),
    "ELP decision time": ((-0.176, -0.174), (0.047, 0.072), (-0.179, -0.184), (-0.241, -0.211)),
    "ELP naming time": ((-0.122, -0.117), (0.053, 0.061), (-0.134, -0.130), (-0.238, -0.217)),
    BLP: ((-0.189, -0.177), (-0.048, -0.046), (-0.177, -0.187), (-0.067, -0.013)),
    "valence": (None, (-0.181, -0.274), (0.718, 0.733), (0.089, 0.103)),
    "arousal": ((-0.181, -0.212), None, (-0.176, -0.250), (-0.167, -0.177)),
    "dominance": ((0.718, 0.652), (-0.176, -0.279), None, (0.011, 0.031)),
    "concreteness": ((0.089, 0.110), (-0.167, -0.173), (0.011, 0.032), None),
}


def beside(ours: float, papers: float) -> str:
    return f"{correlation(ours)} ({correlation(papers)})"


def protocol(sets: list[pd.DataFrame], vectors: ac.Vectors, **options: bool):
    """The scores and the pooled models' estimates, for all four norms."""
    results = [split_half(ratings, vectors, **options) for ratings in sets]
    estimates = pd.concat([result.estimates for result in results], axis=1)
    return pd.concat([result.scores for result in results]), estimates


def table_1(scores: pd.DataFrame) -> None:
    print("Table 1. The pooled r is in-sample. Overfitting: training r against a refit on the")
    print("validation half, by Fisher's z.\n")
    rows = [
        [norm, f"{row.n_training + row.n_validation:,}", row.terms]
        + [beside(row[column], papers[place]) for column, papers in TABLE_1.items()]
        + [f"{correlation(row.r_refit)}, z = {row.z_refit:.2f}, p = {correlation(row.p_refit)}"]
        for place, (norm, row) in enumerate(scores.iterrows())
    ]
    print_table(["norm", "n", "terms", "training", "validation", "pooled", "refit"], rows)


def variants(clamped: pd.DataFrame, sets: list[pd.DataFrame], vectors: ac.Vectors) -> None:
    print("Logit against clamping (held-out half), and lexical predictors (pooled, with the")
    print("estimates' r with ELP log frequency, which the paper gives as .258 for valence).\n")
    logit, _ = protocol(sets, vectors, logit=True)
    lexical, estimates = protocol(sets, vectors, lexical=True)
    table = ac.validate(estimates, pd.concat(sets, axis=1), LEXICONS[0]).contamination
    rows = [
        [
            norm,
            correlation(clamped.r_validation[norm]),
            correlation(logit.r_validation[norm]),
            beside(lexical.r_pooled[norm], papers),
            correlation(table.estimate[norm, "ELP log frequency"]),
            correlation(table.human[norm, "ELP log frequency"]),
        ]
        for norm, papers in zip(NORMS, WITH_LEXICAL_PREDICTORS, strict=True)
    ]
    print_table(["norm", "clamped", "logit", "lexical", "with frequency", "human"], rows)


def second_sets(estimates: pd.DataFrame, human: pd.DataFrame) -> None:
    print("ANEW and MRC. The paper's shares do not follow from its formula; the last column is")
    print("what the formula makes of its correlations.\n")
    mrc = ac.read_ratings(DATA / "norms/mrc-concreteness.csv").set_axis(["concreteness"], axis=1)
    second = pd.concat([ac.read_ratings(DATA / "norms/anew-1999.txt"), mrc], axis=1)
    table = ac.validate(estimates, human, independent=second).agreement
    rows = []
    for place, (norm, row) in enumerate(table.iterrows()):
        r, r_human, share = (figures[place] for figures in SECOND_SETS.values())
        shares = [f"{row.share:.1%} ({share:.1%})", f"{r**2 / r_human**2:.1%}"]
        rows.append(
            [norm, f"{row.n:,.0f}", beside(row.r, r), beside(row.r_human, r_human), *shares]
        )
    print_table(["norm", "n", "estimates", "ratings", "attainable variance", "by formula"], rows)


def table_2(estimates: pd.DataFrame, human: pd.DataFrame) -> None:
    print("Table 2. `human` is over all rated words, as in the paper, whose vectors cover nearly")
    print("all. `model` is over the words with a vector here, so it is compared with `same words`.")
    print("* differs by the paper's Fisher z; + by the dependent test with Holm's adjustment.\n")
    # Any stand-in for the missing estimates will do: only the human column is read.
    everyone = ac.validate(human.fillna(0) ** 2, human, LEXICONS).contamination
    fisher, dependent = (
        ac.validate(estimates, human, LEXICONS, test=test).contamination
        for test in ("fisher", "dependent")
    )
    rows = []
    for place, norm in enumerate(NORMS):
        for variable, figures in TABLE_2.items():
            if papers := figures[place]:
                whole, ours = everyone.loc[norm, variable], dependent.loc[norm, variable]
                marks = "*" * bool(fisher.differs[norm, variable]) + "+" * bool(ours.differs)
                name = "BLP decision time" if variable == BLP else variable
                model = f"{beside(ours.estimate, papers[1])} {marks}"
                here = [f"{ours.n:,}", correlation(ours.human), model]
                rows.append([norm, name, f"{whole.n:,}", beside(whole.human, papers[0]), *here])
    print_table(["norm", "variable", "n", "human", "n here", "same words", "model"], rows)


def combining(ratings: pd.DataFrame, vectors: ac.Vectors) -> None:
    print(
        "Combining held-out estimates. The paper adds Recchia and Louwerse's norms, which are not"
    )
    print("at hand; our nearest-neighbour estimates stand in for them.\n")
    held_out = ac.cross_validate(ratings, vectors, ["stepwise", "knn"]).predictions
    table = combine_estimates({name: held_out[name] for name in ("stepwise", "knn")}, ratings)
    rows = [
        [
            norm,
            correlation(table.r_alone[norm, "stepwise"]),
            correlation(row.r_alone),
            beside(row.r_combined, papers),
            f"F(1, {row.df_left:.0f}) = {row.f:.0f}, p < {max(row.p, 0.001):.2g}",
        ]
        for (norm, row), papers in zip(
            table.xs("knn", level="added").iterrows(), (0.836, 0.655, 0.731), strict=True
        )
    ]
    print_table(["norm", "stepwise", "knn", "both", "test"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vectors", default=GOOGLE_NEWS)
    warnings.simplefilter("ignore", ac.Notice)
    vectors = ac.load_vectors(parser.parse_args().vectors)
    sets = [ac.read_ratings(WARRINER), ac.read_ratings(BRYSBAERT)]
    human = pd.concat(sets, axis=1)
    print("The paper's figures are in parentheses.\n")
    scores, estimates = protocol(sets, vectors)
    table_1(scores)
    second_sets(estimates, human)
    table_2(estimates, human)
    variants(scores, sets, vectors)
    combining(sets[0], vectors)


if __name__ == "__main__":
    main()
