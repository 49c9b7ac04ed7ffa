"""From paired estimates and ratings to every table of a `Validation`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from affectcore._runtime.errors import InputError, examples
from affectcore.io.names import matching_name
from affectcore.model import defaults
from affectcore.ratings import Ratings
from affectcore.ratings.columns import HIGH, LOW, norm_columns
from affectcore.validation import accuracy, statistics
from affectcore.validation.contamination import contamination
from affectcore.validation.covariates import (
    LEXICAL,
    SEMANTIC,
    built_in_covariates,
    columns_of,
    given_covariates,
)
from affectcore.validation.matching import FEWEST_WORDS, among, rows_for
from affectcore.validation.results import Provenance, Validation
from affectcore.words.languages import tell_language
from affectcore.words.lexical import LOG_FREQUENCY


@dataclass(frozen=True)
class Pairing:
    """Estimates, the ratings to compare them with, and which of their norms belong together."""

    estimated: Ratings
    human: Ratings
    norms: Mapping[str, str]

    def label(self, ours: str) -> str:
        """The rated norm's name, unless several columns estimate it."""
        theirs = self.norms[ours]
        return theirs if list(self.norms.values()).count(theirs) == 1 else ours

    @property
    def rescaled(self) -> list[str]:
        """The estimates that are known to be on another scale, and are mapped to the ratings'."""
        ours, theirs = self.estimated.scales, self.human.scales
        return [
            a for a, b in self.norms.items() if a in ours and b in theirs and ours[a] != theirs[b]
        ]

    def pairs(self) -> dict[str, pd.DataFrame]:
        """For each norm, the words that have both an estimate and a rating."""
        human, rows = self.human, rows_for(self.human.means.index, self.estimated.means)
        pairs = {}
        for ours, theirs in self.norms.items():
            names = {ours: "estimate"}
            if ours + LOW in rows and ours + HIGH in rows:
                names |= {ours + LOW: "low", ours + HIGH: "high"}
            table = rows[list(names)].rename(columns=names)
            if ours in self.rescaled:
                source, target = self.estimated.scales[ours], human.scales[theirs]
                stretch = (target[1] - target[0]) / (source[1] - source[0])
                table = target[0] + (table - source[0]) * stretch
            known = {"human": human.means, "sd": human.sds, "count": human.counts}
            table = table.assign(**{k: v[theirs] for k, v in known.items() if theirs in v})
            table = table.dropna(subset=["estimate", "human"])
            if len(table) < FEWEST_WORDS:
                raise InputError(
                    f"Too few shared words: {len(table)} have both an estimate and a rating of "
                    f"{theirs!r}, and at least {FEWEST_WORDS} must. Estimated: "
                    f"{examples(self.estimated.means[ours].dropna().index, 3)}; rated: "
                    f"{examples(human.means[theirs].dropna().index, 3)}."
                )
            pairs[self.label(ours)] = table
        return pairs


def require_variation(values: "pd.Series[float]", what: str) -> None:
    if statistics.is_constant(np.asarray(values, dtype=np.float64)):
        raise InputError(
            f"{what} are constant: all {len(values):,} shared words have {values.iloc[0]:g}, so "
            "no correlation exists. Choose other norms with --columns."
        )


def agreement(pairs: Mapping[str, pd.DataFrame], other: Ratings, independent: bool) -> pd.DataFrame:
    """The agreement table. Either `other` is the `independent` set, or the pairs' ratings are."""
    rows = {}
    for norm, words in pairs.items():
        if name := matching_name(norm, norm_columns(other.means)):
            both = words.assign(other=rows_for(words.index, other.means[[name]].dropna())[name])
            estimates, human, others = both[["estimate", "human", "other"]].dropna().to_numpy().T
            if len(human) < FEWEST_WORDS or statistics.is_constant(others):
                continue
            if independent:
                rows[norm] = accuracy.agreement(estimates, human, others)
            elif not statistics.is_same_variable(human, others):
                rows[norm] = accuracy.agreement(estimates, others, human)
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("norm")


def _table(
    pairs: Mapping[str, pd.DataFrame],
    rows_of: Callable[[pd.DataFrame], Iterable[accuracy.Row]],
    *labels: str,
) -> pd.DataFrame:
    rows = [{"norm": norm} | row for norm, words in pairs.items() for row in rows_of(words)]
    return pd.DataFrame(rows).set_index(["norm", *labels]) if rows else pd.DataFrame()


def assess(
    pairs: Mapping[str, pd.DataFrame],
    human: Ratings,
    agreed: pd.DataFrame,
    provenance: Provenance,
    covariates: Any = None,
    language_is_certain: bool = False,
) -> Validation:
    """Run every check that the data allow on `pairs`, which were drawn from `human`."""
    rated = human.means[norm_columns(human.means)]
    is_paired = np.any([among(rated.index, table.index) for table in pairs.values()], axis=0)
    words = rated.index[is_paired]

    # Any other language was named, if only for the fit, and a guess must not overrule it.
    if provenance.language == defaults.LANGUAGE and not (language_is_certain or human.language):
        provenance = replace(provenance, language=tell_language(words.tolist(), defaults.LANGUAGE))
    lexical = built_in_covariates(words, provenance.language, language_is_certain)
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
        misses=_table(pairs, accuracy.misses, "word"),
        unmatched=rated[used][~is_paired].dropna(how="all").index.tolist(),
        provenance=replace(provenance, built_in_covariates=covariates is None),
    )
