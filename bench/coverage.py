"""Whether a model's claims hold on new words: `python -m bench.coverage [PART ...]`."""

import numpy as np
import pandas as pd

import affectcore as ac
from affectcore.words.items import Items
from affectcore.words.kinds import Kind
from affectcore.words.lexical import log_frequency
from bench.harness import (
    BRYSBAERT,
    DATA,
    DUTCH,
    POLISH,
    SPANISH,
    WARRINER,
    joined,
    print_table,
    run_parts,
)

AFFECT = ["valence", "arousal"]


def inside(table, human):
    return pd.DataFrame({n: human[n].between(table[f"{n}_low"], table[f"{n}_high"]) for n in human})


def shares(model, human):
    return joined(inside(model.predict(human.index), human).mean(), ".1%")


def familiar():
    warriner = ac.read_ratings(WARRINER)
    test, rows = warriner.sample(frac=0.4, random_state=0), []
    for method in ("gp", "ridge", "knn"):
        table = ac.fit(warriner.drop(test.index), method=method).predict(test.index)
        covered = inside(table, test)
        bands = [table[list(test)], test * 0 + log_frequency(test.index.tolist(), "en")[:, None]]
        worst = [
            [covered[n].groupby(pd.qcut(by[n].rank(method="first"), 5)).mean().min() for n in test]
            for by in bands
        ]
        rows.append([method, *(joined(each, ".1%") for each in (covered.mean(), *worst))])
    print_table(["Method", "Covered", "Worst fifth of estimates", "Worst fifth of frequency"], rows)


def unfamiliar():
    brysbaert = ac.read_ratings(BRYSBAERT)
    kinds = Items.of(brysbaert.index, "en").kinds
    is_phrase, is_function = brysbaert.index.str.contains(" "), kinds == Kind.FUNCTION_WORD
    model = ac.fit(brysbaert[~is_phrase & ~is_function].sample(15_000, random_state=0))
    rows = [
        ["Brysbaert's single words", "its two-word entries", shares(model, brysbaert[is_phrase])],
        ["", "its function words", shares(model, brysbaert[is_function])],
    ]
    muraki = ac.read_ratings(DATA / "norms/muraki-2023.csv").set_axis(["concreteness"], axis=1)
    muraki = muraki.drop(brysbaert.index, errors="ignore").dropna().sample(2000, random_state=0)
    rows.append(["", "Muraki's expressions", shares(model, muraki)])

    kuperman = ac.read_ratings(
        DATA / "norms/kuperman-2012.csv", ["Rating.Mean", "Freq_pm"]
    ).dropna()
    ages = kuperman.sort_values("Freq_pm", kind="stable")[["Rating.Mean"]]
    model = ac.fit(ages[len(ages) // 2 :])
    rows.append(
        ["Kuperman's commoner half", "its rarest tenth", shares(model, ages[: len(ages) // 10])]
    )
    warriner = ac.read_ratings(WARRINER)
    zipf = log_frequency(warriner.index.tolist(), "en")
    model, rare = ac.fit(warriner[zipf > 4].sample(300, random_state=0)), warriner[zipf < 3]
    rows.append(["300 of Warriner's common words", "its rare ones", shares(model, rare)])
    print_table(["Fitted to", "Tested on", "Inside the 90% interval"], rows)


def languages():
    rows = []
    for source in WARRINER, "glasgow":
        for code, path, top in [("es", SPANISH, 9), ("nl", DUTCH, 7), ("pl", POLISH, 9)]:
            model = ac.fit(source, columns=AFFECT, language=code, folds=3)
            human = 1 + (ac.read_ratings(path, AFFECT) - 1) * 8 / (top - 1)
            table = model.predict(human.index)
            widths = [(table[f"{n}_high"] - table[f"{n}_low"]).mean() for n in AFFECT]
            figures = (
                joined(table[AFFECT].corrwith(human)),
                shares(model, human),
                joined(widths, ".1f"),
            )
            rows.append([model.ratings.name, code, *figures])
    print_table(["Ratings", "Words", "r", "Inside the 90% interval", "Width"], rows)


def few():
    warriner, rows = ac.read_ratings(WARRINER, "valence"), []
    for prior in "auto", None:
        for count in 10, 20, 50, 100:
            results = []
            for seed in range(3000 // (count + 10)):
                drawn = warriner.sample(count + 500, random_state=seed)
                model, new = ac.fit(drawn[:count], prior=prior), drawn[count:]
                table, (r, low, high) = (
                    model.predict(new.index),
                    model.scores[["r", "r_low", "r_high"]].iloc[0],
                )
                true = table["valence"].corr(new["valence"])
                results.append([r, true, low <= true <= high, inside(table, new).mean().item()])
            means = np.mean(results, axis=0)
            rows.append([prior, count, joined(means[:2]), *(f"{share:.0%}" for share in means[2:])])
    header = ["Prior", "Ratings", "r, reported / on new words", "r inside its CI", "Coverage"]
    print_table(header, rows)


if __name__ == "__main__":
    run_parts(__doc__, familiar, unfamiliar, languages, few)
