"""The one exception and the one warning that users see, and the usual checks of arguments."""

import math
import sys
import warnings
from collections.abc import Iterable
from itertools import islice
from numbers import Integral, Real
from types import FrameType


class InputError(ValueError):
    """A file, table or argument cannot be used. The message names the cause and the remedy.

    Examples
    --------
    >>> import affectcore as ac
    >>> try:
    ...     ac.read_ratings("glasgow", columns="colour")
    ... except ac.InputError as error:
    ...     "colour" in str(error)
    True
    """


class Notice(UserWarning):
    """Something about the input that the user should know; the result still stands.

    Examples
    --------
    >>> import warnings
    >>> with warnings.catch_warnings(action="ignore", category=Notice):
    ...     warnings.warn("This is not shown.", Notice)
    """


def notify(message: str) -> None:
    """Warn at the caller's own line, however deep in the package the notice arises."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").startswith("affectcore."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, Notice, stacklevel=level)


def examples(items: Iterable[object], most: int = 5) -> str:
    """The first few items, quoted, for a message."""
    first = [repr(str(item)) for item in islice(items, most + 1)]
    return ", ".join(first[:most]) + (" and more" if len(first) > most else "")


def whole_number(name: str, value: object, least: int = 1) -> int:
    """An argument that counts something."""
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number from {least}, not {value!r}.")
    return int(value)


def not_negative(name: str, value: object) -> None:
    """An argument that is a finite number."""
    if not (isinstance(value, Real) and 0 <= float(value) < math.inf):
        raise InputError(f"{name} must be a number from 0, not {value!r}.")


def check_level(level: object) -> None:
    """The share that an interval should cover."""
    if not (isinstance(level, Real) and 0 < float(level) < 1):
        raise InputError(f"The level must lie between 0 and 1, as in 0.9, not {level!r}.")
