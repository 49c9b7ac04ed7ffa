"""How well stimuli are matched: `python -m bench.stimuli [designs exact lists uncertainty]`."""

import argparse
import warnings
from functools import cache
from itertools import combinations, product

import numpy as np
import pandas as pd
from scipy import optimize, sparse
from wordfreq import zipf_frequency

import affectcore as ac
from affectcore.stimuli.lists import split_lists
from affectcore.stimuli.selection import select
from affectcore.stimuli.sets import MEAN_GAP
from bench.harness import BRYSBAERT, DATA, GLOVE, WARRINER, print_table, scratch

CELLS = {"valence": [(1, 3.5), (4.5, 5.5), (6.5, 9)], "concreteness": [(1, 2.5), (4, 5)]}
MATCH = ["length", "zipf", "arousal", "aoa"]
TOLERANCE = {"length": 1, "zipf": 0.4, "arousal": 1, "aoa": 2}
OUTER = {"valence": [(1, 3.5), (6.5, 9)]}
# The search's settings were fixed before these were tried.
OTHER_DESIGNS = {
    "arousal x age": (
        {"arousal": [(1, 3.5), (5, 9)], "aoa": [(2, 7), (11, 20)]},
        ["length", "zipf", "valence", "concreteness"],
        60,
        {},
    ),
    "frequency, six variables, same part of speech": (
        {"zipf": [(1.5, 3), (4.3, 7)]},
        ["length", "valence", "arousal", "dominance", "concreteness", "aoa", "pos"],
        120,
        {},
    ),
    "part of speech x dominance, same length": (
        {"pos": ["Noun", "Verb", "Adjective"], "dominance": [(1, 4.3), (6, 9)]},
        ["length", "zipf", "aoa"],
        30,
        {"length": 0},
    ),
    "concreteness x length x valence, 12 cells": (
        {
            "concreteness": [(1, 2.7), (3.8, 5)],
            "length": [(3, 6), (8, 12)],
            "valence": [(1, 4), (4.5, 5.5), (6, 9)],
        },
        ["zipf", "arousal"],
        24,
        {"zipf": 0.6},
    ),
    "concreteness, 1,000 pairs": (
        {"concreteness": [(1, 2.5), (4, 5)]},
        ["length", "zipf", "valence", "aoa"],
        1000,
        {},
    ),
    "arousal, 10 sets": (
        {"arousal": [(1, 3), (4, 4.5), (6, 9)]},
        ["length", "zipf", "aoa"],
        10,
        {},
    ),
}


def _columns(path, names: dict[str, str], sep: str = ",") -> pd.DataFrame:
    table = pd.read_csv(path, sep=sep, keep_default_na=False, na_values=["NA", "#N/A", ""])
    return table.drop_duplicates("Word").set_index("Word")[list(names)].rename(columns=names)


@cache
def pool() -> pd.DataFrame:
    """Warriner's lower-case words that Brysbaert and Kuperman also rate."""
    affect = {"V.Mean.Sum": "valence", "A.Mean.Sum": "arousal", "D.Mean.Sum": "dominance"}
    parts = [
        _columns(WARRINER, affect),
        _columns(BRYSBAERT, {"Conc.M": "concreteness", "Dom_Pos": "pos"}, sep="\t"),
        _columns(DATA / "norms/kuperman-2012.csv", {"Rating.Mean": "aoa"}).dropna(),
    ]
    table = pd.concat(parts, axis=1, join="inner").rename_axis("word")
    table = table[table.index.str.islower()]
    zipf = [zipf_frequency(word, "en") for word in table.index]
    return table.assign(length=table.index.str.len(), zipf=zipf)


def quality(items: pd.DataFrame, table: pd.DataFrame, match: list[str], by: str) -> list[float]:
    """The largest gaps in means and in SDs, and any mean range in a set, worked out afresh."""
    numeric = [name for name in match if name != "pos"]
    scores = items[numeric] / table[numeric].std()
    groups = scores.groupby(items[by].to_numpy())
    found = [np.ptp(groups.mean(), axis=0).max(), np.ptp(groups.std(), axis=0).max()]
    if by == "cell":
        sets = scores.groupby(items["set"].to_numpy())
        found.append((sets.max() - sets.min()).to_numpy().mean())
    return found


