"""The `affectcore` command. Commands import the library inside their bodies, to start fast."""

import typer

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
    help="Extend human word ratings to new words, validate the estimates and score texts.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for module in (aggregate, extend, evaluate, validate, lookup, stimuli, score, curate, clusters):
    for command in module.COMMANDS:
        app.command()(command)


def main() -> None:
    run(app)
