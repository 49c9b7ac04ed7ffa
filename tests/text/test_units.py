import io
from pathlib import Path

import pandas as pd
import pytest

from affectcore.text.sentences import sentences_of

FAULTS = Path(__file__).parent / "faults"


@pytest.fixture
def scored(command):
    def run(texts, *options):
        result = command("score", FAULTS / "lex.csv", texts, "--negation", *options)
        return pd.read_csv(io.StringIO(result.stdout)), result.stderr

    return run


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. J. Smith, e.g. from the U.S. was here.", "So was I.", "It cost 3.5 pounds... or so."],
        ["‘Oh dear!’ said Alice.", "“Why?”", "Nobody knew"],
        ["it was fine .", "well . . .", "then what ?"],
        ["好。", "坏！"],
    ],
)
def test_sentences(sentences):
    assert sentences_of(" ".join(sentences)) == sentences
    assert sentences_of("\n".join(sentences)) == sentences


@pytest.mark.parametrize(
    ("name", "looks", "place", "starts", "scores"),
    [
        ("wrapped.txt", "wrapped text", "line", [1, 4], [-3, 0]),
        ("subtitles.srt", "subtitles", "start", ["00:00:01.000", "00:00:03.000"], [-3, -3]),
    ],
)
def test_paragraphs_join_lines_and_a_notice_suggests_them(
    scored, name, looks, place, starts, scores
):
    assert f"looks like {looks}" in scored(FAULTS / name)[1]
    assert "looks like " + looks not in scored(FAULTS / name, "--unit", "line")[1]
    table, _ = scored(FAULTS / name, "--unit", "paragraph")
    assert table["paragraph"].tolist() == [1, 2]
    assert (table[place].tolist(), table["valence"].tolist()) == (starts, scores)


def test_separate_texts_are_not_taken_as_wrapped(scored):
    assert "wrapped" not in scored(FAULTS / "negated_emoticon.txt")[1]


def test_a_sentence_runs_on_through_subtitles(scored, tmp_path):
    cues = ["<v Ann>This is not", "{\\an8}<i>tasty.</i> Soup?", "Enjoy!"]
    blocks = [f"00:0{n}.000 --> 00:0{n}.900 align:start\n{cue}\n" for n, cue in enumerate(cues)]
    (tmp_path / "a.vtt").write_text("\n".join(["WEBVTT\n", *blocks]))
    table, _ = scored(tmp_path / "a.vtt", "--unit", "sentence")
    assert table["text"].tolist() == ["This is not tasty.", "Soup?", "Enjoy!"]
    assert table["start"].tolist() == ["00:00.000", "00:00.000", "00:02.000"]


def test_the_parts_of_a_cell_keep_its_other_columns(scored, tmp_path):
    (tmp_path / "a.csv").write_text('id,text,age\n7,"Not\ntasty. Enjoy!",30\n8,,31\n')
    table, _ = scored(tmp_path / "a.csv", "--unit", "sentence")
    assert table.iloc[:, :5].astype(object).fillna("").to_numpy().tolist() == [
        [7, 1, "Not tasty.", 30, -3],
        [7, 2, "Enjoy!", 30, 2],
        [8, 1, "", 31, ""],
    ]


def test_an_unknown_unit_is_refused(command):
    result = command("score", FAULTS / "lex.csv", FAULTS / "wrapped.txt", "--unit", "page")
    assert "'page' is not a unit" in result.stderr
