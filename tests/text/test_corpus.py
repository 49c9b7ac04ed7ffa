import bz2
import csv
import gzip
import io
import json
import lzma
import random

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import affectcore as ac
from affectcore.io import decoding
from affectcore.text import Corpus

pytestmark = pytest.mark.filterwarnings("ignore::affectcore.Notice")

CLEAN = 'id,text\n007,"Good café, très bon"\n008,"She said ""bad"" to us"\nNA,\n'
COLUMNS = {"id": ["007", "008", "NA"], "text": ["Good café, très bon", 'She said "bad" to us', ""]}


@pytest.fixture
def read(tmp_path):
    """The columns of a file with this content, and the name of its column of texts."""

    def columns(content, name="texts.csv", **options):
        (path := tmp_path / name).write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        corpus = Corpus(path, **options)
        return pa.concat_tables(corpus).to_pydict(), corpus.column

    return columns


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CLEAN),
        ("a.csv", CLEAN.rstrip()),
        ("a.csv", CLEAN.replace("\n", "\r\n") + "\x1a"),
        ("a.csv", CLEAN.replace("\n", "\r")),
        ("a.csv", CLEAN.encode("utf-8-sig")),
        ("a.csv", CLEAN.encode("cp1252")),
        ("a.csv", "My survey\n\nExported today,\n" + CLEAN + ",\n\n"),
        ("a.csv", CLEAN.replace("008", "id,text\n008")),
        ("a.csv", CLEAN.replace(',"', ', "')),
        ("a.CSV", 'id;text\n007;Good café, très bon\n008;She said "bad" to us\nNA;\n'),
        ("a.csv", 'sep=|\nid|text\n007|Good café, très bon\n008|She said "bad" to us\nNA|\n'),
        (
            "a.txt",
            'id\ttext\n007\tGood café, très bon\n008\tShe said "bad" to us\nNA\t\n'.encode(
                "utf-16"
            ),
        ),
        ("a.csv.gz", gzip.compress(CLEAN.encode())),
        ("a.csv.bz2", bz2.compress(CLEAN.encode())),
        ("a.xz", lzma.compress(CLEAN.encode())),
        ("a.jsonl", pd.DataFrame(COLUMNS).to_json(orient="records", lines=True)),
        ("a", pd.DataFrame(COLUMNS).to_json(orient="records", lines=True)),
        ("a.json", pd.DataFrame(COLUMNS).to_json(orient="records", indent=2)),
        ("a.parquet", pd.DataFrame(COLUMNS).to_parquet()),
        ("a.parquet.gz", gzip.compress(pd.DataFrame(COLUMNS).to_parquet())),
    ],
    ids=lambda value: value if len(value) < 15 else "",
)
def test_files_as_people_save_them(read, name, content):
    assert read(content, name) == (COLUMNS, "text")


def test_a_workbook(read):
    pd.DataFrame(COLUMNS).to_excel(content := io.BytesIO(), index=False, startrow=2)
    assert read(content.getvalue(), "a.xlsx") == (COLUMNS, "text")


@pytest.mark.parametrize("separator", ",;\t")
def test_random_tables_survive_any_block_boundary(read, monkeypatch, separator):
    rng = random.Random(0)
    signs = ["a", "é", " ", ",", ";", '"', "\n", "\r\n"]
    rows = [
        [str(n), *("".join(rng.choices(signs, k=rng.randrange(9))) for _ in "ab")]
        for n in range(150)
    ]
    csv.writer(content := io.StringIO(), delimiter=separator).writerows(
        [["id", "note", "text"], *rows]
    )
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 100)
    assert list(map(list, zip(*read(content.getvalue())[0].values(), strict=True))) == rows


def test_bare_quotes_swallow_no_rows(read, monkeypatch):
    texts = ['"Open', "plain", 'close"', '"So" good', 'a 5" screen', "end"] * 20
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 64)
    content = "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts))
    assert read(content, "a.tsv")[0]["text"] == texts


@pytest.mark.parametrize(
    ("content", "column", "texts"),
    [
        ("text\nWell, good\n\nNo, bad\n", "text", ["Well, good", "", "No, bad"]),
        ("great film\nbad film\n", "col1", ["great film", "bad film"]),
        ("story\n", "story", []),
        ("4,ann,I love it so\n0,bob,so very bad\n", "col3", ["I love it so", "so very bad"]),
        ("pos,love it\nneg,hate it\npos,so good\n", "col2", ["love it", "hate it", "so good"]),
        (
            "n,What did you think of it?\n1,It was good\n",
            "What did you think of it?",
            ["It was good"],
        ),
        (",kind,story\na,comment,It was so good\n", "story", ["It was so good"]),
        ("title,body\nA good day,It was good\n", "body", ["It was good"]),
    ],
)
def test_the_header_and_the_texts_are_found(read, content, column, texts):
    columns, found = read(content)
    assert (found, columns[found]) == (column, texts)


def test_options_override_what_is_found(read):
    assert read("a,b\nx y,z\n", column="2")[1] == read("a,b\nx y,z\n", column="B")[1] == "b"
    assert read("good\nbad\n", header=False)[0] == {"col1": ["good", "bad"]}
    assert read("id,text\n", format="lines")[0]["text"] == ["id,text"]
    assert read("text\nхорошо\n".encode("koi8-r"), encoding="koi8-r")[0]["text"] == ["хорошо"]


