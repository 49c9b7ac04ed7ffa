"""Generated words, vectors, ratings and texts, in memory and in files."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

import affectcore as ac
from affectcore.words.frequencies import frequent_words
from bench.harness import scratch
from bench.speed.aggregating import trials

Work = Callable[[], object]
#: By name: our work, and then the same work by any peers.
Jobs = dict[str, tuple[Work, ...]]
#: The design by which stimuli are chosen from the pool.
CELLS, MATCH = {"valence": [(1, 4.5), (5.5, 9)]}, ["length", "arousal"]


@dataclass
class Inputs:
    """`rows` rated words, four times as many to estimate, and ten texts for each rated word."""

    rows: int
    dim: int

    @cached_property
    def vectors(self) -> ac.Vectors:
        words = frequent_words("en", 5 * self.rows)
        values = np.random.default_rng(0).normal(size=(len(words), self.dim))
        return ac.Vectors(words, values / np.arange(1, self.dim + 1) ** 0.3)

    @cached_property
    def ratings(self) -> pd.DataFrame:
        noise = np.random.default_rng(1).normal(size=(self.rows, 2)) / 2
        values = 5 + np.tanh(self.vectors.matrix[: self.rows, :2]) + noise
        words = pd.Index(self.vectors.words[: self.rows], name="word")
        return pd.DataFrame(values.round(2), words, ["valence", "arousal"])

    @cached_property
    def model(self) -> ac.NormModel:
        return ac.fit(self.ratings, self.vectors, method="ridge")

    @cached_property
    def norms(self) -> pd.DataFrame:
        return self.model.predict(self.vectors.words, human=True).round(4)

    @cached_property
    def texts(self) -> pd.DataFrame:
        ranks = np.random.default_rng(2).zipf(1.2, (10 * self.rows, 12)) % len(self.vectors)
        texts = list(map(" ".join, np.array(self.vectors.words, dtype=object)[ranks]))
        return pd.DataFrame({"group": np.resize(["a", "b"], len(texts)), "text": texts})

    @cached_property
    def trials(self) -> pd.DataFrame:
        """25 answers for each rated word, in lists of 250 words."""
        return trials(25 * max(self.rows, 250))

    @cached_property
    def pool(self) -> pd.DataFrame:
        return self.norms[["valence", "arousal"]].assign(length=self.norms.index.str.len())

    def written(self, name: str) -> Path:
        """A file such as "ratings.csv", with the attribute that its stem names."""
        path = scratch(f"sweep-{name}")
        content = getattr(self, Path(name).stem)
        if isinstance(content, pd.DataFrame):
            ac.write_table(content, path)
        else:
            content.save(path)
        return path
