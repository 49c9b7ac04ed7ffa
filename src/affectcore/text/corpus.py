"""Texts and their other columns, streamed from a file or a folder."""

import io
import os
import re
import warnings
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from statistics import fmean
from tempfile import NamedTemporaryFile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from affectcore._runtime.errors import InputError, Notice, examples, notify
from affectcore._runtime.outputs import PathLike
from affectcore._runtime.progress import tracked
from affectcore.io import decoding, grids, layout, records
from affectcore.io.cells import filled, trim, unescape
from affectcore.io.header import Header, find_header
from affectcore.io.names import distinct, find_column, plain
from affectcore.io.reading import parquet_tables, whole_chunks
from affectcore.io.unpacking import list_files, suffix_of

_SUFFIXES = {
    "lines": (".srt", ".vtt", ".md"),
    "csv": (".csv", ".tsv", ".tab"),
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "parquet": (".parquet", ".pq"),
    "xlsx": (".xlsx", ".xlsm", ".xls", ".ods"),
    "folder": (),
}
_DOCUMENTS = (".tar", ".tgz", ".pdf", ".doc", ".docx", ".odt", ".rtf")
_TEXT_NAMES = re.compile(
    "(full_)?text[seo]?|(tweet|review|comment|sentence)s?|body|content|message|response|answer"
    "|essay|post|document|utterance|tekst|testo"
)
_WORD = re.compile(r"(?<!\S)[^\W\d_]{2}")
_SAMPLE_ROWS = 200


