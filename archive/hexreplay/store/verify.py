"""Walks the hash chains and the files, to find what has been altered or removed."""

import hashlib
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from hexreplay.errors import ArchiveError
from hexreplay.spool import read_chunks
from hexreplay.store import packs, records, stream_heads
from hexreplay.store.config import EVENTS_FILE
from hexreplay.store.encoding import TOPIC_OF, StreamHead, decode, head_after, is_next_event
from hexreplay.store.event_log import EventLog
from hexreplay.store.files import content_name
from hexreplay.store.games import RECORDS_WITH_HEAD, line_stream
from hexreplay_engine.problems import Problem


def find_damage(
    log: EventLog, folder: Path, written: Iterable[StreamHead] | None = None
) -> Iterator[Problem]:
    """Yield any damage to the database, each stream's first broken link, and each damaged file.

    ``written`` stands in for the folder's stream heads, which may run ahead of a copy of its log.
    """
    if integrity_error := log.database.integrity_error():
        yield Problem(EVENTS_FILE, None, f"The event log's database is damaged: {integrity_error}.")
    heads = stream_heads.read(folder) if written is None else written
    try:
        for message in _broken_chains(log, heads):
            yield Problem(EVENTS_FILE, None, message)
        yield from _damaged_files(log, folder)
    except ArchiveError:
        if not integrity_error:
            raise


def _records(log: EventLog, *shapes: type[records.Record]) -> Iterator[tuple[str, Any]]:
    for stored in log.events([TOPIC_OF[shape] for shape in shapes]):
        with suppress(ArchiveError):  # Its own chain reports it.
            yield str(stored.originator_id), decode(stored)[1]


def _expected_hashes(
    log: EventLog, written: Iterable[StreamHead]
) -> dict[str, dict[str, int | None]]:
    """For each stream, hashes that it must hold, each with its event's number if that is known."""
    hashes: dict[str, dict[str, int | None]] = defaultdict(dict)
    for _, record in _records(log, *RECORDS_WITH_HEAD):
        if record.head:
            hashes[line_stream(record.line)][record.head] = None
    for head in written:
        hashes[head.stream][head.hash] = head.version
    return hashes


def _broken_chains(log: EventLog, written: Iterable[StreamHead]) -> Iterator[str]:
    expected = _expected_hashes(log, written)
    heads: dict[str, StreamHead] = {}
    broken: set[str] = set()
    skipped = position = 0
    for stored in log.events():
        skipped = skipped or (position + 1 if stored.id != position + 1 else 0)
        position, stream = stored.id, str(stored.originator_id)
        head = heads.get(stream, StreamHead(stream))
        heads[stream] = head_after(stored)
        if stream in expected:
            expected[stream].pop(heads[stream].hash, None)
        if stream not in broken and not is_next_event(head, stored):
            broken.add(stream)
            damage = "is missing" if stored.originator_version > head.version + 1 else "was altered"
            yield f"Event {head.version + 1} of stream {stream} {damage}."
    for stream, hashes in expected.items():
        if hashes and stream not in broken:
            broken.add(stream)
            # Later events may have taken the places of those that were cut off.
            first = min(
                [heads.get(stream, StreamHead(stream)).version + 1, *filter(None, hashes.values())]
            )
            yield f"Event {first} of stream {stream} is missing."
    # With no head noted, only its place in the log can show the loss of a stream's last event.
    if skipped and not broken and log.database.has_dense_positions:
        yield f"The event at position {skipped} of the log is missing. It ended its stream."


def _damaged_files(log: EventLog, folder: Path) -> Iterator[Problem]:
    owners = {
        f"modules/{record.module}.zip": f"The module of game {stream.partition(':')[2]}"
        for stream, record in _records(log, records.ModuleAttached)
        if record.module
    }
    with suppress(ArchiveError):  # Its chain has reported it.
        for pack in packs.load(log)[1].values():
            for picture in sorted(pack.pictures):
                owners[f"files/{picture}"] = f"The scan of {pack.name or pack.title}"
    for name, owner in owners.items():
        if damage := _file_damage(folder / name):
            yield Problem(name, None, f"{owner}, {name}, {damage}.")


def _file_damage(path: Path) -> str:
    try:
        digest = _module_id(path) if path.suffix == ".zip" else content_name(path.read_bytes(), "")
    except FileNotFoundError:
        return "is missing"
    except (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error):
        return "was altered"
    return "" if digest == path.stem else "was altered"


def _module_id(path: Path) -> str:
    """Return ``Module.id`` of a stored module, from its bytes as they lie.

    Opening it as a module would scrub it again, and a later release may scrub more.
    """
    digest = hashlib.sha256()
    with zipfile.ZipFile(path) as packed:
        for name in sorted(packed.namelist()):  # The build file comes before images/.
            digest.update(name.encode() if "/" in name else b"")
            with packed.open(name) as entry:
                for chunk in read_chunks(entry):
                    digest.update(chunk)
    return digest.hexdigest()[:32]
