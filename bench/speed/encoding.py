"""The default encoders against sentence-transformers on the same models, and what 8 bits cost."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import pandas as pd
import torch
from sentence_transformers import SentenceTransformer
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.preprocessing import normalize
from wordfreq import top_n_list

from affectcore import _core
from affectcore.vectors import as_source, defaults
from bench.harness import DATA, WARRINER, Budget, Ratio, process_cost, seconds

_NORMS = ["V.Mean.Sum", "A.Mean.Sum", "D.Mean.Sum"]
_COMMAND = f"""
from affectcore.vectors import as_source
from wordfreq import top_n_list
as_source({defaults.ENGLISH!r}).embed(top_n_list("en", 35_000))
"""


@contextmanager
def _empty_cache() -> Iterator[None]:
    with TemporaryDirectory() as cache, patch.dict(os.environ, AFFECTCORE_CACHE=cache):
        yield


def _peer(spec: str) -> SentenceTransformer:
    name, _, revision = spec.removeprefix("hf:").partition("#")[0].partition("@")
    return SentenceTransformer(name, revision=revision, device="cpu")


def _race(work: str, spec: str, texts: list[str]) -> Ratio:
    """Both models are loaded first, and the peer gets its best batch size."""
    peer = _peer(spec)
    peer.encode(texts[:8])
    theirs, size = min(
        (seconds(lambda size=size: peer.encode(texts, batch_size=size), 1), size)
        for size in (32, 256)
    )
    with _empty_cache():
        encoder = as_source(spec)
        encoder.embed(["warm up"])
        ours = seconds(lambda: encoder.embed(texts), 1)
    target = 10 if _core.instruction_set() == "avx512" else 5
    rival = f"sentence-transformers (batches of {size})"
    return Ratio(f"{work}, {encoder.name}", ours, rival, theirs, target)


def _loss_in_r(ratings: pd.DataFrame) -> float:
    """The most that a norm's held-out r falls from PyTorch's layers 2-6 to ours."""
    peer, words = _peer(defaults.ENGLISH), list(ratings.Word)
    exact = []
    for start in range(0, len(words), 250):
        tokens = peer.tokenizer(words[start : start + 250], padding=True, return_tensors="pt")
        with torch.no_grad():
            states = peer[0].auto_model(**tokens, output_hidden_states=True).hidden_states
        sums = (torch.stack(states[2:7]) * tokens["attention_mask"][..., None]).sum(dim=2)
        exact.append(torch.nn.functional.normalize(sums, dim=2).mean(dim=0).numpy())

    def r(matrix: np.ndarray) -> pd.Series:
        norms = ratings[_NORMS] - ratings[_NORMS].mean()
        ridge, folds = KernelRidge(0.1, kernel="rbf", gamma=0.5), KFold(5)
        held_out = cross_val_predict(ridge, normalize(matrix - matrix.mean(0)), norms, cv=folds)
        return norms.corrwith(pd.DataFrame(held_out, norms.index, _NORMS))

    return (r(np.concatenate(exact)) - r(as_source(defaults.ENGLISH).embed(words).matrix)).max()


def compare() -> Iterator[Ratio | Budget]:
    yield _race("3,000 English words", defaults.ENGLISH, top_n_list("en", 30_000)[::10])
    yield _race("2,000 Spanish words", defaults.MULTILINGUAL, top_n_list("es", 30_000)[::15])
    sentences = pd.read_csv(DATA / "corpora/emobank.csv", keep_default_na=False).text
    yield _race("400 sentences", defaults.SENTENCES, list(sentences[::25][:400]))

    ratings = pd.read_csv(WARRINER, usecols=["Word", *_NORMS], keep_default_na=False)
    loss = _loss_in_r(ratings.sample(3000, random_state=0))
    yield Budget("8-bit products on 3,000 of Warriner's words lose", loss, 0.002, "in r")

    for spec in defaults.ENGLISH, defaults.MULTILINGUAL:
        with _empty_cache():
            encoder = as_source(spec)
            start = seconds(lambda encoder=encoder: encoder.embed(["glum", "harmless"]), 1)
        yield Budget(f"loading {encoder.name} for two words", start, 1, "s")
    with _empty_cache():
        elapsed, peak = process_cost("-c", _COMMAND)
        yield Budget("35,000 new words, whole process", elapsed, 45, "s")
        yield Budget("its memory", peak / 1e9, 1, "GB")
        yield Budget("the same again", process_cost("-c", _COMMAND)[0], 2, "s")
