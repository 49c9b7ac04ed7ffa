"""The translations in a dictd dictionary, in the layouts that FreeDict uses."""

import gzip
import re
import zlib
from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase, digits
from unicodedata import normalize

from affectcore._runtime.errors import InputError
from affectcore.words.dictionary import are_known
from affectcore.words.tokens import divided

_DIGITS = {c: value for value, c in enumerate(ascii_uppercase + ascii_lowercase + digits + "+/")}
_INDEX_LINE = re.compile(r"([^\t]*)\t([A-Za-z0-9+/]+)\t([A-Za-z0-9+/]+)(?:\t.*)?\s*")
# Pronunciations, grammar, subject labels, cross-references and WikDict's link targets.
_NOTE = re.compile(r"(?<!\S)/[^/]+/(?![^\s,])|<[^<>]*>|\[[^\[\]]*\]|\{[^{}]*\}|\([^()]*\)|#\w+")
_REMARK = re.compile(r'\s+("|(see|Synonyms?|Antonyms?|Note):)')
# WikDict numbers the definitions that share a translation, at the end of the line before each.
_SUBSENSE = re.compile(r"\s\d+\.$")


def _number(text: str) -> int:
    return reduce(lambda total, digit: 64 * total + _DIGITS[digit], text, 0)


def _entries(path: Path) -> tuple[str, list[str]]:
    """The dictionary's description, and the text of its entries in the file's order."""
    stem = re.sub(r"\.(index|dict|dict\.dz)$", "", str(path))
    index, packed, plain = (Path(stem + suffix) for suffix in (".index", ".dict.dz", ".dict"))
    if not index.is_file() or not (packed.is_file() or plain.is_file()):
        raise InputError(
            f"Cannot read {path}: a dictd dictionary needs both {index.name} and {packed.name} "
            "in one folder."
        )
    try:
        data = gzip.decompress(packed.read_bytes()) if packed.is_file() else plain.read_bytes()
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot read the entries of {index}: {error}.") from error
    spans: dict[tuple[int, int], bool] = {}
    for number, line in enumerate(index.read_text("utf-8", "replace").split("\n"), start=1):
        if found := _INDEX_LINE.fullmatch(line):
            is_about = found[1].replace("-", "").startswith("00database")
            spans[_number(found[2]), _number(found[3])] = is_about
        elif line.strip():
            raise InputError(f"{index}, line {number}: this is not a line of a dictd index.")
    if max(map(sum, spans), default=0) > len(data):
        raise InputError(f"{index} names entries past the end of its dictionary, which is cut off.")
    texts = {(at, n): data[at : at + n].decode(errors="replace") for at, n in sorted(spans)}
    about = " ".join(text for span, text in texts.items() if spans[span])
    return about, [text for span, text in texts.items() if not spans[span]]


def _items(line: str) -> list[str]:
    """The comma-separated words of a line, without notes."""
    count = 1
    while count:  # Brackets nest.
        line, count = _NOTE.subn(" ", line)
    # NFKC spells out ligatures, such as the Dutch ĳ.
    parts = re.split("[,;]", normalize("NFKC", line).replace("‐", "-"))
    return [" ".join(part.split()) for part in parts if any(map(str.isalpha, part))]


def _translated(lines: list[str]) -> Iterator[str]:
    """The first line of each sense. Later ones hold definitions in the headword's language."""
    is_numbered = bool(lines) and lines[0].startswith("1.")
    sense, is_wanted, is_subsense = 1, not is_numbered, False
    for line in lines:
        if is_numbered and not is_subsense and line.startswith(f"{sense}."):
            line, sense, is_wanted = line.partition(".")[2], sense + 1, True
        line, is_subsense = _SUBSENSE.sub("", line), bool(_SUBSENSE.search(line))
        if is_wanted and not _REMARK.match(line) and (items := _items(line)):
            is_wanted = False
            yield from items


def _with_spaces(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Mends the older dictionaries into English, which have "bebored" for "be bored"."""
    from wordfreq import get_frequency_dict

    common = get_frequency_dict("en", "small")
    pieces = {w: f for w, f in common.items() if len(w) > 2 or f > 3e-4 or w == "ox"}
    runs = list({gloss for _, gloss in pairs if gloss.isalpha()})
    unknown = [run for run, known in zip(runs, are_known(runs, "en"), strict=True) if not known]
    spaced = {run: " ".join(divided(run, pieces)) for run in unknown}
    return [(word, spaced.get(gloss, gloss)) for word, gloss in pairs]


def translations(path: Path) -> list[tuple[str, str]]:
    """Every pair of a headword and one of its translations."""
    about, entries = _entries(path)
    pairs = []
    for entry in entries:
        head, *lines = entry.strip("\n").split("\n")
        glosses = list(_translated(lines))
        words = _items(head)
        # A comma parts other spellings only where each has its own pronunciation.
        words = words if "/," in head else [", ".join(words)]
        pairs += [(word, gloss) for word in words for gloss in glosses]
    is_into_english = re.search(r"-\s*English", about) and "WikDict" not in about
    # Elsewhere an unknown word is a rare one, and dividing it would spoil it.
    phrases = sum(" " in gloss for _, gloss in pairs)
    return _with_spaces(pairs) if is_into_english and phrases < 0.1 * len(pairs) else pairs
