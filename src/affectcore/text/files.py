"""Scoring and comparing files of texts, in constant memory."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from affectcore._runtime.errors import InputError, examples
from affectcore._runtime.outputs import PathLike, check_outputs
from affectcore.io import check_table_path, write_table
from affectcore.io.cells import as_text
from affectcore.io.names import find_column
from affectcore.text import contributions
from affectcore.text.corpus import Corpus
from affectcore.text.scorer import COUNTS, TextScorer

CorpusLike = Corpus | PathLike

_LONGEST_LABEL = 16
_MODEL_BATCH_BYTES = 64 << 20


@dataclass
class Totals:
    """What a run over a corpus saw. `unscored` texts have no known word."""

    texts: int = 0
    unscored: int = 0
    tokens: int = 0
    matched: int = 0

    def add(self, tokens: pa.ChunkedArray, matched: pa.ChunkedArray) -> None:
        self.texts += len(tokens)
        self.unscored += int((matched.to_numpy() == 0).sum())
        self.tokens += int(tokens.to_numpy().sum())
        self.matched += int(matched.to_numpy().sum())

    def __str__(self) -> str:
        return (
            f"Scored {self.texts - self.unscored:,} of {self.texts:,} texts; {self.matched:,} of "
            f"{self.tokens:,} tokens matched ({self.matched / max(self.tokens, 1):.1%})."
        )


def _opened(texts: CorpusLike) -> Corpus:
    return texts if isinstance(texts, Corpus) else Corpus(texts)


def _tables(corpus: Corpus, scorer: TextScorer) -> Iterator[pa.Table]:
    """A model may read its whole vector file for each batch, so it gets few and large ones."""
    waiting: list[pa.Table] = []
    for table in corpus:
        waiting.append(table)
        if not scorer.estimates or sum(part.nbytes for part in waiting) > _MODEL_BATCH_BYTES:
            yield pa.concat_tables(waiting)
            waiting.clear()
    if waiting:
        yield pa.concat_tables(waiting)


def score_file(
    scorer: TextScorer, texts: CorpusLike, output: PathLike | None, keep_text: bool | None = None
) -> Totals:
    """Write the input's columns and the scores, whole or not at all; to stdout without `output`.

    By default a table keeps its column of texts; lines and files are known by number and name.
    """
    check_table_path(output)
    corpus = _opened(texts)
    check_outputs([output], corpus.files() if output is not None else [])
    if keep_text is None:
        keep_text = corpus.format not in ("lines", "folder")
    totals = Totals()

    def frames() -> Iterator[pd.DataFrame]:
        for table in scorer.score_batches(_tables(corpus, scorer), corpus.column):
            tokens, matched, _ = table.columns[-len(COUNTS) :]
            totals.add(tokens, matched)
            kept = table if keep_text else table.drop_columns(corpus.column)
            yield kept.to_pandas(types_mapper=pd.ArrowDtype, use_threads=False)

    write_table(frames(), output)
    return totals


def _tally_groups(
    scorer: TextScorer, corpus: Corpus, by: str, groups: Sequence[str] | None, norm: str
) -> dict[str, contributions.Tally]:
    position = find_column(by, corpus.names, corpus.name)
    tallies: dict[str, contributions.Tally] = {}
    seen: dict[str, None] = {}
    for table in _tables(corpus, scorer):
        labels = pc.utf8_trim_whitespace(as_text(table[position]))
        texts = table[corpus.column].cast(pa.large_string())
        present = [label for label in labels.unique().to_pylist() if label]
        seen |= dict.fromkeys(present[:21] if len(seen) <= 20 else [])
        if groups is None and len(seen) > 2:
            raise InputError(
                f"{corpus.name}: {by!r} has more than two groups ({examples(seen)}). "
                "Name two with groups= (--groups)."
            )
        for label in present if groups is None else set(groups).intersection(present):
            part = scorer.tally(texts.filter(pc.equal(labels, label)), norm)
            tallies[label] = tallies[label] + part if label in tallies else part
    if len(tallies) < 2:
        wanted = "two groups" if groups is None else f"both of {examples(groups)}"
        raise InputError(
            f"{corpus.name}: {by!r} does not hold {wanted}, only {examples(seen, 20)}."
        )
    return {label: tallies[label] for label in groups or seen}


def _labels(first: str, second: str) -> list[str]:
    """Two files' names; of long ones, only the parts that differ."""
    labels = [first, second]
    if max(map(len, labels)) > _LONGEST_LABEL:
        parts = [re.split(r"[-_. ]", name) for name in labels]
        shared = set(parts[0]) & set(parts[1])
        labels = [
            "-".join(part for part in own if part not in shared) or "-".join(own) for own in parts
        ]
    return labels if labels[0] != labels[1] else ["first", "second"]


def compare_files(
    scorer: TextScorer,
    texts: CorpusLike,
    others: CorpusLike | None = None,
    *,
    by: str | None = None,
    groups: Sequence[str] | None = None,
    norm: str | None = None,
) -> contributions.Comparison:
    """`TextScorer.compare` for two corpora, or for the two `groups` in the column `by` of one."""
    if (others is None) == (by is None):
        raise InputError("Give either a second set of texts or the column of groups (--by).")
    if groups is not None and (len(groups) != 2 or groups[0] == groups[1]):
        raise InputError(f"Name two different groups, not {examples(groups)}.")
    norm = scorer.find_norm(norm)
    if by is not None:
        tallies = _tally_groups(scorer, _opened(texts), by, groups, norm)
    else:
        tallies = {}
        corpora = [_opened(texts), _opened(others or texts)]
        names = groups or _labels(corpora[0].path.name, corpora[1].path.name)
        for name, corpus in zip(names, corpora, strict=True):
            parts = (scorer.tally(table[corpus.column], norm) for table in _tables(corpus, scorer))
            tallies[name] = sum(parts, next(parts))
    (first, ours), (second, theirs) = tallies.items()
    return contributions.compare(ours, theirs, norm, (first, second))
