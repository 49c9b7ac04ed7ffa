"""The methods paragraph and its references: only what was really done, ready for a paper."""

import platform
import re
from collections.abc import Iterator
from importlib import metadata

import pandas as pd

from affectcore._runtime.version import __version__
from affectcore.estimators.methods import METHODS
from affectcore.features.glosses import Glosses
from affectcore.features.vectors import View
from affectcore.model.covariates import ELP
from affectcore.ratings import Ratings
from affectcore.validation.display import correlation, listed
from affectcore.validation.results import Evaluation, Fitting, Provenance, Validation
from affectcore.words.languages import language_name
from affectcore.words.lexical import LENGTH, LEXICON_SIZE, LOG_FREQUENCY, NEIGHBOURHOOD

# A work is listed if the paragraph holds its key.
_REFERENCES = {
    "Balota et al., 2007": (
        "Balota, D. A., Yap, M. J., Cortese, M. J., Hutchison, K. A., Kessler, B., Loftis, B., "
        "Neely, J. H., Nelson, D. L., Simpson, G. B., & Treiman, R. (2007). The English Lexicon "
        "Project. Behavior Research Methods, 39(3), 445–459."
    ),
    "Coltheart et al., 1977": (
        "Coltheart, M., Davelaar, E., Jonasson, J. T., & Besner, D. (1977). Access to the internal "
        "lexicon. In S. Dornic (Ed.), Attention and performance VI (pp. 535–555). Erlbaum."
    ),
    "Hollis et al., 2017": (
        "Hollis, G., Westbury, C., & Lefsrud, L. (2017). Extrapolating human judgments from "
        "skip-gram vector representations of word meaning. Quarterly Journal of Experimental "
        "Psychology, 70(8), 1603–1619."
    ),
    "Holm, 1979": (
        "Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian "
        "Journal of Statistics, 6(2), 65–70."
    ),
    "Miller, 1995": (
        "Miller, G. A. (1995). WordNet: A lexical database for English. Communications of the ACM, "
        "38(11), 39–41."
    ),
    "Rasmussen & Williams, 2006": (
        "Rasmussen, C. E., & Williams, C. K. I. (2006). Gaussian processes for machine learning. "
        "MIT Press."
    ),
    "Sedoc et al., 2017": (
        "Sedoc, J., Preoţiuc-Pietro, D., & Ungar, L. (2017). Predicting emotional word ratings "
        "using distributional representations and signed clustering. Proceedings of EACL, 564–571."
    ),
    "Speer, 2022": (
        "Speer, R. (2022). wordfreq (Version 3) [Computer software]. Zenodo. "
        "https://doi.org/10.5281/zenodo.7199437"
    ),
    "Steiger, 1980": (
        "Steiger, J. H. (1980). Tests for comparing elements of a correlation matrix. "
        "Psychological Bulletin, 87(2), 245–251."
    ),
    "Zou, 2007": (
        "Zou, G. Y. (2007). Toward using confidence intervals to compare correlations. "
        "Psychological Methods, 12(4), 399–413."
    ),
}


_DEPENDENT_TEST = (
    "Williams's t for dependent correlations (Steiger, 1980), with confidence intervals for the "
    "differences (Zou, 2007) and p-values adjusted over all {count} comparisons (Holm, 1979)"
)
_FISHER_TEST = "Fisher's z for independent samples, without adjustment for multiple comparisons"
_NAMED_DIFFERENCES = 3
_SOFTWARE = ("numpy", "scipy", "scikit-learn", "pandas", "wordfreq")


def _method(label: str, description: str) -> str:
    known = METHODS.get(label)
    cited = known and known.description == description and known.source
    return f"{description} ({cited})" if cited else description


def _cited(name: str, citation: str | None) -> str:
    """A published set that goes by a title also needs its authors."""
    found = re.match(r"([^,]+),([^(]*)\((\d{4})\)", citation or "")
    if found is None or found[3] in name:
        return name
    authors = re.findall(r"[^\s,&.]{2,}", found[2])
    others = " et al." if len(authors) > 1 else "".join(f" & {name}" for name in authors)
    return f"the {name} ({found[1]}{others}, {found[3]})"


