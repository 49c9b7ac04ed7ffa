import gzip
import struct

import numpy as np
import pytest

from affectcore import InputError, load_vectors
from affectcore.vectors import as_source, files
from affectcore.vectors.formats import fasttext

WORDS = ["</s>", "joy", "żal", "喜び", "a", "banana"]
BUCKETS = 211
ROWS = np.random.default_rng(0).normal(size=(len(WORDS) + BUCKETS, 4)).astype(np.float32)


def model_file(version=12, kind=2, lengths=(1, 4), pruned=-1, quantised=False):
    """Version 0 is the early layout."""
    entries = [(word, 0) for word in WORDS] + [("__label__x", 1)]
    return b"".join(
        [
            struct.pack("<2i", 793712314, version) * bool(version),
            struct.pack("<12id", 4, 5, 5, 1, 5, 1, 2, kind, BUCKETS, *lengths, 100, 1e-4),
            struct.pack("<3iq", len(entries), len(WORDS), 1, 99),
            struct.pack("<q", pruned) * bool(version),
            *(word.encode() + struct.pack("<xqb", 9, label) for word, label in entries),
            struct.pack("<?", quantised) * bool(version),
            struct.pack("<2q", *ROWS.shape) + ROWS.tobytes(),
        ]
    )


def reference(word, lengths=(1, 4), early=False):
    rows = [WORDS.index(word)] if word in WORDS else []
    text = f"<{word}>"
    for length in range(lengths[0], lengths[1] + 1) if word != "</s>" or early else []:
        for start in range(length == 1, len(text) - length + (length > 1)):
            hashed = 2166136261
            for byte in np.frombuffer(text[start : start + length].encode(), np.int8).tolist():
                hashed = (hashed ^ byte) * 16777619 % 2**32
            rows.append(len(WORDS) + hashed % BUCKETS)
    return ROWS[rows].mean(axis=0)


@pytest.fixture(autouse=True)
def small_reads(monkeypatch):
    monkeypatch.setattr(fasttext, "_READ_BYTES", 37)
    monkeypatch.setattr(files, "_SMALL_FILE", 0)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("version", [0, 11, 12])
def test_known_and_unknown_words(write, version, pack):
    path = write(pack(model_file(version)))
    asked = [*WORDS, "joyful", "喜"]
    expected = [reference(word, early=not version) for word in asked]
    assert load_vectors(path).words == WORDS
    for source in load_vectors(path), as_source(path):
        embedding = source.embed([*asked, "JOY", " "])
        np.testing.assert_allclose(embedding.matrix[:-1], [*expected, expected[1]], atol=1e-6)
        assert embedding.matches == {"exact": 6, "subword": 2, "case": 1}
        assert embedding.missing == [" "]
    streamed = np.concatenate([batch.matrix for batch in as_source(path).batches()])
    np.testing.assert_allclose(streamed, expected[:6], atol=1e-6)


def test_words_adds_rows_for_unknown_words(write):
    vectors = load_vectors(write(model_file()), words=["joyful", "Banana", "joyful"])
    assert vectors.words == ["banana", "joyful"]
    np.testing.assert_allclose(vectors.matrix, [reference(w) for w in vectors.words], atol=1e-6)


@pytest.mark.parametrize("settings", [{"lengths": (0, 0)}, {"version": 11, "kind": 3}])
def test_a_model_without_ngrams(write, settings):
    vectors = load_vectors(write(model_file(**settings)))
    assert np.array_equal(vectors.matrix, ROWS[: len(WORDS)])
    assert vectors.embed(["joyful"]).missing == ["joyful"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"quantised": True}, "quantised"),
        ({"pruned": 0}, "quantised"),
        ({"version": 13}, "too new"),
        ({"lengths": (3, 2**30)}, "damaged"),
    ],
)
def test_unusable_models(write, settings, message):
    with pytest.raises(InputError, match=message):
        load_vectors(write(model_file(**settings)))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_cut_anywhere_is_refused(write, pack):
    content = model_file()
    for size in range(4, len(content), 53):
        with pytest.raises(InputError, match="truncated"):
            load_vectors(write(pack(content[:size])))


@pytest.mark.parametrize("name", ["crime-and-punishment", "toy-model"])
def test_a_published_model_reproduces_its_vec_file(public_data, name):
    model, text = (load_vectors(public_data / f"vector-formats/{name}.{e}") for e in ("bin", "vec"))
    assert model.words == text.words
    np.testing.assert_allclose(model.matrix, text.matrix, rtol=1e-4, atol=1e-7)
