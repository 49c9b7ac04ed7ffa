"""The scorer: its options, and what it does with texts."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd
import pyarrow as pa

from affectcore._runtime.errors import InputError, examples
from affectcore.io.names import find_name
from affectcore.text import arcs, comparisons, english
from affectcore.text.batches import Texts, as_text, index_of, strings
from affectcore.text.groups import Grouping, Labels, group_table
from affectcore.text.lexicon import WordCounter
from affectcore.text.recipe import Recipe, band_of, negators_of, parts_of, polar_norm
from affectcore.text.sentences import sentences_of
from affectcore.text.sources import Norms, NormsLike, as_norms
from affectcore.text.whole import SentenceReader

COUNTS = ("tokens", "matched", "coverage")
_ENOUGH_TO_TELL_LANGUAGE = 50

Table = TypeVar("Table")


def _reader(source: Norms, recipe: Recipe, whole_text: bool) -> WordCounter | SentenceReader:
    if not whole_text:
        if recipe.negators:
            recipe.scale.announce(recipe.polarity)
        return WordCounter(source.table, recipe, source.estimate)
    if not (source.estimate and source.estimate.model.reads_sentences):
        raise InputError(
            "Whole-text estimates need a model that was fitted on an encoder, as by default: "
            "a table of norms or a file of word vectors knows only words."
        )
    if recipe.negators or recipe.neutral or recipe.parts_of_speech or recipe.clean_tweets:
        raise InputError(
            "Whole-text estimates read each sentence as it stands. Leave out negation, the neutral "
            "band, parts of speech and the cleaning of tweets, which are for counting words."
        )
    return SentenceReader(source.estimate)


class TextScorer:
    """Scores texts by the mean of each norm over their words, or over their sentences.

    Parameters
    ----------
    norms
        Any rating table (a frame, Series, dict, path or published set's name), `extend`'s output,
        a LIWC-style `.dic` file, or a model or its file, which estimates the words of the texts.
        Human ratings, where the table or model has them, take the place of estimates.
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
    language
        That of the norms and the texts, such as "tr"; by default it is told from the norms.
    lemmas
        Whether a word that the norms lack takes the value of its lemma: "enjoyed" that of "enjoy".
    all_words
        Also use the estimates for function words, names and non-words, as Hollis et al. did.
    whole_text
        Estimate each sentence as a whole, which needs a model on an encoder. By default only a
        model that was fitted on sentences does so.

    Examples
    --------
    >>> import affectcore as ac
    >>> scorer = ac.TextScorer({"valence": {"good": 8, "bad": 2}}, negation=True, midpoint=5)
    >>> scorer.score(["A good day", "Not good, not bad"])
       valence  tokens  matched  coverage
    0     8.00       3        1  0.333333
    1     4.25       4        2  0.500000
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
        language: str | None = None,
        lemmas: bool = True,
        all_words: bool = False,
        whole_text: bool | None = None,
    ) -> None:
        negators, band, parts = negators_of(negation), band_of(neutral), parts_of(parts_of_speech)
        source = as_norms(norms, columns, language, all_words, lemmas)
        self.norms: list[str] = list(source.table.columns)
        if taken := [norm for norm in self.norms if norm in COUNTS]:
            raise InputError(
                f"The scores have their own column {examples(taken)}. Rename that norm, "
                "or choose the others with columns= (--columns)."
            )
        is_sure = language or source.estimate or len(source.table) >= _ENOUGH_TO_TELL_LANGUAGE
        if (
            is_sure
            and (source.language or "en") != "en"
            and (parts or negators == english.NEGATORS)
        ):
            raise InputError(
                f"The norms are in {source.language!r}, but the built-in negators and parts of "
                "speech are English. Give your own negators, and filter the table yourself."
            )
        if source.are_categories and (band or midpoint is not None):
            raise InputError("A dictionary of categories has no neutral band and no midpoint.")
        polarity = self.find_norm(polarity) if polarity else polar_norm(self.norms)
        if polarity is None and (negators or band) and not source.are_categories:
            raise InputError(
                "Negation and the neutral band need the norm that runs from bad to good. "
                f"Name one of {examples(self.norms)} with polarity= (--polarity)."
            )
        polarity = polarity or self.norms[0]
        self.scales = scales = source.scales
        if midpoint is not None:
            scales[polarity] = scales[polarity].about(float(midpoint))
        self.midpoints = {norm: scale.midpoint for norm, scale in scales.items()}
        self.recipe = Recipe(
            polarity=polarity,
            scale=scales[polarity],
            language=source.language,
            negators=negators,
            neutral=band,
            parts_of_speech=parts,
            clean_tweets=clean_tweets,
            lemmas=lemmas,
            are_categories=source.are_categories,
        )
        self.whole_text = source.rates_sentences if whole_text is None else whole_text
        self._entries = len(source.table)
        self._reader = _reader(source, self.recipe, self.whole_text)

    def __repr__(self) -> str:
        known = "any sentence" if self.whole_text else "any word"
        known = known if self.estimates else f"{self._entries:,} entries"
        return f"<TextScorer of {', '.join(self.norms)} for {known}>"

    @property
    def estimates(self) -> bool:
        """Whether it has a model, which estimates the words or sentences that it meets."""
        return self._reader.estimate is not None

    def find_norm(self, name: str | None) -> str:
        """A norm by its name in any case.

        Parameters
        ----------
        name
            None for the norm that runs from bad to good.

        Returns
        -------
        str
            Its name in the scores.

        Examples
        --------
        >>> TextScorer({"valence": {"good": 8}}).find_norm("Valence")
        'valence'
        """
        return self.norms[find_name(name or self.recipe.polarity, self.norms, "The norm table")]

    def _columns(self, texts: Texts) -> dict[str, Any]:
        parts = list(self._reader.scores(texts))
        joined = (np.concatenate(part, axis=-1) for part in zip(*parts, strict=True))
        means, tokens, matched = parts[0] if len(parts) == 1 else joined
        columns = [*means, tokens, matched, matched / np.maximum(tokens, 1)]
        return dict(zip([*self.norms, *COUNTS], columns, strict=True))

    def score(self, texts: Texts) -> pd.DataFrame:
        """Score each text.

        Parameters
        ----------
        texts
            Any iterable of str, or a pandas, Polars or Arrow column. A Series keeps its index.

        Returns
        -------
        DataFrame
            A row per text: the mean of each norm, `tokens`, `matched` and their ratio, `coverage`.
            A norm is NaN for a text that is missing or has no known word.

        Examples
        --------
        >>> TextScorer({"good": 8, "dog": 7}).score(["Good dogs", "What?"])
           rating  tokens  matched  coverage
        0     7.5       2        2       1.0
        1     NaN       1        0       0.0
        """
        return pd.DataFrame(self._columns(texts), index=index_of(texts), copy=False)

    def score_one(self, text: str | None) -> dict[str, float]:
        """Score one text, in microseconds if the norms are a table.

        Parameters
        ----------
        text
            The text, or None for a missing one.

        Returns
        -------
        dict
            Its row of `score`.

        Examples
        --------
        >>> TextScorer({"good": 8}).score_one("Very good")
        {'rating': 8.0, 'tokens': 2, 'matched': 1, 'coverage': 0.5}
        """
        means, tokens, matched = self._reader.score_one(as_text(text))
        coverage = matched / (tokens or 1)
        return dict(
            zip(self.norms, means, strict=True), tokens=tokens, matched=matched, coverage=coverage
        )

    def score_table(self, table: Table, column: str = "text") -> Table:
        """Add the scores to a table of texts.

        Parameters
        ----------
        table
            A pandas, Polars or Arrow table or batch.
        column
            The column that holds the texts.

        Returns
        -------
        table
            Of the same type, with its own columns as they were. A score whose name is taken ends
            in `_score`.

        Examples
        --------
        >>> TextScorer({"good": 8}).score_table(pd.DataFrame({"id": [7], "text": ["good"]}))
           id  text  rating  tokens  matched  coverage
        0   7  good     8.0       1        1       1.0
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
        """`score_table` for each table in turn, as Spark's `mapInArrow` takes it.

        Parameters
        ----------
        tables
            pandas, Polars or Arrow tables or batches.
        column
            The column that holds the texts.

        Returns
        -------
        iterator
            Each table with its scores.

        Examples
        --------
        >>> tables = [pa.table({"text": ["good"]})]
        >>> next(TextScorer({"good": 8}).score_batches(tables))["rating"].to_pylist()
        [8.0]
        """
        return (self.score_table(table, column) for table in tables)

    def score_groups(
        self, texts: Texts, by: Labels, *, period: str | None = None, authors: Labels | None = None
    ) -> pd.DataFrame:
        """The mean score of each group of texts, with its 95% interval.

        Parameters
        ----------
        texts
            As for `score`.
        by
            Each text's category, or its time.
        period
            For times: "year", "quarter", "month", "week", "day" or "hour". By default, one that
            suits their span.
        authors
            Each text's author. An author's texts are then averaged first, and count as one.

        Returns
        -------
        DataFrame
            A row per group: its `texts`, how many were `scored`, its `authors` if given, and
            `NORM`, `NORM_low` and `NORM_high` for each norm.

        Examples
        --------
        >>> scorer = TextScorer({"good": 8, "fine": 6, "bad": 2})
        >>> days = ["2024-01-05", "2024-01-20", "2024-02-11"]
        >>> scorer.score_groups(["good", "fine", "bad"], days, period="month")["rating"].tolist()
        [7.0, 2.0]
        """
        grouping = Grouping(period, finds_period=True)
        scores = self.score(texts)[self.norms].to_numpy()
        grouping.add(grouping.keys(len(scores), by, authors), scores)
        return group_table(grouping.cells(), self.scales, getattr(by, "name", None))

    def arc(self, text: Texts, window: int | None = None, step: int | None = None) -> pd.DataFrame:
        """A long text's scores in a window that slides from its start to its end.

        Parameters
        ----------
        text
            The text, or its parts in order, such as chapters or turns.
        window
            Its size in tokens; by default a tenth of the text.
        step
            How many tokens it moves at a time; by default a twentieth of the window.

        Returns
        -------
        DataFrame
            A row per window, indexed by the `position` of its middle from 0 to 1: its `start` and
            `end` in tokens, each norm's mean, the number of words or sentences `matched`, and the
            sentence in its `middle`.

        Examples
        --------
        >>> scorer = TextScorer({"good": 8, "bad": 2})
        >>> scorer.arc("Good, good. Bad, bad.", window=2, step=1)["rating"].tolist()
        [8.0, 5.0, 2.0]
        """
        sentences = sentences_of(arcs.without_licence("\n\n".join(strings(text))))
        return arcs.arc(sentences, self._reader.matches(sentences, True), self.norms, window, step)

    def explain(self, text: str, norm: str | None = None) -> pd.DataFrame:
        """The words behind one text's score, or with `whole_text` its sentences.

        Parameters
        ----------
        text
            The text.
        norm
            By default, the one that runs from bad to good.

        Returns
        -------
        DataFrame
            Strongest first. The `contribution`s add up to the score's distance from the midpoint.

        Examples
        --------
        >>> TextScorer({"good": 8, "bad": 2}).explain("good, good, bad").reset_index()
           word  negated  value  count  contribution
        0  good    False    8.0      2           2.0
        1   bad    False    2.0      1          -1.0
        """
        norm = self.find_norm(norm)
        matches = next(self._reader.matches([text]))
        tally = matches.tally(self.norms.index(norm), np.zeros(1, np.int64), np.ones(1))
        tally["contribution"] = tally["weight"] * (tally["value"] - self.midpoints[norm])
        words = comparisons.strongest_first(tally.drop(columns=["group", "weight"]))
        words.attrs.update(norm=norm, midpoint=self.midpoints[norm])
        return words

    def compare(
        self,
        first: Texts,
        second: Texts | None = None,
        norm: str | None = None,
        names: tuple[str, str] = ("first", "second"),
        *,
        by: Labels | None = None,
        period: str | None = None,
        authors: Labels | None = None,
    ) -> comparisons.Comparison:
        """How the mean scores of groups of texts differ, and through which words.

        Parameters
        ----------
        first, second
            Two groups of texts. For any number of groups, give only `first`: all the texts with
            `by`, or a dict from each group's name to its texts.
        norm
            By default, the one that runs from bad to good.
        names
            Those of `first` and `second`.
        by
            Each text's group.
        period
            If `by` holds times: "year", "quarter", "month", "week", "day" or "hour".
        authors
            With `by`, each text's author. An author's texts in a group are averaged and count as
            one, and an author who writes in two groups is paired across them.

        Returns
        -------
        Comparison
            The groups' means, their differences with intervals, effect sizes and tests, and the
            words that make the largest difference.

        Examples
        --------
        >>> scorer = TextScorer({"good": 8, "fine": 6, "bad": 2})
        >>> texts = ["good", "fine", "fine", "bad", "bad", "bad fine"]
        >>> scorer.compare(texts, by=["a", "a", "b", "b", "c", "c"]).pairs["difference"].tolist()
        [3.0, 4.0, 1.0]
        """
        if by is not None and second is None:
            return self.compare_parts([(first, by, authors)], norm, period)
        if by is not None or (second is None and not isinstance(first, Mapping)):
            raise InputError("Give two groups of texts, a dict of groups, or the texts and by=.")
        if authors is not None or period is not None:
            raise InputError("authors= and period= need all the texts in one column, and by=.")
        if names[0] == names[1]:
            raise InputError(f"Both groups are called {names[0]!r}.")
        groups = first if second is None else dict(zip(names, (first, second), strict=True))
        parts = ((texts, comparisons.Named(name), None) for name, texts in groups.items())
        return self.compare_parts(parts, norm, None, list(groups))

    def compare_parts(
        self,
        parts: Iterable[comparisons.Part],
        norm: str | None = None,
        period: str | None = None,
        groups: Sequence[object] | None = None,
    ) -> comparisons.Comparison:
        """`compare` for texts that come a part at a time, as from a large file.

        Parameters
        ----------
        parts
            Each holds some texts, their groups, and their authors or None.
        norm, period
            As for `compare`.
        groups
            Only these, and in this order.

        Returns
        -------
        Comparison

        Examples
        --------
        >>> parts = [(["good", "bad"], ["a", "b"], None), (["bad"], ["a"], None)]
        >>> TextScorer({"good": 8, "bad": 2}).compare_parts(parts).difference
        3.0
        """
        norm = self.find_norm(norm)
        gathered = comparisons.Gathering(
            self.norms.index(norm), period, groups, not self.whole_text
        )
        for texts, labels, authors in parts:
            gathered.add(self._reader.matches(texts), labels, authors)
        return comparisons.compare(gathered, norm, self.scales[norm])