def _view(view: View) -> str:
    """With all that it takes to get the same vectors again."""
    details = [f"{view.dimension:,} dimensions"]
    if view.location and view.location.startswith("hf:"):
        details.append(f"huggingface.co/{re.split('[@#]', view.location.removeprefix('hf:'))[0]}")
        details += re.findall("#(layers=[^#]*)", view.location) * isinstance(view, Glosses)
    if view.revision:
        details.append(f"revision {view.revision}")
    elif view.is_semantic:
        details.append(f"fingerprint {view.fingerprint}")
    details += ["Miller, 1995"] * (isinstance(view, Glosses) and view.table is None)
    return f"{view.name} ({'; '.join(details)})"


def _scales(ratings: Ratings) -> Iterator[str]:
    by_scale: dict[str, list[str]] = {}
    for norm, column in ratings.means.items():
        low, high = ratings.scales.get(str(norm), (column.min(), column.max()))
        kind = "the scale" if norm in ratings.scales else "the ratings' range"
        by_scale.setdefault(f"{kind} of {low:g} to {high:g}", []).append(str(norm))
    parts = [f"{scale} for {listed(norms)}" for scale, norms in by_scale.items()]
    yield f"Estimates were kept within {listed(parts)}."


def _estimation(fitting: Fitting, provenance: Provenance, norms: str) -> Iterator[str]:
    settings, ratings = fitting.settings, fitting.ratings
    language = f"{language_name(ratings.language)} " * bool(ratings.language)
    yield (
        f"Estimates of {norms} were learned from the ratings of {len(ratings.means):,} {language}"
        f"words in {_cited(ratings.name, ratings.citation)} by "
        f"{_method(fitting.label, fitting.description)}, on word "
        f"vectors from {listed(list(map(_view, fitting.views)))}."
    )
    if fitting.evidence:
        yield f"Further predictors were the per-word values {listed(fitting.evidence)}."
    if fitting.priors:
        priors = listed([_cited(*prior) for prior in fitting.priors.items()])
        yield f"As a prior, cross-fitted estimates learned from {priors} were further predictors."
    if settings.decontaminate:
        variables = listed([LOG_FREQUENCY, LENGTH, NEIGHBOURHOOD, *fitting.covariates])
        yield (
            "The estimates were adjusted linearly, on training words, to have the ratings' "
            f"correlations with {variables}."
        )
    if settings.match_spread:
        yield "The estimates were rescaled to the mean and SD of the training ratings."
    yield from _scales(ratings)
    if fitting.is_test_set:
        yield (
            f"The fit was tested on {provenance.human}, whose words were left out of training "
            f"(seed {settings.seed})."
        )
        return
    if provenance.estimated_words:
        yield f"The words estimated were {provenance.estimated_words}."
    yield (
        f"Unrated words were estimated from all the ratings, and each rated word without its own, "
        f"by {settings.folds}-fold cross-validation (seed {settings.seed}) in which the "
        "inflections, senses and spellings of a word, and words that share a vector, stayed in "
        "one fold."
    )
    if provenance.human != ratings.name:
        yield f"The estimates were compared with the ratings in {provenance.human}."
    if fitting.language_note:
        yield fitting.language_note


def _accuracy(result: Validation) -> Iterator[str]:
    if result.unmatched:
        lack = "a vector" if result.provenance.fitting else "an estimate"
        yield f"Rated words without {lack} (n = {len(result.unmatched):,}) were excluded."
    if result.provenance.rescaled:
        yield "The estimates were mapped linearly from their own scale to that of the ratings."
    yield "The estimates' correlation with the ratings was {}.".format(
        listed(
            [
                f"r = {correlation(row['r'])} for {norm} (95% CI {correlation(row['r_low'])} to "
                f"{correlation(row['r_high'])}, RMSE = {row['rmse']:.2f}, n = {row['n']:,.0f})"
                for norm, row in result.scores.iterrows()
            ]
        )
    )
    if "ceiling" in result.scores:
        yield (
            "The ratings' reliability was estimated as one minus the ratio of their mean squared "
            "standard error to their variance."
        )
    if "share" in result.agreement:
        yield (
            f"The share of attainable variance in {result.provenance.independent} is its squared "
            "correlation with the estimates over that with the ratings (Hollis et al., 2017)."
        )
    if not result.coverage.empty:
        level = f"{result.provenance.level:.0%}"
        shares = [f"{share:.1%} ({norm})" for norm, share in result.coverage["coverage"].items()]
        if result.provenance.is_calibration_set:
            yield f"Conformal intervals were sized to hold {level} of the held-out ratings."
        else:
            yield f"The {level} prediction intervals held {listed(shares)} of the ratings."


