"""The mean norms of texts."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd
import pyarrow as pa

from affectcore._core.text import Batch
from affectcore._runtime.errors import InputError, examples
from affectcore._runtime.resources import new_run
from affectcore.io.names import find_name
from affectcore.text import contributions, english
from affectcore.text.batches import Texts, as_text, batches, index_of
from affectcore.text.lexicon import Lexicon
from affectcore.text.recipe import Recipe, band_of, negators_of, parts_of, polar_norm
from affectcore.text.sources import NormsLike, as_norms
from affectcore.words.languages import language_code

COUNTS = ("tokens", "matched", "coverage")
# Beyond this many words, a model's estimates are forgotten, so that memory stays bounded.
_MOST_REMEMBERED = 1_000_000

Table = TypeVar("Table")


class TextScorer:
    """Scores texts by the mean of each norm over their words and phrases.

    Parameters
    ----------
    norms
        Any rating table (a frame, Series, dict, path or catalogue name), `extend`'s output, or a
        model or its file, which estimates every word of the texts. Human ratings, where the table
        or model has them, take the place of estimates.
    columns
        The norms to use; by default, all.
    negation
        True for English negators, or your own. The next few words of their clause have their
        `polarity` reflected about `midpoint`, and the negators themselves are not scored.
    neutral
        (low, high): leave out the words whose `polarity` lies strictly between the two.
    parts_of_speech
        Keep only these English ones: "adjective", "adverb", "noun", "verb".
    clean_tweets
        Also skip hashtags, emoticons and emoji, as Hollis et al. did.
    polarity
        The norm that runs from bad to good; by default valence, or the only norm.
    midpoint
        Its neutral value; by default the middle of its scale.
    """

    def __init__(
        self,
        norms: NormsLike,
        *,
        columns: str | Sequence[str] | None = None,
        negation: bool | Collection[str] = False,
        neutral: tuple[float, float] | None = None,
        parts_of_speech: Collection[str] | None = None,
        clean_tweets: bool = False,
        polarity: str | None = None,
        midpoint: float | None = None,
    ) -> None:
        negators, band, parts = negators_of(negation), band_of(neutral), parts_of(parts_of_speech)
        source = as_norms(norms, columns)
        self.norms: list[str] = list(source.table.columns)
        if taken := [norm for norm in self.norms if norm in COUNTS]:
            raise InputError(
                f"The scores have their own column {examples(taken)}. Rename that norm, "
                "or choose the others with columns= (--columns)."
            )
        in_english = language_code(source.language or "en") == "en"
        if not in_english and (parts or negators == english.NEGATORS):
            raise InputError(
                f"The norms are in {source.language!r}, but the built-in negators and parts of "
                "speech are English. Give your own negators, and filter the table yourself."
            )
        polarity = self.find_norm(polarity) if polarity else polar_norm(self.norms)
        if polarity is None and (negators or band):
            raise InputError(
                "Negation and the neutral band need the norm that runs from bad to good. "
                f"Name one of {examples(self.norms)} with polarity= (--polarity)."
            )
        polarity = polarity or self.norms[0]
        self.midpoints = source.midpoints
        if midpoint is not None:
            self.midpoints[polarity] = float(midpoint)

        self.recipe = Recipe(
            polarity, self.midpoints[polarity], negators, band, parts, clean_tweets
        )
        self._estimate = source.estimate
        self._given = self._latest = Lexicon(source.table, self.recipe)
        if len(source.table) or not source.estimate:
            self._given.check()

    def __repr__(self) -> str:
        words = "any word" if self._estimate else f"{len(self._given.table):,} entries"
        return f"<TextScorer of {', '.join(self.norms)} for {words}>"

    @property
    def estimates(self) -> bool:
        """Whether it has a model, which estimates the words that it meets."""
        return self._estimate is not None

    def __getstate__(self) -> dict[str, Any]:
        # Without remembered estimates, a scorer pickles alike before and after use.
        return {**vars(self), "_latest": self._given}

    def find_norm(self, name: str | None) -> str:
        """A norm by its name in any case; by default, the polar one."""
        return self.norms[find_name(name or self.recipe.polarity, self.norms, "The norm table")]

    def _prepared(self, texts: Texts) -> Iterator[tuple[Lexicon, Batch]]:
        """Each batch of the texts, with a lexicon that has met all its words."""
        for batch in batches(texts):
            lexicon = self._latest
            if self._estimate:
                if len(lexicon.table) + len(lexicon.blanks) > _MOST_REMEMBERED:
                    lexicon = self._given
                if words := lexicon.core.new_words(batch, new_run()):
                    self._latest = lexicon = lexicon.extended(self._estimate(words))
            yield lexicon, batch

    def _columns(self, texts: Texts) -> dict[str, Any]:
        parts = [lexicon.core.score(batch, new_run()) for lexicon, batch in self._prepared(texts)]
        means, tokens, matched = (np.concatenate(p, axis=-1) for p in zip(*parts, strict=True))
        columns = [*means, tokens, matched, matched / np.maximum(tokens, 1)]
        return dict(zip([*self.norms, *COUNTS], columns, strict=True))

    def score(self, texts: Texts) -> pd.DataFrame:
        """A row per text: the mean of each norm, `tokens`, `matched` and their ratio, `coverage`.

        `texts` is any iterable of str, or a pandas, Polars or Arrow column; a Series keeps its
        index. A norm is NaN for a text that is missing or has no known word.
        """
        return pd.DataFrame(self._columns(texts), index=index_of(texts), copy=False)

    def score_one(self, text: str | None) -> dict[str, float]:
        """One text's row of `score` as a dict, in microseconds."""
        text = as_text(text)
        lexicon = next(self._prepared([text]))[0] if self._estimate else self._given
        means, tokens, matched = lexicon.core.score_one(text)
        coverage = matched / (tokens or 1)
        return dict(
            zip(self.norms, means, strict=True), tokens=tokens, matched=matched, coverage=coverage
        )

    def score_table(self, table: Table, column: str = "text") -> Table:
        """A pandas, Polars or Arrow table or batch, with the scores of `column` added.

        Its own columns stay as they are; a score whose name is taken ends in `_score`.
        """
        given = cast(Any, table)
        in_arrow = isinstance(table, pa.Table | pa.RecordBatch)
        labels = list(given.schema.names if in_arrow else given.columns)
        names = list(map(str, labels))
        position = find_name(column, names, "The table of texts")
        added = {}
        for name, values in self._columns(
            given[position if in_arrow else labels[position]]
        ).items():
            while name in names:
                name += "_score"
            names.append(name)
            added[name] = values
        if isinstance(table, pd.DataFrame):
            return cast(Table, pd.concat([table, pd.DataFrame(added, index=table.index)], axis=1))
        arrays = {name: pa.array(values, from_pandas=True) for name, values in added.items()}
        if in_arrow:
            return cast(Table, given.from_arrays([*given.columns, *arrays.values()], names=names))
        return cast(Table, given.hstack(type(given)(arrays)))

    def score_batches(self, tables: Iterable[Table], column: str = "text") -> Iterator[Table]:
        """`score_table` for each in turn, as Spark's `mapInArrow` takes it."""
        return (self.score_table(table, column) for table in tables)

    def tally(self, texts: Texts, norm: str | None = None) -> contributions.Tally:
        """How much each word weighs in these texts' mean score. Tallies of batches add up."""
        column = self.norms.index(self.find_norm(norm))
        parts = (contributions.tally(*prepared, column) for prepared in self._prepared(texts))
        return sum(parts, next(parts))

    def explain(self, text: str, norm: str | None = None) -> pd.DataFrame:
        """The words behind one text's score, strongest first.

        Their `contribution`s add up to the score's distance from the midpoint of the scale.
        """
        norm = self.find_norm(norm)
        words = contributions.explain(self.tally([text], norm), self.midpoints[norm])
        words.attrs.update(norm=norm, midpoint=self.midpoints[norm])
        return words

    def compare(
        self,
        first: Texts,
        second: Texts,
        norm: str | None = None,
        names: tuple[str, str] = ("first", "second"),
    ) -> contributions.Comparison:
        """How far the first group's mean score is above the second's, and through which words."""
        norm = self.find_norm(norm)
        return contributions.compare(self.tally(first, norm), self.tally(second, norm), norm, names)
