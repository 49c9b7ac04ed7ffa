"""`affectcore score`, `arc`, `compare` and `breakdown`."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from affectcore._runtime.errors import InputError
from affectcore.cli import options
from affectcore.cli.lookup import rounded
from affectcore.cli.pictures import check_picture_path, save_picture
from affectcore.cli.terminal import say

if TYPE_CHECKING:
    from affectcore.text import Corpus, TextScorer

_SHOWN_WORDS = 15

NormsSource = Annotated[
    str,
    Argument(
        metavar="NORMS",
        help="A rating table, `extend`'s output, a saved model, a published set's name, or a "
        "LIWC-style dictionary.",
    ),
]
TextsSource = Annotated[
    Path,
    Argument(
        metavar="TEXTS",
        help="A file of lines, CSV, JSON Lines, Parquet or xlsx; a folder; or - for stdin.",
    ),
]
Norm = Annotated[str | None, Option(metavar="NAME", help="The norm to use.  [default: valence]")]
Plot = Annotated[Path | None, Option(metavar="FILE", help="Draw it as .png, .svg or .pdf.")]
Unit = Annotated[
    str | None, Option(metavar="U", help="Take each line, sentence or paragraph as a text.")
]
By = Annotated[str | None, Option(metavar="NAME", help="The column of groups, or of times.")]
Period = Annotated[
    str | None, Option(metavar="P", help="For times: year, quarter, month, week, day or hour.")
]
Author = Annotated[
    str | None, Option(metavar="NAME", help="The column of authors, who then count once each.")
]


@dataclass(frozen=True)
class Scoring:
    """The options of `TextScorer`."""

    negation: Annotated[
        bool, Option("--negation", help="Reflect the words after an English negator.")
    ] = False
    negators: Annotated[
        str | None, Option(metavar="A,B", help="Negation, with your own negators.")
    ] = None
    neutral: Annotated[
        tuple[float, float] | None,
        Option(metavar="LOW HIGH", help="Leave out words whose valence lies between these."),
    ] = None
    parts: Annotated[
        str | None, Option("--pos", metavar="A,B", help="Keep only: adjective, adverb, noun, verb.")
    ] = None
    clean_tweets: Annotated[
        bool, Option("--clean-tweets", help="Skip hashtags, emoticons and emoji.")
    ] = False
    polarity: Annotated[
        str | None,
        Option(metavar="NAME", help="The norm that runs from bad to good, if not valence."),
    ] = None
    midpoint: Annotated[
        float | None, Option(metavar="X", help="Its neutral value.  [default: the scale's middle]")
    ] = None
    language: Annotated[
        str | None, Option(metavar="CODE", help="The language.  [default: told from the norms]")
    ] = None
    lemmas: Annotated[bool, Option(help="Score an unknown word as its lemma.")] = True
    all_words: Annotated[
        bool, Option("--all-words", help="Use estimates for function words, names and non-words.")
    ] = False
    whole_text: Annotated[
        bool | None,
        Option(
            "--whole-text/--count-words",
            help="Have a model estimate whole sentences.  [default: if it was fitted on sentences]",
        ),
    ] = None
    vectors: Annotated[
        list[str] | None, Option(metavar="V", help="A saved model's vectors, if they have moved.")
    ] = None

    def check_files(
        self, output: Path | None, plot: Path | None, *inputs: str | Path | None
    ) -> None:
        check_picture_path(plot)
        options.check_files(output, plot, inputs=[*inputs, *(self.vectors or [])])

    def scorer(self, norms: str, columns: str | None = None) -> "TextScorer":
        from affectcore.model.model import load_model
        from affectcore.text import TextScorer

        return TextScorer(
            load_model(norms, self.vectors) if self.vectors else norms,
            columns=options.items(columns),
            negation=options.items(self.negators) or self.negation,
            neutral=self.neutral,
            parts_of_speech=options.items(self.parts),
            clean_tweets=self.clean_tweets,
            polarity=self.polarity,
            midpoint=self.midpoint,
            language=self.language,
            lemmas=self.lemmas,
            all_words=self.all_words,
            whole_text=self.whole_text,
        )


@dataclass(frozen=True)
class Reading:
    """The options of `Corpus`."""

    column: Annotated[
        str | None,
        Option(
            "--column",
            "--text-column",
            metavar="NAME",
            help="The column of texts, by name or number.",
        ),
    ] = None
    format: Annotated[
        str | None,
        Option(
            metavar="F", help="lines, csv, jsonl, parquet or xlsx.  [default: by the file's name]"
        ),
    ] = None
    header: Annotated[
        bool | None, Option(help="Whether the table has a header row.  [default: detected]")
    ] = None
    encoding: options.Encoding = None

    def corpus(self, path: Path, *outputs: Path | None) -> "Corpus":
        from affectcore._runtime.outputs import check_outputs
        from affectcore.text import Corpus

        corpus = Corpus(
            path, self.column, format=self.format, header=self.header, encoding=self.encoding
        )
        check_outputs(outputs, corpus.files() if any(outputs) else [])
        return corpus


def _with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer the fields of each parameter that is a dataclass, as options of their own."""
    own = inspect.signature(command).parameters.values()
    shared: dict[str, Any] = {p.name: p.annotation for p in own if is_dataclass(p.annotation)}
    added = [p for kind in shared.values() for p in inspect.signature(kind).parameters.values()]
    shown = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *added) if p.name not in shared]

    @wraps(command)
    def gathering(**given: object) -> None:
        for name, kind in shared.items():
            given[name] = kind(*(given.pop(field.name) for field in fields(kind)))
        command(**given)

    gathering.__signature__ = inspect.Signature(shown)  # type: ignore[attr-defined]
    gathering.__annotations__ = {p.name: p.annotation for p in shown}
    return gathering


