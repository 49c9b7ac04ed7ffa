"""The recipes for Dask and Spark in docs/texts.md, on this machine's loopback address."""

import shutil
import sys

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import affectcore as ac


@pytest.fixture
def texts():
    lines = [None if n % 50 == 0 else f"w{n} not w{n * 7 % 450} café" for n in range(400)]
    return pd.DataFrame({"id": range(len(lines)), "text": lines})


def test_dask(model, texts):
    dd = pytest.importorskip("dask.dataframe")
    distributed = pytest.importorskip("distributed")
    scorer = ac.TextScorer(model, negation=True)
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            processes=True,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        distributed.Client(cluster),
    ):
        frame = dd.from_pandas(texts, npartitions=5)
        meta = scorer.score_table(frame.head(0))
        found = frame.map_partitions(scorer.score_table, "text", meta=meta).compute()
    expected = scorer.score_table(texts)
    assert_frame_equal(found.drop(columns="text"), expected.drop(columns="text"))


@pytest.mark.skipif(not shutil.which("java"), reason="Spark needs Java")
def test_spark(model, texts, monkeypatch, tmp_path):
    sql = pytest.importorskip("pyspark.sql")
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    settings = {
        "spark.master": "local[1]",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",  # Starts sooner.
        "spark.ui.enabled": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.sql.warehouse.dir": str(tmp_path),
        "spark.sql.execution.arrow.maxRecordsPerBatch": "64",
    }
    scorer = ac.TextScorer(model, negation=True)
    with sql.SparkSession.builder.config(map=settings).getOrCreate() as spark:
        frame = spark.createDataFrame(texts)
        schema = spark.createDataFrame(scorer.score_table(frame.limit(0).toArrow())).schema
        found = frame.mapInArrow(scorer.score_batches, schema).toArrow().to_pandas()
    expected = scorer.score_table(texts)
    assert_frame_equal(found.drop(columns="text"), expected.drop(columns="text"))
