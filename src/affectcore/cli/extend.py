"""`affectcore extend` and `affectcore predict`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from affectcore.cli import options
from affectcore.cli.estimates import chosen_words, summary, write_estimates
from affectcore.cli.terminal import say
from affectcore.model import defaults


def extend(
    ratings: options.RatingsSource,
    vectors: options.VectorSources = None,
    words: options.WordsFile = None,
    top: options.Top = None,
    everything: options.AllWords = False,
    output: options.Output = None,
    report: options.Report = None,
    save_model: Annotated[
        Path | None, Option(metavar="FILE", help="Keep the model, for `predict`.")
    ] = None,
    method: options.MethodName = defaults.METHOD,
    columns: options.Columns = None,
    language: options.Language = None,
    scale: options.Scale = None,
    evidence: options.Evidence = None,
    prior: options.Prior = None,
    level: Annotated[
        float, Option(metavar="P", help="The share of ratings that intervals should cover.")
    ] = defaults.LEVEL,
    decontaminate: Annotated[
        bool,
        Option(
            "--decontaminate",
            help="Match the human correlations with frequency, length and neighbourhood size.",
        ),
    ] = False,
    covariates: Annotated[
        str | None,
        Option(
            metavar="TABLE", help="Further variables to decontaminate against, such as the ELP."
        ),
    ] = None,
    match_spread: Annotated[
        bool, Option("--match-spread", help="Undo the shrinkage toward the mean.")
    ] = False,
    folds: options.Folds = defaults.FOLDS,
    seed: options.Seed = 0,
    word_column: options.WordColumn = None,
    encoding: options.Encoding = None,
) -> None:
    """Estimate a table's norms for new words, with intervals."""
    from affectcore.io import check_table_path
    from affectcore.model import fit
    from affectcore.model.training import language_for
    from affectcore.model.views import open_sources, require_vocabulary
    from affectcore.ratings import as_ratings

    inputs = [ratings, words, evidence, covariates, *(prior or []), *(vectors or [])]
    options.check_files(output, report, save_model, inputs=inputs)
    given = as_ratings(ratings, options.items(columns), word_column, encoding)
    unaided = not (vectors and (words or everything))
    language = language_for(given, language, unaided or decontaminate or bool(covariates or report))
    sources = open_sources(vectors, language, given.language)
    asked = chosen_words(words, top, everything, language, encoding)
    if asked is None:
        require_vocabulary(sources[0])
    check_table_path(output, rows=len(asked or []))

    model = fit(
        given,
        sources,
        method=method,
        language=language,
        scale=scale,
        evidence=evidence,
        prior=prior,
        level=level,
        decontaminate=decontaminate,
        covariates=covariates,
        match_spread=match_spread,
        folds=folds,
        seed=seed,
    )
    if save_model:
        model.save(save_model)
    write_estimates(model, asked, output)
    if report:
        from affectcore.report import write_report
        from affectcore.validation import validate

        write_report(validate(model), report)
    say(summary(model))


def predict(
    model: Annotated[Path, Argument(metavar="MODEL", help="A file from `extend --save-model`.")],
    vectors: Annotated[
        list[str] | None, Option(metavar="V", help="The model's vectors, if they have moved.")
    ] = None,
    words: options.WordsFile = None,
    top: options.Top = None,
    everything: options.AllWords = False,
    output: options.Output = None,
    encoding: options.Encoding = None,
) -> None:
    """Estimate norms for more words with a saved model."""
    from affectcore.io import check_table_path
    from affectcore.model import load_model

    loaded = load_model(model, vectors)
    options.check_files(output, inputs=[model, words, *(view.location for view in loaded.views)])
    asked = chosen_words(words, top, everything, loaded.language, encoding)
    check_table_path(output, rows=len(asked or []))
    write_estimates(loaded, asked, output)
    say(summary(loaded))


COMMANDS = (extend, predict)
