"""The mean scores of groups of texts, gathered part by part in little memory."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa

from affectcore._runtime.arrays import Floats, Indices
from affectcore._runtime.errors import InputError, notify
from affectcore.ratings.columns import HIGH, LOW
from affectcore.text.periods import PERIODS, Calendar, are_times, check_period, fitting_period
from affectcore.text.scales import Scale

# A label for each text: any sequence, or a pandas, Polars or Arrow column.
Labels = Any


def label_series(labels: Labels, count: int | None = None) -> "pd.Series[Any]":
    """By position, with blank labels as missing ones."""
    if isinstance(labels, str):
        raise InputError(f"Give a label for each text, such as table[{labels!r}], not a name.")
    if isinstance(labels, pa.Array | pa.ChunkedArray):
        labels = labels.to_pandas()
    is_column = isinstance(labels, pd.Series | pd.Index | np.ndarray)
    series = pd.Series(labels if is_column else list(labels)).reset_index(drop=True)
    if count is not None and len(series) != count:
        raise InputError(f"There are {count:,} texts and {len(series):,} labels.")
    if isinstance(series.dtype, pd.CategoricalDtype):
        series = pd.Series(series.tolist())
    if pd.api.types.infer_dtype(series) == "string":
        series = series.str.strip()
        return series.mask(series == "")
    return series


@dataclass(frozen=True, eq=False)
class Moments:
    """For each row of `keys`: its texts and, for each norm, the scores' count, mean and spread."""

    keys: pd.DataFrame
    texts: Indices
    count: Floats
    mean: Floats  # 0 where the count is.
    squares: Floats  # The scores' squared distances from their mean, summed.

    @classmethod
    def of(cls, keys: pd.DataFrame, scores: Floats, texts: Indices | None = None) -> Self:
        texts = np.ones(len(keys), dtype=np.int64) if texts is None else texts
        return cls(
            keys, texts, 1.0 * ~np.isnan(scores), np.nan_to_num(scores), np.zeros_like(scores)
        )

    @classmethod
    def joined(cls, parts: list["Moments"]) -> "Moments":
        names = ("texts", "count", "mean", "squares")
        arrays = (np.concatenate([getattr(part, name) for part in parts]) for name in names)
        keys = pd.concat([part.keys for part in parts], ignore_index=True)
        return cls(keys, *arrays).pooled(keys)

    def pooled(self, keys: pd.DataFrame) -> "Moments":
        """With one row for all that have the same new `keys`, in the order of first appearance."""
        codes = keys.groupby(list(keys.columns), sort=False, dropna=False).ngroup().to_numpy()
        size = codes.max(initial=-1) + 1
        firsts = np.empty(size, dtype=np.int64)
        firsts[codes[::-1]] = np.arange(len(codes))[::-1]

        def sums(values: Floats) -> Floats:
            return np.stack([np.bincount(codes, column, size) for column in values.T], axis=1)

        count = sums(self.count)
        mean = sums(self.count * self.mean) / np.maximum(count, 1)
        squares = sums(self.squares + self.count * (self.mean - mean[codes]) ** 2)
        texts = np.bincount(codes, self.texts, size).astype(np.int64)
        return Moments(keys.iloc[firsts].reset_index(drop=True), texts, count, mean, squares)

    @property
    def means(self) -> Floats:
        return np.where(self.count > 0, self.mean, np.nan)

    @property
    def sds(self) -> Floats:
        variances = self.squares / np.where(self.count > 1, self.count - 1, np.nan)
        return np.where(variances < (1e-12 * self.mean) ** 2, 0, np.sqrt(variances))

    @property
    def margins(self) -> Floats:
        """Half the width of each mean's 95% interval, by Student's t."""
        from scipy.special import stdtrit  # Plain scoring needs no SciPy.

        return np.asarray(
            stdtrit(self.count - 1, 0.975) * self.sds / np.maximum(self.count, 1) ** 0.5
        )


class Grouping:
    """Gathers scores by group and, if there are authors, by author within each group.

    With `finds_period`, labels that are times are cut into periods even if none is named.
    """

    def __init__(self, period: str | None, finds_period: bool = False) -> None:
        check_period(period)
        self._calendar = Calendar(period) if period else None
        self._undecided, self._chooses_period = finds_period and not period, False
        self._parts: list[Moments] = []
        self._unlabelled = 0

    def keys(self, count: int, labels: Labels, authors: Labels | None) -> pd.DataFrame:
        """A row for each text, with its `group` and perhaps its `author`."""
        groups = label_series(labels, count)
        if self._undecided and groups.notna().any():
            self._undecided, self._chooses_period = False, are_times(groups)
            self._calendar = Calendar("hour") if self._chooses_period else None
        keys = {"group": self._calendar.periods(groups) if self._calendar else groups}
        if authors is not None:
            keys["author"] = label_series(authors, count)
        return pd.DataFrame(keys)

    def add(self, keys: pd.DataFrame, scores: Floats) -> None:
        """`scores` has a row per text and a column per norm."""
        labelled = keys.notna().all(axis=1).to_numpy()
        self._unlabelled += int((~labelled).sum())
        if labelled.any():
            self._parts.append(Moments.of(keys[labelled], scores[labelled]).pooled(keys[labelled]))
            # Joining only when the rows have doubled keeps the work linear with many authors.
            if sum(len(part.keys) for part in self._parts) >= 2 * len(self._parts[0].keys):
                self._parts = [Moments.joined(self._parts)]

    def cells(self) -> Moments:
        """The scores of each group, or of each author in each group."""
        if not self._parts:
            raise InputError("There is no text in any of the groups.")
        cells = Moments.joined(self._parts)
        if self._unlabelled:
            lacking = " or no ".join(cells.keys.columns)
            notify(f"Texts with no {lacking} were left out ({self._unlabelled:,}).")
        if not self._chooses_period:
            return cells
        hours = pd.PeriodIndex(cells.keys["group"])
        period = fitting_period(hours)
        notify(f"The times are grouped by {period}. period= (--period) sets another.")
        return cells.pooled(cells.keys.assign(group=hours.asfreq(PERIODS[period])))


def by_group(cells: Moments) -> tuple[Moments, pd.DataFrame]:
    """Each group's moments, and its counts. An author's texts are averaged, and count as one."""
    groups = cells.keys[["group"]]
    units = texts = cells.pooled(groups)
    counts = {"texts": texts.texts, "scored": texts.count.max(axis=1).astype(np.int64)}
    if "author" in cells.keys:
        units = Moments.of(groups, cells.means, cells.texts).pooled(groups)
        counts["authors"] = units.count.max(axis=1).astype(np.int64)
    return units, pd.DataFrame(counts, pd.Index(texts.keys["group"]))


def group_table(cells: Moments, scales: dict[str, Scale], name: object) -> pd.DataFrame:
    """A row per group, in the order of time, of numbers, or else of first appearance."""
    units, counts = by_group(cells)
    columns: dict[str, Floats] = {}
    for norm, mean, margin in zip(scales, units.means.T, units.margins.T, strict=True):
        low, high = scales[norm].around(mean, margin)
        columns |= {norm: mean, norm + LOW: low, norm + HIGH: high}
    table = pd.concat([counts, pd.DataFrame(columns, counts.index)], axis=1)
    label = str(name or "group")
    table = table.rename_axis(label + "_group" if label in table else label)
    if isinstance(table.index, pd.PeriodIndex):
        return table.sort_index()
    numbers = pd.to_numeric(table.index.to_series(), errors="coerce").to_numpy(np.float64)
    return table if np.isnan(numbers).any() else table.iloc[np.argsort(numbers, kind="stable")]
