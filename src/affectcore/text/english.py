"""What the options know of English: its negators and its words' parts of speech."""

from collections.abc import Collection, Iterable

import numpy as np

from affectcore._runtime.arrays import Mask

_AUXILIARIES = (
    "ai", "are", "ca", "could", "did", "do", "does", "had", "has", "have", "is", "must", "need",
    "sha", "should", "was", "were", "wo", "would",
)  # fmt: skip
NEGATORS = (
    *("not", "no", "never", "cannot", "neither", "nor", "none", "nothing", "nobody", "nowhere"),
    *("without", "hardly", "barely", "scarcely", "n't"),
    *(auxiliary + ending for auxiliary in _AUXILIARIES for ending in ("n't", "nt")),
)
# Words at which a negator's reach ends.
CLOSERS = ("but", "however", "although", "though")

# How each part of speech starts its Penn Treebank tags.
PARTS_OF_SPEECH = {"adjective": "JJ", "adverb": "RB", "noun": "NN", "verb": "VB"}


def has_part_of_speech(words: Iterable[str], parts: Collection[str]) -> Mask:
    """By each word's most frequent tag in Brill's lexicon, which TextBlob ships, or its suffix."""
    from textblob.en import parser

    wanted = tuple(PARTS_OF_SPEECH[part] for part in parts)
    tagged = parser.find_tags([word.lower().replace("’", "'") for word in words])
    return np.array([tag.startswith(wanted) for _, tag in tagged], dtype=bool)
