"""`lookup`: one best value per norm for some words, beside their lexical variables."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from affectcore._runtime.errors import InputError, check_level, examples, notify
from affectcore.io.names import find_name
from affectcore.model.defaults import LEVEL
from affectcore.model.settings import Codes, Columns, Settings
from affectcore.ratings import RatingsLike
from affectcore.ratings.catalogue import named_set
from affectcore.ratings.columns import HIGH, LOW, SE
from affectcore.stimuli.lookup_sources import Source, Values
from affectcore.words.cache import cache_path, keep, recall
from affectcore.words.dictionary import lemmas_of, parts_of_speech
from affectcore.words.frequencies import Parts, filtered, frequent_words
from affectcore.words.items import Items
from affectcore.words.kinds import Kind
from affectcore.words.languages import language_name, same_language
from affectcore.words.lexical import LENGTH, LOG_FREQUENCY, NEIGHBOURHOOD, available_covariates
from affectcore.words.spelling import word_list

if TYPE_CHECKING:
    from affectcore.model import NormModel

_ABOUT_WORDS = ["source", "kind", "zipf", "length", "neighbours", "pos", "lemma"]
_ROWS_KEPT = 100_000
_MODEL_OPTIONS = ("language", "ratings_language", "scale", "word_column", "missing")


def _sources(values: Values) -> pa.Array:
    is_known = np.isfinite(values.best)
    some_rated, some_estimated = (
        values.is_rated.any(axis=1),
        (is_known & ~values.is_rated).any(axis=1),
    )
    first_that_holds = {
        "mixed": some_rated & some_estimated,
        "estimated": some_estimated,
        "pooled": values.is_pooled.any(axis=1),
        "rated": some_rated,
    }
    return pa.array(np.select(list(first_that_holds.values()), list(first_that_holds), "none"))


def _lexical_columns(items: Items) -> dict[str, pa.Array]:
    lexical = available_covariates(items.spellings, items.language)
    lexical = lexical.reindex(columns=[LOG_FREQUENCY, LENGTH, NEIGHBOURHOOD])
    # A word in capitals is the same word, but the dictionary takes HAPPY for an abbreviation.
    is_shouted = (items.kinds == Kind.WORD) & np.array(
        [len(b) > 3 and b.isupper() for b in items.bases], bool
    )
    plain = [
        b.lower() if shouted else b for b, shouted in zip(items.bases, is_shouted, strict=True)
    ]
    return {
        "kind": pa.array([kind.label for kind in Kind]).take(items.kinds),
        "zipf": pa.array(lexical[LOG_FREQUENCY].round(2)),
        "length": pa.array(lexical[LENGTH]).cast(pa.int64()),
        "neighbours": pa.array(lexical[NEIGHBOURHOOD]).cast(pa.int64()),
        "pos": pa.array(parts_of_speech(plain, items.language), pa.string()),
        "lemma": pa.array(lemmas_of(plain, items.language), pa.string()),
    }


class _About(NamedTuple):
    norms: list[str]
    language: str | None
    note: str


class _Rows:
    """Finished rows are cached too, so that a known word needs no model and no word list."""

    def __init__(self, source: Source, level: float) -> None:
        self._source, self._level = source, level
        self._path = cache_path("lookup", "rows", source.key, level) if source.key else None
        kept = recall(self._path) if self._path else None
        self._known = None if kept is None else pa.ipc.open_stream(kept).read_all()

    @cached_property
    def about(self) -> _About:
        if self._known is not None:
            return _About(*json.loads(self._known.schema.metadata[b"about"]))
        ratings, language = self._source.ratings, self._source.language
        taken = ("word", *_ABOUT_WORDS)
        norms = [f"{name}_norm" if name in taken else str(name) for name in ratings.means.columns]
        if same_language(ratings.language, language):
            return _About(norms, language, "")
        note = (
            f"The {language_name(language)} words are estimated from ratings of "
            f"{language_name(ratings.language)} words, which is less accurate than within one "
            "language."
        )
        return _About(norms, language, note)

    def _computed(self, words: list[str]) -> pa.Table:
        items = Items(words, self.about.language)
        values = self._source.values(items, self._level)
        columns = {"word": pa.array(words, pa.string()), "source": _sources(values)}
        for suffix, numbers in zip(("", LOW, HIGH, SE), values[:4], strict=True):
            columns |= {n + suffix: c for n, c in zip(self.about.norms, numbers.T, strict=True)}
        return pa.table(
            columns | _lexical_columns(items), metadata={"about": json.dumps(self.about)}
        )

    def _learn(self, words: list[str]) -> None:
        if self._known is None and self._path and len(own := self._source.own_words):
            # Those that have every rating cost next to nothing now, and will be asked for later.
            is_complete = self._source.ratings.means.notna().all(axis=1).to_numpy()
            words = list(dict.fromkeys([*own[is_complete].spellings, *words]))
        table = self._computed(words)
        self._known = table if self._known is None else pa.concat_tables([self._known, table])
        if self._path:
            sink = pa.BufferOutputStream()
            with pa.ipc.new_stream(sink, table.schema) as writer:
                writer.write(self._known[-_ROWS_KEPT:].combine_chunks())
            keep(self._path, sink.getvalue().to_pybytes())

    def of(self, words: list[str]) -> pa.Table:
        asked = pa.array(words, pa.string())
        new = (
            asked
            if self._known is None
            else asked.filter(pc.invert(pc.is_in(asked, self._known["word"])))
        )
        if len(new) or self._known is None:
            self._learn(new.unique().to_pylist())
        assert self._known is not None
        return self._known.take(pc.index_in(asked, self._known["word"]))


def _opened(norms: Any, settings: Settings) -> tuple[Source, list[str] | None]:
    """The source, and any columns to pick from its table, where picking needs no other fit."""
    columns = settings.columns
    wanted = [columns] if isinstance(columns, str) else list(columns or ())
    model = None
    if not isinstance(norms, str | pd.DataFrame):
        from affectcore.model import NormModel

        model = norms if isinstance(norms, NormModel) else None
    source = Source(norms, replace(settings, columns=None), model)
    if source.is_model:
        for name in _MODEL_OPTIONS:
            if getattr(settings, name) and not (
                name == "language" and settings.language == source.language
            ):
                raise InputError(f"A model's {name} was settled when it was fitted. Leave it out.")
    elif wanted and not ((known := named_set(norms)) and set(wanted) <= set(known.norms)):
        return Source(norms, settings), None
    return source, wanted or None


def _asked(words: str | Iterable[str]) -> list[str]:
    asked = [word.strip() for word in word_list([words] if isinstance(words, str) else words)]
    try:
        "".join(asked).encode()
    except UnicodeEncodeError:
        raise InputError("A word holds bytes that are not text. Give it in UTF-8.") from None
    return asked


def _notify(table: pd.DataFrame, note: str) -> None:
    if len(absent := table.index[table["source"] == "none"]):
        notify(f"No rating or estimate for {len(absent):,} of {len(table):,}: {examples(absent)}.")
    is_odd = (table["source"] == "estimated") & (table["kind"] == Kind.MADE_UP_WORD.label)
    if is_odd.any():
        notify(
            f"Not in the dictionary, so the estimates are less certain ({is_odd.sum():,}): "
            f"{examples(table.index[is_odd])}."
        )
    if note:
        notify(note)


def lookup(
    words: str | Iterable[str] | None = None,
    norms: "RatingsLike | NormModel" = "glasgow",
    *,
    top: int | None = None,
    lemmas: bool = False,
    pos: Parts = None,
    names: bool = True,
    intervals: bool = False,
    level: float | None = None,
    columns: Columns = None,
    vectors: object = None,
    language: str | None = None,
    ratings_language: str | None = None,
    scale: tuple[float, float] | None = None,
    word_column: str | None = None,
    encoding: str | None = None,
    missing: Codes = None,
    absent_as_zero: bool = False,
) -> pd.DataFrame:
    """Look up each word's norms and lexical variables.

    A rated word gets its rating, pooled with its held-out estimate where SDs and rater counts are
    known. Any other word gets an estimate. The ratings are fitted when a word first needs it, and
    the fit is kept in the cache folder.

    Parameters
    ----------
    words : str or list of str, optional
        Words, phrases or senses such as "toast (speech)". The default is every rated word.
    norms : str, path, DataFrame or NormModel
        A published set's name, a table of ratings or of estimates, or a model, saved or not.
    top : int, optional
        Look up the language's `top` most frequent words instead, counted after filtering.
    lemmas : bool
        Leave out inflected forms.
    pos : str or list of str, optional
        Keep only these parts of speech: noun, verb, adjective or adverb.
    names : bool
        False leaves out the names of people, places and brands.
    intervals : bool
        Add `NORM_low` and `NORM_high`, the ends of a 90% interval.
    level : float, optional
        Add intervals at this level.
    columns, vectors, language, ratings_language, scale, word_column, encoding, missing, \
