import pickle
import random
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from affectcore import InputError, Notice, Vectors, _core, load_vectors
from affectcore.vectors import as_source
from affectcore.words.spelling import fold


def numbered(words):
    return Vectors(words, np.arange(1, len(words) + 1)[:, None])


@pytest.mark.parametrize(
    ("vocabulary", "asked", "chosen", "way"),
    [
        (["Polish", "polish"], "Polish", "Polish", "exact"),
        (["JOY", "Joy", "joy"], "jOy", "joy", "case"),
        (["Paris", "PARIS"], "paris", "Paris", "case"),
        (["Ice_Cream", "ice_cream"], "Ice Cream", "Ice_Cream", "phrase"),
        (["New_York"], "new york", "New_York", "phrase"),
        (["ice cream"], "ice_cream", "ice cream", "phrase"),
        (["Café", "cafe\u0301"], "café", "cafe\u0301", "exact"),
        (["cafe", "café"], "cafe\u0301", "café", "exact"),
        (["cafe\u0301", "café"], "café", "café", "exact"),
        (["ärger"], "A\u0308RGER", "ärger", "case"),
    ],
)
def test_look_up(vocabulary, asked, chosen, way):
    embedding = numbered(vocabulary).embed([asked])
    assert embedding.matrix.tolist() == [[vocabulary.index(chosen) + 1]]
    assert embedding.matches == {way: 1}


def test_missing_words_keep_their_rows():
    vectors = Vectors(["masse", "pad", "calm", "Calm"], [[1], [0], [0], [4]])
    embedding = vectors.embed(["Maße", "masse", "pad", "calm", "\ud800", "masse"])
    assert embedding.matrix.ravel().tolist() == [0, 1, 0, 4, 0, 1]
    assert embedding.found.tolist() == [False, True, False, True, False, True]
    assert embedding.missing == ["Maße", "pad", "\ud800"]
    assert vectors.embed([]).matrix.shape == (0, 1)
    assert ("MASSE" in vectors, "pad" in vectors, vectors["Masse"].tolist()) == (True, False, [1])
    with pytest.raises(KeyError):
        vectors["pad"]


def test_the_fast_fold_equals_the_plain_one():
    rng = random.Random(0)
    words = ["".join(map(chr, rng.choices(range(128), k=6))) for _ in range(500)]
    fast = _core.vectors.folded_hashes(words, fold)
    plain = _core.vectors.folded_hashes([f"é{word}" for word in words], lambda w: fold(w[1:]))
    assert np.array_equal(fast, plain)


def test_any_array_is_taken_and_float32_is_not_copied():
    matrix = np.arange(1.0, 13).reshape(3, 4)
    matrix.flags.writeable = False
    vectors = Vectors(np.array(["a", "b", "c"]), matrix[:, ::2])
    assert type(vectors.words[0]) is str
    assert vectors.matrix.flags.c_contiguous
    assert pickle.loads(pickle.dumps(vectors))["B"].tolist() == [5, 7]
    assert Vectors(vectors.words, vectors.matrix).matrix is vectors.matrix


def test_a_repeated_word_keeps_its_first_row():
    with pytest.warns(Notice, match="1 duplicate"):
        assert numbered(["a", "b", "a"]).matrix.tolist() == [[1], [2]]


@pytest.mark.parametrize(
    ("words", "matrix", "message"),
    [
        (["a", "b"], [[1]], "shape is"),
        (["a"], [1], "shape is"),
        (["a"], [["x"]], "matrix of numbers"),
        (["a", float("nan")], [[1], [2]], "item 1 is nan"),
        (["a", "b"], [[1], [1e300]], "NaN or infinity: 'b'"),
    ],
)
def test_bad_arrays(words, matrix, message):
    with pytest.raises(InputError, match=message):
        Vectors(words, matrix)


@pytest.mark.parametrize("name", ["v.bin", "v", "v.txt", "v.vec.gz", "v.bin.bz2", "v.txt.xz"])
def test_saved_files_read_back_exactly(tmp_path, name, no_notices):
    bits = np.random.default_rng(0).integers(0, 0x7F800000, size=(200, 30), dtype=np.uint32)
    vectors = Vectors(
        [f"é\xa0{row}" for row in range(200)], bits.view(np.float32) * [1, -1][len(name) % 2]
    )
    vectors.save(tmp_path / name)
    loaded = load_vectors(tmp_path / name)
    assert loaded.words == vectors.words
    assert loaded.matrix.tobytes() == vectors.matrix.tobytes()


def test_saved_layout(tmp_path):
    with pytest.warns(Notice, match="spaces of 1 phrase"):
        Vectors(["ice cream"], [[0.1, -2]]).save(tmp_path / "v", binary=False)
    assert (tmp_path / "v").read_text() == "1 2\nice_cream 0.1 -2\n"
    numbered(["a"]).save(tmp_path / "v")
    assert (tmp_path / "v").read_bytes() == b"1 1\na \0\0\x80?\n"


@pytest.mark.parametrize("words", [["a\nb"], [""], ["a b", "a_b"]])
def test_unwritable_words_leave_the_old_file(write, words):
    with pytest.raises(InputError, match="word2vec file"):
        numbered(words).save(path := write("old"))
    assert path.read_text() == "old"


def test_gensim_objects():
    models = pytest.importorskip("gensim.models")
    model = models.FastText([["joy", "calm"]], vector_size=4, min_count=1, bucket=50, workers=1)
    words = ["calm", "joyful"]
    np.testing.assert_allclose(as_source(model).embed(words).matrix, model.wv[words], atol=1e-7)
    keyed = models.KeyedVectors(2)
    keyed.add_vectors(["a", "b"], np.eye(2))
    assert as_source(keyed).embed(["B", "c"]).matrix.tolist() == [[0, 1], [0, 0]]


def test_spacy_keys_may_share_a_row():
    table = SimpleNamespace(key2row={7: 1, 8: 0, 9: 1}, data=np.eye(2), name="small")
    vocabulary = SimpleNamespace(vectors=table, strings={7: "a", 8: "b", 9: "c"})
    vectors = as_source(SimpleNamespace(vocab=vocabulary))
    assert (vectors.words, vectors.name) == (["a", "b", "c"], "small")
    assert vectors.matrix.tolist() == [[0, 1], [1, 0], [0, 1]]
    table.key2row = {}
    with pytest.raises(InputError, match="no word vectors"):
        as_source(vocabulary)


def test_no_heavy_library_is_imported():
    heavy = {"pandas", "onnxruntime", "huggingface_hub", "pyarrow"}
    code = f"import sys, affectcore.vectors; print(*{heavy} & sys.modules.keys(), end='')"
    assert subprocess.check_output([sys.executable, "-c", code]) == b""
