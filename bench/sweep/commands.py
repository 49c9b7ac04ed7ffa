"""Every command, in a fresh process."""

from functools import partial

from bench.harness import process_cost, scratch
from bench.sweep.inputs import Inputs, Jobs


def commands(given: Inputs) -> Jobs:
    names = "ratings.csv", "vectors.bin", "norms.csv", "texts.csv"
    ratings, vectors, norms, texts = map(given.written, names)
    model, fitting = scratch("sweep-kmeans.model"), (ratings, "--vectors", vectors)
    lines = [
        ("extend", *fitting, "--all", "--method", "kmeans", "--save-model", model),
        ("predict", model, "--all"),
        ("evaluate", *fitting, "--methods", "ridge,knn"),
        ("validate", norms),
        ("score", norms, texts),
        ("compare", norms, texts, "--by", "group"),
        ("breakdown", norms, given.texts["text"][0]),
        ("suggest", *fitting, "--words", norms),
        ("audit", model),
        ("explain", model, given.vectors.words[-1]),
        ("clusters", model),
    ]
    return {line[0]: (partial(process_cost, "-m", "affectcore", *line),) for line in lines}
