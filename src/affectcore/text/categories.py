"""Dictionaries in LIWC's two formats, which put words into categories and rate nothing."""

import os
import re
from pathlib import Path

import numpy as np
import pandas as pd

from affectcore._runtime.errors import InputError
from affectcore._runtime.outputs import PathLike
from affectcore.io import read_table, read_text
from affectcore.io.names import distinct

#: A word's value in a category that holds it, so that a mean over all tokens is a percentage.
MEMBER = 100.0

_CATEGORY = re.compile(r"(\d+)[\s,]+(.+?)(?:\s*\(.*\))?")
_ENTRY = re.compile(r"(.+?)\s*\t\s*(.*)|(.+?)((?:[ ,]+\d+)+)")
# "like  (02 134)125/464": one category after certain words and, behind the slash, the usual one.
_CONDITION = re.compile(r"(?:\([^)]*\)|<[^>]*>)\d+/?")


def is_dictionary(source: object) -> bool:
    if not isinstance(source, str | os.PathLike):
        return False
    return not {".dic", ".dicx"}.isdisjoint(Path(str(source).lower()).suffixes)


def _members(path: PathLike) -> tuple[dict[int, str], dict[str, set[int]]]:
    """The categories between the two lines of `%`, and the entries after them."""
    names: dict[int, str] = {}
    members: dict[str, set[int]] = {}
    marks = 0
    for number, line in enumerate(map(str.strip, read_text(path).split("\n")), start=1):
        if line == "%":
            marks += 1
        elif not line or marks == 0:
            continue
        elif marks == 1 and (category := _CATEGORY.fullmatch(line)):
            names[int(category[1])] = category[2]
        elif marks > 1 and (entry := _ENTRY.fullmatch(line)):
            codes = _CONDITION.sub(" ", entry[2] or entry[4]).replace(",", " ").split()
            if unknown := [c for c in codes if not c.isdecimal() or int(c) not in names]:
                raise InputError(f"{path}, line {number}: no category is numbered {unknown[0]}.")
            members.setdefault(entry[1] or entry[3], set()).update(map(int, codes))
        else:
            wanted = "a number and a category" if marks == 1 else "a word and category numbers"
            raise InputError(f"{path}, line {number}: expected {wanted}, not {line[:60]!r}.")
    if not members:
        raise InputError(
            f"{path} is not a LIWC-style dictionary, which lists its categories between two "
            "lines of % and then its words."
        )
    return names, members


def read_dictionary(path: PathLike) -> pd.DataFrame:
    """A row for each entry and a column for each category, which holds `MEMBER` or 0."""
    if ".dicx" in Path(str(path).lower()).suffixes:  # A table with an X for each membership.
        table = read_table(path)
        cells = np.array([column.to_pylist() for column in table.columns], dtype=object).T
        # Without numbers below it, the first row may not have been taken as a header.
        header, cells = (table.names, cells) if any(table.names) else (list(cells[0]), cells[1:])
        words = pd.Index(cells[:, 0].tolist(), name="word")
        return pd.DataFrame(MEMBER * (cells[:, 1:] != ""), words, distinct(header[1:]))
    names, members = _members(path)
    rows = [[MEMBER * (code in codes) for code in names] for codes in members.values()]
    return pd.DataFrame(rows, pd.Index(list(members), name="word"), distinct(names.values()))
