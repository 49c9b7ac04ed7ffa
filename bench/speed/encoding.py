"""Encoding words with the default model, against sentence-transformers."""

import os
from collections.abc import Iterator
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
from sentence_transformers import SentenceTransformer
from wordfreq import top_n_list

from affectcore.vectors import as_source
from bench.harness import Budget, Ratio, process_cost, seconds

_OURS = "hf:Xenova/all-MiniLM-L6-v2"
_THEIRS = "sentence-transformers/all-MiniLM-L6-v2"
_COMMAND = f"""
from affectcore.vectors import as_source
from wordfreq import top_n_list
as_source({_OURS!r}).embed(top_n_list("en", 32_000))
"""


def compare() -> Iterator[Ratio | Budget]:
    words = top_n_list("en", 32_000)[::4]
    peer = SentenceTransformer(_THEIRS, device="cpu")
    size = min(
        (64, 256, 1024),
        key=lambda size: seconds(lambda: peer.encode(words[::8], batch_size=size), 2),
    )
    results = {}
    theirs = seconds(lambda: results.update(theirs=peer.encode(words, batch_size=size)), 1)

    with TemporaryDirectory() as cache, patch.dict(os.environ, AFFECTCORE_CACHE=cache):
        encoder = as_source(_OURS)
        encoder.embed(["warm up"])
        ours = seconds(lambda: results.update(ours=encoder.embed(words)), 1)
    found = results["ours"].found
    assert np.abs(results["ours"].matrix - results["theirs"])[found].max() < 1e-5
    yield Ratio("8,000 new words", ours, f"sentence-transformers (batches of {size})", theirs)

    with TemporaryDirectory() as cache, patch.dict(os.environ, AFFECTCORE_CACHE=cache):
        yield Budget("32,000 new words, whole process", process_cost("-c", _COMMAND)[0], 40, "s")
        yield Budget("the same again", process_cost("-c", _COMMAND)[0], 2, "s")
