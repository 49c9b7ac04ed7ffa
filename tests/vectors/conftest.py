import warnings

import numpy as np
import pytest

from affectcore import Notice


@pytest.fixture
def write(tmp_path):
    """Saves bytes or text as a file, and gives its path."""

    def save(content, name="vectors"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def word2vec():
    """The bytes of a word2vec file, written without the package."""

    def spell(words, matrix, layout):
        matrix = np.asarray(matrix, dtype=np.float32)
        header = b"" if layout == "glove" else b"%d %d\n" % matrix.shape
        if layout.startswith("binary"):
            end = b"\n" if layout == "binary lines" else b""
            rows = [row.tobytes() + end for row in matrix]
        else:
            rows = [" ".join(map(str, row)).encode() + b"\n" for row in matrix]
        return header + b"".join(w.encode() + b" " + r for w, r in zip(words, rows, strict=True))

    return spell


@pytest.fixture
def no_notices():
    with warnings.catch_warnings():
        warnings.simplefilter("error", Notice)
        yield
