"""The C++ tokeniser and scorer against a plain Python statement of the same rules."""

import html
import math
import random
import re
import unicodedata
from itertools import groupby, product, takewhile

import pandas as pd
import pyarrow as pa
import pytest

import affectcore as ac
from affectcore._core.text import Kind
from affectcore.text import english
from affectcore.text.characters import describe

JOINS, ENDS_PHRASE, ENDS_CLAUSE = range(3)
NAME = r"[a-z0-9]++(?:[._+-][a-z0-9]++)*+"
FLAGS = re.ASCII | re.IGNORECASE

_SPELLINGS = """
    good Bad GREAT dog dog's it's o'clock l'amour amour don't not never but ice cream cone
    www com ly http d p 3 42 amp fifteen_letters sixteenlettersss seventeenletterss fifteenletterss
    café CAFE\u0301 straße STRASSE ﬁne 𝐠𝐨𝐨𝐝 ΛΌΓΟΣ λόγος хорошо превосходнейший 좋다 好
    e\u0323\u0302 e\u0302\u0323 ệ go\u00adod goooood GOOod baaadd cafééé 1000 only
"""
WORDS = [*_SPELLINGS.split(), "x" * 70, "y" * 255, "z" * 256]
SIGNS = [
    *[" "] * 30,
    *"\n\t\0.,!?;:-_'’\"@#&/()*=<+…—\u00a0\u200b\u200d\ufe0f\u0301😀❤™",
    *[". ", ", ", "...", "://", ":)", ":-(", ":D", "<3", "&amp;", ".com", ".ly/", "www.", " - "],
    *["&#39;", "&rsquo;", "&#x41;", "&eacute;", "<b>", "</i>", "<br />", "\n\n", " \r\n "],
]
PHRASES = ["ice cream", "ice-cream cone", "not bad", "dog's good dog", "good good good good"]


def kind(text, at):
    return describe(ord(text[at]))[0] if at < len(text) else Kind.space


def run_of(text, at, wanted):
    return at + len(list(takewhile(wanted, range(at, len(text)))))


def name_at(text, at):
    name = re.compile(NAME, FLAGS).match(text, at)
    return name[0].lower() if name and len(name[0]) <= 64 else ""


def address_end(text, at):
    name = name_at(text, at)
    end, space = at + len(name), run_of(text, at, lambda i: kind(text, i) != Kind.space)
    if re.match(r"www\.[a-z0-9]", text[at:], FLAGS) or (name.isalnum() and text[end:][:3] == "://"):
        return space
    if text[end:][:1] == "@" and re.search(r"\.\w+$", (host := name_at(text, end + 1)), FLAGS):
        return end + 1 + len(host) if "_" not in host.rpartition(".")[2] else at
    if re.search(r"\.(com|org|net|edu|gov)$", name):
        return space if text[end:][:1] == "/" else end
    return space if re.search(r"\.[a-z0-9]{2}$", name) and text[end:][:1] == "/" else at


def skipped_end(text, at, clean):
    if re.match("[a-z0-9]", text[at], FLAGS):
        return address_end(text, at)
    if text[at] in ("@#" if clean else "@"):
        in_name = (Kind.letter, Kind.mark)
        end = run_of(text, at + 1, lambda i: kind(text, i) in in_name or text[i] == "_")
        return end if end > at + 1 else at
    return at


def without_html(text):
    text = re.sub(r"&(?:amp;)*+(#?\w+;)?", lambda m: entity("&" + (m[1] or "")), text)
    text = re.sub(r"</?[bi]>", "", text)
    tag = r"</?[a-z][a-z0-9:-]*+(?:[ \t\r\n/]*|[ \t\r\n][^<>]*=[^<>]*)>"
    return re.sub(tag, "\n\n", text, flags=FLAGS)


def entity(text):
    return html.unescape(text) if text[1:] in html.entities.html5 or "#" in text else text


def symbol_at(text, at):
    if face := re.match(r"[:;=][-'^]?+[()\[\]]", text[at:]):
        return face[0]
    face = re.match(r"<3|[:;=][-'^]?+[dpos/\\|*]", text[at:], FLAGS)
    if face and kind(text, at + len(face[0])) not in (Kind.letter, Kind.mark):
        return face[0].lower()
    return text[at] if kind(text, at) == Kind.symbol else ""


def word_end(text, at):
    def inside(i):
        between = kind(text, i) == Kind.apostrophe and kind(text, i + 1) == Kind.letter
        return between or kind(text, i) in (Kind.letter, Kind.mark, Kind.invisible)

    return run_of(text, at, inside)


def fold(word):
    visible = "".join(c for c in word if kind(c, 0) != Kind.invisible).replace("’", "'")
    parts = re.split("[ßẞ]", unicodedata.normalize("NFKD", visible))
    return "ß".join(unicodedata.normalize("NFKD", part.casefold()) for part in parts)


def gap_at(text, at):
    """What a character that is in no token stands for."""
    if text[at] == "\n":
        after = run_of(text, at + 1, lambda i: kind(text, i) == Kind.space)
        return ENDS_CLAUSE if "\n" in text[at + 1 : after] or text[after:][:1].isupper() else JOINS
    if kind(text, at) in (Kind.space, Kind.invisible, Kind.mark):
        return JOINS
    is_dash = text[at] == "-" and kind(text, at + 1) != Kind.letter
    return ENDS_CLAUSE if is_dash or kind(text, at) == Kind.stop else ENDS_PHRASE


