import bz2
import gzip
import io
import lzma
import os
import pickle
import subprocess
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from affectcore import InputError, Notice, Vectors, load_vectors
from affectcore.vectors import as_source, files, streams

LAYOUTS = ["binary", "binary lines", "text", "glove"]
WORDS = [f"wörd{row}" for row in range(300)]
MATRIX = np.random.default_rng(0).normal(size=(300, 20)).astype(np.float32)


def zipped(content, **others):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in {"folder/vectors": content, **others}.items():
            archive.writestr(name, data)
    return packed.getvalue()


PACKINGS = {
    "plain": bytes,
    "gz": gzip.compress,
    "gz members": lambda data: gzip.compress(data[:999]) + gzip.compress(data[999:]),
    "bz2": bz2.compress,
    "xz": lambda data: lzma.compress(data, preset=0),
    "zip": lambda data: zipped(data, notes="Made in 2020.\n"),
    "gz in zip": lambda data: zipped(gzip.compress(data)),
}


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    """Puts chunk and batch boundaries inside small files."""
    monkeypatch.setattr(streams, "_CHUNK_BYTES", 1013)
    monkeypatch.setattr(files, "BATCH_VALUES", 2000)
    monkeypatch.setattr(files, "_SMALL_FILE", 0)


@pytest.mark.parametrize("packing", PACKINGS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_are_told_by_content(write, word2vec, layout, packing, no_notices):
    vectors = load_vectors(
        write(PACKINGS[packing](word2vec(WORDS, MATRIX, layout)), "wrong.txt.xz")
    )
    assert vectors.words == WORDS
    assert np.array_equal(vectors.matrix, MATRIX)


@pytest.mark.parametrize("packing", PACKINGS)
@pytest.mark.parametrize("layout", LAYOUTS[:3])
def test_a_cut_file_is_refused(write, word2vec, layout, packing):
    content = PACKINGS[packing](word2vec(WORDS, MATRIX, layout))
    with pytest.raises(InputError, match="truncated"):
        load_vectors(write(content[: len(content) * 2 // 3]))


@pytest.mark.filterwarnings("ignore::affectcore.Notice")
@pytest.mark.parametrize("packing", PACKINGS)
def test_damage_never_escapes_as_another_error(write, word2vec, packing):
    rng = np.random.default_rng(0)
    refused = 0
    for layout in LAYOUTS:
        content = np.frombuffer(
            PACKINGS[packing](word2vec(WORDS[:9], MATRIX[:9], layout)), np.uint8
        )
        for _ in range(25):
            damaged = content.copy()
            damaged[rng.integers(len(content), size=2)] = rng.integers(256, size=2)
            try:
                load_vectors(write(damaged.tobytes()))
            except InputError:
                refused += 1
    assert refused > 25


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("limit", [0, 1, 77, 300, 10**30])
def test_limit(write, word2vec, layout, limit):
    vectors = load_vectors(write(word2vec(WORDS, MATRIX, layout)), limit=limit)
    assert vectors.words == WORDS[:limit]
    assert np.array_equal(vectors.matrix, MATRIX[:limit])


def test_limit_stops_before_a_fault(write):
    assert load_vectors(write("3 2\na 1 2\nb 3 4\nc 5"), limit=2).words == ["a", "b"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_words_keeps_all_that_could_match(write, word2vec, layout):
    words = [*WORDS[:295], "Joy", "New_York", "cafe\u0301", "joy", "joyful"]
    path = write(word2vec(words, MATRIX, layout))
    asked = ["JOY", "new york", "café", "WÖRD7", "absent"]
    assert load_vectors(path, words=asked).words == ["wörd7", *words[295:299]]
    whole, streamed = load_vectors(path).embed(asked), as_source(path).embed(asked)
    assert np.array_equal(streamed.matrix, whole.matrix)
    assert streamed.matches == whole.matches == {"case": 2, "phrase": 1, "exact": 1}
    assert load_vectors(path, words=[]).matrix.shape == (0, 20)


def test_a_file_is_not_read_again_for_words_that_it_gave(write, word2vec):
    source = as_source(path := write(word2vec(WORDS, MATRIX, "binary")))
    source.embed(WORDS[:5])
    assert np.array_equal(source.embed(WORDS[4:9]).matrix, MATRIX[4:9])
    assert MATRIX[5].tobytes() not in pickle.dumps(source)
    path.unlink()
    assert np.array_equal(source.embed(WORDS[5:7]).matrix, MATRIX[5:7])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_batches_give_each_word_once(write, word2vec, layout):
    source = as_source(write(word2vec(WORDS + WORDS[::7], [*MATRIX, *-MATRIX[::7]], layout)))
    with pytest.warns(Notice, match="43 duplicate") as notices:
        batches = list(source.batches())
    assert len(notices) == 1
    assert len(batches) > 2
    assert [word for batch in batches for word in batch.words] == WORDS
    assert np.array_equal(np.concatenate([batch.matrix for batch in batches]), MATRIX)


@pytest.mark.parametrize("dimension", [3, 20])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_phrases_with_spaces(write, word2vec, layout, dimension, no_notices):
    words = ["ice cream", "a", "on top", "in the long run", "route b"]
    vectors = load_vectors(write(word2vec(words, MATRIX[:5, :dimension], layout)))
    assert vectors.words == words
    assert np.array_equal(vectors.matrix, MATRIX[:5, :dimension])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a\t0.25\t0.5\nb\t0.75\t1\n", ["a", "b"]),
        ("2 2\n\na   0.25  0.5 \r\n\r\nb 0.75 1", ["a", "b"]),
        ("\ufeffa 0.25 0.5\nb 0.75 1\n\n\n", ["a", "b"]),
        ("2 2\nweb 2.0 0.25 0.50\nroute 66 0.75 1.0\n", ["web 2.0", "route 66"]),
        ("1984 0.25 0.5\n-1 0.75 1\n", ["1984", "-1"]),
        ("2 1\na 0.25 0.5\nb 0.75 1\n", ["a", "b"]),  # GloVe's word and context vectors.
        ("<html> 0.25 0.5\nb 0.75 1\n", ["<html>", "b"]),
        ("PK 0.25 0.5\nb 0.75 1\n", ["PK", "b"]),
    ],
)
def test_text_as_people_save_it(write, text, words, no_notices):
    vectors = load_vectors(write(text))
    assert vectors.words == words
    assert vectors.matrix.tolist() == [[0.25, 0.5], [0.75, 1]]


def test_rows_beyond_the_header_are_kept(write):
    with pytest.warns(Notice, match="1 row.* beyond .*'b' on line 3"):
        assert load_vectors(write("1 2\na 1 2\nb 3 4\n")).words == ["a", "b"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("3 2\na 1 2\nb 3 4 5\nc 6 7\n", "line 3 has the wrong number of values: 3 instead of 2"),
        ("a 0.5 0.25\nb 0.5 0.25\nc 0.1 0.5 0.25\n", "line 3 has the wrong number"),
        ("a 1\nb 1 2 3\nc 4 5 6\n", "line 1 has the wrong number"),
        ("a 1 2\nb 3 4\nc 5 6 d 7 8\n", "line 3 has the wrong number"),
        ("a 1 2\rb 3 4\r", "carriage return"),
        ("2 3\na 1\nb 2\n", "line 2 has the wrong number"),
        ("word,valence\njoy,8\n", "not a word2vec, GloVe or fastText file"),
        ("0 300\n", "holds no vector"),
        ("5 300\n", "promises 5 vectors"),
        ("1 0\na\n", "0 dimensions"),
        ("1 100001\na 1\n", "limits are 1 and 100,000"),
        (b"99999999999999999999 300\na \0\0\0\0", "truncated"),
        pytest.param("a" * 10_001 + " 1 2\n", "limit of 10000 bytes", id="long word"),
        pytest.param(b"1 1\n" + b"\1" * 20_000, "limit of 10000 bytes", id="long binary word"),
        ("a 1 2\n".encode("utf-16"), "UTF-16"),
        (np.ones(40).tobytes(), "GloVe's own output"),
    ],
)
def test_faults_are_named(write, content, message):
    with pytest.raises(InputError, match=message):
        load_vectors(write(content))


def test_paths_and_options_are_checked(tmp_path, write):
    path = write("a 1 2\n")
    for call, message in [
        (lambda: load_vectors(tmp_path / "absent.bin"), "no such file"),
        (lambda: load_vectors(tmp_path), "Is a directory"),
        (lambda: load_vectors(path, limit=-1), "limit must be"),
        (lambda: load_vectors(path, words="joy"), "list of words"),
        (lambda: load_vectors(path, member="a"), "not a zip archive"),
        (lambda: load_vectors(path, language="en"), "begins with /c/en/"),
        (lambda: load_vectors(write(zipped("a 1 2\n"), "z"), member="b"), "only folder/vectors"),
        (lambda: as_source(7), "Cannot use .*int"),
    ]:
        with pytest.raises(InputError, match=message):
            call()


BOMBS = """
import gzip, resource, sys, psutil
from affectcore import InputError, load_vectors
cap = psutil.Process().memory_info().vms + (400 << 20)
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
for start, filler in [(b"", b"a"), (b"9 3\\n", b"\\0"), (b"a 1\\n", b"\\n"), (b"a", b" 1"),
                      (b"9000000000 300\\na ", b"\\1 ")]:
    with open(sys.argv[1], "wb") as file:
        file.write(gzip.compress(start) + gzip.compress(filler * 2**20) * 4000)
    try:
        load_vectors(sys.argv[1])
    except InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on address space")
def test_gigabytes_in_a_small_archive_are_refused_under_a_memory_cap(tmp_path):
    command = [sys.executable, "-c", BOMBS, tmp_path / "bomb.gz"]
    environment = {**os.environ, "AFFECTCORE_THREADS": "2"}
    result = subprocess.run(command, capture_output=True, text=True, check=True, env=environment)
    *long, large = result.stdout.splitlines()
    assert ["limit" in message for message in long] == [True] * 4
    assert "GB of memory" in large


def test_location_reopens_a_member_and_a_language(write):
    other = "/c/de/gift 1 2\n/c/en/gift 3 4\n/c/en/joy 5 6\n"
    path = write(zipped("a 1 2\n", other=other), "both.zip")
    loaded = load_vectors(path, member="other", language="en", limit=1)
    assert (loaded.words, loaded.name) == (["gift"], "other")
    reopened = pickle.loads(pickle.dumps(as_source(loaded.location)))
    assert reopened.embed(["gift"]).matrix.tolist() == [[3, 4]]


def test_a_pipe_is_read_once(tmp_path, word2vec):
    os.mkfifo(pipe := tmp_path / "pipe")
    content = gzip.compress(word2vec(WORDS, MATRIX, "glove"))
    threading.Thread(target=pipe.write_bytes, args=[content], daemon=True).start()
    source = as_source(pipe)
    assert source.embed(WORDS[:1]).found.all()
    assert np.array_equal(source.embed(WORDS).matrix, MATRIX)


def test_threads_give_the_same_rows_and_the_first_fault(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "_CHUNK_BYTES", 4 << 20)
    monkeypatch.setenv("AFFECTCORE_THREADS", "3")
    matrix = np.random.default_rng(0).integers(1, 99, size=(1500, 300))
    Vectors(map(str, range(1500)), matrix).save(path := tmp_path / "large.txt")
    with ThreadPoolExecutor(3) as pool:
        assert all(np.array_equal(v.matrix, matrix) for v in pool.map(load_vectors, [path] * 3))
    lines = path.read_text().split("\n")
    lines[700] = lines[760] = "short 1"
    path.write_text("\n".join(lines))
    with pytest.raises(InputError, match="line 701 "):
        load_vectors(path)


@pytest.mark.filterwarnings("ignore::affectcore.Notice")
def test_published_files_equal_gensim(public_data):
    models = pytest.importorskip("gensim.models")
    paths = sorted((public_data / "vector-formats").iterdir())
    assert paths
    for path in paths:
        ours = load_vectors(path)
        if ours.subwords:
            theirs = models.fasttext.load_facebook_vectors(str(path))
            # gensim, unlike fastText, gives n-grams to the end-of-sentence token.
            words = [word for word in ours.words if word != "</s>"] + ["unheard-of", "żółć"]
            np.testing.assert_allclose(ours.embed(words).matrix, theirs[words], atol=1e-6)
        else:
            theirs = models.KeyedVectors.load_word2vec_format(
                path,
                binary=path.suffix == ".bin",
                no_header=path.name in ("similarity.nodims", "test_glove.txt"),
                unicode_errors="backslashreplace",
            )
            assert ours.matrix.tobytes() == theirs.vectors.tobytes()
        assert ours.words == theirs.index_to_key


@pytest.mark.parametrize("way", ["rewritten", "replaced"])
def test_a_large_file_that_changes_while_in_use_is_refused(write, monkeypatch, way):
    monkeypatch.setattr("affectcore.vectors.files._SMALL_FILE", 0)
    path = write("joy 1 2\ncalm 3 4\n")
    source, before = as_source(path), path.stat()
    source.embed(["joy"])
    changed = write("joy 1 2\ncalm 9 9\n", "other" if way == "replaced" else path.name)
    os.utime(changed, ns=(0, before.st_mtime_ns + (way == "rewritten") * 10**9))
    changed.replace(path)
    for use in lambda: source.embed(["calm"]), lambda: next(source.batches()):
        with pytest.raises(InputError, match="has changed since it was first read"):
            use()
    assert as_source(path).embed(["calm"]).matrix.tolist() == [[9, 9]]
