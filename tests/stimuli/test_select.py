"""`select` on invented tables, checked against plain pandas and an exact solver."""

import os
import signal
import subprocess
import sys
import threading
from itertools import combinations, permutations, product

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

import affectcore as ac
from affectcore import _core
from affectcore.stimuli import sets
from affectcore.stimuli.selection import select

OUTER = {"valence": [(1, 3.5), (6.5, 9)]}
SIX = {"valence": [(1, 3.5), (4.5, 5.5), (6.5, 9)], "concreteness": [(1, 2.5), (3.5, 5)]}
MATCH = ["length", "zipf", "arousal"]
small_pools_leave_gaps = pytest.mark.filterwarnings("ignore:The cells' means")


def invented(count, seed=0):
    """Confounded as real norms are: good words are frequent, and extreme ones arousing."""
    random = np.random.default_rng(seed)
    valence, concreteness = random.uniform(1, 9, count), random.uniform(1, 5, count)
    columns = {
        "valence": valence.round(2),
        "concreteness": concreteness.round(2),
        "length": (random.normal(8, 2, count) - concreteness / 3).clip(2).astype(int),
        "zipf": (random.normal(3, 0.7, count) + valence / 10).round(2),
        "arousal": (random.normal(4, 0.9, count) + abs(valence - 5) / 4).round(2),
        "pos": random.choice(["noun", "verb", "adjective"], count, p=[0.6, 0.3, 0.1]),
    }
    return pd.DataFrame(columns, pd.Index([f"w{row}" for row in range(count)], name="word"))


@pytest.fixture(scope="module")
def table():
    return invented(3000)


def ranges(items, names):
    by_set = items.groupby("set")[names]
    return by_set.max() - by_set.min()


def test_cells_are_matched_by_item_and_on_means_and_sds(table):
    chosen = select(table, SIX, MATCH, n=40)
    items, unit = chosen.items, table[MATCH].std()
    assert list(items.columns) == ["cell", "set", *table.columns]
    pd.testing.assert_frame_equal(items[table.columns], table.loc[items.index])
    assert items.index.is_unique
    assert (pd.crosstab(items["set"], items["cell"]).to_numpy() == np.ones((40, 6))).all()
    cells = items.groupby("cell", sort=False)
    for (_, cell), spans in zip(cells, product(*SIX.values()), strict=True):
        assert all(cell[name].between(*span).all() for name, span in zip(SIX, spans, strict=True))

    means, sds = cells[MATCH].mean(), cells[MATCH].std()
    mean_gaps, sd_gaps = (means.max() - means.min()) / unit, (sds.max() - sds.min()) / unit
    assert mean_gaps.max() <= 0.01
    assert sd_gaps.max() <= 0.02
    assert (ranges(items, MATCH) / unit).mean().mean() < 0.3

    d = mean_gaps * unit / np.sqrt((sds**2).mean())
    expected = [d, mean_gaps, sd_gaps, ranges(items, MATCH).mean() / unit]
    np.testing.assert_allclose(chosen.balance.loc[MATCH].T, expected, atol=1e-12)
    np.testing.assert_allclose(chosen.summary["zipf_mean"], [*means["zipf"], d["zipf"]], atol=1e-12)
    np.testing.assert_allclose(chosen.summary["zipf_sd"][:6], sds["zipf"])
    assert "6 cells of 40" in chosen.methods
    assert f"{means['zipf'].iloc[0]:.2f} ({sds['zipf'].iloc[0]:.2f})" in str(chosen)


def test_the_seed_alone_decides(table, monkeypatch):
    def words(seed, threads):
        monkeypatch.setenv("AFFECTCORE_THREADS", str(threads))
        return select(table, SIX, MATCH, 10, seed=seed).items.index.tolist()

    assert words(3, 1) == words(3, 4) != words(4, 1)


