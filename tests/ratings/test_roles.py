"""Which columns are norms, which values are ratings, and that a frame gives what its file gives."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from affectcore import InputError, Notice, read_ratings, read_words, write_table
from affectcore.ratings import as_ratings, as_word_table

pytestmark = pytest.mark.filterwarnings("ignore::affectcore.Notice")

FAULTS = Path(__file__).with_name("cases") / "faults"
WORDS = [
    first + second for first in "bdfgklmspr" for second in ("an", "et", "im", "op", "ud", "yx")
]


def ratings_of(source, **options):
    return as_ratings(source, language="en", **options)


@pytest.fixture(params=["file", "frame"])
def given(request, tmp_path):
    """A table's text, as a file and as the frame that pandas reads from it."""

    def source(text, separator=","):
        (path := tmp_path / "table.csv").write_text(text)
        return path if request.param == "file" else pd.read_csv(io.StringIO(text), sep=separator)

    return source


def column(values, name="v"):
    return pd.DataFrame({"word": WORDS[: len(values)], name: values}).to_csv(index=False)


@pytest.mark.parametrize(
    ("name", "roles"),
    [
        ("neighbours_as_raters.csv", "norms: EMO_MEAN; SDs: EMO_STD; unused: LETTERS, N, FN"),
        ("ranks.csv", "norms: happs; SDs: stddev; unused: rank, twitter_rank"),
        (
            "occurrences.csv",
            "norms: Rating.Mean; SDs: Rating.SD; unused: OccurTotal, OccurNum, Freq_pm, Dunno",
        ),
        ("polarity_beside_numbers.csv", "norms: joy; unused: id, polarity"),
        ("side-by-side.csv", "norms: valence"),
        ("long_no_shared_word.tsv", "norms: joy (score), fear (score)"),
    ],
)
def test_roles(given, name, roles):
    ratings = ratings_of(given((FAULTS / name).read_text(), "\t" if "tsv" in name else ","))
    assert ratings.roles == f"Words: word; {roles}."
    assert ratings.counts.columns.empty
    assert ratings.means.equals(ratings_of(FAULTS / name).means)


@pytest.mark.parametrize(
    ("header", "norms"),
    [
        ("valence,RT,rank,Length,LogFreq,item_id", ["valence"]),
        ("valence,I_Mean_RT,mean_bigram_freq", ["valence"]),
        ("valence,valence_M,valence_F", ["valence", "valence_M", "valence_F"]),
        ("frequency,frequency_sd,length", ["frequency"]),
        ("subjective frequency,zipf", ["subjective frequency"]),
        ("valence,frequency,SD", ["valence"]),
        ("Time,Number,Duration", ["Time", "Number", "Duration"]),
        ("frequency", ["frequency"]),
        ("v,v_low,v_high,v_human,v_se", ["v"]),
    ],
)
def test_what_is_no_norm_is_taken_only_by_name(header, norms):
    names = header.split(",")
    table = pd.DataFrame(np.random.default_rng(0).uniform(1, 9, (60, len(names))), WORDS, names)
    assert list(ratings_of(table).means) == norms
    assert list(ratings_of(table, columns=names).means) == names


def test_a_table_without_any_norm_is_refused(given):
    with pytest.raises(InputError, match=r"'rank', 'rt'.*--columns"):
        ratings_of(given("word,rank,rt\njoy,1,500\nwoe,2,600\n"))


@pytest.mark.parametrize(
    ("name", "rows", "word", "values"),
    [
        ("comma_in_a_note.tsv", 6, "maple", {"valence": 4.44}),
        ("side-by-side.csv", 24, "sad", {"valence": 2.1}),
        ("long-task.csv", 12, "happy", {"pleasantness": 8, "excitement": 7}),
        ("ragged_comments.tsv", 4, "awful", {"col1": -3}),
        ("prose_before_spaces.txt", 12, "tea", {"ll": 1.5, "hh": 2.5}),
        ("pos_suffix_and_forms.txt", 3, "fad", {"col1": -0.4}),
    ],
)
def test_awkward_tables(name, rows, word, values):
    for means in read_ratings(FAULTS / name), ratings_of(FAULTS / name).means:
        assert (len(means), means.loc[word].to_dict()) == (rows, values)


