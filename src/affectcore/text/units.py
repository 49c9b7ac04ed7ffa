"""Cutting a corpus into lines, sentences or paragraphs, whatever its rows were."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby, islice, pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from affectcore._runtime.errors import InputError, examples, notify
from affectcore.io.names import distinct
from affectcore.text.batches import strings
from affectcore.text.corpus import Corpus
from affectcore.text.sentences import paragraphs_of, sentences_of

_SPLITTERS: dict[str, Callable[[str], list[str]]] = {
    "line": str.splitlines,
    "sentence": sentences_of,
    "paragraph": paragraphs_of,
}
_TIMING = re.compile(r"\s*((?:\d+:)?\d\d:\d\d[.,]\d+)\s*-->\s*[\d:.,]+.*")
_STYLING = re.compile(r"\{\\[^{}]*\}|</?(?:[vc][ .][^<>]*|v|[\d:.]+)>")  # Of subtitles.
_FINISHED = re.compile(r"[.!?…。！？♪][\"'’”»)\]]*$")
_SAMPLE_LINES = 2000
_ROWS_AT_ONCE = 1 << 14
_LONGEST_PARAGRAPH = 1 << 16  # In lines. Memory stays bounded in a file without blank ones.


class _Passage(NamedTuple):
    line: int
    start: str | None  # A subtitle's time.
    text: str


def _are_subtitles(lines: list[str]) -> bool:
    return sum(map(bool, map(_TIMING.fullmatch, lines))) > len(lines) / 12


def _are_wrapped(lines: list[str]) -> bool:
    """Whether most lines that another follows are about as long as any, and end in mid-sentence."""
    pairs = [(one, two) for one, two in pairwise(lines) if one and two]
    width = np.percentile([len(one) for one, _ in pairs], 95) if pairs else 0
    broken = sum(
        len(one) > 0.7 * width and two[0].islower() and not _FINISHED.search(one)
        for one, two in pairs
    )
    return 30 < width <= 120 and broken > len(pairs) / 2 and any(map(_FINISHED.search, lines))


def _paragraphs(tables: Iterable[pa.Table], column: str) -> Iterator[list[tuple[int, str]]]:
    """The numbered lines of each run without a blank one."""
    lines = enumerate(chain.from_iterable(strings(table[column]) for table in tables), start=1)
    for is_filled, run in groupby(lines, lambda line: bool(line[1].strip())):
        while is_filled and (lines_of_one := list(islice(run, _LONGEST_PARAGRAPH))):
            yield lines_of_one


def _spoken(lines: list[str]) -> tuple[str, str] | None:
    """A subtitle's time and words; None for a block without a time, such as a file's heading."""
    for place, line in enumerate(lines[:2]):
        if timing := _TIMING.fullmatch(line):
            words = _STYLING.sub("", " ".join(lines[place + 1 :]))
            return timing[1].replace(",", "."), " ".join(paragraphs_of(words))
    return None


def _passages(tables: Iterable[pa.Table], column: str, subtitles: bool) -> Iterator[_Passage]:
    for paragraph in _paragraphs(tables, column):
        lines = [line for _, line in paragraph]
        if found := _spoken(lines) if subtitles else (None, "\n".join(lines)):
            yield _Passage(paragraph[0][0], *found)


def _run_together(subtitles: Iterable[_Passage]) -> Iterator[_Passage]:
    """A sentence may go on in the next subtitles."""
    waiting: list[_Passage] = []
    for subtitle in chain(subtitles, [None]):
        if waiting and (not subtitle or _FINISHED.search(waiting[-1].text) or len(waiting) == 5):
            yield waiting[0]._replace(text=" ".join(part.text for part in waiting))
            waiting = []
        waiting += [subtitle] if subtitle else []


def _from_lines(
    tables: Iterable[pa.Table], column: str, unit: str, subtitles: bool
) -> Iterator[pa.Table]:
    passages = _passages(tables, column, subtitles)
    if subtitles and unit == "sentence":
        passages = _run_together(passages)
    rows = ((*passage[:2], text) for passage in passages for text in _SPLITTERS[unit](passage.text))
    done = 0
    while (part := list(islice(rows, _ROWS_AT_ONCE))) or not done:
        lines, starts, texts = zip(*part, strict=True) if part else ((), (), ())
        columns = {unit: pa.array(done + 1 + np.arange(len(part)))}
        if subtitles:
            columns["start"] = pa.array(starts, pa.string())
        else:
            columns["line"] = pa.array(lines, pa.int64())
        yield pa.table({**columns, column: pa.array(texts, pa.large_string())})
        done += len(part) or 1


def _parts(text: str, unit: str) -> list[str]:
    """An empty text keeps one row."""
    if _are_subtitles(text[:10_000].splitlines()):
        blocks = re.split(r"\n\s*\n", text)
        spoken = filter(None, (_spoken(block.strip().splitlines()) for block in blocks))
        text = (" " if unit == "sentence" else "\n\n").join(words for _, words in spoken)
    return [part for part in _SPLITTERS[unit](text) if part.strip()] or [""]


def _from_rows(table: pa.Table, column: str, unit: str) -> pa.Table:
    """Each part keeps its text's other columns, and gets a number within that text."""
    parts = [_parts(text, unit) for text in strings(table[column])]
    sizes = np.array(list(map(len, parts)), dtype=np.int64)
    rows = np.repeat(np.arange(len(parts)), sizes)
    numbers = 1 + np.arange(len(rows)) - (sizes.cumsum() - sizes)[rows]
    place = table.column_names.index(column)
    return (
        table.drop_columns(column)
        .take(rows)
        .add_column(place, column, [pa.array(chain.from_iterable(parts), pa.large_string())])
        .add_column(place, distinct([*table.column_names, unit])[-1], [numbers])
    )


def in_units(corpus: Corpus, unit: str | None, quiet: bool = False) -> Iterator[pa.Table]:
    """The corpus's tables with a row for each `unit`, or as they are without one.

    With `quiet`, wrapped text and subtitles are joined into paragraphs, where otherwise a notice
    suggests that.
    """
    if unit is not None and unit not in _SPLITTERS:
        raise InputError(f"{unit!r} is not a unit. Choose among {examples(_SPLITTERS)}.")
    tables = iter(corpus)
    if corpus.format != "lines":
        return tables if unit is None else (_from_rows(t, corpus.column, unit) for t in tables)
    first = next(tables)
    tables = chain([first], tables)
    sample = [line[:1000].strip() for line in strings(first[corpus.column][:_SAMPLE_LINES])]
    subtitles = _are_subtitles(sample)
    if unit is None and (subtitles or _are_wrapped(sample)):
        if quiet:
            unit = "paragraph"
        else:
            notify(
                f"{corpus.name} looks like {'subtitles' if subtitles else 'wrapped text'}, but "
                "each line is scored as a text. --unit paragraph or --unit sentence (unit=) joins "
                "the lines."
            )
    if unit is None or unit == "line":
        return tables
    return _from_lines(tables, corpus.column, unit, subtitles)
