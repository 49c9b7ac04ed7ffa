"""How close estimates come to ratings: overall, at the extremes, by frequency, in intervals.

Each function takes one norm's pairs: a row per word with `estimate` and `human` and, where they
are known, `low` and `high` (the interval), `sd` and `count` (of raters) and `zipf` (frequency).
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Floats
from affectcore.features.base import FEWEST_WORDS
from affectcore.numerics.correlation import correlation_interval, is_constant, pearson
from affectcore.validation import statistics

Row = dict[str, Any]
_BANDS = 5
_MISSES = 10


def _errors(pairs: pd.DataFrame) -> Floats:
    return (pairs["estimate"] - pairs["human"]).to_numpy()


def _covered(pairs: pd.DataFrame) -> Row:
    if "low" not in pairs:
        return {}
    values = np.array([pairs["low"], pairs["human"], pairs["high"]])
    low, human, high = values[:, np.isfinite(values).all(axis=0)]
    if len(human) == 0:
        return {}
    hits = int(np.count_nonzero((low <= human) & (human <= high)))
    return {
        **statistics.proportion_interval(hits, len(human)).named("coverage"),
        "width": float(np.mean(high - low)),
    }


def correlated(pairs: pd.DataFrame) -> Floats:
    """The estimates as they enter a correlation with the ratings: without their fold's offset."""
    offsets = pairs["offset"].to_numpy() if "offset" in pairs else 0
    return np.asarray(pairs["estimate"].to_numpy() - offsets)


def fit_of(pairs: pd.DataFrame) -> Row:
    """n, r and RMSE, with their confidence intervals."""
    r = pearson(correlated(pairs), pairs["human"].to_numpy())
    rmse = statistics.rmse_interval(_errors(pairs))
    return {"n": len(pairs), **correlation_interval(r, len(pairs)).named("r"), **rmse.named("rmse")}


def scores(pairs: pd.DataFrame) -> Iterator[Row]:
    """Predictive validity, and the ceiling that the raters' disagreement puts on it."""
    row = fit_of(pairs)
    ranks = pairs[["human"]].assign(estimate=correlated(pairs).round(12)).rank().to_numpy()
    row |= {"spearman": pearson(*ranks.T), "bias": float(_errors(pairs).mean())}
    if "sd" in pairs and "count" in pairs:
        known = pairs[pairs["sd"].notna() & (pairs["count"] > 1)]
        if len(known) >= FEWEST_WORDS and not is_constant(known["human"].to_numpy()):
            reliability = statistics.reliability(*known[["human", "sd", "count"]].to_numpy().T)
            row |= {"reliability": reliability, "ceiling": reliability**0.5}
    yield row


def extremes(pairs: pd.DataFrame) -> Iterator[Row]:
    """Shrinkage: the ratio of SDs, and the mean error in each outer tenth.

    Words with extreme ratings are underestimated by any imperfect estimate. Whoever picks stimuli
    goes by the estimates, so the tenths are taken both ways.
    """
    tenth = max(len(pairs) // 10, 1)
    row = {"spread": float(pairs["estimate"].std() / pairs["human"].std())}
    for column, name in (("human", "rated"), ("estimate", "estimated")):
        errors = _errors(pairs)[np.argsort(pairs[column].to_numpy(), kind="stable")]
        row[f"bias_lowest_{name}"] = float(errors[:tenth].mean())
        row[f"bias_highest_{name}"] = float(errors[-tenth:].mean())
    yield row


def _bands(pairs: pd.DataFrame, column: str) -> Iterator[tuple[Row, pd.DataFrame]]:
    """Fifths by `column`, lowest first; fewer where words are few or tied."""
    count = min(_BANDS, len(pairs) // FEWEST_WORDS)
    places = (pairs[column].rank(method="min") - 1) * count // len(pairs)
    bands = [band for _, band in pairs.groupby(places) if len(band) > 1]
    for number, band in enumerate(bands, start=1):
        row = {"band": number, "n": len(band), "from": band[column].min(), "to": band[column].max()}
        yield row, band


def by_frequency(pairs: pd.DataFrame) -> Iterator[Row]:
    """Error from the rarest words to the most frequent."""
    if "zipf" in pairs and not is_constant(pairs["zipf"].to_numpy()):
        for row, band in _bands(pairs, "zipf"):
            errors = _errors(band)
            row |= statistics.rmse_interval(errors).named("rmse")
            yield row | {"bias": float(errors.mean())} | _covered(band)


def calibration(pairs: pd.DataFrame) -> Iterator[Row]:
    """The mean rating, and the intervals' coverage, from the lowest estimates to the highest."""
    for row, band in _bands(pairs, "estimate"):
        human = statistics.mean_interval(band["human"].to_numpy())
        yield row | {"estimate": band["estimate"].mean()} | human.named("human") | _covered(band)


def coverage(pairs: pd.DataFrame) -> Iterator[Row]:
    """The share of ratings that lie in their intervals."""
    if covered := _covered(pairs):
        yield covered


def misses(pairs: pd.DataFrame) -> Iterator[Row]:
    """The words with the largest errors."""
    errors = _errors(pairs)
    for place in np.argsort(-np.abs(errors), kind="stable")[:_MISSES]:
        pair = pairs.iloc[place]
        yield {"word": pair.name, **pair[["human", "estimate"]], "error": errors[place]}


def agreement(estimates: Floats, first: Floats, second: Floats) -> Row:
    """How estimates made from the `first` norm set agree with an independent `second` one."""
    n = len(second)
    estimated, human = pearson(estimates, second), pearson(first, second)
    row: Row = {
        "n": n,
        **correlation_interval(estimated, n).named("r"),
        "r_human": human,
    }
    # A share of next to nothing means nothing, and squaring would hide opposite signs.
    if correlation_interval(abs(human), n).low > 0:
        row["share"] = statistics.attainable_share(estimated, human) if estimated * human > 0 else 0
    return row
