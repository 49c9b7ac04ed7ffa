"""`validate`: anyone's estimates against human ratings."""

import sys
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

import pandas as pd

from affectcore._runtime.errors import InputError, check_level, examples, notify
from affectcore.model import defaults
from affectcore.model.methods import METHODS
from affectcore.ratings import Ratings, RatingsLike, as_ratings
from affectcore.ratings.columns import HUMAN, norm_columns
from affectcore.validation.assessment import Pairing, agreement, assess, require_variation
from affectcore.validation.contamination import check_test
from affectcore.validation.matching import FEWEST_WORDS, Columns, paired_norms
from affectcore.validation.results import Fitting, Inputs, Provenance, Validation

if TYPE_CHECKING:
    from affectcore.model.model import NormModel


def _as_model(estimates: object) -> "NormModel | None":
    # Whoever holds a model has imported its module. Tables are spared scikit-learn's slow import.
    module = sys.modules.get("affectcore.model.model")
    return (
        cast("NormModel", estimates) if module and isinstance(estimates, module.NormModel) else None
    )


def _fitting_of(model: "NormModel", own: Ratings, tested_on_own: bool) -> Fitting:
    return Fitting(
        method=model.method,
        description=METHODS[model.method].description,
        inputs=Inputs.of(model.features),
        seed=model.seed,
        folds=model.folds,
        ratings=own.name,
        decontaminated=model.decontaminate,
        covariates=tuple(model.covariates.names),
        spread_matched=model.match_spread,
        other_language=model.language if tested_on_own and not model.rates_own_language else None,
    )


def _ratings_beside(estimated: Ratings) -> Ratings | None:
    """The `_human` columns of a table from `extend`."""
    table = estimated.means
    names = {norm + HUMAN: norm for norm in norm_columns(table) if norm + HUMAN in table}
    if not names:
        return None
    means = table[list(names)].rename(columns=names).dropna(how="all")
    return Ratings(means, name=f"the {HUMAN} columns of {estimated.name}")


def named(ratings: Ratings, name: str) -> Ratings:
    """A table from memory gets a `name` by which a sentence can refer to it."""
    return replace(ratings, name=name) if ratings.name == Ratings.name else ratings


def _independent_agreement(pairs: dict[str, pd.DataFrame], second: Ratings) -> pd.DataFrame:
    paired_norms(list(pairs), norm_columns(second.means))
    if (table := agreement(pairs, second, independent=True)).empty:
        raise InputError(
            f"The independent ratings ({second.name}) are constant, or share fewer than "
            f"{FEWEST_WORDS} words with the others. Their words are {examples(second.means.index)}."
        )
    return table


def validate(
    estimates: "NormModel | RatingsLike",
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

    Args:
        estimates: Any table of words and estimates, or a `NormModel`.
        human: The ratings. The default is those that a model was fitted on, or the `_human`
            columns of `extend`'s table; either way the estimates are held-out ones.
        covariates: A table of per-word variables, such as the ELP or BLP, or a list of tables.
            The default is log frequency, length and neighbourhood size.
        independent: A second set of human ratings of the same norms.
        columns: The norms to check, or a mapping from the estimates' names to the ratings'.
        language: The words' language. The default is the ratings', or English.
        test: "dependent" (Williams's t, Holm-adjusted) or "fisher" (as in Hollis et al.).
        level: The level of the `_low` and `_high` columns, if a table has them.
    """
    check_test(test)
    check_level(level)
    given = None if human is None else named(as_ratings(human), "the given table")
    own: Ratings | None
    if model := _as_model(estimates):
        own = named(model.ratings, "the given table")
        fitting = _fitting_of(model, own, tested_on_own=given is None)
        table = model.held_out if given is None else model.predict(given.means.index)
        estimated = Ratings(table, scales=own.scales, name=fitting.title)
        level, likely_language = model.level, model.language
    else:
        estimated = named(as_ratings(cast("RatingsLike", estimates)), "a table of estimates")
        own, fitting, likely_language = _ratings_beside(estimated), None, defaults.LANGUAGE
    if (rated := given or own) is None:
        raise InputError(
            f"There are no human ratings to compare with: {estimated.name} has no {HUMAN} "
            "columns. Pass the ratings as `human` (--against)."
        )

    norms = paired_norms(norm_columns(estimated.means), norm_columns(rated.means), columns)
    pairing = Pairing(estimated, rated, norms)
    pairs = pairing.pairs()
    for norm, words in pairs.items():
        require_variation(words["estimate"], f"The estimates of {norm!r}")
        require_variation(words["human"], f"The human ratings of {norm!r}")
    if columns is None and (left := [n for n in norm_columns(estimated.means) if n not in norms]):
        notify(f"Left out, as no human ratings have their name: {examples(left)}.")

    second = None if independent is None else named(as_ratings(independent), "the second table")
    if second:
        agreed = _independent_agreement(pairs, second)
    else:  # Ratings other than those behind the estimates are an independent set themselves.
        agreed = agreement(pairs, own, independent=False) if own and given else pd.DataFrame()
    provenance = Provenance(
        estimates=estimated.name,
        human=rated.name,
        language=language or rated.language or likely_language,
        test=test,
        level=level,
        citations=tuple(s.citation for s in (own, rated, second) if s and s.citation),
        independent=None if agreed.empty else (second or rated).name,
        fitting=fitting,
        rescaled=bool(pairing.rescaled),
        from_extend=own is not None,
    )
    return assess(pairs, rated, agreed, provenance, covariates, language is not None)
