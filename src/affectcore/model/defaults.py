"""The defaults that the functions and the commands share."""

METHOD = "gp"
VECTORS = "hf:Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_VECTORS = "hf:sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LANGUAGE = "en"
TOP_WORDS = 30_000
FOLDS = 10
LEVEL = 0.9
#: Stands among the vectors for the character n-gram view.
SPELLING = "spelling"
SUGGESTIONS = 250
