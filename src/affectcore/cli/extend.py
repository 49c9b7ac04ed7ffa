"""`affectcore extend` and `affectcore predict`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from affectcore.cli import options
from affectcore.cli.estimates import chosen_words, described, summary, write_estimates
from affectcore.cli.terminal import say
from affectcore.model import defaults


def extend(
    ratings: options.RatingsSource,
    vectors: options.VectorSources = None,
    words: options.WordsFile = None,
    top: options.Top = None,
    everything: options.AllWords = False,
    lemmas: options.Lemmas = False,
    pos: options.Pos = None,
    names: options.Names = True,
    output: options.Output = None,
    report: options.Report = None,
    save_model: Annotated[
        Path | None, Option(metavar="FILE", help="Keep the model, for `predict`.")
    ] = None,
    method: options.MethodName = defaults.METHOD,
    columns: options.Columns = None,
    language: options.Language = None,
    ratings_language: options.RatingsLanguage = None,
    scale: options.Scale = None,
    evidence: options.Evidence = None,
    prior: options.Prior = None,
    glosses: options.Glosses = None,
    level: options.Level = defaults.LEVEL,
    decontaminate: options.Decontaminate = False,
    covariates: options.Covariates = None,
    match_spread: options.MatchSpread = False,
    folds: options.Folds = defaults.FOLDS,
    seed: options.Seed = 0,
    word_column: options.WordColumn = None,
    encoding: options.Encoding = None,
    missing: options.Missing = None,
    absent_as_zero: options.AbsentAsZero = False,
) -> None:
    """Estimate a table's norms for new words, with intervals."""
    arguments = dict(locals())
    from affectcore.io import check_table_path
    from affectcore.model.fitting import fit_model
    from affectcore.model.views import require_vocabulary

    settings = options.settings_of(arguments)
    inputs = [ratings, words, *options.input_files(settings)]
    options.check_files(output, report, save_model, inputs=inputs)
    given = settings.read(ratings)
    asked = chosen_words(given, settings.language, arguments)
    if asked is None:
        require_vocabulary(vectors, given.items, settings.language)
    check_table_path(output, rows=len(asked or []))

    model = fit_model(given, settings)
    say(given.roles)
    if save_model:
        model.save(save_model)
    # Before the table, whose reader may stop early, as `head` does.
    if report:
        from affectcore.report import write_report
        from affectcore.validation import validate

        result = validate(model)
        provenance = replace(result.provenance, estimated_words=described(asked, arguments))
        write_report(replace(result, provenance=provenance), report)
    write_estimates(model, asked, output)
    for name, path in ("model", save_model), ("report", report):
        if path:
            say(f"The {name} is in {path}.")
    say(summary(model))


def predict(
    model: Annotated[Path, Argument(metavar="MODEL", help="A file from `extend --save-model`.")],
    vectors: Annotated[
        list[str] | None, Option(metavar="V", help="The model's vectors, if they have moved.")
    ] = None,
    words: options.WordsFile = None,
    top: options.Top = None,
    everything: options.AllWords = False,
    lemmas: options.Lemmas = False,
    pos: options.Pos = None,
    names: options.Names = True,
    output: options.Output = None,
    level: Annotated[
        float | None, Option(metavar="P", help="The intervals' level.  [default: the model's]")
    ] = None,
    encoding: options.Encoding = None,
) -> None:
    """Estimate norms for more words with a saved model."""
    arguments = dict(locals())
    from affectcore.io import check_table_path
    from affectcore.model import load_model

    loaded = load_model(model, vectors)
    options.check_files(output, inputs=[model, words, *(view.location for view in loaded.views)])
    asked = chosen_words(loaded.ratings, loaded.language, arguments)
    check_table_path(output, rows=len(asked or []))
    write_estimates(loaded, asked, output, level)
    say(summary(loaded))


COMMANDS = (extend, predict)
