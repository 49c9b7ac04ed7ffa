"""Finding the raters who answered at random, always the same, too fast or on a reversed scale.

Each rater's answers are regressed on the mean answer of the other raters. Attentive raters have
slopes about the study's typical slope, raters who guess have a slope of 0, and those who reversed
the scale have a typical slope of the other sign. Bayes's rule chooses among the three, from the
slope and from the scatter about it. So the bar moves with the study: a rater who saw few words, or
a norm on which people differ, takes stronger signs. The others' mean is then taken again without
the raters who were found, until nothing changes.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Floats, Mask
from affectcore.ratings.agreement import Agreement, RatingMatrix, ratio

RANDOM = "answered largely at random"
CONSTANT = "gave nearly always the same answer"
FAST = "answered too fast"
REVERSED = "reversed the scale"
NAMED = "failed other checks"

_FEWEST_RATERS = 4
_FEWEST_WORDS = 6
_FEWEST_OTHER_ANSWERS = 4  # Than the commonest one. A slope that rests on fewer says little.
_ROUNDS = 6
# Log odds against each kind of rater, before the answers are seen.
_ODDS_RANDOM, _ODDS_REVERSED = 2.4, 4.0
# With few answers to go by, attentive raters look like guessers by chance, and those odds keep
# that under 1%. They fall to nearly even as a typical rater's r grows in standard errors.
_CLARITY, _ODDS_WHEN_CLEAR = (4.0, 7.5), 0.2
_ODDS_ONE_NORM = 12.0  # Against guessing on one norm of several.
_SAME_SHARE = 0.9
_READING_SECONDS = 0.3  # Nobody reads and judges words in less.
_STRAY_SLOPE = 0.12  # Of the typical slope: a guesser may attend now and then.
_WIDE = 0.8  # The share of guessers who use the whole scale.
_TAILS = 20  # Degrees of freedom: people differ more than a normal curve allows.


class _Evidence(NamedTuple):
    """For each rater, log likelihood ratios against being attentive. 0 where nothing is known."""

    random: Floats
    reversed: Floats
    clarity: Floats  # A typical rater's r, in standard errors for this rater's number of words.


def _log_density(distance: Floats, variance: Floats | float) -> Floats:
    """Student's t, but for its constant."""
    scaled = np.log1p(distance**2 / variance / _TAILS)
    return np.asarray(-0.5 * np.log(variance) - (_TAILS + 1) / 2 * scaled)


def _population(values: Floats, errors: Floats, least_sd: float) -> tuple[float, float]:
    """The median, and the variance beyond that of sampling, which few values cannot pin down."""
    centre = float(np.median(values))
    observed = (1.4826 * np.median(np.abs(values - centre))) ** 2
    return centre, max(float(observed - np.median(errors)), least_sd**2)


def _evidence(agreement: Agreement, trusted: Mask, varied: Mask) -> _Evidence:
    evidence = _Evidence(*np.zeros((3, len(trusted))))
    known = varied & (agreement.n >= _FEWEST_WORDS) & (agreement.own > 0) & (agreement.others > 0)
    peers = trusted[known]
    if peers.sum() < _FEWEST_RATERS - 1 or known.sum() < _FEWEST_RATERS:
        return evidence
    n, own, others, product = (part[known] for part in agreement)
    slopes, r = product / others, agreement.r[known]
    # Where the raters as a whole hardly agree, disagreeing with them is no sign of anything.
    if np.median((r * np.sqrt(n - 1))[peers]) < 1 + 2.5 / np.sqrt(peers.sum()):
        return evidence

    noise = own * np.maximum(1 - r**2, 1e-6) / (n - 2)
    errors = noise / others
    typical = float(np.median(slopes[peers]))
    spread = _population(slopes[peers], errors[peers], 0.2 * typical)[1] + errors
    attentive = _log_density(slopes - typical, spread)
    chance = own / (n - 1) / others + (_STRAY_SLOPE * typical) ** 2
    guessing = -0.5 * (np.log(chance) + slopes**2 / chance)

    # Guessers scatter as all answers do, or more; some attentive raters are as noisy.
    scatter, sampling = 0.5 * np.log(noise), 0.5 / (n - 2)
    usual, variance = _population(scatter[peers], sampling[peers], 0.2)
    overall = 0.5 * np.log(np.median((own / (n - 1))[peers]))
    wide = _log_density(scatter - overall - 0.2, 0.25**2 + sampling)
    wide -= _log_density(scatter - usual, variance + sampling)

    evidence.random[known] = (
        guessing - attentive + np.logaddexp(wide + np.log(_WIDE), np.log(1 - _WIDE))
    )
    evidence.reversed[known] = _log_density(slopes + typical, spread) - attentive
    # However shallow the slope, guessing does not give a correlation so far below 0.
    opposed = np.flatnonzero(known)[r * np.sqrt(n - 1) < -3.5]
    evidence.random[opposed] = np.minimum(evidence.random, evidence.reversed - _ODDS_REVERSED)[
        opposed
    ]
    evidence.reversed[opposed] = evidence.reversed[opposed].clip(2 * _ODDS_REVERSED)
    evidence.clarity[known] = np.arctanh(min(np.median(r[peers]), 0.99)) * np.sqrt(n - 3)
    return evidence


