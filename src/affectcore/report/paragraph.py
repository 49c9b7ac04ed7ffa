"""The methods paragraph and its references: only what was really done, ready for a paper."""

import platform
from collections.abc import Iterator
from importlib import metadata

from affectcore.model.covariates import ELP
from affectcore.model.methods import METHODS
from affectcore.validation.display import correlation, listed
from affectcore.validation.results import Evaluation, Fitting, Provenance, Validation
from affectcore.words.lexical import LENGTH, LEXICON_SIZE, LOG_FREQUENCY, NEIGHBOURHOOD

# A work is listed if the paragraph holds its key.
_REFERENCES = {
    "Balota et al., 2007": (
        "Balota, D. A., et al. (2007). The English Lexicon Project. Behavior Research Methods, "
        "39(3), 445–459."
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
    "Rasmussen & Williams, 2006": (
        "Rasmussen, C. E., & Williams, C. K. I. (2006). Gaussian processes for machine learning. "
        "MIT Press."
    ),
    "Sedoc et al., 2017": (
        "Sedoc, J., Preoţiuc-Pietro, D., & Ungar, L. (2017). Predicting emotional word ratings "
        "using distributional representations and signed clustering. Proceedings of EACL, 564–571."
    ),
    "Speer, 2022": "Speer, R. (2022). wordfreq (Version 3) [Computer software]. Zenodo.",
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
_SOFTWARE = ("affectcore", "numpy", "scipy", "scikit-learn", "pandas", "wordfreq")


def _method(label: str, description: str) -> str:
    known = METHODS.get(label)
    cited = known and known.description == description and known.source
    return f"{description} ({cited})" if cited else description


def _estimation(fitting: Fitting, provenance: Provenance, norms: str) -> Iterator[str]:
    inputs = fitting.inputs
    vectors = listed([f"{name} ({dimension:,} dimensions)" for name, dimension in inputs.vectors])
    yield (
        f"Estimates of {norms} were learned from the ratings in {fitting.ratings} by "
        f"{_method(fitting.method, fitting.description)}, on word vectors from {vectors}."
    )
    if inputs.evidence:
        yield f"Further predictors were the per-word values {listed(inputs.evidence)}."
    if inputs.priors:
        yield f"Estimates learned from {listed(inputs.priors)} served as further predictors."
    if fitting.decontaminated:
        variables = listed([LOG_FREQUENCY, LENGTH, NEIGHBOURHOOD, *fitting.covariates])
        yield (
            "The estimates were adjusted linearly, on training words, to have the ratings' "
            f"correlations with {variables}."
        )
    if fitting.spread_matched:
        yield "The estimates were rescaled to the mean and SD of the training ratings."
    if fitting.folds is None:
        yield (
            f"The fit was tested on {provenance.human}, whose words were left out of training "
            f"(seed {fitting.seed})."
        )
        return
    yield (
        f"Each rated word was estimated without its own rating, by {fitting.folds}-fold "
        f"cross-validation (seed {fitting.seed}) in which words that share a vector or differ only "
        "by case stayed in one fold."
    )
    if provenance.human != fitting.ratings:
        yield f"The estimates were compared with the ratings in {provenance.human}."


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
        conformal = ", calibrated on held-out residuals," * bool(result.provenance.fitting)
        shares = [f"{share:.1%} ({norm})" for norm, share in result.coverage["coverage"].items()]
        yield (
            f"The {result.provenance.level:.0%} prediction intervals{conformal} held "
            f"{listed(shares)} of the ratings."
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
    if set(ELP.values()) <= set(table.index.unique("variable")):
        yield "ELP stands for the English Lexicon Project (Balota et al., 2007)."
    if provenance.built_in_covariates and LOG_FREQUENCY in table.index.unique("variable"):
        yield (
            f"Frequencies are wordfreq's for the language “{provenance.language}” (Speer, 2022), "
            f"and neighbourhood size (Coltheart et al., 1977) was counted among its "
            f"most frequent words (at most {LEXICON_SIZE:,})."
        )


def _software() -> str:
    def versioned(name: str) -> str:
        try:
            return f"{name} {metadata.version(name)}"
        except metadata.PackageNotFoundError:  # Run from a source tree.
            return name

    ours, *libraries = map(versioned, _SOFTWARE)
    return f"Analyses used {ours} with Python {platform.python_version()}, {listed(libraries)}."


def methods_paragraph(result: Validation | Evaluation) -> tuple[str, list[str]]:
    """The paragraph, and the references that go with it."""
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
    return text, sorted({*cited, *provenance.citations})
