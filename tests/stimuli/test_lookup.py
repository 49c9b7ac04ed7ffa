import io
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import wordfreq

import affectcore as ac
from affectcore.cli.lookup import for_reading
from affectcore.model import fitting
from affectcore.stimuli.lookup import lookup

pytestmark = pytest.mark.filterwarnings("ignore::affectcore.Notice")

NORMS = ["valence", "arousal"]
ABOUT = ["source", "kind", "zipf", "length", "neighbours", "pos", "lemma"]


@pytest.fixture
def study(invented, tmp_path, monkeypatch):
    """Ratings and vectors in files, two rated words and two that are not."""
    ratings, vectors = invented
    monkeypatch.chdir(tmp_path)
    ratings[:120].to_csv("ratings.csv")
    vectors.save("vectors.bin")
    return ratings[:120], [*ratings.index[:2], *ratings.index[200:202]]


@pytest.fixture
def fits(monkeypatch):
    made, fit_model = [], fitting.fit_model
    monkeypatch.setattr(fitting, "fit_model", lambda *given: made.append(1) or fit_model(*given))
    return made


def ours(words, norms="ratings.csv", **options):
    return lookup(words, norms, vectors="vectors.bin", **options)


def cached_files():
    return sorted(Path(os.environ["AFFECTCORE_CACHE"], "lookup").iterdir())


def test_rated_words_of_the_embedded_norms_need_no_fit(fits):
    table = lookup(["Dog", "DOG", "sad", "Dog"])
    glasgow = ac.read_ratings("glasgow")
    assert table.index.tolist() == ["Dog", "DOG", "sad", "Dog"]
    assert table.columns.tolist() == [*glasgow, *ABOUT, *(f"{norm}_se" for norm in glasgow)]
    assert np.array_equal(table[glasgow.columns], glasgow.loc[["dog", "dog", "sad", "dog"]])
    zipf = wordfreq.zipf_frequency("dog", "en")
    assert table.loc["DOG", ABOUT].tolist() == ["rated", "word", zipf, 3, 26, "noun", "dog"]
    assert lookup("sad", columns="arousal").columns.tolist() == ["arousal", *ABOUT, "arousal_se"]
    assert lookup([]).shape == (0, table.shape[1])
    assert len(lookup()) == len(glasgow)
    assert not fits


def test_every_route_gives_the_models_values(study):
    ratings, words = study
    model = ac.fit("ratings.csv", "vectors.bin")
    model.save("my.model")
    expected = model.predict(words, level=0.8)
    table = ours(words, level=0.8)
    assert table["source"].tolist() == ["rated", "rated", "estimated", "estimated"]
    assert np.array_equal(table[NORMS][:2], ratings[:2])
    assert np.allclose(table[expected.columns][2:], expected[2:])
    usual = model.predict(words[2:])
    assert np.allclose(table["valence_se"][2:], (usual.valence_high - usual.valence_low) / 3.28971)
    assert table[:2].filter(regex="_(se|low|high)$").isna().all(axis=None)
    for norms in (ratings, "my.model", model):
        pd.testing.assert_frame_equal(ours(words, norms, level=0.8), table, atol=1e-6)


def test_ratings_with_sds_and_counts_are_pooled(study):
    ratings, words = study
    given = ratings.assign(valence_sd=2.0, valence_n=10, arousal_sd=2.0, arousal_n=10)
    given.iloc[1, 1] = np.nan
    table = ours(words, given, intervals=True)
    assert table["source"].tolist() == ["pooled", "mixed", "estimated", "estimated"]
    assert np.allclose(table["valence"][:2], ac.fit(given, "vectors.bin").pooled["valence"][:2])
    assert table["valence"].iloc[0] != ratings["valence"].iloc[0]
    assert table.eval("valence_low < valence < valence_high").all()
    assert table["arousal_se"].notna().tolist() == [False, True, True, True]


def test_a_table_of_estimates_is_served_and_not_taken_for_ratings(study, fits):
    _, words = study
    ac.write_table(ac.extend("ratings.csv", "vectors.bin", words), "estimates.csv")
    expected, fitted = ours(words), len(fits)
    table = lookup([*words, "glum"], "estimates.csv", language="en")
    pd.testing.assert_frame_equal(table[:4], expected, atol=1e-5)
    assert table.loc["glum", "source"] == "none"
    assert len(fits) == fitted


