"""Hollis's check: do estimates relate to other variables as the human ratings do?"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd

from affectcore._runtime.errors import InputError, examples, notify
from affectcore.features.base import FEWEST_WORDS
from affectcore.numerics.correlation import is_constant, pearson
from affectcore.validation import statistics
from affectcore.validation.covariates import Covariate

#: Each takes the estimates' r with a variable, the ratings' r with it, their own r, and n.
TESTS: dict[str, Callable[[float, float, float, int], statistics.Comparison]] = {
    "dependent": statistics.compare_dependent,
    "fisher": lambda first, second, _, n: statistics.compare_independent(first, n, second, n),
}


def check_test(test: str) -> None:
    if test not in TESTS:
        raise InputError(f"There is no test {test!r}. Choose from {examples(TESTS)}.")


def contamination(
    pairs: Mapping[str, pd.DataFrame], covariates: Sequence[Covariate], test: str
) -> pd.DataFrame:
    """A row for each norm and variable. `p_adjusted` allows for every test in the table."""
    rows, untestable = [], {}
    for norm, words in pairs.items():
        for covariate in covariates:
            column = np.asarray(covariate.values.reindex(words.index), dtype=np.float64)
            known = np.isfinite(column)
            estimates, human = words[["estimate", "human"]].to_numpy()[known].T
            values, n = column[known], int(known.sum())
            if n < FEWEST_WORDS:
                untestable[covariate.name] = f"is known for only {n} of the words"
            elif is_constant(values):
                untestable[covariate.name] = "is constant over the words"
            elif not statistics.is_same_variable(human, values):
                estimated = pearson(estimates, values)
                rated = pearson(human, values)
                result = TESTS[test](estimated, rated, pearson(estimates, human), n)
                rows.append(
                    {"norm": norm, "variable": covariate.name, "kind": covariate.kind, "n": n}
                    | {"human": rated, "estimate": estimated}
                    | result.difference.named("difference")
                    | {"statistic": result.statistic, "p": result.p}
                )
    if untestable:
        causes = "; ".join(f"{name!r} {cause}" for name, cause in untestable.items())
        notify(f"Left out of the contamination table: {causes}.")
    if not rows:
        return pd.DataFrame()
    table = pd.DataFrame(rows).set_index(["norm", "variable"])
    table["p_adjusted"] = statistics.holm(table["p"].to_numpy())
    # The paper's analysis is offered to be compared with the paper, which adjusts nothing.
    table["differs"] = table["p" if test == "fisher" else "p_adjusted"] < statistics.ALPHA
    return table
