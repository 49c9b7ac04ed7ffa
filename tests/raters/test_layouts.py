"""Plain tables of every shape, the options, and what is refused."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from affectcore import InputError, Notice
from affectcore.ratings.aggregation import aggregate


@pytest.fixture(params=["frame", "file"])
def read(request, tmp_path):
    """`aggregate` of a frame, or of the file that it is saved as."""

    def run(frame, **options):
        if request.param == "frame":
            before = frame.copy()
            study = aggregate(frame, **options)
            pd.testing.assert_frame_equal(frame, before)
            return study
        frame.to_csv(tmp_path / "raw.csv", index=not isinstance(frame.index, pd.RangeIndex))
        return aggregate(tmp_path / "raw.csv", **options)

    return run


def long(table, name="rating"):
    return table.T.stack().rename(name).reset_index()


def test_facts_about_words_raters_and_trials_are_not_ratings(read, valence, arousal, check):
    table = long(valence, "nice").assign(lively=long(arousal)["rating"])
    table["letters"] = table["word"].str.len()
    table["years"] = table["participant"].str[1:].astype(int) + 20
    table["k"] = np.random.default_rng(0).permuted(np.tile(np.arange(30), (8, 1)), axis=1).ravel()
    table["RT"] = np.arange(len(table)) + 900
    check(read(table), nice=valence, lively=arousal)
    check(read(table, columns="Lively"), lively=arousal)


@pytest.mark.parametrize(
    "names", [["Proband", "Wort", "Urteil"], ["who", "thing", "how"], ["id", "item", "x1y"]]
)
def test_other_headings(read, trials, valence, check, names):
    check(read(trials.set_axis(names, axis=1)), **{names[2]: valence})


@pytest.mark.parametrize(
    ("heading", "labels", "same_raters"),
    [
        ("task", ["valence", "arousal"], False),
        ("dimension", ["nice", "lively"], False),
        ("asked", ["nice", "lively"], True),
        ("condition", ["nice", "lively"], False),
    ],
)
def test_norms_named_in_a_column(read, valence, arousal, check, heading, labels, same_raters):
    arousal = arousal if same_raters else arousal.rename(columns="Q{}".format)
    parts = [
        long(t).assign(**{heading: n}) for t, n in zip([valence, arousal], labels, strict=True)
    ]
    table = pd.concat(parts, ignore_index=True)
    check(read(table), **dict(zip(labels, [valence, arousal], strict=True)))
    check(read(table, columns=labels[1]), **{labels[1]: arousal})


def test_a_heading_that_usually_describes_the_rater_may_be_the_rating(read, valence, check):
    check(read(long(valence, "age")), age=valence)


def test_what_stands_beside_the_ratings_is_named(read, trials, valence, check):
    table = trials.rename(columns={"word": "stimulus", "rating": "nice"})
    table["item"] = "i" + table.groupby("stimulus").ngroup().astype(str)
    table["known"] = np.random.default_rng(0).integers(0, 2, len(table))
    catch = table[:5].assign(stimulus="press 9", nice=9, block="catch")
    study = read(pd.concat([table.assign(block="1"), catch], ignore_index=True))
    check(study, nice=valence)
    assert "rows marked 'catch' (5); the column 'known'" in study.understood


def test_categories_of_words_are_neither_norms_nor_instructions(read, trials, valence, check):
    trials["emotion"] = np.where(trials["word"] < "m", "anger", "joy")
    trials["word_type"] = np.where(trials["word"] < "h", "instrument", "demonstrative")
    check(read(trials), rating=valence)
    check(read(valence.assign(emotion=["anger", "joy"] * 15)), rating=valence)


def test_groups_of_raters_are_not_norms(read, trials, valence, check):
    trials["site"] = np.where(trials["participant"] < "P04", "north", "south")
    check(read(trials), rating=valence)
    check(read(trials, where={"site": "North"}), rating=valence.iloc[:, :4])
    check(read(trials, norm_column="site"), north=valence.iloc[:, :4], south=valence.iloc[:, 4:])
    with pytest.raises(InputError, match=r"has 'east' under 'site'.*'north', 'south'"):
        read(trials, where={"site": "east"})


def test_a_rater_counts_once_for_a_word(read, trials, valence, check):
    again = trials[:1].assign(rating=trials["rating"][0] + 1)
    study = read(pd.concat([trials, again], ignore_index=True))
    expected = valence.astype(float)
    expected.iloc[0, 0] += 0.5
    check(study, rating=expected)
    assert "averaged within the rater" in study.understood


def test_trials_without_raters(read, trials, valence):
    study = read(trials.drop(columns="participant"))
    np.testing.assert_allclose(study.ratings["rating"], valence.mean(axis=1))
    assert study.raters.empty
    assert study.reliability.loc["rating", "icc"] == pytest.approx(
        study.icc["icc"]["rating", "ICC1k"]
    )


def test_other_containers(trials, valence, check):
    check(aggregate(trials.set_index(["participant", "word"])["rating"]), rating=valence)
    check(aggregate(pa.Table.from_pandas(trials)), rating=valence)


def test_senses(read, trials):
    trials["sense"] = np.where(trials["participant"] < "P04", "one", "other")
    with pytest.warns(Notice, match="--sense-column sense"):
        read(trials)
    assert read(trials, sense_column="sense").ratings.loc["apple (other)", "rating_n"] == 4


def test_a_column_for_each_rater(read, valence, arousal, check):
    check(read(valence), rating=valence)
    check(read(valence.assign(mean=valence.mean(axis=1), length=4)), rating=valence)
    check(read(valence.set_axis(range(1, 9), axis=1)), rating=valence)
    check(
        read(valence.iloc[:, :3].set_axis(["Ann", "Bo", "Cy"], axis=1)), rating=valence.iloc[:, :3]
    )
    both = valence.add_prefix("valence_").join(arousal.add_prefix("arousal_"))
    check(read(both), valence=valence, arousal=arousal)
    stacked = pd.concat({"nice": valence, "lively": arousal}, names=["task"]).reset_index()
    check(read(stacked), nice=valence, lively=arousal)


def test_a_column_for_each_word(read, valence, arousal, check):
    check(read(valence.T), rating=valence)
    check(read(valence.T.rename_axis(None)), rating=valence)
    check(read(valence.T.reset_index(drop=True)), rating=valence)
    named = valence.T.set_axis(pd.Index(list("ABCDEFGH"), name="name"))
    check(read(named), rating=valence)
    both = valence.T.add_suffix("_valence").join(arousal.T.add_suffix("_arousal"))
    check(read(both), valence=valence, arousal=arousal)
    stacked = pd.concat({"valence": valence.T, "arousal": arousal.T}, names=["task"]).reset_index()
    check(read(stacked), valence=valence, arousal=arousal)


def test_what_is_known_of_raters_is_not_a_word(read, valence, check):
    valence = valence.drop("age")
    wide = valence.T.reset_index()
    wide.insert(1, "age", range(20, 28))
    wide.insert(2, "gender", [1, 2] * 4)
    wide.insert(3, "hand", ["left", "right"] * 4)
    study = read(wide)
    check(study, rating=valence)
    assert "'age', 'gender', 'hand'" in study.understood


@pytest.mark.filterwarnings("error")
def test_a_spreadsheets_closing_rows(read, valence, check):
    valence = pd.concat([valence.drop("mean"), valence.loc[["mean"]]])
    check(read(valence), rating=valence)
    for table in (valence, valence.T):
        closing = pd.DataFrame({"Average": table.mean(), "Total": table.sum()}).T
        check(read(pd.concat([table, closing]).rename_axis(table.index.name)), rating=valence)


def test_capitals_are_mentioned(read, trials):
    trials.loc[0, "word"] = "APPLE"
    with pytest.warns(Notice, match=r"only in capitals.*'APPLE', 'apple'"):
        assert read(trials).ratings.loc["apple", "rating_n"] == 7


def test_a_word_that_few_know(read, valence, check):
    wide = valence.T.astype(object)
    wide.iloc[:6, 4] = "x"
    with pytest.raises(InputError, match=r"'practice'.*'x' is not a rating"):
        read(wide)
    check(read(wide, missing="X"), rating=wide.replace("x", np.nan).astype(float).T)


def test_a_file_for_each_rater(tmp_path, valence, check):
    for rater in valence:
        valence[rater].rename("rating").to_csv(tmp_path / f"{rater}.csv")
    study = aggregate(tmp_path)
    check(study, rating=valence)
    assert list(study.raters.index) == list(valence)
    check(aggregate(sorted(tmp_path.iterdir())[:3]), rating=valence.iloc[:, :3])
    study.ratings.to_csv(tmp_path / "norms.csv")
    with pytest.warns(Notice, match="passed over.*norms.csv"):
        check(aggregate(tmp_path), rating=valence)


@pytest.mark.parametrize("shape", [long, lambda table: table.T.reset_index()])
def test_a_file_for_each_norm(tmp_path, valence, arousal, check, shape):
    shape(valence).to_csv(tmp_path / "valence.csv", index=False)
    shape(arousal).to_csv(tmp_path / "arousal_raw.csv", index=False)
    check(aggregate(tmp_path), arousal=arousal, valence=valence)


def test_sds_mark_finished_norms_but_not_trials(tmp_path, trials, valence, check):
    norms = pd.DataFrame({"ValenceMean": valence.mean(axis=1), "ValenceSD": valence.std(axis=1)})
    for name in ("a.csv", "b.csv"):
        norms.to_csv(tmp_path / name)
    with pytest.raises(InputError, match="finished norms"):
        aggregate(tmp_path)
    for rater, own in trials.join(norms, on="word").groupby("participant"):
        own.to_csv(tmp_path / f"{rater}.csv", index=False)
    with pytest.warns(Notice, match="passed over"):
        check(aggregate(tmp_path), rating=valence)


def test_a_file_for_each_list(tmp_path, valence, check):
    valence[:15].T.to_csv(tmp_path / "one.csv", index=False)
    valence[15:].T.to_csv(tmp_path / "two.csv", index=False)
    study = aggregate(tmp_path)
    check(study, rating=valence)
    assert list(study.raters.index[[0, -1]]) == ["one:1", "two:8"]


@pytest.mark.parametrize(("top", "code"), [(9, 99), (9, -99), (9, 55), (9, -1), (5, 9), (7, 9)])
def test_a_wild_answer_is_refused(read, trials, top, code):
    trials["rating"] = np.resize(np.arange(1, top + 1), len(trials) + 1)[1:]
    trials.loc[3, "rating"] = code
    with pytest.raises(InputError, match=f"'subject'.*'{code}' lies apart.*--missing {code}"):
        read(trials)
    assert read(trials, missing=[code], keep_all=True).ratings.loc["subject", "rating_n"] == 7
    assert read(trials, scale=(-99, 99), keep_all=True).ratings.loc["subject", "rating_n"] == 8


def test_a_scale_for_each_norm(read, valence, arousal):
    table = long(valence, "valence").assign(arousal=long(arousal)["rating"] * 10)
    scales = {"valence": (1, 9), "arousal": (0, 100)}
    assert read(table, scale=scales).as_ratings().scales == scales
    with pytest.raises(InputError, match=r"'arousal'.*outside the scale 1 to 9"):
        read(table, scale=(1, 9))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scale": (9, 1)}, "lowest and its highest"),
        ({"scale": 9}, "lowest and its highest"),
        ({"scale": {"nice": (1, 9)}}, "the norms are 'rating'"),
        ({"columns": "nice"}, "no column 'nice'"),
        ({"columns": "participant"}, "not a rating"),
        ({"rater_column": "who"}, "no column 'who'"),
        ({"where": "task"}, "maps columns to values"),
        ({"exclude": "P99"}, "no rater 'P99'"),
        ({"exclude": [f"P0{n}" for n in range(8)]}, "No rater .* is left"),
        ({"reliability": 90}, "between 0 and 1"),
        ({"missing": range(10)}, "no ratings"),
    ],
)
def test_bad_options(trials, options, message):
    with pytest.raises(InputError, match=message):
        aggregate(trials, **options)


def test_what_is_not_raw_ratings_is_refused(read, valence, arousal, tmp_path):
    norms = pd.DataFrame({"nice": valence.mean(axis=1), "lively": arousal.mean(axis=1)})
    with pytest.raises(InputError, match="finished norms"):
        read(norms)
    with pytest.raises(InputError, match="finished norms"):
        read(norms.assign(**{"V.SD": 1.5, "V.Rat": 8, "A.Rat": 7}))
    (tmp_path / "none").mkdir()
    with pytest.raises(InputError, match=r"has no tables"):
        aggregate(tmp_path / "none")
    with pytest.raises(InputError, match="must be a file"):
        aggregate({"dog": 3})
