"""What is asked of an export, and the answers that it turns out to hold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from affectcore._runtime.arrays import Floats, Indices

Scale = tuple[float, float]
#: The name of a norm whose file gives it none.
UNNAMED = "rating"


@dataclass(frozen=True)
class Request:
    """What the user has said about the export. Whatever is None is told from the table."""

    scale: Scale | Mapping[str, Scale] | None = None
    missing: Sequence[float | str] = ()
    columns: list[str] | None = None
    word_column: str | None = None
    rater_column: str | None = None
    norm_column: str | None = None
    sense_column: str | None = None
    time_column: str | None = None
    where: Mapping[str, list[str]] = field(default_factory=dict)

    def scale_of(self, norm: str) -> Scale | None:
        return self.scale.get(norm) if isinstance(self.scale, Mapping) else self.scale


@dataclass(frozen=True)
class Answers:
    """One norm's answers, each with the number of its word and of its rater."""

    words: Indices
    raters: Indices
    values: Floats


@dataclass(frozen=True)
class Choices:
    """Best-worst trials. Each row of `shown` has the best word, the worst, and then the rest."""

    shown: Indices  # -1 pads a trial of fewer words.
    raters: Indices


@dataclass(frozen=True)
class Trials:
    """A study's answers. `raters` is None if the export does not say who gave them."""

    words: list[str]
    raters: list[str] | None
    answers: dict[str, Answers]
    layout: str  # What was understood, as a phrase.
    seconds: Floats | None = None  # Each rater's usual time for an answer.
    choices: Choices | None = None
    left_out: list[str] = field(default_factory=list)  # Rows and columns, as phrases.