def test_tolerances_and_categories_hold_in_every_set(table):
    items = select(table, SIX, [*MATCH, "pos"], 20, tolerance={"length": 0, "ZIPF": 0.4}).items
    assert (ranges(items, ["length", "zipf"]).max() <= [0, 0.4 + 1e-9]).all()
    assert (items.groupby("set")["pos"].nunique() == 1).all()


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@small_pools_leave_gaps
def test_ranges_and_tolerances_include_their_ends(dtype):
    table = pd.DataFrame({"valence": [3.3, 6.8], "zipf": [3.05, 3.45]}, dtype=dtype)
    cells = {"valence": [(3.3, 4), (6, 6.8)]}
    assert len(select(table, cells, n=1, tolerance={"zipf": 0.4}).items) == 2
    with pytest.raises(ac.InputError, match=r"tolerance of 0\.39999 on zipf"):
        select(table, cells, n=1, tolerance={"zipf": 0.39999})


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        ({"valence": ["1-3.5", "6.5.."]}, ["valence 1-3.5", "valence from 6.5"]),
        ({"valence": {"bad": (None, 3), "good": [7, 9]}, "zipf": (3, 5)}, ["bad", "good"]),
        ({"pos": ["Noun", ["verb", "adjective"]]}, ["pos noun", "pos adjective or verb"]),
        ({"length": [5, 8], "pos": "noun+verb"}, ["length 5", "length 8"]),
        ({"pos": ("noun", "verb")}, ["pos noun", "pos verb"]),
        ({"valence": [(7, 9)]}, ["valence 7-9"]),
    ],
)
def test_ways_to_give_levels(table, cells, labels):
    assert select(table, cells, ["arousal"], 5).items["cell"].unique().tolist() == labels


def test_length_and_frequency_are_matched_unless_they_are_factors(table):
    assert select(table, OUTER).balance["set_range"].dropna().index.tolist() == ["length", "zipf"]
    chosen = select(table, {"zipf": [(0, 3), (4, 7)]})
    assert chosen.balance["set_range"].dropna().index.tolist() == ["length"]
    assert len(select(table[["valence"]], OUTER, n="all").items) == 2 * min(
        table["valence"].between(*span).sum() for span in OUTER["valence"]
    )


def test_a_matched_factor_is_equal_between_cells_of_one_level(table):
    items = select(table, SIX, ["zipf", "valence"], 30).items
    means = items.groupby("cell", sort=False)["valence"].mean().to_numpy().reshape(3, 2)
    assert np.ptp(means, axis=1).max() < 0.01 * table["valence"].std()


@small_pools_leave_gaps
def test_a_word_in_two_cells_is_used_once():
    table = pd.DataFrame({"valence": [1, 5, 5, 5, 9]})
    items = select(table, {"valence": [(1, 5), (5, 9)]}, n="all").items
    assert len(items) == items.index.nunique() == 4


def test_rows_with_missing_values_are_passed_over(table):
    gappy = table.copy()
    gappy.loc[gappy.index[::2], "zipf"] = np.nan
    gappy.loc[gappy.index[::3], "pos"] = None
    gappy.loc[gappy.index[::5], "arousal"] = np.inf
    items = select(gappy, OUTER, [*MATCH, "pos"], 30).items
    assert items.notna().all().all()
    assert np.isfinite(items["arousal"]).all()
    with pytest.warns(ac.Notice, match="-999.*read as missing"):
        assert select(gappy.fillna({"zipf": -999}), OUTER, [*MATCH, "pos"], 30).items.equals(items)


@pytest.mark.parametrize("n", [4, 30])
@small_pools_leave_gaps
def test_words_are_forced_in_and_kept_out(table, n):
    first = select(table, OUTER, MATCH, 30).items
    others = table.drop(first.index)
    wanted = [*others.query("valence < 3").index[:3], *others.query("valence > 7").index[:3]]
    items = select(
        table,
        OUTER,
        MATCH,
        n,
        include=[w.upper() for w in wanted],
        exclude=first,
        tolerance={"length": 3},
    ).items
    assert set(wanted) <= set(items.index)
    assert set(items.index).isdisjoint(first.index)
    assert len(items) == 2 * n
    assert ranges(items, "length").max() <= 3


WORDS = [
    "dog",
    "dogs",
    "Dog",
    "toast",
    "toast (speech)",
    "house",
    "mouse",
    "mice",
    "walked",
    "walk",
]


