"""Scores from best-worst trials.

Counting gives a word +1 when it is chosen as best, -1 as worst and 0 otherwise, and so favours a
word that met weak rivals. The maximum-difference model (Marley and Louviere, 2005) gives each word
a strength s, and the pair (best b, worst w) a probability in proportion to exp(s_b - s_w). Each
outcome is corrected by what the model expects of the word against these rivals, less what it
expects against average ones. A word's mean then stays on the counts' scale, -1 to 1, and has an
SD and a count like any rating.
"""

import numpy as np

from affectcore._runtime.arrays import Floats, Indices, Mask
from affectcore.ratings.trials.records import Answers, Choices

_PRIOR_PRECISION = 0.5  # Keeps a word that always wins finite.
_MOST_STEPS = 200
_FIELDS = 64


def _outcomes(shown: Indices) -> Floats:
    outcomes = np.zeros(shown.shape)
    outcomes[:, :2] = 1, -1
    return outcomes


def _as_answers(shown: Indices, raters: Indices, values: Floats) -> Answers:
    real = shown >= 0
    return Answers(shown[real], np.broadcast_to(raters[:, None], shown.shape)[real], values[real])


def counted(choices: Choices) -> Answers:
    """+1, -1 or 0 for each word of each trial."""
    return _as_answers(choices.shown, choices.raters, _outcomes(choices.shown))


def _chances(strengths: Floats, shown: Indices) -> tuple[Floats, Floats]:
    """Each shown word's probability of being chosen as best, and as worst."""
    up, down = (np.append(np.exp(sign * strengths), 0)[shown] for sign in (1, -1))
    ups, downs = (np.einsum("tw->t", each)[:, None] for each in (up, down))
    pairs = ups * downs - np.einsum("tw,tw->t", up, down)[:, None]
    return up * (downs - down) / pairs, down * (ups - up) / pairs


def _strengths(shown: Indices, words: int) -> Floats:
    """The posterior mode, by damped Newton steps for all words at once."""

    def by_word(values: Floats) -> Floats:
        return np.bincount(shown.ravel() + 1, values.ravel(), words + 1)[1:].astype(np.float64)

    strengths, wins = np.zeros(words), by_word(_outcomes(shown))
    for _ in range(_MOST_STEPS):
        best, worst = _chances(strengths, shown)
        gradient = wins - by_word(best - worst) - _PRIOR_PRECISION * strengths
        curvature = by_word(best + worst - (best - worst) ** 2) + _PRIOR_PRECISION
        step = (0.8 * gradient / curvature).clip(-1, 1)
        strengths += step
        if np.abs(step).max() < 1e-3:
            break
    return strengths


def _against_average_rivals(strengths: Floats, rivals: Floats, size: int) -> Floats:
    """The outcome to expect of each strength, in a trial of `size` words."""
    grid = np.linspace(strengths.min(), strengths.max() + 1e-9, 101)
    # Every place in the trial is filled from all quantiles of the rivals, in its own order.
    quantiles = np.quantile(rivals, (np.arange(_FIELDS) + 0.5) / _FIELDS)
    fields = np.random.default_rng(0).permuted(np.tile(np.arange(_FIELDS), (size - 1, 8)), axis=1)
    own = np.repeat(np.arange(len(grid)), fields.shape[1])
    shown = np.column_stack([own + _FIELDS, np.tile(fields.T, (len(grid), 1))])
    best, worst = _chances(np.concatenate([quantiles, grid]), shown)
    expected = (best - worst)[:, 0].reshape(len(grid), -1).mean(axis=1)
    return np.asarray(np.interp(strengths, grid, expected))


def scored(choices: Choices, words: int, kept: Mask) -> Answers:
    """The outcomes of the `kept` raters' trials, corrected for the rivals in each."""
    rows = kept[choices.raters]
    shown = choices.shown[rows]
    strengths = _strengths(shown, words)
    size = int(np.median((shown >= 0).sum(axis=1)))
    fair = _against_average_rivals(strengths, strengths[shown[shown >= 0]], size)
    best, worst = _chances(strengths, shown)
    return _as_answers(shown, choices.raters[rows], _outcomes(shown) - (best - worst) + fair[shown])
