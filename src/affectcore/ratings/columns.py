"""Which columns are norms, and which only accompany one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from affectcore.tables.names import name_parts

LOW, HIGH, HUMAN = "_low", "_high", "_human"

# In order of precedence: the M of V.SD.M and V.Mean.M stands for "male".
_STATISTICS = {
    "sd": {"sd", "std", "stdev", "stddev", "deviation", "dev", "dt"},
    "other": {"se", "sem", "stderr", "var", "variance", "min", "max", "median", "ci", "%"},
    "count": {"n", "count", "raters", "rat", "ratings", "responses", "participants", "obs"},
    "mean": {"mean", "mn", "avg", "average", "media"},
    "m": {"m"},
}
_FILLERS = {"standard", "st", "of", "num", "number", "no", "nr", "rating", "score"}
_IDS = {"id", "participant", "subject", "subj", "rater", "worker", "respondent", "trial"}
_NUMBERINGS = {"no", "nr", "num", "number", "index", "idx", "row", "item", "list", "order"}


def norm_columns(table: pd.DataFrame) -> list[str]:
    """The columns that are norms, not the interval or the human rating beside an estimate."""
    names = [str(name) for name in table.columns]
    companions = {name + suffix for name in names for suffix in (LOW, HIGH, HUMAN)}
    return [name for name in names if name not in companions]


class Roles(NamedTuple):
    sds: dict[str, str]  # From a norm to the column of its SDs.
    counts: dict[str, str]
    not_norms: list[str]


def _statistic(name: str) -> tuple[str, tuple[str, ...]]:
    """What a column's name says it holds, and of what."""
    parts = [part for part in name_parts(name) if part not in _FILLERS]
    for statistic, marks in _STATISTICS.items():
        if not marks.isdisjoint(parts):
            marks = marks | _STATISTICS["count"] if "%" in parts else marks
            if statistic in ("sd", "other", "count"):
                marks = marks | _STATISTICS["mean"]
            return statistic.replace("m", "mean") if statistic == "m" else statistic, tuple(
                part for part in parts if part not in marks
            )
    return "plain", tuple(parts)


def _is_id(name: str, values: "pd.Series[float]") -> bool:
    parts = [part for part in name_parts(name) if not part.isdecimal()]
    if parts and (
        parts[-1] == "id"
        or (parts[0] in _IDS and set(parts) <= _IDS | _NUMBERINGS and parts == name_parts(name))
    ):
        return True
    numbering = not parts or parts[-1] in _NUMBERINGS or parts in (["unnamed"], ["x"], ["col"])
    if not numbering:
        return False
    given = values.dropna().to_numpy()
    if parts and parts[-1] in _NUMBERINGS:
        return bool(
            (given == given.round()).mean() > 0.9
            and (len(parts) == 1 or len(set(given)) > 0.9 * len(given))
        )
    return len(given) > 9 and bool((np.diff(given) == 1).all())


def _owners(name: str, described: dict[str, tuple[str, tuple[str, ...]]]) -> Sequence[str]:
    """The norms of which a column holds a statistic."""
    statistic, subject = described[name]
    norms = [other for other, (kind, _) in described.items() if kind in ("mean", "plain")]
    same = [norm for norm in norms if described[norm][1] == subject]
    if same or subject:
        return sorted(same, key=lambda norm: described[norm][0] != "mean")[:1]
    if statistic == "count" and name_parts(name) != ["n"]:
        return norms
    # A bare SD belongs to the norm on its left. A bare N may be a neighbourhood size.
    names = list(described)
    before = [norm for norm in norms if names.index(norm) < names.index(name)]
    has_sd = any(kind == "sd" for kind, _ in described.values())
    if statistic == "count" and len(norms) > 1:
        return norms if has_sd else []
    return before[-1:] or norms[:1]


def column_roles(table: pd.DataFrame) -> Roles:
    """The SD, rater-count and id columns of a table of numbers, where their names are plain."""
    ids = [name for name in table.columns if _is_id(name, table[name])]
    if len(ids) == len(table.columns):
        ids = []
    described = {name: _statistic(name) for name in table.columns if name not in ids}
    roles = Roles({}, {}, ids)
    for name, (statistic, _) in described.items():
        if statistic in ("mean", "plain") or not (owners := _owners(name, described)):
            continue
        if statistic != "other" and (table[name] < 0).any():
            continue
        roles.not_norms.append(name)
        if statistic != "other":
            found = roles.sds if statistic == "sd" else roles.counts
            found.update({norm: name for norm in owners if norm not in found})
    return roles
