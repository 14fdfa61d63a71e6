"""Works out what a bundle adds to an archive's own copies of its game and its pack."""

import hashlib
import re
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any, BinaryIO

from eventsourcing.persistence import StoredEvent
from msgspec.structs import replace

from hexreplay.packs import transfer
from hexreplay.packs.repository import TitleRepository
from hexreplay.store import records
from hexreplay.store.bundle_format import Streams
from hexreplay.store.encoding import decode, head_after
from hexreplay.store.games import GameChange, StoredGame
from hexreplay.store.records import FindingAccepted, NoteRemoved, NoteWritten
from hexreplay.store.streams import encode_records, now
from hexreplay_engine.model.game import Header
from hexreplay_engine.problems import UnreadableError, quoted
from hexreplay_engine.titledata.titles import OWN_PREFIX

LONGEST_STEM = 30


def new_events(ours: Streams, theirs: Streams) -> list[StoredEvent]:
    """Return the events that a bundle adds. Both copies may have grown, but not in one place."""
    return [e for name, events in theirs.items() for e in _added(name, ours.get(name, ()), events)]


def _added(
    name: str, ours: Sequence[StoredEvent], theirs: Sequence[StoredEvent]
) -> Sequence[StoredEvent]:
    shared = min(len(ours), len(theirs))
    if not shared or head_after(ours[shared - 1]) == head_after(theirs[shared - 1]):
        return theirs[shared:]
    if name.startswith("l:"):
        raise _diverged_error("the steps of a line")
    here, there = ([decode(event)[1] for event in events] for events in (ours, theirs))
    new = _lacking(here, there)
    changed_here = {subject for record in _lacking(there, here) if (subject := _subject(record))}
    for subject in filter(None, map(_subject, new)):
        if subject in changed_here:
            raise _diverged_error(subject[0])
    return encode_records(head_after(ours[-1]), new)


def _lacking(known: Sequence[Any], offered: Sequence[Any]) -> list[Any]:
    spare = Counter(map(repr, known))
    missing = []
    for record in offered:
        spare[key := repr(record)] -= 1
        missing += [record] if spare[key] < 0 else []
    return missing


def _subject(record: Any) -> tuple[str, Hashable] | None:
    """Return what a record has the last word on. None for one that only adds."""
    match record:
        case NoteWritten():
            return "the same note", record.note.id
        case NoteRemoved():
            return "the same note", record.id
        case FindingAccepted():
            return f"a finding under rule {record.rule}", record.step
        case records.LineLabelled():
            return "the name of a variation", record.line
        case records.LineOpened():
            return "the steps of a line", record.line
        case records.MainLineChosen() | records.LogsJoined() | records.StepCorrected():
            return "the main line", None
        case records.GameDescribed() | records.DetailsEdited() | records.WithdrawalSet():
            return "the game's details", type(record)
        case records.ModuleAttached() | records.SettingsChanged():
            return "the game's module or settings", type(record)
    return None


def _diverged_error(what: str) -> UnreadableError:
    return UnreadableError(
        f"This archive has its own copy of this game, and both copies have changed {what}. "
        "Nothing was imported. Import the bundle into another archive, or exchange the game as a "
        "text log, which adds its notes and variations to yours."
    )


def import_renamed_pack(
    titles: TitleRepository, pack: BinaryIO, offered: Header, stored: StoredGame, notes: list[str]
) -> list[StoredEvent]:
    """Import a pack, or a title of one's own, under a new name, and return the events that make the
    game use it. The same pack always gets the same name, so a repeat adds nothing."""
    pack.seek(0)
    mark = hashlib.sha256(pack.read()).hexdigest()[:6]
    is_title = offered.title.startswith(OWN_PREFIX)
    stem = offered.title.removeprefix(OWN_PREFIX) if is_title else offered.pack
    name = f"{stem[:LONGEST_STEM]} bundled {mark}"
    made = transfer.import_pack(titles, pack, name)
    change = GameChange(stored.game.id, stored)
    if is_title and made.title != stored.game.header.title:
        change.record(records.GameDescribed(replace(stored.game.header, title=made.title)))
    elif not is_title and made.name != stored.details.pack:
        change.record(records.DetailsEdited(replace(stored.details, pack=made.name), now()))
    if change.events:
        notes.append(
            "This archive has a different pack of the same name, so the game's own was added as "
            f"{quoted(name)}."
        )
    return change.events


def uses_renamed_pack(header: Header) -> bool:
    """Whether a game's pack or title got its name from ``import_renamed_pack``."""
    return any(re.search(r"bundled[ -][0-9a-f]{6}$", each) for each in (header.title, header.pack))
