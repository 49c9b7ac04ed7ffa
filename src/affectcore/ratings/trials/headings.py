"""Telling the word from the question in a wide table's headings."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile

from affectcore.ratings.trials import vocabulary

_FEWEST = 3  # Columns that make a block.
_MOST_TOKENS = 200
_TOKEN = re.compile(r"[\w'’-]+|.", re.DOTALL)
# Qualtrics's matrices and loops; Google Forms and LimeSurvey; quotes; questions; column names.
_SEPARATORS = [r" [-–—] ", r" ?\[([^\[\]]+)\]$", r'["“«]([^"“”«»]+)["”»]', r"[?:]\s+"]
_IN_NAMES = [r"_", r"\.", r":"]

Split = tuple[str, str]  # The question, and the item.


def _at(separator: str, texts: dict[int, str]) -> dict[int, Split]:
    """Among headings with equally many parts, the item is the part that varies most."""
    by_size: dict[int, dict[int, list[str]]] = defaultdict(dict)
    for at, text in texts.items():
        if len(parts := [part.strip() for part in re.split(separator, text)]) > 1:
            by_size[len(parts)][at] = parts
    found = {}
    for size, rows in by_size.items():
        varieties = [len({parts[place] for parts in rows.values()}) for place in range(size)]
        place = max(reversed(range(size)), key=varieties.__getitem__)
        for at, parts in rows.items():
            found[at] = " ".join(filter(None, parts[:place] + parts[place + 1 :])), parts[place]
    sizes = Counter(question for question, _ in found.values())
    return {at: split for at, split in found.items() if sizes[split[0]] >= _FEWEST and split[1]}


def _by_frames(texts: dict[int, str]) -> dict[int, Split]:
    """Questions that differ in one word, and then those with a phrase in its place."""
    sentences = {at: text for at, text in texts.items() if not vocabulary.is_wordlike(text)}
    frames = Counter(
        ("".join(parts[:place]), "".join(parts[place + 1 :]))
        for parts in map(_TOKEN.findall, sentences.values())
        for place in range(len(parts) * (len(parts) <= _MOST_TOKENS))
    )
    found: dict[int, Split] = {}
    for (start, end), count in frames.most_common():
        if count < _FEWEST or len(found) == len(sentences):
            break
        for at, text in sentences.items():
            if at not in found and text.startswith(start) and text[len(start) :].endswith(end):
                found[at] = f"{start}…{end}", text[len(start) : len(text) - len(end)]
    return found


def _without_frame(texts: list[str]) -> list[str]:
    """Without the wording that all share, as in "How pleasant is the word …?"."""

    def shared(rows: Iterable[Iterable[str]]) -> int:
        return len(list(takewhile(lambda each: len(set(each)) == 1, zip(*rows, strict=False))))

    split = list(map(_TOKEN.findall, texts))
    start = shared(split)
    end = shared(reversed(row[start:]) for row in split)
    frame = "".join(split[0][:start] + split[0][len(split[0]) - end :])
    words = ["".join(row[start : len(row) - end]).strip() for row in split]
    # The "to" of verbs, the "up" of phrases and a "(noun)" belong to the items.
    wording = len(frame.split()) > 2 or re.search(r'[?:"“«]', frame)
    return words if wording and 2 * sum(" " in word for word in words) < len(words) else texts


def split_headings(headings: Sequence[str]) -> list[Split]:
    """Each heading's question ("" if it has none) and item."""
    if 10 * sum(map(str.isalpha, headings)) > 9 * len(headings):
        return [("", heading) for heading in headings]
    texts = {at: " ".join(heading.split()) for at, heading in enumerate(headings)}
    found: dict[int, Split] = {}
    for separator in [*_SEPARATORS, *_IN_NAMES]:
        rest = {at: text for at, text in texts.items() if at not in found}
        splits = _at(separator, rest)
        # Among plain words, ice_cream and sour_cream are phrases.
        if separator in _SEPARATORS or 3 * len(splits) > 2 * len(rest):
            found |= splits
    found |= _by_frames({at: text for at, text in texts.items() if at not in found})

    blocks: dict[str, list[int]] = defaultdict(list)
    for at, (question, _) in found.items():
        blocks[question].append(at)
    for question, members in blocks.items():
        items = _without_frame([found[at][1] for at in members])
        found |= {at: (question, item) for at, item in zip(members, items, strict=True)}
    return [found.get(at, ("", text)) for at, text in texts.items()]
