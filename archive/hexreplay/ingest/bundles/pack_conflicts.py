"""Keeps a bundle's game with its own pack, where the archive has another of the same name."""

import hashlib
import re
from typing import BinaryIO

from eventsourcing.persistence import StoredEvent
from msgspec.structs import replace

from hexreplay.packs import transfer
from hexreplay.packs.repository import TitleRepository
from hexreplay.store import games, records, streams
from hexreplay_engine.model.game import Header
from hexreplay_engine.problems import quoted
from hexreplay_engine.titledata.titles import OWN_PREFIX

LONGEST_STEM = 30


def import_renamed(
    titles: TitleRepository,
    pack: BinaryIO,
    offered: Header,
    stored: games.StoredGame,
    notes: list[str],
) -> list[StoredEvent]:
    """Import a pack, or a title of one's own, under a new name, and return the events that make the
    game use it. The same pack always gets the same name, so a repeat adds nothing."""
    pack.seek(0)
    mark = hashlib.sha256(pack.read()).hexdigest()[:6]
    is_title = offered.title.startswith(OWN_PREFIX)
    stem = offered.title.removeprefix(OWN_PREFIX) if is_title else offered.pack
    name = f"{stem[:LONGEST_STEM]} bundled {mark}"
    made = transfer.import_pack(titles, pack, name)
    change = games.GameChange(stored.game.id, stored)
    if is_title and made.title != stored.game.header.title:
        change.record(records.GameDescribed(replace(stored.game.header, title=made.title)))
    elif not is_title and made.name != stored.details.pack:
        change.record(records.DetailsEdited(replace(stored.details, pack=made.name), streams.now()))
    if change.events:
        notes.append(
            "This archive has a different pack of the same name, so the game's own was added as "
            f"{quoted(name)}."
        )
    return change.events


def uses_renamed_pack(header: Header) -> bool:
    """Whether a game's pack or title got its name from ``import_renamed``."""
    return any(re.search(r"bundled[ -][0-9a-f]{6}$", each) for each in (header.title, header.pack))
