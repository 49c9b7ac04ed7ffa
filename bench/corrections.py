"""What the corrections do to held-out Warriner estimates on GloVe: `python -m bench.corrections`.

Each fold's correction is learned, like its estimates, from the other folds' ratings alone.
"""

import argparse
import warnings

import pandas as pd

import affectcore as ac
from affectcore.model import defaults
from affectcore.validation.display import correlation
from bench.harness import DATA, GLOVE, WARRINER, Budget, print_table

ELP = DATA / "lexical/elp-items.csv.gz"
CORRECTIONS = {
    "none": {},
    "decontaminate": {"decontaminate": True},
    # One fit shows both, as the spread leaves correlations as they are.
    "ELP, spread": {"covariates": ELP, "match_spread": True},
}


def lexical_gaps(model: ac.NormModel) -> pd.Series:
    """The estimates' r minus the ratings', for the built-in variables and for the ELP's."""
    table = pd.concat([ac.validate(model, covariates=each).contamination for each in (None, ELP)])
    return table.difference[table.kind == "lexical"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--method", default=defaults.METHOD)
    parser.add_argument("--vectors", default=GLOVE)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", ac.Notice)
    models = {
        name: ac.fit(WARRINER, arguments.vectors, method=arguments.method, **options)
        for name, options in CORRECTIONS.items()
    }
    plain, gaps = models["none"], pd.DataFrame({n: lexical_gaps(m) for n, m in models.items()})

    print(f"{arguments.method}: the estimates' r minus the ratings'.\n")
    rows = [[*labels, *map(correlation, row)] for labels, row in gaps.iterrows()]
    print_table(["norm", "variable", *gaps], rows)

    rows = []
    for name, model in models.items():
        for norm, row in model.scores.join(ac.validate(model).extremes.spread).iterrows():
            shares = [f"{row.spread:.1%}", f"{row.coverage:.1%}"]
            rows.append([name, norm, correlation(row.r, 4), f"{row.rmse:.3f}", *shares])
    print_table(["correction", "norm", "r", "RMSE", "SD ratio", "coverage"], rows)

    is_elp = gaps.index.get_level_values("variable").str.startswith("ELP")
    for name in list(CORRECTIONS)[1:]:
        for variables, which in (("built-in", ~is_elp), ("ELP", is_elp)):
            gap = gaps[name][which].abs().max()
            print(Budget(f"{name}: largest gap, {variables} variables", gap, 0.015, "in r"))
        loss = (plain.scores.r - models[name].scores.r).max()
        print(Budget(f"{name}: largest loss", loss, 0.005, "in r"))


if __name__ == "__main__":
    main()
