"""From words to rows: vectors in memory, in files and from encoders, behind one interface."""

import lazy_loader

# The command line reads `defaults` for its help, and is spared the import of NumPy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