def _disagreeing(evidence: Mapping[str, _Evidence], count: int) -> "pd.Series[str]":
    """The reason for each rater who is likelier to have guessed or reversed than not."""
    random, reverse, clarity = np.array(list(evidence.values())).swapaxes(0, 1)
    against = np.interp(np.hypot.reduce(clarity), _CLARITY, (_ODDS_RANDOM, _ODDS_WHEN_CLEAR))
    causes = [
        ("", np.zeros(count)),
        (RANDOM, random.sum(axis=0) - against),
        (REVERSED, reverse.sum(axis=0) - _ODDS_REVERSED),
    ]
    for norm, each in evidence.items() if len(evidence) > 1 else ():
        causes.append((f"{RANDOM} ({norm})", each.random - _ODDS_ONE_NORM))
        causes.append(
            (f"{REVERSED} ({norm})", each.reversed - _ODDS_REVERSED - len(evidence) ** 0.5)
        )
    reasons, odds = zip(*causes, strict=True)
    return pd.Series(np.array(reasons, object)[np.argmax(odds, axis=0)], dtype=object)


def _sameness(matrix: RatingMatrix) -> tuple[Floats, Floats]:
    """Each rater's share of their commonest answer, and how unlikely so many of it are."""
    values, counts = matrix.values, matrix.by_rater[0]
    codes, answers = pd.factorize(values.data)
    if len(answers) * len(counts) <= 4 * len(codes):
        cells = np.bincount(codes * len(counts) + values.indices, None, len(answers) * len(counts))
        tally = cells.reshape(len(answers), len(counts))
    else:
        from scipy.sparse import csc_array

        tally = csc_array((matrix.given.data, (codes, values.indices)), (len(answers), len(counts)))
    commonest = np.ravel(tally.argmax(axis=0))
    same = np.ravel(tally[commonest, np.arange(len(counts))])
    share = ratio(same.astype(np.float64), counts)
    # How often the others give that answer: most words have no taste, so all 0s can be right.
    usual = (np.ravel(tally.sum(axis=1))[commonest] - same + 1) / (len(codes) - counts + 2)
    surprise = -same * np.log(usual) - (counts - same) * np.log1p(-usual)
    for part in (share, 1 - share):
        surprise += counts * part * np.log(np.maximum(part, 1e-12))
    return share, np.where((usual < 0.7) & (share >= _SAME_SHARE), surprise, 0)


def _constant(shares: Floats, surprises: Floats, counts: Floats) -> Mask:
    """From tables of norms by raters."""
    throughout = ~(shares < _SAME_SHARE).any(axis=0) & (surprises.sum(axis=0) > 7)
    on_one_norm = (surprises > np.maximum(25, 0.9 * counts)).any(axis=0)
    return np.asarray((throughout | on_one_norm) & (counts.shape[1] >= _FEWEST_RATERS))


def _fast(seconds: Floats) -> Mask:
    """Faster than anyone can read, or far faster than the other raters."""
    timed = np.log(seconds[seconds > 0])
    if len(timed) < _FEWEST_RATERS:
        return np.zeros(len(seconds), bool)
    centre, variance = _population(timed, np.zeros(1), 0)
    typical, outlying = np.exp(centre), np.exp(centre - 3 * np.sqrt(variance))
    limit = max(min(_READING_SECONDS, typical / 2), min(typical / 3, outlying))
    return (seconds > 0) & (seconds < limit)


def screen(
    matrices: Mapping[str, RatingMatrix], seconds: Floats | None, named: Mask
) -> tuple[pd.DataFrame, bool]:
    """For each rater, the `reason` to leave them out ("" if none) and the statistics behind it.

    The second result says whether there was enough agreement to judge anyone by.
    """
    shares, surprises = map(np.array, zip(*map(_sameness, matrices.values()), strict=True))
    counts = np.array([matrix.by_rater[0] for matrix in matrices.values()])
    constant = _constant(shares, surprises, counts)
    varied = dict(zip(matrices, (1 - shares) * counts > _FEWEST_OTHER_ANSWERS - 0.5, strict=True))
    fast = np.zeros_like(named) if seconds is None else _fast(seconds)
    trusted = eligible = ~(named | constant | fast)
    for _ in range(_ROUNDS):
        agreements = {norm: matrix.agreement(trusted) for norm, matrix in matrices.items()}
        evidence = {norm: _evidence(agreements[norm], trusted, varied[norm]) for norm in matrices}
        reasons = _disagreeing(evidence, len(named))
        trusted, before = eligible & (reasons == "").to_numpy(), trusted
        if np.array_equal(trusted, before):
            break
    # Whoever gives one answer to nearly all words, but the right ones to the rest, is attentive.
    constant &= sum(each.random for each in evidence.values()) > -_ODDS_RANDOM
    reasons = reasons.mask(fast, FAST).mask(constant, CONSTANT).mask(named, NAMED)

    correlations = pd.DataFrame({norm: each.r for norm, each in agreements.items()})
    table = pd.DataFrame({"reason": reasons.astype(str)})
    table["n"] = counts.sum(axis=0).astype(np.int64)
    table["r"] = correlations.mean(axis=1)
    table["same_answer"] = ratio(np.nansum(shares * counts, axis=0), counts.sum(axis=0))
    table["seconds"] = np.nan if seconds is None else seconds
    for norm, matrix in matrices.items():
        prefix = f"{norm}_" if len(matrices) > 1 else ""
        table[f"{prefix}r"] = correlations[norm]
        table[f"{prefix}mean"], table[f"{prefix}sd"], _ = matrix.described(matrix.by_rater)
    return table, any(each.clarity.any() for each in evidence.values())
