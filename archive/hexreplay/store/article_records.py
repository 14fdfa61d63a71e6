"""What an article's stream holds."""

from hexreplay.store.records import Record

TOPICS: dict[str, type[Record]] = {}
