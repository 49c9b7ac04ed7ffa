"""A fitted model: estimates for any word, and what is known of their quality."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Float32s, Floats, Mask
from affectcore._runtime.errors import InputError, notify
from affectcore._runtime.outputs import PathLike
from affectcore._runtime.progress import tracked
from affectcore._runtime.threads import serial_blas, threaded
from affectcore._runtime.version import __version__
from affectcore.estimators.methods import LINEAR
from affectcore.features.base import Block
from affectcore.features.features import Features
from affectcore.features.prior import Prior
from affectcore.features.twins import find_twins
from affectcore.features.vectors import View
from affectcore.model.archive import read_archive, write_archive
from affectcore.model.covariates import Covariates
from affectcore.model.cross_fitting import HeldOut, Predictor
from affectcore.model.estimates import Estimates
from affectcore.model.intervals import require_level
from affectcore.model.migration import migrated
from affectcore.model.novelty import FAMILIAR, NO_VECTOR, UNREADABLE, Novelty, Tally, language_note
from affectcore.model.pooling import Pooling, pool
from affectcore.model.settings import Settings
from affectcore.model.views import open_views
from affectcore.numerics.correlation import correlation_interval, pearson
from affectcore.ratings import Ratings
from affectcore.vectors import Encoder, Vectors
from affectcore.vectors.source import usable_rows
from affectcore.words.items import Items
from affectcore.words.kinds import Kind
from affectcore.words.languages import same_language, tell_language

_TABLES = ("means", "sds", "counts")
_BATCH_VALUES = 20_000_000


@dataclass(eq=False, repr=False)
class NormModel:
    """A model of some norms, made by `fit` or `load_model`.

    Attributes
    ----------
    scores : DataFrame
        For each norm's held-out words: n, r, RMSE, coverage, and the 95% interval of r.
    held_out : DataFrame
        The rated words' held-out estimates, intervals and ratings.
    pooled : DataFrame
        The best value for each rated word: its rating and its held-out estimate, weighted by
        their precisions. It is the rating alone where SDs and rater counts are not known.
    norms, scales, method, level, seed
        What was fitted, and how.
    language, ratings_language : str or None
        Those of the words to be estimated and of the rated words. None is unknown.
    views, matches, unmatched
        The vectors, how the rated words matched in each, and those that matched in none.

    Examples
    --------
    >>> import affectcore as ac
    >>> ratings = ac.read_ratings("glasgow", ["valence", "arousal"])[:150]
    >>> model = ac.fit(ratings, "spelling")
    >>> model.predict(["morning"]).columns.tolist()[:3]
    ['valence', 'valence_low', 'valence_high']
    """

    settings: Settings
    ratings: Ratings
    features: Features
    covariates: Covariates
    predictor: Predictor
    #: None for a model of format 1, whose estimates stay as they were.
    novelty: Novelty | None
    #: Which rated words have a vector. The rest has a row for each that has.
    found: Mask
    signatures: Float32s
    cross_fitted: HeldOut
    #: The low and the high ends of the held-out intervals, at the model's own level.
    intervals: Floats
    _is_announced: bool = False

    method = property(lambda self: self.settings.method)
    level = property(lambda self: self.settings.level)
    seed = property(lambda self: self.settings.seed)
    language = property(lambda self: self.settings.language)
    ratings_language = property(lambda self: self.ratings.language)

    @property
    def norms(self) -> list[str]:
        return list(self.ratings.means.columns)

    @property
    def scales(self) -> dict[str, tuple[float, float]]:
        """What each norm's estimates are clamped to: its scale, or the range of its ratings."""
        return {n: c.bounds for n, c in zip(self.norms, self.predictor.calibrations, strict=True)}

    @property
    def views(self) -> list[View]:
        return self.features.of_kind(View)

    @property
    def priors(self) -> list[str]:
        return list(dict.fromkeys(prior.name for prior in self.features.of_kind(Prior)))

    @property
    def matches(self) -> list[dict[str, int]]:
        return [view.matches for view in self.views]

    @property
    def unmatched(self) -> list[str]:
        return self.ratings.items[~self.found].spellings

    @property
    def rates_own_language(self) -> bool:
        """Whether a word spelled like a rated one is that word. Spanish "red" is not English."""
        return same_language(self.ratings_language, self.language)

    @property
    def reads_sentences(self) -> bool:
        return all(isinstance(view.source, Encoder) for view in self.views)

    @property
    def language_note(self) -> str:
        return language_note(self.ratings_language, self.language)

    @cached_property
    def held_out_estimates(self) -> Estimates:
        human = self.ratings.means.to_numpy(float)[self.found]
        items, fitted = self.ratings.items[self.found], self.cross_fitted
        low, high = self.intervals
        return Estimates(items, self.norms, fitted.mean, low, high, human)

    @property
    def held_out(self) -> pd.DataFrame:
        return self.held_out_estimates.to_frame(human=True)

    @property
    def scores(self) -> pd.DataFrame:
        held, rows = self.held_out_estimates, {}
        parts = np.array([held.mean, held.low, held.high, held.rating, self.cross_fitted.offset])
        for norm, values in zip(self.norms, parts.transpose(2, 0, 1), strict=True):
            mean, low, high, human, offset = values[:, np.isfinite(values[3])]
            r = correlation_interval(pearson(mean - offset, human), len(human))
            rmse, inside = np.sqrt(np.mean((mean - human) ** 2)), (low <= human) & (human <= high)
            rows[norm] = {"n": len(human), "r": r.value, "rmse": rmse, "coverage": inside.mean()}
            rows[norm] |= {"r_low": r.low, "r_high": r.high}
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("norm")

    @cached_property
    def pooling(self) -> Pooling:
        estimates = pd.DataFrame(self.cross_fitted.mean, self.ratings.means.index[self.found])
        return pool(self.ratings, estimates.set_axis(self.norms, axis=1))

    @property
    def pooled(self) -> pd.DataFrame:
        return self.pooling.values.copy()

    @property
    def pooled_se(self) -> pd.DataFrame:
        return self.pooling.standard_errors.copy()

    def __repr__(self) -> str:
        names = " + ".join([view.name for view in self.views] + [f"prior {p}" for p in self.priors])
        text = f"NormModel: {self.method} on {names}, held out:\n{self.scores.round(3)}"
        return f"{text}\n{self.language_note}".rstrip()

    def predict(
        self, words: Iterable[str], *, human: bool = False, level: float | None = None
    ) -> pd.DataFrame:
        """Estimate each norm for some words.

        A rated word gets its held-out estimate. A word that the vectors cannot speak for keeps
        its row, with missing values, and one that is unlike the rated words gets wider intervals.

        Parameters
        ----------
        words : list of str
            Words, phrases or senses such as "toast (speech)".
        human : bool
            Add each norm's given rating, as `NORM_human`.
        level : float, optional
            The share of ratings that the intervals should hold. The default is that of the fit.

        Returns
        -------
        DataFrame
            A row per word in the order asked, and `NORM`, `NORM_low` and `NORM_high`.
        """
        items, tally = Items.of(words, self.language), Tally()
        table = self._in_batches(items, level, tally).to_frame(human)
        self._notify(tally)
        strangers = tally.counts[Kind.MADE_UP_WORD] > max(len(items) / 3, 5)
        if strangers and (told := tell_language(items.spellings, self.language)) != self.language:
            notify(
                f"The words seem to be in {told!r}, but the model is for {self.language!r}. "
                f"Fit again with language={told!r} (--language {told})."
            )
        return table

    def predict_all(
        self, *, human: bool = False, level: float | None = None
    ) -> Iterator[pd.DataFrame]:
        """As `predict`, for the whole vocabulary of the first vectors, a part at a time."""
        tally, ends = Tally(), self._held_out_intervals(level)

        def estimated(vectors: Vectors) -> tuple[pd.DataFrame, Tally]:
            first, own = Block(vectors.matrix, usable_rows(vectors.matrix)), Tally()
            items = Items(vectors.words, self.language)
            with serial_blas() if is_light else nullcontext():
                estimates = self._estimate(items, level or self.level, ends, own, first)
            return estimates.to_frame(human), own

        # A linear method leaves cores idle while the file is read. The others fill them all.
        is_light = len(self.features.parts) == 1 and self.method in LINEAR
        for table, own in threaded(estimated, self.views[0].source.batches(), 1 + is_light):
            tally.update(own)
            yield table
        self._notify(tally)

    def estimate(self, words: Iterable[str] | Items, level: float | None = None) -> Estimates:
        """As `predict`, but as arrays and without notices."""
        items = words if isinstance(words, Items) else Items.of(words, self.language)
        return self._in_batches(items, level, Tally())

    def announce_languages(self) -> None:
        """Once for each fit, and once each time that it is opened."""
        if self.language_note and not self._is_announced:
            self._is_announced = True
            notify(self.language_note)

    def _notify(self, tally: Tally) -> None:
        if message := tally.message():
            notify(message)
        self.announce_languages()

    def _held_out_intervals(self, level: float | None) -> Floats:
        if level is None or level == self.level:
            return self.intervals
        require_level(level, self.held_out_estimates.rating)
        return self.cross_fitted.intervals(level)

    def _in_batches(self, items: Items, level: float | None, tally: Tally) -> Estimates:
        # A large file is read again for each batch, so its batches are large.
        size = _BATCH_VALUES * (1 if all(view.revision for view in self.views) else 3)
        step = max(size // max(sum(view.dimension for view in self.views), 100), 1)
        ends, parts = self._held_out_intervals(level), []
        for start in tracked(range(0, max(len(items), 1), step), "Estimating"):
            part = self._estimate(items[start : start + step], level or self.level, ends, tally)
            parts.append([part.mean, part.low, part.high, part.rating])
        return Estimates(items, self.norms, *np.concatenate(parts, axis=1))

    def _estimate(
        self,
        items: Items,
        level: float,
        held_ends: Floats,
        tally: Tally,
        first: Block | None = None,
    ) -> Estimates:
        blocks, fitted = self.features.transform(items, first), self.cross_fitted
        joined = self.features.joiner.join(blocks)
        mean, error, rating = np.full((3, len(self.norms), len(items)), np.nan).transpose(0, 2, 1)
        reasons, added = np.full(len(items), FAMILIAR, np.int8), np.zeros(mean.shape)
        if self.novelty:
            reasons, added = self.novelty.assess(items)
        rated = self.ratings.items.match(items)
        rating[rated >= 0] = self.ratings.means.to_numpy(float)[rated[rated >= 0]]
        readable = (rated >= 0) | ~np.isin(reasons, UNREADABLE)

        # A rated word, and any word with its very vector, gets the held-out estimate.
        own = np.append(np.where(self.found, np.cumsum(self.found) - 1, -1), -1)[rated]
        own = np.where(own >= 0, own, find_twins(self.signatures, self.features.signatures(blocks)))
        held = np.flatnonzero((own >= 0) & readable)
        mean[held] = fitted.mean[own[held]]
        error[held] = np.sqrt(fitted.error[own[held]] ** 2 + added[held])

        # Most methods have no held-out estimate for a rated word's empty cells.
        new = joined.found & readable & np.isnan(mean).any(axis=1)
        covariates = self.covariates.values(items, new)
        computed = self.predictor.predict(joined.only(new), added[new], covariates)
        for target, values in zip((mean, error), computed, strict=True):
            target[new] = np.where(np.isnan(target[new]), values, target[new])

        parts = zip(fitted.conformals, mean.T, error.T, strict=True)
        ends = np.stack([c.around(m, e, level) for c, m, e in parts], axis=1).transpose(0, 2, 1)
        if same_language(self.ratings_language, items.language):
            known = held_ends[:, own[held]]
            ends[:, held], reasons[held] = np.where(np.isnan(known), ends[:, held], known), FAMILIAR
        reasons[~joined.found & (own < 0)] = NO_VECTOR
        tally.add(items, reasons)
        return Estimates(items, self.norms, mean, ends[0], ends[1], rating)

    def save(self, path: PathLike) -> None:
        """Write the model, without its vectors, for `load_model`."""
        write_archive(path, self.state())

    def state(self) -> dict[str, Any]:
        """The content of its file, as docs/model-file.md describes it."""
        return {
            "affectcore": __version__,
            "settings": self.settings.state(),
            "ratings": _ratings_state(self.ratings),
            "features": self.features.state(),
            "covariates": self.covariates.state(),
            "predictor": self.predictor.state(),
            "novelty": self.novelty and self.novelty.state(),
            "found": self.found,
            "signatures": self.signatures,
            "held_out": self.cross_fitted.state(),
            "intervals": self.intervals,
        }

    @classmethod
    def restored(cls, state: dict[str, Any]) -> Self:
        return cls(
            settings=Settings(**state["settings"]),
            ratings=_restored_ratings(state["ratings"]),
            features=Features.restored(state["features"]),
            covariates=Covariates.restored(state["covariates"]),
            predictor=Predictor.restored(state["predictor"], state["settings"]["method"]),
            novelty=state["novelty"] and Novelty(**state["novelty"]),
            found=state["found"],
            signatures=state["signatures"],
            cross_fitted=HeldOut.restored(state["held_out"]),
            intervals=state["intervals"],
        )


def _ratings_state(ratings: Ratings) -> dict[str, Any]:
    norms = list(ratings.means.columns)
    tables = {name: getattr(ratings, name).reindex(columns=norms) for name in _TABLES}
    plain = {name: getattr(ratings, name) for name in ("scales", "name", "citation", "language")}
    arrays = {name: table.to_numpy(float) for name, table in tables.items()}
    return {"words": ratings.items.spellings, "norms": norms, **arrays, **plain}


def _restored_ratings(state: dict[str, Any]) -> Ratings:
    index = Items(state["words"]).index
    means, *others = (pd.DataFrame(state[name], index, state["norms"]) for name in _TABLES)
    sds, counts = (table.dropna(axis=1, how="all") for table in others)
    scales = {norm: (low, high) for norm, (low, high) in state["scales"].items()}
    return Ratings(means, sds, counts, scales, state["name"], state["citation"], state["language"])


def load_model(path: PathLike, vectors: object = None) -> NormModel:
    """Open a model that this or any earlier release saved.

    Parameters
    ----------
    path : path
        A file from `NormModel.save` or `--save-model`.
    vectors : optional
        The model's vectors, as in `fit`, if they have moved or were never in a file. Any other
        vectors than those that it was fitted on are refused.

    Returns
    -------
    NormModel

    Examples
    --------
    >>> import affectcore as ac
    >>> ratings = ac.read_ratings("glasgow", ["valence", "arousal"])[:150]
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     ac.fit(ratings, "spelling").save(f"{folder}/my.model")
    ...     ac.load_model(f"{folder}/my.model").norms
    ['valence', 'arousal']
    """
    with read_archive(path) as content:
        model = NormModel.restored(migrated(content))
    if vectors is None:
        return model
    given = [
        v for v in open_views(vectors, model.ratings.items, model.language) if v.kind == View.kind
    ]
    views = [view for view in model.views if view.kind == View.kind]
    if len(given) != len(views):
        raise InputError(
            f"The model needs {len(views)} set(s) of vectors, in this order: "
            f"{', '.join(view.name for view in views)}. It was given {len(given)}."
        )
    glossed = [v for v in model.views if v.kind != View.kind and v.location == views[0].location]
    for view, other in zip(views + glossed, given + given[:1] * len(glossed), strict=True):
        view.attach(other.source)
    return model
