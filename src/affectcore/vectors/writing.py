"""Writes word2vec's binary and text formats."""

import re
from pathlib import Path

from affectcore._runtime.arrays import Float32s
from affectcore._runtime.errors import InputError, examples, notify
from affectcore._runtime.outputs import PathLike, replacing
from affectcore._runtime.progress import tracked
from affectcore._runtime.threads import threaded

_VALUES_PER_WRITE = 1 << 18
_BREAK = re.compile("[\t\r\n]")


def write_word2vec(words: list[str], matrix: Float32s, path: PathLike, binary: bool | None) -> None:
    """Write a file from which every value is read back exactly."""
    from xopen import xopen

    if Path(path).suffix.lower() in (".zip", ".zst"):
        raise InputError(f"Cannot write {path}: end its name in .gz, .bz2 or .xz to compress it.")
    if binary is None:
        binary = not {".txt", ".vec"} & {suffix.lower() for suffix in Path(path).suffixes[-2:]}
    keys = _keys(words)
    step = max(_VALUES_PER_WRITE // matrix.shape[1], 1)
    spell = _binary_rows if binary else _text_rows

    def lines(start: int) -> bytes:
        rows = zip(keys[start : start + step], spell(matrix[start : start + step]), strict=True)
        return b"".join(map(b"%b %b\n".__mod__, rows))

    with replacing(path) as temporary, xopen(temporary, "wb", threads=0) as file:
        file.write(b"%d %d\n" % matrix.shape)
        starts = tracked(range(0, len(keys), step), f"Writing {Path(path).name}")
        # Only spelling numbers releases the GIL.
        file.writelines(threaded(lines, starts, most=1 if binary else None))


def _keys(words: list[str]) -> list[bytes]:
    if not all(words) or _BREAK.search("".join(words)):
        unwritable = [word for word in words if not word or _BREAK.search(word)]
        raise InputError(
            f"A word2vec file cannot hold empty words, tabs or line breaks: {examples(unwritable)}."
        )
    keys = [word.replace(" ", "_").encode(errors="backslashreplace") for word in words]
    if phrases := [word for word in words if " " in word]:
        if len(set(keys)) < len(keys):
            known = set(words)
            raise InputError(
                "A word2vec file spells spaces as _, which would confuse these with other words: "
                f"{examples(word for word in phrases if word.replace(' ', '_') in known)}."
            )
        notify(f"Wrote _ for the spaces of {len(phrases):,} phrase(s): {examples(phrases)}.")
    return keys


def _binary_rows(matrix: Float32s) -> list[bytes]:
    rows: list[bytes] = matrix.view(f"V{matrix[0].nbytes}").ravel().tolist()
    return rows


def _text_rows(matrix: Float32s) -> list[bytes]:
    import pyarrow as pa
    import pyarrow.compute as pc

    # Arrow prints the shortest digits that give the same float.
    numbers = pa.array(matrix.ravel()).cast(pa.string())
    rows = pa.ListArray.from_arrays(range(0, matrix.size + 1, matrix.shape[1]), numbers)
    spelled: list[bytes] = pc.binary_join(rows, " ").cast(pa.binary()).to_pylist()
    return spelled
