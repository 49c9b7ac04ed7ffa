"""The default encoders. Each is pinned to a commit, so that every user gets the same vectors."""

_ENGLISH = "hf:sentence-transformers/all-mpnet-base-v2@e8c3b32edf5434bc2275fc9bab85f82640a19130"
_MULTILINGUAL = (
    "hf:sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
    "@4328cf26390c98c5e3c738b4460a05b95f4911f5"
)

# Inner layers tell more about a single word than the output does, and cost less.
ENGLISH = f"{_ENGLISH}#layers=2-6"
MULTILINGUAL = f"{_MULTILINGUAL}#layers=4-11"
SENTENCES = f"{_ENGLISH}#layers=4-12"
DEFINITIONS = f"{_ENGLISH}#layers=12"
