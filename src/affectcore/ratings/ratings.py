"""Human ratings, with what is known about them."""

from dataclasses import dataclass, field, replace

import pandas as pd


@dataclass(frozen=True, eq=False)
class Ratings:
    """`means` has a float64 column per norm, NaN where missing, and an index of unique NFC words.

    `sds` and `counts` share that index and, like `scales`, hold only the norms that have them.
    """

    means: pd.DataFrame
    sds: pd.DataFrame = field(default_factory=pd.DataFrame)
    counts: pd.DataFrame = field(default_factory=pd.DataFrame)
    scales: dict[str, tuple[float, float]] = field(default_factory=dict)
    name: str = "ratings"
    citation: str | None = None
    language: str | None = None
    # The names that tidy norms have in their published file.
    original_names: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for part in ("sds", "counts"):
            if getattr(self, part).columns.empty:
                object.__setattr__(self, part, pd.DataFrame(index=self.means.index))

    def only(self, norms: list[str]) -> "Ratings":
        """These norms, in this order."""
        return replace(
            self,
            means=self.means[norms],
            sds=self.sds[[norm for norm in norms if norm in self.sds]],
            counts=self.counts[[norm for norm in norms if norm in self.counts]],
            scales={norm: self.scales[norm] for norm in norms if norm in self.scales},
        )