def designs() -> None:
    asked = {f"valence x concreteness, {n}": (CELLS, MATCH, n, {}) for n in (40, 100)}
    asked |= {
        f"the same within tolerances, {n}": (CELLS, MATCH, n, TOLERANCE) for n in (100, "all")
    }
    rows = []
    for name, (cells, match, n, tolerance) in (asked | OTHER_DESIGNS).items():
        runs = [
            select(pool(), cells, match, n, tolerance=tolerance, seed=s).items for s in range(10)
        ]
        worst = np.max([quality(items, pool(), match, "cell") for items in runs], axis=0)
        rows.append([name, min(items["set"].max() for items in runs), *worst.round(3)])
    print(f"The worst of 10 seeds, from {len(pool()):,} words")
    print_table(["Design", "Sets", "Gap in means", "In SDs", "Mean range in a set"], rows)
    rows = []
    for spread, n in product(["valence", "aoa"], [30, 300]):
        others = ["length", "zipf", "arousal", "concreteness"]
        items = select(pool(), spread=spread, match=others, n=n).items
        counts = np.histogram(items[spread], 10)[0]
        largest = items[others].corrwith(items[spread]).abs().max()
        rows.append([spread, n, f"{counts.min()} to {counts.max()}", f"{largest:.3f}"])
    print_table(["Spread", "Words", "In each tenth of the range", "Largest r"], rows)


def _solved(costs, constraints) -> float | None:
    whole = {"integrality": np.ones(len(costs)), "bounds": optimize.Bounds(0, 1)}
    result = optimize.milp(costs, constraints=constraints, options={"time_limit": 20}, **whole)
    return result.fun if result.status == 0 else None


def _all_sets(table: pd.DataFrame, match: list[str], tolerance: dict[str, float]):
    """Every allowed set's values, and the constraint that no word is used twice."""
    sets = np.array(list(product(*table.groupby("group").indices.values())))
    limits = np.array([tolerance.get(name, np.inf) + 1e-9 for name in match])
    sets = sets[(np.ptp(table[match].to_numpy()[sets], axis=1) <= limits).all(1)]
    columns = np.repeat(np.arange(len(sets)), sets.shape[1])
    uses = sparse.csr_array((np.ones(sets.size), (sets.ravel(), columns)))
    values = (table[match] / table[match].std()).to_numpy()[sets]
    return values, optimize.LinearConstraint(uses, 0, 1)


def most_sets(table: pd.DataFrame, match: list[str], tolerance: dict[str, float]) -> int | None:
    """With a word of each `group`, by integer programming. None if that takes too long."""
    values, once = _all_sets(table, match, tolerance)
    best = _solved(-np.ones(len(values)), [once])
    return None if best is None else round(-best)


def least_range(
    table: pd.DataFrame, match: list[str], n: int, mean_gap: float, square_gap: float
) -> float | None:
    """The least mean range of `n` sets, within these gaps in means and in mean squares."""
    values, once = _all_sets(table, match, {})
    values = values - (table[match] / table[match].std()).mean().to_numpy()
    constraints = [once, optimize.LinearConstraint(np.ones(len(values)), n, n)]
    for a, b in combinations(range(values.shape[1]), 2):
        for power, gap in ((1, mean_gap), (2, square_gap)):
            apart = (values[:, a] ** power - values[:, b] ** power).T
            constraints.append(optimize.LinearConstraint(apart, -n * gap, n * gap))
    return _solved(np.ptp(values, axis=1).mean(1) / n, constraints)


def small_pool(cells: int, size: int, seed: int) -> pd.DataFrame:
    """So many words of each band of valence, which is their `group`."""
    bands = pd.cut(pool()["valence"], [1, 3.5, 4.5, 5.5, 9], labels=False)
    table = pool().assign(group=bands)[bands < cells]
    return table.groupby("group").sample(size, random_state=seed).reset_index(drop=True)


