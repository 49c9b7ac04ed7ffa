"""All that a model knows of words."""

from dataclasses import dataclass
from typing import Any, Self, TypeVar

from affectcore._runtime.arrays import Float32s
from affectcore.features.base import Block, Feature
from affectcore.features.evidence import Evidence
from affectcore.features.glosses import Glosses
from affectcore.features.joining import Joiner
from affectcore.features.prior import Prior
from affectcore.features.twins import signatures
from affectcore.features.vectors import View
from affectcore.ratings import Ratings
from affectcore.words.items import Items

F = TypeVar("F", bound=Feature)
_KINDS: dict[str, type[Feature]] = {kind.kind: kind for kind in (View, Glosses, Evidence, Prior)}


@dataclass(frozen=True, eq=False)
class Features:
    """The views come first."""

    parts: list[Feature]
    joiner: Joiner

    @classmethod
    def fit(cls, parts: list[Feature], ratings: Ratings) -> tuple[Self, list[Block]]:
        blocks: list[Block] = []
        for part in parts:
            blocks.append(part.fit(ratings, blocks))
        return cls(parts, Joiner.fit(blocks, sum(isinstance(p, View) for p in parts))), blocks

    def of_kind(self, kind: type[F]) -> list[F]:
        return [part for part in self.parts if isinstance(part, kind)]

    def transform(self, items: Items, first: Block | None = None) -> list[Block]:
        """Each part's block. A caller that holds the `first` one may pass it."""
        blocks = [] if first is None else [first]
        for part in self.parts[len(blocks) :]:
            blocks.append(part.transform(items, blocks))
        return blocks

    def signatures(self, blocks: list[Block]) -> Float32s:
        """By which twins are known: words with the same vectors, whatever their spelling."""
        pairs = zip(self.of_kind(View), blocks, strict=False)
        return signatures([block for view, block in pairs if view.is_semantic] or blocks[:1])

    def state(self) -> dict[str, Any]:
        parts = [{"kind": part.kind, "state": part.state()} for part in self.parts]
        return {"parts": parts, "joiner": self.joiner.state()}

    @classmethod
    def restored(cls, state: dict[str, Any]) -> Self:
        parts = [_KINDS[part["kind"]].restored(part["state"]) for part in state["parts"]]
        return cls(parts, Joiner(**state["joiner"]))
