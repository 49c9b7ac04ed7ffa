"""`cross_validate`: any methods on the same held-out words."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Floats
from affectcore._runtime.errors import InputError, notify
from affectcore._runtime.progress import tracked
from affectcore.estimators.base import Regressor
from affectcore.model import defaults
from affectcore.model.methods import METHODS, new_estimator
from affectcore.model.model import ESTIMATE_SUFFIXES
from affectcore.model.training import prepare
from affectcore.model.word_table import word_index
from affectcore.ratings import Ratings, RatingsLike, as_ratings
from affectcore.ratings.cleaning import Columns
from affectcore.ratings.columns import norm_columns
from affectcore.validation import accuracy, statistics
from affectcore.validation.assessment import Pairing, agreement, assess, require_variation
from affectcore.validation.design import Design, ForeignRegressor
from affectcore.validation.estimates import named
from affectcore.validation.matching import FEWEST_WORDS, among, paired_norms
from affectcore.validation.results import Evaluation, Fitting, Inputs, Provenance, Validation

Pairs = dict[str, pd.DataFrame]
_HUMAN = "human"
_CURVE_SIZES = (10, 30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000)
_CURVE_POINTS = 4


def _labelled(methods: Any) -> dict[str, str | Regressor]:
    if not isinstance(methods, Mapping):
        given = [methods] if isinstance(methods, str) or hasattr(methods, "fit") else methods
        methods = {each if isinstance(each, str) else repr(each): each for each in given}
    if not methods or _HUMAN in methods:
        raise InputError(f"Name at least one method, from {', '.join(METHODS)}.")
    labelled = {}
    for label, method in methods.items():
        foreign = hasattr(method, "get_params") and not isinstance(method, Regressor)
        labelled[str(label)] = ForeignRegressor(method) if foreign else method
        new_estimator(labelled[str(label)])
    return labelled


def _with_words(ratings: Ratings, words: pd.Index) -> Ratings:
    """The ratings with an empty row for each new word, so that it gets a vector and its twins."""
    index = ratings.means.index.union(words, sort=False)
    means, sds, counts = (t.reindex(index) for t in (ratings.means, ratings.sds, ratings.counts))
    return replace(ratings, means=means, sds=sds, counts=counts)


def _curve_sizes(asked: bool | Sequence[int], whole: int) -> list[int]:
    if isinstance(asked, bool):
        return [size for size in _CURVE_SIZES if asked and 2 * size <= whole][-_CURVE_POINTS:]
    if not all(isinstance(size, Integral) and FEWEST_WORDS <= size < whole for size in asked):
        raise InputError(
            f"The learning curve's sizes must be whole numbers of words from {FEWEST_WORDS} to "
            f"below the {whole:,} that there are to learn from, not {list(asked)}."
        )
    return sorted(set(asked))


def _fits(pairs: Pairs) -> Iterator[accuracy.Row]:
    for norm, words in pairs.items():
        yield {"norm": norm} | accuracy.fit_of(*words[["estimate", "human"]].to_numpy().T)


def _differences(pairs: Mapping[str, Pairs]) -> pd.DataFrame:
    """Every two methods, the better first. The tests are paired by word."""
    rows = []
    for norm, words in next(iter(pairs.values())).items():
        human = words["human"].to_numpy()
        values = {label: each[norm]["estimate"].to_numpy() for label, each in pairs.items()}
        r = {label: statistics.pearson(estimates, human) for label, estimates in values.items()}
        for first, second in combinations(sorted(r, key=r.__getitem__, reverse=True), 2):
            between = statistics.pearson(values[first], values[second])
            test = statistics.compare_dependent(r[first], r[second], between, len(human))
            errors = statistics.compare_rmse(values[first] - human, values[second] - human)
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


class _Trial:
    """A design, and the ratings by which estimates under it are judged."""

    def __init__(self, design: Design, judge: Ratings, norms: Mapping[str, str]) -> None:
        self.design, self._judge, self._norms = design, judge, norms

    def pairs(self, estimates: Floats) -> Pairs:
        training = self.design.training
        suffixes = ESTIMATE_SUFFIXES[: estimates.shape[2]]
        names = [norm + suffix for norm in training.norms for suffix in suffixes]
        table = pd.DataFrame(
            estimates.reshape(len(estimates), -1), word_index(training.words), names
        )
        return Pairing(
            Ratings(table, scales=training.ratings.scales), self._judge, self._norms
        ).pairs()

    def predictions(self, pairs: Mapping[str, Pairs]) -> pd.DataFrame:
        """The ratings and every method's estimates, in the ratings' order."""
        first = next(iter(pairs.values()))
        columns = {(_HUMAN, norm): words["human"] for norm, words in first.items()}
        for label, by_norm in pairs.items():
            columns |= {(label, norm): words["estimate"] for norm, words in by_norm.items()}
        table = pd.DataFrame(columns, self._judge.means.index).dropna(how="all")
        return table.rename_axis(index="word", columns=["method", "norm"])

    def curve(
        self, label: str, method: str | Regressor, sizes: list[int], whole: Pairs
    ) -> Iterator[accuracy.Row]:
        refusals = {}
        for size in tracked([*sizes, None], f"Learning curve of {label}"):
            try:
                fewer = None if size is None else self.design.refitted(method, size)[:, :, None]
            except InputError as error:
                refusals[f"{size:,}"] = error
                continue
            fits = _fits(whole if fewer is None else self.pairs(fewer))
            for count, row in zip(self.design.sizes(size), fits, strict=True):
                yield {"method": label, "ratings": count} | row
        if refusals:
            skipped, cause = " or ".join(refusals), list(refusals.values())[-1]
            notify(f"The learning curve of {label} has no point at {skipped} words. {cause}")

    def validation(self, label: str, method: str | Regressor, pairs: Pairs) -> Validation:
        design, own, judge = self.design, self.design.training.ratings, self._judge
        fitting = Fitting(
            method=label,
            description=_description(method),
            inputs=Inputs.of(design.training.features),
            seed=design.seed,
            folds=None if design.folds is None else len(design.splits),
            ratings=own.name,
        )
        agreed = agreement(pairs, own, independent=False)
        provenance = Provenance(
            estimates=fitting.title,
            human=judge.name,
            language=judge.language or design.training.language,
            level=defaults.LEVEL,
            citations=tuple(source.citation for source in (own, judge) if source.citation),
            independent=None if agreed.empty else judge.name,
            fitting=fitting,
            rescaled=bool(Pairing(own, judge, self._norms).rescaled),
        )
        return assess(pairs, judge, agreed, provenance)


def _description(method: str | Regressor) -> str:
    if isinstance(method, str):
        return METHODS[method].description
    return repr(method.estimator if isinstance(method, ForeignRegressor) else method)


def _trial(
    own: Ratings, test: "RatingsLike | None", folds: int, seed: int, **options: Any
) -> _Trial:
    if test is None:
        training = prepare(own, **options)
        norms = {norm: norm for norm in training.norms}
        return _Trial(Design.in_folds(training, folds, seed), training.ratings, norms)
    judge = named(as_ratings(test), "the test table")
    norms = paired_norms(norm_columns(own.means), norm_columns(judge.means))
    training = prepare(_with_words(own.only(list(norms)), judge.means.index), **options)
    tested = among(word_index(training.words), judge.means.index)
    return _Trial(Design.with_test_set(training, tested, seed), judge, norms)


def cross_validate(
    ratings: RatingsLike,
    vectors: object = None,
    methods: Any = defaults.METHOD,
    folds: int = defaults.FOLDS,
    *,
    seed: int = 0,
    test: "RatingsLike | None" = None,
    learning_curve: bool | Sequence[int] = False,
    columns: Columns = None,
    **options: Any,
) -> Evaluation:
    """Compare methods on the same held-out words.

    Args:
        ratings, vectors, columns: As in `fit`.
        methods: Names, or a dict from a label to a name or a scikit-learn regressor.
        folds: The number of folds. Words that share a vector or differ only by case share a fold.
        seed: For the folds and for any method that draws at random.
        test: Other ratings to test on instead of folds. Their words are left out of training.
        learning_curve: True, or numbers of training words, to fit again on fewer ratings.
        options: `language`, `scale`, `evidence` and `prior`, as in `fit`.
    """
    chosen = _labelled(methods)
    own = named(as_ratings(ratings, columns), "the given table")
    trial = _trial(own, test, folds, seed, vectors=vectors, **options)
    design = trial.design
    sizes = _curve_sizes(learning_curve, max(design.sizes()))

    pairs: dict[str, Pairs] = {}
    curve: list[accuracy.Row] = []
    for label, method in tracked(list(chosen.items()), "Evaluating methods"):
        pairs[label] = trial.pairs(design.estimates(method))
        for norm, words in pairs[label].items():
            require_variation(words["human"], f"The test ratings of {norm!r}")
        if learning_curve is not False:
            curve += trial.curve(label, method, sizes, pairs[label])

    scores = [{"method": label} | row for label in pairs for row in _fits(pairs[label])]
    fold_of = pd.Series(design.folds, word_index(design.training.words), name="fold")
    return Evaluation(
        scores=pd.DataFrame(scores).set_index(["method", "norm"]),
        predictions=trial.predictions(pairs),
        differences=_differences(pairs),
        learning_curve=_curve_table(curve),
        folds=fold_of.dropna().astype(np.int64),
        descriptions={label: _description(method) for label, method in chosen.items()},
        _validate=lambda label: trial.validation(label, chosen[label], pairs[label]),
    )


def _curve_table(rows: list[accuracy.Row]) -> pd.DataFrame:
    if not rows:
        return pd.DataFrame()
    table = pd.DataFrame(rows)
    order = table.groupby(["method", "norm"], sort=False).ngroup().argsort(kind="stable")
    return table.iloc[order].set_index(["method", "norm", "ratings"])
