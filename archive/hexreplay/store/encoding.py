"""The stored form of an event: a fixed topic, and JSON that is chained by hashes.

    {"hash":"…","prev":"…","step":12,"event":{…}}

``hash`` covers the stream, the version, the topic, and every byte from ``"prev"`` on.

Events stay stored as they were written. To change one in a way that a default cannot cover, give it
the next version of its topic in ``TOPICS``, and add the old topic to ``UPCASTS`` with a function
from its fields to the new ones.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import msgspec
from eventsourcing.persistence import StoredEvent

from hexreplay.errors import ArchiveError
from hexreplay.store import records
from hexreplay_engine.model import events as ev

UPCASTS: dict[str, Callable[[dict[str, Any]], dict[str, Any]]] = {}
"""No topic has been superseded yet."""

FORMAT_VERSION = 1

# A topic is never renamed or reused. A change that old events cannot follow gets a new version.
TOPICS: dict[str, type[ev.Event | records.Record]] = {
    "game.described.1": records.GameDescribed,
    "game.line-opened.1": records.LineOpened,
    "game.main-line-chosen.1": records.MainLineChosen,
    "game.module-attached.1": records.ModuleAttached,
    "game.settings-changed.1": records.SettingsChanged,
    "game.log-imported.1": records.LogImported,
    "game.details-edited.1": records.DetailsEdited,
    "game.withdrawal-set.1": records.WithdrawalSet,
    "game.logs-joined.1": records.LogsJoined,
    "play.placed.1": ev.Placed,
    "play.moved.1": ev.Moved,
    "play.stacked.1": ev.Stacked,
    "play.eliminated.1": ev.Eliminated,
    "play.flipped.1": ev.Flipped,
    "play.marked.1": ev.Marked,
    "play.concealed.1": ev.Concealed,
    "play.traits-changed.1": ev.TraitsChanged,
    "play.restated.1": ev.Restated,
    "play.faces-shown.1": ev.FacesShown,
    "play.terrain-stated.1": ev.TerrainStated,
    "play.ground-marked.1": ev.GroundMarked,
    "play.map-laid.1": ev.MapLaid,
    "play.track-set.1": ev.TrackSet,
    "play.phase-began.1": ev.PhaseBegan,
    "play.combat-declared.1": ev.CombatDeclared,
    "play.support-given.1": ev.SupportGiven,
    "play.rolled.1": ev.Rolled,
    "play.combat-resolved.1": ev.CombatResolved,
    "play.acted.1": ev.Acted,
    "play.points-awarded.1": ev.PointsAwarded,
    "play.said.1": ev.Said,
    "play.game-ended.1": ev.GameEnded,
    "line.begun.1": records.LineBegun,
    "game.variation-played.1": records.VariationPlayed,
    "game.step-corrected.1": records.StepCorrected,
    "game.line-labelled.1": records.LineLabelled,
    "notes.note-written.1": records.NoteWritten,
    "notes.note-removed.1": records.NoteRemoved,
    "notes.finding-accepted.1": records.FindingAccepted,
    "article.article-revised.1": records.ArticleRevised,
    "article.article-listed.1": records.ArticleListed,
    "packs.pack-edited.1": records.PackEdited,
    "packs.pack-removed.1": records.PackRemoved,
    "source.kept.1": records.SourceKept,
    "source.log-kept.1": records.LogKept,
    "source.thread-bound.1": records.ThreadBound,
    "access.granted.1": records.Granted,
    "accounts.account-opened.1": records.AccountOpened,
    "accounts.account-changed.1": records.AccountChanged,
    "accounts.invitation-made.1": records.InvitationMade,
    "accounts.token-issued.1": records.TokenIssued,
    "accounts.token-revoked.1": records.TokenRevoked,
    "accounts.signed-out.1": records.SignedOut,
}
TOPIC_OF = {shape: topic for topic, shape in TOPICS.items()}

_HASH_LENGTH = 32
_HASH_START = len(b'{"hash":"')
_BODY_START = _HASH_START + _HASH_LENGTH + len(b'",')
_DECODERS = {
    topic: msgspec.json.Decoder(msgspec.defstruct("Stored", [("step", int), ("event", shape)]))
    for topic, shape in TOPICS.items()
}


class StreamHead(NamedTuple):
    """The end of a stream: where the next event goes."""

    stream: str
    version: int = 0
    hash: str = ""


def topics_of(*families: str) -> list[str]:
    """Return the current and superseded topics of families such as ``game``."""
    return [topic for topic in (*TOPICS, *UPCASTS) if topic.partition(".")[0] in families]


def _digest(stream: str, version: int, topic: str, body: bytes) -> str:
    prefix = f"{stream} {version} {topic} ".encode()
    return hashlib.sha256(prefix + body).hexdigest()[:_HASH_LENGTH]


def encode_all(
    head: StreamHead, numbered: Iterable[tuple[int, ev.Event | records.Record]]
) -> Iterator[StoredEvent]:
    """Encode events, each with the number of its step, as the next of a stream."""
    stream, version, digest = head.stream, head.version, head.hash.encode()
    for step, event in numbered:
        topic, version = TOPIC_OF[type(event)], version + 1
        body = b'"prev":"%s","step":%d,"event":%s}' % (digest, step, msgspec.json.encode(event))
        digest = _digest(stream, version, topic, body).encode()
        yield StoredEvent(stream, version, topic, b'{"hash":"%s",%s' % (digest, body))


def encode(head: StreamHead, event: ev.Event | records.Record, step: int = 0) -> StoredEvent:
    return next(encode_all(head, [(step, event)]))


def head_after(stored: StoredEvent) -> StreamHead:
    digest = stored.state[_HASH_START : _HASH_START + _HASH_LENGTH].decode(errors="replace")
    return StreamHead(str(stored.originator_id), stored.originator_version, digest)


def is_next_event(head: StreamHead, stored: StoredEvent) -> bool:
    """Whether an event is unaltered, and is the one that was written next in its stream."""
    body = stored.state[_BODY_START:]
    digest = _digest(head.stream, head.version + 1, stored.topic, body)
    linked = body.startswith(b'"prev":"%s",' % head.hash.encode())
    return linked and head_after(stored).hash == digest


def decode(stored: StoredEvent) -> tuple[int, Any]:
    """Return the number of the event's step, and the event."""
    decoder = _DECODERS.get(stored.topic)
    if not decoder and stored.topic not in UPCASTS:
        raise ArchiveError(
            f"This game holds an event ({stored.topic}) from a newer hexreplay. Upgrade to open it."
        )
    try:
        envelope: Any = decoder.decode(stored.state) if decoder else _upcast(stored)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        where = f"Event {stored.originator_version} of {stored.originator_id}"
        raise ArchiveError(f"{where} is damaged. Restore the archive from a backup.") from error
    return envelope.step, envelope.event


def _upcast(stored: StoredEvent) -> Any:
    """Decode an event through every version between its topic and today's."""
    topic, envelope = stored.topic, msgspec.json.decode(stored.state)
    while topic in UPCASTS:
        name, _, version = topic.rpartition(".")
        topic, envelope["event"] = f"{name}.{int(version) + 1}", UPCASTS[topic](envelope["event"])
    return _DECODERS[topic].decode(msgspec.json.encode(envelope))
