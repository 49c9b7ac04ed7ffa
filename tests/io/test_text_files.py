import gzip

import pytest

from affectcore import InputError, Notice
from affectcore.io import decoding, read_text
from affectcore.ratings import read_words

WORDS = ["joy", "null", "café", "ice cream", "well, well", "911", "apollo 11"]
LINES = "\n".join(WORDS) + "\n"
QUOTED = "".join(f'"{word}"\n' for word in WORDS)


@pytest.fixture(autouse=True)
def short_blocks(monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 1 << 18)


@pytest.mark.filterwarnings("ignore::affectcore.Notice")
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("w.txt", LINES),
        ("w.txt", LINES.replace("\n", " \r\n\r\n").encode("utf-8-sig")),
        ("w.txt", LINES.replace("\n", "\r").encode("utf-16")),
        ("w.txt", LINES.encode("cp1252")),
        ("w.txt", LINES.replace("é", "e\u0301")),
        ("w.txt.gz", gzip.compress(LINES.encode())),
        ("w.txt", f"```\n{LINES}```\n"),
        ("w.txt", QUOTED),
        ("w.txt", QUOTED.replace("\n", ", ")),
        ("w.txt", LINES.replace("\n", "\t12\n")),
        ("w.txt", "Word\tClass\n" + LINES.replace("\n", "\tnoun\n")),
        ("w.csv", LINES),
        ("w.csv", "word\n" + QUOTED),
        ("w.csv", "Stimuli for study 2\n\nWords\n" + LINES),
        ("w.csv", "# Exported today\nword\n" + LINES),
        ("w.csv", "word,\n" + QUOTED.replace("\n", ",\n")),
        ("w.csv", '"","x"\n' + "".join(f'"{n}","{word}"\n' for n, word in enumerate(WORDS, 1))),
        ("w.csv", "list;word\n" + "".join(f"A;{word}\n" for word in WORDS)),
    ],
    ids=lambda value: value if value[:2] == "w." else "",
)
def test_word_lists_as_people_save_them(tmp_path, name, content):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    assert read_words(tmp_path / name) == WORDS


@pytest.mark.filterwarnings("ignore::affectcore.Notice")
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("word\njoy\njoy\n", ["word", "joy", "joy"]),
        ("well, well", ["well, well"]),
        ('"\n,\n:)\n#tag\n', ['"', ",", ":)", "#tag"]),
        ("joy, calm, sad\nice cream, tea\n", ["joy", "calm", "sad", "ice cream", "tea"]),
        ("the 120\nof 80\nand 75\n", ["the", "of", "and"]),
        ("joy woe tea mud art fun", ["joy", "woe", "tea", "mud", "art", "fun"]),
        ("kick the bucket", ["kick the bucket"]),
    ],
)
def test_plain_lists(tmp_path, text, words):
    (tmp_path / "w.txt").write_text(text)
    assert read_words(tmp_path / "w.txt") == words


def test_an_empty_list_is_refused(tmp_path):
    (tmp_path / "w.txt").write_text("\n \n")
    with pytest.raises(InputError, match="empty"):
        read_words(tmp_path / "w.txt")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("shift", range(3))
def test_characters_may_straddle_chunks(tmp_path, encoding, shift):
    text = "a" * shift + "喜び😀" * 150_000 + "\n"
    (tmp_path / "t.txt").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "t.txt") == text


def test_the_first_accent_may_come_late(tmp_path):
    text = "a plain line\n" * 100_000 + "a naïve café\n"
    (tmp_path / "t.txt").write_bytes(text.encode("cp1252"))
    with pytest.warns(Notice, match="Windows-1252"):
        assert read_text(tmp_path / "t.txt") == text


def test_a_late_bad_byte_is_named_by_its_line(tmp_path):
    (tmp_path / "t.txt").write_bytes("a café line\n".encode() * 100_000 + b"caf\xe9\n")
    with pytest.raises(InputError, match=r"line 100001.*encoding="):
        read_text(tmp_path / "t.txt")
