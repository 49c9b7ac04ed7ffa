"""A fitted model: estimates for any word, and what is known of their quality."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Floats, Mask
from affectcore._runtime.errors import InputError, examples, notify
from affectcore._runtime.outputs import PathLike
from affectcore._runtime.progress import tracked
from affectcore.model.archive import read_archive, write_archive
from affectcore.model.calibration import Calibration, Raw
from affectcore.model.covariates import Covariates
from affectcore.model.difficulty import Difficulty
from affectcore.model.estimation import Estimators
from affectcore.model.features import Block, Features
from affectcore.model.views import View, open_sources
from affectcore.model.word_table import WordRows, restored_table, table_state, word_index
from affectcore.ratings import Ratings
from affectcore.ratings.columns import HIGH, HUMAN, LOW
from affectcore.vectors.source import usable_rows
from affectcore.words.languages import language_code
from affectcore.words.spelling import word_list

ESTIMATE_SUFFIXES = ("", LOW, HIGH)
_BATCH_VALUES = 60_000_000
_RATING_TABLES = ("means", "sds", "counts")
_PLAIN_FIELDS = (
    *("method", "language", "level", "folds", "seed", "decontaminate", "match_spread"),
    *("matches", "unmatched", "lacking_variances"),
)


@dataclass(eq=False, repr=False)
class NormModel:
    """Made by `fit` and `load_model`."""

    method: str
    language: str
    """That of the words that it estimates."""
    level: float
    folds: int
    seed: int
    decontaminate: bool
    covariates: Covariates
    match_spread: bool
    ratings: Ratings
    held_out: pd.DataFrame
    """The rated words with a vector: each norm's held-out estimate, interval and human rating."""
    matches: list[dict[str, int]]
    """For each view, how many rated words matched in each way."""
    unmatched: list[str]
    """The rated words without a vector."""
    features: Features
    estimators: Estimators
    difficulty: Difficulty
    calibrations: list[Calibration]
    lacking_variances: Floats
    """The error variance that each norm (column) gains where a word lacks a block (row)."""

    @property
    def norms(self) -> list[str]:
        return list(self.ratings.means.columns)

    @property
    def scales(self) -> dict[str, tuple[float, float]]:
        """What each norm's estimates are clamped to: its scale, or the range of its ratings."""
        return {norm: c.bounds for norm, c in zip(self.norms, self.calibrations, strict=True)}

    @property
    def views(self) -> list[View]:
        """The vectors, each with its `name`, `dimension` and `fingerprint`."""
        return self.features.views

    @property
    def scores(self) -> pd.DataFrame:
        """For each norm's held-out words: n, Pearson r, RMSE and the intervals' coverage."""
        rows = {}
        for norm in self.norms:
            columns = [norm + suffix for suffix in (*ESTIMATE_SUFFIXES, HUMAN)]
            estimate, low, high, human = self.held_out[columns].dropna().to_numpy().T
            rows[norm] = {
                "n": len(human),
                "r": np.corrcoef(estimate, human)[0, 1] if np.ptp(estimate) else 0.0,
                "rmse": np.sqrt(np.mean((estimate - human) ** 2)),
                "coverage": np.mean((low <= human) & (human <= high)),
            }
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("norm")

    def __repr__(self) -> str:
        names = " + ".join(view.name for view in self.views)
        return f"NormModel: {self.method} on {names}, held out:\n{self.scores.round(3)}"

    def predict(self, words: Iterable[str], *, human: bool = False) -> pd.DataFrame:
        """Each norm's estimate and interval, a row per word, in the order asked.

        A rated word gets its held-out estimate, and `human` adds a column for its rating. A word
        without a vector keeps its row, with missing values.
        """
        asked = word_list(words)
        step = max(_BATCH_VALUES // max(sum(view.dimension for view in self.views), 100), 1)
        starts = tracked(range(0, max(len(asked), 1), step), "Estimating")
        parts = [self._table(asked[start : start + step], human) for start in starts]
        table = pd.concat(parts) if len(parts) > 1 else parts[0]
        missing = table.index[table[self.norms[0]].isna()]
        if len(missing):
            notify(
                f"{len(missing):,} of the {len(asked):,} words have no vector, and so no estimate: "
                f"{examples(missing)}."
            )
        return table

    def predict_all(self, *, human: bool = False) -> Iterator[pd.DataFrame]:
        """As `predict`, for the whole vocabulary of the first vectors, a part at a time."""
        for vectors in self.views[0].source.batches():
            block = Block(vectors.matrix, usable_rows(vectors.matrix))
            yield self._table(vectors.words, human, block)

    def save(self, path: PathLike) -> None:
        """Write the model, without its vectors, for `load_model`."""
        tables = {name: table_state(getattr(self.ratings, name)) for name in _RATING_TABLES}
        content = {
            **{name: getattr(self, name) for name in _PLAIN_FIELDS},
            "scores": self.scores.to_dict("index"),
            "ratings": {**vars(self.ratings), **tables},
            "held_out": table_state(self.held_out),
            "covariates": self.covariates.state(),
            "views": [view.state() for view in self.views],
            "features": self.features.state(),
            "estimators": self.estimators.state(),
            "difficulty": vars(self.difficulty),
            "calibrations": [calibration.state() for calibration in self.calibrations],
        }
        write_archive(path, content)

    @property
    def rates_own_language(self) -> bool:
        """Whether a word spelled like a rated one is that word. Spanish "red" is not English."""
        rated = self.ratings.language
        return rated is None or language_code(rated) == language_code(self.language)

    @cached_property
    def _rated(self) -> tuple[WordRows, Floats]:
        """For every rated word and norm: estimate, low, high and human."""
        means = self.ratings.means
        known = self.held_out.reindex(means.index).to_numpy().reshape(len(means), -1, 4).copy()
        known[:, :, 3] = means
        return WordRows(means.index.tolist() if self.rates_own_language else []), known

    def _estimate(self, words: list[str], first_view: Block | None) -> tuple[Mask, Floats]:
        found, features, present = self.features.encode(words, first_view)
        estimates = self.estimators.predict(features)
        covariates = None
        if self.decontaminate:
            covariates = self.covariates.values(words, self.language)[found]
        lacking = lacking_variance(present, self.lacking_variances)
        std = estimates.std * self.difficulty.factors(features)
        raws = zip(estimates.values.T, std.T, lacking.T, strict=True)
        finals = [
            c.apply(Raw(*r, covariates)) for c, r in zip(self.calibrations, raws, strict=True)
        ]
        return found, np.array(finals)

    def _table(
        self, words: list[str], human: bool, first_view: Block | None = None
    ) -> pd.DataFrame:
        suffixes = (*ESTIMATE_SUFFIXES, HUMAN) if human else ESTIMATE_SUFFIXES
        values = np.full((len(self.norms), len(suffixes), len(words)), np.nan)
        if words:
            found, estimates = self._estimate(words, first_view)
            values[:, :3, slice(None) if found.all() else found] = estimates
        find, known = self._rated
        rows = find(words)
        rated = np.flatnonzero(rows >= 0)
        given = known[rows[rated], :, : len(suffixes)].transpose(1, 2, 0)
        values[:, :, rated] = np.where(np.isnan(given), values[:, :, rated], given)
        columns = [norm + suffix for norm in self.norms for suffix in suffixes]
        flat = values.reshape(len(columns), len(words))
        return pd.DataFrame(flat.T, word_index(words), columns, copy=False)


def lacking_variance(present: Mask, by_block: Floats) -> Floats:
    """For each word and norm, the variance added by the blocks that the word lacks."""
    variances: Floats = np.einsum("wb,bn->wn", ~present, by_block)
    return variances


def _restored_ratings(state: dict[str, Any]) -> Ratings:
    tables = {name: restored_table(state[name]) for name in _RATING_TABLES}
    scales = {norm: tuple(scale) for norm, scale in state["scales"].items()}
    return Ratings(**{**state, **tables, "scales": scales})


def load_model(path: PathLike, vectors: object = None) -> NormModel:
    """Open a saved model. Pass its `vectors` if they have moved or were never in a file.

    Vectors other than those that it was fitted on are refused.
    """
    with read_archive(path) as content:
        views = [View(**state) for state in content["views"]]
        model = NormModel(
            **{name: content[name] for name in _PLAIN_FIELDS},
            ratings=_restored_ratings(content["ratings"]),
            held_out=restored_table(content["held_out"]),
            covariates=Covariates.restored(content["covariates"]),
            features=Features.restored(content["features"], views),
            estimators=Estimators.restored(content["estimators"], content["method"]),
            difficulty=Difficulty(**content["difficulty"]),
            calibrations=[Calibration.restored(state) for state in content["calibrations"]],
        )
    if vectors is not None:
        sources = open_sources(vectors)
        if len(sources) != len(views):
            raise InputError(
                f"The model needs {len(views)} set(s) of vectors, in this order: "
                f"{', '.join(view.name for view in views)}. It was given {len(sources)}."
            )
        for view, source in zip(views, sources, strict=True):
            view.attach(source)
    return model
