"""Tables with a row for each rater and a column for each word, or the other way round."""

import re
from collections.abc import Iterator

import numpy as np

from affectcore._runtime.arrays import Floats, Indices, Mask
from affectcore._runtime.errors import InputError, examples
from affectcore.io import Table
from affectcore.io.names import matching_name, plain
from affectcore.ratings.trials import logs, vocabulary
from affectcore.ratings.trials.answers import ratings_in
from affectcore.ratings.trials.blocks import Blocks, Grid, question_id, rater_blocks, word_blocks
from affectcore.ratings.trials.records import Answers, Request, Trials
from affectcore.ratings.trials.roles import rater_columns, word_column
from affectcore.ratings.trials.sheet import Column, Sheet, pairs, repeat_share

_DURATION = re.compile(r"duration(\W+in seconds\W)?|interviewtime|time_sum", re.IGNORECASE)
_SUMMARIES = {"mean", "means", "average", "avg", "median", "sd", "stdev", "total", "sum", "count"}
# Qualtrics's Status, as a number or as text.
_NOT_RESPONSES = {"1", "2", "8", "9", "12", "17", "survey preview", "survey test", "spam"}


def _rater_column(grid: Grid, request: Request) -> str | None:
    sheet = grid.sheet
    if request.rater_column:
        return sheet.find(request.rater_column)
    if grid.is_survey:
        return next((n for n in sheet.names if plain(n) in ("responseid", "v1")), None)
    # Further along, numbers under "subject" or "id" are the ratings of those words.
    names = [name for p, name in enumerate(sheet.names) if p < 3 or grid.texts[p]]
    for name in [*rater_columns(names), names[0]]:
        position, rank = sheet.names.index(name), vocabulary.rater_rank(name)
        text, different = grid.texts[position], len(np.unique(grid.codes[position]))
        if "time" in name.lower():
            continue
        headed = rank is not None or name in ("", "Unnamed: 0")
        if different == len(sheet) and (text or headed):
            return name
        if vocabulary.names_rater(name) and (
            text or (position == 0 and 4 * different > len(sheet))
        ):
            return name
    return None


def _norm_column(grid: Grid, request: Request, key: str | None) -> str | None:
    """The column that says which norm a row rates."""
    sheet = grid.sheet
    if request.norm_column or key is None or grid.is_survey:
        return request.norm_column and sheet.find(request.norm_column)
    repeated = repeat_share(sheet[key].codes) > 0.2
    for name in (sheet.names[p] for p in np.flatnonzero(grid.texts) if sheet.names[p] != key):
        labels = sheet[name].present
        explains = repeated and not repeat_share(pairs(sheet[key], sheet[name]))
        if 1 < len(labels) <= len(sheet) / 2 and (explains or vocabulary.are_dimensions(labels)):
            return name
    return None


def _seconds(
    sheet: Sheet, request: Request, answers: list[Answers], raters: Column
) -> Floats | None:
    """Each rater's whole time, over their number of answers."""
    if request.time_column:
        times = sheet.numbers(sheet.find(request.time_column))
    else:
        found = (sheet.numbers(name) for name in sheet.names if _DURATION.fullmatch(name))
        # Few seconds would be the ratings of the word "duration".
        times = next((each for each in found if np.nanmax(each, initial=0) > 100), np.empty(0))
    if not len(times):
        return None
    counts = sum(np.bincount(each.raters, minlength=len(raters.cells)) for each in answers)
    return np.bincount(raters.codes, times, len(raters.cells)) / np.maximum(counts, 1)


def _real_responses(sheet: Sheet, request: Request) -> tuple[Sheet, list[str]]:
    """Without the previews and the spam that Qualtrics marks."""
    if not {"Status", "StartDate"} <= set(sheet.names) or "status" in map(plain, request.where):
        return sheet, []
    unreal = sheet["Status"].rows_with(lambda cell: plain(cell) in _NOT_RESPONSES)
    if unreal.all() or not unreal.any():
        return sheet, []
    return sheet.only(~unreal), [f"previews, tests or spam ({unreal.sum():,})"]


def _summary_rows(values: Floats, labels: Column, by_rater: bool) -> Mask:
    """Closing rows such as "Mean". That is also a word, whose ratings look like the others."""
    summaries = np.zeros(len(labels.codes), bool)
    for row in range(len(summaries) - 1, 1, -1):
        if plain(labels.labels[labels.codes[row]]) not in _SUMMARIES:
            break
        own, above = values[:, row], values[:, : min(row, 1000)]
        fractional = np.nan_to_num(own % 1).any() and not np.nan_to_num(above[:, :2] % 1).any()
        summaries[row] = by_rater or fractional or (own > 2 * np.nanmax(above, initial=1)).any()
    return summaries


def _parts(blocks: Blocks, labels: Column | None, rows: Mask) -> Iterator[tuple[str, str, Indices]]:
    """Each norm's name, its block of columns and its rows."""
    for title in blocks:
        if labels is None:
            yield title, title, np.flatnonzero(rows)
            continue
        for label in labels.present:
            own = np.flatnonzero(rows & (labels.codes == labels.labels.index(label)))
            yield label if len(blocks) == 1 else f"{label}_{title}", title, own


