"""The public functions, by topic, with the peers that do the same work."""

from functools import partial
from io import BytesIO

import faiss
import numpy as np
import pandas as pd
import polars as pl
from gensim.models import KeyedVectors
from scipy.sparse import csgraph
from sklearn import cluster, kernel_ridge, linear_model, neighbors
from sklearn.metrics import pairwise
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import normalize

import affectcore as ac
from affectcore.estimators.methods import METHODS
from affectcore.graph import neighbour_graph
from bench.harness import scratch
from bench.sweep.inputs import CELLS, MATCH, Inputs, Jobs

# Beyond this many ratings, spectral folds and the kernel and spectral peers take many minutes.
_MOST_FOR_SLOW_WORK = 5_000


def vectors(given: Inputs) -> Jobs:
    ours, path = given.vectors, scratch("sweep-saved")
    theirs = KeyedVectors(given.dim)
    theirs.add_vectors(ours.words, ours.matrix)
    asked = np.random.default_rng(0).permutation(ours.words)[: given.rows].tolist()
    jobs: Jobs = {
        "Vectors": (partial(ac.Vectors, ours.words, ours.matrix),),
        "look-up": (partial(ours.embed, asked), lambda: theirs[asked]),
        "look-up, word by word": tuple(lambda v=v: [v[w] for w in asked] for v in (ours, theirs)),
    }
    for kind, file in {"binary": "vectors.bin", "text": "vectors.txt"}.items():
        binary, written = kind == "binary", given.written(file)
        jobs[f"Vectors.save, {kind}"] = (
            partial(ours.save, path, binary=binary),
            partial(theirs.save_word2vec_format, path, binary=binary),
        )
        jobs[f"load_vectors, {kind}"] = (
            partial(ac.load_vectors, written),
            partial(KeyedVectors.load_word2vec_format, written, binary=binary),
        )
    columns = {"separator": " ", "has_header": False, "skip_rows": 1, "quote_char": None}
    schema = {"word": pl.String} | {str(column): pl.Float32 for column in range(given.dim)}
    jobs["load_vectors, text"] += (partial(pl.read_csv, written, schema=schema, **columns),)
    return jobs


def similarity(given: Inputs) -> Jobs:
    rated, new = np.split(normalize(given.vectors.matrix), [given.rows])
    index = faiss.IndexFlatIP(given.dim)
    index.add(rated)
    graph = neighbour_graph(rated)
    some = new[:2_000]
    return {
        "nearest, of each other": (partial(ac.nearest, rated), partial(index.search, rated, 11)),
        "nearest, of new words": (partial(ac.nearest, new, rated), partial(index.search, new, 10)),
        "cosine_similarity": tuple(
            partial(function, some, rated)
            for function in (ac.cosine_similarity, pairwise.cosine_similarity)
        ),
        "signed_laplacian": (
            partial(ac.signed_laplacian, graph),
            lambda: csgraph.laplacian(graph, normed=True).tocsr(),
        ),
    }


