"""Scoring by sentences, each of which a model on an encoder estimates as a whole."""

import re
import textwrap
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np
import pandas as pd

from affectcore._core.text import Scorer
from affectcore._runtime.arrays import Indices, Mask
from affectcore._runtime.resources import new_run
from affectcore.text.batches import Texts, batch_of, strings
from affectcore.text.characters import alphabet
from affectcore.text.matches import Matches, Scores
from affectcore.text.sentences import paragraphs_of, sentences_of
from affectcore.text.sources import Estimator

# In characters. The sentences of a short text, such as a tweet, depend on each other, so it stays
# in one piece; a very long sentence is cut, as an encoder would ignore its end.
_SHORT_TEXT, _LONG_SENTENCE = 300, 600
_TEXTS_AT_ONCE = 4096
_ADDRESS = re.compile(r"(?<!\S)(?:https?://|www\.)\S+|(?<!\w)@\w+")


def pieces_of(text: str) -> list[str]:
    """What the model is asked for. Addresses and mentions are left out, as in counting words."""
    text = _ADDRESS.sub(" ", text)
    pieces = [" ".join(paragraphs_of(text))] if len(text) <= _SHORT_TEXT else sentences_of(text)
    cut = (textwrap.wrap(p, _LONG_SENTENCE) if len(p) > _LONG_SENTENCE else [p] for p in pieces)
    return [piece for piece in chain.from_iterable(cut) if any(map(str.isalpha, piece))]


def _token_counts(pieces: list[str]) -> Indices:
    none, run = batch_of([]), new_run()
    values, counted = np.empty((0, 1)), np.empty(0, dtype=bool)
    core = Scorer(alphabet(), none, values, counted, none, none, none, none, none, 0, False, run)
    return core.score(batch_of(pieces), run)[1].ravel()


class SentenceReader:
    """A text's score is the mean of its sentences' estimates."""

    def __init__(self, estimate: Estimator) -> None:
        self.estimate = estimate

    def _read(self, texts: list[str]) -> tuple[Matches, Scores]:
        parts = list(map(pieces_of, texts))
        pieces = list(chain.from_iterable(parts))
        owners = np.repeat(np.arange(len(texts)), np.array(list(map(len, parts)), dtype=np.int64))
        rows, distinct = pd.factorize(pd.Index(pieces, dtype=object))
        values = self.estimate.means(distinct.tolist())
        sizes, found = _token_counts(pieces), ~np.isnan(values[rows, 0])

        def by_text(amounts: Indices | Mask) -> Indices:
            return np.bincount(owners, amounts, len(texts)).astype(np.int64)

        tokens = by_text(sizes)
        middles = sizes.cumsum() - (sizes + 1) // 2 - (tokens.cumsum() - tokens)[owners]
        matches = Matches(distinct, values, rows[found], by_text(found), tokens, middles[found])
        means = np.array([matches.scores(column) for column in range(values.shape[1])])
        return matches, Scores(means, tokens, by_text(sizes * found))

    def _batches(self, texts: Texts) -> Iterator[tuple[Matches, Scores]]:
        remaining = strings(texts)
        while len(batch := list(islice(remaining, _TEXTS_AT_ONCE))) == _TEXTS_AT_ONCE:
            yield self._read(batch)
        yield self._read(batch)

    def scores(self, texts: Texts) -> Iterator[Scores]:
        return (scores for _, scores in self._batches(texts))

    def score_one(self, text: str) -> tuple[list[float], int, int]:
        return self._read([text])[1].first()

    def matches(self, texts: Texts, places: bool = False) -> Iterator[Matches]:
        return (matches for matches, _ in self._batches(texts))
