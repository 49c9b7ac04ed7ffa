"""What the embedded tables say of English words: WordNet's extract, and further spellings."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from affectcore._runtime.arrays import Floats

FILE = Path(__file__).with_name("data") / "wordnet.parquet"
SPELLINGS = FILE.with_name("spellings.parquet")
PARTS = ("noun", "verb", "adjective", "adverb")

_ENDING = re.compile(r"(.{2,}?)(ies|ied|ing|es|ed|s)")
# The dictionary's wrong lemmas that no rule mends.
_LEMMAS = {
    **{word: word for word in ("bare", "cola", "dang", "opera", "slang", "span", "neighborhood")},
    **{"gone": "go", "worse": "bad", "swore": "swear", "it's": "it", "couldn't": "could"},
}


@cache
def column(name: str) -> pa.Array:
    """One of `word`, `capitals`, `is_name`, `definition` or a part of speech's weight.

    `word` is in lower case, and `capitals` is its commonest sense's spelling where that differs.
    """
    import pyarrow.parquet as pq

    return pq.ParquetFile(FILE).read([name], use_threads=False)[name].combine_chunks()


def rows_of(words: list[str]) -> pa.Array:
    """Each word's row, whatever its case, or null."""
    keys = [word.lower().replace("_", " ").replace("’", "'") for word in words]
    asked = pa.array([key.encode(errors="replace") for key in keys], pa.binary())
    # Hashing the few asked words is quicker than hashing all of WordNet's.
    listed = column("word").cast(pa.binary())
    rows = pc.indices_nonzero(pc.is_in(listed, asked))
    return rows.take(pc.index_in(asked, listed.take(rows)))


def weights(words: list[str]) -> Floats:
    """For each word and each of `PARTS`: ten times its tag count, plus its number of senses."""
    rows = rows_of(words)
    return np.column_stack([column(part).take(rows).fill_null(0) for part in PARTS]).astype(float)


@cache
def spellings() -> pa.Table:
    """`written` and `is_name`, for words that usually have a capital and for rare words."""
    import pyarrow.parquet as pq

    return pq.ParquetFile(SPELLINGS).read(use_threads=False)


@cache
def capitalised() -> dict[str, bool]:
    """Whether each word with a usual capital is a name, commonest first. *Monday* is not."""
    usual = spellings().filter(pc.invert(pc.utf8_is_lower(spellings()["written"])))
    return dict(zip(*(values.to_pylist() for values in usual.columns), strict=True))


def mended(lemmas: dict[str, str]) -> dict[str, str]:
    """simplemma's English dictionary without lemmas such as *playe*, which WordNet lacks."""
    known = set(column("word").to_pylist())
    corrections = dict(_LEMMAS)
    for form, lemma in lemmas.items():
        if lemma in known or lemma == form or not lemma.islower() or form in corrections:
            continue
        stem, ending = found.groups() if (found := _ENDING.fullmatch(form)) else (form, "")
        stems = [stem + "y"] if ending in ("ies", "ied") else [stem, stem + "e"]
        stems += [stem[:-1]] if stem[-1:] == stem[-2:-1] else []
        regular = [word for word in stems if word in known and len(word) > 2]
        if regular or (form in known and len(form) > 3):
            corrections[form] = regular[0] if regular else form
    return lemmas | corrections
