"""Which columns of a table of trials hold the words, raters, ratings, norms and times."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Floats
from affectcore._runtime.errors import InputError
from affectcore.io.names import name_parts, plain
from affectcore.ratings.trials import logs, vocabulary
from affectcore.ratings.trials.answers import as_points
from affectcore.ratings.trials.records import Request
from affectcore.ratings.trials.sheet import Column, Sheet, follows, pairs, repeat_share

_NORM_HEADINGS = {"dimension", "variable", "norm", "scale", "measure", "attribute", "emotion"}
_NORM_HEADINGS |= {"property", "modality", "question"}
_OCCASIONS = {"session", "run", "repetition", "rep", "wave", "time", "day", "date", "list"}
_MOST_NORMS = 100


def _is_text(column: Column) -> bool:
    return bool(column.present) and column.numeric_share < 0.5


def _holds_words(column: Column) -> bool:
    cells = column.present[:200]
    return _is_text(column) and 2 * sum(any(map(str.isdigit, cell)) for cell in cells) <= len(cells)


def named_word_column(sheet: Sheet) -> str | None:
    ranks = {name: r for name in sheet.names if (r := vocabulary.word_rank(name)) is not None}
    texts = [name for name in ranks if _is_text(sheet.sample(name))]
    return min(texts, key=lambda n: (not _holds_words(sheet.sample(n)), ranks[n]), default=None)


def word_column(sheet: Sheet) -> str | None:
    """By its heading, or else the most varied column of text."""
    if named := named_word_column(sheet):
        return named
    others = [n for n in sheet.names if not vocabulary.names_rater(n) and n != logs.QUESTION]
    others = [name for name in others if not vocabulary.is_answer(name)]
    variety = {n: len(sheet.sample(n).present) for n in others if _holds_words(sheet.sample(n))}
    return max((n for n in variety if variety[n] > 1), key=variety.__getitem__, default=None)


def rater_columns(names: list[str]) -> list[str]:
    """The columns whose headings suit a rater, the likeliest first."""
    ranks = {name: r for name in names if (r := vocabulary.rater_rank(name)) is not None}
    return sorted(ranks, key=ranks.__getitem__)


def file_names(sheet: Sheet) -> list[str]:
    """A short name for each table: its file's, with the folders if it needs them."""
    paths = [Path(table.source) for table in sheet.tables]
    stems = [path.stem for path in paths]
    return stems if len(set(stems)) == len(stems) else list(map(str, paths))


def file_norms(sheet: Sheet) -> list[str] | None:
    """Each table's norm, if the files or their folders are named after several."""
    paths = [Path(table.source) for table in sheet.tables]
    for part in ("stem", "parent"):
        found = [vocabulary.norm_named(Path(getattr(path, part)).name) or "" for path in paths]
        if all(found) and len(set(found)) > 1:
            return found
    return None


def _may_be_rater(column: Column, words: Column, several_files: bool) -> bool:
    """An `id` may also number the rows or the words."""
    count = len(column.present)
    if count == 1:
        return not several_files
    of_words = count == np.count_nonzero(words.counts) and follows(column, words)
    return 0 < count < len(column.codes) and not of_words


def raters_of(sheet: Sheet, request: Request, words: Column) -> tuple[Column | None, str]:
    """Each row's rater, if anything tells, and where that is from."""
    several = len(sheet.tables) > 1
    if request.rater_column:
        candidates = [sheet.find(request.rater_column)]
    else:
        candidates = [
            n for n in rater_columns(sheet.names) if _may_be_rater(sheet[n], words, several)
        ]
        candidates.sort(key=lambda name: len(sheet[name].present) == 1)
    files = sheet.by_table(file_names(sheet)) if several else None
    if not candidates:
        return files, "the files' names"
    raters = sheet[name := candidates[0]]
    if "" in raters.labels and (blank := raters.codes == raters.labels.index("")).any():
        if files is None:
            raise InputError(
                f"{sheet.place(int(blank.argmax()), name)}: a trial has no rater. Fill the cell "
                "in, or name another column with rater_column= (--rater-column)."
            )
        codes = np.where(blank, len(raters.labels) + files.codes, raters.codes)
        raters = Column.labelled([*raters.labels, *files.labels], codes)
    return raters, repr(name)


def unheaded_raters(sheet: Sheet, words: Column, taken: Sequence[str | None]) -> str | None:
    """A column of names or codes under which each word comes once."""
    for name in (name for name in sheet.names if name not in taken):
        if name_parts(name)[-1:] != ["id"] and not _is_text(sheet.sample(name)):
            continue
        many = 3 <= len(sheet[name].present) <= len(sheet) / 3
        if many and not follows(sheet[name], words) and not repeat_share(pairs(sheet[name], words)):
            return name
    return None


def usual_seconds(
    sheet: Sheet, request: Request, raters: Column, rated: Sequence[str]
) -> Floats | None:
    """Each rater's median time for a trial."""
    if request.time_column:
        names = [sheet.find(request.time_column)]
    else:
        names = [name for name in sheet.names if vocabulary.is_time(name)]
        # PsychoPy times every component; slider.rt goes with slider.response.
        components = {name.rpartition(".")[0] for name in rated} - {""}
        names = [name for name in names if name.rpartition(".")[0] in components] or names[:1]
    if not names:
        return None
    times = np.fmax.reduce([sheet.numbers(name) for name in names])
    groups = pd.Categorical.from_codes(
        raters.codes, pd.RangeIndex(len(raters.cells)), validate=False
    )
    medians: Floats = (
        pd.Series(times).groupby(pd.Series(groups), observed=False).median().to_numpy(np.float64)
    )
    if not (medians > 0).any():
        return None
    in_seconds = not {"s", "sec", "secs", "seconds"}.isdisjoint(name_parts(names[0]))
    return medians if in_seconds or np.nanmedian(medians) < 60 else medians / 1000


