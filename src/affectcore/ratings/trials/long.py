"""Tables with a row for each trial."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from affectcore._runtime.errors import InputError, examples, notify
from affectcore.io.names import matching_name, plain
from affectcore.ratings.trials import logs, roles
from affectcore.ratings.trials.answers import as_points, ratings_in
from affectcore.ratings.trials.records import Answers, Request, Trials
from affectcore.ratings.trials.sheet import Column, Sheet, follows, pairs

_RATER = "\0rater"  # The raters as they were settled, under a name that no file has.
_FROM_ZERO = " (jsPsych numbers its buttons from 0, so a scale shown as 1 to 9 is saved as 0 to 8)"


def _mention_contexts(sheet: Sheet, words: Column) -> None:
    for name in sheet.names:
        if plain(name) in ("sentence", "sense", "meaning") and not follows(sheet[name], words):
            notify(
                f"A word's ratings were averaged over its values of {name!r}. To keep those "
                f"apart, give sense_column={name!r} (--sense-column {name})."
            )


def _with_senses(words: Column, senses: Column) -> Column:
    codes, keys = pd.factorize(pairs(words, senses))
    both = zip(*np.divmod(keys, len(senses.cells)), strict=True)
    texts = ((words.labels[word], senses.labels[sense]) for word, sense in both)
    return Column.labelled((f"{w} ({s})" if w and s else w for w, s in texts), codes)


def _with_words(sheet: Sheet, request: Request) -> tuple[Sheet, str]:
    """The rows that have a word, and its column."""
    from_jspsych = logs.tool_of(sheet.names) == "jsPsych"
    if request.word_column:
        name = sheet.find(request.word_column)
    elif from_jspsych and logs.QUESTION in sheet.names:
        # A survey's page has either one word, or a question named after each of many.
        name = max(
            filter(None, [roles.named_word_column(sheet), logs.QUESTION]),
            key=lambda name: len(sheet[name].present),
        )
        if name == logs.QUESTION:
            kinds = sheet["trial_type"].codes
            main = np.bincount(kinds, sheet[name].rows_with(bool)).argmax()
            sheet = sheet.only(kinds == main)
    elif not (name := roles.word_column(sheet) or ""):
        raise InputError(
            f"Cannot tell which column of {sheet.source} has the words. Name it with word_column= "
            f"(--word-column). Its columns are {examples(sheet.names, 20)}."
        )
    sheet.prepare([name, *roles.rater_columns(sheet.names)[:1]])
    words = sheet[name]
    if from_jspsych and name == "stimulus":
        answered = sheet["response"].rows_with(_is_answer) if "response" in sheet.names else None
        sheet = sheet if answered is None else sheet.only(answered)
        words, questions = logs.shown_words(sheet[name])
        if len(questions.take(words.rows_with(bool)).present) > 1:
            sheet = sheet.having(logs.QUESTION, questions)
    words = words.as_words(sheet.tables[0])
    if request.sense_column:
        words = _with_senses(words, sheet[sheet.find(request.sense_column)])
    sheet = sheet.having(name, words)
    return sheet.only(words.rows_with(bool)) if "" in words.labels else sheet, name


def _is_answer(cell: str) -> bool:
    return cell not in ("", "null")


def _rating_trials(
    sheet: Sheet, request: Request, spared: list[str]
) -> tuple[Sheet, str, list[str], list[str]]:
    """The rows that rate a word, the columns of the words and the ratings, and what was dropped."""
    tool, size = logs.tool_of(sheet.names), len(sheet)
    sheet, marks = logs.without_asides(sheet, [*spared, roles.named_word_column(sheet) or ""])
    left_out = [f"rows marked {examples(marks)} ({size - len(sheet):,})"] if marks else []
    sheet = logs.with_forms_unpacked(sheet) if tool == "jsPsych" else sheet

    size = len(sheet)
    sheet, word = _with_words(sheet, request)
    rated = list(filter(None, (matching_name(name, sheet.names) for name in request.columns or [])))
    if not rated and len(sheet):
        raters = None if tool else roles.raters_of(sheet, request, sheet[word])[0]
        rated, others = roles.rating_columns(sheet, sheet[word], raters, [word, *spared])
        left_out += [f"the column{'s' * (len(others) > 1)} {examples(others, 8)}"] if others else []
    if not rated or not len(sheet):
        raise InputError(
            f"Found no ratings of the words under {word!r} in {sheet.source}. Ratings must be "
            "numbers; name their column with columns= (--columns). The columns are "
            f"{examples(sheet.names, 20)}."
        )
    if tool:
        sheet = sheet.only(logs.rating_events(sheet, [as_points(sheet[name]) for name in rated]))
    if size > len(sheet):
        left_out.append(
            f"{'other events' if tool else 'rows without a word'} ({size - len(sheet):,})"
        )
    return sheet, word, rated, left_out


def _parts(
    sheet: Sheet, rated: list[str], labels: Column | None
) -> Iterator[tuple[str, str, Sheet]]:
    """Each norm's name, its column and its rows."""
    if labels is None:
        yield from ((name, name, sheet) for name in rated)
        return
    for label in labels.present:
        part = sheet.only(labels.codes == labels.labels.index(label))
        yield from ((label if len(rated) == 1 else f"{label}_{n}", n, part) for n in rated)


