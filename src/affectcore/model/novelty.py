"""Held-out errors speak only for words like the rated ones. This allows for the others."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from affectcore._runtime.arrays import Floats
from affectcore.model.cross_fitting import HeldOut
from affectcore.model.training import Training
from affectcore.numerics.correlation import correlation_interval, pearson
from affectcore.words.frequencies import frequent_words
from affectcore.words.items import Items
from affectcore.words.kinds import Kind
from affectcore.words.languages import has_frequencies, language_name, same_language
from affectcore.words.lexical import log_frequency, rarest_log_frequency

#: Why a word has no estimate, or a wider interval. Each `Kind` is a reason too.
FAMILIAR, RARE, OTHER_SCRIPT, NO_VECTOR = range(len(Kind), len(Kind) + 4)
UNREADABLE = (Kind.NUMBER, Kind.SYMBOL, OTHER_SCRIPT)
# A kind of item is readable once so many are rated, and familiar from so many or from this share.
_FEWEST_READABLE, _FEWEST_FAMILIAR, _FAMILIAR_SHARE = 3, 30, 0.1
# The error that an unfamiliar kind adds, in SDs of the ratings, and how many rated items of that
# kind this guess is worth. bench/coverage.py checks it and the constants below.
_KIND_ERROR, _GUESS_WEIGHT = 0.7, 10
# Words below this quantile of the rated words' frequencies are rare. Each Zipf point below it adds
# this share of the held-out error, beside any clear trend of the norm with frequency.
_RARE_QUANTILE, _RARITY_ERROR = 0.02, 0.45
# The error that another language adds, in SDs of the ratings. People also differ in how they use
# a scale, by up to this share of its range, and more so where the held-out errors are large.
_LANGUAGE_ERROR, _LANGUAGE_SHIFT = 0.6, 0.25


def language_note(rated: str | None, estimated: str | None) -> str:
    """What must be said wherever scores are shown; nothing within one language."""
    if same_language(rated, estimated):
        return ""
    return (
        f"The scores are for the ratings' language ({language_name(rated)}), not for "
        f"{language_name(estimated)}, whose estimates are less accurate and have wider intervals."
    )


def _log_frequencies(items: Items) -> Floats:
    """NaN for the kinds that have no frequency to go by."""
    zipf = np.full(len(items), np.nan)
    if items.language and has_frequencies(items.language):
        zipf[items.kinds == Kind.MADE_UP_WORD] = rarest_log_frequency(items.language)
        words = items.kinds == Kind.WORD
        zipf[words] = log_frequency(items[words].bases, items.language)
    return zipf


@dataclass(frozen=True, eq=False)
class Novelty:
    """The variances and slopes have a column per norm."""

    #: For each `Kind`: how many are rated, and the variance that it adds.
    counts: list[int]
    kind_variances: Floats
    #: Those that can be read; None for any.
    scripts: list[str] | None
    rare_below: float
    rarity_slopes: Floats

    @classmethod
    def fit(cls, training: Training, held_out: HeldOut) -> Self:
        items, human = training.items, training.problem.ratings
        variances = np.nanvar(human, axis=0)
        squared_errors = (human - held_out.mean) ** 2
        excess = squared_errors - held_out.error**2
        counts = np.bincount(items.kinds, minlength=len(Kind))
        added = np.zeros((len(Kind), len(variances)))
        for kind in Kind:
            own = excess[items.kinds == kind]
            total = np.nansum(own, axis=0) + _GUESS_WEIGHT * _KIND_ERROR**2 * variances
            added[kind] = total.clip(0) / (np.isfinite(own).sum(axis=0) + _GUESS_WEIGHT)
        # The commonest kind's errors are what the intervals were sized on.
        added[counts >= min(counts.max(), len(items) / 3)] = 0

        counted = Counter(items.scripts)
        scripts = [
            name for name, n in counted.items() if n >= min(_FEWEST_READABLE, len(items) / 3)
        ]
        language = training.language
        if not same_language(items.language, language):
            spans = np.nanmax(human, axis=0) - np.nanmin(human, axis=0)
            unexplained = np.minimum(np.nanmean(squared_errors, axis=0) / variances, 1)
            added += _LANGUAGE_ERROR**2 * variances + (_LANGUAGE_SHIFT * spans) ** 2 * unexplained
            known = has_frequencies(language)
            scripts = [*set(Items(frequent_words(language, 20)).scripts), ""] if known else []

        zipf = _log_frequencies(items)
        slopes, listed = (
            _RARITY_ERROR * np.sqrt(np.nanmean(squared_errors, axis=0)),
            np.isfinite(zipf),
        )
        for norm, column in enumerate(human.T):
            x, y = (values[listed & np.isfinite(column)] for values in (zipf, column))
            if (
                len(x) > _FEWEST_FAMILIAR
                and correlation_interval(abs(r := pearson(x, y)), len(x)).low > 0
            ):
                slopes[norm] += abs(r) * y.std() / x.std()
        rare_below = np.quantile(zipf[listed], _RARE_QUANTILE) if listed.any() else 0.0
        return cls(counts.tolist(), added, sorted(scripts) or None, float(rare_below), slopes)

    def assess(self, items: Items) -> tuple[NDArray[np.int8], Floats]:
        """For each item, why it is novel, and the variance that this adds to each norm's error."""
        counts, kinds = np.array(self.counts), items.kinds
        is_familiar = counts >= min(_FEWEST_FAMILIAR, _FAMILIAR_SHARE * counts.sum())
        is_familiar[[Kind.NUMBER, Kind.SYMBOL]] = (
            counts[[Kind.NUMBER, Kind.SYMBOL]] >= _FEWEST_READABLE
        )
        reasons = np.where(is_familiar[kinds], FAMILIAR, kinds).astype(np.int8)
        rarity = np.fmax(self.rare_below - _log_frequencies(items), 0)
        reasons[(reasons == FAMILIAR) & (rarity > 0.5)] = RARE
        if self.scripts is not None:
            reasons[~np.isin(items.scripts, [*self.scripts, ""])] = OTHER_SCRIPT
        return reasons, self.kind_variances[kinds] + np.outer(rarity, self.rarity_slopes) ** 2

    def state(self) -> dict[str, Any]:
        names = ("counts", "kind_variances", "scripts", "rare_below", "rarity_slopes")
        return {name: getattr(self, name) for name in names}


