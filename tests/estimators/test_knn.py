import numpy as np
from sklearn.neighbors import KNeighborsRegressor

import affectcore as ac


def test_it_matches_scikit_learn():
    rng = np.random.default_rng(0)
    X, new, y = rng.normal(size=(300, 20)), rng.normal(size=(50, 20)), rng.normal(size=(300, 2))
    expected = KNeighborsRegressor(10, metric="cosine").fit(X, y).predict(new)
    np.testing.assert_allclose(ac.KNNRegressor().fit(X, y).predict(new), expected)


def test_too_few_neighbours_give_the_mean_of_those_there_are():
    model = ac.KNNRegressor().fit([[1, 0], [0, 1], [0, 0]], [1, 2, 9])
    assert model.predict([[1, 1], [0, 0]]).tolist() == [1.5, 4]
