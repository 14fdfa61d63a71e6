"""Reads turn records: spreadsheets, and VASSAL's chat window."""
