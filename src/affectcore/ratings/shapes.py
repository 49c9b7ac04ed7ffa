"""Tables of other shapes: blocks side by side, and a row for each word and norm."""

import re
from collections import ChainMap
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from affectcore._runtime.arrays import Floats
from affectcore._runtime.errors import examples, notify
from affectcore.io import Table
from affectcore.io.cells import as_text, filled, matches
from affectcore.io.names import RATERS, name_parts, plain
from affectcore.io.numbers import is_label
from affectcore.ratings.columns import column_roles, is_id

_NORM_HEADINGS = {"dimension", "variable", "norm", "scale", "measure", "emotion", "attribute"}
_USUAL_NORM = re.compile(
    r"\b(val(ence|enz|encia)?|arou(sal)?|dominance|conc(reteness)?|image?a(bility|ry)|familiarity"
    r"|pleasantness|excitement|iconicity|aoa|age of acquisition|anger|fear|joy|sadness|disgust"
    r"|surprise|trust|anticipation|happiness)\b"
)
# Columns under which one norm is rated again: by someone else, in another sense or at another time.
_REPEATS = RATERS | {"id", "annotator", "coder", "judge", "user", "name", "gender", "sex", "group"}
_REPEATS |= {"pos", "class", "speech", "sense", "context", "list", "block", "session", "source"}
_MOST_NORMS = 100
_COPY_MARK = re.compile(r"\.\d+$")  # pandas renames the second "word" to "word.1".


def _starts_block(table: Table, names: list[str], words: int, position: int) -> bool:
    """Whether a column has words under the same heading, or before the same, or after a gap."""
    if not any(names[words + step] == names[position + step] != "" for step in (0, 1)):
        unheaded = not names[words + 1] and not names[position + 1]
        if not unheaded or filled(as_text(table.columns[position - 1]).fill_null("")).any():
            return False
    cells = table.columns[position]
    top = [str(cell) for cell in cells[:20].to_pylist() if cell]
    return 2 * len(set(filter(is_label, top))) > len(top) and not cells.equals(table.columns[words])


def stacked(table: Table, words: int) -> Table:
    """Blocks that stand side by side, each with its own words, as one table."""
    names = [plain(_COPY_MARK.sub("", name)) for name in table.names]
    later = range(words + 2, len(names) - 1)
    starts = [position for position in later if _starts_block(table, names, words, position)]
    if not starts:
        return table
    # A column is known by its heading, or else by its place in its block.
    blocks = [
        {names[p] if p > start and names[p] else p - start: p for p in range(start, end)}
        for start, end in pairwise([words, *starts, len(names)])
    ]
    notify(f"{table.source} has {len(blocks)} blocks side by side, which were read as one table.")
    first = dict(ChainMap(*blocks))
    keys = sorted(first, key=first.__getitem__)
    texts = [as_text(column).fill_null("") for column in table.columns]
    texts.append(pa.repeat(pa.scalar("", pa.large_string()), len(table.lines)))
    parts = [[-1] * len(blocks)] * words + [
        [block.get(key, -1) for block in blocks] for key in keys
    ]
    return replace(
        table,
        names=table.names[:words] + [table.names[first[key]] for key in keys],
        columns=[pa.concat_arrays([texts[position] for position in part]) for part in parts],
        lines=np.tile(table.lines, len(blocks)),
    )


def without_tags(words: pa.Array, source: str) -> pa.Array:
    """Some lexicons put a part of speech on every word, as in "Suppe|NN"."""
    tag = r"\|[A-Z]+$"
    if not re.search(tag, words[0].as_py()) or not matches(words, f"{tag}|^$").all():
        return words
    notify(f"{source}: the part of speech was taken off each word, as in {words[0].as_py()!r}.")
    return pc.replace_substring_regex(words, tag, "")


def _names_norms(heading: str, cells: pa.Array, words: pa.Array, measures: list[str]) -> bool:
    """Whether a column of text says which norm each row rates."""
    labels = [label for label in cells.unique()[: _MOST_NORMS + 2].to_pylist() if label]
    if not 1 < len(labels) <= min(_MOST_NORMS, len(cells) - 1):
        return False
    usual = sum(_USUAL_NORM.fullmatch(plain(label)) is not None for label in labels)
    named = plain(heading) in _NORM_HEADINGS or usual > 1
    # "rating" or "score" leaves it to the labels to say what was rated, and "valence" does not.
    unnamed = len(measures) == 1 and not _USUAL_NORM.search(" ".join(name_parts(measures[0])))
    if named and unnamed:
        return True
    coded = all(re.search(r"\d", label) for label in labels) or 2 * len(labels) > len(cells)
    if not named and (not unnamed or coded or not _REPEATS.isdisjoint(name_parts(heading))):
        return False
    word, label = (each.dictionary_encode().indices.to_numpy() for each in (words, cells))
    pairs = np.unique(word.astype(np.int64) * (_MOST_NORMS + 1) + label)
    return bool(len(pairs) > 1.3 * (word.max() + 1))  # Words recur under other labels.


def norm_labels(
    words: pa.Array, numbers: dict[str, Floats], texts: Mapping[str, pa.Array]
) -> str | None:
    """The one among the `texts`, if any, that says which norm each row rates."""
    measures = column_roles(numbers).norms if texts else []
    return next((h for h, cells in texts.items() if _names_norms(h, cells, words, measures)), None)


def widened(
    numbers: dict[str, Floats], labels: pa.Array, source: str
) -> tuple[dict[str, Floats], dict[str, list[str]]]:
    """A column for each label and column of numbers, and the column that each came from."""
    coded, measures = labels.dictionary_encode(), column_roles(numbers).norms
    norms = {norm: code for code, norm in enumerate(coded.dictionary.to_pylist()) if norm}
    notify(f"{source} has a row for each word and norm; the norms are {examples(norms)}.")
    kept = [name for name, values in numbers.items() if not is_id(name, values)]
    wide, origins = {}, {}
    for (norm, code), name in product(norms.items(), kept):
        ours = norm if [name] == measures else f"{norm}_{name}"
        wide[ours] = np.where(coded.indices.to_numpy() == code, numbers[name], np.nan)
        origins[ours] = [name]
    return wide, origins
