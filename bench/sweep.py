"""Seconds for the public functions on generated input: `python -m bench.sweep [--rows N ...]`.

It shows how costs grow. Set AFFECTCORE_THREADS or AFFECTCORE_SIMD to compare configurations.
"""

import argparse
import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

import affectcore as ac
from affectcore.lexical import frequent_words
from affectcore.norms.methods import METHODS
from bench.harness import print_table, scratch, seconds


def jobs(rows: int, dim: int, methods: list[str]) -> dict[str, Callable[[], object]]:
    """`rows` rated words, and as many again to estimate."""
    rng = np.random.default_rng(0)
    words = frequent_words("en", 2 * rows)
    vectors = ac.Vectors(words, rng.normal(size=(len(words), dim)) / np.arange(1, dim + 1) ** 0.3)
    values = 5 + np.tanh(vectors.matrix[:rows, :2]) + rng.normal(size=(rows, 2)) / 2
    ratings = pd.DataFrame(values.round(2), words[:rows], ["valence", "arousal"])
    model = ac.fit(ratings, vectors, method="ridge")
    table, checked = model.predict(words, human=True).round(4), ac.validate(model)
    texts = [" ".join(rng.choice(words[:200], 12)) for _ in range(100)] * (rows // 100 + 1)
    binary, text, csv, saved = map(scratch, ("sweep.bin", "sweep.txt", "sweep.csv", "sweep.model"))
    usable = [name for name in methods if name != "stepwise" or rows > 2 * dim]
    return {
        "Vectors.save, binary": partial(vectors.save, binary),
        "Vectors.save, text": partial(vectors.save, text),
        "load_vectors, binary": partial(ac.load_vectors, binary),
        "load_vectors, text": partial(ac.load_vectors, text),
        "look-up": partial(vectors.embed, words),
        "nearest": partial(ac.nearest, vectors.matrix),
        **{f"extend, {m}": partial(ac.extend, ratings, vectors, words, method=m) for m in usable},
        "write_table": partial(ac.write_table, table, csv),
        "read_ratings": partial(ac.read_ratings, csv),
        "save and load_model": lambda: (model.save(saved), ac.load_model(saved, vectors)),
        "suggest": partial(ac.suggest, ratings, vectors, min(rows, 250), words=words),
        "audit": partial(ac.audit, model),
        "explain": partial(ac.explain, model, words[-1]),
        "validate": partial(ac.validate, model),
        "write_report": partial(ac.write_report, checked, scratch("sweep.html")),
        "TextScorer and score": lambda: ac.TextScorer(table).score(texts),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[100, 3_000])
    parser.add_argument("--dims", type=int, nargs="+", default=[50, 300, 768])
    parser.add_argument("--methods", nargs="+", default=list(METHODS))
    chosen = parser.parse_args()
    warnings.simplefilter("ignore", ac.Notice)
    times = {
        f"{rows:,} x {dim}": {
            name: f"{seconds(job, 1):.3f}" for name, job in jobs(rows, dim, chosen.methods).items()
        }
        for rows in chosen.rows
        for dim in chosen.dims
    }
    table = pd.DataFrame(times).fillna("")
    print_table(["Seconds", *table.columns], table.reset_index().to_numpy().tolist())


if __name__ == "__main__":
    main()
