"""What the stream of a game's source texts holds."""

from hexreplay.store.records import Record

TOPICS: dict[str, type[Record]] = {}
