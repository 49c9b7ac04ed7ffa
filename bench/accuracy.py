"""The default method's held-out accuracy: `python -m bench.accuracy [PART ...]`.

Every figure is Pearson r on held-out words, with tuning inside the folds and no settings per set.
"""

import argparse
import warnings
from collections.abc import Iterable

import numpy as np
import pandas as pd

import affectcore as ac
from affectcore.model.defaults import MULTILINGUAL_VECTORS
from affectcore.vectors import as_source
from affectcore.words.lexical import LOG_FREQUENCY, lexical_covariates
from bench.harness import BRYSBAERT, DATA, GLOVE, GOOGLE_NEWS, WARRINER, print_table

MPNET = "hf:sentence-transformers/all-mpnet-base-v2"
SPANISH, DUTCH = DATA / "norms/stadthagen-2017.csv", DATA / "norms/moors-2013.csv"
AFFECT = ["valence", "arousal"]


def joined(values: Iterable[float], form: str = ".3f") -> str:
    return " / ".join(format(value, form).removeprefix("0") for value in values)


def cross_validated(ratings: object, vectors: object, **options: object) -> list[str]:
    scores = ac.cross_validate(ratings, vectors, ["gp"], **options).scores
    return [f"{scores['n'].iloc[0]:,}", joined(scores["r"])]


def with_glove(path: object) -> tuple[pd.DataFrame, ac.Vectors]:
    ratings = ac.read_ratings(path)
    vectors = ac.load_vectors(GLOVE, words=ratings.index)
    return ratings[vectors.embed(ratings.index).found], vectors


def tested(train: pd.DataFrame, test: pd.DataFrame, vectors: object) -> pd.Series:
    return ac.cross_validate(train, vectors, ["gp"], test=test).scores["r"]


def english() -> None:
    cases = [
        ("GoogleNews", GOOGLE_NEWS, ".85 / .66 / .74"),
        ("GloVe", GLOVE, ".865 / .672 / .75"),
        ("GloVe + all-mpnet-base-v2", [GLOVE, MPNET], ".885 / .70 / .772"),
    ]
    rows = [[name, *cross_validated(WARRINER, v), target] for name, v, target in cases]
    print_table(["Warriner, 10-fold", "Words", "Valence / arousal / dominance", "Target"], rows)


def sizes() -> None:
    concreteness, vectors = with_glove(BRYSBAERT)
    half = concreteness.sample(frac=0.5, random_state=0)
    rows = [["Concreteness, half held out", joined(tested(concreteness, half, vectors)), ".90"]]
    warriner, vectors = with_glove(WARRINER)
    valence = warriner[["valence"]]
    rests = (valence.sample(len(valence) - 500, random_state=seed) for seed in range(10))
    few = np.mean([tested(valence, rest, vectors) for rest in rests])
    rows.append(["Valence from 500 ratings, mean of 10 draws", joined([few]), ".77"])
    print_table(["GloVe", "r", "Target"], rows)


def translated_dutch() -> pd.DataFrame:
    """English estimates for the translations that Moors et al. give."""
    table = pd.read_csv(DUTCH, index_col="Words", keep_default_na=False)
    translations = table["Translation"].str.extract(r"^(?:to )?([\w-]*)")[0]
    estimates = ac.extend(WARRINER, GLOVE, translations, columns=AFFECT, folds=2)
    return estimates[AFFECT].set_axis(table.index)


def languages() -> None:
    encoder = as_source(MULTILINGUAL_VECTORS)
    rows = []
    for name, path, other in [("Spanish", SPANISH, DUTCH), ("Dutch", DUTCH, SPANISH)]:
        ratings = ac.read_ratings(path, AFFECT)
        abroad = ac.fit(WARRINER, encoder, columns=AFFECT, language="es", folds=2)
        transferred = abroad.predict(ratings.index)[AFFECT].corrwith(ratings)
        rows.append([name, "English ratings alone", joined(transferred)])
        for label, views, priors in [
            ("encoder", [encoder], None),
            ("+ spelling, English prior", [encoder, "spelling"], [WARRINER]),
            ("+ the other language's prior", [encoder, "spelling"], [WARRINER, other]),
        ]:
            rows.append([name, label, cross_validated(ratings, views, prior=priors)[1]])
    options = {"columns": AFFECT, "prior": [WARRINER, SPANISH], "evidence": translated_dutch()}
    scores = cross_validated(DUTCH, [encoder, "spelling"], **options)[1]
    rows.append(["Dutch", "+ evidence from English translations", scores])
    print_table(["Language", "10-fold", "Valence / arousal"], rows)


def intervals() -> None:
    warriner, vectors = with_glove(WARRINER)
    test = warriner.sample(frac=0.4, random_state=0)
    frequency = lexical_covariates(test.index)[LOG_FREQUENCY]
    rows = []
    for method in ("gp", "stepwise", "knn"):
        table = ac.fit(warriner.drop(test.index), vectors, method=method).predict(test.index)
        for norm in warriner:
            covered = test[norm].between(table[f"{norm}_low"], table[f"{norm}_high"])
            worst = [
                covered.groupby(pd.qcut(by.rank(method="first"), 5), observed=True).mean().min()
                for by in (table[norm], frequency)
            ]
            rows.append([method, norm, *(f"{share:.1%}" for share in (covered.mean(), *worst))])
    header = ["Method", "Norm", "Covered", "Worst fifth of estimates", "Worst fifth of frequency"]
    print_table(header, rows)


def uses() -> None:
    warriner, vectors = with_glove(WARRINER)
    suggested = ac.suggest(None, vectors, 250, words=warriner.index).index
    draws = [warriner.sample(250, random_state=seed).index for seed in range(10)]
    unchosen = warriner.drop(suggested.append(draws).unique())
    rows = [
        ["Suggested", joined(tested(warriner.loc[suggested], unchosen, vectors))],
        [
            "Random, mean of 10 draws",
            joined(np.mean([tested(warriner.loc[d], unchosen, vectors) for d in draws], axis=0)),
        ],
    ]
    print_table(["250 rated words", "Valence / arousal / dominance"], rows)

    spoiled = warriner[["valence"]].copy()
    flipped = spoiled.sample(frac=0.01, random_state=0).index
    spoiled.loc[flipped] = 10 - spoiled.loc[flipped]
    moved = flipped[(spoiled["valence"] - warriner["valence"])[flipped].abs() >= 3]
    top = ac.audit(spoiled, vectors).index[: len(spoiled) // 50]
    print(f"audit's top 2% holds {moved.isin(top).sum()} of the {len(moved)} that moved by 3+\n")


def regions() -> None:
    warriner, vectors = with_glove(WARRINER)
    methods = {
        "One process": "gp",
        "Four regions of half the words": ac.GPRegressor(max_exact=13_800),
    }
    scores = ac.cross_validate(warriner, vectors, methods).scores["r"]
    print_table(["GloVe, 10-fold", "r"], [[label, joined(scores[label])] for label in methods])


if __name__ == "__main__":
    parts = {part.__name__: part for part in (english, sizes, languages, intervals, uses, regions)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; default: all")
    warnings.simplefilter("ignore", ac.Notice)
    for name in parser.parse_args().parts or parts:
        parts[name]()
