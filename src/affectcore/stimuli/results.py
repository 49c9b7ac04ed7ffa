"""Chosen stimuli or lists, and the tables that describe them."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Floats, Indices
from affectcore.numerics.correlation import Z, pearson
from affectcore.stimuli.pool import Variable

#: A variable with more categories has no columns in the summary, and no panel in the plot.
MOST_SHOWN = 12
# A printed table that is wider is turned on its side, if that helps.
_WIDTH = 110


def columns_of(variable: Variable, rows: Indices) -> dict[str, Floats]:
    """The variable's values, or a 0/1 column for each category that these rows have."""
    values = variable.values[rows]
    if variable.levels is None:
        return {variable.name: values}
    present = np.unique(values[~np.isnan(values)]).astype(np.int64).tolist()
    return {f"{variable.name} {variable.levels[code]}": 1.0 * (values == code) for code in present}


@dataclass(frozen=True, eq=False)
class Groups:
    """The pool's `rows` that were chosen, and the cell or list of each as a place in `labels`.

    Where `by` is "cell", the rows go cell by cell, and each cell has the sets in the same order.
    """

    by: str
    labels: list[str] | list[int]
    rows: Indices
    members: Indices
    variables: list[Variable]
    matched: list[str]
    #: For a matched factor: each cell's level. Only cells of one level are compared on it.
    levels: dict[str, Indices] = field(default_factory=dict)
    spread: Variable | None = None

    @cached_property
    def shown(self) -> list[Variable]:
        def is_shown(variable: Variable) -> bool:
            return (
                variable.levels is None or len(np.unique(variable.values[self.rows])) <= MOST_SHOWN
            )

        return list(filter(is_shown, self.variables))

    def _totals(self, values: Floats) -> Floats:
        totals = np.bincount(self.members, np.nan_to_num(values), len(self.labels))
        return np.asarray(totals, dtype=np.float64)

    def moments(self, values: Floats) -> tuple[Floats, Floats, Floats]:
        """Each group's number of known values, their mean and their SD."""
        counts = self._totals(1.0 * ~np.isnan(values))
        with np.errstate(invalid="ignore", divide="ignore"):
            means = self._totals(values) / counts
            squares = self._totals((values - means[self.members]) ** 2)
            return counts, means, np.sqrt(np.where(counts > 1, squares / (counts - 1), np.nan))

    def _gap(self, name: str, statistics: Floats) -> float:
        levels = self.levels.get(name, np.zeros(len(statistics)))
        known = ~np.isnan(statistics)
        gaps = [np.ptp(statistics[known & (levels == level)]) for level in np.unique(levels[known])]
        return float(max(gaps, default=np.nan))

    def balance(self) -> pd.DataFrame:
        if self.spread is not None:
            return self.correlations(self.variables).to_frame("r")
        found = {v.name: self._balance(v) for v in self.variables if v.levels is None}
        return pd.DataFrame(list(found.values()), pd.Index(list(found), name="variable"))

    def correlations(self, variables: list[Variable]) -> "pd.Series[float]":
        """With the spread, which is the first variable."""
        spread = self.variables[0].values[self.rows]
        columns = {k: c for v in variables for k, c in columns_of(v, self.rows).items()}
        found = {name: pearson(values, spread) for name, values in columns.items()}
        return pd.Series(found, dtype=float).rename_axis("variable")

    def _balance(self, variable: Variable) -> dict[str, float]:
        values = variable.values[self.rows]
        counts, means, sds = self.moments(values)
        freedom = np.maximum(counts - 1, 0)
        within = float(np.sqrt(np.nansum(freedom * sds**2) / max(freedom.sum(), 1)))
        gap, unit = self._gap(variable.name, means), variable.moments[1]
        found = {
            "d": gap / within if within > 1e-9 * unit else 0.0 if gap < 1e-9 * unit else np.nan,
            "mean_gap": gap / unit,
            "sd_gap": self._gap(variable.name, sds) / unit,
        }
        if self.by == "cell" and variable.name in self.matched and variable.name not in self.levels:
            ranges = np.ptp(values.reshape(len(self.labels), -1), axis=0)
            found["set_range"] = float(ranges.mean()) / unit
        return found

    def summary(self, balance: pd.DataFrame) -> pd.DataFrame:
        footer, statistic = "standardised difference", "d"
        if self.spread is not None:
            footer, statistic = f"correlation with {self.spread.name}", "r"
        last = balance[statistic].to_dict() if len(balance) else {}
        sizes = np.bincount(self.members, minlength=len(self.labels)).tolist()
        columns: dict[str, object] = {"n": pd.array([*sizes, pd.NA], dtype="Int64")}
        for variable in self.shown:
            for name, values in columns_of(variable, self.rows).items():
                _, means, sds = self.moments(values)
                if variable.levels is None:
                    columns[f"{name}_mean"] = np.append(means, last.get(name, np.nan))
                    columns[f"{name}_sd"] = np.append(sds, np.nan)
                else:
                    columns[f"{name}_share"] = np.append(means, last.get(name, np.nan))
        return pd.DataFrame(columns, pd.Index([*map(str, self.labels), footer], name=self.by))

    def gaps(self) -> pd.DataFrame:
        first, second = np.triu_indices(len(self.labels), 1)
        numeric = [variable for variable in self.variables if variable.levels is None]
        differences, reaches = np.zeros((2, len(numeric), len(first)))
        for at, variable in enumerate(numeric):
            counts, means, _ = self.moments(variable.values[self.rows])
            differences[at] = means[second] - means[first]
            if variable.errors is not None:
                variances = self._totals(variable.errors[:, self.rows].mean(0) ** 2)
                variances /= np.maximum(counts, 1) ** 2
                reaches[at] = np.sqrt(variances[first] + variances[second])
        reaches *= Z
        labels = np.array(self.labels, dtype=object)
        index = pd.MultiIndex.from_arrays(
            [
                np.repeat([variable.name for variable in numeric], len(first)),
                np.tile(labels[second], len(numeric)),
                np.tile(labels[first], len(numeric)),
            ],
            names=["variable", self.by, "minus"],
        )
        ends = {"gap": differences, "low": differences - reaches, "high": differences + reaches}
        return pd.DataFrame({name: values.ravel() for name, values in ends.items()}, index)


