"""`affectcore suggest`, `audit` and `explain`: looking after a set of ratings."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from affectcore._runtime.errors import InputError
from affectcore.cli import options
from affectcore.cli.estimates import summary
from affectcore.cli.terminal import say
from affectcore.model import defaults

if TYPE_CHECKING:
    from affectcore.model import NormModel

ModelOrRatings = Annotated[
    str, Argument(metavar="RATINGS", help="A rating table, a published set, or a saved model.")
]


def _model(source: str, output: Path | None, arguments: dict[str, Any]) -> "NormModel":
    from affectcore.model import load_model
    from affectcore.model.archive import is_archive

    settings = options.settings_of(arguments)
    options.check_files(output, inputs=[source, *options.input_files(settings)])
    if is_archive(source):
        return load_model(source, settings.vectors)
    from affectcore.model.fitting import fit_model

    model = fit_model(settings.read(source), settings)
    say(model.ratings.roles)
    return model


def suggest(
    ratings: Annotated[
        str | None, Argument(metavar="[RATINGS]", help="The ratings so far, if there are any.")
    ] = None,
    count: Annotated[
        int, Option("--count", "-n", metavar="N", help="How many words to suggest.")
    ] = defaults.SUGGESTIONS,
    vectors: options.VectorSources = None,
    words: options.WordsFile = None,
    top: options.Top = None,
    language: options.Language = None,
    output: options.Output = None,
    seed: options.Seed = 0,
    word_column: options.WordColumn = None,
    encoding: options.Encoding = None,
    missing: options.Missing = None,
    absent_as_zero: options.AbsentAsZero = False,
) -> None:
    """Choose the words whose ratings would improve the estimates most."""
    arguments = dict(locals())
    from affectcore.io import write_table
    from affectcore.model import suggest as suggested
    from affectcore.ratings import read_words
    from affectcore.words.frequencies import rateable_words

    options.check_files(output, inputs=[ratings, words, *(vectors or [])])
    if words and top is not None:
        raise InputError("Choose one of --words and --top.")
    given = options.settings_of(arguments).read(ratings) if ratings else None
    pool = read_words(words, encoding) if words else None
    if top is not None:
        pool = rateable_words(language or (given.language if given else "en"), top)
    table = suggested(given, vectors, count, words=pool, language=language, seed=seed)
    write_table(table.round(6), output)
    say(f"Chose {count:,} words, the most informative first.")


def audit(
    ratings: ModelOrRatings,
    vectors: options.VectorSources = None,
    count: Annotated[
        int | None,
        Option(
            "--count",
            "-n",
            metavar="N",
            min=1,
            help="How many ratings to list.  [default: the most surprising 2%]",
        ),
    ] = None,
    output: options.Output = None,
    method: options.MethodName = defaults.METHOD,
    columns: options.Columns = None,
    ratings_language: options.RatingsLanguage = None,
    scale: options.Scale = None,
    word_column: options.WordColumn = None,
    encoding: options.Encoding = None,
    missing: options.Missing = None,
    absent_as_zero: options.AbsentAsZero = False,
) -> None:
    """List the ratings that look most like errors."""
    model = _model(ratings, output, locals())
    from affectcore import model as norms
    from affectcore.io import write_table

    table = norms.audit(model)
    write_table(table.head(count or -(-len(table) // 50)).round(4), output)
    say(summary(model))


def explain(
    ratings: ModelOrRatings,
    word: Annotated[str, Argument(metavar="WORD", help="The word whose estimate to explain.")],
    vectors: options.VectorSources = None,
    count: Annotated[
        int, Option("--count", "-n", metavar="N", help="How many rated words to list.")
    ] = 10,
    output: options.Output = None,
    method: options.MethodName = defaults.METHOD,
    columns: options.Columns = None,
    ratings_language: options.RatingsLanguage = None,
    scale: options.Scale = None,
    word_column: options.WordColumn = None,
    encoding: options.Encoding = None,
    missing: options.Missing = None,
    absent_as_zero: options.AbsentAsZero = False,
) -> None:
    """List the rated words behind one word's estimate."""
    model = _model(ratings, output, locals())
    from affectcore import model as norms
    from affectcore.io import write_table

    write_table(norms.explain(model, word, count).round(4), output)
    found = model.estimate([word])
    for norm, mean, low, high in zip(
        model.norms, *found.mean, *found.low, *found.high, strict=True
    ):
        say(f"{word}: {norm} {mean:.3g} ({low:.3g} to {high:.3g})")


COMMANDS = (suggest, audit, explain)
