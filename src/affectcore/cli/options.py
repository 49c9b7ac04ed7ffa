"""The arguments and options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from affectcore.estimators.methods import METHODS
from affectcore.model import defaults

if TYPE_CHECKING:
    from affectcore.model.settings import Settings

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
        help="best, hf:ORG/MODEL, glove, fasttext:CODE, spelling, or a vector file. Repeat it for "
        "several views.  [default: an encoder for the language]",
    ),
]
Columns = Annotated[str | None, Option(metavar="A,B", help="The norms to use.  [default: all]")]
WordColumn = Annotated[str | None, Option(metavar="NAME", help="The column that holds the words.")]
Encoding = Annotated[str | None, Option(metavar="NAME", help="The input's text encoding.")]
Missing = Annotated[
    list[str] | None,
    Option(metavar="CODE", help="A code for a missing rating, such as 99 or x. Repeatable."),
]
AbsentAsZero = Annotated[
    bool, Option("--absent-as-zero", help="Read an empty cell as 0, as sparse lexicons intend.")
]
Language = Annotated[
    str | None,
    Option(metavar="CODE", help="The language of the words to estimate.  [default: the ratings']"),
]
RatingsLanguage = Annotated[
    str | None,
    Option(metavar="CODE", help="The rated words' language.  [default: told from the words]"),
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
    Option(
        metavar="RATINGS",
        help="Other ratings to learn from, in any language, or none. Repeatable.  [default: the "
        "Glasgow Norms, on the default vectors or best]",
    ),
]
Glosses = Annotated[
    str | None,
    Option(metavar="FILE", help="Definitions or translations: a table, or a dictd index."),
]
Level = Annotated[float, Option(metavar="P", help="The share of ratings that intervals hold.")]
Decontaminate = Annotated[
    bool,
    Option(
        "--decontaminate",
        help="Match the human correlations with frequency, length and neighbourhood size.",
    ),
]
Covariates = Annotated[
    str | None,
    Option(metavar="TABLE", help="Further variables to decontaminate against, such as the ELP."),
]
MatchSpread = Annotated[bool, Option("--match-spread", help="Undo the shrinkage toward the mean.")]
Folds = Annotated[int, Option(metavar="N", help="Folds for the held-out estimates.")]
Seed = Annotated[int, Option(metavar="N", help="For the folds and anything else that is random.")]
WordsFile = Annotated[
    Path | None, Option("--words", metavar="FILE", help="A word list, one to a line.")
]
Top = Annotated[
    int | None,
    Option(
        metavar="N",
        help=f"The language's N most frequent words.  [default: {defaults.TOP_WORDS}, and every "
        "rated word]",
    ),
]
Lemmas = Annotated[bool, Option("--lemmas", help="Leave out inflected forms.")]
Pos = Annotated[str | None, Option(metavar="A,B", help="Keep only: noun, verb, adjective, adverb.")]
Names = Annotated[bool, Option("--names/--no-names", help="Keep names, or leave them out.")]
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


def settings_of(arguments: dict[str, Any]) -> "Settings":
    """From a command's `arguments`, which have the names of `fit`'s."""
    from affectcore.model.settings import Settings

    priors = [None if name == "none" else name for name in arguments.get("prior") or []]
    converted = {"columns": items(arguments.get("columns")), "prior": priors or defaults.PRIOR}
    return Settings.of(arguments | converted)


def input_files(settings: "Settings") -> list[Any]:
    """Whatever a command's settings name that may be a file."""
    lists = [given for given in (settings.vectors, settings.prior) if isinstance(given, list)]
    tables = [settings.evidence, settings.covariates, settings.glosses]
    return [*tables, *(name for given in lists for name in given)]


def check_files(table: Path | None, *others: Path | None, inputs: list[str | Path | None]) -> None:
    """Before long work: refuse outputs that cannot be written or that would replace an input."""
    from affectcore._runtime.outputs import check_outputs
    from affectcore.io import check_table_path

    check_table_path(table)
    # A vector file's name may be followed by options, as in vectors.zip#member=a.txt.
    files = [*inputs, *(str(name).partition("#")[0] for name in inputs if name)]
    check_outputs([table, *others], files)
