"""The two sentiment corpora, as texts and labels (1 for positive)."""

import csv
import gzip
import tarfile
from typing import NamedTuple

import numpy as np

from affectcore._runtime.arrays import Indices
from bench.harness import DATA

_FOLDER = DATA / "corpora"


class Labelled(NamedTuple):
    texts: list[str]
    labels: Indices


def _labelled(negative: list[str], positive: list[str]) -> Labelled:
    return Labelled(negative + positive, np.repeat([0, 1], [len(negative), len(positive)]))


def reviews() -> Labelled:
    """Pang and Lee's 2,000 film reviews."""
    with tarfile.open(_FOLDER / "review_polarity.tar.gz") as archive:
        files = {m.name: archive.extractfile(m).read().decode() for m in archive if m.isfile()}
    return _labelled(*([files[n] for n in sorted(files) if k in n] for k in ("/neg/", "/pos/")))


def training_tweets() -> Labelled:
    """100,000 of Sentiment140's tweets, labelled by the emoticons that they had."""
    files = (_FOLDER / f"sentiment140-train-{kind}.txt.gz" for kind in ("negative", "positive"))
    return _labelled(*(gzip.decompress(f.read_bytes()).decode().split("\n")[:-1] for f in files))


def held_out_tweets() -> Labelled:
    """The 359 polar tweets of Sentiment140's test set, labelled by its authors."""
    with (_FOLDER / "sentiment140-test.csv").open(newline="") as file:
        rows = list(csv.reader(file))
    return _labelled(*([row[-1] for row in rows if row[0] == label] for label in "04"))
