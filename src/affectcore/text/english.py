"""English negators, and what ends their reach. The lists are model-labelled."""

_AUXILIARIES = (
    "ai", "am", "are", "ca", "could", "dare", "did", "do", "does", "had", "has", "have", "is",
    "might", "must", "need", "ought", "sha", "should", "was", "were", "wo", "would",
)  # fmt: skip
_CONTRACTED = tuple(
    auxiliary + ending for auxiliary in _AUXILIARIES for ending in ("n't", "nt", "n't've")
)
NEGATORS = (
    *("not", "no", "never", "cannot", "neither", "nor", "none", "nothing", "nobody", "nowhere"),
    *("without", "hardly", "barely", "scarcely", "n't", *_CONTRACTED),
)

_CONJUNCTIONS = ("but", "however", "although", "though", "except", "whereas", "unless")
# Idioms that hold a negator and negate nothing after them.
_IDIOMS = (
    "not only", "not just", "not merely", "not least", "not to mention", "whether or not",
    "no doubt", "without doubt", "without a doubt", "without any doubt", "without question",
    "without fail", "no wonder", "no matter", "no less", "nothing short of", "nothing less than",
    "second to none", "none other than", "never been so", "never been more", "never felt so",
    "never felt more", "couldn't be more", "could not be more", "can't wait", "cant wait",
    "cannot wait", "couldn't wait", "can't stop", "cant stop", "cannot stop", "couldn't stop",
    "could not stop", "never felt such", "never known such", "never seen such", "never had such",
    "can't help but", "cannot help but", "couldn't help but", "could not help but",
)  # fmt: skip
# Only these cancel. In "not good, not tasty" or "don't want no trouble" the second repeats.
_DOUBLE_NEGATIONS = tuple(f"{first} not" for first in ("never", "cannot", "not", *_CONTRACTED))
CLOSERS = (*_CONJUNCTIONS, *_IDIOMS, *_DOUBLE_NEGATIONS)
