"""Saves a small model of each method in the current format. Files that exist are left alone."""

from pathlib import Path

import numpy as np
import pandas as pd

import affectcore as ac
from affectcore.estimators.methods import METHODS
from affectcore.model.archive import VERSION
from affectcore.ratings import as_ratings
from affectcore.words.frequencies import frequent_words

here = Path(__file__).parent
rng = np.random.default_rng(0)
invented = ac.Vectors(frequent_words("en", 50), rng.normal(size=(50, 4)).round(3))
if not (here / "vectors.txt").exists():
    invented.save(here / "vectors.txt")
# Without a file's location, the models name no folder.
stored = ac.load_vectors(here / "vectors.txt")
vectors = ac.Vectors(stored.words, stored.matrix)

values = (5 + vectors.matrix[:, :2] + 0.3 * rng.normal(size=(50, 2))).round(2)
table = pd.DataFrame(values, vectors.words, ["valence", "arousal"])
ratings = table[:40].copy()
ratings.iloc[:4, 1] = np.nan
extra = pd.Series(rng.normal(size=45), vectors.words[:45], name="extra")
cases = {method: {"method": method} for method in METHODS}
cases["options"] = {
    "evidence": extra,
    "prior": as_ratings(table[25:], language="es"),
    "covariates": extra,
    "match_spread": True,
    "glosses": dict(zip(vectors.words[:45], vectors.words[5:], strict=True)),
}

folder = here / f"format-{VERSION}"
folder.mkdir(exist_ok=True)
for name, options in cases.items():
    if not (path := folder / f"{name}.model").exists():
        model = ac.fit(ratings, vectors, scale=(1, 9), **options)
        model.save(path)
        ac.write_table(
            model.predict(vectors.words[36:], human=True).round(5), path.with_suffix(".csv")
        )
