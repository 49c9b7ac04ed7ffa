"""Draws the README's picture: `python -m bench.picture`."""

import affectcore as ac
from bench.harness import ROOT

if __name__ == "__main__":
    shown = ["valence", "arousal", "concreteness"]
    held_out = ac.fit("glasgow").held_out
    figure = ac.report.plot_estimates(ac.validate(held_out[shown], "glasgow"))
    figure.savefig(ROOT / "docs/glasgow.png", dpi=90)
