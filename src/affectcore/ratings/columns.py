"""Which columns are norms, and which only accompany one."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from affectcore._runtime.arrays import Floats
from affectcore.io.names import RATERS, name_parts

LOW, HIGH, HUMAN, SE = "_low", "_high", "_human", "_se"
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
_FILLERS = {"standard", "st", "of", "num", "number", "no", "nr", "rating", "score"}
_NUMBERINGS = {"no", "nr", "num", "number", "index", "idx", "row", "item", "trial"}
_JOINED_MARK = re.compile(r"(?<=\w{3})(?=(?:sd|mean)$)", re.IGNORECASE)  # valencesd
# Both are sought among a name's parts, with a space between each.
_RANK_OR_TIME = re.compile(
    r"\b(rank(s|ing)?|z?rts?|latency|(reaction|response|decision|naming|reading) ?times?|elapsed)\b"
)
_TALLY = re.compile(
    r"^(?!.*\b(subj\w*|rated|rating)\b).*\b((log|lg)?(fre[qc]\w*|subtl\w*)|zipf|occur\w*|fpm"
    r"|length|len|n?(lett|syll?)(ers|ables)?|n?phon(emes)?|neighbou?r\w*)\b"
)
_MOST_LISTED = 12


@dataclass
class Roles:
    """What each column of numbers is. A column that is not mentioned here is unused."""

    norms: list[str]
    sds: dict[str, str] = field(default_factory=dict)  # From a norm to the column of its SDs.
    counts: dict[str, str] = field(default_factory=dict)
    # Ids, and every statistic of another column. The rest may serve as covariates or evidence.
    accessories: list[str] = field(default_factory=list)


def roles_line(
    words: str,
    norms: Sequence[str],
    sds: Sequence[str],
    counts: Sequence[str],
    others: Sequence[str],
) -> str:
    """What was understood of a table, for a command to print."""

    def listed(names: Sequence[str]) -> str:
        names = list(dict.fromkeys(names))
        more = len(names) - _MOST_LISTED
        return ", ".join(names[:_MOST_LISTED]) + (f" and {more:,} more" if more > 0 else "")

    parts = {"Words": [words], "norms": norms, "SDs": sds, "counts": counts, "unused": others}
    return "; ".join(f"{role}: {listed(names)}" for role, names in parts.items() if names) + "."


class Meaning(NamedTuple):
    statistic: str  # A key of _STATISTICS, or "plain".
    subject: str


def meaning(name: str) -> Meaning:
    parts = [part for part in name_parts(_JOINED_MARK.sub(" ", name)) if part not in _FILLERS]
    for statistic, marks in _STATISTICS.items():
        if not marks.isdisjoint(parts):
            return Meaning(statistic, "".join(part for part in parts if part not in _MARKS))
    if "m" in parts:
        parts.remove("m")
        return Meaning("mean", "".join(parts))
    return Meaning("plain", "".join(parts))


def _whole(values: Floats) -> bool:
    """Whether nearly all are whole numbers; averaging repeated words leaves a few that are not."""
    given = values[~np.isnan(values)]
    return bool(np.count_nonzero(given != np.rint(given)) <= 0.1 * len(given))


def is_id(name: str, values: Floats) -> bool:
    """Whether a column numbers the rows, the words or the raters."""
    parts = name_parts(name)
    if parts and (parts[-1] == "id" or set(parts) <= RATERS | _NUMBERINGS):
        return parts != ["number"] or _whole(values)  # People rate words for number, too.
    if parts and parts[-1] in _NUMBERINGS:  # WdNum, but not SyllableNumber.
        given = values[~np.isnan(values)]
        return _whole(given) and len(np.unique(given)) > 0.9 * len(given)
    unnamed = {part for part in parts if not part.isdecimal()} <= {"unnamed", "x", "col"}
    return unnamed and len(values) > 9 and bool((np.diff(values) == 1).all())


def _meanings(columns: Mapping[str, Floats]) -> dict[str, Meaning]:
    """What the names say, corrected by what the other names and the values show."""
    meanings = {name: meaning(name) for name in columns}
    spelled = {tuple(name_parts(name)) for name in columns}
    for name, (statistic, _) in meanings.items():
        parts = name_parts(name)
        # The M of valence_M is "male" beside valence_F, and the N of "N" may be "negative".
        male = "m" in parts and tuple("f" if part == "m" else part for part in parts) in spelled
        if (
            (statistic == "mean" and male and _MARKS.isdisjoint(parts))
            or (statistic == "count" and len(parts) == 1 and not _whole(columns[name]))
            or (statistic not in ("mean", "plain") and f"{name}_sd" in columns)
        ):
            meanings[name] = Meaning("plain", "".join(parts))
    return meanings


def _owner(name: str, meanings: dict[str, Meaning], measures: list[str]) -> str | None:
    """The measure of which a column's name says that it holds a statistic."""
    statistic, subject = meanings[name]
    if (stem := name.rpartition("_")[0]) in measures and meanings[stem].subject == subject:
        return stem
    if same := [other for other in measures if meanings[other].subject == subject]:
        return min(same, key=lambda other: meanings[other].statistic != "mean")
    if stem in measures and len(name) - len(stem) <= len("_sd"):
        return stem
    longer = [other for other in measures if meanings[other].subject.startswith(subject)]
    return longer[0] if subject and len(longer) == 1 and statistic == "sd" else None  # val_sd.


