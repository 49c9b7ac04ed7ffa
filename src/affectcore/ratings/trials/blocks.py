"""Which columns of a wide table hold ratings, and of which norm."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from affectcore._runtime.arrays import Floats, Indices, Mask
from affectcore._runtime.errors import InputError, examples
from affectcore.io import Table
from affectcore.io.names import distinct, name_parts
from affectcore.ratings.trials import vocabulary
from affectcore.ratings.trials.answers import as_points
from affectcore.ratings.trials.headings import split_headings
from affectcore.ratings.trials.records import UNNAMED
from affectcore.ratings.trials.sheet import Column, Sheet, decimal_mark

# What Qualtrics records of each response; its timers, orders of display and boxes for text.
_NOT_ANSWERS = re.compile(
    r"(Start|End|Recorded)Date|Status|IPAddress|Progress|Duration\W+in seconds\W|Finished|"
    r"Response(Id|ID|Set)|Recipient\w+|External\w+|Location\w+|DistributionChannel|UserLanguage|"
    r"Q_[A-Z]\w+|.*_(First Click|Last Click|Page Submit|Click Count|TEXT|DO|DO_.*)"
)
_QUESTION_ID = re.compile(r"(\d+_)?Q\d[\d_.]*")
_EDGE = 30  # What is not a rating stands among a table's first or last columns.
_MOST_ASIDE = 12

Block = dict[int, str]  # The columns' positions, and the word or rater of each.
Blocks = dict[str, Block]  # By norm.


def is_survey(table: Table) -> bool:
    """Whether Qualtrics wrote it."""
    return bool(table.questions) or {"ResponseId", "StartDate"} <= set(table.names)


def finished_norms(table: Table) -> InputError:
    return InputError(
        f"{table.source} looks like finished norms, which `fit` and `extend` take as they are. If "
        "it has single answers, name their columns with columns= (--columns)."
    )


def question_id(name: str) -> str:
    """Q5 for Q5_12, a matrix's twelfth row, and for 12_Q5, a loop's twelfth turn."""
    return re.sub(r"^\d+_|_\d+$", "", name)


@dataclass
class Grid:
    """All the cells of one table, read at once. The arrays are columns by rows."""

    sheet: Sheet
    missing: Sequence[float | str]
    has_ids: bool = False

    def __post_init__(self) -> None:
        self.table = self.sheet.tables[0]
        self.is_survey = is_survey(self.table)
        self.headings = self.table.questions or self.table.names
        self.cells = Column.of(self.table.columns, decimal_mark(self.table))
        codes = self.cells.codes.reshape(len(self.table.names), -1)
        rows = slice(None) if self.sheet.rows is None else self.sheet.rows
        self.codes: Indices = codes[:, rows]
        points = as_points(self.cells, self.missing)
        codes = points.codes.reshape(codes.shape)[:, rows]
        self.values: Floats = points.parsed.values[codes]
        has_text = points.parsed.bad[codes].any(axis=1)
        self.texts: Mask = np.asarray(has_text & np.isnan(self.values).all(axis=1))

    def is_question(self, position: int) -> bool:
        """As opposed to a column that Qualtrics adds."""
        return not (self.is_survey and _NOT_ANSWERS.fullmatch(self.table.names[position]))

    def on_scale(self, positions: list[int]) -> dict[int, bool]:
        """Whether each column's numbers lie where most of these columns' numbers do."""
        values = self.values[positions]
        lows, highs = np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)
        if np.isnan(lows).all():
            return dict.fromkeys(positions, True)
        low = np.nanquantile(lows, 0.2, method="nearest")
        high = np.nanquantile(highs, 0.8, method="nearest")
        outside = ((values < low - 1) | (values > high + 1)).sum(axis=1)
        return dict(zip(positions, 2 * outside <= (~np.isnan(values)).sum(axis=1), strict=True))


def _about_raters(grid: Grid, positions: list[int]) -> set[int]:
    """Among plain headings, those that are no rated words, though "age" and "group" can be."""
    fits, found = grid.on_scale(positions), set()
    for side in (positions[:_EDGE], positions[::-1][:_EDGE]):
        at_edge = True
        for position in side:
            name = grid.headings[position]
            averaged = (
                vocabulary.is_statistic(name) and np.mean(grid.values[position] % 1 > 0) > 0.3
            )
            usual = vocabulary.is_about_rater(name) or averaged
            counter = vocabulary.is_bookkeeping(name)
            # A table with nothing but words has no room for facts about its raters.
            likely = (usual or (counter and not name.isalpha())) and grid.has_ids
            if (at_edge and likely) or ((at_edge or usual or counter) and not fits[position]):
                found.add(position)
            else:
                at_edge = False
    return found


class _Norm(NamedTuple):
    title: str
    question: str
    block: Block


def _asked_again(grid: Grid, first: Block, second: Block) -> bool:
    """Whether some rater answered both blocks, and they have mostly the same words."""
    raters = [~np.isnan(grid.values[list(block)]).all(axis=0) for block in (first, second)]
    shared = set(first.values()) & set(second.values())
    return 2 * len(shared) > len(first) and bool((raters[0] & raters[1]).any())


def _norms(grid: Grid, questions: Blocks) -> Blocks:
    """Questions that read alike are lists of one norm, unless they ask for the same words again."""
    norms: list[_Norm] = []
    for question, columns in questions.items():
        parts: Blocks = defaultdict(dict)
        for position, item in columns.items():
            parts[question_id(grid.table.names[position]) if grid.is_survey else ""][position] = (
                item
            )
        for tag, part in ({"": columns} if 2 * len(parts) > len(columns) else parts).items():
            known = vocabulary.norm_named(tag) or vocabulary.norm_named(question)
            wording = known or re.sub(r"\d+", "", question)
            alike = (norm.block for norm in norms if norm.question == wording)
            if earlier := next((b for b in alike if not _asked_again(grid, part, b)), None):
                earlier.update(part)
            else:
                norms.append(_Norm(known or tag or question or UNNAMED, wording, part))
    # A few items of their own, such as "Reading" and "Speaking", are questions about the rater.
    main = max((set(norm.block.values()) for norm in norms), key=len)
    few = min(len(main) / 3, _MOST_ASIDE)
    norms = [norm for norm in norms if len(norm.block) > few or main & set(norm.block.values())]
    titles = distinct(norm.title for norm in norms) if len(norms) > 1 else [UNNAMED]
    return {title: norm.block for title, norm in zip(titles, norms, strict=True)}


def _is_of_words(question: str, block: Block) -> bool:
    """As opposed to a questionnaire's statements, to times, and to practice."""
    timed = vocabulary.is_wordlike(question) and vocabulary.is_time(question)
    practice = name_parts(question)[:1] in (["practice"], ["example"])
    return 2 * sum(map(vocabulary.is_wordlike, block.values())) > len(block) and not (
        timed or practice
    )