@small_pools_leave_gaps
def test_no_two_words_are_of_one_family():
    table = pd.DataFrame({"valence": [2, 8] * 5}, WORDS)
    items = select(table, OUTER, n="all").items
    assert len(items) == 4
    assert len({word.lower()[:3].replace("mic", "mou") for word in items.index}) == 4
    assert len(select(table, OUTER, n="all", one_per_family=False).items) == 10
    lemmas = table.assign(lemma=["x", "x", "x", "x", "x", "x", "x", "x", None, "y"])
    assert len(select(lemmas, OUTER, n="all").items) == 2
    kept = select(table, OUTER, n="all", include=["dogs"], exclude=["toast", "mouse"]).items
    assert kept.index.tolist() == ["walked", "dogs"]
    with pytest.raises(ac.InputError, match="one family: 'mouse', 'mice'"):
        select(table, OUTER, n=2, include=["mouse", "mice"])


def most_sets(table, names, limits):
    cells, values = table.groupby("group").indices.values(), table[names].to_numpy()
    allowed = [s for s in product(*cells) if (np.ptp(values[[*s]], axis=0) <= limits).all()]
    uses = np.array([[row in s for s in allowed] for row in range(len(table))])
    ones = np.ones(len(allowed))
    return -optimize.milp(
        -ones, constraints=optimize.LinearConstraint(uses, 0, 1), integrality=ones
    ).fun


@pytest.mark.parametrize("seed", range(4))
@small_pools_leave_gaps
def test_all_finds_as_many_sets_as_an_exact_solver(seed):
    table = invented(36, seed).assign(group=np.arange(36) % 3)
    items = select(
        table, {"group": [0, 1, 2]}, n="all", tolerance={"length": 2, "zipf": 0.805}
    ).items
    assert items["set"].max() == round(most_sets(table, ["length", "zipf"], [2, 0.805]))


def test_the_search_finds_the_best_of_all_balanced_pairings():
    table = invented(32, 1).assign(group=np.arange(32) % 2)
    scores = (table["zipf"] / table["zipf"].std()).to_numpy()
    first = np.array(list(combinations(scores[0::2], 3)))[:, None]
    second = np.array(list(permutations(scores[1::2], 3)))[None]
    is_balanced = abs(first.mean(2) - second.mean(2)) <= sets.MEAN_GAP
    is_balanced &= abs(first.std(2, ddof=1) - second.std(2, ddof=1)) <= sets.SD_GAP
    chosen = select(table, {"group": [0, 1]}, ["zipf"], 3)
    best = abs(first - second).mean(2)[is_balanced].min()
    assert chosen.balance.loc["zipf", "set_range"] == pytest.approx(best)


@small_pools_leave_gaps
def test_a_large_pool_is_searched_whole_if_a_sample_will_not_do(monkeypatch):
    monkeypatch.setattr(sets, "SAMPLE", 10)
    table = pd.DataFrame({"valence": [2] * 2000 + [8] * 2, "code": [*range(2000), 7, 1234]})
    items = select(table, OUTER, n=2, tolerance={"code": 0}).items
    assert items["code"].tolist() == [7, 1234, 7, 1234]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"n": 400},
            r"Only 126 sets .* not 400.*'valence 4.5-5.5, concreteness 1-2.5' has 126 words",
        ),
        (
            {"tolerance": {"zipf": 0.001, "length": 9}},
            r"There would be 40 without the tolerance of 0.001 on zipf\.",
        ),
        (
            {"cells": {"valence": [(1, 3), (10, 12)]}},
            r"No word has valence 10-12.*runs from 1 to 9",
        ),
        ({"cells": {"valence": [(1, 3), (7, 9)], "zipf": (5.9, 9)}}, r"No sets.*has no words"),
        ({"cells": {"valence": [(3, 1)]}}, "low end first"),
        ({"cells": {"valence": ["high"]}}, "holds numbers"),
        ({"cells": {"valence": [(1, 3), (1, 3)]}}, "twice"),
        ({"cells": {"valence": []}}, "at least one"),
        ({"cells": {"pos": ["noun", "adverb"]}}, "'adverb'.*'adjective', 'noun', 'verb'"),
        ({"cells": {"valance": [(1, 3)]}}, "no column 'valance'"),
        ({"cells": None}, "Give the design"),
        (
            {"cells": {name: [(1, 5 + x) for x in range(17)] for name in SIX}},
            "limit is 256",
        ),
        ({"tolerance": {"pos": 1}}, "matched exactly"),
        ({"tolerance": {"valence": 1}}, "differs between the cells"),
        ({"tolerance": {"zipf": -1}}, "from 0"),
        ({"n": 0}, "whole number"),
        ({"include": ["zebra"]}, "not in the table: 'zebra'"),
        ({"include": ["w0"]}, "'w0' cannot be included: its valence is 6.1, which is in no cell"),
        ({"include": ["w2"], "exclude": ["w2"]}, "also among the words to exclude"),
        ({"spread": "zipf"}, "only narrow the pool"),
    ],
)
def test_a_design_that_cannot_be_met_names_its_fault(table, options, message):
    with pytest.raises(ac.InputError, match=message):
        select(table, **{"cells": SIX, "match": MATCH, **options})


