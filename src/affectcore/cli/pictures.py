"""Plots that a command writes to a file."""

from pathlib import Path
from typing import TYPE_CHECKING

from affectcore._runtime.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SUFFIXES = (".png", ".svg", ".pdf")


def check_picture_path(path: Path | None) -> None:
    """Before long work: refuse a name that gives no known format."""
    if path and path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"Cannot tell the format of {path}. End it in {', '.join(_SUFFIXES)}.")


def save_picture(figure: "Figure", path: Path) -> None:
    from affectcore._runtime.outputs import replacing

    with replacing(path) as temporary:
        figure.savefig(temporary, format=path.suffix[1:].lower())
