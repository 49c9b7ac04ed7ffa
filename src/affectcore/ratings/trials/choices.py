"""Tables with a row for each best-worst trial."""

import re

import numpy as np

from affectcore._runtime.arrays import Indices
from affectcore._runtime.errors import InputError, examples
from affectcore.io.names import name_parts
from affectcore.ratings.trials import logs
from affectcore.ratings.trials.records import Choices, Request, Trials
from affectcore.ratings.trials.roles import raters_of, usual_seconds
from affectcore.ratings.trials.sheet import Column, Sheet

_ENDS = ({"best", "most"}, {"worst", "least"})
_END = re.compile("best|worst|most|least")
_BESIDE = {"item", "word", "choice", "chosen", "answer", "response", "option", "term", "is"}
_OPTION = re.compile(
    r"(?:.*\W)?(?:option|opt|item|word|choice|alt|alternative|stim|stimulus|term|w|o)"
    r"[-_. ]?(?:\d\d?|[a-h])",
    re.IGNORECASE,
)


def choice_columns(names: list[str]) -> list[str] | None:
    """The columns of the best word, the worst and the options, if the table has them."""
    ends = [name for name in names if _END.search(name.lower())]
    parts = {name: set(name_parts(name)) - _BESIDE for name in ends}
    best, worst = ([n for n in ends if len(parts[n]) == 1 and parts[n] <= end] for end in _ENDS)
    # In a table with a column for each word, these are rated words and no options stand by.
    options = list(filter(_OPTION.fullmatch, names)) if best and worst else []
    options = [name for name in options if not name.isalpha() or not name.islower()]
    return [best[0], worst[0], *options] if options else None


def _by_position(column: Column, options: Indices) -> Indices | None:
    """The chosen words, if the column gives their places, from 1 or from A."""
    count = options.shape[1]
    for places in ([str(n + 1) for n in range(count)], list("ABCDEFGH"[:count])):
        if set(column.present) <= set(places):
            at = np.array([places.index(c) if c in places else -1 for c in column.labels])
            at = at[column.codes]
            return np.where(at < 0, -1, options[np.arange(len(at)), at])
    return None


def read_choices(sheet: Sheet, request: Request, names: list[str]) -> Trials:
    """The options may be all the words that were shown, or only those that were not chosen."""
    sheet = logs.matching_rows(sheet, request.where)
    size = len(sheet)
    sheet, _ = logs.without_asides(sheet, [*names, *map(sheet.find, request.where)])
    columns = [sheet[name] for name in names]
    starts = np.cumsum([0, *(len(column.cells) for column in columns)])
    cells = np.column_stack([c.codes + start for c, start in zip(columns, starts, strict=False)])
    absent = {"", *map(str, request.missing)}
    labels = ("" if cell in absent else cell for column in columns for cell in column.labels)
    every = Column.labelled(labels, cells).as_words(sheet.tables[0])
    shown = np.where(every.rows_with(bool), every.codes, -1)
    for end in (0, 1):
        if (chosen := _by_position(columns[end], shown[:, 2:])) is not None:
            shown[:, end] = chosen

    sound = (shown[:, :2] >= 0).all(axis=1) & (shown[:, 0] != shown[:, 1])
    if not sound.any():
        raise InputError(f"No trial of {sheet.source} has both a best and a worst word.")
    sheet, shown = sheet.only(sound), shown[sound]
    options = shown[:, 2:]
    for end in (0, 1):
        again = options == shown[:, [end]]
        listed = again.any(axis=1)
        if 0.5 < listed.mean() < 1:
            row = int(listed.argmin())
            raise InputError(
                f"{sheet.place(row, names[end])}: {every.labels[shown[row, end]]!r} is not among "
                "the words of that trial. Correct the cell."
            )
        options[again] = -1
    shown = np.column_stack([shown[:, :2], -np.sort(-options, axis=1)])
    shown = shown[:, (shown >= 0).any(axis=0)]
    words = Column(every.cells, shown[shown >= 0]).compact()
    shown[shown >= 0] = words.codes

    raters, raters_from = raters_of(sheet, request, sheet[names[0]])
    raters = raters and raters.compact()
    meanings = sheet["best_text"].present if "best_text" in sheet.names else []
    if len(meanings) > 1:
        raise InputError(
            f"{sheet.source} asks for different things under 'best_text': {examples(meanings)}. "
            "Score one at a time with where= (--where best_text=...)."
        )
    layout = (
        f"best-worst trials; choices from {examples(names[:2])}; other words from "
        f"{examples(names[2:])}; " + (f"raters from {raters_from}" if raters else "no raters named")
    )
    return Trials(
        words.labels,
        raters.labels if raters else None,
        {},
        layout + "".join(f"; high scores mean {meaning!r}" for meaning in meanings),
        usual_seconds(sheet, request, raters, []) if raters else None,
        Choices(shown, raters.codes if raters else np.arange(len(shown))),
        [f"{size - len(sheet):,} rows that are practice or lack two choices"] * (size > len(sheet)),
    )
