import numpy as np
import pytest
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_estimator

from affectcore import InputError, SignedSpectralRegressor
from affectcore.estimators.kmeans import KMeansRegressor
from affectcore.estimators.spectral.tuning import MINUS_GRID, PLUS_GRID
from affectcore.graph import neighbour_graph, signed_cut, signed_weights

SNCUT = SignedSpectralRegressor()
NCUT = SignedSpectralRegressor(beta_plus=0, beta_minus=0)
PAPER = SignedSpectralRegressor(variant="paper")
FIXED = SignedSpectralRegressor(beta_plus=1, beta_minus=2)
KMEANS = KMeansRegressor()


def lexicon(words=300, seed=0):
    """Topics decide who is near whom; a faint direction decides the rating, as with antonyms."""
    random = np.random.default_rng(seed)
    topics = random.normal(size=(12, 16))
    vectors = topics[random.integers(12, size=words)] + 0.4 * random.normal(size=(words, 16))
    polarity = random.normal(size=words)
    ratings = 5 + polarity + 0.2 * random.normal(size=words)
    return np.column_stack([vectors, 0.4 * polarity]), ratings


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def test_signs_pay_where_opposites_are_neighbours():
    vectors, ratings = lexicon(700)

    def error(method):
        model = clone(method).fit(vectors[:500], ratings[:500])
        return np.mean((model.predict(vectors[500:]) - ratings[500:]) ** 2)

    assert error(SNCUT) < 0.7 * min(error(NCUT), error(KMEANS))


@pytest.mark.parametrize("method", [SNCUT, NCUT, PAPER, KMEANS], ids=repr)
def test_held_out_ratings_never_reach_their_estimates(method):
    vectors, ratings = lexicon(120)
    folds = np.arange(120) % 2
    before = method.predict_held_out(vectors, ratings, folds)
    after = method.predict_held_out(vectors, np.where(folds == 0, 100 - ratings, ratings), folds)
    np.testing.assert_array_equal(before[folds == 0], after[folds == 0])
    assert not np.allclose(before[folds == 1], after[folds == 1])


def test_an_estimate_is_the_average_of_cluster_means_by_their_pull():
    vectors, ratings = lexicon()
    rated, new, known = vectors[:250], vectors[250:], ratings[:250]
    model = clone(FIXED).fit(rated, known)
    rated, new = unit(rated - rated.mean(axis=0)), unit(new - rated.mean(axis=0))
    scores = (known - known.mean()) / known.std()
    guesses = new @ np.linalg.solve(rated.T @ rated + np.eye(17), rated.T @ scores)
    cosines, outer = new @ rated.T, np.outer(guesses, scores)
    linked = ((-cosines).argsort(axis=1).argsort(axis=1) < 30) & (cosines > 0)
    edges = linked * cosines * (1 + np.where(outer > 0, 1, 2) * outer)
    members = np.eye(25)[model.labels_]
    pulls = np.maximum(edges @ members, 0)
    expected = pulls @ (known @ members / members.sum(axis=0)) / pulls.sum(axis=1)
    np.testing.assert_allclose(model.predict(vectors[250:]), expected, atol=1e-4)


def test_the_papers_variant_clusters_unrated_words_with_t_of_zero():
    vectors, ratings = lexicon()
    known = ratings[:250]
    model = clone(FIXED).set_params(variant="paper").fit(vectors[:250], known, vectors[250:])
    means = model.cluster_means_
    labels = [*model.labels_, *(np.flatnonzero(means == e)[0] for e in model.unrated_estimates_)]
    scores = np.r_[(known - known.mean()) / known.std(), np.zeros(50)]
    graph = signed_weights(neighbour_graph(vectors), scores, 1, 2)
    assert model.cut_ == pytest.approx(signed_cut(graph, labels))
    assert set(model.predict(vectors[250:])) <= set(means)


def test_a_cluster_without_a_rated_word_gets_the_overall_mean():
    rated, unrated = np.eye(3)[[0, 0, 0, 1, 1, 1]], np.eye(3)[[2, 2, 0]]
    model = clone(NCUT).set_params(n_clusters=3, variant="paper")
    model.fit(rated, [1, 2, 3, 6, 7, 8], unrated)
    assert model.unrated_estimates_.tolist() == [4.5, 4.5, 2]
    assert model.predict(unrated).tolist() == [4.5, 4.5, 2]


def test_kmeans_gives_the_mean_of_the_nearest_centroids_words():
    vectors, ratings = lexicon()
    model = clone(KMEANS).fit(vectors, ratings)
    assert 25 <= len(model.cluster_means_) <= 30
    expected = [ratings[model.labels_ == label].mean() for label in model.labels_]
    np.testing.assert_allclose(model.predict(vectors), expected)


@pytest.mark.parametrize("method", [NCUT, KMEANS], ids=repr)
def test_unsigned_methods_share_one_clustering_between_norms(method):
    vectors, ratings = lexicon()
    both = clone(method).fit(vectors, np.column_stack([ratings, ratings**2])).predict(vectors)
    np.testing.assert_allclose(both[:, 1], clone(method).fit(vectors, ratings**2).predict(vectors))


def test_only_the_missing_beta_is_searched_for():
    model = SignedSpectralRegressor(beta_plus=0.3).fit(*lexicon())
    assert (model.beta_plus_, model.beta_minus_ in MINUS_GRID) == (0.3, True)
    model = SignedSpectralRegressor(beta_minus=0.3).fit(*lexicon())
    assert (model.beta_plus_ in PLUS_GRID, model.beta_minus_) == (True, 0.3)


def test_the_rating_scale_does_not_matter():
    vectors, ratings = lexicon()
    nine, hundreds = (
        clone(SNCUT).fit(vectors, y).predict(vectors) for y in (ratings, 64 * ratings)
    )
    np.testing.assert_allclose(hundreds, 64 * nine)


@pytest.mark.parametrize("method", [FIXED, NCUT, KMEANS], ids=repr)
def test_a_restored_model_predicts_the_same_in_any_batch(method):
    vectors, ratings = lexicon()
    model = clone(method).fit(vectors[:200], ratings[:200])
    restored = clone(method).restored(model.state())
    batches = [restored.predict(batch) for batch in np.split(vectors, [1, 8, 250])]
    np.testing.assert_array_equal(np.concatenate(batches), model.predict(vectors))


@pytest.mark.parametrize("method", [SNCUT, PAPER, KMEANS], ids=repr)
@pytest.mark.parametrize(
    ("vectors", "ratings"),
    [
        (np.ones((20, 4)), np.arange(20)),
        (np.eye(4)[np.arange(20) % 4], np.full(20, 0.1)),
        (np.eye(20)[:, :15], np.arange(20)),
        (np.eye(2), [1, 2]),
    ],
    ids=["one vector", "one rating", "no neighbours", "two words"],
)
def test_degenerate_lexicons_give_estimates_within_the_ratings(method, vectors, ratings):
    estimates = clone(method).fit(vectors, ratings).predict(np.vstack([vectors, -vectors]))
    assert np.all((estimates > min(ratings) - 1e-9) & (estimates < max(ratings) + 1e-9))


@pytest.mark.parametrize(
    "options",
    [{"beta_plus": -1}, {"beta_minus": np.nan}, {"n_neighbors": 0}, {"variant": "other"}],
    ids=str,
)
def test_bad_parameters_are_named(options):
    with pytest.raises(InputError, match=next(iter(options))):
        SignedSpectralRegressor(**options).fit(*lexicon(30))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("method", [FIXED, NCUT, KMEANS], ids=repr)
def test_scikit_learns_checks(method):
    check_estimator(method)