def _is_measure(column: Column, words: Column, raters: Column | None) -> bool:
    """As opposed to a fact about the word or the rater, or a count of the trials."""
    if len(column.present) < 2 or follows(column, words):
        return False
    if raters is None:
        return True
    whole = not np.nan_to_num(column.parsed.values % 1).any()
    counter = whole and 11 < len(column.present) <= 2 * raters.counts.max()
    counter = counter and not repeat_share(pairs(raters, column))
    return not (counter or follows(column, raters))


def _named_answers(sheet: Sheet, free: list[str], in_log: bool) -> list[str]:
    """The columns headed as answers that have numbers. In a log, most answers may be "Next"."""
    named = [name for name in free if vocabulary.is_answer(name)]
    sheet.prepare(named)
    named = [n for n in named if as_points(sheet[n]).numeric_share > (0 if in_log else 0.5)]
    if plainest := [name for name in named if in_log and plain(name) == "response"]:
        return plainest

    def is_copy(name: str, other: str) -> bool:
        """As PsychoPy's trials.slider.response is of slider.response."""
        if name.endswith(f".{other}"):
            return True
        longer = name.endswith(f"_{other}")
        return longer and np.array_equal(sheet.numbers(name), sheet.numbers(other), equal_nan=True)

    return [name for name in named if not any(is_copy(name, other) for other in named)]


def rating_columns(
    sheet: Sheet, words: Column, raters: Column | None, taken: Sequence[str | None]
) -> tuple[list[str], list[str]]:
    """The columns of ratings, and those that might have been."""
    free = [n for n in sheet.names if n not in taken and not vocabulary.is_practice(n)]
    free = [n for n in free if vocabulary.rater_rank(n) is None and not vocabulary.is_time(n)]
    in_log = logs.tool_of(sheet.names) is not None
    named = _named_answers(sheet, free, in_log)
    if in_log and named:
        return named, []
    if len(named) > 1:
        named = [name for name in named if _is_measure(sheet[name], words, raters)] or named
    headed = any(sheet.tables[0].names)
    others = [
        n
        for n in free
        if not (vocabulary.is_answer(n) or (headed and vocabulary.is_bookkeeping(n)))
    ]
    others = [name for name in others if sheet.sample(name).numeric_share > 0.5]
    sheet.prepare(others)
    measures = [name for name in others if _is_measure(sheet[name], words, raters)]
    if not named and not measures and len(others) == 1:
        return others, []  # All raters agree.
    # Beside an answer, only a usual norm is a rating; and beside a scale, a yes or no is none.
    graded = [name for name in measures if np.isfinite(sheet[name].parsed.values).sum() > 2]
    chosen = [
        n
        for n in measures
        if vocabulary.norm_named(n) or (not named and (n in graded or not graded))
    ]
    return [n for n in free if n in named or n in chosen], [n for n in measures if n not in chosen]


def _disagree(labels: Column, words: Column, answers: Column) -> bool:
    """Whether the groups of raters under these labels cannot have answered the same question."""
    values = pd.Series(answers.parsed.values[answers.codes])
    cells = values.groupby([words.codes, labels.codes]).agg(["mean", "sem"]).unstack()
    means = pd.DataFrame(cells["mean"])
    reliable = (1 - (cells["sem"] ** 2).mean() / means.var()).to_numpy()
    if not (reliable > 0.5).all():
        return False
    # Correlations as they would be without the raters' noise.
    true = means.corr(min_periods=12).to_numpy() / np.sqrt(np.outer(reliable, reliable))
    given = means.notna().to_numpy(np.float64)
    return bool((true + 2 / np.sqrt(np.maximum(given.T @ given, 1)) < 0.75).any())


def norm_column(
    sheet: Sheet, words: Column, raters: Column | None, answers: Column, taken: Sequence[str | None]
) -> str | None:
    """The column that says which norm a row rates."""
    free = [n for n in sheet.names if n not in taken and vocabulary.rater_rank(n) is None]
    few = [n for n in free if 1 < len(sheet.sample(n).present) <= _MOST_NORMS]
    headed = [n for n in few if not _NORM_HEADINGS.isdisjoint(name_parts(n))]
    texts = [n for n in few if n in headed or _is_text(sheet.sample(n))]
    crossing = [name for name in texts if not follows(sheet[name], words)]
    plainly = [name for name in texts if vocabulary.are_dimensions(sheet[name].present)]
    plainly += [name for name in crossing if vocabulary.are_norms(sheet[name].present)]
    if plainly := plainly + [name for name in crossing if name in headed]:
        return plainly[0]
    crossing = [name for name in crossing if _OCCASIONS.isdisjoint(name_parts(name))]
    if not crossing or raters is None:
        return None
    cells = pd.factorize(pairs(raters, words))[0]
    repeats = repeat_share(cells)
    for name in crossing:
        labels = sheet[name]
        if repeats > 0.2 and repeat_share(cells * len(labels.cells) + labels.codes) < repeats / 4:
            return name
        groups = 2 * len(labels.present) < len(raters.present) and follows(labels, raters)
        if groups and _disagree(labels, words, answers):
            return name
    return None
