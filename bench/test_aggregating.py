import pytest

from affectcore.ratings.aggregation import aggregate
from bench.speed.aggregating import trials


@pytest.fixture(scope="module")
def study():
    return trials(250_000)


def test_aggregate_trials(benchmark, study, tmp_path):
    study.to_csv(tmp_path / "trials.csv", index=False)
    assert benchmark(aggregate, tmp_path / "trials.csv").raters["excluded"].sum() >= 36


def test_aggregate_a_file_for_each_list(benchmark, study, tmp_path):
    for start in range(0, len(study), 6250):
        part = study[start : start + 6250].astype({"participant": str, "word": str})
        part.pivot(index="participant", columns="word", values="rating").to_csv(
            tmp_path / f"{start}.csv"
        )
    assert len(benchmark(aggregate, tmp_path).ratings) == 10_000
