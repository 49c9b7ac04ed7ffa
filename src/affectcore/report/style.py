"""The look that all plots share. Nothing here touches pyplot or Matplotlib's global settings."""

from io import BytesIO

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

# Okabe and Ito's colours, which stay apart under colour blindness.
BLUE, RED, GREEN, ORANGE, PINK, SKY = (
    "#0072b2",
    "#d55e00",
    "#009e73",
    "#e69f00",
    "#cc79a7",
    "#56b4e9",
)
INK, GREY, FAINT = "#22272e", "#6e7781", "#d8dee4"
COLOURS = (BLUE, RED, GREEN, ORANGE, PINK, SKY, INK, GREY)
FONT_SIZE = 9
# In inches: room for the axis on the left, and for what stands on the other sides of a panel.
MARGIN, _RIGHT, _ABOVE, _BELOW = 0.68, 0.15, 0.3, 0.5


class Plot(Figure):
    """A figure that shows itself in a notebook, though pyplot has never heard of it."""

    def _repr_png_(self) -> bytes:
        image = BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


def literal(text: object, most: int = 40) -> str:
    """A user's word or column name as a label: never mathematics, and at most `most` long."""
    shown = "".join(char if char.isprintable() else " " for char in str(text))
    return (shown if len(shown) <= most else shown[: most - 1] + "…").replace("$", r"\$")


def margin_for(labels: list[str]) -> float:
    """The inches that these labels need on the left of a panel."""
    font = FontProperties(size=FONT_SIZE)
    widths = [text_to_path.get_text_width_height_descent(each, font, False)[0] for each in labels]
    return min(float(max(widths)) / 72, 2.2) + 0.2


def panels(
    count: int = 1,
    width: float = 3.6,
    height: float = 3.2,
    across: int = 3,
    margin: float | None = None,
) -> tuple[Figure, list[Axes]]:
    """A figure of `count` styled panels, each `width` by `height` inches, `across` to a row.

    Given the `margin` that the labels on the left need, it is drawn in half the time.
    """
    columns = min(count, across)
    rows = -(-count // columns)
    figure = Plot(figsize=(width * columns, height * rows), dpi=120)
    if margin is None:
        figure.set_layout_engine("constrained")
    else:
        figure.subplots_adjust(
            left=margin / (width * columns),
            right=1 - _RIGHT / (width * columns),
            bottom=_BELOW / (height * rows),
            top=1 - _ABOVE / (height * rows),
            wspace=(margin + _RIGHT) / (width - margin - _RIGHT),
            hspace=(_BELOW + _ABOVE) / (height - _BELOW - _ABOVE),
        )
    axes = [figure.add_subplot(rows, columns, place + 1) for place in range(count)]
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
        panel.spines[["left", "bottom"]].set_color(GREY)
        panel.tick_params(color=GREY, labelcolor=INK, labelsize=FONT_SIZE, length=3)
        panel.set_prop_cycle(color=COLOURS)
    return figure, axes


def label(panel: Axes, title: str = "", x: str = "", y: str = "") -> None:
    """Name a panel and its axes. The texts may hold users' words."""
    panel.set_title(
        literal(title, 80), loc="left", fontsize=FONT_SIZE + 1, weight="bold", color=INK, y=1
    )
    panel.set_xlabel(literal(x, 80), fontsize=FONT_SIZE, color=INK)
    panel.set_ylabel(literal(y, 80), fontsize=FONT_SIZE, color=INK)
