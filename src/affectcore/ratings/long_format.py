"""Tables with a row for each word and norm, whose rows must not be averaged together."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import pyarrow as pa

from affectcore._runtime.arrays import Floats
from affectcore._runtime.errors import examples, notify
from affectcore.io.names import plain
from affectcore.ratings.cleaning import by_word
from affectcore.ratings.columns import is_id

_HEADINGS = {"dimension", "variable", "norm", "scale", "measure", "emotion", "attribute"}
_USUAL_NORMS = {"valence", "arousal", "dominance", "concreteness", "imageability", "anger", "fear"}
_MOST_NORMS = 100


def _norm_labels(texts: Mapping[str, pa.Array]) -> pa.Array | None:
    for heading, cells in texts.items():
        labels = cells.unique()
        if 1 < len(labels) <= _MOST_NORMS:
            usual = _USUAL_NORMS.intersection(plain(label or "") for label in labels.to_pylist())
            if plain(heading) in _HEADINGS or len(usual) > 1:
                return cells
    return None


def one_row_per_word(
    words: pa.Array, numbers: Mapping[str, Floats], texts: Mapping[str, pa.Array], source: str
) -> pd.DataFrame:
    """`by_word`, with a column for each norm if one of the `texts` says which a row rates."""
    labels = _norm_labels(texts) if texts and len(words.unique()) < len(words) else None
    if labels is None:
        return by_word(words, numbers, source)
    measures = {name: values for name, values in numbers.items() if not is_id(name, values)}
    norms = np.asarray(labels.to_pylist(), object)
    names = list(filter(None, dict.fromkeys(norms)))
    notify(f"{source} has a row for each word and norm; the norms are {examples(names)}.")
    parts = [
        by_word(
            words.filter(norms == norm),
            {
                norm if len(measures) == 1 else f"{norm}_{name}": values[norms == norm]
                for name, values in measures.items()
            },
            f"{source} ({norm})",
        )
        for norm in names
    ]
    return pd.concat(parts, axis=1, sort=False)
