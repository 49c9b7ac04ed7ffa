"""Which ratings look like errors."""

from typing import Any

import numpy as np
import pandas as pd

from affectcore._runtime.errors import InputError
from affectcore.model.fitting import fit
from affectcore.model.model import ESTIMATE_SUFFIXES, NormModel
from affectcore.ratings import RatingsLike
from affectcore.ratings.columns import HUMAN


def audit(
    ratings: "RatingsLike | NormModel", vectors: object = None, **options: Any
) -> pd.DataFrame:
    """Every rating beside its held-out estimate, the most surprising first.

    `surprise` is the distance between the two in units of the interval's half-width, so a rating
    above 1 lies outside its interval. `options` are those of `fit`; a fitted model needs none.
    """
    if isinstance(ratings, NormModel) and (options or vectors is not None):
        raise InputError("A fitted model is audited as it is, without vectors or options.")
    model = ratings if isinstance(ratings, NormModel) else fit(ratings, vectors, **options)
    tables = []
    for norm in model.norms:
        table = model.held_out[[norm + suffix for suffix in (HUMAN, *ESTIMATE_SUFFIXES)]].dropna()
        table = table.set_axis(["human", "estimate", "low", "high"], axis="columns")
        # One end of an interval may have been cut short by the scale.
        reach = np.maximum(table["estimate"] - table["low"], table["high"] - table["estimate"])
        table["surprise"] = ((table["human"] - table["estimate"]).abs() / reach).fillna(0)
        table.insert(0, "norm", norm)
        tables.append(table)
    return pd.concat(tables).sort_values("surprise", ascending=False, kind="stable")
