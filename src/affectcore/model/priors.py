"""Priors: fits to other ratings. The built-in one is made once and kept in the cache."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from affectcore._runtime.errors import InputError, notify
from affectcore._runtime.resources import cache_folder
from affectcore._runtime.version import __version__
from affectcore.estimators.joint import Estimators
from affectcore.features.base import FEWEST_WORDS
from affectcore.features.evidence import repeated_norm
from affectcore.features.glosses import Glosses
from affectcore.features.prior import METHOD, Prior
from affectcore.features.vectors import View
from affectcore.model import defaults
from affectcore.model.archive import read_archive, write_archive
from affectcore.model.settings import Settings
from affectcore.model.training import Training
from affectcore.model.views import default_position
from affectcore.ratings import Ratings, as_ratings

_BUILT_IN = "glasgow"


def _fitted(ratings: Ratings, views: list[View]) -> Prior:
    training = Training.of(ratings, [View.of(view.source) for view in views], ratings.language)
    estimators, held_out = Estimators.fit(training.problem, METHOD, 0, training.folds())
    parts = training.features.joiner, estimators, training.items, training.signatures
    return Prior(ratings.name, ratings.citation, [], *parts, held_out.values)


def _cached(ratings: Ratings, views: list[View]) -> Prior:
    """For the built-in ratings, which change only with the package."""
    named = __version__, [(view.source.name, view.source.revision) for view in views]
    if not all(view.source.revision for view in views):
        return _fitted(ratings, views)
    path = cache_folder("priors") / hashlib.sha256(repr(named).encode()).hexdigest()[:32]
    with suppress(InputError), read_archive(path) as content:
        return Prior.restored(content["prior"])
    prior = _fitted(ratings, views)
    with suppress(InputError, OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_archive(path, {"prior": prior.state()})
    return prior


def _built_in(judged: list[Ratings]) -> Ratings | None:
    """None if the ratings are its own, under any name or scale."""
    other = as_ratings(_BUILT_IN)
    for own in judged:
        if own.citation == other.citation or repeated_norm(other.means, other.language, own):
            return None
    return other


def _other_words(other: Ratings, judged: list[Ratings]) -> Ratings | None:
    """A given prior may repeat the ratings, or nearly, so it learns from none of their words."""
    kept = np.logical_and.reduce([own.items.relatives(other.items) < 0 for own in judged])
    if other.means[kept].count().min() < FEWEST_WORDS:
        notify(
            f"The prior ({other.name}) was left out, as it has too few words beyond the rated "
            "ones. To learn from other norms of the same words, put them in one table."
        )
        return None
    return replace(other, means=other.means[kept], sds=other.sds[kept], counts=other.counts[kept])


def open_priors(settings: Settings, views: list[View], judged: list[Ratings]) -> Iterator[Prior]:
    """Each prior, on the words' vectors and on any translations into its language."""
    given: Any = settings.prior
    default = default_position(settings.vectors)
    for spec in given if isinstance(given, list | tuple) else [given]:
        other, fit, inputs = None, _fitted, [at for at, v in enumerate(views) if v.is_semantic]
        if isinstance(spec, str) and spec == defaults.PRIOR:
            if default is not None and settings.method == METHOD:
                other, fit, inputs = _built_in(judged), _cached, [default]
        elif spec is not None:
            other = _other_words(as_ratings(spec), judged)
        if other is None:
            continue
        if not inputs:
            raise InputError("A prior needs word vectors: spelling does not carry meaning.")
        translations = [
            [at]
            for at, view in enumerate(views)
            if isinstance(view, Glosses) and view.translation_language == other.language is not None
        ]
        for positions in [inputs, *translations]:
            yield replace(fit(other, [views[at] for at in positions]), inputs=positions)