def test_the_fit_is_kept_until_the_ratings_or_options_change(study, invented, fits, monkeypatch):
    ratings, words = study
    first = ours(words[:3])
    assert ours(words)[:3].equals(first)
    ours(words, level=0.5)
    assert len(fits) == 1
    ours(words, scale=(0, 10))
    (10 - ratings).to_csv("ratings.csv")
    assert np.allclose(ours(words[:3])[NORMS], 10 - first[NORMS], atol=0.05)
    ac.Vectors(invented[1].words, invented[1].matrix[:, :8]).save("vectors.bin")
    ours(words)
    monkeypatch.setattr("affectcore.stimuli.lookup_sources.__version__", "99")
    ours(words)
    assert len(fits) == 5


def test_a_damaged_or_unwritable_cache_costs_only_time(study, monkeypatch):
    _, words = study
    expected = ours(words)
    for damage in (lambda data: data[:-9], lambda data: data[:900] + b"??" + data[902:]):
        for file in cached_files():
            file.write_bytes(damage(file.read_bytes()))
        pd.testing.assert_frame_equal(ours(words), expected)
    monkeypatch.setenv("AFFECTCORE_CACHE", "ratings.csv")
    pd.testing.assert_frame_equal(ours(words), expected)


def test_across_languages_no_word_is_rated(study):
    _, words = study
    for _ in range(2):  # The second time from the cache.
        with pytest.warns(ac.Notice, match="English") as notices:
            table = ours(words, ratings_language="en", language="vi")
        assert sum("English" in str(notice.message) for notice in notices) == 1
        assert set(table["source"]) == {"estimated"}


def test_a_language_without_word_lists_has_length_alone(study):
    table = ours(study[1], ratings_language="xh")
    assert table[["zipf", "neighbours", "pos"]].isna().all(axis=None)
    assert table["length"].tolist() == list(map(len, study[1]))


def test_a_norm_may_have_the_name_of_a_lexical_variable(study):
    ratings, words = study
    table = ours(words[:1], ratings.rename(columns={"arousal": "kind"}))
    assert table[["kind_norm", "kind"]].iloc[0, 0] == ratings.iloc[0, 1]


def test_a_word_without_a_value_keeps_its_row(study):
    with pytest.warns(ac.Notice, match="No rating or estimate for 2 of 2: '43933'"):
        table = ours(["43933", ""])
    assert table[["source", "kind"]].to_numpy().tolist() == [["none", "number"], ["none", "symbol"]]
    assert table[NORMS].isna().all(axis=None)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"words": ["dog"], "top": 5}, "not both"),
        ({"words": [3]}, "must be strings"),
        ({"words": ["\udcff"]}, "not text"),
        ({"top": 0}, "whole number"),
        ({"level": 90}, "between 0 and 1"),
        ({"norms": "glasgw"}, "glasgw"),
        ({"columns": ["valance"]}, "valance"),
        ({"language": "vi"}, "No word is rated"),
    ],
)
def test_bad_arguments_are_refused(options, message):
    with pytest.raises(ac.InputError, match=message):
        lookup(**options)


def test_the_command(study, command):
    given = ["lookup", "--norms", "ratings.csv", "--vectors", "vectors.bin"]
    result = command(*given, "--top", 20, "--pos", "noun", "--lemmas", "--intervals")
    table = pd.read_csv(io.StringIO(result.stdout), index_col="word")
    expected = ours(None, top=20, pos="noun", lemmas=True, intervals=True)
    pd.testing.assert_frame_equal(table, expected, atol=1e-4, check_dtype=False)
    assert set(table["pos"]) == {"noun"}
    assert "2 rated" in command(*given, *study[1], "-o", "out.xlsx").stderr
    assert "also an input" in command(*given, "dog", "-o", "ratings.csv").stderr
    assert "Choose one" in command(*given, "dog", "--top", 3).stderr


def test_a_few_words_stand_side_by_side_in_a_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    lines = [line.split() for line in for_reading(lookup(["dog", "sad"])).splitlines()]
    assert lines[0] == ["dog", "sad"]
    assert lines[1][:2] == ["valence", "7.07"]
    assert lines[-1] == ["lemma", "dog", "sad"]


def test_known_words_load_no_model_and_no_word_list(study):
    ours(study[1])
    script = (
        "import sys; from affectcore.stimuli.lookup import lookup\n"
        f"lookup({study[1]}, 'ratings.csv', vectors='vectors.bin')\n"
        "print({'affectcore.model.model', 'wordfreq', 'simplemma'} & set(sys.modules))"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "set()\n", result.stderr
