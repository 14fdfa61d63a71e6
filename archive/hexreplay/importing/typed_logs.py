"""Stores one typed log: as a new game, as a repeat, or as more of a stored game."""

import hashlib

import msgspec

from hexreplay.archive import Archive
from hexreplay.importers.gathering import Upload
from hexreplay.importers.text import read_typed
from hexreplay.importing.outcome import Imported, Outcome
from hexreplay.store import games, records
from hexreplay_engine import events as ev
from hexreplay_engine.game import GameId
from hexreplay_engine.notation.reader import Reading


def fingerprint(reading: Reading) -> str:
    """Equal for two logs of the same game with the same orders, however they are written."""
    header = reading.header
    about = (header.title, header.scenario, header.map, header.pack)
    who = (header.name, header.players, header.date)
    digest = hashlib.sha256(msgspec.json.encode((about, who)).decode().casefold().encode())
    for step in map(ev.stated, reading.steps):
        digest.update(msgspec.json.encode([(type(event).__name__, event) for event in step]))
    return digest.hexdigest()[:32]


def _so_far(stored: games.StoredGame) -> Reading:
    return Reading(stored.game.header, stored.game.steps())


def store(archive: Archive, log: Upload, into: str | None, outcome: Outcome) -> None:
    stored = archive.stored(into) if into else None
    reading, digest = read_typed(log, archive.library, _so_far(stored) if stored else None)
    if not stored and not reading.problems:
        known = archive.catalogue.game_with(fingerprint(reading))
        if stored := archive.stored(known) if known else None:
            # A repeat adds no step, but it may bring new comments.
            again, _ = read_typed(log, archive.library, _so_far(stored))
            steps = stored.game.steps() if again.problems else again.steps
            reading = Reading(stored.game.header, steps)
    if stored and any(digest == earlier.digest for earlier in stored.imports):
        reading = _so_far(stored)
    if reading.problems:
        outcome.problems += reading.problems
        return

    whole = fingerprint(reading)
    game_id = stored.game.id if stored else GameId(games.short_id(whole))
    change = games.Change(game_id, stored)
    if not stored or reading.header != stored.game.header:
        change.record(records.GameDescribed(reading.header))
    change.make_main(reading.steps)
    if change.events:
        change.close(log.label, digest, whole)
        archive.log.append(change.events)
    before = len(stored.game.steps()) if stored else 1
    outcome.games.append(Imported(game_id, len(reading.steps) - 1, len(reading.steps) - before))
