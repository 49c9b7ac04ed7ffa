from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import affectcore as ac
from affectcore.stimuli.lists import split_lists

NUMBERS = ["zipf", "latency", "valence"]


def invented(count):
    random = np.random.default_rng(count)
    columns = {
        "zipf": random.normal(4, 1, count),
        "latency": random.lognormal(6, 0.4, count),
        "valence": random.uniform(1, 9, count),
        "pos": random.choice(["noun", "verb", "adjective"], count, p=[0.6, 0.3, 0.1]),
        "animate": random.random(count) < 0.3,
    }
    return pd.DataFrame(columns, pd.Index([f"w{row}" for row in range(count)], name="word"))


@pytest.mark.parametrize(("count", "k", "gap"), [(2000, 10, 0.002), (243, 4, 0.015), (80, 2, 0.02)])
def test_lists_have_equal_sizes_means_sds_and_shares(count, k, gap):
    table = invented(count)
    result = split_lists(table, k)
    pd.testing.assert_frame_equal(result.items.drop(columns="list"), table)
    lists = result.items.groupby("list")
    assert list(lists.groups) == list(range(1, k + 1))
    assert np.ptp(lists.size()) <= 1
    for name, statistics in [("mean_gap", lists[NUMBERS].mean()), ("sd_gap", lists[NUMBERS].std())]:
        gaps = (statistics.max() - statistics.min()) / table[NUMBERS].std()
        assert gaps.max() < gap
        np.testing.assert_allclose(result.balance[name], gaps, atol=1e-12)
    for name in ["pos", "animate"]:
        assert np.ptp(pd.crosstab(table[name], result.items["list"]), axis=1).max() <= 1
    shares = lists["pos"].agg(lambda pos: (pos == "verb").mean())
    np.testing.assert_allclose(result.summary["pos verb_share"][:k], shares.astype(float))
    assert f"into {k} lists" in result.methods


def test_a_small_split_is_the_best_of_all():
    table = invented(14)[NUMBERS]
    scores = ((table - table.mean()) / table.std()).to_numpy()
    features = np.c_[scores, (scores**2 - (scores**2).mean(0)) / 2]
    best = min(np.sum(features[[*half]].sum(0) ** 2) for half in combinations(range(14), 7))
    first = (split_lists(table, 2).items["list"] == 1).to_numpy()
    assert np.sum(features[first].sum(0) ** 2) == pytest.approx(best)


def test_missing_values_are_shared_out_and_no_row_is_lost():
    table = invented(300)
    table.loc[table.index[:40], "zipf"] = np.nan
    table.loc[table.index[30:50], "pos"] = None
    items = split_lists(table, 4, ["zipf", "pos"]).items
    assert items.index.equals(table.index)
    lists = items.groupby("list")
    assert lists["zipf"].count().tolist() == [65] * 4
    assert lists["pos"].count().tolist() == [70] * 4
    assert np.ptp(lists["zipf"].mean()) < 0.002


def test_rows_can_be_kept_together():
    table = invented(248).assign(set=[*(np.arange(240) // 3), *[np.nan] * 8])
    result = split_lists(table, 4, ["zipf", "pos"], together="set")
    assert (result.items.groupby("set")["list"].nunique() == 1).all()
    lists = result.items.groupby("list")
    assert lists.size().tolist() == [62] * 4
    assert np.ptp(lists["zipf"].mean()) < 0.02
    assert np.ptp(pd.crosstab(table["pos"], result.items["list"]), axis=1).max() <= 1
    assert "same set" in result.methods
    assert (
        split_lists(table, 2, [], together="set").items["list"].value_counts().tolist() == [124] * 2
    )


def test_the_seed_alone_decides(monkeypatch):
    def lists(seed, threads):
        monkeypatch.setenv("AFFECTCORE_THREADS", str(threads))
        return split_lists(invented(100), 3, seed=seed).items["list"].tolist()

    assert lists(1, 1) == lists(1, 3) != lists(2, 1)


def test_an_earlier_list_column_is_kept():
    first = split_lists(invented(40), 2).items
    assert split_lists(first, 4).items["list_2"].equals(first["list"])


@pytest.mark.parametrize("match", [None, [], ["constant"]])
def test_as_many_lists_as_items(match):
    result = split_lists(invented(5).assign(constant=1.5), 5, match)
    assert sorted(result.items["list"]) == [1, 2, 3, 4, 5]
    assert "nan" not in f"{result} {result.methods}"


@pytest.mark.parametrize(
    ("options", "message"),
    [({"k": 1}, "from 2"), ({"k": 11}, "more lists"), ({"match": "aoa"}, "no column")],
)
def test_refusals(options, message):
    with pytest.raises(ac.InputError, match=message):
        split_lists(invented(10), **options)
