"""What must be true of a model by whichever route it is made or asked."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import affectcore as ac
from affectcore.estimators.methods import METHODS
from affectcore.words.frequencies import frequent_words

CASES = Path(__file__).parent / "cases"
pytestmark = pytest.mark.filterwarnings("ignore::affectcore.Notice", "error::RuntimeWarning")


def by_frame(ratings, vectors, words, **options):
    model = ac.fit(ratings, vectors, **options)
    return model, model.predict(words, human=True)


def by_saved_model(ratings, vectors, words, **options):
    ratings.to_csv("ratings.csv")
    ac.fit("ratings.csv", vectors, **options).save("my.model")
    model = ac.load_model("my.model", vectors)
    return model, model.predict(words, human=True)


@pytest.fixture(params=["frame", "saved", "command"])
def route(request, command, tmp_path, monkeypatch):
    """Gives a model and its table for some words."""
    monkeypatch.chdir(tmp_path)

    def by_command(ratings, vectors, words, **options):
        ratings.to_csv("ratings.csv")
        vectors.save("vectors.bin")
        Path("words.txt").write_text("\n".join(words) + "\n")
        flags = [part for k, v in options.items() for part in (f"--{k.replace('_', '-')}", v)]
        files = "--vectors", "vectors.bin", "--words", "words.txt", "--save-model", "my.model"
        done = command("extend", "ratings.csv", *files, *flags)
        assert done.returncode == 0, done.stderr
        table = pd.read_csv(io.StringIO(done.stdout), keep_default_na=False, na_values="")
        return ac.load_model("my.model"), table.set_index("word")

    return {"frame": by_frame, "saved": by_saved_model, "command": by_command}[request.param]


@pytest.fixture(scope="module")
def forms(nouns):
    """Random ratings of nouns, which their plurals, senses and marked spellings repeat."""
    rng = np.random.default_rng(0)
    matrix, values = rng.normal(size=(len(nouns), 24)), rng.uniform(1, 9, len(nouns)).round(2)
    words = [form.format(word) for form in ("{}", "{}s", "{}*", "{} (thing)") for word in nouns]
    near = np.vstack([matrix, matrix + 0.05 * rng.normal(size=matrix.shape)])
    ratings = pd.DataFrame({"valence": np.tile(values, 4)}, pd.Index(words, name="word"))
    return ratings, ac.Vectors([*words[: len(near)], "thing"], np.vstack([near, [0.1] * 24]))


@pytest.fixture(scope="module")
def nouns():
    return pd.read_csv(CASES / "noise.csv")["word"].tolist()


def covered(table, human):
    table = table.loc[human.index]
    return human.between(table[f"{human.name}_low"], table[f"{human.name}_high"]).mean()


@pytest.mark.parametrize("method", METHODS)
def test_noise_gives_r_near_zero_though_each_word_has_four_forms(method, forms):
    ratings, vectors = forms
    model = ac.fit(ratings, vectors, method=method, folds=5)
    assert abs(model.scores.loc["valence", "r"]) < 0.35
    assert model.scores.loc["valence", "rmse"] > 0.9 * ratings["valence"].std()


def test_noise_gives_r_near_zero_by_every_route(route, forms):
    model, table = route(*forms, forms[0].index)
    assert table["valence"].corr(table["valence_human"]) < 0.3
    r = model.scores.loc["valence", "r"]
    assert abs(r) < 0.35
    assert ac.validate(model).scores.loc["valence", "r"] == pytest.approx(r)
    assert ac.cross_validate(*forms).scores.loc[("gp", "valence"), "r"] == pytest.approx(r)


def test_a_test_set_is_not_learned_from_its_other_forms(forms, nouns):
    ratings, vectors = forms
    test = ratings.loc[nouns[:20]]
    result = ac.cross_validate(ratings.drop(test.index), vectors, test=test)
    assert result.scores["r"].item() < 0.5


def test_a_models_claims_hold_on_new_words(route, invented):
    ratings, vectors = invented
    model, table = route(ratings[:400], vectors, ratings.index[400:], folds=4)
    new = ratings["valence"][400:]
    assert table["valence"].corr(new) == pytest.approx(model.scores.loc["valence", "r"], abs=0.04)
    assert 0.86 < covered(table, new) < 0.95


@pytest.mark.parametrize("method", ["sncut", "ncut", "kmeans", "ols", "ridge"])
def test_every_methods_claims_hold_on_new_words(method, invented):
    ratings, vectors = invented
    model = ac.fit(ratings["valence"][:300], vectors, method=method, folds=4)
    table, new = model.predict(ratings.index[300:]), ratings["valence"][300:]
    assert table["valence"].corr(new) == pytest.approx(model.scores["r"].item(), abs=0.12)
    assert 0.85 < covered(table, new) < 0.96


@pytest.mark.parametrize("count", [10, 20])
def test_few_ratings_report_the_r_of_new_words(count, invented):
    ratings, vectors = invented[0]["valence"], invented[1]
    narrow = ac.Vectors(vectors.words, vectors.matrix[:, :4])
    gaps = []
    for start in range(0, 30 * count, count):
        model = ac.fit(ratings[start : start + count], narrow, ratings_language="en")
        new = model.predict(ratings.index[1000:])["valence"].corr(ratings[1000:])
        r, low, high = model.scores[["r", "r_low", "r_high"]].iloc[0]
        gaps.append((r - new, low <= new <= high))
    bias, held = np.mean(gaps, axis=0)
    assert abs(bias) < 0.15
    assert held > 0.8


def test_other_cases_of_a_rated_word_are_that_word(route, invented):
    ratings, vectors = invented[0][:200], invented[1]
    word = next(word for word in ratings.index if len(word) > 5 and word.islower())
    twinned = ac.Vectors([*vectors.words, "zzyzx"], np.vstack([vectors.matrix, vectors[word]]))
    model, table = route(ratings, twinned, [word, word.upper(), word.title(), "zzyzx"], folds=3)
    held_out = model.held_out.loc[word].to_numpy()
    np.testing.assert_allclose(table[:3], np.tile(held_out, (3, 1)), atol=1e-4)
    np.testing.assert_allclose(table.loc["zzyzx"][:3], held_out[:3], atol=1e-4)
    assert np.isnan(table.loc["zzyzx", "valence_human"])


def test_no_word_is_rated_in_another_language(route, invented):
    ratings, vectors = invented[0][:200], invented[1]
    model, table = route(ratings, vectors, ratings.index, language="it", method="ridge")
    assert (model.ratings_language, model.language) == ("en", "it")
    assert table["valence_human"].isna().all()
    held_out = model.held_out
    np.testing.assert_allclose(table["valence"], held_out["valence"], atol=1e-4)
    widths = [(t["valence_high"] - t["valence_low"]).mean() for t in (table, held_out)]
    assert widths[0] > 1.5 * widths[1]
    result = ac.validate(model)
    for text in repr(model), repr(result), ac.report.methods_paragraph(result)[0]:
        assert "the ratings' language (English)" in " ".join(text.split())


@pytest.mark.parametrize("options", [{}, {"method": "knn"}, {"level": 0.5}, {"folds": 2}])
def test_language_and_scale_do_not_depend_on_other_options(options, route, invented):
    words = frequent_words("es", 3000)[-100:]
    ratings = invented[0][:100].set_axis(pd.Index(words, name="word"))
    model, _ = route(ratings, ac.Vectors(words, invented[1].matrix[:100]), words, **options)
    assert (model.ratings_language, model.language) == ("es", "es")
    assert model.scales["valence"] == (ratings["valence"].min(), ratings["valence"].max())


def test_a_saved_model_lists_its_own_languages_words(command, invented, tmp_path):
    words = frequent_words("es", 200)
    vectors = ac.Vectors(words, invented[1].matrix[:200])
    vectors.save(tmp_path / "v.bin")
    ac.fit(invented[0][:100].set_axis(words[100:]), tmp_path / "v.bin").save(tmp_path / "m")
    lines = command("predict", tmp_path / "m", "--top", 2).stdout.splitlines()
    assert [line.split(",")[0] for line in lines] == ["word", "de", "la"]


def test_a_language_that_cannot_be_told_is_not_taken_for_english():
    with pytest.raises(ac.InputError, match="--ratings-language"):
        ac.fit(CASES / "swahili.csv")


def test_a_huge_scale_is_refused():
    with pytest.raises(ac.InputError, match="another scale"):
        ac.fit(CASES / "huge-scale.csv", "spelling")