def exact() -> None:
    rows = []
    for cells, size in [(2, 200), (3, 80), (4, 40)]:
        pairs = []
        for seed in range(10):
            table = small_pool(cells, size, seed).drop(columns="pos")
            tolerance = {"length": 2, "zipf": 0.6, "arousal": 1.5, "aoa": 3}
            items = select(table, {"group": range(cells)}, MATCH, "all", tolerance=tolerance).items
            if (best := most_sets(table, MATCH, tolerance)) is not None:
                pairs.append((items["set"].max(), best))
        ours, best = np.transpose(pairs)
        rows.append(
            [f"{cells} x {size}", ours.sum(), best.sum(), f"{sum(ours == best)} of {len(best)}"]
        )
    print_table(["Cells x words", "Sets found", "Sets possible", "Cases at the optimum"], rows)

    rows = []
    match = ["zipf", "aoa"]
    for cells, size, n in [(2, 40, 10), (3, 20, 6)]:
        for seed in range(4):
            table = small_pool(cells, size, seed).drop(columns="pos")
            items = select(table, {"group": range(cells)}, match, n).items
            gap, _, ours = quality(items, table, match, "cell")
            # An SD is not linear, so the solver may have the gap in mean squares that we left.
            squares = ((items[match] - table[match].mean()) / table[match].std()) ** 2
            square_gap = np.ptp(squares.groupby(items["cell"]).mean(), axis=0).max() + 1e-9
            best = least_range(table, match, n, max(gap + 1e-9, MEAN_GAP), square_gap)
            figures = [f"{x:.3f}" if x is not None else "unsolved" for x in (gap, ours, best)]
            rows.append([f"{cells} x {size}", n, *figures])
    print_table(["Cells x words", "Sets", "Gap in means", "Mean range", "The least possible"], rows)


def lists() -> None:
    rows = []
    for count, k in [(240, 4), (2000, 10), (12_000, 20), (100_000, 20)]:
        found = []
        for seed in range(5):
            table = pool().sample(count, replace=count > len(pool()), random_state=seed)
            items = split_lists(table, k, MATCH, seed=seed).items
            # Unless the letters share out evenly, some list has one more than another.
            floor = bool(table["length"].sum() % k) * k / count / table["length"].std()
            gaps = quality(items, table, MATCH, "list")
            found.append([*gaps, quality(items, table, MATCH[1:], "list")[0], floor])
        rows.append([f"{count:,}", k, *(f"{gap:.4f}" for gap in np.max(found, axis=0))])
    print("The worst of 5 samples")
    header = [
        "Words",
        "Lists",
        "Gap in means",
        "In SDs",
        "In means but length's",
        "Least for length",
    ]
    print_table(header, rows)


@cache
def held_out() -> pd.DataFrame:
    """Warriner's words with their held-out estimates and their ratings. The fit is kept."""
    path = scratch("stimuli-held-out.parquet")
    if not path.exists():
        ac.fit(WARRINER, str(GLOVE)).held_out.to_parquet(path)
    return pd.read_parquet(path).join(pool()[["length", "zipf", "aoa"]], how="inner")


def _against_ratings(table: pd.DataFrame, cells: dict, n: int, face_value: bool) -> np.ndarray:
    """Over samples of the pool: the share in their cell, its stated value, the gaps' coverage."""
    ((norm, ranges),) = cells.items()
    estimates = table.drop(columns=[name for name in table if name.endswith("_human")])
    found = []
    for seed in range(20):
        sample = estimates.sample(frac=0.5, random_state=seed)
        chosen = select(
            sample, cells, ["length", "zipf", "aoa"], n, face_value=face_value, seed=seed
        )
        rated = table.loc[chosen.items.index, f"{norm}_human"].to_numpy().reshape(len(ranges), n)
        low, high = np.transpose(ranges)[:, :, None]
        gap = chosen.gaps.loc[norm].iloc[0]
        covered = gap["low"] <= rated[1].mean() - rated[0].mean() <= gap["high"]
        stated = 1 if face_value else chosen.items["probability"].mean()
        found.append([np.mean((low <= rated) & (rated <= high)), stated, covered])
    return np.mean(found, axis=0)


def uncertainty() -> None:
    asked = [
        (OUTER, 40),
        (OUTER, 100),
        ({"valence": [(1, 3), (7, 9)]}, 30),
        ({"valence": CELLS["valence"]}, 60),
        ({"arousal": [(1, 3.5), (5, 9)]}, 60),
        ({"dominance": [(1, 4.2), (6, 9)]}, 60),
    ]
    rows = []
    for cells, n in asked:
        inside, stated, covered = _against_ratings(held_out(), cells, n, face_value=False)
        plain = _against_ratings(held_out(), cells, n, face_value=True)[0]
        shares = [stated, inside, 1 - inside, 1 - plain, covered]
        rows.append([cells, n, *(f"{share:.1%}" for share in shares)])
    print("Means over 20 random halves of Warriner's held-out estimates")
    header = ["Cells", "Sets", "Stated", "In their cell", "Outside", "At face value", "Gap covered"]
    print_table(header, rows)


if __name__ == "__main__":
    topics = {topic.__name__: topic for topic in (designs, exact, lists, uncertainty)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", help="default: all")
    warnings.simplefilter("ignore", ac.Notice)
    for topic in parser.parse_args().topics or topics:
        topics[topic]()
