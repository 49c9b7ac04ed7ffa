"""`affectcore select` and `split-lists`: from a table of items to an experiment's stimuli."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from affectcore._runtime.errors import InputError
from affectcore.cli import options
from affectcore.cli.pictures import check_picture_path, save_picture
from affectcore.cli.terminal import say
from affectcore.model import defaults

if TYPE_CHECKING:
    from affectcore.stimuli.results import Selection

Items = Annotated[
    Path, Argument(metavar="TABLE", help="A table with a row per item, such as lookup's.")
]
Seed = Annotated[int, Option(metavar="N", help="Another seed gives another solution.")]
Summary = Annotated[
    Path | None, Option(metavar="FILE", help="Write the table of means and SDs for a paper.")
]
Gaps = Annotated[
    Path | None, Option(metavar="FILE", help="Write the expected gaps in means, with intervals.")
]
Plot = Annotated[
    Path | None, Option(metavar="FILE", help="Draw the distributions in a .png, .svg or .pdf file.")
]
Methods = Annotated[Path | None, Option(metavar="FILE", help="Write the methods paragraph.")]
_LIST_SUFFIXES = (".txt", ".csv", ".tsv", ".xlsx", ".parquet")


def _parts(given: list[str] | None) -> list[str] | None:
    """Of an option that takes A,B and may be repeated."""
    return None if given is None else options.items(",".join(given)) or []


def _cells(given: list[str]) -> dict[str, object]:
    cells: dict[str, object] = {}
    for factor in given:
        name, _, levels = (part.strip() for part in factor.partition("="))
        if not levels or "=" in levels or name in cells:
            raise InputError(
                f"Cannot use --cells {factor}. Give each factor once, with its own --cells, as in "
                "--cells valence=1-3.5,6.5-9 --cells pos=noun,verb."
            )
        spans = options.items(levels) or []
        named = {label: span for label, _, span in (level.partition(":") for level in spans)}
        if any(label.replace(".", "").isdecimal() and span for label, span in named.items()):
            raise InputError(f"Cannot use --cells {factor}. Write a range as in 1-3.5.")
        cells[name] = named if all(named.values()) and len(named) == len(spans) else spans
    return cells


def _tolerances(given: list[str]) -> dict[str, float]:
    try:
        return {name.strip(): float(limit) for name, limit in (part.split("=") for part in given)}
    except ValueError:
        raise InputError(
            f"Cannot use --tolerance {','.join(given)}. Write it as in length=1,zipf=0.4."
        ) from None


def _is_file(part: str) -> bool:
    return Path(part).suffix.lower() in _LIST_SUFFIXES or (
        not part.isalpha() and Path(part).is_file()
    )


def _words(parts: list[str]) -> list[str]:
    from affectcore.ratings import read_words

    return [word for part in parts for word in (read_words(part) if _is_file(part) else [part])]


class _Outputs:
    """The files that a command was asked for, checked before the work and written after it."""

    def __init__(
        self,
        inputs: list[str | Path | None],
        items: Path | None,
        summary: Path | None,
        gaps: Path | None,
        plot: Path | None,
        methods: Path | None,
    ) -> None:
        from affectcore.io import check_table_path

        check_table_path(summary)
        check_table_path(gaps)
        check_picture_path(plot)
        options.check_files(items, summary, gaps, plot, methods, inputs=inputs)
        self._paths = items, summary, gaps, plot, methods

    def write(self, result: "Selection") -> None:
        import textwrap

        from affectcore._runtime.outputs import replacing
        from affectcore.io import write_table

        items, summary, gaps, plot, methods = self._paths
        if summary:
            write_table(result.summary.round(4), summary)
        if gaps:
            write_table(result.gaps.round(4), gaps)
        if methods:
            with replacing(methods) as temporary:
                temporary.write_text(result.methods + "\n", encoding="utf-8")
        # Standard output comes last, as its reader may stop early.
        table = result.items.round({"probability": 3})
        if items:
            write_table(table, items)
        if plot:
            from affectcore.report.stimuli import plot_stimuli

            save_picture(plot_stimuli(result), plot)
        if not items:
            write_table(table, None)
        say(f"{result}\n\n{textwrap.fill(result.methods, 100, break_on_hyphens=False)}")


def select(
    table: Items,
    cells: Annotated[
        list[str] | None,
        Option(
            metavar="COLUMN=A,B",
            help="A factor and its levels, as in valence=1-3.5,6.5-9 or pos=noun,verb. Name levels "
            "as in valence=bad:1-3.5,good:6.5-9. Repeat it for each factor; one level is a filter.",
        ),
    ] = None,
    match: Annotated[
        list[str] | None,
        Option(metavar="A,B", help="The columns to match.  [default: length,zipf]"),
    ] = None,
    n: Annotated[
        str, Option("--n", "-n", metavar="N", help="The words in each cell, or 'all'.")
    ] = "40",
    tolerance: Annotated[
        list[str] | None,
        Option(metavar="A=X,B=Y", help="The largest range inside a set, as in length=1,zipf=0.4."),
    ] = None,
    spread: Annotated[
        str | None,
        Option(metavar="COLUMN", help="Cover this column evenly, uncorrelated with those matched."),
    ] = None,
    include: Annotated[
        list[str] | None, Option(metavar="A,B", help="Words to force in, or a file of them.")
    ] = None,
    exclude: Annotated[
        list[str] | None, Option(metavar="A,B", help="Words to keep out, or a file of them.")
    ] = None,
    output: options.Output = None,
    summary: Summary = None,
    gaps: Gaps = None,
    plot: Plot = None,
    methods: Methods = None,
    one_per_family: Annotated[
        bool, Option(help="Never choose two forms of one word, such as dog and dogs.")
    ] = True,
    face_value: Annotated[
        bool, Option("--face-value", help="Treat estimates as if they were exact.")
    ] = False,
    level: Annotated[
        float, Option(metavar="P", help="The level of the table's intervals.")
    ] = defaults.LEVEL,
    language: Annotated[
        str | None, Option(metavar="CODE", help="The words' language.  [default: told from them]")
    ] = None,
    word_column: options.WordColumn = None,
    encoding: options.Encoding = None,
    seed: Seed = 0,
) -> None:
    """Choose stimuli that differ on some variables and are matched on others."""
    from affectcore.stimuli import selection

    if n != "all" and not n.isdecimal():
        raise InputError(f"-n must be a whole number or 'all', not {n!r}.")
    wanted, unwanted = _parts(include) or [], _parts(exclude) or []
    lists = filter(_is_file, [*wanted, *unwanted])
    outputs = _Outputs([table, *lists], output, summary, gaps, plot, methods)
    chosen = selection.select(
        table,
        _cells(cells or []),
        _parts(match),
        "all" if n == "all" else int(n),
        tolerance=_tolerances(_parts(tolerance) or []),
        spread=spread,
        include=_words(wanted),
        exclude=_words(unwanted),
        one_per_family=one_per_family,
        face_value=face_value,
        level=level,
        language=language,
        word_column=word_column,
        encoding=encoding,
        seed=seed,
    )
    outputs.write(chosen)


def split_lists(
    table: Items,
    k: Annotated[int, Option("--k", "-k", metavar="N", help="The number of lists.")] = 2,
    match: Annotated[
        list[str] | None,
        Option(metavar="A,B", help="The columns to match.  [default: all numbers and categories]"),
    ] = None,
    together: Annotated[
        str | None,
        Option(metavar="COLUMN", help="Keep rows with one value, such as a set, together."),
    ] = None,
    output: options.Output = None,
    summary: Summary = None,
    gaps: Gaps = None,
    plot: Plot = None,
    methods: Methods = None,
    word_column: options.WordColumn = None,
    encoding: options.Encoding = None,
    seed: Seed = 0,
) -> None:
    """Divide all the items into lists with equal means, SDs and shares of categories."""
    from affectcore.stimuli import lists

    outputs = _Outputs([table], output, summary, gaps, plot, methods)
    result = lists.split_lists(
        table,
        k,
        _parts(match),
        together=together,
        word_column=word_column,
        encoding=encoding,
        seed=seed,
    )
    outputs.write(result)


COMMANDS = (select, split_lists)
