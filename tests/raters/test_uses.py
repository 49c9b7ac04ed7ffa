"""The command, the plot, the way into `fit`, and published studies."""

import io

import numpy as np
import pandas as pd
import pytest

import affectcore as ac
from affectcore.io import frame_table, read_table
from affectcore.ratings import as_ratings
from affectcore.ratings.aggregation import aggregate, raw_ratings
from affectcore.report.raters import plot_raters

pytestmark = pytest.mark.filterwarnings("ignore::affectcore.Notice")


@pytest.fixture
def export(tmp_path, trials):
    trials.loc[trials["participant"] == "P02", "rating"] = 5
    trials.assign(task="rating", rt=1500).to_csv(tmp_path / "raw.csv", index=False)
    return tmp_path / "raw.csv"


def test_the_command(command, export, tmp_path):
    before = export.read_bytes()
    files = "--raters", tmp_path / "raters.csv", "--plot", tmp_path / "raters.png"
    result = command("aggregate", export, "--where", "task=rating", "--name", "valence", *files)
    assert result.returncode == 0, result.stderr
    written = pd.read_csv(io.StringIO(result.stdout), index_col="word", keep_default_na=False)
    expected = aggregate(export, name="valence").ratings
    pd.testing.assert_frame_equal(written, expected.round(4), check_dtype=False)
    assert "P02 gave nearly always the same answer" in result.stderr
    assert "A total of 8 participants rated 30 words." in result.stderr
    assert pd.read_csv(tmp_path / "raters.csv", index_col="rater")["excluded"].idxmax() == "P02"
    assert (tmp_path / "raters.png").read_bytes().startswith(b"\x89PNG")
    assert "Kept, as asked, 1 of 8" in command("aggregate", export, "--keep-all").stderr

    for source in (export, export.parent):
        assert "is also an input" in command("aggregate", source, "-o", export).stderr
    assert export.read_bytes() == before


def test_the_plot_marks_each_rater(export):
    figure = plot_raters(aggregate(export))
    for panel in figure.axes:
        points = {line.get_label(): len(line.get_xdata()) for line in panel.lines[1:]}
        assert points == {"no fault found (7)": 7, "gave nearly always the same answer (1)": 1}
        assert [text.get_text() for text in panel.texts] == ["P02"]


def test_every_way_into_fit_keeps_sds_counts_and_scale(command, export, tmp_path):
    study = aggregate(export, scale=(1, 9))
    assert command("aggregate", export, "--scale", 1, 9, "-o", tmp_path / "n.csv").returncode == 0
    ways = [as_ratings(each) for each in (study, study.ratings, tmp_path / "n.csv")]
    ways += [
        as_ratings(raw, scale=(1, 9)) for raw in (export, pd.read_csv(export, na_filter=False))
    ]
    for ratings in ways:
        assert ratings.scales == {"rating": (1, 9)}
        found = pd.concat([ratings.means, ratings.sds, ratings.counts], axis=1)
        np.testing.assert_allclose(found.loc[study.ratings.index], study.ratings, atol=5e-5)


def test_fit_takes_a_study(invented):
    ratings, vectors = invented
    noise = np.random.default_rng(0).normal(size=(200, 6))
    wide = pd.DataFrame(ratings[["valence"]][:200].to_numpy() + noise, ratings.index[:200])
    study = aggregate(wide.round().clip(1, 9).add_prefix("P"), scale=(1, 9), name="valence")
    estimates = ac.fit(study, vectors).predict(ratings.index[200:400])
    assert estimates["valence"].corr(ratings["valence"]) > 0.85


@pytest.mark.parametrize(
    "name", ["jspsych", "qualtrics_wide", "wide_by_participant", "wide_by_word"]
)
def test_raw_files_reach_fit_through_aggregate(cases, name):
    path = cases / f"{name}.csv"
    with pytest.warns(ac.Notice, match="`aggregate`"):
        means = as_ratings(path).means
    pd.testing.assert_frame_equal(means, aggregate(path).ratings.iloc[:, :1])


def test_a_fault_in_raw_ratings_names_aggregate(cases):
    with pytest.raises(ac.InputError, match=r"'x' is not a rating.*`aggregate`"):
        as_ratings(cases / "psychopy_x_code.csv")
    with pytest.raises(ac.InputError, match=r"--missing 0.*`aggregate`"):
        as_ratings(cases / "dont_know_0.csv", scale=(1, 9))


@pytest.mark.parametrize(
    "names",
    [
        ["valence", "arousal", "dominance", "anger", "fear", "joy"],
        ["V1", "V2", "V3", "V4", "V5", "V6"],
        ["dim1", "dim2", "dim3", "best", "worst", "response"],
        ["subject", "participants", "rating", "rating_sd", "rating_n", "id"],
        ["subject", "object", "verb", "rating", "time", "id"],
    ],
)
@pytest.mark.parametrize("heading", ["word", "Description", None])
def test_a_table_of_norms_is_not_raw(valence, names, heading):
    for words in (valence.index, [f"w{number}" for number in range(30)]):
        table = valence.iloc[:, :6].set_axis(names, axis=1).set_axis(pd.Index(words, name=heading))
        assert raw_ratings(frame_table(table, "norms")) is None


def test_numbered_headings_alone_do_not_make_raters(valence):
    renamed = [valence.set_axis(names, axis=1) for names in (range(8), range(1990, 1998))]
    for table in (valence / 3, valence.assign(mean=valence.mean(axis=1)), *renamed):
        assert raw_ratings(frame_table(table, "norms")) is None


def test_published_norms_are_not_raw(public_data):
    paths = [*(public_data / "norms").glob("*.csv"), *(public_data / "trials").glob("*-means.csv")]
    assert [path.name for path in paths if raw_ratings(read_table(path))] == []
    for name in ("norms/warriner-2013.csv", "trials/trott-2022-means.csv"):
        with pytest.raises(ac.InputError, match="finished norms"):
            aggregate(public_data / name)


def test_published_raw_ratings(public_data):
    def indexed(name, key):
        table = pd.read_csv(public_data / name, keep_default_na=False, na_values=["NA"])
        return table.drop_duplicates(key).set_index(key)

    edwards = aggregate(public_data / "trials/edwards-2024", keep_all=True).ratings
    assert (len(edwards), edwards["rating_n"].sum()) == (23_282, 640_365)
    # The authors left raters out of 67 lists. The means of the other 26 are the plain ones.
    theirs = indexed("trials/edwards-2024-means.csv", "word").loc[edwards.index]
    is_whole = (theirs["n"] == edwards["rating_n"]).groupby(theirs["surveygroup"]).transform("all")
    assert theirs["surveygroup"][is_whole].nunique() == 26
    np.testing.assert_allclose(edwards["rating"][is_whole], theirs["rating"][is_whole])
    lists = theirs.groupby("surveygroup")["rating"]
    assert np.mean([means.corr(edwards["rating"][means.index]) for _, means in lists]) > 0.999

    path = public_data / "trials/trott-2022-trials.csv"
    trott = aggregate(path, word_column="sentence", keep_all=True).ratings
    theirs = indexed("trials/trott-2022-means.csv", "sentence").loc[trott.index]
    np.testing.assert_allclose(
        trott[["Touch", "Touch_sd"]], theirs[["Touch.M", "Touch.SD"]], atol=1e-9
    )

    hollis = aggregate(public_data / "trials/hollis-best-worst").ratings["rating"]
    assert hollis.corr(indexed("norms/kuperman-2012.csv", "Word")["Rating.Mean"]) < -0.916