@pytest.mark.parametrize(
    "text",
    [
        "word,v,word,v\njoy,8,woe,2\nfun,7,,\n",
        "good word,v,,bad word,v\njoy,8,,woe,2\nfun,7,,,\n",
        "joy,8,,woe,2\nfun,7,,,\n",
    ],
)
def test_blocks_side_by_side(tmp_path, text):
    (path := tmp_path / "a.csv").write_text(text)
    assert read_ratings(path).squeeze().to_dict() == {"joy": 8, "fun": 7, "woe": 2}


def test_blocks_may_hold_other_norms_and_translations_are_no_blocks(given):
    means = ratings_of(given("word,v,word,a\njoy,8,woe,5\nwoe,2,joy,6\n")).means
    assert means.to_dict() == {"v": {"joy": 8, "woe": 2}, "a": {"joy": 6, "woe": 5}}
    means = ratings_of(given("word,v,dutch,a\njoy,8,vreugde,5\nwoe,2,wee,6\n")).means
    assert list(means.index) == ["joy", "woe"]
    assert len(read_words(FAULTS / "side-by-side.csv")) == 24


@pytest.mark.parametrize(
    ("header", "labels", "norms"),
    [
        ("word,Aufgabe,Bewertung", ["angenehm", "erregend"], ["angenehm", "erregend"]),
        ("word,gender,rating", ["men", "women"], ["rating"]),
        ("word,pos,rating", ["noun", "verb"], ["rating"]),
        ("word,sentence,rating", ["Here is {}.", "So {}!"], ["rating"]),
        ("word,font,valence", ["bold", "plain"], ["valence"]),
    ],
)
def test_labels_name_norms_unless_they_repeat_one(given, header, labels, norms):
    rows = [
        f"{word},{label.format(word)},{n + 1.5}"
        for word in WORDS[:4]
        for n, label in enumerate(labels)
    ]
    assert list(ratings_of(given("\n".join([header, *rows]))).means) == norms


def test_absent_pairs_may_mean_zero():
    with pytest.warns(Notice, match="23 pairs.*--absent-as-zero"):
        assert np.isnan(ratings_of(FAULTS / "sparse_intensity.tsv").means.loc["hug", "fear"])
    means = ratings_of(FAULTS / "sparse_intensity.tsv", absent_as_zero=True).means
    assert means.loc[["hug", "scream"]].to_numpy().tolist() == [[0.5, 0], [0.3, 0.65]]


def test_a_point_before_three_digits(tmp_path):
    with pytest.raises(InputError, match=r"line 2, column 'frequency'.*'1.234'.*thousands"):
        read_ratings(FAULTS / "thousands.csv")
    (path := tmp_path / "a.csv").write_text("word;v;frequency\njoy;4;1.234\nwoe;2;523\n")
    assert list(ratings_of(path).means) == ["v"]  # The doubtful column is not used.
    path.write_text("word;v\njoy;4.125\nwoe;2\n")
    assert read_ratings(path)["v"].tolist() == [4.125, 2]


def test_a_typo_is_refused_by_its_word(given):
    table = given((FAULTS / "typo.csv").read_text())
    with pytest.raises(InputError, match=r"'table' has valence 521.*--missing.*--scale"):
        ratings_of(table)
    with pytest.raises(InputError, match="'table' has valence 521, outside the scale 1 to 9"):
        ratings_of(table, scale=(1, 9))
    assert ratings_of(table, missing=["521"], scale=(1, 9)).means["valence"].count() == 59
    assert ratings_of(table, scale=(1, 600)).means["valence"].max() == 521
    assert as_word_table(table).values["valence"].max() == 521


