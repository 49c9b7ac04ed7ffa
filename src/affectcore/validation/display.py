"""Results as people read them, the same in a terminal, a notebook and the report."""

import textwrap
from abc import ABC, abstractmethod
from dataclasses import dataclass
from html import escape
from typing import Any, ClassVar

import pandas as pd

from affectcore._runtime.errors import InputError, examples

_WIDTH = 100
_UNIT_RANGE = {"r", "spearman", "reliability", "ceiling"}
_PERCENTAGES = {"coverage", "share", "spread"}
_HEADINGS = {
    "rmse": "RMSE",
    "spearman": "Spearman",
    "r_human": "r of the ratings",
    "share": "attainable variance",
    "p_adjusted": "p (Holm)",
    "r_difference": "difference in r",
    "rmse_difference": "difference in RMSE",
    "spread": "SD ratio",
    "bias_lowest_rated": "lowest rated",
    "bias_highest_rated": "highest rated",
    "bias_lowest_estimated": "lowest estimated",
    "bias_highest_estimated": "highest estimated",
}


@dataclass(frozen=True)
class Finding:
    """One point of a verdict. A `caution` is something that users must allow for."""

    topic: str
    text: str
    caution: bool = False


def correlation(r: float, digits: int = 3) -> str:
    """As journals print it: no leading zero."""
    return f"{r:z.{digits}f}".replace("0.", ".", 1)


def listed(items: list[str]) -> str:
    """As a sentence lists them: a, b and c."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def _cell(column: str, value: Any, correlations: bool) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "yes" if value else "no"
    if pd.isna(value):
        return "–"
    if isinstance(value, int):
        return f"{value:,}"
    statistic = column.partition("_")[0]
    if statistic == "p":
        return "<.001" if value < 0.001 else correlation(value)
    if column in _PERCENTAGES:
        return f"{value:.1%}"
    if statistic in _UNIT_RANGE or (correlations and column != "statistic"):
        return correlation(value)
    return f"{value:z.3f}" if statistic == "rmse" else f"{value:z.2f}"


def formatted(table: pd.DataFrame) -> pd.DataFrame:
    """Text for every cell, with each confidence interval beside its statistic."""
    correlations = "difference" in table  # Such a table holds little else.

    def cells(column: str, like: str) -> list[str]:
        return [_cell(like, value, correlations) for value in table[column].tolist()]

    shown = {}
    for column in table.columns:
        if column == "kind" or column.endswith(("_low", "_high")):
            continue
        heading, texts = _HEADINGS.get(column, column), cells(column, column)
        if f"{column}_low" in table:
            bounds = cells(f"{column}_low", column), cells(f"{column}_high", column)
            texts = [
                text if text == "–" else f"{text} [{low}, {high}]"
                for text, low, high in zip(texts, *bounds, strict=True)
            ]
            heading += " [95% CI]"
        shown[heading] = texts
    return pd.DataFrame(shown, index=table.index)


def flattened(table: pd.DataFrame) -> pd.DataFrame:
    """`formatted`, with the labels as its first columns, each shown once for its group of rows."""
    labels = table.index.to_frame(index=False).astype(str)
    for depth in reversed(range(1, labels.shape[1])):
        labels.loc[labels.iloc[:, :depth].duplicated(), labels.columns[depth - 1]] = ""
    return pd.concat([labels, formatted(table).reset_index(drop=True)], axis=1)


def _as_text(table: pd.DataFrame) -> str:
    shown = flattened(table)
    labels = shown.columns[: table.index.nlevels]
    columns = []
    for name in shown.columns:
        texts = [name, *shown[name]]
        pad = str.ljust if name in labels else str.rjust
        columns.append([pad(text, max(map(len, texts))) for text in texts])
    return "\n".join("  ".join(row) for row in zip(*columns, strict=True))


class Result(ABC):
    """A verdict and the tables behind it."""

    #: The attributes that are tables, with their titles, in the order in which they are printed.
    titles: ClassVar[dict[str, str]]
    #: Those that would crowd a terminal or a notebook.
    unprinted: ClassVar[tuple[str, ...]] = ()

    @property
    @abstractmethod
    def verdict(self) -> list[Finding]:
        """What the tables come to, in plain words, the main point first."""

    @classmethod
    def check_table_name(cls, name: str | None) -> None:
        if name is not None and name not in cls.titles:
            raise InputError(f"There is no table {name!r}. Choose from {', '.join(cls.titles)}.")

    def table(self, name: str) -> pd.DataFrame:
        """The table of this name, which must have been computed."""
        present = [known for known in self.titles if not getattr(self, known).empty]
        if name not in present:
            raise InputError(f"There is no table {name!r} here, only {examples(present, 12)}.")
        table: pd.DataFrame = getattr(self, name)
        return table

    def _tables(self) -> dict[str, pd.DataFrame]:
        printed = [name for name in self.titles if name not in self.unprinted]
        tables = {self.titles[name]: getattr(self, name) for name in printed}
        return {title: table for title, table in tables.items() if not table.empty}

    def __repr__(self) -> str:
        # The verdict comes last, where a terminal leaves it in view.
        parts = [f"{title}\n{_as_text(table)}" for title, table in self._tables().items()]
        findings = [
            textwrap.fill(
                f"- {finding.topic}. {finding.text}",
                _WIDTH,
                subsequent_indent="  ",
                break_on_hyphens=False,
            )
            for finding in self.verdict
        ]
        return "\n\n".join([*parts, "\n".join(["Verdict", *findings])])

    def _repr_html_(self) -> str:
        findings = "".join(
            f"<li><b>{escape(finding.topic)}.</b> {escape(finding.text)}</li>"
            for finding in self.verdict
        )
        tables = "".join(
            f"<details{' open' if place == 0 else ''}><summary>{escape(title)}</summary>"
            f"{formatted(table).to_html(border=0)}</details>"
            for place, (title, table) in enumerate(self._tables().items())
        )
        return f'<div class="tex2jax_ignore mathjax_ignore"><ul>{findings}</ul>{tables}</div>'
