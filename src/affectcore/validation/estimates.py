"""`validate`: anyone's estimates against human ratings."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from affectcore._runtime.errors import InputError, check_level, examples, notify
from affectcore.estimators.methods import METHODS
from affectcore.features.base import FEWEST_WORDS
from affectcore.model import defaults
from affectcore.model.estimates import Estimates
from affectcore.model.model import NormModel
from affectcore.model.settings import announce_language
from affectcore.ratings import Ratings, RatingsLike, WordTable, as_ratings, as_word_table
from affectcore.validation.assessment import agreement, assess
from affectcore.validation.contamination import check_test
from affectcore.validation.pairing import (
    Columns,
    Pairs,
    differ_in_scale,
    pair,
    paired_norms,
    require_variation,
)
from affectcore.validation.results import Fitting, Provenance, Validation
from affectcore.words.languages import language_code, tell_language


def _ratings_beside(estimated: Estimates, name: str, language: str | None) -> Ratings | None:
    """The ratings that `extend` writes beside its estimates."""
    means = pd.DataFrame(estimated.rating, estimated.items.index, estimated.norms)
    if (means := means.dropna(how="all").dropna(how="all", axis=1)).empty:
        return None
    language = language or tell_language(means.index.tolist())
    return Ratings(means, name=f"the _human columns of {name}", language=language)


def named(ratings: Ratings, name: str) -> Ratings:
    """A table from memory gets a `name` by which a sentence can refer to it."""
    return replace(ratings, name=name) if ratings.name == Ratings.name else ratings


def _independent_agreement(pairs: Pairs, language: str | None, second: Ratings) -> pd.DataFrame:
    paired_norms(list(pairs), list(second.means.columns))
    if (table := agreement(pairs, language, second, independent=True)).empty:
        raise InputError(
            f"The independent ratings ({second.name}) are constant, or share fewer than "
            f"{FEWEST_WORDS} words with the others. Their words are {examples(second.means.index)}."
        )
    return table


def validate(
    estimates: "NormModel | RatingsLike | WordTable",
    human: "RatingsLike | None" = None,
    covariates: Any = None,
    *,
    independent: "RatingsLike | None" = None,
    columns: Columns = None,
    language: str | None = None,
    test: str = "dependent",
    level: float = defaults.LEVEL,
) -> Validation:
    """Check estimates against human ratings: are they accurate, and is their error inert?

    Parameters
    ----------
    estimates : NormModel or table
        A model, or anybody's table of words and estimates.
    human : optional
        The ratings. The default is those that a model was fitted on, or the `_human` columns of
        `extend`'s table; either way the estimates are held-out ones.
    covariates : table or list of tables, optional
        Variables to check for contamination, such as the English Lexicon Project's. The default
        is log frequency, length and neighbourhood size.
    independent : optional
        A second set of human ratings of the same norms.
    columns : list or dict, optional
        The norms to check, or a mapping from the estimates' names to the ratings'.
    language : str, optional
        That of the words. The default is to tell it from them.
    test : {"dependent", "fisher"}
        Williams's t with Holm's adjustment, or Fisher's z as in Hollis et al.
    level : float
        The level of the `_low` and `_high` columns, if a table has them.

    Returns
    -------
    Validation
        Tables and a verdict.

    Examples
    --------
    >>> import affectcore as ac
    >>> ratings = ac.read_ratings("glasgow", ["valence", "arousal"])[:150]
    >>> model = ac.fit(ratings, "spelling", method="ridge")
    >>> ac.validate(model).scores.index.tolist()
    ['valence', 'arousal']
    """
    check_test(test)
    check_level(level)
    language = language and language_code(language)
    likely = estimates.language if isinstance(estimates, NormModel) else None
    given = None if human is None else as_ratings(human, language=language, likely_language=likely)
    given, fitting, offsets = given and named(given, "the given table"), None, None
    own: Ratings | None
    if isinstance(model := estimates, NormModel):
        own = named(model.ratings, "the given table")
        own = replace(own, language=language) if language and not given else own
        parts = model.settings, own, model.features, model.covariates.names
        fitting = Fitting.of(model.method, METHODS[model.method].description, *parts)
        name, scales, level = fitting.title, own.scales, model.level
        estimated = model.estimate(given.items) if given else model.held_out_estimates
        rows = model.held_out_estimates.items.match(estimated.items)
        offsets = np.pad(model.cross_fitted.offset, ((0, 1), (0, 0)))[rows]
        estimated = replace(estimated, items=replace(estimated.items, language=None))
        if given is None or given.language != model.language:
            fitting = replace(fitting, language_note=model.language_note)
    else:
        table = as_word_table(model)
        name = "a table of estimates" if table.name == Ratings.name else table.name
        estimated, scales = Estimates.from_frame(table.values, table.language), table.scales
        own = _ratings_beside(estimated, name, language)
    if (rated := given or own) is None:
        raise InputError(
            f"There are no human ratings to compare with: {name} has no _human columns. Pass the "
            "ratings as `human` (--against)."
        )

    if not (language or fitting):
        announce_language(rated, "--language")
    norms = paired_norms(estimated.norms, list(rated.means.columns), columns)
    pairs = pair(estimated, scales, rated, norms, offsets)
    for norm, words in pairs.items():
        require_variation(words["estimate"], f"The estimates of {norm!r}")
        require_variation(words["human"], f"The human ratings of {norm!r}")
    if columns is None and (left := [norm for norm in estimated.norms if norm not in norms]):
        notify(f"Left out, as no human ratings have their name: {examples(left)}.")

    second, agreed = None, pd.DataFrame()
    if independent is not None:
        second = named(as_ratings(independent, likely_language=rated.language), "the second table")
        agreed = _independent_agreement(pairs, rated.language, second)
    elif own and given:  # Ratings other than those behind the estimates are independent ones.
        agreed = agreement(pairs, rated.language, own, independent=False)
    same_words = bool(own and (own.items.match(rated.items) >= 0).mean() > 0.5)
    provenance = Provenance(
        estimates=name,
        human=rated.name,
        language=rated.language,
        test=test,
        level=level,
        citations=tuple(s.citation for s in (own, rated, second) if s and s.citation),
        independent=None if agreed.empty else (second or rated).name,
        fitting=fitting,
        rescaled=bool(differ_in_scale(scales, rated, norms)),
        from_extend=own is not None,
        is_calibration_set=own is not None and (given is None or (agreed.empty and same_words)),
    )
    return assess(pairs, rated, agreed, provenance, covariates)
