"""How well `aggregate` does on published raw ratings and on simulated studies.

Run `python -m bench.raters`.
"""

import warnings

import numpy as np
import pandas as pd

from affectcore import Notice
from affectcore.ratings.aggregation import aggregate
from bench.harness import DATA, print_table

TRIALS = DATA / "trials"
KINDS = ("random", "constant", "reversed", "fast")


def simulated_study(
    seed: int, words: int, seen: float = 1, noise: float = 1.5, raters: int = 25
) -> pd.DataFrame:
    """Trials on 1-9. Raters 0 to 3 are the four `KINDS`; the others differ in bias and care."""
    random = np.random.default_rng(seed)
    values = 5 + random.normal(0, 1.3, (words, 1)) * random.normal(1, 0.2, raters)
    values += random.normal(0, 0.5, raters)
    values += random.normal(0, noise, values.shape) * random.lognormal(0, 0.2, raters)
    values = values.round().clip(1, 9)
    values[:, 0] = random.integers(1, 10, words)
    values[:, 1] = random.integers(1, 10)
    values[:, 2] = 10 - values[:, 2]
    pace = random.lognormal(np.log(1800), 0.3, raters)
    pace[3] = 300
    rater, word = np.nonzero(random.random((raters, words)) < seen)
    return pd.DataFrame(
        {
            "participant": rater,
            "word": [f"w{number}" for number in word],
            "rating": values[word, rater],
            "rt": pace[rater] * random.lognormal(0, 0.4, len(rater)),
        }
    )


def screening(studies: int = 200) -> None:
    rows = []
    for words, seen, noise in [
        (200, 1, 1.5), (50, 1, 1.5), (200, 0.5, 1.5), (200, 0.3, 1.5), (100, 0.3, 1.5),
        (200, 1, 2.5), (12, 1, 1.5),
    ]:  # fmt: skip
        trials = (simulated_study(seed, words, seen, noise) for seed in range(studies))
        tables = [aggregate(each, scale=(1, 9)).raters for each in trials]
        excluded = pd.concat([table["excluded"] for table in tables], axis=1).mean(axis=1)
        found = excluded[["0", "1", "2", "3"]]
        r = np.median([table["r"].median() for table in tables])
        shares = [*found, found.mean(), excluded.drop(found.index).mean()]
        rows.append([words, f"{seen:.0%}", f"{r:.2f}", *(f"{share:.1%}" for share in shares)])
    print_table(["Words", "Seen", "Typical r", *KINDS, "Bad found", "Good lost"], rows)


def coverage(studies: int = 300) -> None:
    """How often the 95% interval holds the true ICC(2,1), with and without empty cells."""
    rows = []
    for seen in (1, 0.3):
        hits = 0
        for seed in range(studies):
            random = np.random.default_rng(seed)
            values = random.normal(size=(100, 1)) + random.normal(0, 0.5, 25)
            values = values + random.normal(0, 1.2, values.shape)
            values[random.random(values.shape) > seen] = np.nan
            table = pd.DataFrame(values).add_prefix("rater").rename(index="w{}".format)
            study = aggregate(table.rename_axis("word"), keep_all=True)
            _, low, high = study.icc.loc["rating", "ICC2"]
            hits += low < 1 / (1 + 0.5**2 + 1.2**2) < high
        rows.append([f"{seen:.0%}", f"{hits / studies:.1%}"])
    print_table(["Seen", "95% intervals that hold the true ICC"], rows)


def _halves(lists: list[pd.DataFrame], seed: int) -> tuple[float, float, float]:
    """The mean r in a list between halves: plain, screened list by list, and screened at once."""
    random = np.random.default_rng(seed)
    mixed = [table.iloc[random.permutation(len(table))] for table in lists]
    ones, others = [table[::2] for table in mixed], [table[1::2].mean() for table in mixed]
    trials = pd.concat(dict(enumerate(table.stack().dropna() for table in ones)))
    trials = trials.rename_axis(["list", "row", "word"]).rename("rating").reset_index()
    trials["rater"] = trials.pop("list") * 100 + trials.pop("row")
    together = aggregate(trials).ratings["rating"]
    alone = [aggregate(table.reset_index(drop=True)).ratings["rating"] for table in ones]
    choices = ([table.mean() for table in ones], alone, [together] * len(ones))
    return tuple(
        np.mean([other.corr(one) for one, other in zip(means, others, strict=True)])
        for means in choices
    )


def published() -> None:
    def indexed(name: str, key: str) -> pd.DataFrame:
        table = pd.read_csv(DATA / name, keep_default_na=False, na_values=["NA"])
        return table.drop_duplicates(key).set_index(key)

    folder = TRIALS / "edwards-2024"
    theirs = indexed("trials/edwards-2024-means.csv", "word")
    ours = aggregate(folder, keep_all=True).ratings["rating"]
    by_list = [means.corr(ours) for _, means in theirs.groupby("surveygroup")["rating"]]
    rows = [
        ["Edwards, all raters: mean r in a list with the published means", np.mean(by_list)],
        ["The same over all words at once", ours.corr(theirs["rating"])],
    ]
    lists = [pd.read_csv(path) for path in sorted(folder.iterdir())]
    halves = np.mean([_halves(lists, seed) for seed in range(10)], axis=0)
    names = ("unscreened", "screened list by list", "screened at once")
    rows += [[f"Edwards, half with half: {n}", r] for n, r in zip(names, halves, strict=True)]

    study = aggregate(TRIALS / "trott-2022-trials.csv", word_column="sentence", keep_all=True)
    theirs = indexed("trials/trott-2022-means.csv", "sentence")
    gaps = [(study.ratings[n] - theirs[f"{n}.M"]).abs().max() for n in study.reliability.index]
    rows.append(["Trott: largest difference from the published means", max(gaps)])

    ages = indexed("norms/kuperman-2012.csv", "Word")["Rating.Mean"]
    trials = pd.concat(map(pd.read_csv, (TRIALS / "hollis-best-worst").iterdir()))
    chosen = trials["best"].value_counts().sub(trials["worst"].value_counts(), fill_value=0)
    scores = aggregate(TRIALS / "hollis-best-worst").ratings["rating"]
    rows.append(
        ["Hollis: r of counts with Kuperman", chosen.reindex(scores.index, fill_value=0).corr(ages)]
    )
    rows.append(["Hollis: r of scores with Kuperman", scores.corr(ages)])
    print_table(["Check", "Result"], [[name, f"{value:.4f}"] for name, value in rows])


if __name__ == "__main__":
    warnings.simplefilter("ignore", Notice)
    if TRIALS.is_dir():
        published()
    screening()
    coverage()
