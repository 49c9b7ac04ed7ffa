"""Which columns are norms, and which only accompany one."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Floats
from affectcore.io.names import RATERS, name_parts

LOW, HIGH, HUMAN = "_low", "_high", "_human"
#: What the values of a plain dict, or of a Series without a name, are called.
UNNAMED = "rating"

# In order of precedence: the M of V.SD.M and V.Mean.M stands for "male".
_STATISTICS = {
    "sd": {"sd", "std", "stdev", "stddev", "deviation", "dev"},
    "other": {"se", "sem", "stderr", "var", "variance", "min", "max", "median", "ci", "%"},
    "count": {"n", "count", "raters", "rat", "ratings", "responses", "participants", "obs"},
    "mean": {"mean", "mn", "avg", "average"},
}
_MARKS = set().union(*_STATISTICS.values())
_OF_NORMS = ("mean", "plain")
_FILLERS = {"standard", "st", "of", "num", "number", "no", "nr", "rating", "score"}
_NUMBERINGS = {"no", "nr", "num", "number", "index", "idx", "row", "item", "trial"}
_JOINED_MARK = re.compile(r"(?<=\w{3})(?=(?:sd|mean)$)", re.IGNORECASE)  # valencesd


def norm_columns(table: pd.DataFrame) -> list[str]:
    """The columns that are norms, not the interval or the human rating beside an estimate."""
    names = [str(name) for name in table.columns]
    companions = {name + suffix for name in names for suffix in (LOW, HIGH, HUMAN)}
    return [name for name in names if name not in companions]


class Roles(NamedTuple):
    sds: dict[str, str]  # From a norm to the column of its SDs.
    counts: dict[str, str]
    not_norms: list[str]


class _Meaning(NamedTuple):
    statistic: str  # A key of _STATISTICS, or "plain".
    subject: str


def _meaning(name: str) -> _Meaning:
    parts = [part for part in name_parts(_JOINED_MARK.sub(" ", name)) if part not in _FILLERS]
    for statistic, marks in _STATISTICS.items():
        if not marks.isdisjoint(parts):
            return _Meaning(statistic, "".join(part for part in parts if part not in _MARKS))
    if "m" in parts:
        parts.remove("m")
        return _Meaning("mean", "".join(parts))
    return _Meaning("plain", "".join(parts))


def _whole(values: Floats) -> bool:
    """Whether nearly all are whole numbers; averaging repeated words leaves a few that are not."""
    given = values[~np.isnan(values)]
    return bool(np.count_nonzero(given % 1) <= 0.1 * len(given))


def is_id(name: str, values: Floats) -> bool:
    """Whether a column numbers the rows, the words or the raters."""
    parts = name_parts(name)
    if parts and (parts[-1] == "id" or set(parts) <= RATERS | _NUMBERINGS):
        return True
    if parts and parts[-1] in _NUMBERINGS:  # WdNum, but not SyllableNumber.
        given = values[~np.isnan(values)]
        return _whole(given) and len(np.unique(given)) > 0.9 * len(given)
    unnamed = {part for part in parts if not part.isdecimal()} <= {"unnamed", "x", "col"}
    return unnamed and len(values) > 9 and bool((np.diff(values) == 1).all())


def _owners(name: str, meanings: dict[str, _Meaning]) -> list[str]:
    """The norms of which a column holds a statistic."""
    statistic, subject = meanings[name]
    norms = [other for other, meaning in meanings.items() if meaning.statistic in _OF_NORMS]
    same = [norm for norm in norms if meanings[norm].subject == subject]
    if same:
        return [min(same, key=lambda norm: meanings[norm].statistic != "mean")]
    if subject:  # val_sd beside valence.
        longer = [norm for norm in norms if meanings[norm].subject.startswith(subject)]
        return longer if len(longer) == 1 and statistic == "sd" else []

    if statistic == "sd":
        names = list(meanings)
        return [norm for norm in norms if names.index(norm) < names.index(name)][-1:]
    parts = name_parts(name)
    if parts == ["n"]:  # Among several norms without SDs, it may be a neighbourhood size.
        has_sds = any(meaning.statistic == "sd" for meaning in meanings.values())
        return norms if has_sds or len(norms) == 1 else []
    return norms if statistic == "count" and (len(parts) > 1 or parts == ["raters"]) else []


def column_roles(table: pd.DataFrame) -> Roles:
    """The SD, rater-count and id columns of a table of numbers, where their names are plain."""
    columns = {str(name): column.to_numpy() for name, column in table.items()}
    ids = [name for name, values in columns.items() if is_id(name, values)]
    roles = Roles({}, {}, ids if len(ids) < len(columns) else [])
    meanings = {name: _meaning(name) for name in columns if name not in roles.not_norms}
    for name, (statistic, subject) in meanings.items():
        if statistic in _OF_NORMS or not (owners := _owners(name, meanings)):
            continue
        if name_parts(name) == ["n"] and not _whole(columns[name]):
            continue
        roles.not_norms.append(name)
        if statistic != "other" and not (columns[name] < 0).any():
            found = roles.sds if statistic == "sd" else roles.counts
            # A column for one norm outranks one for all.
            found.update({norm: name for norm in owners if subject or norm not in found})
    return roles
