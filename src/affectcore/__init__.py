"""Extend human word ratings to new words, validate the estimates and score texts with them."""

import lazy_loader

# The public names are in __init__.pyi. Each loads on first use, so that importing us is instant.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
