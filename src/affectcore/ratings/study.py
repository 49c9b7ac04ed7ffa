"""A rating study's norms, raters and reliability, and their description in words."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from affectcore._runtime.errors import examples
from affectcore.ratings.origin import remembering
from affectcore.ratings.ratings import Ratings

_MOST_LISTED = 20


def _decimal(value: float, places: int = 2) -> str:
    """As journals print a number that cannot exceed 1."""
    return re.sub(r"^(-?)0", r"\1", f"{value:.{places}f}")


def _with_interval(row: "pd.Series[float]", name: str) -> str:
    numbers = [row[name + end] for end in ("", "_low", "_high")]
    places = 3 if numbers[2] - numbers[1] < 0.02 else 2
    value, low, high = (_decimal(number, places) for number in numbers)
    return f"{value}, 95% CI [{low}, {high}]" if np.isfinite(numbers).all() else value


def _listed(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def counted(number: float, noun: str) -> str:
    return f"{number:,.0f} {noun}{'' if number == 1 else 's'}"


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """What `aggregate` makes of raw ratings. Print it for a summary, or pass it to `fit`.

    Attributes
    ----------
    ratings : pandas.DataFrame
        Indexed by word. For each norm it has the mean (`NORM`), the standard deviation
        (`NORM_sd`) and the number of raters (`NORM_n`).
    raters : pandas.DataFrame
        Indexed by rater: `excluded`, the `reason`, the number of ratings `n`, the correlation `r`
        with the other raters' mean, the share of the commonest answer (`same_answer`), the usual
        `seconds` for an answer, and the `mean` and `sd` of the answers. `suspect` has the reason
        even where `keep_all` kept the rater.
    reliability : pandas.DataFrame
        Indexed by norm: `split_half`, the `icc` of the means and that of a single rater
        (`icc_single`), each with the ends of its 95% interval; `raters_per_word`; and the
        `raters_needed` for the wanted reliability, which is `more_raters` for each word.
    icc : pandas.DataFrame
        Indexed by norm and type: all six intraclass correlations, with their 95% intervals.
    understood : str
        How the export was read, in a line.
    paragraph : str
        The study's description, for a paper.

    Examples
    --------
    >>> import pandas as pd
    >>> from affectcore.ratings.aggregation import aggregate
    >>> wide = pd.DataFrame({"word": ["sun", "war"], "P1": [8, 1], "P2": [9, 2], "P3": [7, 3]})
    >>> aggregate(wide).raters["excluded"].tolist()
    [False, False, False]
    """

    _norms: Ratings
    raters: pd.DataFrame
    reliability: pd.DataFrame
    icc: pd.DataFrame
    understood: str
    wanted_reliability: float
    best_worst: bool = False
    screened: bool = field(default=True)

    def as_ratings(self) -> Ratings:
        """The norms as `fit` takes them."""
        return self._norms

    @cached_property
    def ratings(self) -> pd.DataFrame:
        norms = self._norms
        columns = {}
        for norm in norms.means:
            columns[f"{norm}"] = norms.means[norm]
            columns[f"{norm}_sd"] = norms.sds[norm]
            columns[f"{norm}_n"] = norms.counts[norm].fillna(0).astype(np.int64)
        table = pd.DataFrame(columns)
        table.attrs = remembering(norms).attrs
        return table

    def to_frame(self) -> pd.DataFrame:
        """`ratings` as the command saves it: each stated scale is in a column `NORM_scale`."""
        scales = self._norms.scales.items()
        return self.ratings.assign(
            **{f"{norm}_scale": f"{low:g} to {high:g}" for norm, (low, high) in scales}
        )

    def _task(self) -> str:
        norms, scales = list(self._norms.means), set(self._norms.scales.values())
        who = counted(len(self.raters), "participant") if len(self.raters) else "Participants"
        words = counted(len(self._norms.means), "word")
        if self.best_worst:
            return (
                f"{who} judged {words} in best-worst trials. A word scored 1 when chosen as best, "
                "-1 as worst and 0 otherwise, corrected for the other words in the trial by a "
                "maximum-difference model."
            )
        what = f" for {_listed(list(map(str, norms)))}" if len(norms) > 1 else ""
        ends = [f" on a scale from {low:g} to {high:g}" for low, high in scales]
        return f"{who} rated {words}{what}{ends[0] if len(ends) == 1 else ''}."

    def _exclusions(self) -> str:
        reasons = self.raters["reason"][self.raters["excluded"]]
        if reasons.empty:
            return "No participant was excluded." if len(self.raters) else ""
        kinds = Counter(reason.partition(" (")[0] for reason in reasons)
        parts = [f"{count:,} who {kind}" for kind, count in kinds.most_common()]
        method = (
            " Random and reversed answering were identified by regressing each participant's "
            "answers on the mean of the others."
        )
        return (
            f"We excluded {_listed(parts)}, leaving {len(self.raters) - len(reasons):,}."
            + method * any("random" in kind or "reversed" in kind for kind in kinds)
        )

    def _coefficients(self, norm: str) -> list[str]:
        row = self.reliability.loc[[norm]].iloc[0]
        case = 2 if self.icc["icc"].notna()[norm, "ICC2"] else 1
        named = {"split_half": "split-half reliability", "icc": f"ICC({case},k)"}
        return [f"{text} {_with_interval(row, n)}" for n, text in named.items() if row.notna()[n]]

    @property
    def paragraph(self) -> str:
        counts = self._norms.counts.stack().dropna().to_numpy()
        low, high = counts.min(), counts.max()
        spread = f" on average (range {low:,.0f} to {high:,.0f})" if high > low else ""
        mean = f"{counts.mean():,.1f}" if spread else f"{low:,.0f}"
        by = "participant" if mean == "1" else "participants"
        sentences = [
            f"A total of {self._task()}" if len(self.raters) else self._task(),
            self._exclusions(),
            f"Each word was {'judged' if self.best_worst else 'rated'} by {mean} {by}{spread}.",
        ]
        several = len(self.reliability) > 1
        for norm in self.reliability.index:
            if found := self._coefficients(norm):
                start = f"For {norm}, the" if several else "The"
                stated = [
                    part.replace("ity ", "ity was ").replace("k) ", "k) was ") for part in found
                ]
                sentences.append(f"{start} {', and the '.join(stated)}.")
        if self.reliability["split_half"].notna().any():
            sentences.append(
                "Split-half reliability is the mean correlation between random halves of each "
                "word's raters, with the Spearman-Brown correction."
            )
        return " ".join(filter(None, sentences))

    def _rater_lines(self) -> list[str]:
        suspects = self.raters[self.raters["suspect"] != ""]
        lines = []
        for excluded, verb in ((True, "Left out"), (False, "Kept, as asked,")):
            some = suspects[suspects["excluded"] == excluded]
            if len(some):
                lines.append(f"{verb} {len(some):,} of {counted(len(self.raters), 'rater')}:")
            if len(some) > _MOST_LISTED:
                for reason, group in some.groupby("suspect", sort=False):
                    lines.append(f"  {len(group):,} {reason}: {examples(group.index, 3)}")
                lines.append("  The table of raters (--raters FILE) lists them all.")
                continue
            for rater, row in some.iterrows():
                facts = [
                    f"r = {_decimal(row['r'])} with the others" * bool(row.notna()["r"]),
                    f"{row['same_answer']:.0%} the same" * ("same" in row["suspect"]),
                    f"{row['seconds']:.2g} s an answer" * ("fast" in row["suspect"]),
                ]
                lines.append(f"  {rater} {row['suspect']}: {', '.join(filter(None, facts))}")
        if lines or not len(self.raters):
            return lines
        if self.screened:
            return ["No rater was left out."]
        return ["No rater was left out; too few answers agree to tell who guessed."]

    def __repr__(self) -> str:
        lines = [self.understood, *self._rater_lines()]
        for norm, row in self.reliability.iterrows():
            found = "; ".join(self._coefficients(str(norm)))
            lines.append(f"{norm}: {found or 'reliability cannot be estimated'}.")
            if row.notna()["raters_needed"]:
                more = f"{row['more_raters']:,.0f} more than now" if row["more_raters"] else ""
                lines.append(
                    f"  A reliability of {_decimal(self.wanted_reliability)} takes "
                    f"{counted(row['raters_needed'], 'rater')} for each word, "
                    f"{more or 'which you have'}."
                )
        return "\n".join(lines)
