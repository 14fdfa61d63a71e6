"""Reads turn records: spreadsheets, and VASSAL's chat window."""

from hexreplay.importers.headings import FIELDS
from hexreplay.importers.tables.chat_window import is_chat_window, read_chat_window
from hexreplay.importers.tables.reading import Columns, columns_of, read_table

__all__ = ["FIELDS", "Columns", "columns_of", "is_chat_window", "read_chat_window", "read_table"]
