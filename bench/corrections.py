"""What the corrections do to held-out Warriner estimates on GloVe: `python -m bench.corrections`.

Each fold's correction is learned, like its estimates, from the other folds' ratings alone.
"""

import argparse
import warnings

import pandas as pd

import affectcore as ac
from affectcore.norms import defaults
from affectcore.validation.display import correlation
from bench.harness import DATA, GLOVE, WARRINER, Budget, print_table

ELP = DATA / "lexical/elp-items.csv.gz"


def lexical_gaps(model: ac.NormModel) -> pd.Series:
    """The estimates' r minus the ratings', for the variables corrected for and for the ELP's."""
    table = pd.concat([ac.validate(model, covariates=each).contamination for each in (None, ELP)])
    return table.difference[table.kind == "lexical"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--method", default=defaults.METHOD)
    parser.add_argument("--vectors", default=GLOVE)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", ac.Notice)
    plain, cleaned, stretched = (
        ac.fit(WARRINER, arguments.vectors, method=arguments.method, **correction)
        for correction in ({}, {"decontaminate": True}, {"match_spread": True})
    )

    print(f"{arguments.method}: the estimates' r minus the ratings', before and after.\n")
    before, after = lexical_gaps(plain), lexical_gaps(cleaned)
    variables = list(after.index.unique("variable"))
    rows = [
        [variable]
        + [
            f"{correlation(before[n, variable])} to {correlation(after[n, variable])}"
            for n in plain.norms
        ]
        for variable in variables
    ]
    print_table(["variable", *plain.norms], rows)

    rows = []
    for name, model in (("none", plain), ("decontaminate", cleaned), ("match spread", stretched)):
        spread = ac.validate(model).extremes.spread
        rows += [
            [
                name,
                norm,
                correlation(row.r, 4),
                f"{row.rmse:.3f}",
                f"{spread[norm]:.1%}",
                f"{row.coverage:.1%}",
            ]
            for norm, row in model.scores.iterrows()
        ]
    print_table(["correction", "norm", "r", "RMSE", "SD ratio", "coverage"], rows)

    is_elp = after.index.get_level_values("variable").str.startswith("ELP")
    print(Budget("Largest gap, built-in variables", after[~is_elp].abs().max(), 0.015, "in r"))
    print(Budget("Largest gap, the ELP's variables", after[is_elp].abs().max(), 0.015, "in r"))
    print(Budget("Largest loss", (plain.scores.r - cleaned.scores.r).max(), 0.005, "in r"))


if __name__ == "__main__":
    main()
