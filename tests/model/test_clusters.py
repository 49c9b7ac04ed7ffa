import numpy as np
import pandas as pd
import pytest

import affectcore as ac
from affectcore.report.clusters import plot_cluster

WORDS = ["$x^$", "=1+1", *(f"word{number}" for number in range(78))]


@pytest.fixture(scope="module")
def data():
    random = np.random.default_rng(0)
    matrix = random.normal(size=(80, 6)).astype(np.float32)
    ratings = pd.DataFrame(5 + matrix[:, :3].astype(float), WORDS, ["valence", "arousal", "size"])
    ratings.loc[WORDS[5:15], "arousal"] = np.nan
    ratings.loc["vectorless"] = 5
    return ratings, ac.Vectors(WORDS, matrix)


@pytest.fixture(scope="module", params=["sncut", "ncut", "kmeans"])
def saved(request, data, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "clusters.model"
    with pytest.warns(ac.Notice):
        ac.fit(*data, method=request.param, folds=2).save(path)
    return path


def test_a_saved_model_lists_every_rated_word_once_with_its_clusters_mean(saved, data):
    ratings = data[0].loc[WORDS]
    for norm, table in ac.list_clusters(ac.load_model(saved)).groupby("norm"):
        assert sorted(table["words"].explode()) == sorted(ratings[norm].dropna().index)
        assert table["mean"].is_monotonic_increasing
        assert table["size"].tolist() == [len(words) for words in table["words"]]
        np.testing.assert_allclose(table["mean"], [ratings[norm][w].mean() for w in table["words"]])


def test_a_word_picks_its_cluster_in_the_norms_that_it_has(saved):
    model = ac.load_model(saved)
    table = ac.list_clusters(model, word=WORDS[5])
    assert table["norm"].tolist() == ["valence", "size"]
    assert all(WORDS[5] in words for words in table["words"])
    with pytest.raises(ac.InputError, match="in no cluster"):
        ac.list_clusters(model, "arousal", word=WORDS[5])
    with pytest.raises(ac.InputError, match="no norm 'joy'"):
        ac.list_clusters(model, "joy")


def test_other_methods_have_no_clusters(data):
    with pytest.raises(ac.InputError, match="sncut, ncut or kmeans"):
        ac.list_clusters(ac.fit(data[0].loc[WORDS], data[1], method="mean"))


@pytest.mark.parametrize("saved", ["sncut"], indirect=True)
class TestShowing:
    @pytest.mark.parametrize("count", [1, 12])
    def test_the_plot_names_each_point_starting_with_the_word(self, saved, data, count):
        (panel,) = plot_cluster(ac.load_model(saved), "word3", count=count).axes
        names = [note.get_text() for note in panel.texts if note.get_text()]
        assert names[0] == f"word3 {data[0].loc['word3', 'valence']:.4g}"
        assert len(names) == sum(len(line.get_xdata()) for line in panel.lines) == count

    def test_the_command_lists_and_plots(self, saved, command, tmp_path):
        result = command("clusters", saved, "--word", "$x^$", "--plot", tmp_path / "near.svg")
        assert result.returncode == 0, result.stderr
        header, *rows = result.stdout.splitlines()
        assert header == "norm,cluster,mean,size,words"
        assert ["$x^$" in row for row in rows] == [True] * 3
        assert "<svg" in (tmp_path / "near.svg").read_text()

    @pytest.mark.parametrize(
        ("arguments", "cause"),
        [
            (["--plot", "a.png"], "--word"),
            (["--word", "word3", "--plot", "a.doc"], "format"),
            (["--word", "vectorless", "--plot", "a.png"], "in no cluster"),
        ],
    )
    def test_the_command_refuses(self, saved, command, tmp_path, monkeypatch, arguments, cause):
        monkeypatch.chdir(tmp_path)
        result = command("clusters", saved, *arguments)
        assert (result.returncode, list(tmp_path.iterdir())) == (1, [])
        assert cause in result.stderr
