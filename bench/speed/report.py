"""The report for 14,000 words and 4 norms, in a fresh process, and the lexical variables."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import wordfreq
from rapidfuzz.distance import Hamming
from rapidfuzz.process import cdist

from affectcore._runtime.resources import thread_count
from affectcore.words.frequencies import frequent_words
from affectcore.words.lexical import LEXICON_SIZE, lexical_covariates
from bench.harness import Budget, Ratio, process_cost, scratch, seconds

WORDS, NORMS = 14_000, ("valence", "arousal", "dominance", "concreteness")


def estimates_table() -> pd.DataFrame:
    """A table as `extend` writes it."""
    random = np.random.default_rng(0)
    columns = {}
    for norm in NORMS:
        estimate = random.normal(5, 1, WORDS)
        human = estimate + random.normal(0, 0.7, WORDS)
        columns |= {norm: estimate, f"{norm}_human": human}
        columns |= {f"{norm}_low": estimate - 1.15, f"{norm}_high": estimate + 1.15}
    return pd.DataFrame(columns, pd.Index(frequent_words("en", 2 * WORDS)[::2], name="word"))


def peers_covariates(words: list[str], lexicon: list[str]) -> None:
    """Frequencies from wordfreq, and neighbours from RapidFuzz among words of the same length."""
    [wordfreq.zipf_frequency(word, "en") for word in words]
    asked, known = (dict(list(s.groupby(s.str.len()))) for s in map(pd.Series, (words, lexicon)))
    for length in asked.keys() & known.keys():
        options = {"scorer": Hamming.distance, "score_cutoff": 1, "workers": thread_count()}
        distances = cdist(asked[length].tolist(), known[length].tolist(), dtype=np.uint8, **options)
        (distances == 1).sum(axis=1)


def compare() -> Iterator[Ratio | Budget]:
    table, source, page = estimates_table(), scratch("estimates.csv"), scratch("report.html")
    table.to_csv(source)
    # The whole command, with start-up and reading: more than the report adds to a fit.
    elapsed = min(
        process_cost("-m", "affectcore", "validate", source, "--report", page)[0] for _ in range(2)
    )
    yield Budget("affectcore validate --report, 14,000 words x 4 norms", elapsed, 5, "s")
    yield Budget("The report's size", page.stat().st_size / 1e6, 2, "MB")

    words, lexicon = table.index.tolist(), frequent_words("en", LEXICON_SIZE)
    yield Ratio(
        "Lexical variables of 14,000 words",
        seconds(lambda: lexical_covariates(words)),
        "wordfreq with RapidFuzz",
        seconds(lambda: peers_covariates(words, lexicon), repeat=2),
    )
