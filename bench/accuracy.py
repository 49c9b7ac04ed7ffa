"""The default method's held-out accuracy: `python -m bench.accuracy [PART ...]`.

Every figure is Pearson r on held-out words, with tuning inside the folds and no settings per set.
Folds are drawn at random, as in the papers that we compare with, unless a row says otherwise.
"""

import numpy as np
import pandas as pd

import affectcore as ac
from affectcore.model.cross_fitting import Design, cross_fit
from affectcore.model.fitting import prepare
from affectcore.model.settings import Settings
from bench.harness import (
    BRYSBAERT,
    DATA,
    DICTIONARIES,
    DUTCH,
    GLOVE,
    GOOGLE_NEWS,
    POLISH,
    SPANISH,
    WARRINER,
    joined,
    print_table,
    run_parts,
)

AFFECT, VAD = ["valence", "arousal"], ["valence", "arousal", "dominance"]
GLASGOW = DATA / "norms/glasgow-2019.csv"


def held_out(ratings, vectors=None, tested=None, **options):
    """r in ten random folds, or on the words `tested` after a fit to all the others."""
    settings = Settings(vectors, **options)
    training = prepare(settings.read(ratings), settings)
    words = training.items.index
    design = Design.in_folds(np.random.default_rng(0).permutation(len(words)) % 10)
    if tested is not None:
        design = Design([(~words.isin(tested), words.isin(tested))])
    estimates = cross_fit(training, settings, design, np.empty((len(words), 0)))[0].mean
    return pd.DataFrame(estimates).corrwith(pd.DataFrame(training.problem.ratings))


def peer(language, norms, path):
    """Plisiecki and Sobieszek's test words, and their transformer's r with the same ratings."""
    table = pd.read_csv(DATA / f"peers/plisiecki-{language}.csv", keep_default_na=False)
    theirs = table.groupby("word")[norms].mean()
    return theirs.index, theirs.corrwith(ac.read_ratings(path, norms))


def english():
    rows = [
        [name, joined(held_out(WARRINER, vectors, prior=prior))]
        for name, vectors, prior in [
            ("The default encoder", None, None),
            ("The default, with its prior", None, "auto"),
            ("GloVe", GLOVE, None),
            ("GoogleNews", GOOGLE_NEWS, None),
        ]
    ]
    rows.append(["The default, with families in one fold", joined(ac.fit(WARRINER).scores["r"])])
    print_table(["Warriner", "Valence / arousal / dominance"], rows)


def best():
    cases = {"best": "best", "best and GloVe": ["best", GLOVE]}
    rows = [[name, joined(held_out(WARRINER, v, prior=None))] for name, v in cases.items()]
    print_table(["Warriner, without a prior", "Valence / arousal / dominance"], rows)


def concreteness(cases=(("The default encoder", None),)):
    tenth = ac.read_ratings(BRYSBAERT).sample(frac=0.1, random_state=0).index
    rows = [[name, joined(held_out(BRYSBAERT, v, tenth, prior=None))] for name, v in cases]
    print_table(["Brysbaert, a tenth held out", "Concreteness"], rows)


def concreteness_best():
    concreteness([("best and GloVe", ["best", GLOVE])])


def peers():
    words, theirs = peer("english", VAD, WARRINER)
    rows = [["Warriner's test words", joined(held_out(WARRINER, tested=words)), joined(theirs)]]
    norms = ["valence", "arousal", "concreteness"]
    glasgow = ac.read_ratings(GLASGOW, norms)
    gpt4 = pd.read_csv(DATA / "peers/gpt4-glasgow-senses.csv", index_col="word")
    senses = glasgow.loc[glasgow.index.intersection(gpt4.index)]
    ours = ac.cross_validate(glasgow.drop(senses.index), test=senses).scores["r"]
    theirs = gpt4.rename(columns=str.lower)[norms].corrwith(senses)
    rows.append([f"Glasgow's {len(senses)} senses", joined(ours), joined(theirs)])
    print_table(["Words", "The default", "The peer"], rows)