def _correlations(table: pd.DataFrame) -> str:
    return listed(
        [
            f"{' with '.join(names)} (estimates r = {correlation(estimate)}, ratings r = "
            f"{correlation(human)})"
            for names, estimate, human in zip(
                table.index, table["estimate"], table["human"], strict=True
            )
        ]
    )


def _contamination(result: Validation) -> Iterator[str]:
    table, provenance = result.contamination, result.provenance
    if table.empty:
        return
    test = _FISHER_TEST if provenance.test == "fisher" else _DEPENDENT_TEST
    yield (
        "To check for contamination (Hollis et al., 2017), the estimates' and the ratings' "
        f"correlations with {listed(list(table.index.unique('variable')))} were compared by "
        f"{test.format(count=len(table))}; {table['differs'].sum()} of {len(table)} differed at "
        "the 5% level."
    )
    largest = table.loc[table["difference"].abs().nlargest(_NAMED_DIFFERENCES).index]
    yield f"The largest differences were those of {_correlations(largest)}."
    if not (between := result.intercorrelations).empty:
        largest = between.loc[between["difference"].abs().nlargest(_NAMED_DIFFERENCES).index]
        yield f"Between two estimated norms, they were those of {_correlations(largest)}."
    if set(ELP.values()) <= set(table.index.unique("variable")):
        yield "ELP stands for the English Lexicon Project (Balota et al., 2007)."
    if provenance.built_in_covariates and LOG_FREQUENCY in table.index.unique("variable"):
        yield (
            f"Frequencies are wordfreq's for {language_name(provenance.language)} (Speer, 2022), "
            f"and neighbourhood size (Coltheart et al., 1977) was counted among its "
            f"most frequent words (at most {LEXICON_SIZE:,})."
        )


def _software() -> str:
    libraries = listed([f"{name} {metadata.version(name)}" for name in _SOFTWARE])
    python = f"Python {platform.python_version()}"
    return f"Analyses used affectcore {__version__} with {python}, {libraries}."


def methods_paragraph(result: Validation | Evaluation) -> tuple[str, list[str]]:
    """Describe what was done, for the methods section of a paper.

    Parameters
    ----------
    result : Validation or Evaluation

    Returns
    -------
    paragraph : str
    references : list of str

    Examples
    --------
    >>> import affectcore as ac
    >>> ratings = ac.read_ratings("glasgow", ["valence", "arousal"])[:150]
    >>> result = ac.validate(ac.fit(ratings, "spelling", method="knn"))
    >>> methods_paragraph(result)[0][:32]
    'Estimates of valence and arousal'
    """
    validation = result.validation() if isinstance(result, Evaluation) else result
    provenance, norms = validation.provenance, listed(list(validation.pairs))
    sentences = []
    if isinstance(result, Evaluation) and not result.differences.empty:
        methods = listed([_method(*method) for method in result.descriptions.items()])
        test = _DEPENDENT_TEST.format(count=len(result.differences))
        sentences.append(
            f"We compared {methods} on the same held-out words, using {test}. What follows "
            "describes the method with the highest mean correlation."
        )
    if provenance.fitting:
        sentences += _estimation(provenance.fitting, provenance, norms)
    else:
        sentences.append(
            f"Estimates of {norms} from {provenance.estimates} were compared with the human "
            f"ratings in {provenance.human}."
        )
    text = " ".join([*sentences, *_accuracy(validation), *_contamination(validation), _software()])
    cited = [reference for key, reference in _REFERENCES.items() if key in text]
    priors = provenance.fitting.priors.values() if provenance.fitting else []
    works = {*cited, *provenance.citations, *filter(None, priors)}
    return text, sorted(re.sub(r"(?<=\d)-(?=\d+\.$)", "–", work) for work in works)
