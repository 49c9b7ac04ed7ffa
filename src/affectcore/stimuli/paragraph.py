"""The methods paragraph for stimuli and for lists: only what was really done."""

import math
import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Floats
from affectcore._runtime.version import __version__
from affectcore.stimuli.cells import Level
from affectcore.stimuli.design import Design
from affectcore.stimuli.pool import Variable
from affectcore.stimuli.results import Groups
from affectcore.validation.display import listed


def _at_most(values: "pd.Series[float]") -> str:
    """Rounded up, so that the claim is true."""
    return f"{math.ceil(round(1000 * values.max(), 6)) / 1000:.3f}"


def _in_words(sentences: list[str]) -> str:
    """With our own columns' names as a paper would have them."""
    text = re.sub(r"(?<=[^\W_])_(?=[^\W_])", " ", " ".join(sentences))
    return re.sub(r"\bzipf\b", "Zipf frequency", text)


def _names(variables: list[Variable], categories: bool) -> list[str]:
    return [v.name for v in variables if (v.levels is not None) == categories]


def _factor(levels: list[Level]) -> str:
    extents = [f"{level.name}, {level.extent}" if level.name else level.extent for level in levels]
    return f"{levels[0].variable.name} ({'; '.join(extents)})"


def _gaps(balance: pd.DataFrame, groups: str) -> Iterator[str]:
    if balance.empty or balance["mean_gap"].isna().all():
        return
    sentence = (
        f"On these variables, the {groups}' means differed by at most "
        f"{_at_most(balance['mean_gap'])} standard deviations of the pool"
    )
    if balance["sd_gap"].notna().any():
        sentence += f", and their standard deviations by at most {_at_most(balance['sd_gap'])}"
    if balance["d"].notna().any():
        sentence += f" (largest Cohen's d = {_at_most(balance['d'])})"
    yield sentence + "."


def _pool(design: Design, count: int, noun: str) -> Iterator[str]:
    limits = [f"{f[0].variable.name} {f[0].extent}" for f in design.factors if len(f) == 1]
    yield (
        f"We chose {count:,} {noun}s from a pool of {int(design.complete.sum()):,} with "
        f"affectcore {__version__} (seed {design.seed})."
    )
    if limits:
        yield f"Only {noun}s with {listed(limits)} were eligible."
    if forced := len(design.forced):
        yield f"We fixed {forced:,} of them in advance."
    if excluded := int((design.excluded & design.complete).sum()):
        yield f"We ruled out {excluded:,} of the pool in advance."
    if design.one_per_family and design.pool.knows_lemmas:
        yield "No two were forms or senses of the same word."


def _matching(design: Design, balance: pd.DataFrame, noun: str) -> Iterator[str]:
    numeric = _names(design.matched, categories=False)
    plain = [name for name in numeric if name not in design.varied]
    if plain:
        yield (
            f"The {noun}s were matched item by item, in sets of one from each cell, and on the "
            f"cells' means and standard deviations, for {listed(plain)}."
        )
    if factors := [name for name in numeric if name in design.varied]:
        yield f"Cells at the same level of {' or of '.join(factors)} were also matched on it."
    yield from _gaps(balance.loc[numeric] if numeric else balance[:0], "cells")
    if plain:
        mean_range = balance["set_range"].mean()
        yield f"The mean range within a set was {mean_range:.2f} standard deviations of the pool."
    if limits := [f"{limit:g} in {name}" for name, limit in design.tolerances.items() if limit]:
        yield f"The {noun}s of a set differed by at most {listed(limits)}."
    equal = [name for name, limit in design.tolerances.items() if not limit]
    if exact := equal + _names(design.matched, categories=True):
        yield f"All {noun}s of a set had the same {listed(exact)}."


def _estimates(groups: Groups, probabilities: Floats | None) -> Iterator[str]:
    unsure = {
        v.name: v.errors[:, groups.rows].any(0) for v in groups.variables if v.errors is not None
    }
    if estimated := [name for name, is_estimate in unsure.items() if is_estimate.any()]:
        count = int(np.logical_or.reduce(list(unsure.values())).sum())
        share = "all" if count == len(groups.rows) else f"{count:,}"
        yield f"For {share} of the items, values of {listed(estimated)} were estimates."
    if probabilities is not None:
        yield (
            "The search preferred items that were likely to lie in their cell; given the "
            f"estimates' errors, {probabilities.mean():.1%} of those chosen are expected "
            "to lie there."
        )


def selection_methods(
    design: Design, groups: Groups, balance: pd.DataFrame, probabilities: Floats | None
) -> str:
    noun = "word" if design.pool.has_words else "item"
    sentences = list(_pool(design, len(groups.rows), noun))
    if design.spread is not None:
        values = design.spread.values[groups.rows]
        sentences.append(
            f"They were spread as evenly as the pool allowed over {design.spread.name}, from "
            f"{values.min():.3g} to {values.max():.3g}."
        )
        if design.matched:
            largest = _at_most(groups.correlations(design.matched).abs())
            sentences.append(
                f"No correlation of it with {listed(groups.matched)} was larger than {largest}."
            )
    elif design.varied:
        factors = [_factor(levels) for levels in design.varied.values()]
        sentences.append(
            f"The design {'crossed' if len(factors) > 1 else 'varied'} {listed(factors)}, which "
            f"gave {len(design.cells)} cells of {len(groups.rows) // len(design.cells):,} each."
        )
        sentences.extend(_matching(design, balance, noun))
    return _in_words([*sentences, *_estimates(groups, probabilities)])


def lists_methods(groups: Groups, balance: pd.DataFrame, together: str | None, seed: int) -> str:
    sizes = " or ".join(f"{size:,}" for size in np.unique(np.bincount(groups.members)))
    sentences = [
        f"We divided the {len(groups.rows):,} items into {len(groups.labels):,} lists of {sizes} "
        f"with affectcore {__version__} (seed {seed})."
    ]
    if together:
        sentences.append(f"Items with the same {together} were kept in one list.")
    if numeric := _names(groups.variables, categories=False):
        sentences.append(
            f"The lists were matched on the means and standard deviations of {listed(numeric)}."
        )
        sentences.extend(_gaps(balance, "lists"))
    for variable in groups.variables:
        if variable.levels is not None:
            tallies = pd.crosstab(variable.values, groups.members).to_numpy()
            widest = int(np.ptp(tallies, axis=1).max())
            how = (
                f"differed between lists by at most {widest}"
                if widest
                else "was the same in every list"
            )
            sentences.append(f"The number of items in each category of {variable.name} {how}.")
    return _in_words([*sentences, *_estimates(groups, None)])
