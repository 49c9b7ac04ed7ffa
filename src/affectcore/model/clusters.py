"""The clusters behind a `sncut`, `ncut` or `kmeans` model."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Float32s, Floats, Indices
from affectcore._runtime.errors import InputError, examples
from affectcore.graph.clusters import membership
from affectcore.model.model import NormModel
from affectcore.words.items import Items


@dataclass(frozen=True, eq=False)
class Clustering:
    """One norm's clusters. `means` has an entry per cluster, and the rest one per rated word."""

    norm: str
    items: Items
    ratings: Floats
    vectors: Float32s
    labels: Indices
    means: Floats

    @classmethod
    def of(cls, model: NormModel, norm: str) -> Self:
        if norm not in model.norms:
            raise InputError(f"The model has no norm {norm!r}. It has {examples(model.norms, 20)}.")
        column = model.norms.index(norm)
        columns, fitted, _ = next(
            p for p in model.predictor.estimators.parts if column in p.columns
        )
        if "labels_" not in fitted:
            raise InputError(
                f"A {model.method} model has no clusters. Fit one by sncut, ncut or kmeans."
            )
        held = model.held_out_estimates
        rated = np.isfinite(held.rating[:, column])
        means = fitted["cluster_means_"].reshape(-1, len(columns))[:, columns.index(column)]
        given = held.items[rated], held.rating[rated, column]
        return cls(norm, *given, fitted["vectors_"], fitted["labels_"], means)

    @property
    def words(self) -> list[str]:
        return self.items.spellings

    def row(self, word: str) -> int:
        row = int(self.items.match(Items([word]))[0])
        if row < 0:
            raise InputError(
                f"{word!r} is in no cluster: only words with a vector and a rating for "
                f"{self.norm!r} are clustered."
            )
        return row

    def table(self) -> pd.DataFrame:
        centroids = membership(self.labels, len(self.means)) @ self.vectors
        typical = np.argsort(-np.einsum("ij,ij->i", self.vectors, centroids[self.labels]))
        words = pd.Series(self.words).iloc[typical].groupby(self.labels[typical]).agg(list)
        table = pd.DataFrame({"cluster": words.index, "mean": self.means[words.index]})
        table = table.assign(size=words.map(len).to_numpy(), words=words.to_numpy())
        table.insert(0, "norm", self.norm)
        return table.sort_values("mean", kind="stable")


def list_clusters(
    model: NormModel, norm: str | None = None, *, word: str | None = None
) -> pd.DataFrame:
    """List the clusters of a sncut, ncut or kmeans model.

    Parameters
    ----------
    model : NormModel
    norm : str, optional
        One norm. The default is all.
    word : str, optional
        Keep only the clusters that hold this rated word.

    Returns
    -------
    DataFrame
        A row per cluster, from the lowest mean: norm, cluster, mean, size, and a list of its
        words with the most typical first.

    Examples
    --------
    >>> import affectcore as ac
    >>> ratings = ac.read_ratings("glasgow", ["valence", "arousal"])[:150]
    >>> model = ac.fit(ratings, "spelling", method="kmeans")
    >>> ac.list_clusters(model).columns.tolist()
    ['norm', 'cluster', 'mean', 'size', 'words']
    """
    norms = model.norms if norm is None else [norm]
    clusterings = [Clustering.of(model, name) for name in norms]
    if word is None:
        return pd.concat([clustering.table() for clustering in clusterings], ignore_index=True)
    holding = [c for c in clusterings if c.items.match(Items([word]))[0] >= 0] or clusterings
    tables = [c.table().query(f"cluster == {c.labels[c.row(word)]}") for c in holding]
    return pd.concat(tables, ignore_index=True)
