"""The linear methods against R's leaps and scikit-learn."""

import subprocess
from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.linear_model import LinearRegression, RidgeCV

from affectcore.estimators.ols import OLSRegressor
from affectcore.estimators.ridge import RidgeRegressor
from affectcore.estimators.stepwise import StepwiseRegressor
from bench.harness import Budget, Ratio, scratch, seconds

# Times the search alone, and prints the terms of the model at which AIC stops falling.
LEAPS = """
arguments <- commandArgs(TRUE)
n <- as.integer(arguments[2])
cells <- matrix(readBin(arguments[1], "double", file.size(arguments[1]) / 8), n)
x <- cells[, -1]
y <- cells[, 1]
search <- function() leaps::regsubsets(x, y, method = "backward", nvmax = ncol(x))
models <- summary(search())
aic <- n * log(models$rss / n) + 2 * seq_along(models$rss)
size <- max(1, which(diff(aic) <= 0) + 1)
cat(min(replicate(5, system.time(search())[["elapsed"]])), which(models$which[size, -1]) - 1)
"""


def problem(rows: int, columns: int = 300, norms: int = 1) -> tuple[np.ndarray, np.ndarray]:
    """Correlated float32 vectors, and ratings for which AIC keeps about half of the dimensions."""
    rng = np.random.default_rng(0)
    mixing = np.eye(columns) + rng.normal(size=(columns, columns)) * 0.5 / columns**0.5
    X = (rng.normal(size=(rows, columns)) @ mixing).astype(np.float32)
    y = 5 + X @ rng.normal(size=(columns, norms)) * 2 / rows**0.5 + rng.normal(size=(rows, norms))
    return X, y[:, 0] if norms == 1 else y


def against_leaps() -> Iterator[Ratio]:
    X, y = problem(6_900)
    path = scratch("stepwise.f64")
    np.column_stack([y, X]).T.tofile(path)
    command = ["Rscript", "-e", LEAPS, str(path), str(len(y))]
    theirs, *terms = subprocess.check_output(command, text=True).split()
    kept = np.flatnonzero(StepwiseRegressor("backward").fit(X, y).support_)
    assert kept.tolist() == sorted(map(int, terms)), "leaps keeps other terms"
    for direction in ("backward", "backward-forward"):
        ours = seconds(partial(StepwiseRegressor(direction).fit, X, y), repeat=15)
        yield Ratio(f"{direction}, 6,900 x 300", ours, "leaps backward", float(theirs), 20)


def against_scikit_learn() -> Iterator[Ratio]:
    for rows, columns in ((10_000, 300), (500, 768)):
        X, y = problem(rows, columns, norms=3)
        tuned = RidgeCV(np.logspace(0, 4, 9), alpha_per_target=True)
        for ours, peer in ((OLSRegressor(), LinearRegression()), (RidgeRegressor(), tuned)):
            yield Ratio(
                f"{type(ours).__name__}, {rows:,} x {columns}, 3 norms",
                seconds(partial(ours.fit, X, y), repeat=5),
                type(peer).__name__,
                seconds(partial(peer.fit, X, y), repeat=5),
            )


def whole_job() -> Iterator[Ratio | Budget]:
    X, y = problem(10_000, norms=3)
    model, folds = StepwiseRegressor(), np.arange(len(X)) % 10
    fitting = seconds(lambda: model.fit(X, y).predict_held_out(X, y, folds))
    yield Budget("stepwise fit and 10 folds, 10,000 x 300, 3 norms", fitting, 0.5, "s")
    many = np.tile(X, (300, 1))
    peer = LinearRegression().fit(X, y)
    yield Ratio(
        "predict, 3M x 300, 3 norms",
        seconds(lambda: model.predict(many)),
        "LinearRegression",
        seconds(lambda: peer.predict(many)),
    )


def compare() -> Iterator[Ratio | Budget]:
    yield from against_leaps()
    yield from against_scikit_learn()
    yield from whole_job()
