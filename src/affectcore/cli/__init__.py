"""The `affectcore` command. Commands import the library inside their bodies, to start fast."""

from typing import Annotated

import typer

from affectcore._runtime.version import __version__
from affectcore.cli import (
    aggregate,
    clusters,
    curate,
    evaluate,
    extend,
    lookup,
    score,
    stimuli,
    validate,
)
from affectcore.cli.terminal import run

app = typer.Typer(
    help="From raw word ratings to validated norms for any word, matched stimuli and text scores.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"affectcore {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None: ...


for module in (aggregate, extend, evaluate, validate, lookup, stimuli, score, curate, clusters):
    for command in module.COMMANDS:
        app.command()(command)


def main() -> None:
    run(app)