def _answers(grid: Grid, request: Request, norm: str, columns: list[int], rows: Indices) -> Answers:
    """With each rating's place among the `columns` as its word, and its row as its rater."""

    def place(cell: int) -> str:
        column, row = divmod(cell, len(rows))
        return grid.sheet.place(int(rows[row]), grid.sheet.names[columns[column]])

    cells = grid.cells.recoded(grid.codes[columns][:, rows].ravel())
    values = ratings_in(cells, norm, request, place)
    given = np.flatnonzero(~np.isnan(values))
    return Answers(given // len(rows), rows[given % len(rows)], values[given])


def _layout(grid: Grid, by_rater: bool, key: str | None, label: str | None) -> str:
    column = repr(key) if key else "the first column"
    if not by_rater:
        text = f"a row for each word and a column for each rater; words from {column}"
    else:
        text = "a row for each rater and a column for each word"
        text = "Qualtrics's responses; words from the questions" if grid.table.questions else text
        text += "; raters numbered by row" if key is None else f"; raters from {column}"
    return text + f"; norms from {label!r}" * bool(label)


def _blocks(
    grid: Grid, request: Request, by_rater: bool, taken: set[str | None]
) -> tuple[Blocks, list[str]]:
    """The columns of ratings, and the names of those that might have been."""
    names, asked = grid.sheet.names, set(map(plain, request.columns or []))
    named = [p for p, n in enumerate(names) if asked and asked & {plain(n), plain(question_id(n))}]
    free = named or [p for p, name in enumerate(names) if name not in taken]
    blocks = (word_blocks if by_rater else rater_blocks)(grid, free, bool(named))
    used = {position for block in blocks.values() for position in block}
    return blocks, [names[p] for p in free if p not in used and grid.is_question(p)]


def read_wide(table: Table, request: Request, by_rater: bool, file: str = "") -> Trials:
    """`by_rater` if a row is a rater. Nameless raters are called after `file` and their row."""
    sheet = logs.matching_rows(Sheet([table], table.source), request.where)
    sheet, left_out = _real_responses(sheet, request)
    grid = Grid(sheet, request.missing)
    if by_rater:
        key = _rater_column(grid, request)
    else:
        key = sheet.find(request.word_column) if request.word_column else word_column(sheet)
    grid.has_ids = key is not None or grid.is_survey
    label = _norm_column(grid, request, key)
    taken = {key, label, request.time_column, *map(sheet.find, request.where)}
    blocks, unused = _blocks(grid, request, by_rater, taken)
    left_out += [f"the column{'s' * (len(unused) > 1)} {examples(unused, 8)}"] if unused else []

    numbers = np.arange(len(sheet))
    places = (numbers if sheet.rows is None else sheet.rows) + 1
    names = (
        [file] if file and len(table.lines) == 1 else [f"{file}:{n}".lstrip(":") for n in places]
    )
    down = Column.labelled(names, numbers) if key is None else sheet[key].as_words(table).compact()
    items = {position: item for block in blocks.values() for position, item in block.items()}
    across = Column.labelled(items.values(), np.arange(len(items))).as_words(table)
    item_codes = dict(zip(items, across.codes.tolist(), strict=True))
    values, filled = grid.values[list(items)], down.rows_with(bool)
    if (nameless := ~filled & ~np.isnan(values).all(axis=0)).any():
        if by_rater:
            place = sheet.place(int(nameless.argmax()), key or "")
            raise InputError(f"{place}: the rater has no name. Fill it in, or delete the row.")
        left_out.append(f"rows without a word ({nameless.sum():,})")
    if (summaries := _summary_rows(values, down, by_rater)).any():
        left_out.append(f"the closing rows {examples(down.take(summaries).present)}")
        filled &= ~summaries
        down = Column.labelled([*down.labels, ""], np.where(summaries, -1, down.codes))
        down = down.compact()

    parts = list(_parts(blocks, sheet[label] if label else None, filled))
    norms = [norm for norm, _, _ in parts]
    asked = [name for name in request.columns or [] if matching_name(name, norms)]
    for name in set(request.columns or []).difference(asked):
        if plain(name) not in (plain(question_id(known)) for known in sheet.names):
            sheet.find(name)
    answers = {}
    for norm, title, rows in (part for part in parts if not asked or matching_name(part[0], asked)):
        found = _answers(grid, request, norm, list(blocks[title]), rows)
        sides = (
            np.array([item_codes[p] for p in blocks[title]])[found.words],
            down.codes[found.raters],
        )
        answers[norm] = Answers(sides[not by_rater], sides[by_rater], found.values)

    words, raters = (across, down) if by_rater else (down, across)
    seconds = _seconds(sheet, request, list(answers.values()), raters) if by_rater else None
    layout = _layout(grid, by_rater, key, label)
    return Trials(words.labels, raters.labels, answers, layout, seconds, None, left_out)
