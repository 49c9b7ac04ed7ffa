"""How reliable a study's means are: split halves, intraclass correlations and raters needed.

The intraclass correlations are those of Shrout and Fleiss (1979), with the intervals of McGraw
and Wong (1996). As raters seldom rate every word, the variances of words, raters and error are
estimated by Henderson's first method, which equates three sums of squares to their expectations.
For a complete table that is the usual analysis of variance.
"""

import math

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Floats
from affectcore.ratings.agreement import RatingMatrix

Estimate = tuple[float, float, float]  # With the ends of its 95% interval.
_UNKNOWN: Estimate = (math.nan, math.nan, math.nan)
_FEWEST_WORDS = 3


def _f(first: float, second: float) -> float:
    from scipy.special import fdtri

    return float(fdtri(first, second, 0.975))


def spearman_brown(single: float, raters: float) -> float:
    """The reliability of the mean of so many raters."""
    below = 1 + (raters - 1) * single
    return raters * single / below if below > 0 else math.nan


def _from_f(words: float, error: float, k: float, freedom: tuple[float, float]) -> Estimate:
    """ICC(1,1) or ICC(3,1), from the mean squares for words and for error."""
    first, second = freedom
    errors = (error, error * _f(first, second), error / _f(second, first))
    value, low, high = ((words - each) / (words + (k - 1) * each) for each in errors)
    return value, low, high


def _absolute(
    squares: tuple[float, float, float], k: float, n: float, freedom: tuple[float, float, float]
) -> Estimate:
    """ICC(2,1), from the mean squares for words, raters and error; `n` is the words per rater."""
    words, raters, error = squares

    def icc(f: float) -> float:
        return n * (words - f * error) / (f * (k * raters + (k * n - k - n) * error) + n * words)

    value = icc(1)
    parts = k * value * raters, (n * (1 - value) + k * value * (n - 1)) * error
    spread = parts[0] ** 2 / freedom[1] + parts[1] ** 2 / freedom[2]
    if spread == 0:
        return value, value, value
    satterthwaite = max(sum(parts) ** 2 / spread, 1)
    return value, icc(_f(freedom[0], satterthwaite)), icc(1 / _f(satterthwaite, freedom[0]))


def _single_rater_iccs(matrix: RatingMatrix, crossed: bool) -> dict[int, Estimate]:
    """By Shrout and Fleiss's case. Cases 2 and 3 need to know who gave each answer."""
    found = dict.fromkeys((1, 2, 3), _UNKNOWN)
    counts, totals, squares = (part[matrix.by_word[0] > 0] for part in matrix.by_word)
    size, words = counts.sum(), len(counts)
    grand = totals.sum() ** 2 / size
    between, whole = (totals**2 / counts).sum() - grand, squares.sum() - grand
    if words < _FEWEST_WORDS or size == words or whole <= 1e-12 * squares.sum():
        return found
    of_words = size - (counts**2).sum() / size
    k = of_words / (words - 1)
    within = max(whole - between, 0) / (size - words)
    found[1] = _from_f(between / (words - 1), within, k, (words - 1, size - words))

    rated, sums, _ = (part[matrix.by_rater[0] > 0] for part in matrix.by_rater)
    raters = len(rated)
    freedom = (words - 1, raters - 1, size - words - raters + 1)
    if not crossed or freedom[2] < 1:
        return found
    of_raters = size - (rated**2).sum() / size
    expectations = [
        [of_words, words - size + of_raters, words - 1],
        [raters - size + of_words, of_raters, raters - 1],
        [of_words, of_raters, size - 1],
    ]
    observed = [between, (sums**2 / rated).sum() - grand, whole]
    word, rater, error = np.linalg.lstsq(expectations, observed, rcond=None)[0]
    error, n = max(error, 0), size / raters
    mean_squares = max(k * word + error, 0), max(n * rater + error, 0), error
    if mean_squares[0] + error > 1e-12 * whole / size:
        found[2] = _absolute(mean_squares, k, n, freedom)
        found[3] = _from_f(mean_squares[0], error, k, (freedom[0], freedom[2]))
    return found


