import json
import pickle
import re
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import affectcore as ac
from affectcore.estimators.methods import METHODS
from affectcore.model.archive import VERSION

SAVED = Path(__file__).parent / "saved"


@pytest.fixture
def saved(invented, tmp_path):
    ratings, vectors = invented
    vectors.save(tmp_path / "vectors.bin")
    ac.fit(ratings[:100], tmp_path / "vectors.bin", method="ridge").save(tmp_path / "a.model")
    return tmp_path / "a.model"


@pytest.mark.parametrize("path", sorted(SAVED.glob("*/*.model")), ids=lambda path: path.stem)
def test_models_saved_by_every_release_still_predict_the_same(path):
    expected = ac.read_ratings(path.with_suffix(".csv"))
    model = ac.load_model(path, SAVED / "vectors.txt")
    table = model.predict(expected.index, human=True)
    np.testing.assert_allclose(table[expected.columns], expected, atol=2e-4)
    assert model.scores["n"].tolist() == [40, 36]


def test_every_method_has_a_saved_model_of_the_current_format():
    assert set(METHODS) <= {path.stem for path in (SAVED / f"format-{VERSION}").glob("*.model")}


@pytest.mark.parametrize("method", METHODS)
def test_a_model_survives_saving_and_pickling(method, invented, tmp_path):
    ratings, vectors = invented
    model = ac.fit(ratings[:80], vectors, method=method, scale=(1, 9), folds=2)
    model.save(tmp_path / "a.model")
    for copy in ac.load_model(tmp_path / "a.model", vectors), pickle.loads(pickle.dumps(model)):
        assert (copy.method, copy.scales["valence"]) == (method, (1, 9))
        pd.testing.assert_frame_equal(copy.scores, model.scores)
        pd.testing.assert_frame_equal(copy.predict(vectors.words), model.predict(vectors.words))


def test_a_model_finds_its_vectors_or_asks_for_them(saved, invented):
    expected = ac.load_model(saved).predict(["the"])
    (saved.parent / "vectors.bin").rename(saved.parent / "moved.bin")
    with pytest.raises(ac.InputError, match="no longer at"):
        ac.load_model(saved).predict(["the"])
    invented[1].save(saved.parent / "converted.txt")
    assert ac.load_model(saved, saved.parent / "converted.txt").predict(["the"]).equals(expected)


def test_other_vectors_are_refused(saved, invented):
    words, matrix = invented[1].words, invented[1].matrix
    for other, message in [
        (ac.Vectors(words, matrix[::-1]), "other vectors"),
        (ac.Vectors(words, matrix[:, :8]), "8 dimensions"),
        (ac.Vectors(["qqq"], matrix[:1]), "lacks the rated words"),
        ([invented[1]] * 2, "needs 1 set"),
    ]:
        with pytest.raises(ac.InputError, match=message):
            ac.load_model(saved, other)
    ac.Vectors(words, matrix * 2).save(saved.parent / "vectors.bin")
    with pytest.raises(ac.InputError, match="other vectors"):
        ac.load_model(saved).predict(["the"])


def test_damage_is_an_error_or_harmless(saved, invented):
    whole, expected = saved.read_bytes(), ac.load_model(saved).predict(["the"])
    rng, refused = np.random.default_rng(0), 0
    for place in rng.integers(len(whole), size=150):
        flipped = whole[:place] + bytes([whole[place] ^ 0x24]) + whole[place + 1 :]
        for damaged in whole[:place], flipped:
            saved.write_bytes(damaged)
            try:
                assert ac.load_model(saved, invented[1]).predict(["the"]).equals(expected)
            except ac.InputError:
                refused += 1
    assert refused > 250


def test_a_newer_format_says_to_upgrade(tmp_path):
    with zipfile.ZipFile(tmp_path / "new.model", "w") as archive:
        head = {"format": "affectcore model", "version": VERSION + 1}
        archive.writestr("model.json", json.dumps(head))
    with pytest.raises(ac.InputError, match="Upgrade"):
        ac.load_model(tmp_path / "new.model")


def keys_in(node, is_data=False):
    """Those of the JSON's objects, but for objects whose keys are the user's words or norms."""
    if isinstance(node, list):
        return {key for each in node for key in keys_in(each)}
    if not isinstance(node, dict) or is_data:
        return set()
    return set(node).union(
        *(keys_in(v, k in ("scales", "matches", "table")) for k, v in node.items())
    )


def test_the_manual_lists_exactly_the_keys_that_are_saved():
    saved = set()
    for path in (SAVED / f"format-{VERSION}").glob("*.model"):
        fresh = ac.load_model(path).state()
        for document in fresh, json.loads(zipfile.ZipFile(path).read("model.json")):
            saved |= keys_in(document)
    page = (Path(__file__).parents[2] / "docs/model-file.md").read_text()
    rows = [line.split("|")[2] for line in page.splitlines() if line.startswith("|")]
    listed = set(re.findall(r"`(\w+)`", " ".join(rows)))
    assert saved - {"$array", "kind", "state", "spellings", "n_features_in_"} == listed


@pytest.mark.parametrize("name", ["gp", "options"])
def test_a_model_of_format_1_takes_any_level_and_is_saved_again(name, tmp_path):
    model = ac.load_model(SAVED / f"format-1/{name}.model", SAVED / "vectors.txt")
    words = ac.load_vectors(SAVED / "vectors.txt").words
    model.save(tmp_path / "again.model")
    assert ac.load_model(tmp_path / "again.model").predict(words).equals(model.predict(words))
    wide, narrow = (model.predict(words, level=level) for level in (0.9, 0.5))
    assert narrow["valence"].equals(wide["valence"])
    assert (narrow["valence_low"] > wide["valence_low"]).all()
    assert len(ac.explain(model, words[-1])) == 10
