"""A long text's scores in a window that slides from its start to its end."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Indices
from affectcore._runtime.errors import InputError, notify, whole_number
from affectcore.text.matches import Matches

ARC_COLUMNS = ("start", "end", "matched", "middle")  # Beside the norms.
_WINDOWS_IN_TEXT, _SMALLEST_WINDOW, _STEPS_IN_WINDOW = 10, 50, 20
_LONGEST_QUOTE = 80
_BOOK = re.compile(r"\*\*\* ?(START|END) OF (?:THE|THIS) PROJECT GUTENBERG[^*]{0,300}\*\*\*")


def without_licence(text: str) -> str:
    """Project Gutenberg's heading and licence can be a tenth of a book, and would end its arc."""
    parts = _BOOK.split(text)
    if parts[1::2] != ["START", "END"]:
        return text
    notify("Project Gutenberg's heading and licence were left out.")
    return str(parts[2])


def _starts(tokens: int, window: int | None, step: int | None) -> tuple[Indices, int]:
    if window is None:
        window = min(max(round(tokens / _WINDOWS_IN_TEXT), _SMALLEST_WINDOW), max(tokens // 2, 1))
    elif whole_number("The window", window) > tokens:
        raise InputError(f"The window has {window:,} tokens, but the text only {tokens:,}.")
    step = max(window // _STEPS_IN_WINDOW, 1) if step is None else whole_number("The step", step)
    # The last window ends with the text, though that makes its step shorter.
    return np.append(np.arange(0, tokens - window, step), tokens - window), window


def arc(
    sentences: list[str],
    found: Iterable[Matches],
    norms: list[str],
    window: int | None,
    step: int | None,
) -> pd.DataFrame:
    """From the matches of the text's `sentences`, with their places."""
    parts = list(found)
    sizes, counts, within = (
        np.concatenate([getattr(part, name) for part in parts])
        for name in ("tokens", "counts", "places")
    )
    values = np.concatenate([part.values[part.rows] for part in parts])
    if not len(values):
        raise InputError("The text has no word of the norms, so it has no arc.")
    ends = sizes.cumsum()
    places = within + np.repeat(ends - sizes, counts)
    starts, window = _starts(int(ends[-1]), window, step)
    first, last = np.searchsorted(places, starts), np.searchsorted(places, starts + window)

    means = {}
    for norm, column in zip(norms, values.T, strict=True):
        sums, valued = (
            np.append(0, np.nancumsum(column)),
            np.append(0, np.cumsum(~np.isnan(column))),
        )
        size = window if parts[0].of_all_tokens else valued[last] - valued[first]
        name = norm + "_score" if norm in ARC_COLUMNS else norm
        means[name] = (sums[last] - sums[first]) / np.where(size, size, np.nan)
    middles = starts + window / 2
    quoted = (sentences[row] for row in np.searchsorted(ends, middles))
    quotes = [q if len(q) <= _LONGEST_QUOTE else q[: _LONGEST_QUOTE - 1] + "…" for q in quoted]
    columns = {"start": starts + 1, "end": starts + window, **means, "matched": last - first}
    return pd.DataFrame(
        {**columns, "middle": quotes}, pd.Index(middles / ends[-1], name="position")
    )
