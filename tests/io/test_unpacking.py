"""Tables, vectors and texts come out of the same packings."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

import pytest

import affectcore as ac
from affectcore.io.unpacking import zstd
from affectcore.text import Corpus


def zipped(content):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in "README.txt", "codebook.pdf", "__MACOSX/._data":
            archive.writestr(name, "About the data.\n")
        archive.writestr("folder/data", content)
    return packed.getvalue()


COMPRESSIONS = [gzip.compress, bz2.compress, lzma.compress, zstd.compress, zipped]
READERS = {
    "ratings": (b"word,valence\njoy,8\nwoe,2\n", lambda path: list(ac.read_ratings(path).index)),
    "vectors": (b"joy 1 2\nwoe 3 4\n", lambda path: ac.load_vectors(path).words),
    "texts": (b"joy\nwoe\n", lambda path: next(iter(Corpus(path)))["text"].to_pylist()),
}
each_reader = pytest.mark.parametrize(("content", "read"), READERS.values(), ids=READERS)


@each_reader
@pytest.mark.parametrize("pack", [bytes, *COMPRESSIONS])
@pytest.mark.parametrize("name", ["file.txt", "file.txt.gz"])  # Browsers unpack, but keep the name.
def test_the_content_tells_the_packing(tmp_path, content, read, pack, name):
    (tmp_path / name).write_bytes(pack(content))
    assert read(tmp_path / name) == ["joy", "woe"]


@each_reader
@pytest.mark.parametrize("pack", COMPRESSIONS)
def test_a_cut_file_is_named_as_such(tmp_path, content, read, pack):
    (tmp_path / "file").write_bytes(pack(content)[:-6])
    with pytest.raises(ac.InputError, match=r"file: it is a .*truncated archive"):
        read(tmp_path / "file")


@pytest.mark.parametrize("read", [ac.read_ratings, ac.read_words, ac.load_vectors])
@pytest.mark.parametrize(
    ("content", "kind"), [(b"<!DOCTYPE html>\n<html>", "HTML"), (b"%PDF-1.7\n", "PDF")]
)
def test_other_kinds_of_file_are_named(tmp_path, read, content, kind):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(ac.InputError, match=f"file: it is an? {kind}"):
        read(tmp_path / "file")


@pytest.mark.parametrize("layout", [tarfile.GNU_FORMAT, tarfile.USTAR_FORMAT])
def test_a_tar_archive_is_told_from_a_word_at_its_mark(tmp_path, layout):
    (tmp_path / "words").write_text("a" * 255 + "\ngustar mucho\n")
    assert ac.read_words(tmp_path / "words")[-1] == "gustar mucho"
    with tarfile.open(tmp_path / "file", "w", format=layout) as archive:
        archive.add(tmp_path / "words", "words")
    with pytest.raises(ac.InputError, match="tar archive"):
        ac.read_words(tmp_path / "file")
