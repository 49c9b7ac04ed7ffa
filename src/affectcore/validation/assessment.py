"""From paired estimates and ratings to every table of a `Validation`."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from affectcore.features.base import FEWEST_WORDS
from affectcore.io.names import matching_name
from affectcore.numerics.correlation import is_constant, pearson
from affectcore.ratings import Ratings
from affectcore.validation import accuracy, statistics
from affectcore.validation.contamination import contamination
from affectcore.validation.covariates import (
    LEXICAL,
    SEMANTIC,
    built_in_covariates,
    columns_of,
    given_covariates,
)
from affectcore.validation.pairing import Pairs
from affectcore.validation.results import Provenance, Validation
from affectcore.words.items import Items
from affectcore.words.lexical import LOG_FREQUENCY


def agreement(
    pairs: Pairs, language: str | None, other: Ratings, independent: bool
) -> pd.DataFrame:
    """The agreement table. Either `other` is the `independent` set, or the pairs' ratings are."""
    rows = {}
    for norm, words in pairs.items():
        if name := matching_name(norm, list(other.means.columns)):
            theirs = Items.of(words.index, language).rows_of(other.means[[name]], other.language)
            both = words[["estimate", "human"]].assign(other=theirs[name])
            estimates, human, others = both.dropna().to_numpy().T
            if len(human) < FEWEST_WORDS or is_constant(others):
                continue
            if independent:
                rows[norm] = accuracy.agreement(estimates, human, others)
            elif not statistics.is_same_variable(human, others):
                rows[norm] = accuracy.agreement(estimates, others, human)
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("norm")


def _intercorrelations(pairs: Pairs) -> pd.DataFrame:
    """An unrated word has an estimate of both norms, and the two share their vector's errors."""
    rows = []
    for first, second in combinations(pairs, 2):
        a, b = (pairs[norm][["human", "estimate"]] for norm in (first, second))
        a, b = (a, b) if a.index.equals(b.index) else a.align(b, join="inner", axis=0)
        if len(a) >= FEWEST_WORDS:
            human, estimate = map(pearson, a.to_numpy().T, b.to_numpy().T)
            row = {
                "n": len(a),
                "human": human,
                "estimate": estimate,
                "difference": estimate - human,
            }
            rows += [{"norm": first, "other": second} | row] * (human < 0.9999)
    return pd.DataFrame(rows).set_index(["norm", "other"]) if rows else pd.DataFrame()


def _table(
    pairs: Pairs,
    rows_of: Callable[[pd.DataFrame], Iterable[accuracy.Row]],
    *labels: str,
) -> pd.DataFrame:
    rows = [{"norm": norm} | row for norm, words in pairs.items() for row in rows_of(words)]
    return pd.DataFrame(rows).set_index(["norm", *labels]) if rows else pd.DataFrame()


def assess(
    pairs: Pairs,
    human: Ratings,
    agreed: pd.DataFrame,
    provenance: Provenance,
    covariates: Any = None,
) -> Validation:
    """Run every check that the data allow on `pairs`, which were drawn from `human`."""
    rated = human.means
    is_paired = np.zeros(len(rated), dtype=bool)
    for table in pairs.values():
        is_paired[rated.index.get_indexer(table.index)] = True
    words = human.items[is_paired]
    lexical = built_in_covariates(words)
    if LOG_FREQUENCY in lexical:
        pairs = {norm: table.assign(zipf=lexical[LOG_FREQUENCY]) for norm, table in pairs.items()}
    if covariates is None:
        variables = columns_of(lexical, LEXICAL)
    else:
        variables = list(given_covariates(covariates, words, taken=set(rated.columns)))

    used = [norm for norm in pairs if norm in rated] or list(rated.columns)
    return Validation(
        pairs=dict(pairs),
        scores=_table(pairs, accuracy.scores),
        agreement=agreed,
        extremes=_table(pairs, accuracy.extremes),
        by_frequency=_table(pairs, accuracy.by_frequency, "band"),
        calibration=_table(pairs, accuracy.calibration, "band"),
        coverage=_table(pairs, accuracy.coverage),
        contamination=contamination(
            pairs, variables + columns_of(rated, SEMANTIC), provenance.test
        ),
        intercorrelations=_intercorrelations(pairs),
        misses=_table(pairs, accuracy.misses, "word"),
        unmatched=rated[used][~is_paired].dropna(how="all").index.tolist(),
        provenance=replace(provenance, built_in_covariates=covariates is None),
    )
