"""`fit` and `extend`: the main job."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from affectcore.features.evidence import Evidence
from affectcore.features.vectors import View
from affectcore.model import defaults
from affectcore.model.covariates import Covariates
from affectcore.model.cross_fitting import Design, cross_fit
from affectcore.model.estimates import Estimates
from affectcore.model.intervals import require_level
from affectcore.model.model import NormModel
from affectcore.model.novelty import Novelty
from affectcore.model.priors import open_priors
from affectcore.model.settings import Codes, Columns, Priors, Settings, announce_language
from affectcore.model.training import Training, require_moderate
from affectcore.model.views import default_position, gloss_view, open_views
from affectcore.ratings import Ratings, RatingsLike, as_word_table
from affectcore.words.frequencies import filtered, frequent_words
from affectcore.words.glosses import GlossesLike
from affectcore.words.items import Items
from affectcore.words.languages import same_language
from affectcore.words.spelling import word_list


def prepare(ratings: Ratings, settings: Settings, test: Ratings | None = None) -> Training:
    """Everything that a method needs, to be fitted or to be judged by `test` ratings."""
    language = settings.language or (test and test.language) or ratings.language
    if not (settings.language or settings.ratings_language):
        announce_language(ratings, "--ratings-language")
    views: list[View] = open_views(settings.vectors, ratings.items, language)
    if settings.glosses is not None:
        is_default = default_position(settings.vectors) == 0
        views.append(gloss_view(settings.glosses, views[0], is_default, ratings.items))
    evidence = []
    if settings.evidence is not None:
        table = as_word_table(settings.evidence)
        require_moderate(table.values, table.name)
        given = Estimates.from_frame(table.values, table.language)
        evidence = [
            Evidence(n, given.items, v) for n, v in zip(given.norms, given.mean.T, strict=True)
        ]
    for column in evidence if test else []:
        column.check(test or ratings)
    priors = open_priors(settings, views, [ratings, test] if test else [ratings])
    return Training.of(
        ratings, [*views, *evidence, *priors], language, test.items if test else None
    )


def fit_model(ratings: Ratings, settings: Settings) -> NormModel:
    """`fit`, once its arguments are settled."""
    training = prepare(ratings, settings)
    require_level(settings.level, training.problem.ratings)
    items, design = training.items, Design.in_folds(training.folds(settings.folds, settings.seed))
    covariates = Covariates.of(settings, items, training.language)
    values = covariates.values(items, np.ones(len(items), dtype=bool))
    held_out, predictor = cross_fit(training, settings, design, values, whole=True)
    kept = Settings(**settings.state())
    model = NormModel(
        settings=replace(kept, language=training.language, folds=len(design.splits)),
        ratings=ratings,
        features=training.features,
        covariates=covariates,
        predictor=predictor,
        novelty=Novelty.fit(training, held_out),
        found=training.found,
        signatures=training.signatures,
        cross_fitted=held_out,
        intervals=held_out.intervals(settings.level),
    )
    model.announce_languages()
    return model


def fit(
    ratings: RatingsLike,
    vectors: object = None,
    *,
    method: str = defaults.METHOD,
    columns: Columns = None,
    language: str | None = None,
    ratings_language: str | None = None,
    scale: tuple[float, float] | None = None,
    evidence: "RatingsLike | None" = None,
    prior: Priors = defaults.PRIOR,
    glosses: "GlossesLike | None" = None,
    level: float = defaults.LEVEL,
    decontaminate: bool = False,
    covariates: "RatingsLike | None" = None,
    match_spread: bool = False,
    folds: int = defaults.FOLDS,
    seed: int = 0,
    word_column: str | None = None,
    encoding: str | None = None,
    missing: Codes = None,
    absent_as_zero: bool = False,
) -> NormModel:
    """Fit a model of each norm in `ratings`, and measure it on held-out words.

    Parameters
    ----------
    ratings : path, str, DataFrame, Series or dict
        A table of words and ratings, or a published set's name such as "glasgow".
    vectors : optional
        "best", "hf:ORG/MODEL", a path, `Vectors`, gensim or spaCy vectors, "spelling", or a list
        of these. The default is an encoder for the languages, which is downloaded once.
    method : str
        gp, stepwise, sncut, ncut, kmeans, knn, ols, ridge or mean.
    columns : str or list of str, optional
        The norms to fit. The default is all.
    language : str, optional
        The code of the language of the words to be estimated. The default is the ratings'.
    ratings_language : str, optional
        That of the rated words. The default is to tell it from them.
    scale : (float, float), optional
        The lowest and highest possible rating. Published sets know theirs; otherwise estimates
        stay within the range of the ratings.
    evidence : table, optional
        Further numbers about words to learn from, such as a language model's estimates.
    prior : "auto", None, ratings or a list of them
        Other ratings to learn from, in any language that the vectors cover. "auto" is the Glasgow
        Norms, for `gp` on the default vectors or "best".
    glosses : table, dict or path of a dictd index, optional
        Each word's definition or translation, as a further view.
    level : float
        The share of human ratings that the intervals should hold.
    decontaminate : bool
        Give the estimates the human correlations with frequency, length and neighbourhood size.
    covariates : table, optional
        Further variables to decontaminate against, such as the English Lexicon Project's.
    match_spread : bool
        Give the estimates the spread of the human ratings, which overstates the extreme ones.
    folds : int
        The number of folds for the held-out estimates.
    seed : int
        For the folds and for any method that draws at random.
    word_column, encoding, missing, absent_as_zero
        How to read the ratings, as in `read_ratings`.

    Returns
    -------
    NormModel
        It predicts, saves itself, and holds its held-out `scores`.

    Examples
    --------
    >>> import affectcore as ac
    >>> ratings = ac.read_ratings("glasgow", ["valence", "arousal"])[:150]
    >>> model = ac.fit(ratings, "spelling", scale=(1, 9))
    >>> model.scores["n"].tolist()
    [150, 150]
    """
    settings = Settings.of(locals())
    return fit_model(settings.read(ratings), settings)


def words_to_estimate(
    ratings: Ratings,
    language: str | None,
    words: Iterable[str] | None,
    top: int | None,
    *,
    lemmas: bool,
    pos: str | Sequence[str] | None,
    names: bool,
) -> list[str]:
    """The given `words`, the `top` frequent ones, or else many of those and the rated ones."""
    language = language or ratings.language
    if words is not None:
        return filtered(word_list(words), language, lemmas=lemmas, pos=pos, names=names)
    count = defaults.TOP_WORDS if top is None else top
    listed = frequent_words(language, count, lemmas=lemmas, pos=pos, names=names)
    if top is None and same_language(ratings.language, language):
        absent = np.ones(len(ratings.items) + 1, dtype=bool)
        absent[ratings.items.match(Items(listed, language))] = False
        rest = ratings.items[absent[:-1]].spellings
        listed += filtered(rest, language, lemmas=lemmas, pos=pos, names=names)
    return listed


def extend(
    ratings: RatingsLike,
    vectors: object = None,
    words: Iterable[str] | None = None,
    *,
    top: int | None = None,
    lemmas: bool = False,
    pos: str | Sequence[str] | None = None,
    names: bool = True,
    method: str = defaults.METHOD,
    columns: Columns = None,
    language: str | None = None,
    ratings_language: str | None = None,
    scale: tuple[float, float] | None = None,
    evidence: "RatingsLike | None" = None,
    prior: Priors = defaults.PRIOR,
    glosses: "GlossesLike | None" = None,
    level: float = defaults.LEVEL,
    decontaminate: bool = False,
    covariates: "RatingsLike | None" = None,
    match_spread: bool = False,
    folds: int = defaults.FOLDS,
    seed: int = 0,
    word_column: str | None = None,
    encoding: str | None = None,
    missing: Codes = None,
    absent_as_zero: bool = False,
) -> pd.DataFrame:
    """Fit a model of each norm, and estimate it for other words.

    Parameters
    ----------
    ratings, vectors
        As in `fit`, which also describes the options from `method` on.
    words : list of str, optional
        The default is the language's 30,000 most frequent words, and then every other rated word.
    top : int, optional
        Estimate just so many of the most frequent words.
    lemmas : bool
        Leave out inflected forms.
    pos : str or list of str, optional
        Keep only these parts of speech: noun, verb, adjective or adverb.
    names : bool
        False leaves out names.

    Returns
    -------
    DataFrame
        A row per word. Each norm has its estimate, an interval (`_low`, `_high`) and the given
        rating (`_human`). A rated word's estimate is its held-out one.

    Examples
    --------
    >>> import affectcore as ac
    >>> ratings = ac.read_ratings("glasgow", ["valence", "arousal"])[:150]
    >>> ac.extend(ratings, "spelling", ["morning"], columns="valence").columns.tolist()
    ['valence', 'valence_low', 'valence_high', 'valence_human']
    """
    settings = Settings.of(locals())
    given = settings.read(ratings)
    asked = words_to_estimate(
        given, settings.language, words, top, lemmas=lemmas, pos=pos, names=names
    )
    return fit_model(given, settings).predict(asked, human=True)
