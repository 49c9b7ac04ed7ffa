"""Which ratings look like errors."""

import numpy as np
import pandas as pd

from affectcore._runtime.errors import InputError
from affectcore.model import defaults
from affectcore.model.fitting import fit_model
from affectcore.model.model import NormModel
from affectcore.model.settings import Codes, Columns, Priors, Settings
from affectcore.ratings import RatingsLike
from affectcore.words.glosses import GlossesLike


def audit(
    ratings: "RatingsLike | NormModel",
    vectors: object = None,
    *,
    method: str = defaults.METHOD,
    columns: Columns = None,
    language: str | None = None,
    ratings_language: str | None = None,
    scale: tuple[float, float] | None = None,
    evidence: "RatingsLike | None" = None,
    prior: Priors = defaults.PRIOR,
    glosses: "GlossesLike | None" = None,
    level: float = defaults.LEVEL,
    decontaminate: bool = False,
    covariates: "RatingsLike | None" = None,
    match_spread: bool = False,
    folds: int = defaults.FOLDS,
    seed: int = 0,
    word_column: str | None = None,
    encoding: str | None = None,
    missing: Codes = None,
    absent_as_zero: bool = False,
) -> pd.DataFrame:
    """List every rating beside its held-out estimate, the most surprising first.

    Parameters
    ----------
    ratings, vectors
        As in `fit`, which also describes the other options. A fitted model needs none of them.

    Returns
    -------
    DataFrame
        A row per word and norm. `surprise` is the distance between rating and estimate in units
        of the interval's half-width, so a rating above 1 lies outside its interval.

    Examples
    --------
    >>> import affectcore as ac
    >>> ratings = ac.read_ratings("glasgow", ["valence", "arousal"])[:150]
    >>> ac.audit(ratings, "spelling", method="ridge").columns.tolist()
    ['norm', 'human', 'estimate', 'low', 'high', 'surprise']
    """
    settings = Settings.of(locals())
    if isinstance(ratings, NormModel) and not settings.is_default:
        raise InputError("A fitted model is audited as it is, without vectors or options.")
    model = (
        ratings if isinstance(ratings, NormModel) else fit_model(settings.read(ratings), settings)
    )
    held = model.held_out_estimates
    # One end of an interval may have been cut short by the scale.
    reach = np.maximum(np.maximum(held.mean - held.low, held.high - held.mean), 1e-300)
    parts = {"human": held.rating, "estimate": held.mean, "low": held.low, "high": held.high}
    parts["surprise"] = np.abs(held.rating - held.mean) / reach
    tables = [
        pd.DataFrame({"norm": norm} | {k: v[:, at] for k, v in parts.items()}, held.items.index)
        for at, norm in enumerate(held.norms)
    ]
    return pd.concat(tables).dropna().sort_values("surprise", ascending=False, kind="stable")
