"""Choosing the words to estimate, and writing their table."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from affectcore._runtime.errors import InputError
from affectcore.cli.options import items
from affectcore.cli.terminal import say
from affectcore.estimators.methods import METHODS
from affectcore.model import defaults

if TYPE_CHECKING:
    import pandas as pd

    from affectcore.model import NormModel
    from affectcore.ratings import Ratings


def chosen_words(
    ratings: "Ratings", language: str | None, given: dict[str, Any]
) -> list[str] | None:
    """The words that a command's `given` arguments name, or None for --all."""
    from affectcore.model.fitting import words_to_estimate
    from affectcore.ratings import read_words

    file, top, everything = given["words"], given["top"], given["everything"]
    filters = {"lemmas": given["lemmas"], "pos": items(given["pos"]), "names": given["names"]}
    if (file is not None) + (top is not None) + everything > 1:
        raise InputError("Choose one of --words, --top and --all.")
    if everything and (filters["lemmas"] or filters["pos"] or not filters["names"]):
        raise InputError("--lemmas, --pos and --no-names go with --top or --words, not --all.")
    if everything:
        return None
    listed = None if file is None else read_words(file, given["encoding"])
    return words_to_estimate(ratings, language, listed, top, **filters)


def described(words: list[str] | None, given: dict[str, Any]) -> str:
    """The chosen words, for the methods paragraph."""
    if words is None:
        return "all those of the first vectors"
    kept = ["lemmas"] * given["lemmas"] + (items(given["pos"]) or [])
    only = f" (only: {', '.join(kept)})" * bool(kept) + " (without names)" * (not given["names"])
    if given["words"]:
        return f"the {len(words):,} in {given['words'].name}{only}"
    rated = "" if given["top"] else f", and any other rated words, {len(words):,} in all"
    count = given["top"] or defaults.TOP_WORDS
    return f"the {count:,} most frequent in wordfreq{only} (Speer, 2022){rated}"


def rounded(table: "pd.DataFrame", model: "NormModel") -> "pd.DataFrame":
    """Four decimals, or more for a narrow scale. Human ratings stay as they were given."""
    from affectcore.ratings.columns import HIGH, LOW

    return table.round(
        {
            norm + suffix: max(4, 4 - math.floor(math.log10(high - low)))
            for norm, (low, high) in model.scales.items()
            for suffix in ("", LOW, HIGH)
        }
    )


def write_estimates(
    model: "NormModel", words: list[str] | None, output: Path | None, level: float | None = None
) -> None:
    """Estimate `words`, or all of the vectors' own, and say how many there were."""
    from affectcore.io import write_table

    counts = {"rows": 0, "estimated": 0}

    def finished(tables: "Iterable[pd.DataFrame]") -> "Iterator[pd.DataFrame]":
        for table in tables:
            counts["rows"] += len(table)
            counts["estimated"] += table[model.norms[0]].count()
            yield rounded(table, model)

    tables = (
        model.predict_all(human=True, level=level)
        if words is None
        else [model.predict(words, human=True, level=level)]
    )
    write_table(finished(tables), output)
    place = f" in {output}" if output else ""
    say(f"Estimated {counts['estimated']:,} of {counts['rows']:,} words{place}.")


def summary(model: "NormModel") -> str:
    """The words matched and the held-out scores."""
    from affectcore.words.languages import language_name

    language = f" ({language_name(model.ratings_language)})" * bool(model.ratings_language)
    priors = f", with {' and '.join(model.priors)} as a prior" * bool(model.priors)
    method = f"{model.method} ({METHODS[model.method].description})"
    lines = [f"Fitted {method} to {model.ratings.name}{language}{priors}."]
    for view, matches in zip(model.views, model.matches, strict=True):
        ways = ", ".join(f"{count:,} {way}" for way, count in matches.items())
        lines.append(
            f"Matched {sum(matches.values()):,} of {len(model.ratings.means):,} rated words "
            f"in {view.name}{f' ({ways})' * (len(matches) > 1)}."
        )
    scores, worth = model.scores.rename_axis(None), model.pooling.worth
    shown = scores[[]].assign(n=scores["n"].map("{:,}".format))
    shown["held-out r"], shown["RMSE"] = (scores[c].map("{:.3f}".format) for c in ("r", "rmse"))
    shown.insert(2, "95% CI", [f"{r.r_low:.3f} to {r.r_high:.3f}" for r in scores.itertuples()])
    lines.append(shown.to_string(col_space=8))
    if worth:
        raters = ", ".join(f"{count:.0f} for {norm}" for norm, count in worth.items())
        lines.append(f"The number of raters that an estimate is worth is about {raters}.")
    return "\n".join([*lines, model.language_note]).rstrip()
