"""`affectcore validate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from affectcore.cli import options
from affectcore.model import defaults

if TYPE_CHECKING:
    from affectcore.validation import Evaluation, Validation

TableFile = Annotated[
    Path | None,
    Option("--output", "-o", metavar="FILE", help="Write a table: .csv, .tsv, .xlsx or .parquet."),
]


def present(
    result: "Validation | Evaluation", table: str | None, output: Path | None, report: Path | None
) -> None:
    """Print the result to be read, unless one of its tables is to take standard output."""
    from affectcore.io import write_table

    if report:
        from affectcore.report import write_report

        write_report(result, report)
    if table or output:
        write_table(result.table(table or "scores"), output)
    if output or not table:
        print(result)


def _norm_pairs(columns: str | None) -> dict[str, str] | None:
    sides = [part.split("=", 1) for part in options.items(columns) or []]
    return {names[0].strip(): names[-1].strip() for names in sides} or None


def validate(
    estimates: Annotated[
        str, Argument(metavar="ESTIMATES", help="A table of estimates, ours or anyone's.")
    ],
    against: Annotated[
        str | None,
        Option(metavar="HUMAN", help="The human ratings.  [default: the table's _human columns]"),
    ] = None,
    covariates: Annotated[
        list[str] | None,
        Option(
            metavar="TABLE",
            help="Per-word variables, such as the ELP or BLP. May be repeated.  "
            "[default: frequency, length, neighbourhood size]",
        ),
    ] = None,
    independent: Annotated[
        str | None, Option(metavar="HUMAN", help="A second set of ratings of the same norms.")
    ] = None,
    columns: Annotated[
        str | None,
        Option(metavar="A,B=C", help="The norms to check; B=C pairs estimate B with rating C."),
    ] = None,
    language: Annotated[
        str | None, Option(metavar="CODE", help="The words' language.  [default: told from them]")
    ] = None,
    test: Annotated[
        str, Option(metavar="NAME", help="dependent (Williams's t), or fisher as in Hollis et al.")
    ] = "dependent",
    level: Annotated[
        float, Option(metavar="P", help="The level of the table's intervals.")
    ] = defaults.LEVEL,
    table: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="Give one table as data: scores, agreement, contamination, "
            "intercorrelations, extremes, by_frequency, coverage, calibration or misses.",
        ),
    ] = None,
    output: TableFile = None,
    report: options.Report = None,
    word_column: options.WordColumn = None,
    encoding: options.Encoding = None,
) -> None:
    """Check any estimates against human ratings, for accuracy and contamination."""
    from affectcore import validation
    from affectcore.ratings import as_word_table

    options.check_files(
        output, report, inputs=[estimates, against, independent, *(covariates or [])]
    )
    validation.Validation.check_table_name(table)
    result = validation.validate(
        as_word_table(estimates, None, word_column, encoding),
        against,
        covariates or None,
        independent=independent,
        columns=_norm_pairs(columns),
        language=language,
        test=test,
        level=level,
    )
    present(result, table, output, report)


COMMANDS = (validate,)
