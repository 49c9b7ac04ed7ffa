"""Where the paragraphs and sentences of a text end."""

import re
from collections.abc import Iterator

from affectcore.text.characters import alphabet

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\u2029")
_CLOSING = "\"'’”»«“)\\]」』*_"
_END = re.compile(
    rf"(?<![.!?…])(?P<stop>[.!?…؟।]++)(?P<closing>[{_CLOSING}]*+)\s++|[。！？]++[」』”）]*+\s*+"
)
_LAST_WORD = re.compile(r"[\w.]*$")
# Model-labelled, from English, German, Dutch, Spanish and French. Most come before a name.
_ABBREVIATIONS = frozenset(
    "mr mrs ms dr prof st sr sra jr vs mt gen col lt sgt capt rev gov sen rep hon fig vol pp cf "  # noqa: SIM905
    "ca approx inc ltd corp dept nr hr fr bzw vgl ggf usw dhr mevr bijv mme mlle".split()
)


def paragraphs_of(text: str) -> list[str]:
    """The runs of lines between blank ones, each as one line and without HTML."""
    parts = _BLANK_LINE.split(alphabet().without_html(text))
    return list(filter(None, (" ".join(part.split()) for part in parts)))


def _ends_sentence(end: re.Match[str]) -> bool:
    stop, following = end["stop"], end.string[end.end() : end.end() + 1]
    if stop is None:
        return True
    if following in ".!?…":  # The dots of ". . ." belong together.
        return False
    if following.islower() and (end["closing"] or stop.endswith(("..", "…"))):
        return False  # As in: "Oh dear!" said Alice.
    if stop != "." or end["closing"]:
        return True
    before = _LAST_WORD.findall(end.string[max(end.start() - 12, 0) : end.start()])[0]
    is_initial = len(letter := before.rpartition(".")[2]) == 1 and letter.isalpha()
    if is_initial and (letter != before or (letter.isupper() and letter != "I")):
        return False  # e.g., U.S. and J. Smith
    return before.lower() not in _ABBREVIATIONS and not (before == "etc" and following.islower())


def _sentences(paragraph: str) -> Iterator[str]:
    start = 0
    for end in filter(_ends_sentence, _END.finditer(paragraph)):
        yield paragraph[start : end.end()].rstrip()
        start = end.end()
    if start < len(paragraph):
        yield paragraph[start:]


def sentences_of(text: str) -> list[str]:
    """The sentences of each paragraph, by their punctuation."""
    return [sentence for part in paragraphs_of(text) for sentence in _sentences(part)]
