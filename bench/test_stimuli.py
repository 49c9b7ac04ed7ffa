import pytest

from affectcore.stimuli.lists import split_lists
from affectcore.stimuli.selection import select
from bench.speed.selecting import generated
from bench.stimuli import CELLS, MATCH, TOLERANCE


@pytest.fixture(scope="module")
def table():
    return generated(13_000)


@pytest.mark.parametrize("n", [40, 100])
def test_matched_sets(benchmark, table, n):
    chosen = benchmark(select, table, CELLS, MATCH, n, language="en")
    assert chosen.balance.loc[MATCH, "mean_gap"].max() <= 0.01


@pytest.mark.filterwarnings("ignore::affectcore.Notice")
def test_all_sets_within_tolerances(benchmark, table):
    chosen = benchmark(select, table, CELLS, MATCH, "all", tolerance=TOLERANCE, language="en")
    assert chosen.items["set"].max() > 100


def test_spread(benchmark, table):
    chosen = benchmark(select, table, spread="valence", match=MATCH, n=200, language="en")
    assert chosen.balance.loc[MATCH, "r"].abs().max() < 0.01


@pytest.mark.parametrize(("count", "k"), [(2000, 10), (100_000, 20)])
def test_split_lists(benchmark, count, k):
    assert benchmark(split_lists, generated(count), k, MATCH).balance["mean_gap"].max() < 0.003
