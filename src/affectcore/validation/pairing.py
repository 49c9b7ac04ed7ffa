"""Lining up two tables: which words, and which norms, are the same."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Floats
from affectcore._runtime.errors import InputError, examples
from affectcore.features.base import FEWEST_WORDS
from affectcore.io.names import matching_name
from affectcore.model.estimates import Estimates
from affectcore.numerics.correlation import is_constant
from affectcore.ratings import Ratings
from affectcore.ratings.columns import UNNAMED
from affectcore.words.items import Items

#: For each norm, a row per word: `estimate`, `human`, and what else is known of it.
Pairs = dict[str, pd.DataFrame]
Scales = Mapping[str, tuple[float, float]]
#: Norms to use: names, or a mapping from the estimates' names to the ratings'.
Columns = str | Sequence[str] | Mapping[str, str] | None


def _required(name: str, names: Sequence[str], side: str) -> str:
    if (found := matching_name(name, names)) is None:
        raise InputError(f"The {side} have no norm {name!r}. They have {examples(names, 12)}.")
    return found


def paired_norms(
    estimated: Sequence[str], rated: Sequence[str], columns: Columns = None
) -> dict[str, str]:
    """Each estimated norm's counterpart among the rated ones."""
    if columns is not None:
        if not isinstance(columns, Mapping):
            columns = {name: name for name in ([columns] if isinstance(columns, str) else columns)}
        if not columns:
            raise InputError("No norm is named. Leave out `columns` to use every shared norm.")
        return {
            _required(ours, estimated, "estimates"): _required(theirs, rated, "human ratings")
            for ours, theirs in columns.items()
        }
    shared = {name: found for name in estimated if (found := matching_name(name, rated))}
    if len(estimated) == len(rated) == 1 and UNNAMED in (*estimated, *rated):
        return {estimated[0]: rated[0]}
    if not shared:
        ours, theirs = estimated[0], rated[0]
        raise InputError(
            f"No norm has the same name in the estimates ({examples(estimated, 12)}) and in the "
            f"human ratings ({examples(rated, 12)}). Say which belong together, as in "
            f"--columns '{ours}={theirs}' or columns={{{ours!r}: {theirs!r}}}."
        )
    return shared


def differ_in_scale(ours: Scales, human: Ratings, norms: Mapping[str, str]) -> list[str]:
    """The estimated norms that are known to be on another scale than their ratings."""
    return [a for a, b in norms.items() if a in ours and ours[a] != human.scales.get(b, ours[a])]


def pair(
    estimates: Estimates,
    scales: Scales,
    human: Ratings,
    norms: Mapping[str, str],
    offsets: Floats | None = None,
) -> Pairs:
    """The words with both an estimate and a rating, on the ratings' scale. See `HeldOut.offset`."""
    items = Items(estimates.items.spellings, estimates.items.language or human.language)
    rows, pairs = items.match(human.items), {}
    parts = {"estimate": estimates.mean, "low": estimates.low, "high": estimates.high}
    for ours, theirs in norms.items():
        column, stretch, shift = estimates.norms.index(ours), 1.0, 0.0
        if ours in differ_in_scale(scales, human, norms):
            stretch = np.ptp(human.scales[theirs]) / np.ptp(scales[ours])
            shift = human.scales[theirs][0] - scales[ours][0] * stretch
        own = {name: values[rows, column] * stretch + shift for name, values in parts.items()}
        own |= {} if offsets is None else {"offset": offsets[rows, column] * stretch}
        known = {"human": human.means, "sd": human.sds, "count": human.counts}
        table = pd.DataFrame(own, human.means.index)
        table = table.assign(**{name: v[theirs] for name, v in known.items() if theirs in v})
        table = table[rows >= 0].dropna(subset=["estimate", "human"])
        if len(table) < FEWEST_WORDS:
            raise InputError(
                f"Too few shared words: {len(table)} have both an estimate and a rating of "
                f"{theirs!r}, and at least {FEWEST_WORDS} must. Estimated: "
                f"{examples(items[np.isfinite(estimates.mean[:, column])].spellings, 3)}; rated: "
                f"{examples(human.means[theirs].dropna().index, 3)}."
            )
        label = theirs if list(norms.values()).count(theirs) == 1 else ours
        has_ends = table[["low", "high"]].notna().any().all()
        pairs[label] = table if has_ends else table.drop(columns=["low", "high"])
    return pairs


def require_variation(values: "pd.Series[float]", what: str) -> None:
    if is_constant(np.asarray(values, dtype=np.float64)):
        raise InputError(
            f"{what} are constant: all {len(values):,} shared words have {values.iloc[0]:g}, so "
            "no correlation exists. Choose other norms with --columns."
        )
