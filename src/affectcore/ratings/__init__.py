"""From tables, frames and published sets to ratings."""

from affectcore.ratings.catalogue import CATALOGUE
from affectcore.ratings.inputs import RatingsLike, as_ratings, read_ratings
from affectcore.ratings.ratings import Ratings
from affectcore.ratings.word_lists import read_words
from affectcore.ratings.word_tables import WordTable, as_word_table

__all__ = [
    "CATALOGUE",
    "Ratings",
    "RatingsLike",
    "WordTable",
    "as_ratings",
    "as_word_table",
    "read_ratings",
    "read_words",
]
