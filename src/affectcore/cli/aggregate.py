"""`affectcore aggregate`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from affectcore._runtime.errors import InputError
from affectcore.cli import options
from affectcore.cli.lookup import rounded
from affectcore.cli.pictures import check_picture_path, save_picture
from affectcore.cli.terminal import say


def _filter(conditions: list[str]) -> dict[str, list[str]]:
    wanted: dict[str, list[str]] = {}
    for condition in conditions:
        column, equals, value = condition.partition("=")
        if not equals:
            raise InputError(
                f"Write --where as COLUMN=VALUE, as in task=rating, not {condition!r}."
            )
        wanted.setdefault(column.strip(), []).append(value.lstrip("=").strip())
    return wanted


def _all_items(texts: list[str] | None) -> list[str]:
    return [item for text in texts or [] for item in options.items(text) or []]


def aggregate(
    source: Annotated[
        list[Path],
        Argument(metavar="EXPORT...", help="A file of raw ratings, several, or a folder of them."),
    ],
    output: options.Output = None,
    scale: Annotated[
        tuple[float, float] | None,
        Option(metavar="LOW HIGH", help="The scale's ends. An answer outside them is refused."),
    ] = None,
    missing: Annotated[
        list[str] | None,
        Option(metavar="CODE", help="An answer that stands for none, such as 0 or x. Repeatable."),
    ] = None,
    columns: Annotated[
        str | None, Option(metavar="A,B", help="The columns of ratings, or the norms to take.")
    ] = None,
    word_column: options.WordColumn = None,
    rater_column: Annotated[
        str | None, Option(metavar="NAME", help="The column that holds the raters.")
    ] = None,
    norm_column: Annotated[
        str | None, Option(metavar="NAME", help="The column that says which norm a row rates.")
    ] = None,
    sense_column: Annotated[
        str | None, Option(metavar="NAME", help="A column that tells a word's senses apart.")
    ] = None,
    time_column: Annotated[
        str | None, Option(metavar="NAME", help="The column of response times.")
    ] = None,
    where: Annotated[
        list[str] | None,
        Option(metavar="COLUMN=VALUE", help="Use only the rows with this value. Repeatable."),
    ] = None,
    name: Annotated[
        str | None, Option("--name", metavar="NORM", help="What to call the norm, such as valence.")
    ] = None,
    keep_all: Annotated[
        bool, Option("--keep-all", help="Keep the raters who did not seem to do the task.")
    ] = False,
    exclude: Annotated[
        list[str] | None, Option(metavar="A,B", help="Raters to leave out in any case.")
    ] = None,
    reliability: Annotated[
        float, Option(metavar="R", help="Say how many raters this reliability takes.")
    ] = 0.9,
    raters: Annotated[
        Path | None, Option(metavar="FILE", help="Write the table of raters.")
    ] = None,
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the raters, as .png, .svg or .pdf.")
    ] = None,
    encoding: options.Encoding = None,
) -> None:
    """Turn raw ratings into norms, with screened raters and reliability."""
    from affectcore.io import check_table_path, write_table
    from affectcore.ratings import aggregation
    from affectcore.ratings.trials.reading import input_files

    check_table_path(raters)
    check_picture_path(plot)
    options.check_files(output, raters, plot, inputs=list(input_files(source)))
    study = aggregation.aggregate(
        source,
        scale=scale,
        missing=_all_items(missing),
        columns=options.items(columns),
        word_column=word_column,
        rater_column=rater_column,
        norm_column=norm_column,
        sense_column=sense_column,
        time_column=time_column,
        where=_filter(where or []),
        name=name,
        keep_all=keep_all,
        exclude=_all_items(exclude),
        reliability=reliability,
        encoding=encoding,
    )
    if raters:
        write_table(study.raters.round(4), raters)
    if plot:
        from affectcore.report.raters import plot_raters

        save_picture(plot_raters(study), plot)
    write_table(rounded(study.to_frame(), 4), output)
    say(f"{study}\n\nFor a paper:\n{study.paragraph}")


COMMANDS = (aggregate,)
