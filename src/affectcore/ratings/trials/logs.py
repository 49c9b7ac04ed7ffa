"""Picking the rating trials out of an experiment's log of events."""

import html
import json
import re
from collections import Counter
from collections.abc import Mapping

import numpy as np

from affectcore._runtime.arrays import Mask
from affectcore._runtime.errors import InputError, examples
from affectcore.io.names import name_parts, plain
from affectcore.ratings.trials import vocabulary
from affectcore.ratings.trials.headings import split_headings
from affectcore.ratings.trials.sheet import Column, Sheet

QUESTION = "question"
_TOOLS = {
    "jsPsych": {"trial_type", "trial_index"},
    "PsychoPy": {"psychopyversion"},
    "Gorilla": {"participant private id"},
}
_KINDS = {"task", "type", "kind", "phase", "block", "display", "screen", "zone", "part", "stage"}
_KINDS |= {"section", "routine", "sender", "procedure", "running", "condition", "tag"}
_MOST_KINDS, _MOST_QUESTIONS = 100, 12
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


def tool_of(names: list[str]) -> str | None:
    """The program that wrote a log with these columns."""
    known = set(map(str.lower, names))
    if any(name.endswith(".thisTrialN") for name in names):
        return "PsychoPy"
    return next((tool for tool, marks in _TOOLS.items() if marks <= known), None)


def matching_rows(sheet: Sheet, where: Mapping[str, list[str]]) -> Sheet:
    """The rows that the user's filter picks."""
    for asked, values in where.items():
        column = sheet[name := sheet.find(asked)]
        wanted = Column.labelled(map(plain, values), np.empty(0, np.int64))
        kept = column.rows_with(lambda cell: plain(cell) in wanted.labels)  # noqa: B023
        kept |= np.isin(column.parsed.values, wanted.parsed.values)[column.codes]
        if not kept.any():
            raise InputError(
                f"No row of {sheet.source} has {examples(values)} under {name!r}. "
                f"That column has {examples(column.present, 10)}."
            )
        sheet = sheet.only(kept)
    return sheet


def _kind_columns(sheet: Sheet) -> list[str]:
    """The columns that say what kind of event each row is."""
    named = [name for name in sheet.names if not _KINDS.isdisjoint(name_parts(name))]
    few = [name for name in named if len(sheet.sample(name).cells) <= _MOST_KINDS]
    return [n for n in few if 1 < len(sheet[n].cells) <= _MOST_KINDS and sheet[n].parsed.bad.any()]


def _asides(sheet: Sheet, spared: list[str]) -> dict[str, Mask]:
    found = {}
    for name in (name for name in _kind_columns(sheet) if name not in spared):
        if plain(name) == "response type":  # Gorilla also logs each move of a slider.
            found[name] = sheet[name].rows_with(lambda cell: cell != "response")
        else:
            found[name] = sheet[name].rows_with(vocabulary.is_aside)
    for name in (n for n in sheet.names if vocabulary.is_practice(n) and n not in spared):
        if "this" in name_parts(name):  # The counter of a loop in PsychoPy.
            found[name] = sheet[name].rows_with(bool)
        elif {plain(cell) for cell in sheet[name].present} <= {*"01", "true", "false", "yes", "no"}:
            found[name] = sheet[name].rows_with(lambda cell: plain(cell) in ("1", "true", "yes"))
    return {name: rows for name, rows in found.items() if rows.any() and not rows.all()}


def without_asides(sheet: Sheet, spared: list[str]) -> tuple[Sheet, list[str]]:
    """Without instructions, practice and the like, and what marked them. `spared` never do."""
    dropped, marks = np.zeros(len(sheet), bool), []
    for name, rows in _asides(sheet, spared).items():
        if (new := rows & ~dropped).any():
            practice = vocabulary.is_practice(name)
            marks += ["practice"] if practice else sheet[name].take(new).present
            dropped |= rows
    return sheet.only(~dropped), list(dict.fromkeys(marks))


