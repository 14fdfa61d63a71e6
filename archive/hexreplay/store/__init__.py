"""The event log, the records in it, and the stored files."""
