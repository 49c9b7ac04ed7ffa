"""`python -m bench.sweep [TOPIC ...] [--rows N ...] [--dims N ...]`.

Prints seconds and, in brackets, how many times as long the peer takes. Set AFFECTCORE_THREADS or
AFFECTCORE_SIMD to compare configurations.
"""

import argparse
import time
import warnings

import pandas as pd

from bench.harness import print_table, seconds
from bench.sweep import functions
from bench.sweep.commands import commands
from bench.sweep.inputs import Inputs, Work

TOPICS = {
    topic.__name__: topic
    for topic in (
        *(functions.vectors, functions.similarity, functions.estimators, functions.methods),
        *(functions.norms, functions.tables, functions.stimuli, functions.texts, commands),
    )
}
# A library's idle threads spin for a while, and would slow whatever is timed next.
_PAUSE = 0.15


def _seconds(work: Work) -> float:
    """The best of as many runs as fit in about a second."""
    time.sleep(_PAUSE)
    first = seconds(work, 1)
    return first if first > 2 else min(first, seconds(work, min(int(1 / first) + 1, 20)))


def _cell(ours: Work, *peers: Work) -> str:
    own = _seconds(ours)
    return f"{own:.3g}" + (f" ({min(map(_seconds, peers)) / own:.1f}x)" if peers else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", help=", ".join(TOPICS))
    parser.add_argument("--rows", type=int, nargs="+", default=[200, 3_000, 30_000])
    parser.add_argument("--dims", type=int, nargs="+", default=[50, 300, 768])
    chosen = parser.parse_args()
    warnings.simplefilter("ignore")
    for topic in chosen.topics or TOPICS:
        cells = {
            f"{rows:,} x {dim}": {
                name: _cell(*works) for name, works in TOPICS[topic](Inputs(rows, dim)).items()
            }
            for rows in chosen.rows
            for dim in chosen.dims
        }
        table = pd.DataFrame(cells).fillna("")
        print_table([topic, *table.columns], table.reset_index().to_numpy().tolist())


if __name__ == "__main__":
    main()