def test_a_forced_word_without_partners_is_named():
    table = pd.DataFrame(
        {"valence": [2, 2, 8, 8], "length": [3, 12, 3, 4]}, ["a1", "b1", "c1", "d1"]
    )
    with pytest.raises(ac.InputError, match=r"'b1'.*tolerance of 1 on length"):
        select(table, OUTER, n=1, include=["b1"], tolerance={"length": 1})
    with pytest.raises(ac.InputError, match=r"2 of the words .* 'valence 1-3.5', but n is 1"):
        select(table, OUTER, n=1, include=["a1", "b1"])


def test_a_gap_that_cannot_be_closed_gets_a_notice(table):
    with pytest.warns(ac.Notice, match=r"means of twin still differ.*'valence 1-3.5'"):
        select(table.assign(twin=table["valence"]), OUTER, ["zipf", "twin"], 10)


def with_errors(table):
    """The valences become estimates of these true ones, some far surer than others."""
    random = np.random.default_rng(5)
    errors = random.uniform(0.3, 1.5, len(table))
    reach = stats.norm.ppf(0.95) * errors
    truth = (table["valence"] + errors * random.normal(size=len(table))).clip(1, 9)
    ends = {"valence_low": table["valence"] - reach, "valence_high": table["valence"] + reach}
    return table.assign(**ends), truth, errors


def test_estimates_that_are_likely_to_be_in_their_cell_are_preferred(table):
    estimates, truth, _ = with_errors(table)
    cells = {"valence": [(1, 2.5), (7.5, 9)]}

    def outside(items):
        return 1 - ((truth[items.index] - 5) * np.sign(items["valence"] - 5) >= 2.5).mean()

    chosen, plain = (select(estimates, cells, MATCH, 150, face_value=f) for f in (False, True))
    assert "probability" not in plain.items
    assert outside(chosen.items) < outside(plain.items) / 2
    assert outside(chosen.items) == pytest.approx(1 - chosen.items["probability"].mean(), abs=0.04)
    assert f"{chosen.items['probability'].mean():.1%} of those chosen" in chosen.methods


def test_a_single_cell_gets_its_surest_words(table):
    estimates, cells = with_errors(table)[0], {"valence": (4, 6)}
    every = select(estimates, cells, n="all").items["probability"]
    chosen = select(estimates, cells, [*MATCH, "pos"], 20).items["probability"]
    assert set(chosen.index) == set(every.nlargest(20).index)


