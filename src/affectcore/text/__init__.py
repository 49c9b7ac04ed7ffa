"""Scoring, comparing and classifying texts with norms.

`sources` turns any norms into one table, and `recipe` applies the options to it. A `TextScorer`
then has `lexicon` look up words in the C++ core, or `whole` estimate sentences. From their
`matches` come `arcs`, `groups` and `comparisons`. `corpus`, `units` and `files` stream files.
"""

import lazy_loader

# The names are in __init__.pyi. Each loads on first use, as scikit-learn is slow to import.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
