"""Which rated words lie behind an estimate."""

import numpy as np
import pandas as pd

from affectcore._runtime.errors import InputError, whole_number
from affectcore.estimators.gp.regressor import GPRegressor
from affectcore.features.base import stacked
from affectcore.model.model import NormModel
from affectcore.numerics.similarity import cosine_similarity
from affectcore.words.items import Items


def explain(model: NormModel, word: str, k: int = 10) -> pd.DataFrame:
    """List the rated words that matter most for one word's estimate.

    For `gp` they are those with the most weight: the estimate is the mean rating plus the sum of
    each `NORM_weight` times its rating's distance from that mean. For other methods they are the
    most similar. A rated word is explained without its own rating.

    Parameters
    ----------
    model : NormModel
    word : str
    k : int
        How many rated words to list.

    Returns
    -------
    DataFrame
        A row per rated word: its similarity, its ratings and, for `gp`, its weights.

    Examples
    --------
    >>> import affectcore as ac
    >>> ratings = ac.read_ratings("glasgow", ["valence", "arousal"])[:150]
    >>> len(ac.explain(ac.fit(ratings, "spelling"), "problem", k=5))
    5
    """
    if not isinstance(model, NormModel) or not isinstance(word, str):
        raise InputError('Give a fitted model and one word, as in explain(model, "glum").')
    k = whole_number("k", k)
    rated, asked = model.held_out_estimates.items, Items([word], model.language)
    joined = model.features.joiner.join(stacked(*map(model.features.transform, (rated, asked))))
    if not joined.found[-1]:
        raise InputError(f"{word!r} has no vector, so it has no estimate to explain.")
    if not joined.found.all():
        raise InputError("Explaining needs the vectors of all the rated words.")
    features, own, itself = joined.rows[:-1], joined.rows[-1], rated.match(asked)[0]

    meaning = slice(sum(view.dimension for view in model.views))
    similarity = cosine_similarity(features[:, meaning], own[meaning])[:, 0].astype(float)
    ratings = model.ratings.means[model.found]
    weights = pd.DataFrame(index=ratings.index)
    for columns, state, _ in model.predictor.estimators.parts if model.method == "gp" else []:
        rows = np.flatnonzero(ratings.iloc[:, columns].notna().any(axis=1))
        without = int(np.searchsorted(rows, itself)) if itself in rows else None
        values = np.zeros((len(rated), len(columns)))
        values[rows] = GPRegressor().restored(state).rating_weights(own, without)
        weights[[f"{model.norms[column]}_weight" for column in columns]] = values

    importance = weights.abs().sum(axis=1).to_numpy() if len(weights.columns) else similarity
    order = np.argsort(-importance, kind="stable")
    table = pd.concat(
        [pd.Series(similarity, ratings.index, name="similarity"), ratings, weights], axis=1
    )
    return table.take(order[order != itself][:k])
