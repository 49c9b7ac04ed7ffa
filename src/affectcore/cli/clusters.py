"""`affectcore clusters`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from affectcore._runtime.errors import InputError
from affectcore.cli import options
from affectcore.cli.pictures import check_picture_path, save_picture


def clusters(
    model: Annotated[Path, Argument(metavar="MODEL", help="A file from `extend --save-model`.")],
    norm: Annotated[str | None, Option(metavar="NAME", help="One norm.  [default: all]")] = None,
    word: Annotated[str | None, Option(metavar="W", help="Only this rated word's cluster.")] = None,
    plot: Annotated[
        Path | None,
        Option(metavar="FILE", help="Draw the clusters around --word, as .png, .pdf or .svg."),
    ] = None,
    output: options.Output = None,
) -> None:
    """List the clusters of a sncut, ncut or kmeans model, with their words and means."""
    from affectcore.io import write_table
    from affectcore.model import load_model
    from affectcore.model.clusters import list_clusters

    if plot and word is None:
        raise InputError("--plot draws the clusters around one word. Name it with --word.")
    check_picture_path(plot)
    options.check_files(output, plot, inputs=[model])
    loaded = load_model(model)
    table = list_clusters(loaded, norm, word=word)
    if plot and word is not None:
        from affectcore.report.clusters import plot_cluster

        save_picture(plot_cluster(loaded, word, table["norm"].iloc[0]), plot)
    table["mean"] = [float(f"{mean:.6g}") for mean in table["mean"]]
    write_table(table.assign(words=table["words"].map(", ".join)), output)


COMMANDS = (clusters,)