@pytest.mark.parametrize(
    ("low", "high", "code"),
    [
        (0, 100, 999),
        (0, 100, -1),
        (1, 9, -1),
        (100, 700, 9999),
        (1, 5, 9),
        (0, 1, 7.3),
        (-3, 3, -88),
    ],
)
@pytest.mark.parametrize("times", [1, 4])
def test_codes_are_refused_on_any_scale_until_declared(given, low, high, code, times):
    table = given(column([*np.linspace(low, high, 50).round(2), *[code] * times]))
    with pytest.raises(InputError, match=f"'{WORDS[50]}' has v {code}"):
        ratings_of(table)
    assert ratings_of(table, missing=[code]).means["v"].count() == 50


@pytest.mark.parametrize(
    "values",
    [[0] * 58 + [1] * 2, [-1] + [0, 1, 2, 3] * 10, 10**6 // np.arange(1, 61) ** 2, [1, 2, 9]],
    ids=["rare ones", "a step below zero", "counts", "three words"],
)
def test_skewed_norms_are_not_wild(values):
    assert ratings_of(dict(zip(WORDS, values, strict=False))).means.max().item() == max(values)


def test_the_usual_code_is_missing_among_ratings_alone(given):
    table = given(column([*range(1, 10), 5, 99]))
    with pytest.warns(Notice, match="'99'.*missing"):
        assert ratings_of(table).means["v"].max() == 9
    assert as_word_table(table).values["v"].max() == 99
    assert as_word_table(table, missing_codes=True).values["v"].max() == 9


def test_declared_codes_spare_sds_and_counts(given):
    table = given("word,v,v_sd,v_n\njoy,7,0,9\nwoe,x,1,5\nfun,0,1,5\nmud,9,1,5\nart,4,1,5\n")
    with pytest.raises(InputError, match=r"'x' is not a number.*--missing"):
        ratings_of(table)
    ratings = ratings_of(table, missing=["x", 0, "9"])
    assert ratings.means["v"].dropna().to_dict() == {"joy": 7, "art": 4}
    assert (ratings.sds.loc["joy", "v"], ratings.counts.loc["joy", "v"]) == (0, 9)
    assert ratings_of(ratings, missing=[4]).means["v"].count() == 1


def test_a_repeated_word_has_the_statistics_of_all_its_raters(given):
    few, many = np.array([1.0, 2]), np.random.default_rng(0).uniform(5, 9, 98)
    rows = [f"joy,{each.mean()},{each.std(ddof=1)},{len(each)}" for each in (few, many)]
    ratings = ratings_of(given("\n".join(["word,mean,sd,n", *rows, "woe,2,1,20", "woe,2,1,20"])))
    both = np.concatenate([few, many])
    found = [part["mean"].tolist() for part in (ratings.means, ratings.sds, ratings.counts)]
    np.testing.assert_allclose(found, [[both.mean(), 2], [both.std(ddof=1), 1], [100, 20]])


def test_a_published_table_is_known_as_a_frame_too(given):
    header = ",".join(f"{norm}.{part}.Sum" for norm in "VAD" for part in ("Mean", "SD", "Rat"))
    ratings = ratings_of(given(f",Word,{header},V.Mean.F\n1,joy,8,1,20,6,2,21,7,1,22,8\n"))
    assert ratings.scales == dict.fromkeys(["valence", "arousal", "dominance"], (1, 9))
    assert ratings.counts.loc["joy"].tolist() == [20, 21, 22]


@pytest.mark.filterwarnings("error::affectcore.Notice")
def test_a_table_may_state_its_scale(given):
    rows = "".join(f"{word},8,1 to 9\n" for word in ["joy", "love", "fun", "sun", "cake", "dog"])
    assert as_ratings(given(f"word,v,v_scale\n{rows}")).scales == {"v": (1, 9)}


def test_word_tables_keep_estimates_whole_and_every_variable(tmp_path):
    names = ["v", "v_low", "v_high", "v_human", "a_mean", "a_sd", "frequency", "rank"]
    table = pd.DataFrame(np.ones((2, 8)), pd.Index(["joy", "woe"], name="word"), names)
    write_table(table, path := tmp_path / "norms.csv")
    assert list(as_word_table(path).values) == [name for name in names if name != "a_sd"]
    assert list(as_word_table(path, "V").values) == names[:4]