def _as_text(table: pd.DataFrame, corner: str) -> str:
    labels = [corner, *table.index]
    columns = [[label.ljust(max(map(len, labels))) for label in labels]]
    for name, cells in table.items():
        texts = [str(name), *cells]
        columns.append([text.rjust(max(map(len, texts))) for text in texts])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))


@dataclass(frozen=True, eq=False, repr=False)
class Selection:
    """What `select` and `split_lists` return. Printing it shows the table for a paper.

    Attributes
    ----------
    items : pandas.DataFrame
        The chosen rows, indexed by word. Before the table's columns come `cell` and `set`, or
        `list`, and, where cells rest on estimates, the `probability` that the word is in its cell.
    summary : pandas.DataFrame
        The table for a paper: for each cell or list, `n`, each variable's mean and SD, and each
        category's share. The last row has the largest standardised difference between two of them
        (Cohen's d), or, for an even spread, the correlations.
    balance : pandas.DataFrame
        By variable: `d`, and in SDs of the whole table the largest gap between two means
        (`mean_gap`) and between two SDs (`sd_gap`), and the mean range in a set (`set_range`).
        For an even spread, the correlation `r`.
    gaps : pandas.DataFrame
        By variable and pair of cells or lists: the expected `gap` between their means, in the
        variable's units, and the `low` and `high` ends of the 95% interval that the errors of any
        estimates leave.
    methods : str
        A paragraph for a paper's methods section.

    Examples
    --------
    >>> import pandas as pd
    >>> import affectcore as ac
    >>> lists = ac.split_lists(pd.DataFrame({"size": [1, 2, 2, 3, 1, 3]}), k=2)
    >>> print(lists)
    list                     n         size
    1                        3  2.00 (1.00)
    2                        3  2.00 (1.00)
    standardised difference            0.00
    """

    items: pd.DataFrame
    summary: pd.DataFrame
    balance: pd.DataFrame
    methods: str
    groups: Groups

    @cached_property
    def gaps(self) -> pd.DataFrame:
        return self.groups.gaps()

    def _formatted(self) -> pd.DataFrame:
        """As journals print it: M (SD)."""
        table = self.summary
        shown = {"n": [*(f"{size:,}" for size in table["n"].iloc[:-1]), ""]}
        for column in table.columns[1:]:
            name, _, statistic = column.rpartition("_")
            *values, last = table[column].tolist()
            if statistic == "mean":
                sds = table[f"{name}_sd"].iloc[:-1]
                digits = (
                    int(np.clip(1 - np.floor(np.log10(sds.max())), 2, 8)) if sds.max() > 1e-8 else 2
                )
                texts = [
                    f"{mean:z.{digits}f} ({sd:.{digits}f})".replace(" (nan)", "")
                    for mean, sd in zip(values, sds, strict=True)
                ]
            elif statistic == "share":
                texts = [f"{share:.0%}" for share in values]
            else:
                continue
            shown[name] = [*texts, "" if np.isnan(last) else f"{last:z.2f}"]
        return pd.DataFrame(shown, table.index)

    def __repr__(self) -> str:
        table = self._formatted()
        text = _as_text(table, self.groups.by)
        if text.index("\n") <= _WIDTH:
            return text
        turned = _as_text(table.T, self.groups.by)
        return min(text, turned, key=lambda lines: lines.index("\n"))

    def _repr_html_(self) -> str:
        table = self._formatted().to_html(border=0)
        return f'<div class="tex2jax_ignore mathjax_ignore">{table}</div>'
