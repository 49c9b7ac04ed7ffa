"""Builds words/data/wordnet.parquet: `python -m bench.wordnet [FOLDER]`.

FOLDER holds WordNet 3.0's database, as Debian's wordnet-base installs it in /usr/share/wordnet.
"""

import re
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from affectcore.words.wordnet import FILE

PARTS = {"noun": "noun", "verb": "verb", "adj": "adjective", "adv": "adverb"}
# A sense key gives its part of speech as a digit; 5 is an adjective satellite.
KEY_PARTS = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}
SENSES = 3


class Sense(NamedTuple):
    count: int
    number: int
    part: str
    written: str
    is_instance: bool
    gloss: str


def records(path: Path) -> list[str]:
    """A file's lines, without the licence at its top."""
    return [line for line in path.read_text().splitlines() if not line.startswith(" ")]


def short(gloss: str) -> str:
    """The first clause, without the examples."""
    return re.split(r';|[:,]?\s+(?:e\.g\.,? )?"(?=[^"]*"\s*(?:;|-|$))', gloss)[0].strip()


def senses_by_word(folder: Path) -> dict[str, list[Sense]]:
    counts: Counter[tuple[str, str, int]] = Counter()
    for key, number, count in map(str.split, records(folder / "cntlist.rev")):
        word, _, place = key.partition("%")
        counts[word, KEY_PARTS[place[0]], int(number)] += int(count)
    senses = defaultdict(list)
    for part in PARTS:
        synsets = {line[:8]: line for line in records(folder / f"data.{part}")}
        for word, _, size, *rest in map(str.split, records(folder / f"index.{part}")):
            for number, offset in enumerate(rest[-int(size) :], start=1):
                head, _, gloss = synsets[offset].partition("| ")
                fields = head.split()
                members = [m.partition("(")[0] for m in fields[4 : 4 + 2 * int(fields[3], 16) : 2]]
                written = max(member for member in members if member.lower() == word)
                count = counts[word, part, number]
                senses[word].append(
                    Sense(count, number, part, written, "@i" in fields, short(gloss))
                )
    return senses


def entry(word: str, senses: list[Sense]) -> dict[str, object]:
    ranked = sorted(senses, key=lambda s: (-s.count, not s.written.islower(), s.number))
    # An untagged sense counts for a little, so that the part with more senses wins a tie.
    weights: Counter[str] = Counter()
    for sense in ranked:
        weights[sense.part] += 10 * sense.count + 1
    glosses = dict.fromkeys(sense.gloss for sense in ranked if sense.gloss)
    return {
        "word": word.replace("_", " "),
        "capitals": None if ranked[0].written == word else ranked[0].written.replace("_", " "),
        "is_name": ranked[0].is_instance and ranked[0].written != word,
        **{name: weights[part] for part, name in PARTS.items()},
        "definition": "; ".join(list(glosses)[:SENSES]),
    }


def main() -> None:
    folder = Path(sys.argv[1] if sys.argv[1:] else "/usr/share/wordnet")
    entries = [entry(*item) for item in sorted(senses_by_word(folder).items())]
    table = pa.Table.from_pylist(entries)
    lengths = dict.fromkeys(["capitals", "definition"], "DELTA_LENGTH_BYTE_ARRAY")
    pq.write_table(
        table,
        FILE,
        compression="zstd",
        compression_level=19,
        data_page_size=1 << 26,  # One page, so that synonyms' shared glosses are stored once.
        max_rows_per_page=len(table),
        use_dictionary=list(PARTS.values()),
        column_encoding={"word": "DELTA_BYTE_ARRAY", **lengths},
    )
    print(f"{len(table):,} words in {FILE.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
