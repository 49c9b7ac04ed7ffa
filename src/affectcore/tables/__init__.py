"""Tables, word lists and text files, as people save them.

A format's reader turns a file into a `Grid` of text cells. `layout` finds the header and the data
in a grid, whatever its format, and a `Table` parses a column's numbers only when asked for them.
"""

from affectcore.tables.decoding import open_utf8
from affectcore.tables.reading import read_table
from affectcore.tables.table import Table
from affectcore.tables.word_lists import read_word_list
from affectcore.tables.writing import check_table_path, write_table

__all__ = [
    "Table",
    "check_table_path",
    "open_utf8",
    "read_table",
    "read_word_list",
    "write_table",
]
