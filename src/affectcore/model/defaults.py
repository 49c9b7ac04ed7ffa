"""The defaults that the functions and the commands share."""

METHOD = "gp"
TOP_WORDS = 30_000
FOLDS = 10
LEVEL = 0.9
#: Stands among the priors for the embedded Glasgow Norms, where they suit.
PRIOR = "auto"
#: Stands among the vectors for the most accurate views that download by themselves.
BEST = "best"
SUGGESTIONS = 250
