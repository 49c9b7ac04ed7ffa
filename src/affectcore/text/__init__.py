"""Scoring, explaining and classifying texts with norms.

`sources` turns any norms into one table, `recipe` applies the options to it, and `lexicon` hands
it to the C++ core, which tokenises and looks up the `batches` of a `TextScorer`. `corpus` streams
texts from files.
"""

import lazy_loader

# The names are in __init__.pyi. Each loads on first use, as scikit-learn is slow to import.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
