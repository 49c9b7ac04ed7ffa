"""Table 1 of Sedoc et al. (2017), beside the paper's figures: `python -m bench.sedoc [SET ...]`.

Each cell is RMSE / r on held-out words, over the same 10 folds. The paper's word2vec vectors are
not used: English runs on GoogleNews and GloVe, and Spanish and Dutch on a multilingual encoder.
The r of `mean` is slightly negative, as each fold gets the mean of the other folds.
"""

import argparse
import time
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.metrics import root_mean_squared_error

import affectcore as ac
from affectcore.estimators.base import held_out_masks
from affectcore.estimators.clustered import cluster_count, cluster_means
from affectcore.estimators.knn import KNNRegressor
from affectcore.graph import neighbour_graph
from affectcore.model.fitting import prepare
from affectcore.model.settings import Settings
from bench.harness import DATA, GLOVE, GOOGLE_NEWS, WARRINER, print_table

MULTILINGUAL = "hf:sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
NORMS = ["valence", "arousal"]
FOLDS = 10

# The paper's rows: RMSE and r for valence, then for arousal.
ENGLISH = {
    "Mean": (1.274, 0, 0.896, 0),
    "K-NN (k=1)": (1.265, 0.533, 1.048, 0.308),
    "K-NN (k=10)": (0.961, 0.659, 0.764, 0.523),
    "K-Means": (0.953, 0.684, 0.773, 0.551),
    "Regression": (0.835, 0.757, 0.759, 0.547),
    "NCut": (0.948, 0.682, 0.861, 0.520),
    "SNCut": (0.803, 0.768, 0.713, 0.582),
}
SPANISH = {
    "Mean": (1.331, 0, 0.930, 0),
    "K-NN (k=1)": (1.328, 0.011, 1.359, 0.012),
    "K-NN (k=10)": (1.035, 0.644, 0.862, 0.465),
    "K-Means": (1.009, 0.657, 0.916, 0.447),
    "Regression": (1.002, 0.679, 0.915, 0.203),
    "NCut": (1.006, 0.679, 0.864, 0.452),
    "SNCut": (0.944, 0.733, 0.822, 0.499),
}
DUTCH = {
    "Mean": (1.050, 0, 0.842, 0),
    "K-NN (k=1)": (0.977, 0.409, 0.976, 0.407),
    "K-NN (k=10)": (0.949, 0.557, 0.727, 0.544),
    "K-Means": (0.780, 0.675, 0.683, 0.592),
    "Regression": (0.844, 0.566, 0.746, 0.545),
    "NCut": (0.864, 0.585, 0.723, 0.533),
    "SNCut": (0.762, 0.693, 0.592, 0.706),
}
# On GloVe the paper reports SNCut alone, in its text.
ENGLISH_GLOVE = {"SNCut": (0.82, 0.76, 0.73, 0.56)}

SETS = {
    "googlenews": ("English, GoogleNews", WARRINER, GOOGLE_NEWS, ENGLISH),
    "glove": ("English, GloVe", WARRINER, GLOVE, ENGLISH_GLOVE),
    "spanish": ("Spanish, encoder", DATA / "norms/stadthagen-2017.csv", MULTILINGUAL, SPANISH),
    "dutch": ("Dutch, encoder", DATA / "norms/moors-2013.csv", MULTILINGUAL, DUTCH),
}


# Our rows: the paper's row to set beside each, and the method. None is `ncut_as_written`.
ROWS = {
    "Mean (`mean`)": ("Mean", "mean"),
    "K-NN, k=1": ("K-NN (k=1)", KNNRegressor(1)),
    "K-NN, k=10 (`knn`)": ("K-NN (k=10)", "knn"),
    "K-Means (`kmeans`)": ("K-Means", "kmeans"),
    "Regression (`ols`)": ("Regression", "ols"),
    "NCut as written": ("NCut", None),
    "SNCut as written": ("SNCut", ac.SignedSpectralRegressor(variant="paper")),
    "NCut (`ncut`)": ("NCut", "ncut"),
    "SNCut (`sncut`)": ("SNCut", "sncut"),
    "`gp`": ("", "gp"),
}


def ncut_as_written(ratings: Path, vectors: object) -> list[tuple[float, float]]:
    """The paper's variant with betas of 0. Its graph holds no rating, so the folds share it."""
    training = prepare(Settings(columns=NORMS).read(ratings), Settings(vectors))
    human, folds = training.problem.ratings, training.folds(FOLDS, seed=0)
    count = cluster_count(None, int(np.sum(folds != 0)))
    graph = neighbour_graph(training.problem.features)
    labels = ac.SignedSpectralClustering(count).fit_predict(graph)
    estimates = np.empty_like(human)
    for held in held_out_masks(folds):
        estimates[held] = cluster_means(labels[~held], human[~held], count)[labels[held]]
    return [
        (root_mean_squared_error(ours, theirs), np.corrcoef(ours, theirs)[0, 1])
        for ours, theirs in zip(estimates.T, human.T, strict=True)
    ]


def scores(ratings: Path, vectors: object, method: object) -> list[tuple[float, float]]:
    """RMSE and r for each norm."""
    if method is None:
        return ncut_as_written(ratings, vectors)
    found = ac.cross_validate(ratings, vectors, {"row": method}, folds=FOLDS, columns=NORMS).scores
    return [tuple(found.loc[("row", norm), ["rmse", "r"]]) for norm in NORMS]


def cell(figures: Sequence[float]) -> str:
    return " / ".join(f"{figure:.3f}" for figure in figures)


def table(name: str) -> None:
    title, ratings, vectors, paper = SETS[name]
    words = len(prepare(Settings(columns=NORMS).read(ratings), Settings(vectors)).items)
    print(f"{title}: {words:,} words; RMSE / r\n", flush=True)
    lines = []
    for label, (papers_row, method) in ROWS.items():
        start = time.perf_counter()
        valence, arousal = scores(ratings, vectors, method)
        theirs = paper.get(papers_row, ())
        cells = map(cell, (valence, theirs[:2], arousal, theirs[2:]))
        lines.append([label, *cells, f"{time.perf_counter() - start:.1f}"])
    print_table(["Method", "Valence", "Paper", "Arousal", "Paper", "Seconds"], lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", help=f"any of {', '.join(SETS)}; default: all")
    names = parser.parse_args().sets or list(SETS)
    if unknown := set(names) - set(SETS):
        parser.error(f"unknown: {', '.join(sorted(unknown))}")
    warnings.simplefilter("ignore", ac.Notice)
    for name in names:
        table(name)


if __name__ == "__main__":
    main()
