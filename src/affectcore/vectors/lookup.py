"""Which entry of a vocabulary lends its vector to an asked word."""

from unicodedata import normalize

from affectcore.words.spelling import fold


def match(words: list[str], entries: dict[str, int]) -> tuple[list[int], list[str]]:
    """The row of each word that no entry spells exactly, or -1, and the way in which it matched.

    Where several entries differ only by case, the lower-case one wins, and then the earliest.
    """
    composed: dict[str, int] = {}
    folded: dict[str, tuple[str, int]] = {}
    for entry, row in entries.items():
        composed.setdefault(normalize("NFC", entry), row)
        key = fold(entry)
        if key not in folded or (entry.islower() and not folded[key][0].islower()):
            folded[key] = entry, row

    def best(word: str) -> tuple[int, str]:
        if word in composed:
            return composed[word], "exact"
        if (joined := word.replace(" ", "_")) in composed:
            return composed[joined], "phrase"
        if (key := fold(word)) not in folded:
            return -1, "subword"
        entry, row = folded[key]
        return row, "case" if entry.count(" ") == word.count(" ") else "phrase"

    found = [best(normalize("NFC", word)) for word in words]
    return [row for row, _ in found], [way for _, way in found]
