"""Finding a code for "I do not know the word" that lies next to the scale, as 0 does to 1-9."""

import numpy as np

from affectcore._runtime.arrays import Indices
from affectcore.ratings.agreement import RatingMatrix, ratio

_FEWEST_POINTS, _MOST_POINTS = 5, 11
# Fewer raters than this may simply have misread the scale.
_FEWEST_RATERS, _FEWEST_ANSWERS = 4, 10
_STANDARD_ERRORS = 4
# A commoner 0 is "not at all", which people give to all sorts of words.
_LARGEST_SHARE = 0.1


def _is_out_of_order(matrix: RatingMatrix, end: float, inward: int) -> bool:
    """Whether `end` goes to less extreme words than the answer next to it does."""
    values, (counts, totals, _) = matrix.values, matrix.by_word

    def given(answer: float) -> tuple[Indices, Indices]:
        """The word and the rater of each such answer."""
        places = np.flatnonzero(values.data == answer)
        return np.searchsorted(values.indptr, places, side="right") - 1, values.indices[places]

    nearer = end + inward
    (words, raters), (nearer_words, _) = given(end), given(nearer)
    # The means leave out `end`, or a word that few people know would look extreme.
    ends = np.bincount(words, minlength=len(counts))
    counts, totals = counts - ends, totals - ends * end
    outer, inner = ratio(totals, counts)[words], ratio(totals - nearer, counts - 1)[nearer_words]
    outer, inner = outer[np.isfinite(outer)], inner[np.isfinite(inner)]
    if min(len(outer), len(inner)) < _FEWEST_ANSWERS or len(words) > _LARGEST_SHARE * values.nnz:
        return False
    by_rater = np.bincount(raters)
    if np.count_nonzero(by_rater) < _FEWEST_RATERS or by_rater.max() > len(raters) / 2:
        return False
    error = np.sqrt(outer.var() / len(outer) + inner.var() / len(inner))
    return bool(inward * (outer.mean() - inner.mean()) > _STANDARD_ERRORS * error)


def stray_code(matrix: RatingMatrix) -> float | None:
    """A 0 below the other answers, or the number above a scale from 1, if it is no rating."""
    if not matrix.values.nnz:
        return None
    low, high = (
        end + matrix.centre for end in (matrix.values.data.min(), matrix.values.data.max())
    )
    if not _FEWEST_POINTS <= high - low + 1 <= _MOST_POINTS:
        return None
    if low == 0 and _is_out_of_order(matrix, low - matrix.centre, 1):
        return 0
    if low == 1 and high % 2 == 0 and _is_out_of_order(matrix, high - matrix.centre, -1):
        return float(high)
    return None
