"""Arcs, groups and comparisons, against pandas, SciPy and statsmodels."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.oneway import anova_oneway

import affectcore as ac
from affectcore.report.texts import plot_arc, plot_groups
from affectcore.text import batches


@pytest.fixture
def table(norms, scorer):
    rng = np.random.default_rng(0)
    words = ["good", "bad", "fine", "dog", "unknown"]
    texts = [" ".join(rng.choice(words[n % 3 :], rng.integers(1, 5))) for n in range(120)]
    days = pd.Timestamp("2023-01-13 10:30") + pd.to_timedelta(rng.integers(240, size=120), "D")
    columns = {"group": ["a", "b", "c"] * 40, "author": rng.integers(7, size=120), "time": days}
    return scorer.score_table(pd.DataFrame({**columns, "text": texts}))


def interval(values):
    return list(stats.ttest_1samp(values.dropna(), 0).confidence_interval())


def test_an_arc_is_the_mean_in_each_window(scorer, norms):
    words = np.random.default_rng(0).choice(["good", "bad", "dog", "so", "so"], 703)
    text = " ".join(word + "." * (n % 300 == 9) for n, word in enumerate(words))
    arc = scorer.arc(text, window=40, step=7)
    rolling = norms.reindex(words).rolling(40, min_periods=1).mean().iloc[arc["end"] - 1]
    np.testing.assert_allclose(arc[["valence", "arousal"]], rolling)
    assert arc["start"].tolist() == [*range(1, 664, 7), 664]
    assert scorer.arc(text)["end"].iloc[0] == 70
    with pytest.raises(ac.InputError, match="only 703"):
        scorer.arc(text, window=704)


def test_the_arc_of_a_wrapped_book_leaves_out_its_licence(command, norms, tmp_path):
    norms.rename_axis("word").to_csv(tmp_path / "norms.csv")
    marks = [f"*** {end} OF THE PROJECT GUTENBERG EBOOK TALE ***\n" for end in ("START", "END")]
    story = "It was a good day on which there was some ice\ncream for all of them to eat.\n\n" * 9
    (tmp_path / "tale.txt").write_text("bad\n\n" + marks[0] + story + marks[1] + "bad\n")
    arguments = tmp_path / "norms.csv", tmp_path / "tale.txt", "--window", 17
    arc = pd.read_csv(io.StringIO(command("arc", *arguments).stdout))
    assert set(arc["valence"]) == {8.25}
    assert command("arc", *arguments, "--plot", tmp_path / "arc.svg").returncode == 0
    assert "Place in the text" in (tmp_path / "arc.svg").read_text()


def test_groups_have_students_intervals(scorer, table):
    found = scorer.score_groups(table["text"], table["group"])
    for name, group in table.groupby("group"):
        assert found.loc[name, ["texts", "scored"]].tolist() == [40, group["valence"].count()]
        ends = found.loc[name, ["arousal_low", "arousal_high"]].tolist()
        assert ends == pytest.approx(interval(group["arousal"]))


def test_an_interval_stays_on_the_scale(scorer):
    found = scorer.score_groups(["good", "bad"], ["a", "a"])
    assert found.loc["a", ["valence_low", "valence_high"]].tolist() == [1, 9]


def test_an_author_counts_once(scorer, table):
    found = scorer.score_groups(table["text"], table["group"], authors=table["author"])
    means = table.groupby(["group", "author"])["valence"].mean()["b"]
    assert found.loc["b", "authors"] == means.count()
    assert found.loc["b", ["valence_low", "valence_high"]].tolist() == pytest.approx(
        interval(means)
    )


@pytest.mark.parametrize(
    "written",
    [
        lambda times: times,
        lambda times: times.dt.strftime("%Y-%m-%dT%H:%M:%S+01:00"),
        lambda times: times.dt.strftime("%d/%m/%Y %H:%M"),
        lambda times: times.dt.strftime("%m/%d/%Y"),
        lambda times: times.dt.strftime("%d.%m.%Y"),
        lambda times: times.dt.strftime("%a %b %d %H:%M:%S +0000 %Y"),
        lambda times: times.dt.strftime("%a %b %d %H:%M:%S PDT %Y"),
        lambda times: times.dt.strftime("%a, %d %b %Y %H:%M:%S GMT"),
        lambda times: times.dt.date,
    ],
)
def test_times_are_grouped_by_a_period_that_suits_them(scorer, table, written):
    with pytest.warns(ac.Notice, match="grouped by month"):
        found = scorer.score_groups(table["text"], written(table["time"]))
    expected = table.groupby(table["time"].dt.to_period("M"))["valence"].mean()
    pd.testing.assert_series_equal(found["valence"], expected)


@pytest.mark.parametrize(
    ("times", "message"),
    [(["01/02/2020", "03/04/2020"], "day or the month"), (["2020-01-01", "soon"], "'soon'")],
)
def test_unclear_times_are_refused(scorer, times, message):
    with pytest.raises(ac.InputError, match=message):
        scorer.score_groups(["good", "bad"], times, period="day")


def test_numbers_are_in_order_and_texts_without_a_group_are_counted(scorer):
    with pytest.warns(ac.Notice, match=r"no group were left out \(2\)"):
        found = scorer.score_groups(["good"] * 4, ["10", " ", "9", None])
    assert found.index.tolist() == ["9", "10"]
    seconds = scorer.score_groups(["good", "bad"], [1600000000, 1500000000000], period="year")
    assert seconds.index.year.tolist() == [2017, 2020]
    with pytest.raises(ac.InputError, match="2 texts and 1 labels"):
        scorer.score_groups(["good", "bad"], ["a"])


def test_three_groups_get_welchs_tests_and_hedges_g(scorer, table, monkeypatch):
    monkeypatch.setattr(batches, "_BATCH_ROWS", 50)
    result = scorer.compare(table["text"], by=table["group"])
    a, b, c = (group["valence"].dropna() for _, group in table.groupby("group"))
    raw = [stats.ttest_ind(*pair, equal_var=False).pvalue for pair in ((a, b), (a, c), (b, c))]
    assert result.pairs["p"].tolist() == pytest.approx(multipletests(raw, method="holm")[1])
    assert result.overall_p_value == pytest.approx(anova_oneway([a, b, c]).pvalue)
    student = stats.ttest_ind(c, b)
    g = student.statistic * (1 / len(b) + 1 / len(c)) ** 0.5 * (1 - 3 / (4 * student.df - 1))
    assert (result.pair, result.effect_size) == (("c", "b"), pytest.approx(g))
    assert result.words["contribution"].sum() == pytest.approx(c.mean() - b.mean())
    by_name = scorer.compare({name: group["text"] for name, group in table.groupby("group")})
    assert str(by_name) == str(result)


@pytest.mark.parametrize("paired", [True, False])
def test_authors_give_the_paired_test_or_welchs_on_their_means(scorer, table, paired):
    table = table[table["group"] != "c"]
    authors = table["author"] if paired else table["group"] + table["author"].astype(str)
    result = scorer.compare(table["text"], by=table["group"], authors=authors)
    means = table.groupby(["author", "group"])["valence"].mean().unstack()
    test = (
        stats.ttest_rel(means.a, means.b)
        if paired
        else stats.ttest_ind(means.a, means.b, equal_var=False)
    )
    assert (*result.interval, result.p_value) == pytest.approx(
        (*test.confidence_interval(), test.pvalue)
    )
    assert result.words["contribution"].sum() == pytest.approx(result.difference)


def test_groups_may_be_true_and_false(scorer):
    result = scorer.compare(["bad", "good", "dog"], by=np.array([False, True, True]))
    assert (result.difference, result.words["contribution"].sum()) == pytest.approx((-5.5, -5.5))


def test_intervals_hold_when_some_authors_are_in_both_groups():
    from affectcore.text.significance import Sample, all_pairs

    rng, held = np.random.default_rng(0), 0
    for _ in range(300):
        habits = pd.Series(rng.normal(size=24))
        sides = [part + 0.4 * rng.normal(size=18) for part in (habits[:18], habits[6:])]
        pairs, _ = all_pairs({n: Sample(s.mean(), s.std(), 18, s) for n, s in enumerate(sides)})
        held += pairs["low"].iloc[0] < 0 < pairs["high"].iloc[0]
    assert 0.92 < held / 300 < 0.98


def test_the_commands_give_what_python_gives(command, scorer, norms, table, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("affectcore.io.decoding.BLOCK_BYTES", 1000)
    norms.rename_axis("word").to_csv("norms.csv")
    table.iloc[:, :4].to_csv("texts.csv", index=False)
    options = "--by", "time", "--period", "quarter", "--author", "author"
    written = command("score", "norms.csv", "texts.csv", *options, "--plot", "time.svg").stdout
    given = {"by": table["time"], "period": "quarter", "authors": table["author"]}
    found = pd.read_csv(io.StringIO(written), index_col="time")
    assert found.index.tolist() == ["2023Q1", "2023Q2", "2023Q3"]
    np.testing.assert_allclose(found, scorer.score_groups(table["text"], **given))
    printed = command("compare", "norms.csv", "texts.csv", *options, "--plot", "groups.svg").stdout
    assert printed.startswith(str(scorer.compare(table["text"], **given)))
    assert "95% interval" in (tmp_path / "groups.svg").read_text()


def test_plots_draw_the_numbers_of_their_tables(scorer, table):
    arc = scorer.arc(table["text"])
    np.testing.assert_array_equal(plot_arc(arc).axes[1].lines[1].get_ydata(), arc["arousal"])
    groups = scorer.score_groups(table["text"], table["group"])
    (panel,) = plot_groups(groups, "valence").axes
    ends = [segment[:, 0] for segment in panel.collections[0].get_segments()]
    np.testing.assert_array_equal(ends, groups[["valence_low", "valence_high"]])
