"""Data that an archive's owners lay over a title."""

from pathlib import Path

from hexreplay.resources import library
from hexreplay.store.event_log import EventLog
from hexreplay_engine.data.library import Library


def library_of(log: EventLog, folder: Path) -> Library:
    return library()
