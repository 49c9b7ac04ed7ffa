"""Files as people save them: opening them, reading tables and word lists, and writing tables."""

import lazy_loader

# Vector files need only the unpacker, and are spared the import of Arrow.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