def tokenise(text, clean=False):
    """Each token as (text, gap before it, whether it is a symbol)."""
    at, gap, text = 0, JOINS, without_html(text)
    while at < len(text):
        if (end := skipped_end(text, at, clean)) > at:
            at, gap = end, max(gap, ENDS_PHRASE)
        elif symbol := symbol_at(text, at):
            if not clean:
                yield symbol, ENDS_CLAUSE, True
            at, gap = at + len(symbol), ENDS_CLAUSE
        elif kind(text, at) == Kind.letter:
            end = word_end(text, at)
            word = fold(text[at:end])
            yield word if len(word.encode()) <= 255 else "", gap, False
            hyphenated = kind(text, end) == Kind.hyphen and kind(text, end + 1) == Kind.letter
            at, gap = end + hyphenated, JOINS
        else:
            at, gap = at + 1, max(gap, gap_at(text, at))


def stem(word):
    before, apostrophe, after = word.rpartition("'")
    return before if after == "s" else after if apostrophe and len(after.encode()) >= 3 else word


def respellings(word):
    yield word.replace("ß", "ss")
    letters = re.findall(r".[\u0300-\u036f]*", word)
    runs = [(letter, len(list(run))) for letter, run in groupby(letters)]
    sizes = [[2, 1] if size > 2 and not letter[0].isdigit() else [size] for letter, size in runs]
    if len(runs) > 1 and sum(len(choice) - 1 for choice in sizes) <= 3:
        for chosen in product(*sizes[::-1]):
            yield "".join(run[0] * size for run, size in zip(runs, chosen[::-1], strict=True))


def reference(text, entries, negation, neutral, clean_tweets):
    negators = {(word,) for word in english.NEGATORS} if negation else set()
    closers = {tuple(words.split()) for words in english.CLOSERS} if negation else set()
    swiss = {(key[0].replace("ß", "ss"),): entries[key] for key in entries if len(key) == 1}
    entries = swiss | entries
    known = entries.keys() | negators | closers
    tokens = [t for t in tokenise(text, clean_tweets) if not t[2] or (t[0],) in entries]
    values, seen, reach = [], 0, 0
    while tokens:
        joined = [tokens[0], *takewhile(lambda token: token[1] == JOINS, tokens[1:16])]
        phrases = [tuple(t[0] for t in joined[:size]) for size in range(len(joined), 0, -1)]
        others = [(word,) for word in (stem(tokens[0][0]), *respellings(tokens[0][0]))]
        match = next((phrase for phrase in phrases + others if phrase in known), ("?",))
        if tokens[0][1] == ENDS_CLAUSE or match in closers:
            reach = 0
        value = entries.get(match)
        if value and match not in negators and not (neutral and neutral[0] < value < neutral[1]):
            values.append(min(10 - value, 7.5 - value / 2) if reach else value)
        reach = 3 if match in negators else max(reach - 1, 0)
        tokens, seen = tokens[len(match) :], seen + 1
    return sum(values) / len(values) if values else math.nan, seen, len(values)


@pytest.mark.parametrize("seed", range(24))
def test_random_texts_score_as_in_the_reference(seed):
    rng = random.Random(seed)
    spellings = [*WORDS[:-1], *PHRASES, ":)", ":d", "<3", "😀", "❤\ufe0f"]
    keys = {tuple(token[0] for token in tokenise(word)): word for word in spellings}
    entries = {key: rng.uniform(1, 9) for key in keys if rng.random() < 0.7}
    options = {
        "negation": seed % 2 == 1,
        "neutral": (4, 6) if seed % 3 == 1 else None,
        "clean_tweets": seed % 4 == 2,
    }
    # Long runs of few words cross the blocks in which bytes and tokens are handled.
    texts = [" ".join(rng.choices(["ice", "cream", "cone", "good", "not", "bad"], k=700))]
    for size in rng.choices([0, 1, 2, 5, 12, 40], k=100):
        words = rng.choice([WORDS, WORDS[:24]])
        pieces = (
            rng.choice(words) + "".join(rng.choices(SIGNS, k=rng.choice([0, 1, 1, 1, 2])))
            for _ in range(size)
        )
        texts.append("".join(pieces))

    scorer = ac.TextScorer(
        {keys[key]: value for key, value in entries.items()},
        midpoint=5,
        lemmas=False,
        language="en",
        **options,
    )
    scores = scorer.score(pa.array(texts) if seed < 12 else texts)
    for text, found in zip(texts, scores.iloc[:, :3].itertuples(index=False), strict=True):
        assert tuple(found) == pytest.approx(reference(text, entries, **options), nan_ok=True), text


def test_every_letter_matches_in_any_case_and_normal_form():
    letters = [c for c in map(chr, [*range(0x3000), *range(0xAC00, 0xAD00)]) if c.isalpha()]
    letters = [c for c in letters if fold(c).isalpha() or unicodedata.normalize("NFD", c) != c]
    words = list({fold("a" + c): "a" + c for c in letters if c not in "ʼŉı"}.values())
    values = pd.Series(range(len(words)), index=words, name="norm", dtype=float)
    scorer = ac.TextScorer(values)
    for change in (str.casefold, str.upper, lambda word: unicodedata.normalize("NFD", word)):
        wanted = values[[fold(change(word)) == fold(word) for word in words]]
        assert len(wanted) > 0.99 * len(words)
        assert scorer.score(map(change, wanted.index))["norm"].tolist() == wanted.tolist()


def test_every_instruction_set(rerun_on_lower_instruction_set):
    rerun_on_lower_instruction_set("random_texts and (11 or 13)")
