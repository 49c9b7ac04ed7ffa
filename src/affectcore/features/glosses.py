"""A view of words by their definitions or translations."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from affectcore.features.vectors import View, embed_texts
from affectcore.vectors import Embedding, VectorSource
from affectcore.words.dictionary import lemmas_of
from affectcore.words.glosses import definitions
from affectcore.words.items import Items


@dataclass(eq=False)
class Glosses(View):
    """Without a `table`, the glosses are the embedded WordNet's definitions."""

    kind: ClassVar[str] = "glosses"
    table: dict[str, str] | None = None
    #: That of the table's words.
    language: str | None = None
    #: None for definitions, which are read after their word. A translation is read alone.
    translation_language: str | None = None

    @cached_property
    def _entries(self) -> Items:
        return Items(list(self.table or {}), self.language)

    def _texts(self, items: Items) -> list[str | None]:
        if self.table is None:
            glosses = definitions(items.bases)
        else:
            rows = self._entries.match(items)
            for forms in (lambda words: words, lambda words: lemmas_of(words, self.language)):
                absent = np.flatnonzero(rows < 0)
                words = forms([items.bases[row] for row in absent])
                rows[absent] = self._entries.match(Items(words, items.language))
            listed: list[str | None] = [*self.table.values(), None]
            glosses = [listed[row] for row in rows]
        if self.translation_language:
            return glosses
        for row, sense in items.senses.items():
            if items.spellings[row] not in (self.table or {}):
                glosses[row] = sense
        # WordNet lacks names and function words, of which the encoder knows enough by itself.
        alone = items.bases if self.table is None else [None] * len(items)
        pairs = zip(items.bases, glosses, alone, strict=True)
        return [f"{word}: {gloss}" if gloss else instead for word, gloss, instead in pairs]

    def _embed(self, items: Items, source: VectorSource) -> Embedding:
        texts = self._texts(items)
        found = embed_texts(source, [text for text in texts if text], [])
        matrix = np.zeros((len(texts), found.matrix.shape[1]), np.float32)
        matrix[np.array(list(map(bool, texts)), dtype=bool)] = found.matrix
        return Embedding.of(items.spellings, matrix, ["glossed"] * len(texts))

    def state(self) -> dict[str, Any]:
        own = ("table", "language", "translation_language")
        return super().state() | {name: getattr(self, name) for name in own}
