"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from affectcore.model import defaults
from affectcore.model.methods import METHODS

RatingsSource = Annotated[
    str,
    Argument(
        metavar="RATINGS",
        help="A table of words and ratings, or glasgow, warriner, brysbaert or stadthagen.",
    ),
]
VectorSources = Annotated[
    list[str] | None,
    Option(
        "--vectors",
        metavar="V",
        help=f"A vector file, hf:ORG/MODEL, or '{defaults.SPELLING}'. Repeat it for several "
        f"views.  [default: {defaults.VECTORS}]",
    ),
]
Columns = Annotated[str | None, Option(metavar="A,B", help="The norms to use.  [default: all]")]
WordColumn = Annotated[str | None, Option(metavar="NAME", help="The column that holds the words.")]
Encoding = Annotated[str | None, Option(metavar="NAME", help="The input's text encoding.")]
Language = Annotated[
    str | None,
    Option(metavar="CODE", help="The words' language.  [default: the ratings' own, or en]"),
]
MethodName = Annotated[str, Option("--method", metavar="M", help=f"{', '.join(METHODS)}.")]
Scale = Annotated[
    tuple[float, float] | None,
    Option(metavar="LOW HIGH", help="The rating scale's ends.  [default: the ratings' range]"),
]
Evidence = Annotated[
    str | None,
    Option(metavar="TABLE", help="Further per-word numbers to learn from, such as an LLM's."),
]
Prior = Annotated[
    list[str] | None,
    Option(metavar="RATINGS", help="Other ratings to learn from, in any language. Repeatable."),
]
Folds = Annotated[int, Option(metavar="N", help="Folds for the held-out estimates.")]
Seed = Annotated[int, Option(metavar="N", help="For the folds and anything else that is random.")]
WordsFile = Annotated[
    Path | None, Option("--words", metavar="FILE", help="A word list, one to a line.")
]
Top = Annotated[
    int | None,
    Option(
        metavar="N",
        help=f"The language's N most frequent words.  [default: {defaults.TOP_WORDS}]",
    ),
]
AllWords = Annotated[bool, Option("--all", help="Every word of the (first) vector file.")]
Output = Annotated[
    Path | None,
    Option(
        "--output",
        "-o",
        metavar="FILE",
        help="A .csv, .tsv, .xlsx or .parquet file.  [default: standard output]",
    ),
]
Report = Annotated[Path | None, Option(metavar="FILE", help="Write a validation report in HTML.")]


def items(text: str | None) -> list[str] | None:
    """The parts of an option such as `--columns A,B`."""
    return [part.strip() for part in text.split(",") if part.strip()] if text else None


def check_files(table: Path | None, *others: Path | None, inputs: list[str | Path | None]) -> None:
    """Before long work: refuse outputs that cannot be written or that would replace an input."""
    from affectcore._runtime.outputs import check_outputs
    from affectcore.io import check_table_path

    check_table_path(table)
    # A vector file's name may be followed by options, as in vectors.zip#member=a.txt.
    files = [*inputs, *(str(name).partition("#")[0] for name in inputs if name)]
    check_outputs([table, *others], files)
