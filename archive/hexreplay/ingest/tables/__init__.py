"""Reads turn records: spreadsheets, and VASSAL's chat window."""

from hexreplay.ingest.table_headings import FIELDS
from hexreplay.ingest.tables.chat_window import is_chat_window, read_chat_window
from hexreplay.ingest.tables.reader import Columns, columns_of, read_table

__all__ = ["FIELDS", "Columns", "columns_of", "is_chat_window", "read_chat_window", "read_table"]
