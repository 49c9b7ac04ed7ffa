"""`cross_validate`: any methods on the same held-out words."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Floats
from affectcore._runtime.errors import InputError, notify
from affectcore._runtime.progress import tracked
from affectcore.estimators.base import ForeignRegressor, Regressor
from affectcore.estimators.methods import METHODS, new_estimator
from affectcore.features.base import FEWEST_WORDS
from affectcore.model import defaults
from affectcore.model.covariates import Covariates
from affectcore.model.cross_fitting import Design, cross_fit
from affectcore.model.estimates import Estimates
from affectcore.model.fitting import prepare
from affectcore.model.intervals import require_level
from affectcore.model.novelty import language_note
from affectcore.model.settings import Codes, Columns, Priors, Settings
from affectcore.model.training import Training
from affectcore.model.views import default_position
from affectcore.numerics.correlation import pearson
from affectcore.ratings import Ratings, RatingsLike, as_ratings
from affectcore.validation import accuracy, statistics
from affectcore.validation.assessment import agreement, assess
from affectcore.validation.estimates import named
from affectcore.validation.pairing import (
    Pairs,
    differ_in_scale,
    pair,
    paired_norms,
    require_variation,
)
from affectcore.validation.results import Evaluation, Fitting, Provenance, Validation
from affectcore.words.glosses import GlossesLike
from affectcore.words.items import Items

_HUMAN = "human"
_CURVE_SIZES = (10, 30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000)
_CURVE_POINTS = 4


def _labelled(methods: Any) -> dict[str, str | Regressor]:
    if not isinstance(methods, Mapping):
        given = methods if isinstance(methods, list | tuple | set) else [methods]
        methods = {each if isinstance(each, str) else repr(each): each for each in given}
    if not methods or _HUMAN in methods:
        raise InputError(f"Name at least one method, from {', '.join(METHODS)}.")
    labelled = {}
    for label, method in methods.items():
        foreign = hasattr(method, "get_params") and not isinstance(method, Regressor)
        labelled[str(label)] = ForeignRegressor(method) if foreign else method
        new_estimator(labelled[str(label)])
    return labelled


def _description(method: str | Regressor) -> str:
    if isinstance(method, str):
        return METHODS[method].description
    return repr(method.estimator if isinstance(method, ForeignRegressor) else method)


def _curve_sizes(asked: bool | Sequence[int], whole: int) -> list[int]:
    if isinstance(asked, bool):
        return [size for size in _CURVE_SIZES if asked and 2 * size <= whole][-_CURVE_POINTS:]
    if not all(isinstance(size, Integral) and FEWEST_WORDS <= size < whole for size in asked):
        raise InputError(
            f"The learning curve's sizes must be whole numbers of words from {FEWEST_WORDS} to "
            f"below the {whole:,} that there are to learn from, not {list(asked)}."
        )
    return sorted(set(asked))


def _differences(pairs: Mapping[str, Pairs]) -> pd.DataFrame:
    """Every two methods, the better first. The tests are paired by word."""
    rows = []
    for norm, words in next(iter(pairs.values())).items():
        human = words["human"].to_numpy()
        values = {label: accuracy.correlated(each[norm]) for label, each in pairs.items()}
        r = {label: pearson(estimates, human) for label, estimates in values.items()}
        for first, second in combinations(sorted(r, key=r.__getitem__, reverse=True), 2):
            between = pearson(values[first], values[second])
            test = statistics.compare_dependent(r[first], r[second], between, len(human))
            estimates = (pairs[label][norm]["estimate"].to_numpy() for label in (first, second))
            errors = statistics.compare_rmse(*(each - human for each in estimates))
            rows.append(
                {"norm": norm, "method": first, "against": second}
                | test.difference.named("r_difference")
                | errors.named("rmse_difference")
                | {"p": test.p}
            )
    if not rows:
        return pd.DataFrame()
    table = pd.DataFrame(rows).set_index(["norm", "method", "against"])
    table["p_adjusted"] = statistics.holm(table["p"].to_numpy())
    return table.assign(differs=table["p_adjusted"] < statistics.ALPHA)


@dataclass(frozen=True, eq=False)
class _Trial:
    """A design, and the ratings by which estimates under it are judged."""

    settings: Settings
    training: Training
    design: Design
    #: The words that are estimated, which are the training's last rows.
    items: Items
    covariates: Covariates
    values: Floats
    judge: Ratings
    norms: Mapping[str, str]

    @classmethod
    def of(cls, own: Ratings, test: Ratings | None, settings: Settings) -> Self:
        norms = paired_norms(list(own.means.columns), list((test or own).means.columns))
        training = prepare(own.only(list(norms)), settings, test)
        rated, items = training.items, training.items
        covariates = Covariates.of(settings, rated, training.language)
        values = covariates.values(rated, np.ones(len(rated), dtype=bool))
        if test is None:
            require_level(settings.level, training.problem.ratings)
            design = Design.in_folds(training.folds(settings.folds, settings.seed))
        else:
            items = test.items[training.found[len(own.means) :]]
            values = np.vstack([values, covariates.values(items, np.ones(len(items), dtype=bool))])
            tested = np.arange(len(values)) >= len(rated)
            design = Design([(~np.isin(training.groups, training.groups[tested]), tested)])
        return cls(settings, training, design, items, covariates, values, test or own, norms)

    def sizes(self, design: Design) -> list[int]:
        """For each norm, the number of ratings learned from, on average."""
        rated = np.isfinite(self.training.problem.ratings)
        return [round(n) for n in np.mean([rated[p].sum(axis=0) for p, _ in design.splits], 0)]

    def pairs(self, method: str | Regressor, design: Design) -> Pairs:
        held, _ = cross_fit(self.training, self.settings, design, self.values, method)
        arrays = np.array([held.mean, *held.intervals(self.settings.level), held.offset])
        mean, low, high, offsets = arrays[:, len(held.mean) - len(self.items) :]
        estimates = Estimates(self.items, self.training.norms, mean, low, high, np.nan * mean)
        return pair(estimates, self.training.ratings.scales, self.judge, self.norms, offsets)

    def curve(
        self, label: str, method: str | Regressor, sizes: list[int], whole: Pairs
    ) -> Iterator[accuracy.Row]:
        refusals = {}
        for size in tracked([*sizes, None], f"Learning curve of {label}"):
            design = self.design.thinned(size, self.settings.seed) if size else self.design
            try:
                pairs = self.pairs(method, design) if size else whole
            except InputError as error:
                refusals[f"{size:,}"] = error
                continue
            for count, (norm, words) in zip(self.sizes(design), pairs.items(), strict=True):
                yield {"method": label, "norm": norm, "ratings": count} | accuracy.fit_of(words)
        if refusals:
            skipped, cause = " or ".join(refusals), list(refusals.values())[-1]
            notify(f"The learning curve of {label} has no point at {skipped} words. {cause}")

    @property
    def language_note(self) -> str:
        return language_note(self.judge.language, self.training.language)

    def validation(self, label: str, method: str | Regressor, pairs: Pairs) -> Validation:
        own, judge = self.training.ratings, self.judge
        settings = replace(self.settings, folds=max(len(self.design.splits), 2))
        parts = settings, own, self.training.features, self.covariates.names
        fitting = Fitting.of(label, _description(method), *parts)
        agreed = agreement(pairs, judge.language, own, independent=False)
        provenance = Provenance(
            estimates=fitting.title,
            human=judge.name,
            language=judge.language,
            level=self.settings.level,
            citations=tuple(source.citation for source in (own, judge) if source.citation),
            independent=None if agreed.empty else judge.name,
            fitting=replace(
                fitting, is_test_set=self.design.folds is None, language_note=self.language_note
            ),
            is_calibration_set=True,
            rescaled=bool(differ_in_scale(own.scales, judge, self.norms)),
        )
        return assess(pairs, judge, agreed, provenance)


def cross_validate(
    ratings: RatingsLike,
    vectors: object = None,
    methods: Any = None,
    folds: int = defaults.FOLDS,
    *,
    test: "RatingsLike | None" = None,
    learning_curve: bool | Sequence[int] = False,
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
    seed: int = 0,
    word_column: str | None = None,
    encoding: str | None = None,
    missing: Codes = None,
    absent_as_zero: bool = False,
) -> Evaluation:
    """Compare methods on the same held-out words.

    Parameters
    ----------
    ratings, vectors, folds
        As in `fit`, which also describes the options from `method` on.
    methods : str, list or dict, optional
        Names of methods, or a dict from a label to a name or a scikit-learn regressor. The
        default is `method` alone.
    test : optional
        Other ratings to test on instead of folds. Their words, and other forms of them, are left
        out of training.
    learning_curve : bool or list of int
        Fit again on fewer ratings, or on these numbers of words.

    Returns
    -------
    Evaluation
        Each method's scores and estimates, and their differences.

    Examples
    --------
    >>> import affectcore as ac
    >>> ratings = ac.read_ratings("glasgow", ["valence", "arousal"])[:150]
    >>> result = ac.cross_validate(ratings, "spelling", ["ridge", "knn"], folds=5)
    >>> result.scores.index.names
    FrozenList(['method', 'norm'])
    """
    settings = Settings.of(locals())
    chosen = method if methods is None else methods
    return compare_methods(settings.read(ratings), settings, chosen, test, learning_curve)


def compare_methods(
    ratings: Ratings,
    settings: Settings,
    methods: Any,
    test: "RatingsLike | None",
    learning_curve: bool | Sequence[int],
) -> Evaluation:
    """`cross_validate`, once its arguments are settled."""
    chosen, own, judge = _labelled(methods), named(ratings, "the given table"), None
    if test is not None:
        likely = settings.language or own.language
        judge = named(as_ratings(test, likely_language=likely), "the test table")

    @cache
    def trial_as(name: str) -> _Trial:
        return _Trial.of(own, judge, replace(settings, method=name))

    # As in `fit`, only the default method gets the default prior.
    is_shared = default_position(settings.vectors) is None
    trials = {
        label: trial_as(defaults.METHOD if is_shared or each == defaults.METHOD else "mean")
        for label, each in chosen.items()
    }
    pairs: dict[str, Pairs] = {}
    curve: list[accuracy.Row] = []
    for label, trial in tracked(list(trials.items()), "Evaluating methods"):
        sizes = _curve_sizes(learning_curve, max(trial.sizes(trial.design)))
        pairs[label] = trial.pairs(chosen[label], trial.design)
        for norm, words in pairs[label].items():
            require_variation(words["human"], f"The test ratings of {norm!r}")
        if learning_curve is not False:
            curve += trial.curve(label, chosen[label], sizes, pairs[label])

    estimated = {
        (k, norm): words for k, by_norm in pairs.items() for norm, words in by_norm.items()
    }
    series = {(_HUMAN, norm): words["human"] for norm, words in pairs[label].items()}
    series |= {key: words["estimate"] for key, words in estimated.items()}
    predictions = pd.DataFrame(series, trial.judge.means.index).dropna(how="all")
    scores = pd.DataFrame(map(accuracy.fit_of, estimated.values()), pd.Index(list(estimated)))
    return Evaluation(
        scores=scores.rename_axis(["method", "norm"]),
        predictions=predictions.rename_axis(index="word", columns=["method", "norm"]),
        differences=_differences(pairs),
        learning_curve=_curve_table(curve),
        folds=pd.Series(trial.design.folds, trial.items.index, name="fold").dropna().astype(int),
        descriptions={label: _description(each) for label, each in chosen.items()},
        language_note=trial.language_note,
        _validate=lambda label: trials[label].validation(label, chosen[label], pairs[label]),
    )


def _curve_table(rows: list[accuracy.Row]) -> pd.DataFrame:
    if not rows:
        return pd.DataFrame()
    table = pd.DataFrame(rows)
    order = table.groupby(["method", "norm"], sort=False).ngroup().argsort(kind="stable")
    return table.iloc[order].set_index(["method", "norm", "ratings"])
