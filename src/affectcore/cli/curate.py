"""`affectcore suggest`, `audit` and `explain`: looking after a set of ratings."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from affectcore.cli import options
from affectcore.cli.estimates import chosen_words, rounded, summary
from affectcore.cli.terminal import say
from affectcore.model import defaults

if TYPE_CHECKING:
    from affectcore.model import NormModel

ModelOrRatings = Annotated[
    str, Argument(metavar="RATINGS", help="A rating table, a published set, or a saved model.")
]


def _model(
    source: str,
    vectors: list[str] | None,
    output: Path | None,
    method: str,
    columns: str | None,
    word_column: str | None,
    encoding: str | None,
) -> "NormModel":
    from affectcore.model import fit, load_model
    from affectcore.model.archive import is_archive
    from affectcore.ratings import as_ratings

    options.check_files(output, inputs=[source, *(vectors or [])])
    if is_archive(source):
        return load_model(source, vectors)
    given = as_ratings(source, options.items(columns), word_column, encoding)
    return fit(given, vectors, method=method)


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
) -> None:
    """Choose the words whose ratings would improve the estimates most."""
    from affectcore import model as norms
    from affectcore.io import write_table
    from affectcore.model.training import language_for
    from affectcore.ratings import as_ratings

    options.check_files(output, inputs=[ratings, words, *(vectors or [])])
    given = as_ratings(ratings, None, word_column, encoding) if ratings else None
    language = language_for(given, language, matters=not (vectors and words))
    pool = chosen_words(words, top, False, language, encoding)
    table = norms.suggest(given, vectors, count, words=pool, language=language, seed=seed)
    write_table(table.round(6), output)
    say(f"Chose {count:,} of {len(pool or []):,} words, the most informative first.")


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
    word_column: options.WordColumn = None,
    encoding: options.Encoding = None,
) -> None:
    """List the ratings that look most like errors."""
    from affectcore import model as norms
    from affectcore.io import write_table

    model = _model(ratings, vectors, output, method, columns, word_column, encoding)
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
    word_column: options.WordColumn = None,
    encoding: options.Encoding = None,
) -> None:
    """List the rated words behind one word's estimate."""
    from affectcore import model as norms
    from affectcore.io import write_table
    from affectcore.ratings.columns import HIGH, LOW

    model = _model(ratings, vectors, output, method, columns, word_column, encoding)
    write_table(norms.explain(model, word, count).round(4), output)
    row = rounded(model.predict([word]), model).iloc[0]
    for norm in model.norms:
        say(f"{word}: {norm} {row[norm]:.3g} ({row[norm + LOW]:.3g} to {row[norm + HIGH]:.3g})")


COMMANDS = (suggest, audit, explain)
