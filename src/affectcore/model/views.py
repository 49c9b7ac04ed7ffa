"""Which vectors serve: those that were given, or the defaults for the languages."""

from collections.abc import Iterator

from affectcore._runtime.errors import InputError
from affectcore.features.glosses import Glosses
from affectcore.features.vectors import Spelling, View, open_source
from affectcore.model.defaults import BEST
from affectcore.vectors import Encoder, VectorFile, Vectors
from affectcore.vectors.defaults import DEFINITIONS, ENGLISH, MULTILINGUAL, SENTENCES
from affectcore.words.glosses import GlossesLike, read_glosses
from affectcore.words.items import Items
from affectcore.words.languages import same_language, tell_language


def _specs(vectors: object) -> list[object]:
    return list(vectors) if isinstance(vectors, list | tuple) else [vectors]


def _is_best(spec: object) -> bool:
    return isinstance(spec, str) and spec == BEST


def default_position(vectors: object) -> int | None:
    """Where the default encoder stands among the views, if it does."""
    chosen = (at for at, spec in enumerate(_specs(vectors)) if spec is None or _is_best(spec))
    return next(chosen, None)


def _default_views(rated: Items, language: str | None, best: bool) -> Iterator[View]:
    if rated.language is None:
        raise InputError(
            "The language of the rated words cannot be told, so no vectors can be chosen. Name it "
            "with ratings_language= (--ratings-language), as in en, es or sw."
        )
    is_english = {rated.language, language or rated.language} == {"en"}
    english = SENTENCES if rated.are_sentences else ENGLISH
    yield View.of(open_source(english if is_english else MULTILINGUAL))
    if best and is_english:
        yield View.of(open_source(MULTILINGUAL))
        if not rated.are_sentences:
            yield Glosses("WordNet's definitions", DEFINITIONS, _source=open_source(DEFINITIONS))
    elif best and same_language(rated.language, language):
        yield View.of(Spelling())


def open_views(vectors: object, rated: Items, language: str | None) -> list[View]:
    """The views for `vectors`, for `rated` words and words to be estimated in `language`."""
    if not (specs := _specs(vectors)):
        raise InputError("The list of vectors is empty.")
    views: list[View] = []
    for spec in specs:
        if spec is None or _is_best(spec):
            views += _default_views(rated, language, _is_best(spec))
        else:
            views.append(View.of(open_source(spec)))
    return views


def gloss_view(glosses: GlossesLike, first: View, is_default: bool, rated: Items) -> Glosses:
    """Glosses are read by the user's `first` vectors if those can, or else by a default encoder."""
    table = read_glosses(glosses)
    language = tell_language(list(table.values()), rated.language)
    translates = not same_language(language, rated.language)
    source = first.source
    if is_default or not first.is_semantic or (translates and not isinstance(source, Encoder)):
        english = ENGLISH if translates else DEFINITIONS
        source = open_source(english if language == "en" else MULTILINGUAL)
    name = "translations" if translates else "definitions"
    return Glosses(
        f"the given {name}",
        None,
        _source=source,
        table=table,
        language=rated.language,
        translation_language=language if translates else None,
    )


def require_vocabulary(vectors: object, rated: Items, language: str | None) -> None:
    """Before fitting: first vectors that cannot list their words say so when asked for them."""
    source = open_views(vectors, rated, language)[0].source
    if not isinstance(source, Vectors | VectorFile):
        next(source.batches(), None)
