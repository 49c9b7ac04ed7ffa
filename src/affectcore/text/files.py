"""Scoring and comparing files of texts, in memory that does not grow with them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd
import pyarrow as pa

from affectcore._runtime.errors import InputError, examples
from affectcore._runtime.outputs import PathLike, check_outputs
from affectcore._runtime.threads import threaded
from affectcore.io import check_table_path, write_table
from affectcore.io.cells import as_text
from affectcore.io.names import find_column
from affectcore.text.batches import strings
from affectcore.text.comparisons import Comparison, Named, Part
from affectcore.text.corpus import Corpus
from affectcore.text.groups import Grouping, group_table
from affectcore.text.scorer import COUNTS, TextScorer
from affectcore.text.units import in_units

CorpusLike = Corpus | PathLike

_DECIMALS = 10
_LONGEST_LABEL = 16
_MODEL_BATCH_BYTES = 64 << 20


@dataclass
class Totals:
    """What a run over a corpus saw. `unscored` texts have no known word."""

    texts: int = 0
    unscored: int = 0
    tokens: int = 0
    matched: int = 0

    def add(self, scorer: TextScorer, scored: pa.Table) -> None:
        tokens, matched, _ = (column.to_numpy() for column in scored.columns[-len(COUNTS) :])
        self.texts += len(tokens)
        self.unscored += int(((tokens if scorer.recipe.are_categories else matched) == 0).sum())
        self.tokens += int(tokens.sum())
        self.matched += int(matched.sum())

    def __str__(self) -> str:
        return (
            f"Scored {self.texts - self.unscored:,} of {self.texts:,} texts; {self.matched:,} of "
            f"{self.tokens:,} tokens matched ({self.matched / max(self.tokens, 1):.1%})."
        )


def _opened(texts: CorpusLike) -> Corpus:
    return texts if isinstance(texts, Corpus) else Corpus(texts)


def _tables(corpus: Corpus, scorer: TextScorer, unit: str | None) -> Iterator[pa.Table]:
    """A model may read its whole vector file for each batch, so it gets few and large ones."""
    waiting: list[pa.Table] = []
    for table in in_units(corpus, unit):
        waiting.append(table)
        if not scorer.estimates or sum(part.nbytes for part in waiting) > _MODEL_BATCH_BYTES:
            yield pa.concat_tables(waiting)
            waiting.clear()
    if waiting:
        yield pa.concat_tables(waiting)


def _column_name(corpus: Corpus, name: str | None) -> str | None:
    return name and corpus.names[find_column(name, corpus.names, corpus.name)]


def _labels(table: pa.Table, name: str | None) -> pa.ChunkedArray | None:
    if name is None:
        return None
    return table[name] if pa.types.is_timestamp(table[name].type) else as_text(table[name])


def _rounded(scores: pa.ChunkedArray) -> "pa.Array | pa.ChunkedArray":
    """Without the noise of adding up: 4.608, not 4.6080000000000005."""
    if not pa.types.is_floating(scores.type):
        return scores
    return pa.array(scores.to_numpy().round(_DECIMALS))


def score_file(
    scorer: TextScorer,
    texts: CorpusLike,
    output: PathLike | None,
    keep_text: bool | None = None,
    *,
    unit: str | None = None,
) -> Totals:
    """Write the input's columns and the scores, whole or not at all.

    Parameters
    ----------
    scorer
        The norms and options.
    texts
        A file or folder, or a `Corpus`.
    output
        A .csv, .tsv, .xlsx or .parquet file; None for standard output.
    keep_text
        Whether to write the texts too. By default not for whole lines or files, which are known by
        their number or name.
    unit
        "line", "sentence" or "paragraph": give each of these its own row.

    Returns
    -------
    Totals
        How many texts and tokens were seen and scored.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> folder = pathlib.Path(tempfile.mkdtemp())
    >>> _ = (folder / "in.txt").write_text("Good. Very good.")
    >>> scorer = TextScorer({"good": 8})
    >>> print(score_file(scorer, folder / "in.txt", folder / "out.csv", unit="sentence"))
    Scored 2 of 2 texts; 2 of 3 tokens matched (66.7%).
    """
    check_table_path(output)
    corpus = _opened(texts)
    check_outputs([output], corpus.files() if output is not None else [])
    if keep_text is None:
        keep_text = corpus.format not in ("lines", "folder") or unit in ("sentence", "paragraph")
    totals = Totals()
    is_exact = str(output).lower().endswith(".parquet")

    def work(table: pa.Table) -> pa.Table:
        added = scorer.score_table(table, corpus.column)
        scores = added.columns[table.num_columns :]
        columns = [*table.columns, *(scores if is_exact else map(_rounded, scores))]
        return pa.table(columns, added.column_names)

    def scored() -> Iterator[pa.Table]:
        # The next tables are read meanwhile. A model's are large, and it has its own threads.
        for table in threaded(work, _tables(corpus, scorer, unit), 1 if scorer.estimates else 2):
            totals.add(scorer, table)
            yield table if keep_text else table.drop_columns(corpus.column)

    write_table(scored(), output)
    return totals


def score_file_groups(
    scorer: TextScorer,
    texts: CorpusLike,
    by: str,
    *,
    period: str | None = None,
    author: str | None = None,
    unit: str | None = None,
) -> tuple[pd.DataFrame, Totals]:
    """`TextScorer.score_groups` for the columns `by` and `author` of a file."""
    corpus, grouping, totals = _opened(texts), Grouping(period, finds_period=True), Totals()
    group, author = _column_name(corpus, by), _column_name(corpus, author)
    for table in _tables(corpus, scorer, unit):
        scores = scorer.score(table[corpus.column])
        totals.add(scorer, pa.table(scores[list(COUNTS)]))
        keys = grouping.keys(len(table), _labels(table, group), _labels(table, author))
        grouping.add(keys, scores[scorer.norms].to_numpy())
    return group_table(grouping.cells(), scorer.scales, group), totals


def file_arc(
    scorer: TextScorer, texts: CorpusLike, window: int | None = None, step: int | None = None
) -> pd.DataFrame:
    """`TextScorer.arc` for all the texts of a file or folder, read as one."""
    corpus = _opened(texts)
    tables = in_units(corpus, None if corpus.format == "lines" else "paragraph", quiet=True)
    parts = [text for table in tables for text in strings(table[corpus.column])]
    return scorer.arc(parts, window, step)


def _names(files: list[str]) -> list[str]:
    """Of long file names, only the parts that differ."""
    names = files
    if max(map(len, files)) > _LONGEST_LABEL:
        parts = [re.split(r"[-_. ]", name) for name in files]
        shared = set.intersection(*map(set, parts))
        names = [
            "-".join(part for part in own if part not in shared) or "-".join(own) for own in parts
        ]
    if len(set(names)) == len(names):
        return names
    return ["first", "second"] if len(names) == 2 else [str(n + 1) for n in range(len(names))]


def compare_files(
    scorer: TextScorer,
    texts: CorpusLike,
    *others: CorpusLike,
    by: str | None = None,
    groups: Sequence[str] | None = None,
    norm: str | None = None,
    period: str | None = None,
    author: str | None = None,
    unit: str | None = None,
) -> Comparison:
    """`TextScorer.compare` for several files, or for the groups in a column of one.

    Parameters
    ----------
    scorer
        The norms and options.
    texts, others
        Files, folders or `Corpus` objects: one for each group, or one in all with `by`.
    by
        The column of groups.
    groups
        With `by`, the groups to compare; otherwise a name for each file.
    norm, period
        As for `TextScorer.compare`.
    author
        The column that names each text's author.
    unit
        "line", "sentence" or "paragraph": take each of these as a text.

    Returns
    -------
    Comparison

    Examples
    --------
    >>> import pathlib, tempfile
    >>> path = pathlib.Path(tempfile.mkdtemp(), "texts.csv")
    >>> _ = path.write_text("group,text\\na,good\\nb,bad\\n")
    >>> compare_files(TextScorer({"good": 8, "bad": 2}), path, by="group").difference
    6.0
    """
    if bool(others) == (by is not None):
        raise InputError("Give either a second set of texts or the column of groups (--by).")
    if period and by is None:
        raise InputError("A period needs the column of times (--by).")
    corpora = list(map(_opened, (texts, *others)))
    if groups is not None and (
        len(set(groups)) < max(len(groups), 2) or (others and len(groups) != len(corpora))
    ):
        wanted = "a different name for each input" if others else "two or more different groups"
        raise InputError(f"Give {wanted}, not {examples(groups)}.")
    if others:
        groups = groups or _names([corpus.path.name for corpus in corpora])

    def parts() -> Iterator[Part]:
        for place, corpus in enumerate(corpora):
            group, writer = _column_name(corpus, by), _column_name(corpus, author)
            for table in _tables(corpus, scorer, unit):
                labels = Named(groups[place]) if groups and others else _labels(table, group)
                yield table[corpus.column], labels, _labels(table, writer)

    return scorer.compare_parts(parts(), norm, period, groups)
