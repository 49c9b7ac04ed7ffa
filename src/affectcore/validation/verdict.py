"""The verdict: what the tables come to, in plain words. docs/report.md states each threshold."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import pandas as pd

from affectcore.validation.covariates import BEHAVIOURAL, KINDS, LEXICAL, OTHER, SEMANTIC
from affectcore.validation.display import Finding, correlation, listed
from affectcore.words.lexical import LOG_FREQUENCY

if TYPE_CHECKING:
    from affectcore.validation.results import Evaluation, Validation

_ADEQUATE = 0.6
_GRADES = {0.8: "closely", _ADEQUATE: "moderately well", 0.0: "only loosely"}
#: With thousands of words, far smaller differences between correlations are reliable.
_SIZEABLE = 0.05
_SPREAD_TOLERANCE = 0.05
_COVERAGE_TOLERANCE = 0.02
_BAND_COVERAGE_TOLERANCE = 0.05
_NAMED_DIFFERENCES = 3
_FEW_WORDS = 100
_UNSURE = "Too few words to tell"

_VARIABLES = {
    LEXICAL: ("Lexical contamination", "the lexical variables"),
    BEHAVIOURAL: ("Behavioural measures", "the behavioural measures"),
    SEMANTIC: ("Semantic contamination", "the other norms"),
    OTHER: ("Other variables", "the other variables"),
}


def _rows(table: pd.DataFrame) -> list[Any]:
    return list(table.reset_index().itertuples())


def _span(values: pd.Series[float], form: str) -> str:
    low, high = format(values.min(), form), format(values.max(), form)
    return low if low == high else f"{low} to {high}"


def _relation(row: Any) -> str:
    if row.r_low > 0:
        grade = next(grade for least, grade in _GRADES.items() if round(row.r, 2) >= least)
        return f"follow the ratings {grade}"
    return "run against the ratings" if row.r_high < 0 else "show no reliable link to the ratings"


def _in_short(result: Validation, findings: list[Finding]) -> Finding:
    groups: dict[str, list[str]] = {}
    for row in _rows(result.scores.sort_values("r", ascending=False)):
        groups.setdefault(_relation(row), []).append(row.norm)
    clauses = [f"{relation} for {listed(norms)}" for relation, norms in groups.items()]
    cautions = [finding for finding in findings if finding.caution]
    topics = listed([each.topic.lower() for each in cautions if not each.text.startswith(_UNSURE)])
    advice = f"Take care over {topics}." if topics else "None of the checks calls for caution."
    if any(each.text.startswith(_UNSURE) for each in cautions):
        advice = (
            f"{advice * bool(topics)} There are too few words to rule out contamination.".strip()
        )
    return Finding("In short", f"The estimates {'; they '.join(clauses)}. {advice}")


def _accuracy(result: Validation) -> Finding:
    scores = result.scores
    words = "held-out words" if result.provenance.fitting else "words"
    each = listed(
        [
            f"{correlation(row.r, 2)} for {row.norm}"
            + f" (95% CI {correlation(row.r_low, 2)} to {correlation(row.r_high, 2)})"
            * (row.n <= _FEW_WORDS)
            for row in _rows(scores)
        ]
    )
    text = f"On {_span(scores['n'], ',')} {words}, r is {each}."
    if "ceiling" in scores:
        ceilings = scores["ceiling"].dropna()
        whole = len(ceilings) == len(scores)
        caps = [correlation(r, 2) + f" for {norm}" * (not whole) for norm, r in ceilings.items()]
        text += (
            f" As raters disagree, even a perfect estimate would reach only about {listed(caps)}."
        )
    weak = (scores["r"].round(2) < _ADEQUATE) | (scores["r_low"] <= 0)
    return Finding("Accuracy", text, bool(weak.any()))


def _scale(result: Validation) -> Iterator[Finding]:
    if apart := result.on_other_scales:
        yield Finding(
            "Scale",
            f"For {listed(apart)}, the estimates and the ratings seem to be on different scales. "
            "The correlations stand, but errors, spread and coverage mean little until both are "
            "on one scale.",
            caution=True,
        )


def _agreement(result: Validation) -> Iterator[Finding]:
    parts = []
    for row in _rows(result.agreement):
        share = getattr(row, "share", None)
        attained = "" if pd.isna(share) else f"; {share:.0%} of the attainable variance"
        parts.append(
            f"{row.norm} at r = {correlation(row.r, 2)} "
            f"(ratings {correlation(row.r_human, 2)}{attained})"
        )
    if parts:
        source = result.provenance.independent
        yield Finding("Independent norms", f"In {source}, the estimates predict {listed(parts)}.")


def _contamination(result: Validation, kind: str) -> Iterator[Finding]:
    kinds = set(result.contamination.get("kind", []))
    if kind not in kinds:
        # A variable of no known kind may well be lexical.
        if kind == LEXICAL and OTHER not in kinds:
            yield Finding(_VARIABLES[kind][0], "Not tested: no variable is a lexical one.", True)
        return
    table = result.contamination[result.contamination["kind"] == kind]
    topic, variables = _VARIABLES[kind]
    names = list(table.index.unique("variable"))
    if kind != SEMANTIC and len(names) <= 5:
        variables = listed(names)
    differing = table[table["differs"]].sort_values("difference", key=abs, ascending=False)
    if kind == LEXICAL and result.provenance.built_in_covariates and LOG_FREQUENCY not in names:
        yield Finding("Word frequency", "Not tested. Name the language, or pass covariates.", True)
    if differing.empty:
        bound = table[["difference_low", "difference_high"]].abs().to_numpy().max()
        unsure = bool(bound >= 2 * _SIZEABLE)
        text = (
            f"{_UNSURE if unsure else 'None found'}. Estimates and ratings do not "
            f"differ reliably in their correlations with {variables}. The data allow differences "
            f"of up to {correlation(bound, 2)}."
        )
        yield Finding(topic, text, unsure)
        return
    yield _differences(result, kind, differing, f"{len(table)} correlations with {variables}")


def _differences(result: Validation, kind: str, differing: pd.DataFrame, tested: str) -> Finding:
    large = differing[differing["difference"].abs() >= _SIZEABLE]
    # Pure noise moves every correlation toward zero, and that is no contamination.
    weakened = (large["estimate"] / large["human"]).between(0, 1)
    named = (differing if weakened.all() else large[~weakened])[:_NAMED_DIFFERENCES]
    parts = [
        f"{row.norm} with {row.variable} (estimates {correlation(row.estimate)}, "
        f"ratings {correlation(row.human)})"
        for row in _rows(named)
    ]
    size = "Possible" if weakened.all() else "Present"
    text = (
        f"{f'Slight (under {correlation(_SIZEABLE, 2)})' if large.empty else size}. "
        f"Estimates and ratings differ reliably in {len(differing)} of {tested}"
        f"{', notably' if len(differing) > len(named) else ':'} {listed(parts)}."
    )
    if not weakened.all():
        text += " Control for these variables, or their effects may pass for the norm's."
        if kind == LEXICAL and (fitting := result.provenance.fitting):
            if not result.provenance.built_in_covariates:
                text += " Or pass them to extend as --covariates."
            elif not fitting.settings.decontaminate:
                text += " Or fit again with --decontaminate."
    elif not large.empty:
        text += " The large differences are all weaker correlations, as random error also gives."
    return Finding(_VARIABLES[kind][0], text, not large.empty)


def _intercorrelations(result: Validation) -> Iterator[Finding]:
    if (table := result.intercorrelations).empty:
        return
    table = table.assign(excess=table["estimate"].abs() - table["human"].abs())
    parts = [
        f"{row.norm} with {row.other} (estimates {correlation(row.estimate, 2)}, ratings "
        f"{correlation(row.human, 2)})"
        for row in _rows(table[table["excess"] >= _SIZEABLE].nlargest(_NAMED_DIFFERENCES, "excess"))
    ]
    text = f"The estimates correlate with each other more than the ratings do: {listed(parts)}."
    text += " An unrated word has only estimates, so it is harder to vary one norm alone there."
    alike = "The estimates correlate with each other no more than the ratings do."
    caution = bool(table["excess"].max() >= 2 * _SIZEABLE)
    yield Finding("Correlations between norms", text if parts else alike, caution)


def _spread(result: Validation) -> Iterator[Finding]:
    spread = result.extremes["spread"].drop(result.on_other_scales)
    if spread.empty:
        return
    text = f"The estimates' SD is {_span(spread, '.0%')} of the ratings'."
    if narrow := list(spread.index[spread < 1 - _SPREAD_TOLERANCE]):
        which = "" if len(narrow) == len(result.pairs) else f" for {listed(narrow)}"
        text += f" A cut-off chosen for ratings will select too few extreme words{which}."
        text += " Do not stretch them to choose stimuli: that overstates the manipulation."
    elif (fitting := result.provenance.fitting) and fitting.settings.match_spread:
        text += " As they were stretched to it, extreme estimates overstate the ratings."
    yield Finding("Spread", text)


def _frequency(result: Validation) -> Iterator[Finding]:
    if result.by_frequency.empty:
        return
    comparable = result.by_frequency.drop(result.on_other_scales, level="norm", errors="ignore")
    by_norm = comparable.groupby("norm", sort=False)
    rare, common = by_norm.first()[by_norm.size() > 1], by_norm.last()[by_norm.size() > 1]
    if rare.empty:
        return
    ratio = rare["rmse"] / common["rmse"].clip(lower=1e-12)
    worse = ratio[rare["rmse_low"] > common["rmse_high"]]
    if worse.empty:
        yield Finding("Rare words", "Errors are not clearly larger for the rarest rated words.")
    else:
        parts = listed([f"{norm} (by {excess - 1:.0%})" for norm, excess in worse.items()])
        text = f"Errors are larger for the rarest words than for the most frequent in {parts}."
        yield Finding("Rare words", text, bool(worse.max() > 1.25))


def _coverage(result: Validation) -> Iterator[Finding]:
    table, level = result.coverage, result.provenance.level
    if table.empty:
        return
    text = f"The {level:.0%} intervals hold {_span(table['coverage'], '.0%')} of the ratings"
    off = (table["coverage"] - level).abs() > _COVERAGE_TOLERANCE
    narrow = list(table.index[off & (table["coverage_high"] < level)])
    wide = list(table.index[off & (table["coverage_low"] > level)])
    faults = [f"too narrow for {listed(narrow)}"] * bool(narrow)
    faults += [f"wider than they need be for {listed(wide)}"] * bool(wide)
    if faults:
        text += f": they are {listed(faults)}."
    elif result.provenance.is_calibration_set:
        text += ". They were sized on these very ratings, so that is no test of them."
    else:
        text += ", which chance can explain." if off.any() else ", in line with their level."
    bands = pd.concat([result.calibration, result.by_frequency])
    short = bands[bands["coverage_high"] < level - _BAND_COVERAGE_TOLERANCE]
    if not narrow and not short.empty:
        worst = _rows(short.sort_values("coverage"))[0]
        text += f" In one band of words, those for {worst.norm} hold only {worst.coverage:.0%}."
    yield Finding("Intervals", text, bool(narrow) or not short.empty)


def _limits(result: Validation) -> Finding:
    text = "The figures hold for words like the rated ones; names and rarer words may fare worse."
    if count := len(result.unmatched):
        text += f" {count:,} rated {'word has' if count == 1 else 'words have'} no estimate."
    fitting = result.provenance.fitting
    if fitting and fitting.language_note:
        text = f"{fitting.language_note} Validate those against ratings in that language. {text}"
        return Finding("Language and limits", text, caution=True)
    if not fitting and result.provenance.from_extend:
        text += " If the table is as extend wrote it, its estimates are held-out ones."
        if result.scores["n"].min() <= _FEW_WORDS:
            text += " With so few ratings, holding out lowers r: extend's own report allows for it."
    elif not fitting:
        text += (
            " If these ratings were used in making the estimates, or in training a model that made "
            "them, the accuracy shown is too high."
        )
    return Finding("Limits", text)


def on_validation(result: Validation) -> list[Finding]:
    findings = [
        _accuracy(result),
        *_scale(result),
        *_agreement(result),
        *(finding for kind in KINDS for finding in _contamination(result, kind)),
        *_intercorrelations(result),
        *_spread(result),
        *_frequency(result),
        *_coverage(result),
        _limits(result),
    ]
    return [_in_short(result, findings), *findings]


def _ranking(norm: str, scores: pd.DataFrame, differences: pd.DataFrame) -> Finding:
    best, *others = _rows(scores.sort_values("r", ascending=False, kind="stable"))
    text = f"r = {correlation(best.r)} and RMSE = {best.rmse:.3f}"
    if not others:
        return Finding(norm, f"{best.method} reaches {text}.")
    unsure = {(row.method, row.against) for row in _rows(differences) if not row.differs}
    tied = [
        row.method
        for row in others
        if {(best.method, row.method), (row.method, best.method)} & unsure
    ]
    text = f"{best.method} scores highest, with {text}"
    if tied:
        return Finding(norm, f"{text}, but is not reliably ahead of {listed(tied)}.")
    lead = correlation(best.r - others[0].r)
    rest = " and of the rest by more" * (len(others) > 1)
    return Finding(norm, f"{text}, reliably ahead of {others[0].method} by {lead} in r{rest}.")


def on_evaluation(result: Evaluation) -> list[Finding]:
    differences = result.differences
    return [
        _ranking(str(norm), scores, differences if differences.empty else differences.loc[[norm]])
        for norm, scores in result.scores.groupby("norm", sort=False)
    ] + [Finding("Language", result.language_note, caution=True)] * bool(result.language_note)