def estimators(given: Inputs) -> Jobs:
    """Fit to the rated words, and estimate the others."""
    rated, new = np.split(normalize(given.vectors.matrix), [given.rows])
    y = given.ratings.to_numpy(np.float32)
    clusters, small = min(given.rows // 10, 1000), given.rows <= _MOST_FOR_SLOW_WORK
    kernel = kernel_ridge.KernelRidge(kernel="rbf", gamma=1.0)
    tuned = GridSearchCV(kernel, {"alpha": [0.1, 0.3, 1]}, cv=3)
    penalties = np.logspace(-2, 2, 9)
    rivals = [
        (ac.GPRegressor(), *[tuned] * small),
        (ac.OLSRegressor(), linear_model.LinearRegression()),
        (ac.RidgeRegressor(), linear_model.RidgeCV(penalties, alpha_per_target=True)),
        (ac.KNNRegressor(), neighbors.KNeighborsRegressor(10)),
        (ac.KMeansRegressor(), cluster.KMeans(clusters, init="random", n_init=1, max_iter=30)),
        (ac.StepwiseRegressor("forward" if given.rows < 2 * given.dim else "backward-forward"),),
        (ac.MeanRegressor(),),
    ]
    jobs: Jobs = {
        type(models[0]).__name__: tuple(lambda m=m: m.fit(rated, y).predict(new) for m in models)
        for models in rivals
    }
    spectral = cluster.SpectralClustering(
        clusters, affinity="precomputed", assign_labels="cluster_qr"
    )
    graph, signed = neighbour_graph(rated), ac.SignedSpectralRegressor()
    return jobs | {
        "SignedSpectralRegressor": (lambda: signed.fit(rated, y[:, 0]).predict(new),),
        "SignedSpectralClustering": tuple(
            partial(model.fit, graph)
            for model in (ac.SignedSpectralClustering(clusters), *[spectral] * small)
        ),
    }


def methods(given: Inputs) -> Jobs:
    """With ten folds and intervals."""
    extend = partial(ac.extend, given.ratings, given.vectors, given.vectors.words)
    unfit = {"stepwise"} if given.rows < 2 * given.dim else set()
    unfit |= {"sncut", "ncut"} if given.rows > _MOST_FOR_SLOW_WORK else set()
    return {f"extend, {m}": (partial(extend, method=m),) for m in METHODS if m not in unfit}


def norms(given: Inputs) -> Jobs:
    ratings, vectors, model = given.ratings, given.vectors, given.model
    saved, checked = given.written("model.model"), ac.validate(model)
    clustered = ac.fit(ratings, vectors, method="kmeans", folds=2)
    both = {"ridge": model.held_out, "kmeans": clustered.held_out}
    jobs = {
        "NormModel.predict": partial(model.predict, vectors.words),
        "NormModel.save": partial(model.save, saved),
        "load_model": partial(ac.load_model, saved, vectors),
        "suggest": partial(ac.suggest, ratings, vectors, words=vectors.words),
        "audit": partial(ac.audit, model),
        "explain": partial(ac.explain, model, vectors.words[-1]),
        "list_clusters": partial(ac.list_clusters, clustered),
        "cross_validate": partial(ac.cross_validate, ratings, vectors, ["ridge", "knn"]),
        "combine_estimates": partial(ac.combine_estimates, both, ratings),
        "validate": partial(ac.validate, model),
        "a plot as PNG": lambda: ac.report.plot_estimates(checked).savefig(BytesIO()),
        "write_report": partial(ac.write_report, checked, scratch("sweep.html")),
    }
    if given.rows > 3 * given.dim:
        jobs["split_half"] = partial(ac.split_half, ratings, vectors)
    return {name: (work,) for name, work in jobs.items()}


def tables(given: Inputs) -> Jobs:
    table, file = given.norms, given.written("norms.csv")
    polars = pl.from_pandas(table.reset_index())
    csv, parquet, xlsx = (scratch(f"sweep.{suffix}") for suffix in ("csv", "parquet", "xlsx"))
    return {
        "write_table, CSV": (partial(ac.write_table, table, csv), partial(polars.write_csv, csv)),
        "write_table, Parquet": (
            partial(ac.write_table, table, parquet),
            partial(polars.write_parquet, parquet),
        ),
        "write_table, xlsx": (partial(ac.write_table, table, xlsx), partial(table.to_excel, xlsx)),
        "read_ratings": (partial(ac.read_ratings, file), partial(pd.read_csv, file, index_col=0)),
        "read_words": (partial(ac.read_words, file),),
        "aggregate": (partial(ac.aggregate, given.written("trials.csv")),),
    }


def stimuli(given: Inputs) -> Jobs:
    pool = given.pool
    jobs = {
        "lookup": partial(ac.lookup, given.vectors.words, given.model),
        "select": partial(ac.select, pool, CELLS, MATCH),
        "select, spread": partial(ac.select, pool, spread="valence", match=MATCH),
        "split_lists": partial(ac.split_lists, pool, 4, MATCH),
    }
    return {name: (work,) for name, work in jobs.items()}


def texts(given: Inputs) -> Jobs:
    scorer, (groups, column) = ac.TextScorer(given.norms), (c for _, c in given.texts.items())
    jobs = {
        "TextScorer": partial(ac.TextScorer, given.norms),
        "TextScorer.score": partial(scorer.score, column),
        "TextScorer.compare": partial(scorer.compare, column[::2], column[1::2]),
        "TextScorer.score_groups": partial(scorer.score_groups, column, groups),
        "TextScorer.arc": partial(scorer.arc, " ".join(column)),
        "TextTransformer": partial(ac.TextTransformer(given.norms).fit_transform, column),
        "SentimentClassifier": partial(ac.SentimentClassifier(given.norms).fit, column, groups),
    }
    return {name: (work,) for name, work in jobs.items()}
