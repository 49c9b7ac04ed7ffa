"""Labels of groups, which for a column of times are years, months, days and so on."""

import re
import warnings
from functools import partial
from typing import Any

import pandas as pd

from affectcore._runtime.errors import InputError, examples

PERIODS = {"year": "Y", "quarter": "Q", "month": "M", "week": "W", "day": "D", "hour": "h"}

_FEWEST_PERIODS = 6  # Of the period that is chosen when none is named.
_NUMERIC_DATE = r"^(\d\d?)([./-])(\d\d?)[./-]\d\d"
_TIME = re.compile(rf"\d{{4}}-\d\d-\d\d|{_NUMERIC_DATE}\d\d|\w{{3}},? \w+ \w+ (\d+ )?\d\d:\d\d")
_TWITTER = "%a %b %d %H:%M:%S %z %Y"
_REMEDY = "Write dates as 2024-03-31, with or without a time."


def check_period(period: str | None) -> None:
    if period is not None and period not in PERIODS:
        raise InputError(f"{period!r} is not a period. Choose among {examples(PERIODS, 9)}.")


def are_times(labels: "pd.Series[Any]") -> bool:
    sample = labels.dropna().head(100).astype(str)
    return len(sample) > 0 and all(map(_TIME.match, sample))


def fitting_period(hours: pd.PeriodIndex) -> str:
    """The longest period of which the texts fill several; a day if they have no time of day."""
    for period in ("year", "month", "week", "day"):
        if hours.asfreq(PERIODS[period]).nunique() >= _FEWEST_PERIODS:
            return period
    return "hour" if hours.hour.to_numpy().any() else "day"


class Calendar:
    """Reads the times of one column, part by part. A time that names its zone is put in UTC."""

    def __init__(self, period: str) -> None:
        self._frequency = PERIODS[period]
        self._day_first: bool | None = None

    def _settle_order(self, cells: "pd.Series[str]") -> None:
        first, mark, second = (
            part for _, part in cells.str.extract(_NUMERIC_DATE).dropna().items()
        )
        if (first.astype(int) > 12).any() or (mark == ".").any():
            self._day_first = True
        elif (second.astype(int) > 12).any():
            self._day_first = False
        else:
            raise InputError(f"In {cells.iloc[0]!r}, the day or the month may be first. {_REMEDY}")

    def _parsed(self, cells: "pd.Series[str]") -> "pd.Series[Any]":
        first = cells.iloc[0]
        if re.fullmatch(r"\d{9,13}(\.\d*)?", first):  # Seconds or milliseconds since 1970.
            numbers = pd.to_numeric(cells, errors="coerce")
            seconds = numbers.where(numbers < 1e11, numbers / 1000)
            return pd.to_datetime(seconds, unit="s", utc=True, errors="coerce")
        if re.match(r"\d{4}(-|\.0$|$|\d{4})", first):
            iso = cells.str.removesuffix(" UTC").str.replace(r"^(\d+)\.0$", r"\1", regex=True)
            return pd.to_datetime(iso, format="ISO8601", utc=True, errors="coerce")
        if self._day_first is None and re.match(_NUMERIC_DATE, first):
            self._settle_order(cells)
        # Abbreviations such as PDT name no single zone, so those times stay as they are written.
        local = cells.str.replace(r" (UTC|[A-Z]{2,3}T)\b", " +0000", regex=True)
        read: Any = partial(
            pd.to_datetime, dayfirst=bool(self._day_first), utc=True, errors="coerce"
        )
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            times = read(
                local, format=_TWITTER if re.match(r"\w{3} \w{3} \d\d \d\d:", first) else None
            )
        # The format is taken from the first cell, whose "May" may be a month's short or full name.
        return pd.Series(times.fillna(read(local[times.isna()], format="mixed")))

    def periods(self, labels: "pd.Series[Any]") -> "pd.Series[Any]":
        if labels.dtype.kind == "M":
            times = pd.to_datetime(labels)
        elif len(cells := labels.dropna().astype(str)):
            times = self._parsed(cells)
            if len(unread := cells[times.isna()]):
                raise InputError(f"{unread.iloc[0]!r} cannot be read as a date. {_REMEDY}")
        else:
            times = pd.to_datetime(cells)
        return times.dt.tz_localize(None).dt.to_period(self._frequency).reindex(labels.index)
