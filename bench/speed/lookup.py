"""Looking words up as a whole command, and telling the kinds of a vector file's words."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from unittest.mock import patch

import numpy as np
import simplemma
import wordfreq

from affectcore.words.kinds import kinds_of, scripts_of
from affectcore.words.lexical import log_frequency
from bench.harness import WARRINER, Budget, Ratio, process_cost, seconds

BATCH = 14_000


def vocabulary(size: int) -> list[str]:
    """Like a cased vector file's: tokens of all kinds, with capitals, phrases and unknown words."""
    rng = np.random.default_rng(0)
    tokens = wordfreq.top_n_list("en", 300_000)
    forms = ["{0}", "{0}", "{2}", "{2}", "{2}_{1}", "{2}_{1}", "{0}{1}", "{0}-{1}"]
    picks = rng.integers([len(forms), len(tokens), 5000], size=(size, 3)).tolist()
    words = (forms[form].format(tokens[a], tokens[b], tokens[a].title()) for form, a, b in picks)
    return " ".join(words).split()  # Laid out in memory in order, as a file's words are.


def classify(words: list[str]) -> None:
    for start in range(0, len(words), BATCH):
        kinds_of(batch := words[start : start + BATCH], "en")
        scripts_of(batch)


def _commands(name: str, *options: object) -> Iterator[Budget]:
    def cost(*words: str) -> float:
        return process_cost("-m", "affectcore", "lookup", *words, *options)[0]

    cost("dog", "glum", "toast (speech)")
    new = [cost("dog", *(f"toast ({secrets.token_hex(3)})" for _ in range(3))) for _ in range(3)]
    yield Budget(f"lookup of 3 new words, {name}", min(new), 2, "s")
    known = min(cost("cat", "glum", "toast (speech)") for _ in range(3))
    yield Budget(f"lookup of 3 known words, {name}", known, 1, "s")


def compare() -> Iterator[Budget | Ratio]:
    yield from _commands("Glasgow")
    if WARRINER.exists():
        yield from _commands("Warriner", "--norms", WARRINER)
    with tempfile.TemporaryDirectory() as empty, patch.dict(os.environ, AFFECTCORE_CACHE=empty):
        first = process_cost("-m", "affectcore", "lookup", "dog")[0]
        yield Budget("lookup of a rated word with an empty cache", first, 5, "s")

    words = vocabulary(1_000_000)
    classify(words[:BATCH])
    ours = seconds(lambda: classify(words))
    yield Budget("kinds and scripts of a million words", ours, 0.3, "s")
    theirs = seconds(lambda: [simplemma.is_known(word, "en") for word in words], repeat=1)
    yield Ratio("the same", ours, "simplemma.is_known alone", theirs)

    common = wordfreq.top_n_list("en", 100_000)
    theirs = seconds(lambda: [wordfreq.zipf_frequency(word, "en") for word in common], repeat=1)
    ours = seconds(lambda: log_frequency(common, "en"))
    yield Ratio("frequencies of 100,000 words", ours, "wordfreq.zipf_frequency", theirs)
