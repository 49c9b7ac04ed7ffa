"""`affectcore score`, `compare` and `breakdown`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from affectcore._runtime.errors import InputError
from affectcore.cli import options
from affectcore.cli.pictures import check_picture_path, save_picture
from affectcore.cli.terminal import say

if TYPE_CHECKING:
    from affectcore.text import TextScorer

_SHOWN_WORDS = 15

NormsSource = Annotated[
    str,
    Argument(
        metavar="NORMS",
        help="A rating table, `extend`'s output, a saved model, or a published set's name.",
    ),
]
TextsSource = Annotated[
    Path,
    Argument(
        metavar="TEXTS",
        help="A file of lines, CSV, JSON Lines, Parquet or xlsx; a folder; or - for stdin.",
    ),
]
Column = Annotated[
    str | None,
    Option(
        "--column", "--text-column", metavar="NAME", help="The column of texts, by name or number."
    ),
]
Format = Annotated[
    str | None,
    Option(metavar="F", help="lines, csv, jsonl, parquet or xlsx.  [default: by the file's name]"),
]
Header = Annotated[
    bool | None, Option(help="Whether the table has a header row.  [default: detected]")
]
Norm = Annotated[str | None, Option(metavar="NAME", help="The norm to use.  [default: valence]")]
Negation = Annotated[bool, Option("--negation", help="Reflect the words after an English negator.")]
Negators = Annotated[str | None, Option(metavar="A,B", help="Negation, with your own negators.")]
Neutral = Annotated[
    tuple[float, float] | None,
    Option(metavar="LOW HIGH", help="Leave out words whose valence lies between these."),
]
Parts = Annotated[
    str | None, Option("--pos", metavar="A,B", help="Keep only: adjective, adverb, noun, verb.")
]
CleanTweets = Annotated[bool, Option("--clean-tweets", help="Skip hashtags, emoticons and emoji.")]
Polarity = Annotated[
    str | None, Option(metavar="NAME", help="The norm that runs from bad to good, if not valence.")
]
Midpoint = Annotated[
    float | None, Option(metavar="X", help="Its neutral value.  [default: the scale's middle]")
]
Vectors = Annotated[
    list[str] | None, Option(metavar="V", help="A saved model's vectors, if they have moved.")
]
Plot = Annotated[Path | None, Option(metavar="FILE", help="Draw the words as .png, .svg or .pdf.")]


def _scorer(
    norms: str,
    vectors: list[str] | None,
    columns: str | None,
    negation: bool,
    negators: str | None,
    neutral: tuple[float, float] | None,
    parts: str | None,
    clean_tweets: bool,
    polarity: str | None,
    midpoint: float | None,
) -> "TextScorer":
    from affectcore import model as models
    from affectcore.text import TextScorer

    return TextScorer(
        models.load_model(norms, vectors) if vectors else norms,
        columns=options.items(columns),
        negation=options.items(negators) or negation,
        neutral=neutral,
        parts_of_speech=options.items(parts),
        clean_tweets=clean_tweets,
        polarity=polarity,
        midpoint=midpoint,
    )


def _check_files(output: Path | None, plot: Path | None, *inputs: str | Path | None) -> None:
    check_picture_path(plot)
    options.check_files(output, plot, inputs=list(inputs))


def score(
    norms: NormsSource,
    texts: TextsSource,
    output: options.Output = None,
    column: Column = None,
    columns: options.Columns = None,
    negation: Negation = False,
    negators: Negators = None,
    neutral: Neutral = None,
    parts: Parts = None,
    clean_tweets: CleanTweets = False,
    polarity: Polarity = None,
    midpoint: Midpoint = None,
    keep_text: Annotated[
        bool | None,
        Option("--keep-text/--drop-text", help="Write the texts too.  [default: for tables]"),
    ] = None,
    format: Format = None,
    header: Header = None,
    encoding: options.Encoding = None,
    vectors: Vectors = None,
) -> None:
    """Score each text by the mean norms of its words."""
    from affectcore.text import Corpus, score_file

    _check_files(output, None, norms, texts, *(vectors or []))
    choices = negation, negators, neutral, parts, clean_tweets, polarity, midpoint
    scorer = _scorer(norms, vectors, columns, *choices)
    corpus = Corpus(texts, column, format=format, header=header, encoding=encoding)
    say(score_file(scorer, corpus, output, keep_text))


def compare(
    norms: NormsSource,
    texts: TextsSource,
    others: Annotated[
        Path | None, Argument(metavar="[OTHERS]", help="The second group, unless --by is given.")
    ] = None,
    by: Annotated[str | None, Option(metavar="NAME", help="The column of groups.")] = None,
    groups: Annotated[str | None, Option(metavar="A,B", help="The two groups to compare.")] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write every word's share.")
    ] = None,
    plot: Plot = None,
    norm: Norm = None,
    column: Column = None,
    negation: Negation = False,
    negators: Negators = None,
    neutral: Neutral = None,
    parts: Parts = None,
    clean_tweets: CleanTweets = False,
    polarity: Polarity = None,
    midpoint: Midpoint = None,
    format: Format = None,
    header: Header = None,
    encoding: options.Encoding = None,
    vectors: Vectors = None,
) -> None:
    """Compare two groups of texts, and show the words that make the difference."""
    from affectcore._runtime.outputs import check_outputs
    from affectcore.io import write_table
    from affectcore.text import Corpus, compare_files

    _check_files(output, plot, norms, texts, others, *(vectors or []))
    choices = negation, negators, neutral, parts, clean_tweets, polarity, midpoint
    scorer = _scorer(norms, vectors, None, *choices)
    corpora = [
        Corpus(path, column, format=format, header=header, encoding=encoding)
        for path in filter(None, (texts, others))
    ]
    check_outputs([output], [file for corpus in corpora for file in corpus.files()])
    named = options.items(groups)
    result = compare_files(scorer, *corpora, by=by, groups=named, norm=norm)
    if output:
        write_table(result.words, output)
    if plot:
        from affectcore.report.texts import plot_comparison

        save_picture(plot_comparison(result), plot)
    print(f"{result}\n\n{result.words.head(_SHOWN_WORDS).round(4).to_string()}")


def breakdown(
    norms: NormsSource,
    text: Annotated[str, Argument(metavar="TEXT", help="The text itself, in quotes.")],
    output: options.Output = None,
    plot: Plot = None,
    norm: Norm = None,
    negation: Negation = False,
    negators: Negators = None,
    neutral: Neutral = None,
    parts: Parts = None,
    clean_tweets: CleanTweets = False,
    polarity: Polarity = None,
    midpoint: Midpoint = None,
    vectors: Vectors = None,
) -> None:
    """Show which words drive one text's score."""
    from affectcore.io import write_table

    _check_files(output, plot, norms, *(vectors or []))
    choices = negation, negators, neutral, parts, clean_tweets, polarity, midpoint
    scorer = _scorer(norms, vectors, None, *choices)
    words, name = scorer.explain(text, norm), scorer.find_norm(norm)
    if words.empty:
        raise InputError(
            "The text has no word of the norms. (TEXT is the text, not a file's name.)"
        )
    write_table(words.round(6), output)
    if plot:
        from affectcore.report.texts import plot_explanation

        save_picture(plot_explanation(words), plot)
    say(f"Mean {name}: {scorer.score_one(text)[name]:.3f}")


COMMANDS = (score, compare, breakdown)
