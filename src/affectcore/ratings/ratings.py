"""Human ratings, with what is known about them."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

from affectcore.io.names import find_name, plain
from affectcore.words.items import Items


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
    # What each column of the table was taken for, as one line for commands to print.
    roles: str = ""

    def __post_init__(self) -> None:
        for part in ("sds", "counts"):
            if (frame := getattr(self, part)).columns.empty and frame.index is not self.means.index:
                object.__setattr__(self, part, pd.DataFrame(index=self.means.index))

    @cached_property
    def items(self) -> Items:
        return Items.of(self.means.index, self.language)

    def only(self, norms: list[str]) -> "Ratings":
        """These norms, in this order."""
        return replace(
            self,
            means=self.means[norms],
            sds=self.sds[[norm for norm in norms if norm in self.sds]],
            counts=self.counts[[norm for norm in norms if norm in self.counts]],
            scales={norm: self.scales[norm] for norm in norms if norm in self.scales},
        )

    def tidy_name(self, name: str) -> str:
        """Our name for a column of the published file."""
        return next(
            (n for n, was in self.original_names.items() if plain(was) == plain(name)), name
        )

    def picked(self, columns: list[str]) -> "Ratings":
        """The norms that a user asked for, by tidy or original name, in any case."""
        names = list(self.means.columns)
        asked = (name if name in names else self.tidy_name(name) for name in columns)
        return self.only(list(dict.fromkeys(names[find_name(n, names, self.name)] for n in asked)))
