"""Words: which are the same, their language, their kinds and their lexical variables."""