def _wordiness(cells: list[str | None]) -> float:
    """The words in a usual cell. A text in every row, such as a consent form, has none."""
    texts = list(filter(None, cells))
    if len(texts) > 1 and len(set(texts)) <= max(len(texts) // 20, 1):
        return 0
    return fmean([len(_WORD.findall(text[:2000])) for text in texts] or [0])


def _names_texts(cell: str) -> bool:
    return _TEXT_NAMES.fullmatch(plain(cell)) is not None


def _unclear(names: Iterable[str], source: str) -> InputError:
    return InputError(
        f"{source}: cannot tell which of {examples(names, 20)} holds the texts. "
        "Name it with column= (--column)."
    )


def _likeliest(samples: dict[str, list[str | None]], source: str) -> str:
    """The column called "text", or else the one with much the most words."""
    words = {name: _wordiness(cells) for name, cells in samples.items()}
    likely = [name for name in words if words[name] > max(words.values()) / 2] or list(words)
    called = [name for name in samples if plain(name) == "text"]
    likely = called or list(filter(_names_texts, likely)) or likely
    if len(likely) != 1:
        raise _unclear(likely, source)
    if not _names_texts(name := likely[0]):
        notify(f"{source}: the texts were taken from {name!r}; column= (--column) names another.")
    return name


def _json_path(sample: list[records.Record], wanted: str | None, source: str) -> str:
    """Where the texts are. JSON source is never scored, and a nested text is never guessed."""
    found: dict[str, list[str | None]] = {}
    for path, text in records.text_paths(sample):
        found.setdefault(path, []).append(text)
    keys = list(dict.fromkeys(chain.from_iterable(sample)))
    named = [path for path in found if _names_texts(path.rpartition(".")[2])]
    listed = dict.fromkeys(named + [path for path in found if _wordiness(found[path]) > 1]) or keys
    if wanted is None:
        flat = {key: found[key] for key in keys if key in found}
        if not flat or (named and flat.keys().isdisjoint(named)):
            raise _unclear(listed, source)
        return _likeliest(flat, source)
    if (path := wanted if "." in wanted else keys[find_column(wanted, keys, source)]) in found:
        return path
    raise InputError(f"{source}: {path!r} holds other things, not texts. Try {examples(listed)}.")


class Corpus:
    """Texts in a file or a folder. Iterate once for Arrow tables of a few megabytes each.

    Parameters
    ----------
    path : path
        A file, compressed or not, a folder with a text in each file, or "-" for standard input.
    column : str, optional
        The column of texts, by name or number. In JSON, a dotted path such as "data.text" reaches
        nested text. By default, the column called "text", or the one with much the most words.
    format : {"lines", "csv", "jsonl", "parquet", "xlsx"}, optional
        By default the file's name and content tell. "csv" is any separator.
    header : bool, optional
        Whether a table has a header row, if it is told wrongly.
    encoding : str, optional
        Needed for anything but UTF-8, UTF-16 and Windows-1252.

    Attributes
    ----------
    names : list of str
        The columns of each table.
    column : str
        The one that holds the texts.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = (path := pathlib.Path(folder, "a.csv")).write_text("id,text\\n007,A fine day\\n")
    ...     [table.to_pydict() for table in Corpus(path)]
    [{'id': ['007'], 'text': ['A fine day']}]
    """

    def __init__(
        self,
        path: PathLike,
        column: str | None = None,
        *,
        format: str | None = None,
        header: bool | None = None,
        encoding: str | None = None,
    ) -> None:
        if format is not None and format not in _SUFFIXES:
            raise InputError(f"{format!r} is not a format. Choose among {examples(_SUFFIXES, 9)}.")
        self.path = Path(path).expanduser()
        self.name = "Standard input" if str(path) == "-" else str(self.path)
        self._wanted, self._header, self._encoding = column, header, encoding
        self._blocks = decoding.text_blocks(self.path, encoding)  # Opened once, as pipes must be.
        self.format = format or self._told_format()
        readers = self._lines, self._csv, self._json, self._parquet, self._sheet, self._folder
        tables = dict(zip(_SUFFIXES, readers, strict=True))[self.format]()
        if (first := next(tables, None)) is None:
            raise InputError(f"{self.name} is empty.")
        self.names: list[str] = first.column_names
        self.column = self._text_column(first)
        self._tables = chain([first], tables)

    def __iter__(self) -> Iterator[pa.Table]:
        return self._tables

    def files(self) -> list[Path]:
        """What is read, and so must not be written."""
        return self._listing[0] if self.format == "folder" else [self.path]

    @cached_property
    def _top(self) -> bytes:
        """The first rows, which stay to be read."""
        top = b""
        while len(top) < 1 << 16 and (block := next(self._blocks, None)) is not None:
            top += block
        self._blocks = chain(filter(None, [top]), self._blocks)
        return top

    @cached_property
    def _separator(self) -> grids.Separator:
        return grids.find_separator(self._top, self._is_heading, spaces=False)

    @cached_property
    def _listing(self) -> tuple[list[Path], list[Path]]:
        texts, others = list_files(self.path, (".txt", ".text", ".md", ""))
        return (texts, others) if texts else (others, [])

    def _is_heading(self, cell: str) -> bool:
        wanted = self._wanted or ""
        return plain(cell) == plain(wanted) if wanted.strip("0123456789") else _names_texts(cell)

    def _told_format(self) -> str:
        if self.path.is_dir():
            return "folder"
        if (suffix := suffix_of(self.path)) in _DOCUMENTS:
            raise InputError(f"{self.name} is an archive or a document. Unpack it, or save text.")
        if named := [name for name, suffixes in _SUFFIXES.items() if suffix in suffixes]:
            return named[0]
        if re.match(rb'\s*\{\s*"[^"\n]*"\s*:', self._top):
            return "jsonl"
        sign, rows, width, regular, numbered, _ = self._separator
        even = regular == 1 and len(rows) > (2 if sign == "\t" else 4)
        if len(rows) > 1 and len(rows[0]) == width > 1 and any(map(self._is_heading, rows[0])):
            # Prose has commas too, and "review" is a word, so that heading alone makes no table.
            if sign != "," or "text" in map(plain, rows[0]) or numbered > 0.4 or even:
                return "csv"
            notify(f"{self.name} was read as a text on each line. If it is CSV, pass --format csv.")
        tabbed = sign == "\t" and even and all(row[0] and row[-1] for row in rows)
        return "csv" if self._wanted or self._header or tabbed else "lines"

    def _lines(self) -> Iterator[pa.Table]:
        line = 1
        for block in self._blocks:
            texts = pc.ascii_rtrim(decoding.lines_of(block), "\r\n")
            yield pa.table({"line": np.arange(line, line := line + len(texts)), "text": texts})

    def _csv(self) -> Iterator[pa.Table]:
        found = self._separator
        alone = found.rows and len(found.rows[0]) == 1 and self._is_heading(found.rows[0][0])
        if not found.headed and (alone or found.regular <= 0.5):
            found = grids.Separator(grids.NO_SEPARATOR)
        return self._under_header(grids.split_text(self._blocks, found, self.name), found.sign)

    def _sheet(self) -> Iterator[pa.Table]:
        content = b"".join(whole_chunks(self.path))
        grid = grids.read_sheet(content, self.name, lambda all: max(all, key=lambda n: len(all[n])))
        return self._under_header(iter([grid]), "")

    def _under_header(self, parts: Iterator[grids.Grid], sign: str) -> Iterator[pa.Table]:
        """Every cell stays text, so that an id such as 007 comes through."""
        first = next(parts, None)
        rows, positions = layout.first_rows(list(map(trim, first.columns)) if first else [])
        if first is None or not rows:
            return
        header = find_header(rows, positions, self._is_heading, guess=True)
        headed = header.row is not None if self._header is None else self._header
        if header.row is None or not headed:
            top = next((place for place, row in enumerate(rows) if any(row[1:])), 0)
            header = Header([cell * headed for cell in rows[top]], top, top + 1, [])
        width = int(first.widths[positions[top := header.row or 0]])
        headings = unescape(pa.array(header.names[:width]), formulas=True).to_pylist()
        names = distinct(name or f"col{n}" for n, name in enumerate(headings, 1))
        # Without a header, only rows with fewer cells than the table are titles.
        start = (
            positions[header.first_data_row - 1] + 1 if headed else np.argmax(first.widths >= width)
        )
        for grid in chain([first], parts):
            columns = grids.padded(grid, width)[:width]
            kept = np.arange(len(grid.lines)) >= (start if grid is first else 0)
            if width > 1:  # In a single column, a blank row is an empty text.
                cells = grid.columns if grid.widths.min() >= width else map(trim, grid.columns)
                kept &= np.any(list(map(filled, cells)), axis=0)
                kept &= not headed or ~layout.repeats_of(rows[top], columns, kept)
            layout.check_widths(grid, kept, width, width, self.name, sign)
            table = pa.table([unescape(c, formulas=True) if sign else c for c in columns], names)
            yield table if kept.all() else table.filter(kept)

    def _json(self) -> Iterator[pa.Table]:
        with NamedTemporaryFile() as copy:
            path, encoding = self.path, self._encoding
            if not path.is_file():  # It is read twice.
                copy.writelines(self._blocks)
                copy.flush()
                path, encoding = Path(copy.name), "utf-8"

            def read() -> Iterator[tuple[bytes, int]]:
                return records.json_blocks(decoding.text_blocks(path, encoding), self.name)

            each = chain.from_iterable(records.records(*block, self.name) for block in read())
            if sample := list(islice(each, 1000)):
                self._wanted = _json_path(sample, self._wanted, self.name)
                yield from records.as_tables(read, self._wanted, self.name)

    def _parquet(self) -> Iterator[pa.Table]:
        plain = self.path.is_file() and self.path.suffix.lower() == suffix_of(self.path)
        with (
            self.path.open("rb") if plain else io.BytesIO(b"".join(whole_chunks(self.path))) as file
        ):
            yield from parquet_tables(file, self.name)

    def _folder(self) -> Iterator[pa.Table]:
        files, others = self._listing
        if others:
            skipped = examples(file.name for file in others)
            notify(
                f"{self.name}: {len(others):,} files are not .txt or .md, and were left out: "
                f"{skipped}."
            )
        nested = any(file.parent != self.path for file in files)
        rows, size, legacy = [], 0, []
        for file in tracked(files, "Reading the files"):
            with warnings.catch_warnings(record=True, action="always", category=Notice) as notices:
                text = decoding.read_text(file, self._encoding).removesuffix("\n")
            name = os.fsencode(file.relative_to(self.path)).decode(errors="backslashreplace")
            rows.append(
                {
                    "file": name,
                    **({"folder": str(Path(name).parent)} if nested else {}),
                    "text": text,
                }
            )
            legacy += [name for notice in notices if notice.category is Notice]
            if (size := size + len(text)) >= decoding.BLOCK_BYTES or file is files[-1]:
                yield pa.Table.from_pylist(rows)
                rows, size = [], 0
        if legacy:
            notify(
                f"{self.name}: {len(legacy):,} files were read as Windows-1252: {examples(legacy)}."
            )

    def _text_column(self, table: pa.Table) -> str:
        kinds = (pa.string(), pa.large_string(), pa.string_view(), pa.null())
        strings = [
            f.name
            for f in table.schema
            if (f.type.value_type if pa.types.is_dictionary(f.type) else f.type) in kinds
        ]
        if self._wanted is None:
            if not strings:
                raise _unclear(self.names, self.name)
            return _likeliest({n: table[n][:_SAMPLE_ROWS].to_pylist() for n in strings}, self.name)
        name = self.names[find_column(self._wanted, self.names, self.name)]
        if name not in strings:
            raise InputError(f"{self.name}: column {name!r} holds {table[name].type}, not texts.")
        return name
