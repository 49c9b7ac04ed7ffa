import numpy as np
import pandas as pd
import pytest

import affectcore as ac
from affectcore.words.items import Items
from affectcore.words.kinds import Kind

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def inside(table, human):
    return human.between(table[f"{human.name}_low"], table[f"{human.name}_high"])


@pytest.mark.filterwarnings("ignore::affectcore.Notice")
def test_any_level_equals_a_refit(invented, tmp_path):
    ratings, vectors = invented
    ac.fit(ratings[:200], vectors, folds=4).save(tmp_path / "m")
    model, words = ac.load_model(tmp_path / "m", vectors), ratings.index[100:300]
    refitted = ac.fit(ratings[:200], vectors, folds=4, level=0.6).predict(words)
    pd.testing.assert_frame_equal(model.predict(words, level=0.6), refitted)
    with pytest.raises(ac.InputError, match="at least 999"):
        model.predict(words, level=0.999)


@pytest.mark.filterwarnings("ignore::affectcore.Notice")
def test_counts_get_lopsided_intervals_inside_their_range(invented):
    ratings, vectors = invented
    noise = np.random.default_rng(0).normal(size=1500)
    counts = np.exp(ratings["valence"] / 2 + noise).round().rename("uses")
    table = ac.extend(counts[:600], vectors, counts.index[600:], scale=(0, 1e5), folds=4)
    assert table["uses_low"].min() >= 0
    assert 0.86 < inside(table, counts[600:]).mean() < 0.96
    above, below = table["uses_high"] - table["uses"], table["uses"] - table["uses_low"]
    assert above.median() > below.median()


@pytest.mark.filterwarnings("ignore::affectcore.Notice")
@pytest.mark.parametrize("method", ["gp", "ridge"])
def test_a_rare_class_gets_probabilities_and_is_covered(method, invented):
    ratings, vectors = invented
    taboo = (ratings["valence"] < ratings["valence"].quantile(0.04)).astype(float).rename("taboo")
    table = ac.extend(taboo[:700], vectors, taboo.index[700:], method=method, folds=4)
    new = taboo[700:]
    assert table.iloc[:, :3].stack().between(0, 1).all()
    assert table["taboo"].mean() == pytest.approx(new.mean(), abs=0.02)
    assert table["taboo"][new == 1].mean() > 5 * table["taboo"][new == 0].mean()
    assert inside(table, new).groupby(new).mean().min() > 0.75


def test_unreadable_items_are_missing_and_unfamiliar_ones_wider(invented):
    ratings, vectors = invented
    ratings = ratings[Items.of(ratings.index, "en").kinds == Kind.WORD]
    odd = ["43933", "#", "любовь", "qgqtjlz", "whom", "ice cream", "Belgium", "gormless"]
    plain = ratings.index[600]
    jitter = np.random.default_rng(0).normal(size=(len(odd), 16)) / 100
    more = ac.Vectors(
        [*ratings.index, *odd], [*vectors.embed(ratings.index).matrix, *(vectors[plain] + jitter)]
    )
    model = ac.fit(ratings[:300], more, method="ridge", scale=(-20, 20))
    with pytest.warns(ac.Notice) as notices:
        table = model.predict([plain, *odd])
    assert table["valence"].isna().tolist() == [False, *[True] * 3, *[False] * 5]
    widths = table["valence_high"] - table["valence_low"]
    assert (widths[4:] > 1.2 * widths[plain]).all()
    [message] = [str(notice.message) for notice in notices]
    for counted in "number", "symbol", "word in another script", "made-up word", "phrase", "name":
        assert f"1 {counted} (" in message


def test_numbers_are_estimated_where_numbers_were_rated(invented):
    numbers = [str(number) for number in range(100)]
    ratings, vectors = invented[0][:100].set_axis(numbers), invented[1].matrix[:100]
    model = ac.fit(ratings[:60], ac.Vectors(numbers, vectors), method="ridge")
    assert model.predict(numbers[60:])["valence"].corr(ratings["valence"]) > 0.8


def test_pooling_beats_both_ratings_and_estimates(invented):
    rng, vectors = np.random.default_rng(0), invented[1]
    truth = 5 + vectors.matrix[:600, 0] + 0.4 * rng.normal(size=600)
    counts = rng.integers(5, 30, 600)
    means = truth + 2 * rng.normal(size=600) / np.sqrt(counts)
    table = pd.DataFrame({"v": means, "v_sd": 2.0, "v_n": counts}, vectors.words[:600])
    model = ac.fit(table, vectors, method="ridge")
    errors = [np.std(each["v"] - truth) for each in (model.pooled, table, model.held_out)]
    assert errors[0] < 0.85 * min(errors[1:])
    assert model.pooled_se["v"].mean() == pytest.approx(errors[0], rel=0.15)
    assert model.pooling.worth["v"] == pytest.approx(4 / 0.17, rel=0.3)
    assert ac.fit(table["v"], vectors, method="ridge").pooled["v"].tolist() == means.tolist()
