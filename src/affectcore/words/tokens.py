"""wordfreq's case-folded tokens, and the frequency of anything that is made of them."""

import gzip
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from affectcore.words.cache import cached

#: The languages in which one character is a syllable or a word.
SYLLABIC = ("ja", "ko", "zh")
_JOINERS = "'-·\u200c\u200d"
# A lone letter is a word ("a", "y") if it is one token in a thousand; the rest are initials.
_LONE_LETTER_FREQUENCY = 1e-3
_LONGEST_TOKEN, _LONGEST_RUN = 20, 100


@cache
def frequency_list(code: str, size: str = "best") -> dict[str, float]:
    """Each token's share of running text, most frequent first. The "small" list is shorter."""
    import msgpack

    def unpacked() -> bytes:  # Importing wordfreq takes longer than reading this copy.
        import wordfreq

        return bytes(msgpack.packb(wordfreq.get_frequency_dict(code, size)))

    listed: dict[str, float] = msgpack.unpackb(cached(f"frequencies-{code}-{size}", unpacked))
    return listed


def _is_spelled(token: str) -> bool:
    return token.isalpha() or (
        token[0].isalpha()
        and all(unicodedata.category(char)[0] in "LM" or char in _JOINERS for char in token)
    )


def real_words(code: str) -> Iterator[str]:
    """The tokens without numbers, symbols and stray letters, most frequent first."""
    for token, frequency in frequency_list(code).items():
        stray = len(token) == 1 and code not in SYLLABIC and frequency < _LONE_LETTER_FREQUENCY
        if not stray and _is_spelled(token):
            yield token


def divided(run: str, frequencies: Mapping[str, float]) -> list[str]:
    """The likeliest division of unspaced text into tokens; the text itself if there is none."""
    best: list[tuple[float, list[str]]] = [(1.0, [])]
    for end in range(1, len(run) + 1 if len(run) <= _LONGEST_RUN else 0):
        starts = range(max(end - _LONGEST_TOKEN, 0), end)
        chance, start = max(
            (best[s][0] * frequencies.get(run[s:end].lower(), 0), s) for s in starts
        )
        best.append((chance, [*best[start][1], run[start:end]]))
    chance, tokens = best[-1]
    return tokens if chance and tokens else [run]


@cache
def _simplified() -> dict[int, str]:
    """wordfreq's own table. Its module for Chinese cannot be imported without jieba."""
    import msgpack
    from wordfreq import DATA_PATH

    packed = gzip.decompress((DATA_PATH / "_chinese_mapping.msgpack.gz").read_bytes())
    return dict(msgpack.unpackb(packed, strict_map_key=False))


def _of_parts(spelling: str, code: str) -> float:
    """wordfreq's rule for a phrase, without its rounding."""
    from wordfreq import INFERRED_SPACE_FACTOR
    from wordfreq.numbers import digit_freq, smash_numbers
    from wordfreq.tokens import lossy_tokenize, simple_tokenize

    listed = frequency_list(code)
    text = spelling.replace("_", " ")
    if code not in SYLLABIC:
        tokens = lossy_tokenize(text, code)
    else:  # wordfreq's tokenisers for these languages are 200 MB of extras.
        runs = simple_tokenize(text.translate(_simplified()) if code == "zh" else text)
        tokens = [token for run in runs for token in divided(run, listed)]
    rarity = 0.0
    for token in tokens:
        smashed = smash_numbers(token)
        share = listed.get(smashed, 0) * (1 if smashed == token else digit_freq(token))
        if not share:
            return 0
        rarity += 1 / share
    if code == "zh":
        rarity *= INFERRED_SPACE_FACTOR ** min(len(tokens) - 1, _LONGEST_RUN)
    return rarity and 1 / rarity


def _preprocessed(word: str, code: str) -> str:
    from wordfreq.preprocess import preprocess_text

    return preprocess_text(word, code).replace("’", "'")  # type: ignore[arg-type]


def as_tokens(words: Iterable[str], code: str) -> list[str]:
    """Words with the case and accents that wordfreq's list has."""
    return [
        word.lower() if word.isascii() and code != "tr" else _preprocessed(word, code)
        for word in words
    ]


def frequencies_of(spellings: Iterable[str], code: str) -> list[float]:
    """What `wordfreq.word_frequency` gives for the result of `as_tokens`, but quickly."""
    listed, is_spaced = frequency_list(code), code not in SYLLABIC
    return [
        listed.get(spelling, 0) if is_spaced and spelling.isalpha() else _of_parts(spelling, code)
        for spelling in spellings
    ]