def test_lines_keep_their_numbers(read, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 4)
    texts = ['"good, dog', "", "a\rb\u2028c", "last"]
    assert read("\r\n".join(texts), "a.txt")[0] == {"line": [1, 2, 3, 4], "text": texts}


def test_json_keys_may_come_late_and_change_type(read, monkeypatch):
    records = [{"id": 2**62 + 1, "text": "good", "day": "2020-01-01", "n": 1, "mixed": 1}] * 3
    records.append({"text": "cut \ud83d", "n": 0.5, "mixed": "007", "user": {"id": 1}})
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 50)
    columns, _ = read("\n".join(map(json.dumps, records)), "a.jsonl")
    assert {key: values[-2:] for key, values in columns.items()} == {
        "id": [2**62 + 1, None],
        "text": ["good", "cut ?"],
        "day": ["2020-01-01", None],
        "n": [1, 0.5],
        "mixed": ["1", "007"],
        "user": [None, '{"id": 1}'],
    }


def test_a_folder(tmp_path):
    files = {
        "pos/a.txt": "très good".encode("cp1252"),
        "neg/b.txt.gz": gzip.compress(b"bad\nbad"),
        "c.txt": b"",
    }
    for name, content in {**files, ".hidden.txt": b"x", "picture.png": b"\x89"}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    with pytest.warns(ac.Notice) as notices:
        found = pa.concat_tables(Corpus(tmp_path)).to_pydict()
    assert found == {
        "file": ["c.txt", "neg/b.txt.gz", "pos/a.txt"],
        "folder": [".", "neg", "pos"],
        "text": ["", "bad\nbad", "très good"],
    }
    assert ["picture.png" in str(notices[0].message), "1252" in str(notices[1].message)] == [
        True
    ] * 2


def test_parquet_keeps_its_types(tmp_path):
    table = pa.table(
        {"id": pa.array([2**63 + 1, None], pa.uint64()), "tags": [[1], []], "text": ["a", None]}
    )
    pq.write_table(table, path := tmp_path / "a.parquet", row_group_size=1)
    assert pa.concat_tables(Corpus(path)).to_pydict() == table.to_pydict()


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", "", {}, "is empty"),
        ("a.csv", "id,text\n1,a\n2,b\n3,well, good\n", {}, "line 4: wrong number of fields"),
        ("a.csv", "one,two\nso good,so bad\n", {}, "which of 'one', 'two'"),
        ("a.csv", CLEAN, {"column": "body"}, "no column 'body'"),
        ("a.csv", CLEAN, {"format": "sav"}, "not a format"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', {}, "line 2: not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n3\n', {}, "line 2: expected a record"),
        ("a.jsonl", '{"n": 1}\n', {"column": "n"}, "not texts"),
        ("a.parquet", b"PAR1 cut", {}, "damaged Parquet"),
        ("a.txt.gz", gzip.compress(b"good\n" * 99)[:-9], {}, "truncated"),
        ("a.tar.gz", b"", {}, "Unpack"),
        ("a.txt", "x" * 3000, {}, "the limit"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_bad_files_are_named(read, monkeypatch, name, content, options, message):
    monkeypatch.setattr(decoding, "MAX_TEXT_BYTES", 2000)
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 100)
    with pytest.raises(ac.InputError, match=message):
        read(content, name, **options)


def test_a_survey_export_has_three_header_rows_and_its_consent_form_is_no_text(read):
    consent = "I have read the notes and I agree to take part in this study"
    columns, found = read(
        "StartDate,Q0,Q1\nStart Date,Consent,How was the meal?\n"
        + ",".join(['"{""ImportId"":""x""}"'] * 3)
        + f"\n2024-01-02,{consent},awful soup\n2024-01-03,{consent},it was good\n"
    )
    assert columns[found] == columns["Q1"] == ["awful soup", "it was good"]


def test_commas_and_a_likely_word_make_no_table_of_lines(read):
    texts = ["Great,review", "Awful,never again"]
    assert read("\n".join(texts), "a.txt")[0]["text"] == texts


RICH = ["so ", {"type": "bold", "text": "awful"}]
PROFILE = {"users": [{"description": "I enjoy long walks and tasty soup"}]}


@pytest.mark.parametrize(
    ("records", "column", "indent"),
    [
        ([{"text": "good"}, {"text": RICH}], None, None),
        ([{"text": "good"}, {"text": "so…", "extended_tweet": {"full_text": "so awful"}}], None, 1),
        ([{"data": {"text": t}, "includes": PROFILE} for t in ("good", RICH)], "data.text", None),
        ([{"data": [{"text": "good"}, {"text": "so awful"}], "meta": {}}], "data.text", None),
        (
            [{"name": "Our chat", "messages": [{"text": "good"}, {"text": RICH}]}],
            "messages.text",
            1,
        ),
    ],
)
def test_nested_json(read, records, column, indent):
    content = "\n".join(json.dumps(record, indent=indent) for record in records)
    columns, found = read(content, "a.json", column=column)
    assert columns[found] == ["good", "so awful"]
    for wrong in [None, column.split(".")[0]] if column else []:
        with pytest.raises(ac.InputError, match=f"'{column}'"):
            read(content, "a.json", column=wrong)


def test_a_line_is_named_rightly_after_texts_of_several_lines(read, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 1 << 12)
    with pytest.raises(ac.InputError, match="line 30002: wrong number"):
        read("id,text\n" + '1,"a\nb\nc"\n' * 10_000 + "2,well, good\n")