def column_roles(columns: Mapping[str, Floats]) -> Roles:
    """The role of each column of numbers, from the names and values of all."""
    ids = [name for name, values in columns.items() if is_id(name, values)]
    beside = {name + suffix for name in columns for suffix in (LOW, HIGH, HUMAN)} & set(columns)
    meanings = _meanings({n: v for n, v in columns.items() if n not in ids and n not in beside})
    names = list(meanings)
    measures = [name for name in names if meanings[name].statistic in ("mean", "plain")]
    owners = {name: _owner(name, meanings, measures) for name in names if name not in measures}

    def may_be_rated(name: str) -> bool:
        spaced = " ".join(name_parts(name))
        spread = any(
            owners[other] == name and meanings[other].statistic == "sd" for other in owners
        )
        estimated = any(name + suffix in beside for suffix in (LOW, HUMAN))
        return estimated or not (
            _RANK_OR_TIME.search(spaced) or (_TALLY.search(spaced) and not spread)
        )

    rated = list(filter(may_be_rated, measures))
    roles = Roles([], accessories=ids + [name for name, owner in owners.items() if owner])
    for name, owner in owners.items():
        if meanings[name] == ("sd", "") and not owner and rated:  # A bare SD follows its mean.
            owner = [rated[0], *(n for n in rated if names.index(n) < names.index(name))][-1]
            roles.accessories.append(name)
        if owner and meanings[name].statistic == "sd" and not (columns[name] < 0).any():
            roles.sds.setdefault(owner, name)
    marked = [name for name in rated if name in roles.sds or meanings[name].statistic == "mean"]
    unowned = [n for n in owners if not owners[n] and name_parts(n) in (["ratings"], ["median"])]
    # A table's only column is what it is about, whatever it holds.
    roles.norms = marked or rated or (names if len(names) == 1 else unowned[:1])

    # A column for one norm outranks one for all, and n_raters a bare N.
    counts = [
        name for name in owners if meanings[name].statistic == "count" and name not in roles.norms
    ]
    for name in sorted(counts, key=lambda name: (not owners[name], len(name_parts(name)) == 1)):
        parts, owner = name_parts(name), owners[name]
        for_all = not meanings[name].subject and (
            len(parts) > 1
            or parts == ["raters"]
            or (parts == ["n"] and (bool(roles.sds) or len(roles.norms) == 1))
        )
        for norm in [owner] if owner else roles.norms if for_all else []:
            # No word has a mean from no raters, but many have no neighbours.
            if (
                np.count_nonzero((columns[name] < 1) & ~np.isnan(columns[norm]))
                <= len(columns[norm]) // 200
            ):
                roles.counts.setdefault(norm, name)
                roles.accessories.append(name)
    return roles
