"""Which rated words lie behind an estimate."""

import numpy as np
import pandas as pd

from affectcore._runtime.errors import InputError, whole_number
from affectcore.estimators.gp import GPRegressor
from affectcore.model.model import NormModel
from affectcore.model.word_table import WordRows
from affectcore.numerics.similarity import cosine_similarity


def explain(model: NormModel, word: str, k: int = 10) -> pd.DataFrame:
    """The `k` rated words that matter most for `word`, with their similarity and ratings.

    For `gp` they are those with the most weight: the estimate is the mean rating plus the sum of
    each `NORM_weight` times its rating's distance from that mean. For other methods they are the
    most similar. A rated word is explained without its own rating.
    """
    if not isinstance(model, NormModel) or not isinstance(word, str):
        raise InputError('Give a fitted model and one word, as in explain(model, "glum").')
    k = whole_number("k", k)
    rated: list[str] = model.held_out.index.tolist()
    encoded = model.features.encode([*rated, word])
    if not encoded.found[-1]:
        raise InputError(f"{word!r} has no vector, so it has no estimate to explain.")
    if not encoded.found.all():
        raise InputError("Explaining needs the vectors of all the rated words.")
    features, own = encoded.features[:-1], encoded.features[-1]
    itself = WordRows(rated if model.rates_own_language else [])([word])[0]

    meaning = slice(sum(view.dimension for view in model.views))
    similarity = cosine_similarity(features[:, meaning], own[meaning])[:, 0].astype(float)
    ratings = model.ratings.means.loc[rated]
    weights = pd.DataFrame(index=ratings.index)
    for estimator, columns in model.estimators.parts:
        if isinstance(estimator, GPRegressor):
            rows = np.flatnonzero(ratings.iloc[:, columns[0]].notna())
            without = int(np.searchsorted(rows, itself)) if itself in rows else None
            values = np.zeros((len(rated), len(columns)))
            values[rows] = estimator.rating_weights(own, without)
            weights[[f"{model.norms[column]}_weight" for column in columns]] = values

    importance = weights.abs().sum(axis=1).to_numpy() if len(weights.columns) else similarity
    order = np.argsort(-importance, kind="stable")
    table = pd.concat(
        [pd.Series(similarity, ratings.index, name="similarity"), ratings, weights], axis=1
    )
    return table.take(order[order != itself][:k])