class Tally:
    """Counts the reasons over any number of batches, for one notice."""

    def __init__(self) -> None:
        self.counts: Counter[int] = Counter()
        self._examples: dict[int, list[str]] = {}

    def add(self, items: Items, reasons: NDArray[np.int8]) -> None:
        for reason in np.flatnonzero(np.bincount(reasons)).tolist():
            rows = np.flatnonzero(reasons == reason)
            self.counts[reason] += len(rows)
            self._examples.setdefault(reason, items[rows[:3]].spellings)

    def update(self, later: "Tally") -> None:
        self.counts += later.counts
        self._examples = later._examples | self._examples

    def _listed(self, reasons: list[int]) -> str:
        names = {RARE: "rare word", OTHER_SCRIPT: "word", Kind.WORD: "single word"}
        return ", ".join(
            f"{self.counts[r]:,} {names.get(r) or Kind(r).label}{'s' * (self.counts[r] > 1)}"
            f"{' in another script' * (r == OTHER_SCRIPT)} "
            f"({', '.join(repr(word[:40]) for word in self._examples[r])})"
            for r in reasons
        )

    def message(self) -> str:
        total, present, sentences = self.counts.total(), sorted(self.counts), []
        if count := self.counts[NO_VECTOR]:
            named = ", ".join(map(repr, self._examples[NO_VECTOR])) + " and more" * (count > 3)
            sentences.append(
                f"{count:,} of the {total:,} words have no vector, and so no estimate: {named}."
            )
        if refused := [reason for reason in present if reason in UNREADABLE]:
            listed = self._listed(refused)
            sentences.append(f"There is no estimate for {listed}, as no such items were rated.")
        if widened := [r for r in present if r not in (FAMILIAR, NO_VECTOR, *UNREADABLE)]:
            listed = self._listed(widened)
            sentences.append(f"Intervals are wider for {listed}, as few such items were rated.")
        return " ".join(sentences)
