from collections.abc import Callable

from . import cosine as cosine
from . import graph as graph
from . import selection as selection
from . import stepwise as stepwise
from . import tables as tables
from . import text as text
from . import vectors as vectors

class Run:
    def __init__(self, threads: int, report: Callable[[float], None] | None = None) -> None: ...
    @property
    def threads(self) -> int: ...

def instruction_set() -> str: ...
def supported_instruction_sets() -> list[str]: ...
