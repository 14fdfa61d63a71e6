"""A bundle's zip file: its entries, and the text in which it holds a game's streams."""

import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

import msgspec
from eventsourcing.persistence import StoredEvent
from msgspec import Struct

from hexreplay.errors import ArchiveError
from hexreplay.store import encoding, games, records
from hexreplay.store.encoding import TOPIC_OF, StreamHead, head_after, is_next_event, topics_of
from hexreplay.store.event_log import EventLog
from hexreplay.vassal import container
from hexreplay_engine.limits import MEGABYTE, Limit
from hexreplay_engine.model.game import GameId
from hexreplay_engine.problems import UnreadableError, quoted

Streams: TypeAlias = Mapping[str, Sequence[StoredEvent]]

FORMAT = 1
MANIFEST = "hexreplay-bundle.json"
EVENTS = "events.txt"
MODULE = "module.vmod"
PACK = "pack.zip"

MANIFEST_SIZE = Limit(MEGABYTE, "1 MB for a bundle's manifest")
EVENTS_SIZE = Limit(512 * MEGABYTE, "512 MB for a bundle's events, unpacked")
LINES = Limit(2_000, "2,000 lines of play in a bundle")

ID = re.compile(r"[a-z0-9]{1,32}")
_TOPICS_OF = {
    "g": set(topics_of("game")),
    "l": set(topics_of("play", "line")),
    "n": set(topics_of("notes")),
    "s": {TOPIC_OF[records.SourceKept], TOPIC_OF[records.LogKept]},
}
_NEWER = "This bundle comes from a newer hexreplay. Upgrade to import it."


class _Versioned(Struct):
    format: int


class BundleManifest(_Versioned):
    game: GameId
    heads: dict[str, str]
    """The hash of each stream's last event."""


def damaged_error(cause: str) -> UnreadableError:
    return UnreadableError(f"This bundle is damaged: {cause}. Ask for it to be exported again.")


def game_stream_names(game: str) -> list[str]:
    """Return the names of a game's streams, besides those of its lines."""
    return [f"{kind}:{game}" for kind in "gns"]


def encode_manifest(game: GameId, streams: Streams) -> bytes:
    heads = {name: head_after(events[-1]).hash for name, events in streams.items()}
    return msgspec.json.format(msgspec.json.encode(BundleManifest(FORMAT, game, heads)))


def encode_events(streams: Streams) -> Iterator[bytes]:
    """Yield the lines of ``events.txt``: each event's stream, topic and state."""
    for name, events in streams.items():
        yield from (b"%s %s %s\n" % (name.encode(), e.topic.encode(), e.state) for e in events)


def read_manifest(packed: zipfile.ZipFile) -> BundleManifest:
    data = container.read_entry(packed, MANIFEST, MANIFEST_SIZE)
    try:
        if msgspec.json.decode(data, type=_Versioned).format > FORMAT:
            raise UnreadableError(_NEWER)
        manifest = msgspec.json.decode(data, type=BundleManifest)
    except (msgspec.MsgspecError, RecursionError, UnicodeError) as error:
        raise damaged_error(f"{MANIFEST} cannot be read") from error
    LINES.check(len(manifest.heads) - len(game_stream_names("")))
    if not ID.fullmatch(manifest.game):
        raise damaged_error("it does not name a game")
    for name in manifest.heads:
        is_line = name.startswith("l:") and ID.fullmatch(name[2:])
        if not is_line and name not in game_stream_names(manifest.game):
            raise damaged_error(f"{quoted(name)} is not a stream of its game")
    return manifest


def read_streams(packed: zipfile.ZipFile, manifest: BundleManifest) -> Streams:
    """Read the events, checking that each belongs in its stream and follows the one before."""
    if EVENTS not in packed.namelist():
        raise damaged_error(f"it has no {EVENTS}")
    EVENTS_SIZE.check(packed.getinfo(EVENTS).file_size)
    streams: dict[str, list[StoredEvent]] = {name: [] for name in manifest.heads}
    heads = {name: StreamHead(name) for name in streams}
    with container.reporting_damage(), packed.open(EVENTS) as file:
        for number, row in enumerate(file, 1):
            where = f"line {number} of {EVENTS}"
            *names, state = row.rstrip(b"\r\n").split(b" ", 2)
            name, topic, *_ = (*(each.decode(errors="replace") for each in names), "", "")
            if name not in streams:
                raise damaged_error(f"{where} is not of a stream that it lists")
            event = StoredEvent(name, heads[name].version + 1, topic, state)
            if not is_next_event(heads[name], event):
                raise damaged_error(f"{where} has been altered, or one before it is missing")
            if topic not in encoding.TOPICS and topic not in encoding.UPCASTS:
                raise UnreadableError(_NEWER)
            if topic not in _TOPICS_OF[name[0]] or not _decodes(event):
                raise damaged_error(f"{where} is not an event of its stream")
            streams[name].append(event)
            heads[name] = head_after(event)
    for name, head in heads.items():
        if not head.version or head.hash != manifest.heads[name]:
            raise damaged_error(f"the end of stream {name} is missing")
    return streams


def _decodes(event: StoredEvent) -> bool:
    try:
        encoding.decode(event)
    except (ArchiveError, RecursionError, UnicodeError):
        return False
    return True


def load_streams(log: EventLog, game_id: str) -> Streams:
    """Return all of a game's streams.

    They are read so that an edit made meanwhile cannot leave one stream speaking of what
    another lacks: the annotations first, and the lines last.
    """
    game, *others = game_stream_names(game_id)
    found = {name: log.stream(name) for name in (*others, game)}
    for _, record in map(encoding.decode, found[game]):
        if isinstance(record, records.LineOpened):
            name = games.line_stream(record.line)
            found[name] = log.stream(name)
    return {name: events for name, events in sorted(found.items()) if events}
