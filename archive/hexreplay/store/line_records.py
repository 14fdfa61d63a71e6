"""What users say of a game's lines, in the game's own stream."""

from hexreplay.store.records import Record

TOPICS: dict[str, type[Record]] = {}
