"""What tells that two typed logs are one game."""

import hashlib

import msgspec

from hexreplay_engine.notation.merger import comparable_events
from hexreplay_engine.notation.reader import ReadResult


def fingerprint(reading: ReadResult) -> str:
    """Return a hash of a game's header and orders, however its log writes them."""
    header = reading.header
    about = (header.title, header.scenario, header.map, header.pack, *sorted(header.options))
    who = (header.name, header.players, header.date)
    digest = hashlib.sha256(msgspec.json.encode((about, who)).decode().casefold().encode())
    for step in map(comparable_events, reading.steps):
        digest.update(msgspec.json.encode([(type(event).__name__, event) for event in step]))
    return digest.hexdigest()[:32]
