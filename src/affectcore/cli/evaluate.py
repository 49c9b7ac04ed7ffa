"""`affectcore evaluate`."""

from typing import Annotated

from typer import Option

from affectcore._runtime.errors import InputError
from affectcore.cli import options
from affectcore.cli.terminal import say
from affectcore.cli.validate import TableFile, present
from affectcore.estimators.methods import METHODS
from affectcore.model import defaults


def _sizes(text: str) -> list[int]:
    items = options.items(text) or []
    if not all(item.isdecimal() for item in items):
        raise InputError(f"--sizes takes numbers of words, as in 100,300,1000, not {text!r}.")
    return [int(item) for item in items]


def evaluate(
    ratings: options.RatingsSource,
    vectors: options.VectorSources = None,
    methods: Annotated[
        list[str] | None,
        Option(
            "--methods",
            "--method",
            metavar="A,B",
            help=f"Any of {', '.join(METHODS)}.  [default: {defaults.METHOD}]",
        ),
    ] = None,
    test: Annotated[
        str | None,
        Option(metavar="RATINGS", help="Test on these ratings, and train without their words."),
    ] = None,
    learning_curve: Annotated[
        bool, Option("--learning-curve", help="Also fit on fewer ratings.")
    ] = False,
    sizes: Annotated[
        str | None, Option(metavar="N,N", help="The learning curve's numbers of ratings.")
    ] = None,
    table: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="Give one table as data: scores, differences, learning_curve or predictions.",
        ),
    ] = None,
    output: TableFile = None,
    report: options.Report = None,
    columns: options.Columns = None,
    language: options.Language = None,
    ratings_language: options.RatingsLanguage = None,
    scale: options.Scale = None,
    evidence: options.Evidence = None,
    prior: options.Prior = None,
    glosses: options.Glosses = None,
    level: options.Level = defaults.LEVEL,
    decontaminate: options.Decontaminate = False,
    covariates: options.Covariates = None,
    match_spread: options.MatchSpread = False,
    folds: options.Folds = defaults.FOLDS,
    seed: options.Seed = 0,
    word_column: options.WordColumn = None,
    encoding: options.Encoding = None,
    missing: options.Missing = None,
    absent_as_zero: options.AbsentAsZero = False,
) -> None:
    """Compare methods by cross-validation, or on a separate test set."""
    arguments = dict(locals())
    from affectcore.validation import Evaluation
    from affectcore.validation.evaluation import compare_methods

    settings = options.settings_of(arguments)
    options.check_files(output, report, inputs=[ratings, test, *options.input_files(settings)])
    Evaluation.check_table_name(table)
    names = options.items(",".join(methods or [defaults.METHOD])) or []
    if table == "differences" and len(set(names)) < 2:
        raise InputError("Paired differences need at least two methods, as in --methods gp,ridge.")
    curve = _sizes(sizes) if sizes else learning_curve or table == "learning_curve"
    result = compare_methods(given := settings.read(ratings), settings, names, test, curve)
    say(given.roles)
    present(result, table, output, report)


COMMANDS = (evaluate,)