absent_as_zero
        As in `fit`.

    Returns
    -------
    DataFrame
        Indexed by word, in the order asked. A column per norm is followed by `source` (rated,
        pooled, estimated, mixed or none), `kind`, `zipf`, `length`, `neighbours`, `pos` and
        `lemma`, and last by `NORM_se`, the standard error of each estimate, which `select` uses.

    Examples
    --------
    >>> table = lookup(["dog", "sad"], columns=["valence"])
    >>> table[["valence", "source", "zipf", "length", "pos"]].to_numpy().tolist()
    [[7.067, 'rated', 5.1, 3, 'noun'], [2.2, 'rated', 4.84, 3, 'adjective']]
    """
    settings = Settings.of(locals() | {"level": LEVEL})
    check_level(LEVEL if level is None else level)
    if words is not None and top is not None:
        raise InputError("Give words or top= (--top), not both.")
    asked = None if words is None else _asked(words)
    source, picked = _opened(norms, settings)
    rows = _Rows(source, level or LEVEL)
    known, language, note = rows.about
    shown = [known[find_name(name, known, "The norms")] for name in picked] if picked else known

    if top is not None:
        asked = frequent_words(language, top, lemmas=lemmas, pos=pos, names=names)
    else:
        if asked is None and note:
            raise InputError(f"No word is rated in {language!r}. Give words, or top= (--top).")
        asked = source.own_words.spellings if asked is None else asked
        asked = filtered(asked, language, lemmas=lemmas, pos=pos, names=names)

    suffixes: Sequence[str] = ("", LOW, HIGH) if intervals or level else ("",)
    order = [norm + suffix for norm in shown for suffix in suffixes]
    order += [*_ABOUT_WORDS, *(norm + SE for norm in shown)]
    table: pd.DataFrame = rows.of(asked).select(list(dict.fromkeys(order))).to_pandas()
    table.index = Items(asked).index
    _notify(table, note)
    return table
