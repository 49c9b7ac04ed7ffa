"""Plots and the HTML report: they draw what other parts computed."""

import lazy_loader

# The names are in __init__.pyi. Each loads on first use, as Matplotlib is slow to import.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
