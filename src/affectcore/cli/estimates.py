"""Choosing the words to estimate, and writing their table."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from affectcore._runtime.errors import InputError
from affectcore.cli.terminal import say
from affectcore.model import defaults

if TYPE_CHECKING:
    import pandas as pd

    from affectcore.model import NormModel


def chosen_words(
    file: Path | None, top: int | None, everything: bool, language: str, encoding: str | None
) -> list[str] | None:
    """The words that --words or --top name, or None for --all."""
    from affectcore.ratings import read_words
    from affectcore.words.frequencies import frequent_words

    if (file is not None) + (top is not None) + everything > 1:
        raise InputError("Choose one of --words, --top and --all.")
    if everything:
        return None
    if file is not None:
        return read_words(file, encoding)
    return frequent_words(language, defaults.TOP_WORDS if top is None else top)


def rounded(table: "pd.DataFrame", model: "NormModel") -> "pd.DataFrame":
    """Four decimals, or more for a narrow scale. Human ratings stay as they were given."""
    from affectcore.model.model import ESTIMATE_SUFFIXES

    return table.round(
        {
            norm + suffix: max(4, 4 - math.floor(math.log10(high - low)))
            for norm, (low, high) in model.scales.items()
            for suffix in ESTIMATE_SUFFIXES
        }
    )


def write_estimates(model: "NormModel", words: list[str] | None, output: Path | None) -> None:
    """Estimate `words`, or all of the vectors' own, and say how many there were."""
    from affectcore.io import write_table

    counts = {"rows": 0, "estimated": 0}

    def finished(tables: "Iterable[pd.DataFrame]") -> "Iterator[pd.DataFrame]":
        for table in tables:
            counts["rows"] += len(table)
            counts["estimated"] += table[model.norms[0]].count()
            yield rounded(table, model)

    tables = model.predict_all(human=True) if words is None else [model.predict(words, human=True)]
    write_table(finished(tables), output)
    place = f" in {output}" if output else ""
    say(f"Estimated {counts['estimated']:,} of {counts['rows']:,} words{place}.")


def summary(model: "NormModel") -> str:
    """The words matched and the held-out scores."""
    lines = [f"Fitted {model.method} to {model.ratings.name}."]
    for view, matches in zip(model.views, model.matches, strict=True):
        ways = ", ".join(f"{count:,} {way}" for way, count in matches.items())
        lines.append(
            f"Matched {sum(matches.values()):,} of {len(model.ratings.means):,} rated words "
            f"in {view.name} ({ways})."
        )
    scores = model.scores.rename_axis(None).rename(
        columns={"r": "held-out r", "rmse": "RMSE", "coverage": f"in {model.level:.0%} interval"}
    )
    formats = ["{:,}".format, "{:.3f}".format, "{:.3f}".format, "{:.1%}".format]
    return "\n".join([*lines, scores.to_string(formatters=formats, col_space=8)])