@pytest.mark.parametrize("form", ["intervals", "clipped", "80%", "errors"])
def test_probabilities_and_gaps_follow_from_the_errors(table, form):
    estimates, _, errors = with_errors(table)
    level, ends = 0.9, ["valence_low", "valence_high"]
    if form == "clipped":
        estimates[ends] = estimates[ends].clip(1, 9)
    elif form == "80%":
        level = 0.8
        estimates[ends] = np.transpose(stats.norm.interval(0.8, table["valence"], errors))
    elif form == "errors":
        estimates = table.assign(valence_se=errors)
    chosen = select(estimates, {"valence": [(1, 3.5), (4.5, 5.5)]}, MATCH, 30, level=level)
    sds = pd.Series(errors, table.index)[chosen.items.index].to_numpy()
    below = stats.t(
        8, chosen.items["valence"], sds * stats.norm.ppf(0.95) / stats.t.ppf(0.95, 8)
    ).cdf
    # No rating lies below the scale's end.
    expected = np.r_[below(3.5)[:30], (below(5.5) - below(4.5))[30:]]
    np.testing.assert_allclose(chosen.items["probability"], expected, atol=1e-6)
    gap = np.diff(chosen.items["valence"].to_numpy().reshape(2, 30).mean(1))[0]
    interval = stats.norm.interval(0.95, gap, np.sqrt(np.sum(sds**2)) / 30)
    np.testing.assert_allclose(chosen.gaps.loc["valence"].iloc[0], [gap, *interval])
    assert chosen.gaps.loc["zipf"].iloc[0].nunique() == 1


def test_a_human_rating_takes_the_estimates_place():
    columns = {"valence": [5, 2, 8], "valence_human": [2.5, 5, None]}
    table = pd.DataFrame(columns, ["a1", "b1", "c1"]).eval("valence_low = valence - 2")
    items = select(table.eval("valence_high = valence + 2"), OUTER, n="all").items
    assert items["valence"].to_dict() == {"a1": 2.5, "c1": 8}
    assert items["probability"].tolist() == pytest.approx(
        [1, stats.t.cdf(1.5 / 2 * stats.t.ppf(0.95, 8), 8)]
    )


def test_estimates_without_their_errors_get_a_notice(table):
    with pytest.warns(ac.Notice, match="face value"):
        select(table.assign(source="estimated"), OUTER)


def test_a_spread_is_even_and_uncorrelated(table):
    cells = {"valence": (2, 8), "pos": "noun+verb"}
    wanted = table.query("2 < valence < 8 and pos == 'noun'").index[:3]
    chosen = select(table, cells, [*MATCH, "pos"], 61, spread="valence", include=wanted)
    items = chosen.items.assign(noun=chosen.items["pos"] == "noun")
    np.testing.assert_allclose(items["valence"], np.linspace(2, 8, 61), atol=0.15)
    correlations = items[[*MATCH, "noun"]].corrwith(items["valence"])
    assert correlations.abs().max() < 0.005
    np.testing.assert_allclose(chosen.balance["r"][[*MATCH, "pos noun"]], correlations)
    assert abs(items["arousal"].corr((items["valence"] - 5) ** 2)) < 0.02
    assert set(wanted) <= set(items.index)
    assert "adjective" not in set(items["pos"])


@pytest.mark.filterwarnings("ignore:valence still correlates")
def test_a_spread_may_use_every_word_but_no_more(table):
    assert len(select(table[:20], spread="valence", n=20).items.index.unique()) == 20
    with pytest.raises(ac.InputError, match="Only 20 words"):
        select(table[:20], spread="valence", n=21)


def test_ctrl_c_stops_the_core(monkeypatch):
    packed = sets._Search.packed

    def endless(search, wanted, patience):
        search._arrays  # noqa: B018
        threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
        return packed(search, wanted, patience=1e9)

    monkeypatch.setattr(sets._Search, "packed", endless)
    with pytest.raises(KeyboardInterrupt):
        select(
            invented(100_000).reset_index(drop=True),
            SIX,
            n="all",
            tolerance={"zipf": 0.1, "arousal": 0.1},
        )


def test_every_instruction_set_chooses_the_same_words(table, tmp_path):
    program = """if True:
        import sys, pandas
        from affectcore.stimuli import lists, selection
        cells, match = {"valence": [(1, 3), (4, 6), (7, 9)]}, ["length", "zipf", "arousal"]
        items = selection.select(pandas.read_pickle(sys.argv[1]), cells, match).items
        print(lists.split_lists(items, 3, match).items.to_csv())
    """
    table.reset_index(drop=True).to_pickle(tmp_path / "table")
    command = [sys.executable, "-c", program, tmp_path / "table"]
    outputs = {
        subprocess.check_output(command, env={**os.environ, "AFFECTCORE_SIMD": name})
        for name in _core.supported_instruction_sets()
    }
    assert len(outputs) == 1
