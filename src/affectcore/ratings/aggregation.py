"""From raw ratings to norms: read the trials, screen the raters, and average what is left."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from pathlib import Path

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Mask
from affectcore._runtime.errors import InputError, examples, notify
from affectcore.io import Table
from affectcore.ratings import best_worst
from affectcore.ratings.agreement import RatingMatrix
from affectcore.ratings.cleaning import Columns, wanted_columns
from affectcore.ratings.raters import NAMED, screen
from affectcore.ratings.ratings import Ratings
from affectcore.ratings.reliability import intraclass, summary
from affectcore.ratings.study import Study, counted
from affectcore.ratings.trials.layouts import is_raw
from affectcore.ratings.trials.reading import Source, read_tables, read_trials
from affectcore.ratings.trials.records import UNNAMED, Request, Scale, Trials
from affectcore.ratings.unknown_words import stray_code

Code = float | str
WANTED_RELIABILITY = 0.9


def _several(value: object) -> list[str]:
    """One value or many, as text."""
    if value is None:
        return []
    many = isinstance(value, Iterable) and not isinstance(value, str)
    return list(map(str, value)) if many else [str(value)]  # type: ignore[call-overload]


def _checked_scale(scale: Scale) -> Scale:
    ends = list(scale) if isinstance(scale, Iterable) else []
    if len(ends) != 2 or not all(isinstance(end, Real) for end in ends):
        ends = [np.nan, np.nan]
    if not -np.inf < ends[0] < ends[1] < np.inf:
        raise InputError(f"The scale must be its lowest and its highest value, not {scale!r}.")
    return float(ends[0]), float(ends[1])


def _rater_table(
    trials: Trials, matrices: Mapping[str, RatingMatrix], exclude: list[str], keep_all: bool
) -> tuple[pd.DataFrame, bool]:
    """The raters, and whether their agreement could be judged."""
    raters = pd.Index(trials.raters or [], name="rater", dtype=str)
    if unknown := [rater for rater in exclude if rater not in raters]:
        known = f"The raters are {examples(raters)}." if len(raters) else "No raters are named."
        raise InputError(f"There is no rater {unknown[0]!r} to exclude. {known}")
    if trials.raters is None:
        empty = pd.DataFrame({"excluded": False, "reason": "", "suspect": ""}, raters)
        return empty.assign(n=0, r=np.nan), False
    table, screened = screen(matrices, trials.seconds, raters.isin(exclude))
    table.index = raters
    table["suspect"] = table["reason"]
    if keep_all:
        table["reason"] = table["reason"].where(table["reason"] == NAMED, "")
    table.insert(0, "excluded", table["reason"] != "")
    return table, screened


def _description(trials: Trials, source: str, matrices: Mapping[str, RatingMatrix]) -> str:
    words = np.any([matrix.by_word[0] > 0 for matrix in matrices.values()], axis=0).sum()
    amounts = counted(words, "word")
    if trials.raters is not None:
        raters = np.any([matrix.by_rater[0] > 0 for matrix in matrices.values()], axis=0).sum()
        amounts += f" by {counted(raters, 'rater')}"
    if trials.choices:
        amounts = f"{counted(len(trials.choices.shown), 'trial')} of {amounts}"
    else:
        values = [each.values for each in trials.answers.values() if len(each.values)]
        low, high = min(each.min() for each in values), max(each.max() for each in values)
        size = sum(map(len, values))
        amounts = f"{counted(size, 'rating')}, from {low:g} to {high:g}, of {amounts}"
        if repeats := size - sum(matrix.values.nnz for matrix in matrices.values()):
            amounts += f"; {repeats:,} repeat a rater's word, and were averaged within the rater"
    left_out = f" Not used: {'; '.join(trials.left_out)}." if trials.left_out else ""
    return f"Read {source} as {trials.layout}. It has {amounts}.{left_out}"


def _mention_words(words: "pd.Index[str]", rated: Mask) -> None:
    if len(unrated := words[~rated & (words != "")]):
        notify(
            f"Words with no usable rating were left out ({len(unrated):,}): {examples(unrated)}."
        )
    lowered = words[rated].str.lower()
    if not lowered.is_unique:
        twins = words[rated][lowered.duplicated(keep=False)]
        twins = twins[twins.str.lower().argsort(kind="stable")]
        notify(f"Words that differ only in capitals were kept apart: {examples(twins, 6)}.")


def _refuse_code(matrix: RatingMatrix, source: str, norm: str) -> None:
    if (code := stray_code(matrix)) is not None:
        raise InputError(
            f"{source}: the answer {code:g} does not look like an end of the scale for {norm!r}, "
            "as it was given to words that others rated nearer the middle. If it stands for no "
            f"answer, declare it with missing=[{code:g}] (--missing {code:g}); if it is a rating, "
            "give the scale's ends with scale= (--scale)."
        )


def _study(
    trials: Trials,
    source: str,
    request: Request,
    *,
    name: str | None = None,
    exclude: Sequence[str] = (),
    keep_all: bool = False,
    wanted: float = WANTED_RELIABILITY,
) -> Study:
    choices = trials.choices
    answers = {UNNAMED: best_worst.counted(choices)} if choices else trials.answers
    answers = {norm: each for norm, each in answers.items() if len(each.values)}
    if not answers:
        raise InputError(f"{source} has no ratings: every answer is empty or declared missing.")
    if isinstance(request.scale, Mapping) and (odd := set(request.scale) - set(answers)):
        raise InputError(
            f"scale= names {examples(odd)}, but the norms are {examples(answers, 12)}."
        )
    if name and len(answers) > 1:
        raise InputError(f"name= (--name) is for one norm, but there are {examples(answers, 12)}.")
    scales = {name or n: scale for n in answers if (scale := request.scale_of(n)) and not choices}
    people = max(int(each.raters.max()) + 1 for each in answers.values())
    shape = len(trials.words), len(trials.raters) if trials.raters else people
    matrices = {name or norm: RatingMatrix.of(each, *shape) for norm, each in answers.items()}
    understood = _description(trials, source, matrices)

    raters, screened = _rater_table(trials, matrices, list(exclude), keep_all)
    kept = ~raters["excluded"].to_numpy() if trials.raters else np.ones(shape[1], bool)
    sound = (raters["suspect"] == "").to_numpy() if trials.raters else kept
    for norm, matrix in () if choices else matrices.items():
        if norm not in scales:
            _refuse_code(matrix.only(sound), source, norm)
    raters = raters[raters["n"] > 0]
    if trials.raters and raters["excluded"].all():
        raise InputError(f"No rater of {source} is left. Exclude fewer, or give keep_all.")
    if choices:
        scores = best_worst.scored(choices, shape[0], kept)
        final = {name or UNNAMED: RatingMatrix.of(scores, *shape)}
    else:
        final = {norm: matrix.only(kept) for norm, matrix in matrices.items()}
        final = {norm: matrix for norm, matrix in final.items() if matrix.values.nnz}

    words = pd.Index(trials.words, name="word")
    described = {norm: matrix.described(matrix.by_word) for norm, matrix in final.items()}
    means, sds, counts = (
        pd.DataFrame({norm: each[part] for norm, each in described.items()}, words)
        for part in range(3)
    )
    rated = means.notna().any(axis=1)
    _mention_words(words, rated.to_numpy())
    counts = counts.where(counts > 0)
    norms = Ratings(means[rated], sds[rated], counts[rated], scales, Path(source).name or source)

    iccs = {norm: intraclass(matrix, trials.raters is not None) for norm, matrix in final.items()}
    rows = {norm: summary(matrix, iccs[norm], wanted) for norm, matrix in final.items()}
    return Study(
        replace(norms, roles=understood),
        raters,
        pd.DataFrame.from_dict(rows, "index").rename_axis("norm"),
        pd.concat(iccs, names=["norm", "type"]),
        understood,
        wanted,
        choices is not None,
        screened,
    )


def aggregate(
    source: Source,
    *,
    scale: Scale | Mapping[str, Scale] | None = None,
    missing: Code | Sequence[Code] | None = None,
    columns: Columns = None,
    word_column: str | None = None,
    rater_column: str | None = None,
    norm_column: str | None = None,
    sense_column: str | None = None,
    time_column: str | None = None,
    where: Mapping[str, Code | Sequence[Code]] | None = None,
    name: str | None = None,
    keep_all: bool = False,
    exclude: Code | Sequence[Code] | None = None,
    reliability: float = WANTED_RELIABILITY,
    encoding: str | None = None,
) -> Study:
    """Turn the raw ratings of a study into norms, without the raters who did not do the task.

    The layout is told from the table: a row for each trial (PsychoPy, jsPsych, Gorilla), a row for
    each rater (Qualtrics), a row for each word, or best-worst trials. The input is never changed.

    Parameters
    ----------
    source : path, list of paths or DataFrame
        An export, or a folder of them, such as one with a file for each rater.
    scale : (float, float) or dict, optional
        The lowest and the highest answer, or such a pair for each norm. An answer outside the
        scale is refused.
    missing : list of float or str, optional
        Answers that stand for no answer, such as 0 or "x" for an unknown word.
    columns : str or list of str, optional
        The columns of ratings, or the norms to take.
    word_column, rater_column : str, optional
        The columns that have the word and the rater.
    norm_column : str, optional
        The column that says which norm a row rates.
    sense_column : str, optional
        A column that tells a word's senses or contexts apart, which gives items such as
        `toast (speech)`.
    time_column : str, optional
        The time for each trial or, with a row for each rater, the rater's whole time in seconds.
    where : dict, optional
        Use only the rows that have these values, as in `{"task": "rating"}`. A list allows any of
        its values.
    name : str, optional
        What to call the norm, if there is just one.
    keep_all : bool, default False
        Keep the raters who answered at random, always the same, too fast or on a reversed scale.
    exclude : list of str, optional
        Raters to leave out whatever their answers, such as those who failed an attention check.
    reliability : float, default 0.9
        The reliability for which the number of raters is worked out.
    encoding : str, optional
        The files' text encoding, if it is not detected.

    Returns
    -------
    Study
        Its `ratings` have each word's mean, SD and count, its `raters` say who was left out and
        why, and its `reliability` has a row for each norm. `fit` takes it as it is.

    Examples
    --------
    >>> import pandas as pd
    >>> trials = pd.DataFrame(
    ...     {
    ...         "participant": ["a", "a", "b", "b", "c", "c"],
    ...         "word": ["sun", "war", "sun", "war", "sun", "war"],
    ...         "valence": [8, 1, 9, 3, 7, 0],
    ...     }
    ... )
    >>> aggregate(trials, scale=(1, 9), missing=[0]).ratings.round(2).reset_index()
      word  valence  valence_sd  valence_n
    0  sun      8.0        1.00          3
    1  war      2.0        1.41          2
    """
    if not (isinstance(reliability, Real) and 0 < reliability < 1):
        raise InputError(f"reliability must lie between 0 and 1, as in 0.9, not {reliability!r}.")
    if not isinstance(where, Mapping | None):
        raise InputError('where= maps columns to values, as in {"task": "rating"}.')
    if isinstance(scale, Mapping):
        scale = {norm: _checked_scale(ends) for norm, ends in scale.items()}
    elif scale is not None:
        scale = _checked_scale(scale)
    request = Request(
        scale,
        _several(missing),
        wanted_columns(columns),
        word_column,
        rater_column,
        norm_column,
        sense_column,
        time_column,
        {column: _several(values) for column, values in (where or {}).items()},
    )
    tables, origin = read_tables(source, encoding)
    trials = read_trials(tables, origin, request)
    if len(tables) > 1:
        trials = replace(trials, layout=f"{len(tables):,} files, each with {trials.layout}")
    del tables  # The text of a large export outweighs all that follows.
    return _study(
        trials,
        origin,
        request,
        name=name,
        exclude=_several(exclude),
        keep_all=keep_all,
        wanted=reliability,
    )


def raw_ratings(
    table: Table,
    columns: Columns = None,
    word_column: str | None = None,
    *,
    scale: Scale | None = None,
    missing: Sequence[Code] | None = None,
) -> Ratings | None:
    """What `aggregate` makes of a table that plainly holds raw ratings; None for any other."""
    ends = None if scale is None else _checked_scale(scale)
    request = Request(ends, _several(missing), wanted_columns(columns), word_column)
    if not is_raw(table, request):
        return None
    try:
        study = _study(read_trials([table], table.source, request), table.source, request)
    except InputError as error:
        raise InputError(
            f"{error} (These are raw ratings, and `aggregate` has more options for them.)"
        ) from error
    excluded = study.raters["reason"][study.raters["excluded"]]
    reasons = [f"{rater} {reason}" for rater, reason in excluded.head(5).items()]
    notify(
        f"The raw ratings of {table.source} were averaged as `aggregate` does it"
        + f", without {counted(len(excluded), 'rater')}: {'; '.join(reasons)}" * bool(reasons)
        + ". Run `aggregate` to see the raters and the reliability, or to keep every rater."
    )
    return study.as_ratings()
