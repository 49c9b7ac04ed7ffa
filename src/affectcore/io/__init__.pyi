from .decoding import open_utf8 as open_utf8
from .decoding import read_text as read_text
from .reading import read_table as read_table
from .table import Table as Table
from .word_lists import read_word_list as read_word_list
from .writing import check_table_path as check_table_path
from .writing import write_table as write_table