def _raters_per_word(matrix: RatingMatrix) -> float:
    """The harmonic mean, as the error of a word's mean goes with one over its count."""
    counts = matrix.by_word[0]
    return float(1 / np.mean(1 / counts[counts > 0]))


def intraclass(matrix: RatingMatrix, crossed: bool) -> pd.DataFrame:
    """The six intraclass correlations, under the names that R's psych gives them."""
    single, k = _single_rater_iccs(matrix, crossed), _raters_per_word(matrix)
    rows = {f"ICC{case}": list(estimate) for case, estimate in single.items()}
    rows |= {f"{name}k": [spearman_brown(end, k) for end in row] for name, row in rows.items()}
    return pd.DataFrame.from_dict(rows, "index", np.float64, ["icc", "low", "high"])


def _half_means(ratings: Floats, splits: int) -> tuple[Floats, Floats]:
    """For words with equally many ratings, both halves' means in each random split."""
    count = ratings.shape[1]
    random = np.random.default_rng(count)
    first = random.permuted(np.tile(np.arange(count) < count // 2, (splits, 1)), axis=1).T
    sums = ratings @ first.astype(np.float64)
    return sums / (count // 2), (ratings.sum(axis=1)[:, None] - sums) / (count - count // 2)


def split_half(matrix: RatingMatrix) -> Estimate:
    """The mean r between random halves of each word's raters, stepped up by Spearman-Brown.

    The interval is Feldt's, for a test of two parts.
    """
    counts, starts = np.diff(matrix.values.indptr), matrix.values.indptr
    words = int((counts > 1).sum())
    if words < _FEWEST_WORDS:
        return _UNKNOWN
    splits = int(np.clip(100_000 // words, 10, 1000))  # With many words, splits hardly differ.
    sums = np.zeros((5, splits))
    for count in np.unique(counts[counts > 1]).tolist():
        ratings = matrix.values.data[starts[:-1][counts == count, None] + np.arange(count)]
        x, y = _half_means(ratings, splits)
        products = (np.einsum("ws,ws->s", *pair) for pair in ((x, x), (y, y), (x, y)))
        sums += [x.sum(axis=0), y.sum(axis=0), *products]
    x, y, xx, yy, xy = sums
    spread = (xx - x**2 / words) * (yy - y**2 / words)
    varied = spread > 1e-12 * xx * yy
    if not varied.any():
        return _UNKNOWN
    r = float(np.mean((xy - x * y / words)[varied] / np.sqrt(spread[varied])))
    value, f = spearman_brown(min(r, 1), 2), _f(words - 1, words - 1)
    return value, 1 - (1 - value) * f, 1 - (1 - value) / f


def summary(matrix: RatingMatrix, iccs: pd.DataFrame, wanted: float) -> dict[str, float]:
    """A norm's row of `Study.reliability`."""
    case = "ICC2" if iccs["icc"].notna()["ICC2"] else "ICC1"
    estimates: dict[str, Floats] = {
        "split_half": np.array(split_half(matrix)),
        "icc": iccs.loc[f"{case}k"].to_numpy(float),
        "icc_single": iccs.loc[case].to_numpy(float),
    }
    row = {
        name + end: float(value)
        for name, estimate in estimates.items()
        for end, value in zip(("", "_low", "_high"), estimate, strict=True)
    }
    single, k = row["icc_single"], _raters_per_word(matrix)
    row |= {"raters_per_word": k, "raters_needed": math.nan, "more_raters": math.nan}
    if single > 0:
        needed = wanted * (1 - single) / (single * (1 - wanted)) - 1e-9
        row["raters_needed"] = float(max(math.ceil(needed), 1))
        row["more_raters"] = float(max(math.ceil(needed - k), 0))
    return row