def few():
    warriner = ac.read_ratings(WARRINER)
    pool = warriner[~warriner.index.isin(ac.read_ratings("glasgow").index)]
    iconicity = ac.read_ratings(DATA / "norms/winter-2024.csv", "rating")

    def mean_r(table, count, prior, draws=20):
        rs = []
        for seed in range(draws):
            drawn = table.sample(count + 2000, random_state=seed)
            model = ac.fit(drawn[:count], prior=prior, folds=2)
            rs.append(model.predict(drawn.index[count:])[model.norms].corrwith(drawn[count:]))
        return joined(np.mean(rs, axis=0))

    cases = [("Warriner", pool, n) for n in (50, 200, 500)] + [
        ("Valence alone", pool[["valence"]], n) for n in (50, 200)
    ]
    cases += [("Iconicity", iconicity, n) for n in (50, 200, 2000)]
    rows = [[name, n, *(mean_r(t, n, prior) for prior in (None, "auto"))] for name, t, n in cases]
    print_table(["Mean of 20 draws", "Ratings", "Without the prior", "With it"], rows)


def languages():
    rows = [["Spanish", "The default", joined(held_out(SPANISH)), "", ""]]
    for name, path, code in [("Dutch", DUTCH, "nld"), ("Polish", POLISH, "pol")]:
        words, theirs = peer(name.lower(), AFFECT, path)
        dictionary = DICTIONARIES / f"freedict-{code}-eng.index"
        for label, options in [
            ("The default", {}),
            ("With FreeDict", {"glosses": dictionary}),
            (
                "And best, with Warriner as a prior",
                {"glosses": dictionary, "vectors": "best", "prior": ["auto", WARRINER]},
            ),
        ]:
            rs = [
                joined(held_out(path, tested=t, columns=AFFECT, **options)) for t in (None, words)
            ]
            rows.append([name, label, *rs, joined(theirs)])
    print_table(
        ["Language", "Options", "Valence / arousal", "On the peer's test words", "The peer"], rows
    )


def pooling():
    model, glasgow = ac.fit(WARRINER), ac.read_ratings("glasgow", VAD)
    unaided = ac.fit(WARRINER, prior=None)  # The default prior has learned from Glasgow's raters.
    tables = {
        "Ratings": model.ratings.means,
        "Pooled": model.pooled,
        "Pooled, no prior": unaided.pooled,
    }
    rows = [[name, joined(table.corrwith(glasgow))] for name, table in tables.items()]
    rows.append(["Raters that an estimate is worth", joined(unaided.pooling.worth.values(), ".0f")])
    print_table(["Warriner against Glasgow", "Valence / arousal / dominance"], rows)


def uses():
    warriner = ac.read_ratings(WARRINER)
    suggested = ac.suggest(n=250, words=warriner.index).index
    draws = [warriner.sample(250, random_state=seed).index for seed in range(5)]
    rest = warriner.drop(suggested.append(draws).unique()).sample(4000, random_state=0)
    rs = [
        ac.cross_validate(warriner.loc[words], test=rest, prior=None).scores["r"]
        for words in [suggested, *draws]
    ]
    rows = [["Suggested", joined(rs[0])], ["Random, mean of 5 draws", joined(np.mean(rs[1:], 0))]]
    print_table(["250 rated words, without a prior", "Valence / arousal / dominance"], rows)

    spoiled = warriner[["valence"]].copy()
    flipped = spoiled.sample(frac=0.01, random_state=0).index
    spoiled.loc[flipped] = 10 - spoiled.loc[flipped]
    moved = flipped[(spoiled["valence"] - warriner["valence"])[flipped].abs() >= 3]
    top = ac.audit(spoiled).index[: len(spoiled) // 50]
    print(f"audit's top 2% holds {moved.isin(top).sum()} of the {len(moved)} that moved by 3+\n")


def regions():
    methods = {"One process": "gp", "Regions of half the words": ac.GPRegressor(max_exact=13_800)}
    scores = ac.cross_validate(WARRINER, GLOVE, methods).scores["r"]
    print_table(["GloVe", "r"], [[label, joined(scores[label])] for label in methods])


if __name__ == "__main__":
    parts = english, best, concreteness, concreteness_best, peers, few, languages, pooling
    run_parts(__doc__, *parts, uses, regions)
