import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest

from affectcore import InputError, read_ratings
from affectcore.ratings import as_ratings

pytestmark = pytest.mark.filterwarnings("ignore::affectcore.Notice")

VALENCE = {"joy": 8.25, "café": 6.0, "null": 4.5}


@pytest.mark.parametrize(
    "given",
    [
        pd.DataFrame({"valence": VALENCE}),
        pd.DataFrame({"Word": list(VALENCE), "pos": "noun", "valence": VALENCE.values()}),
        pd.DataFrame({"word": list(VALENCE), "valence": VALENCE.values()}, index=list("abc")),
        pd.DataFrame({"word": list(VALENCE), "valence": ["8.25", "6", "4.5"]}),
        pd.DataFrame({"valence": VALENCE}).convert_dtypes(),
        pd.DataFrame({"valence": VALENCE}, dtype=object),
        pd.DataFrame({"word": pd.Categorical(VALENCE), "valence": VALENCE.values()}),
        pd.DataFrame({"valence": VALENCE}).assign(description=["a", "b", "c"]),
        pd.Series(VALENCE, name="valence"),
        pl.DataFrame({"word": list(VALENCE), "valence": list(VALENCE.values())}),
        {"valence": VALENCE},
        {"valence": {" joy": 8.25, "cafe\u0301": 5, "café": 7, "null": 4.5}},
        {"word": list(VALENCE), "valence": list(VALENCE.values())},
    ],
)
def test_every_kind_of_input_gives_the_same_ratings(given):
    ratings = as_ratings(given)
    assert ratings.means.to_dict() == {"valence": VALENCE}
    assert (ratings.means.index.name, ratings.means["valence"].dtype) == ("word", np.float64)
    assert ratings.sds.index.equals(ratings.means.index)
    assert (ratings.scales, ratings.language) == ({}, "en")
    assert as_ratings(ratings) is ratings


def test_dicts_may_have_gaps():
    assert as_ratings({"joy": 8, "sad": None}).means["rating"].isna().tolist() == [False, True]
    means = as_ratings({"v": {"joy": 8}, "a": {"sad": 3}}).means
    assert means.fillna(0).to_numpy().tolist() == [[8, 0], [0, 3]]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"joy": np.inf, "sad": 1}, "row 1.*'inf' is not a number"),
        ({"joy": "high", "sad": 1, "calm": 2}, "'high' is not a number"),
        ({"joy": np.nan}, "no column of numbers"),
        ({"joy": [1, 2]}, "maps each word"),
        ({}, "empty"),
        (pd.DataFrame({"valence": [1.0, 2.0]}), "no column of words"),
        (np.ones(3), "not ndarray"),
        (None, "not NoneType"),
    ],
)
def test_bad_input(given, message):
    with pytest.raises(InputError, match=message):
        as_ratings(given)


def table_of(names):
    whole = np.random.default_rng(0).permuted(np.tile(np.arange(1.0, 13), (len(names), 1)), axis=1)
    return pd.DataFrame(whole.T, list("abcdefghijkl"), names)


@pytest.mark.parametrize(
    ("header", "norms", "sds", "counts"),
    [
        ("id,valence,valence_sd,valence_n", "valence", "valence_sd", "valence_n"),
        ("WdNum,ValMn,ValSd", "ValMn", "ValSd", None),
        ("V.Mean.M,V.SD.M,V.Rat.M,V.Mean.F", "V.Mean.M,V.Mean.F", "V.SD.M", "V.Rat.M"),
        ("M V,SD V,N V,N (%)", "M V", "SD V", "N V"),
        ("valencemean,valencesd,%ValenceRaters", "valencemean", "valencesd", None),
        ("Mean,SD,N,Min,Max", "Mean", "SD", "N"),
        (
            "rating,Standard deviation,Number of raters",
            "rating",
            "Standard deviation",
            "Number of raters",
        ),
        ("valence,val_sd,arousal,n_raters", "valence", "val_sd", "n_raters"),
        ("participant,valence", "valence", None, None),
        ("valence,length,N,Ortho_N,count", "valence", None, "N"),
        ("ratings,median,Number of letters", "ratings", None, None),
        ("sd", "sd", None, None),
    ],
)
def test_columns_that_accompany_a_norm(header, norms, sds, counts):
    table = table_of(header.split(","))
    ratings = as_ratings(table)
    assert ",".join(ratings.means) == norms
    assert all(name in ratings.roles for name in header.split(","))
    first = ratings.means.columns[0]
    for found, column in [(ratings.sds, sds), (ratings.counts, counts)]:
        assert found[first].tolist() == table[column].tolist() if column else first not in found