def _answers(sheet: Sheet, request: Request, norm: str, name: str, word: str) -> Answers:
    words = sheet[word]

    def place(row: int) -> str:
        return f"{sheet.place(row, name)}, word {words.labels[words.codes[row]][:60]!r}"

    hint = _FROM_ZERO if logs.tool_of(sheet.names) == "jsPsych" else ""
    values = ratings_in(sheet[name], norm, request, place, hint)
    raters = sheet[_RATER].codes if _RATER in sheet.names else np.arange(len(values))
    given = ~np.isnan(values)
    rows = slice(None) if given.all() else given
    return Answers(words.codes[rows], raters[rows], values[rows])


def read_long(sheet: Sheet, request: Request) -> Trials:
    """The answers in a table of trials, or in an experiment's log."""
    sheet = logs.matching_rows(sheet, request.where)
    named = [request.word_column, request.rater_column, request.norm_column, request.sense_column]
    spared = [sheet.find(name) for name in (*named, request.time_column, *request.where) if name]
    sheet, word, rated, left_out = _rating_trials(sheet, request, spared)
    words, taken = sheet[word].compact(), [word, *spared, *rated]
    if not (request.word_column or request.sense_column):
        _mention_contexts(sheet, words)

    raters, raters_from = roles.raters_of(sheet, request, words)
    label = request.norm_column and sheet.find(request.norm_column)
    label = label or roles.norm_column(sheet, words, raters, sheet[rated[0]], taken)
    if raters is None and (unheaded := roles.unheaded_raters(sheet, words, [*taken, label])):
        raters, raters_from = sheet[unheaded], repr(unheaded)
    raters = raters and raters.compact()
    labels = sheet[label] if label else None
    if labels is None and len(rated) == 1 and (by_file := roles.file_norms(sheet)):
        labels = sheet.by_table(by_file)
    if labels and (count := np.sum(~labels.rows_with(bool))):
        left_out.append(f"rows with nothing under {label!r} ({count:,})")

    known = sheet.having(word, words)
    parts = list(_parts(known.having(_RATER, raters) if raters else known, rated, labels))
    norms = [norm for norm, _, _ in parts]
    asked = [name for name in request.columns or [] if not matching_name(name, rated)]
    wanted = [matching_name(name, norms) or sheet.find(name) for name in asked] or norms
    answers = {n: _answers(rows, request, n, name, word) for n, name, rows in parts if n in wanted}

    tool = logs.tool_of(sheet.names)
    layout = [
        f"{tool}'s log" if tool else "a row for each trial",
        f"words from {word!r}",
        f"raters from {raters_from}" if raters else "no raters named",
        f"ratings from {examples(rated, 12)}",
        *([f"norms from {label!r}" if label else "norms from the files' names"] if labels else []),
    ]
    seconds = roles.usual_seconds(sheet, request, raters, rated) if raters else None
    names = raters.labels if raters else None
    return Trials(words.labels, names, answers, "; ".join(layout), seconds, None, left_out)
