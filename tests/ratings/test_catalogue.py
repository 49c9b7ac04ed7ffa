import hashlib
import io
import socket
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pandas as pd
import pytest

from affectcore import InputError, Notice, read_ratings
from affectcore.ratings import CATALOGUE, as_ratings, as_word_table, catalogue, read_words

pytestmark = pytest.mark.filterwarnings("ignore::affectcore.Notice")

# Invented values under the published header.
WARRINER = (
    ",Word,V.Mean.Sum,V.SD.Sum,V.Rat.Sum,A.Mean.Sum,A.SD.Sum,A.Rat.Sum,"
    "D.Mean.Sum,D.SD.Sum,D.Rat.Sum,V.Mean.F\n"
    "1,joy,8,1,20,6,2,21,7,1.5,22,8.5\n2,null,4,1.25,19,3,2.5,18,5,1.75,17,4.5\n"
)


def test_the_embedded_norms():
    ratings = as_ratings("glasgow")
    assert ratings.means.shape == (4682, 9)
    assert ratings.means.loc["abbey", ["valence", "arousal"]].tolist() == [5.781, 3.125]
    assert not ratings.means.index.str.contains("(", regex=False).any()
    assert (ratings.scales["valence"], ratings.scales["concreteness"]) == ((1, 9), (1, 7))
    assert (ratings.language, ratings.citation[:5]) == ("en", "Scott")
    assert list(read_ratings("Glasgow", columns=["CNC_M", "valence"])) == [
        "concreteness",
        "valence",
    ]
    assert "CC BY 4.0" in CATALOGUE["glasgow"].embedded.with_name("NOTICE.md").read_text()


def test_a_file_is_known_by_its_header(tmp_path):
    (path := tmp_path / "any.csv").write_text(WARRINER.lower().replace(",", ";"))
    ratings = as_ratings(path)
    assert ratings.means.loc["joy"].to_dict() == {"valence": 8, "arousal": 6, "dominance": 7}
    assert ratings.sds.loc["null"].tolist() == [1.25, 2.5, 1.75]
    assert ratings.counts.loc["null"].tolist() == [19, 18, 17]
    picked = read_ratings(path, columns=["A.Mean.Sum", "valence", "v.mean.f"])
    assert picked.loc["joy"].to_dict() == {"arousal": 6, "valence": 8, "v.mean.f": 8.5}
    assert list(as_ratings(read_ratings(path), columns=["D.Mean.Sum"]).means) == ["dominance"]


def test_tidied_headings_are_known_too(tmp_path):
    (path := tmp_path / "any.csv").write_text(WARRINER.replace(".Sum", "_sum").replace("V.", "v "))
    assert as_ratings(path).sds["valence"].tolist() == [1, 1.25]


def test_translations_are_not_in_the_published_language(tmp_path):
    (path := tmp_path / "any.csv").write_text(WARRINER.replace("Word", "German"))
    assert as_word_table(path).language is None


def test_a_rescaled_file_loses_the_published_scale(tmp_path):
    (path := tmp_path / "any.csv").write_text(WARRINER.replace("null,4", "null,-1"))
    with pytest.warns(Notice, match="'valence'.*off the published scale"):
        assert list(as_ratings(path).scales) == ["arousal", "dominance"]


def test_a_file_outranks_a_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "glasgow").write_text("word,mine\njoy,1\n")
    assert list(read_ratings("glasgow")) == ["mine"]


