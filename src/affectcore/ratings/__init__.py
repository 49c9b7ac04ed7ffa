"""From tables, frames and published sets to ratings."""

from affectcore.ratings.catalogue import CATALOGUE
from affectcore.ratings.inputs import RatingsLike, as_ratings, read_ratings
from affectcore.ratings.ratings import Ratings
from affectcore.ratings.word_lists import read_words

__all__ = ["CATALOGUE", "Ratings", "RatingsLike", "as_ratings", "read_ratings", "read_words"]
