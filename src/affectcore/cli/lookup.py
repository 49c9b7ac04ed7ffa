"""`affectcore lookup`."""

import shutil
import sys
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from affectcore._runtime.errors import InputError
from affectcore.cli import options
from affectcore.cli.terminal import say

if TYPE_CHECKING:
    import pandas as pd

_WORDS_SIDE_BY_SIDE = 6


def rounded(table: "pd.DataFrame", decimals: int) -> "pd.DataFrame":
    """To so many decimals, or to more in a column of small numbers."""
    import numpy as np

    largest = table.select_dtypes(float).abs().max()
    extra = -np.floor(np.log10(largest[largest > 0])).clip(upper=0).astype(int)
    return table.round(decimals + extra)


def for_reading(table: "pd.DataFrame") -> str:
    """Aligned, and with a column for each word if there are few and rows would be too long."""
    from affectcore.ratings.columns import SE

    errors = [name for name in table.columns if name.endswith(SE) and name[: -len(SE)] in table]
    shown = rounded(table.drop(columns=errors), 2).rename_axis(None)
    shown = shown.astype(object).where(shown.notna(), "")
    text = shown.to_string()
    is_too_wide = len(text.partition("\n")[0]) > shutil.get_terminal_size().columns
    return shown.T.to_string() if is_too_wide and len(shown) <= _WORDS_SIDE_BY_SIDE else text


def lookup(
    asked: Annotated[
        list[str] | None,
        Argument(
            metavar="[WORD]...",
            help="Words, phrases or senses such as 'toast (speech)'.  [default: every rated word]",
        ),
    ] = None,
    norms: Annotated[
        str,
        Option(
            "--norms",
            metavar="NORMS",
            help="glasgow, warriner, brysbaert, stadthagen, a table, or a saved model.",
        ),
    ] = "glasgow",
    words: options.WordsFile = None,
    top: Annotated[
        int | None, Option(metavar="N", help="The language's N most frequent words.")
    ] = None,
    lemmas: options.Lemmas = False,
    pos: options.Pos = None,
    names: options.Names = True,
    intervals: Annotated[bool, Option("--intervals", help="Add 90% intervals.")] = False,
    level: Annotated[
        float | None, Option(metavar="P", help="Add intervals at this level, such as 0.8.")
    ] = None,
    output: options.Output = None,
    columns: options.Columns = None,
    vectors: options.VectorSources = None,
    language: options.Language = None,
    ratings_language: options.RatingsLanguage = None,
    scale: options.Scale = None,
    word_column: options.WordColumn = None,
    encoding: options.Encoding = None,
    missing: options.Missing = None,
    absent_as_zero: options.AbsentAsZero = False,
) -> None:
    """Look up words' norms, frequency, length and part of speech."""
    from affectcore.io import write_table
    from affectcore.ratings import read_words
    from affectcore.stimuli.lookup import lookup

    if bool(asked) + (words is not None) + (top is not None) > 1:
        raise InputError("Choose one of words on the command line, --words and --top.")
    options.check_files(output, inputs=[norms, words, *(vectors or [])])
    table = lookup(
        read_words(words, encoding) if words else asked or None,
        norms,
        top=top,
        lemmas=lemmas,
        pos=options.items(pos),
        names=names,
        intervals=intervals,
        level=level,
        columns=options.items(columns),
        vectors=vectors or None,
        language=language,
        ratings_language=ratings_language,
        scale=scale,
        word_column=word_column,
        encoding=encoding,
        missing=missing or None,
        absent_as_zero=absent_as_zero,
    )
    if output is None and sys.stdout.isatty():
        print(for_reading(table))
    else:
        write_table(rounded(table, 4), output)
    if output:
        counts = ", ".join(
            f"{n:,} {source}" for source, n in table["source"].value_counts().items()
        )
        say(f"Wrote {len(table):,} words to {output}" + (f": {counts}." if counts else "."))


COMMANDS = (lookup,)