def word_blocks(grid: Grid, free: list[int], named: bool) -> Blocks:
    """The columns that are rated words, of those that are `free` or that the user has `named`."""
    names = grid.table.names
    free = free if named else list(filter(grid.is_question, free))
    if grid.table.questions and not named:
        free = [p for p in free if names[p].isalpha() or not vocabulary.is_practice(names[p])]
        free = [p for p in free if grid.headings[p] != names[p]] or free  # Embedded data.
    questions: Blocks = defaultdict(dict)
    in_words: Counter[str] = Counter()
    splits = split_headings([grid.headings[position] for position in free])
    alike = Counter(splits)
    for position, split in zip(free, splits, strict=True):
        # Where one question is asked over and over, the column's own name has the word.
        tagged = alike[split] > 2 and not any(map(str.isdigit, names[position]))
        question, item = (grid.headings[position], names[position]) if tagged else split
        if grid.texts[position] and not named:
            in_words[question] += 1
        elif item and (question or named or vocabulary.is_wordlike(item)):
            questions[question][position] = item
    if "" in questions and not named:
        others = _about_raters(grid, list(questions[""]))
        questions[""] = {p: item for p, item in questions[""].items() if p not in others}
    largest = max(map(len, questions.values()), default=0)
    if 3 * len(questions.get("", ())) <= largest:
        questions.pop("", None)
    in_words[""] -= _EDGE
    if largest < 2 - named or not questions or max(in_words.values()) > largest:
        raise InputError(
            f"Found no columns of ratings in {grid.table.source}, whose columns are "
            f"{examples(names, 8)}. Ratings must be numbers, so export a survey with numeric "
            "values, not with the choices' text."
        )
    coded = (h for h in map(grid.headings.__getitem__, free) if not h.isalpha())
    if (
        sum(bool(_QUESTION_ID.fullmatch(h)) or vocabulary.is_rater_code(h) for h in coded)
        > largest / 2
    ):
        raise InputError(
            f"Found no words in {grid.table.source}: its headings number questions or raters. Use "
            "the export that has the questions' text in its second row, or add the words."
        )
    of_words = {text: block for text, block in questions.items() if _is_of_words(text, block)}
    return _norms(grid, of_words or questions)


def rater_blocks(grid: Grid, free: list[int], named: bool) -> Blocks:
    """The columns that are raters."""
    names = grid.table.names
    if not named:
        free = [
            p for p in free if not grid.texts[p] and not re.fullmatch(r"(Unnamed: \d+)?", names[p])
        ]
    numbered = [p for p in free if any(map(str.isdigit, names[p]))]
    stems = {re.sub(r"\d+", "", names[p]) for p in numbered}
    if (
        not named
        and len(numbered) > 1
        and (2 * len(stems) <= len(numbered) or 2 * len(numbered) > len(free))
    ):
        free = numbered
    elif not named:
        usual = any(vocabulary.norm_named(names[p]) or "sd" in name_parts(names[p]) for p in free)
        fits = grid.on_scale(free)
        free = [p for p in free if fits[p] and not vocabulary.is_statistic(names[p])]
        free = [p for p in free if not vocabulary.is_bookkeeping(names[p])]
        free = [p for p in free if not vocabulary.is_lexical(names[p])]
        if usual or len(free) < 2 or np.nan_to_num(grid.values[free] % 1).any():
            raise finished_norms(grid.table)
    splits = split_headings([names[position] for position in free])
    blocks: Blocks = defaultdict(dict)
    for position, (norm, rater) in zip(free, splits, strict=True):
        blocks[norm][position] = rater
    crossed = len({rater for _, rater in splits}) < len(splits)
    if all(blocks) and (crossed or vocabulary.are_norms(blocks)):
        return {norm: block for norm, block in blocks.items() if not vocabulary.is_time(norm)}
    return {UNNAMED: {position: names[position] for position in free}}