@_with_shared_options
def score(
    scoring: Scoring,
    reading: Reading,
    norms: NormsSource,
    texts: TextsSource,
    output: options.Output = None,
    columns: options.Columns = None,
    unit: Unit = None,
    by: By = None,
    period: Period = None,
    author: Author = None,
    plot: Plot = None,
    keep_text: Annotated[
        bool | None,
        Option("--keep-text/--drop-text", help="Write the texts too.  [default: for tables]"),
    ] = None,
) -> None:
    """Score each text by the norms of its words, or with --by each group of texts."""
    from affectcore.io import write_table
    from affectcore.text.files import score_file, score_file_groups

    if by is None and (period or author or plot):
        raise InputError(
            "--period, --author and --plot describe groups, so name their column with --by. "
            "To draw one long text, use `affectcore arc`."
        )
    scoring.check_files(output, plot, norms, texts)
    scorer, corpus = scoring.scorer(norms, columns), reading.corpus(texts, output, plot)
    if by is None:
        say(score_file(scorer, corpus, output, keep_text, unit=unit))
        return
    groups, totals = score_file_groups(scorer, corpus, by, period=period, author=author, unit=unit)
    if plot:
        from affectcore.report.texts import plot_groups

        save_picture(plot_groups(groups), plot)
    write_table(groups.set_axis(groups.index.astype(str)), output)
    say(totals)


@_with_shared_options
def arc(
    scoring: Scoring,
    reading: Reading,
    norms: NormsSource,
    texts: TextsSource,
    output: options.Output = None,
    plot: Plot = None,
    window: Annotated[
        int | None, Option(metavar="N", help="Tokens in a window.  [default: a tenth of the text]")
    ] = None,
    step: Annotated[
        int | None, Option(metavar="N", help="Tokens that it moves.  [default: a twentieth of it]")
    ] = None,
    columns: options.Columns = None,
) -> None:
    """Follow the scores through a long text, in a sliding window."""
    from affectcore.io import write_table
    from affectcore.text.files import file_arc

    scoring.check_files(output, plot, norms, texts)
    scorer = scoring.scorer(norms, columns)
    windows = file_arc(scorer, reading.corpus(texts, output, plot), window, step)
    if plot:
        from affectcore.report.texts import plot_arc

        save_picture(plot_arc(windows), plot)
    if output or not plot:
        write_table(rounded(windows, 4), output)
    size, tokens = windows["end"].iloc[[0, -1]]
    say(f"Scored {len(windows):,} windows of {size:,} tokens, in a text of {tokens:,}.")


@_with_shared_options
def compare(
    scoring: Scoring,
    reading: Reading,
    norms: NormsSource,
    texts: TextsSource,
    others: Annotated[
        list[Path] | None,
        Argument(metavar="[OTHERS]...", help="The other groups, unless --by is given."),
    ] = None,
    by: By = None,
    groups: Annotated[
        str | None, Option(metavar="A,B", help="The groups to compare, or names for the inputs.")
    ] = None,
    period: Period = None,
    author: Author = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write every word's share.")
    ] = None,
    plot: Plot = None,
    norm: Norm = None,
    unit: Unit = None,
) -> None:
    """Compare groups of texts, and show the words that make the difference."""
    from affectcore.io import write_table
    from affectcore.text import compare_files

    scoring.check_files(output, plot, norms, texts, *(others or []))
    scorer = scoring.scorer(norms)
    if output and scorer.whole_text:
        raise InputError("Whole-text estimates have no words to write. Leave out --output.")
    corpora = [reading.corpus(path, output, plot) for path in (texts, *(others or []))]
    named = options.items(groups)
    result = compare_files(
        scorer, *corpora, by=by, groups=named, norm=norm, period=period, author=author, unit=unit
    )
    if output:
        write_table(result.words, output)
    if plot:
        from affectcore.report.texts import plot_comparison, plot_groups

        by_word = len(result.groups) == 2 and len(result.words) > 0
        save_picture(plot_comparison(result) if by_word else plot_groups(result), plot)
    print(result)
    if len(result.words):
        print("\nThe words that do most for {} minus {}:".format(*result.pair))
        print(result.words.head(_SHOWN_WORDS).rename_axis(None).round(4).to_string())


@_with_shared_options
def breakdown(
    scoring: Scoring,
    norms: NormsSource,
    text: Annotated[str, Argument(metavar="TEXT", help="The text itself, in quotes.")],
    output: options.Output = None,
    plot: Plot = None,
    norm: Norm = None,
) -> None:
    """Show which words drive one text's score."""
    from affectcore.io import write_table

    scoring.check_files(output, plot, norms)
    scorer = scoring.scorer(norms)
    words, name = scorer.explain(text, norm), scorer.find_norm(norm)
    if words.empty:
        raise InputError(
            "The text has no word of the norms. (TEXT is the text, not a file's name.)"
        )
    if plot:
        from affectcore.report.texts import plot_explanation

        save_picture(plot_explanation(words), plot)
    write_table(words.round(6), output)
    mean, midpoint = scorer.score_one(text)[name], scorer.midpoints[name]
    say(f"Mean {name}: {mean:.3f}. The contributions add up to its distance from {midpoint:g}.")


COMMANDS = (score, arc, compare, breakdown)