@pytest.fixture
def publisher(monkeypatch):
    """A server on loopback that stands in for Warriner's publisher."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as members:
        members.writestr("BRM-emot-submit.csv", WARRINER)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests += 1
            self.send_response(server.status)
            self.end_headers()
            self.wfile.write(server.content)

        def log_message(self, *_):
            pass

    def move_to(port):
        known = CATALOGUE["warriner"]
        download = known.download._replace(
            url=f"http://127.0.0.1:{port}/norms.zip",
            sha256=hashlib.sha256(archive.getvalue()).hexdigest(),
        )
        monkeypatch.setitem(CATALOGUE, "warriner", replace(known, download=download))

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.status, server.content = 0, 200, archive.getvalue()
        server.move_to = move_to
        move_to(server.server_port)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_download_happens_once(publisher, capfd):
    for _ in range(2):
        assert read_ratings("warriner")["valence"].to_dict() == {"joy": 8, "null": 4}
    assert publisher.requests == 1
    assert capfd.readouterr() == ("", "")


def test_a_wrong_download_is_not_kept(publisher):
    good, publisher.content = publisher.content, b"<html>Sign in</html>"
    with pytest.raises(InputError, match=r"checksum.*norms\.zip.*pass that file"):
        read_ratings("warriner")
    publisher.content = good
    assert len(read_ratings("warriner")) == 2


def test_a_missing_download_gives_its_address(publisher):
    publisher.status = 404
    with pytest.raises(InputError, match=r"404.*norms\.zip.*pass that file"):
        read_ratings("warriner")


def test_offline(publisher):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        publisher.move_to(deaf.getsockname()[1])
        with pytest.raises(InputError, match=r"offline.*http://127.*norms\.zip.*pass that file"):
            read_ratings("warriner")


def test_a_set_without_an_address():
    with pytest.raises(InputError, match="pass its path"):
        read_ratings("anew")


PUBLISHED = [
    ("norms/warriner-2013.csv", 13_915, "aardvark", "valence", "V.Mean.Sum", 6.26, 2.21, 19),
    ("norms/brysbaert-2014.txt", 39_954, "tush", "concreteness", "Conc.M", 4.45, 1.01, 22),
    ("norms/brysbaert-2014.xlsx", 39_954, "tush", "concreteness", "Conc.M", 4.45, 1.01, 22),
    ("norms/stadthagen-2017.csv", 14_031, "ábaco", "arousal", "ArousalMean", 4.78, 1.52, 18),
    ("norms/moors-2013.csv", 4299, "aal", "dominance", "M P", 3.44, 1.12, 57),
    ("norms/glasgow-2019.csv", 5553, "abbey", "valence", "VAL_M", 5.781, 1.268, 32),
    ("norms/anew-1999.txt", 1034, "abduction", "arousal", "AroMn", 5.53, 2.43, None),
]


@pytest.mark.parametrize("facts", PUBLISHED, ids=lambda facts: facts[0])
def test_published_files_with_and_without_the_catalogue(public_data, monkeypatch, facts):
    file, rows, word, tidy, original, mean, sd, count = facts
    known = as_ratings(public_data / file)
    assert set(known.scales) >= {tidy}
    assert count is None or known.counts.loc[word, tidy] == count
    assert not known.means.index.str.endswith("*").any()
    monkeypatch.setattr(catalogue, "CATALOGUE", {})
    for ratings, norm in [(known, tidy), (as_ratings(public_data / file), original)]:
        assert len(ratings.means) == rows
        assert (ratings.means.loc[word, norm], ratings.sds.loc[word, norm]) == (mean, sd)


@pytest.mark.parametrize(
    ("file", "rows", "word", "column", "value"),
    [
        ("norms/mrc-concreteness.csv", 4295, "zoology", "CNC", 356),
        ("norms/vader-2014.txt", 7506, "%)", "col1", -0.4),
        ("norms/polish-anew.csv", 1586, "aborcja", "Arousal all_Mean", 6.35),
        ("lexical/blp-rt.tsv", 28_515, "skirl", "lexical decision time", 404.5),
        ("lexical/elp-items.csv.gz", 40_481, "a", "SUBTLWF", 20_415.27),
    ],
)
def test_other_public_files(public_data, file, rows, word, column, value):
    means = read_ratings(public_data / file)
    assert (len(means), means.loc[word, column]) == (rows, value)


def test_the_embedded_means_equal_the_published_ones(public_data):
    published = read_ratings(public_data / "norms/glasgow-2019.csv")
    plain = published[~published.index.str.contains("(", regex=False)]
    pd.testing.assert_frame_equal(read_ratings("glasgow"), plain)


def test_a_published_file_as_a_word_list_loses_its_footnote_marks(tmp_path):
    columns = [f"{n}Mean,{n}SD,%{n}Raters" for n in ("Valence", "Arousal")]
    rows = [f"{word},5.1,1.2,100,4.1,1.3,95" for word in ("ala*", "sol")]
    (tmp_path / "es.csv").write_text("\n".join([",".join(["Word", *columns]), *rows]))
    assert read_words(tmp_path / "es.csv") == ["ala", "sol"]
