"""Loading and streaming vector files, against gensim and Polars."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from gensim.models import KeyedVectors
from isal import igzip

from affectcore import load_vectors
from affectcore._runtime.outputs import replacing
from bench.harness import GLOVE, GOOGLE_NEWS, Budget, Ratio, process_cost, scratch, seconds

_IMPORT = "import sys; from affectcore.vectors import as_source, load_vectors; "


def google_news_sized() -> Path:
    """A generated 3M x 300 binary file that begins with real vectors; 1 word in 1,000 repeats."""
    path = scratch("3m-with-repeats.bin")
    if not path.exists():
        real = load_vectors(GOOGLE_NEWS)
        rows = [row.tobytes() for row in real.matrix]
        with replacing(path) as temporary, temporary.open("wb") as file:
            file.write(b"3000000 300\n")
            for at in range(3_000_000):
                word = real.words[at % len(rows)].encode()
                if at >= len(rows) and at % 1000:
                    word += b"_%d" % (at // len(rows))
                file.write(b"%b %b" % (word, rows[at % len(rows)]))
    return path


def _gzipped(source: Path) -> Path:
    path = scratch(f"{source.name}.gz")
    if not path.exists():
        with replacing(path) as temporary:
            temporary.write_bytes(igzip.compress(source.read_bytes()))
    return path


def _against_gensim(work: str, path: Path, binary: bool, target: float) -> Ratio:
    ours = seconds(lambda: load_vectors(path), repeat=5)
    loaded = []
    theirs = seconds(
        lambda: loaded.append(KeyedVectors.load_word2vec_format(path, binary=binary)), repeat=1
    )
    vectors = load_vectors(path)
    assert vectors.words == loaded[0].index_to_key
    assert np.array_equal(vectors.matrix.view(np.uint32), loaded[0].vectors.view(np.uint32))
    return Ratio(work, ours, "gensim", theirs, target)


def _read_with_polars(path: Path) -> pl.DataFrame:
    schema = {"word": pl.String} | {str(column): pl.Float32 for column in range(300)}
    return pl.read_csv(
        path, separator=" ", skip_rows=1, has_header=False, quote_char=None, schema=schema
    )


def _memory() -> Budget:
    vectors = load_vectors(GLOVE)
    held = vectors.matrix.nbytes + sum(map(sys.getsizeof, [vectors.words, *vectors.words]))
    _, peak = process_cost("-c", _IMPORT + "load_vectors(sys.argv[1])", GLOVE)
    return Budget("binary, the whole process's peak", peak / held, 1.15, "x matrix and words")


def compare() -> Iterator[Ratio | Budget]:
    yield _against_gensim("binary, 685k x 300", GLOVE, True, 10)
    yield _memory()
    yield _against_gensim("gzip, 685k x 300", _gzipped(GLOVE), True, 3)
    text = GOOGLE_NEWS.with_suffix(".txt")
    yield _against_gensim("text, 44k x 300", text, False, 30)
    ours, theirs = (seconds(partial(read, text), 20) for read in (load_vectors, _read_with_polars))
    yield Ratio("text, 44k x 300", ours, "Polars", theirs)

    large = google_news_sized()
    for work, code in [
        ("every batch of 3M x 300", "for _ in as_source(sys.argv[1]).batches(): pass"),
        ("30,000 words of 3M x 300", "as_source(sys.argv[1]).embed(top_n_list('en', 30_000))"),
    ]:
        program = f"{_IMPORT}from wordfreq import top_n_list\n{code}"
        elapsed, peak = min(process_cost("-c", program, large) for _ in range(2))
        yield Budget(work, elapsed, 4, "s")
        yield Budget(work, peak / 1e6, 400, "MB")
