"""The report: one HTML file that needs no script, font or network."""

import html
import re
import warnings
from collections.abc import Callable, Iterable
from functools import partial
from io import BytesIO
from typing import Any
from urllib.parse import quote

import jinja2
import matplotlib as mpl
from matplotlib.figure import Figure

from affectcore._runtime.outputs import PathLike, replacing
from affectcore._runtime.progress import task
from affectcore.report import comparisons, plots
from affectcore.report.paragraph import methods_paragraph
from affectcore.validation.display import flattened
from affectcore.validation.results import Evaluation, Validation

# Text stays text, so that the browser's fonts draw any script; the salt makes runs identical.
_SVG: Any = {"svg.fonttype": "none", "svg.hashsalt": "affectcore"}
_UNBREAKABLE = re.compile(r"--[a-z-]{1,20}|\b(r|RMSE) = [\d.-]+")
_MOST_UNMATCHED = 10_000


def _image(figure: Figure) -> str:
    """The figure as the address of an image, in which nothing can run."""
    svg = BytesIO()
    figure.savefig(svg, format="svg", dpi=150, metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml," + quote(svg.getvalue(), safe=" /:=;,+()")


def _figures(result: Validation | Evaluation, checked: Validation) -> dict[str, dict[str, str]]:
    """Each section's images by subject. A panel to an image lets the page reflow them."""
    drawings: dict[tuple[str, str], Callable[[], Figure]] = {}

    def add(section: str, plot: Callable[[str], Figure], subjects: Iterable[str]) -> None:
        drawings.update({(section, subject): partial(plot, subject) for subject in subjects})

    if isinstance(result, Evaluation):
        if not result.differences.empty:
            add("methods", partial(comparisons.plot_methods, result), checked.pairs)
        if not result.learning_curve.empty:
            add("curve", partial(comparisons.plot_learning_curve, result), checked.pairs)
    if norms := plots.circumplex_norms(checked):
        add("circumplex", partial(plots.plot_circumplex, checked, norms), ["human", "estimate"])
    for section, plot, table in (
        ("estimates", plots.plot_estimates, checked.scores),
        ("contamination", plots.plot_contamination, checked.contamination),
        ("frequency", plots.plot_frequency, checked.by_frequency),
        ("calibration", plots.plot_calibration, checked.coverage),
    ):
        add(section, partial(plot, checked), [] if table.empty else table.index.unique("norm"))

    images: dict[str, dict[str, str]] = {}
    with task("Drawing the report") as report, mpl.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        mpl.rcdefaults()  # A user's style, such as a dark one or LaTeX, is not the page's.
        mpl.rcParams.update(_SVG)
        for done, ((section, subject), draw) in enumerate(drawings.items(), start=1):
            images.setdefault(section, {})[subject] = _image(draw())
            report(done / len(drawings))
    return images


def _unbroken(text: str) -> str:
    """The text as HTML in which options and figures do not break across lines."""
    return _UNBREAKABLE.sub(r'<span class="whole">\g<0></span>', html.escape(text, quote=False))


def render_report(result: Validation | Evaluation) -> str:
    """The report on what `validate` or `cross_validate` returned, as HTML.

    Parameters
    ----------
    result : Validation or Evaluation

    Returns
    -------
    str

    Examples
    --------
    >>> import affectcore as ac
    >>> ratings = ac.read_ratings("glasgow", ["valence", "arousal"])[:150]
    >>> result = ac.validate(ac.fit(ratings, "spelling", method="knn"))
    >>> "Verdict" in render_report(result)
    True
    """
    checked = result.validation() if isinstance(result, Evaluation) else result
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("affectcore.report", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["flattened"] = flattened
    environment.filters["unbroken"] = _unbroken
    paragraph, references = methods_paragraph(result)
    return environment.get_template("page.html").render(
        evaluation=result if isinstance(result, Evaluation) else None,
        result=checked,
        source=checked.provenance,
        images=_figures(result, checked),
        paragraph=paragraph,
        references=references,
        most_unmatched=_MOST_UNMATCHED,
    )


def write_report(result: Validation | Evaluation, path: PathLike) -> None:
    """Write the report on what `validate` or `cross_validate` returned.

    Parameters
    ----------
    result : Validation or Evaluation
    path : path
        An HTML file, which needs no script and no network to be read.

    Examples
    --------
    >>> import affectcore as ac
    >>> ratings = ac.read_ratings("glasgow", ["valence", "arousal"])[:150]
    >>> result = ac.validate(ac.fit(ratings, "spelling", method="knn"))
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     write_report(result, f"{folder}/report.html")
    """
    with replacing(path) as temporary:
        temporary.write_text(render_report(result), encoding="utf-8", errors="replace")
