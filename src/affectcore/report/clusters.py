"""A word's neighbourhood, coloured by cluster, as in Figure 1 of Sedoc et al. (2017)."""

from itertools import product

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from affectcore._runtime.arrays import Floats, Indices
from affectcore._runtime.errors import whole_number
from affectcore.model.clusters import Clustering
from affectcore.model.model import NormModel
from affectcore.report import style

_MARKERS = "osD^vPX"


def plot_cluster(
    model: NormModel, word: str, norm: str | None = None, *, count: int = 30
) -> Figure:
    """Draw rated words from one word's cluster and nearest to it, with their ratings.

    The axes are those words' first two principal components. Signed clustering shows as close
    words in different colours.

    Parameters
    ----------
    model : NormModel
        Fitted by sncut, ncut or kmeans.
    word : str
        A rated word.
    norm : str, optional
        The default is the model's first.
    count : int
        How many words to draw.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import affectcore as ac
    >>> ratings = ac.read_ratings("glasgow", ["valence", "arousal"])[:150]
    >>> len(plot_cluster(ac.fit(ratings, "spelling", method="kmeans"), "abbey", count=8).axes)
    1
    """
    clustering = Clustering.of(model, model.norms[0] if norm is None else norm)
    row = clustering.row(word)
    shown = _neighbourhood(clustering, row, whole_number("count", count))
    points, labels = _plane(clustering.vectors[shown].astype(np.float64)), clustering.labels[shown]

    figure, (panel,) = style.panels(width=8, height=5.6)
    by_size = pd.Series(labels).value_counts().index
    named = list(dict.fromkeys([labels[0], *by_size]))[: len(_MARKERS)]
    for label, colour, marker in zip(named, style.COLOURS, _MARKERS, strict=False):
        size = np.sum(clustering.labels == label)
        name = f"{label}: mean {clustering.means[label]:.3g}, n = {size:,}"
        panel.plot(*points[labels == label].T, marker, markersize=5.5, color=colour, label=name)
    if (others := ~np.isin(labels, named)).any():
        panel.plot(
            *points[others].T, "o", markersize=5, mfc="white", mec=style.GREY, label="others"
        )
    figure.legend(
        title="Cluster",
        loc="outside right upper",
        frameon=False,
        alignment="left",
        fontsize=style.FONT_SIZE,
    )
    title = f"Clusters for {clustering.norm} around “{clustering.words[row]}” ({model.method})"
    style.label(panel, title, "First principal component", "Second principal component")
    panel.set(xticks=[], yticks=[])
    panel.margins(0.14, 0.08)

    figure.draw_without_rendering()  # Fixes the layout, so that the names can avoid each other.
    taken = [Bbox([spot - 5, spot + 5]) for spot in panel.transData.transform(points)]
    for at, point in zip(shown, points, strict=True):
        text = f"{style.literal(clustering.words[at], 24)} {clustering.ratings[at]:.4g}"
        _name_point(panel, text, point, taken, bold=at == row)
    return figure


def _neighbourhood(clustering: Clustering, row: int, count: int) -> Indices:
    """The word itself, then its cluster up to half the count, then the nearest of the rest."""
    nearest = np.argsort(-(clustering.vectors @ clustering.vectors[row]), kind="stable")
    own = nearest[clustering.labels[nearest] == clustering.labels[row]][: count // 2]
    return np.array(list(dict.fromkeys([row, *own, *nearest[:count]]))[:count])


def _plane(vectors: Floats) -> Floats:
    left, lengths, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    return np.pad(left * lengths, ((0, 0), (0, 1)))[:, :2]


def _name_point(panel: Axes, text: str, point: Floats, taken: list[Bbox], *, bold: bool) -> None:
    """Write `text` in the nearest place by `point` that is free, and add its box to `taken`."""
    note = panel.annotate(
        text,
        tuple(point),
        (0, 0),
        textcoords="offset pixels",
        va="center",
        fontsize=style.FONT_SIZE - 1,
        color=style.INK,
        weight="bold" if bold else "normal",
        in_layout=False,
    )
    box = note.get_window_extent()
    rises = np.array([0, 0.6, -0.6, 1.2, -1.2, 2.2, -2.2, 3.2, -3.2, 4.2, -4.2]) * box.height
    places = [(x, y) for y, x in product(rises, (8, -8 - box.width))]

    def clashes(place: tuple[float, float]) -> int:
        moved = box.translated(*place)
        outside = moved.x0 < panel.bbox.x0 or moved.x1 > panel.bbox.x1
        return int(moved.count_overlaps(taken) + outside)

    x, y = min(places, key=clashes)
    taken.append(box.translated(x, y))
    # In points, so that the place holds at any resolution.
    to_points = 72 / panel.figure.dpi
    note.set_anncoords("offset points")
    note.set_position((x * to_points, y * to_points))
    if abs(y) > box.height:
        line = {"arrowstyle": "-", "color": style.GREY, "linewidth": 0.5, "shrinkA": 0}
        end = (np.sign(x) * 7 * to_points, y * to_points)
        panel.annotate("", tuple(point), end, textcoords="offset points", arrowprops=line)
