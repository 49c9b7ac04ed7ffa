"""Every command, in a fresh process."""

from functools import partial

from bench.harness import process_cost, scratch
from bench.sweep.inputs import CELLS, MATCH, Inputs, Jobs


def commands(given: Inputs) -> Jobs:
    names = "ratings.csv", "vectors.bin", "norms.csv", "texts.csv", "trials.csv", "pool.csv"
    ratings, vectors, norms, texts, trials, pool = map(given.written, names)
    model, fitting = scratch("sweep-kmeans.model"), (ratings, "--vectors", vectors)
    cells = ",".join(f"{low}-{high}" for low, high in CELLS["valence"])
    lines = [
        ("aggregate", trials),
        ("extend", *fitting, "--all", "--method", "kmeans", "--save-model", model),
        ("predict", model, "--all"),
        ("evaluate", *fitting, "--methods", "ridge,knn"),
        ("validate", norms),
        ("lookup", *given.vectors.words[:3], "--norms", norms),
        ("select", pool, "--cells", f"valence={cells}", "--match", ",".join(MATCH)),
        ("split-lists", pool, "-k", 4, "--match", ",".join(MATCH)),
        ("score", norms, texts),
        ("arc", norms, texts),
        ("compare", norms, texts, "--by", "group"),
        ("breakdown", norms, given.texts["text"][0]),
        ("suggest", *fitting, "--words", norms),
        ("audit", model),
        ("explain", model, given.vectors.words[-1]),
        ("clusters", model),
    ]
    return {line[0]: (partial(process_cost, "-m", "affectcore", *line),) for line in lines}
