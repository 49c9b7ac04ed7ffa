import pytest

from affectcore import validate
from affectcore.report import render_report
from affectcore.words.lexical import lexical_covariates
from bench.speed.report import estimates_table


@pytest.fixture(scope="module")
def table():
    return estimates_table()


def test_lexical_covariates(benchmark, table):
    assert len(benchmark(lexical_covariates, table.index.tolist())) == len(table)


def test_validate(benchmark, table):
    assert len(benchmark(validate, table).scores) == 4


def test_report(benchmark, table):
    assert "Verdict" in benchmark.pedantic(render_report, [validate(table)], rounds=2)