def rating_events(sheet: Sheet, answers: list[Column]) -> Mask:
    """The rows that are not of a kind whose answers are all text, as a button's "Next" is."""
    numeric = np.any([~np.isnan(each.parsed.values)[each.codes] for each in answers], axis=0)
    kept = np.ones(len(sheet), bool)
    for kinds in (sheet[name] for name in _kind_columns(sheet)):
        kept &= (np.bincount(kinds.codes, numeric, len(kinds.cells)) > 0)[kinds.codes]
    return kept


def shown_words(stimuli: Column) -> tuple[Column, Column]:
    """The word and the question on jsPsych's screens, in HTML. Other screens have no word."""
    screens = [
        [text for part in _TAG.split(cell) if (text := " ".join(html.unescape(part).split()))]
        for cell in stimuli.labels
    ]
    # The rating screens are many and built alike. Their tags may differ in colour and the like.
    builds = [tuple(re.findall(r"<(\w+)", cell)) for cell in stimuli.labels]
    used = [at for at in np.flatnonzero(stimuli.counts).tolist() if screens[at]]
    if not used:
        return stimuli, stimuli
    usual = Counter((builds[at], len(screens[at])) for at in used).most_common(1)[0][0]
    alike = [at for at in used if (builds[at], len(screens[at])) == usual]
    # Without its numbers, "Word 3 of 50" is always the same.
    texts = {at: [re.sub(r"\d+", "", text) for text in screens[at]] for at in alike}
    part = max(range(usual[1]), key=lambda part: len({texts[at][part] for at in alike}))
    shown = [screens[at][part] for at in alike]
    splits = split_headings(shown)
    if len({question for question, _ in splits}) > _MOST_QUESTIONS:  # Sentences are being rated.
        splits = [("", text) for text in shown]
    words, questions = {}, {}
    for at, (question, word) in zip(alike, splits, strict=True):
        question = " ".join([*texts[at][:part], question, *texts[at][part + 1 :]]).strip()
        words[at], questions[at] = word, vocabulary.norm_named(question) or question
    if np.mean([vocabulary.is_wordlike(word) for word in words.values()]) > 0.7:
        words = {at: word for at, word in words.items() if vocabulary.is_wordlike(word)}
        if not any(questions.values()):  # Other markup does not make a lone word an instruction.
            words |= {at: screens[at][0] for at in used if " ".join(screens[at]).isalpha()}
    word_column, question_column = (
        Column.labelled((found.get(at, "") for at in range(len(screens))), stimuli.codes)
        for found in (words, questions)
    )
    return word_column, question_column


def _fields(cell: str) -> list[tuple[str, str]]:
    try:
        form = json.loads(cell) if cell.startswith("{") else None
    except (ValueError, RecursionError):
        form = None
    if not isinstance(form, dict):
        return [("", cell)]
    return [(key, "" if value is None else str(value)) for key, value in form.items()]


def with_forms_unpacked(sheet: Sheet) -> Sheet:
    """jsPsych's surveys answer in JSON. Give each answer a row, and its key as the `QUESTION`."""
    name = next((name for name in ("response", "responses") if name in sheet.names), None)
    if name is None or not any(cell.startswith("{") for cell in sheet[name].present):
        return sheet
    forms, codes = list(map(_fields, sheet[name].labels)), sheet[name].codes
    sizes = np.array(list(map(len, forms)))
    rows = np.repeat(np.arange(len(sheet)), sizes[codes])
    nth = np.arange(len(rows)) - np.searchsorted(rows, rows)
    fields = (np.cumsum(sizes) - sizes)[codes[rows]] + nth
    keys = Column.labelled((key for form in forms for key, _ in form), fields)
    values = Column.labelled((value for form in forms for _, value in form), fields)
    return sheet.take(rows).having(name, values).having(QUESTION, keys)
