"""Builds words/data/spellings.parquet: `python -m bench.spellings VECTORS WORD_LIST ...`.

It holds the English words that usually have a capital, commonest first, and then the rare words
that WordNet and simplemma lack.

Frequency lists are in lower case, and dictionaries have both *John* and *john*. A cased vector
file lists its words from the commonest down, so it tells how a word is usually written. VECTORS
is the table of spaCy's en_core_web_lg 3.8, in any format that affectcore reads. The word lists
are SCOWL's, from Debian's wamerican-huge and wbritish-huge.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import wordfreq

from affectcore import load_vectors
from affectcore.words import wordnet
from affectcore.words.dictionary import dictionary_of, lemmas_of

TOKENS = 150_000
# How many times as high in the list a capitalised spelling must be as the plain one, if that is
# no word, a word, or a common word.
NO_WORD, WORD, COMMON_WORD = 1, 3, 8
# Below these ranks, short abbreviations are arbitrary strings, and ordinary words' ranks are noise.
WELL_KNOWN, KNOWN = 20_000, 40_000
# A longer word of the dictionary owes its capital to titles, not to people or places.
LONGEST_NAME = 8
# These often have a capital as a title, or because they begin a sentence.
NO_NAMES = {"god", "lord", "north", "congrats", "ouch", "hurray", "jarhead"}
# Common slang that is too short or too often in capitals for the rules.
SLANG = "afaik bff brb btw ffs fml ftw fyi gtfo idk imho imo irl nvm ofc rofl smh stfu tbh ttyl xd"


def capitalised(vectors: str, plain_words: set[str]) -> Iterator[tuple[str, bool]]:
    ranks: dict[str, dict[str, int]] = defaultdict(dict)
    for rank, word in enumerate(load_vectors(vectors).words, start=1):
        ranks[word.lower()][word] = rank
    columns = ["word", "capitals", "is_name", *wordnet.PARTS]
    table = zip(*(wordnet.column(name).to_pylist() for name in columns), strict=True)
    entries = {word: entry for word, *entry in table}
    tokens = [token for token in wordfreq.top_n_list("en", TOKENS) if token.isalpha()]
    for token, lemma in zip(tokens, lemmas_of(tokens, "en"), strict=True):
        plain = ranks[token].pop(token, 10**6)
        if len(token) < 2 or not ranks[token] or token in NO_NAMES or token in SLANG.split():
            continue
        written, rank = min(ranks[token].items(), key=lambda item: item[1])
        entry = entries.get(token) or entries.get(lemma.lower())
        if not entry and (singular := entries.get(token.removesuffix("s"))) and singular[0]:
            entry = singular
        capitals, is_name, noun, *others = entry or (None, True, 0, 0)
        if capitals:
            if plain > (WORD if is_name and token in plain_words else NO_WORD) * rank:
                yield written, is_name
        elif entry or token in plain_words:
            needed = COMMON_WORD if noun + sum(others) >= 30 else WORD
            may_be_name = rank < KNOWN and len(token) <= LONGEST_NAME and noun >= max(others)
            if may_be_name and plain > needed * rank:
                yield written, not written.isupper()
        else:
            is_slang = not written.istitle() and plain < 2 * rank
            is_short = len(token) == 2 or (len(token) == 3 and not written.istitle())
            if plain > NO_WORD * rank and not is_slang and not (is_short and rank > WELL_KNOWN):
                yield written, True


def main() -> None:
    vectors, *lists = sys.argv[1:]
    listed = {word for path in lists for word in Path(path).read_text("utf-8").split()}
    plain_words = {word for word in listed if word.isalpha() and word.islower()}
    known = {*wordnet.column("word").to_pylist(), *dictionary_of("en")}
    # Strings of two or three letters are nearly all abbreviations.
    rare = sorted(word for word in plain_words - known if len(word) > 3)
    spellings = dict(capitalised(vectors, plain_words)) | dict.fromkeys(rare + SLANG.split(), False)
    pq.write_table(
        pa.table({"written": list(spellings), "is_name": list(spellings.values())}),
        wordnet.SPELLINGS,
        compression="zstd",
        compression_level=19,
        use_dictionary=False,
        column_encoding={"written": "DELTA_BYTE_ARRAY"},
    )
    print(f"{len(spellings):,} words in {wordnet.SPELLINGS.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
