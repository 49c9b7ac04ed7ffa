"""From tables, frames and published sets to ratings."""

from affectcore.ratings.catalogue import CATALOGUE, local_path
from affectcore.ratings.inputs import RatingsLike, as_ratings, read_ratings
from affectcore.ratings.ratings import Ratings

__all__ = ["CATALOGUE", "Ratings", "RatingsLike", "as_ratings", "local_path", "read_ratings"]
