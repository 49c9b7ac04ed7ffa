"""The `affectcore` command. Commands import the library inside their bodies, to start fast."""

import typer

from affectcore.cli import clusters, curate, evaluate, extend, score, validate
from affectcore.cli.terminal import run

app = typer.Typer(
    help="Extend human word ratings to new words, validate the estimates and score texts.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for command in (
    extend.extend,
    extend.predict,
    evaluate.evaluate,
    validate.validate,
    score.score,
    score.compare,
    score.breakdown,
    curate.suggest,
    curate.audit,
    curate.explain,
    clusters.clusters,
):
    app.command()(command)


def main() -> None:
    run(app)
