"""What people have in hand when they think that they have a table or vectors."""

import re

_MISTAKES = {
    rb"version https://git-lfs": "a Git LFS pointer. Fetch the file with `git lfs pull`",
    # The lookahead spares a vector file whose first word is a tag.
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|head|\?xml)[ >](?!\s*[-\d])": (
        "an HTML page or XML, probably saved in place of the download. Download the file again"
    ),
    rb"\x80[\x02-\x05]": (
        "a Python pickle, which could run code when opened. If you trust it, load it with the "
        "library that saved it, such as gensim or pandas, and pass the object"
    ),
    rb"\x93NUMPY": "a NumPy array, which has no words. For vectors, use Vectors(words, matrix)",
    rb"(?s).{257}ustar(  )?\0": "a tar archive. Unpack it first",
    rb"7z\xbc\xaf|Rar!\x1a": "a 7z or RAR archive. Unpack it first",
    rb"%PDF-": "a PDF document. Save its table as CSV",
    rb"\{\\rtf": "a rich-text document. Save it as plain text",
    rb"\$FL[23]@": "an SPSS file. Export it as CSV",
    rb"RD[AX][23]\n|X\n\0\0": "an R data file. Export it as CSV",
}


def mistake(head: bytes) -> str | None:
    """If a file that begins so is of a kind that nothing here reads: what it is, and the remedy."""
    return next((f"it is {what}." for m, what in _MISTAKES.items() if re.match(m, head)), None)