def test_a_named_column_is_a_norm_and_keeps_its_sds():
    table = table_of(["v", "v_sd", "a", "a_sd"])
    ratings = as_ratings(table, columns=["a_sd", "v"])
    assert (list(ratings.means), list(ratings.sds)) == (["a_sd", "v"], ["v"])
    assert as_ratings(table).roles == "Words: word; norms: v, a; SDs: v_sd, a_sd."


@pytest.fixture
def anew(tmp_path):
    rows = "".join(f"{'w' * n},{n},0.{n},{10 - n},1.{n},{n}.5,2.{n}\n" for n in range(1, 9))
    (tmp_path / "anew.csv").write_text("Word,ValMn,ValSd,AroMn,AroSD,DomMN,DomSD\n" + rows)
    return tmp_path / "anew.csv"


@pytest.mark.parametrize(
    "change",
    [
        lambda f: f,
        lambda f: f["valence"],
        lambda f: f[["dominance", "valence"]].iloc[::-2],
        lambda f: f.query("arousal > 4").sort_values("arousal"),
        lambda f: f.dropna().reset_index(),
        lambda f: f.astype("float32"),
        lambda f: f.where(f > 3),
        lambda f: f.assign(arousal=f["arousal"] * 2, mine=1.5),
        lambda f: f.rename(columns={"valence": "pleasure"}),
        lambda f: pd.concat([f[:3], f[5:]]),
        lambda f: pickle.loads(pickle.dumps(f)),
    ],
)
def test_a_frame_remembers_its_file(anew, change):
    whole, ratings = as_ratings(anew), as_ratings(change(read_ratings(anew)))
    norm = "valence" if "valence" in ratings.means else "pleasure"
    assert ratings.scales[norm] == (1, 9)
    assert ratings.sds[norm].equals(whole.sds["valence"][ratings.means.index])
    assert (ratings.name, ratings.citation, ratings.language) == ("ANEW", whole.citation, "en")


def in_place(frame):
    frame.iloc[:, 0] /= 2
    return frame


@pytest.mark.parametrize(
    "change",
    [
        lambda f: 10 - f,
        lambda f: (f - f.mean()) / f.std(),
        lambda f: f.assign(valence=f["arousal"]),
        lambda f: f.set_axis(f.index[::-1]),
        in_place,
    ],
)
def test_changed_values_lose_the_scale_and_sds(anew, change):
    ratings = as_ratings(change(read_ratings(anew)))
    assert "valence" not in ratings.scales
    assert "valence" not in ratings.sds


def test_an_unknown_tables_sds_follow_its_means(tmp_path):
    table_of(["v", "v_sd", "v_n"]).to_csv(tmp_path / "r.csv")
    frame, whole = read_ratings(tmp_path / "r.csv"), as_ratings(tmp_path / "r.csv")
    assert list(frame) == ["v", "v_sd", "v_n"]
    for same in (frame, frame[["v"]], read_ratings(tmp_path / "r.csv", columns="v")):
        assert as_ratings(same).sds.equals(whole.sds)
        assert as_ratings(same).counts.equals(whole.counts)
    for changed in (frame.assign(v=frame["v"] * 2), frame + 1):
        assert list(as_ratings(changed).means) == ["v"]
        assert list(as_ratings(changed).sds) == []


def test_the_frame_is_an_ordinary_one(anew, tmp_path):
    frame, other = read_ratings(anew), read_ratings("glasgow", columns="concreteness")
    assert type(frame) is pd.DataFrame
    assert pd.concat([frame, other], axis=1).shape == (4690, 4)
    assert frame.join(other).shape == (8, 4)
    frame.to_parquet(tmp_path / "r.parquet")
    assert as_ratings(pd.read_parquet(tmp_path / "r.parquet")).means.equals(frame)
    assert frame.head().attrs["affectcore"] is frame.attrs["affectcore"]


@pytest.mark.parametrize("columns", [None, ["V.Mean"]])
def test_a_folder_with_finished_norms_is_not_read_as_raw_ratings(tmp_path, columns):
    (tmp_path / "norms.csv").write_text("word,V.Mean,V.SD\njoy,8.2,1.1\nwoe,2.4,1.5\n")
    with pytest.raises(InputError, match=r"Name the file instead: .*norms\.csv"):
        as_ratings(tmp_path, columns)


def test_the_import_loads_nothing_that_only_raw_ratings_need():
    program = "import sys, affectcore.ratings; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {"scipy", "sklearn", "affectcore.ratings.aggregation"}.isdisjoint(loaded)
