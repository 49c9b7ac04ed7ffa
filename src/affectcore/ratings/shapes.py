"""Tables of other shapes: blocks side by side, and a row for each word and norm."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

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


def stacked(table: Table, words: int) -> Table:
    """Blocks that stand side by side, each with its own words, as one table."""
    names = [plain(_COPY_MARK.sub("", name)) for name in table.names]

    def starts_block(position: int) -> bool:
        cells = table.columns[position]
        if names[position] != names[words] or not names[words]:
            # Under other headings, or none, a block shows by the headings or the gap beside it.
            same = names[position + 1] == names[words + 1]
            if not same or (
                not names[words + 1]
                and filled(as_text(table.columns[position - 1]).fill_null("")).any()
            ):
                return False
        top = [str(cell) for cell in cells[:20].to_pylist() if cell]
        wordy = 2 * len(set(filter(is_label, top))) > len(top)
        return wordy and not cells.equals(table.columns[words])

    starts = [words, *filter(starts_block, range(words + 2, len(names) - 1))]
    if len(starts) == 1:
        return table
    notify(f"{table.source} has {len(starts)} blocks side by side, which were read as one table.")
    spans = [range(start, end) for start, end in pairwise([*starts, len(names)])]
    # A column is known by its heading, or else by its place in its block.
    keys = [{(names[p] if p > span[0] else "") or p - span[0]: p for p in span} for span in spans]
    order = {
        key: block[key]
        for block in keys
        for key in block
        if all(key not in b for b in keys[: keys.index(block)])
    }
    nothing = pa.repeat(pa.scalar("", pa.large_string()), len(table.lines))
    texts = [as_text(column).fill_null("") for column in table.columns]
    columns = [[nothing] * len(keys)] * words
    columns += [[texts[block[key]] if key in block else nothing for block in keys] for key in order]
    return replace(
        table,
        names=table.names[:words] + [table.names[position] for position in order.values()],
        columns=list(map(pa.concat_arrays, columns)),
        lines=np.tile(table.lines, len(keys)),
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
    pairs = pa.table({"word": words, "label": cells}).group_by(["word", "label"], use_threads=False)
    crossed = len(pairs.aggregate([])) > 1.3 * len(words.unique())
    repeats = not _REPEATS.isdisjoint(name_parts(heading)) or all(
        re.search(r"\d", label) for label in labels
    )
    return crossed and (named or (unnamed and not repeats))


def widened(
    words: pa.Array, numbers: dict[str, Floats], texts: Mapping[str, pa.Array], source: str
) -> tuple[dict[str, Floats], str | None]:
    """A column for each norm, if one of the `texts` says which a row rates; and that one's name."""
    measures = column_roles(numbers).norms if texts else []
    heading = next(
        (h for h, cells in texts.items() if _names_norms(h, cells, words, measures)), None
    )
    if heading is None:
        return numbers, None
    labels = texts[heading].dictionary_encode()
    norms, codes = labels.dictionary.to_pylist(), labels.indices.to_numpy()
    notify(
        f"{source} has a row for each word and norm; the norms are {examples(filter(None, norms))}."
    )
    kept = [name for name, values in numbers.items() if not is_id(name, values)]
    wide = {
        norm if [name] == measures else f"{norm}_{name}": np.where(
            codes == code, numbers[name], np.nan
        )
        for code, norm in enumerate(norms)
        for name in kept
        if norm
    }
    return wide, heading
