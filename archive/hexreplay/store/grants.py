"""Who may see and change each game, article and pack. Each has a stream for it, apart from its
own, so that a bundle or a pack's file never carries it to another archive."""

from typing import NewType

from eventsourcing.persistence import StoredEvent

from hexreplay.store import packs, streams
from hexreplay.store.encoding import StreamHead, decode, head_after
from hexreplay.store.event_log import EventLog
from hexreplay.store.records import Grant, Granted

Resource = NewType("Resource", str)
"""The name of a thing's stream of grants."""


def game(game_id: str) -> Resource:
    return Resource(f"x:game:{game_id}")


def article(slug: str) -> Resource:
    return Resource(f"x:article:{slug}")


def pack(title: str, name: str) -> Resource:
    return Resource("x:pack:{}/{}".format(*packs.pack_key(title, name)))


def load(log: EventLog, thing: Resource) -> tuple[StreamHead, Grant]:
    last = log.last(thing)
    return (head_after(last), decode(last)[1].grant) if last else (StreamHead(thing), Grant())


def grant_events(head: StreamHead, grant: Grant, by: str) -> list[StoredEvent]:
    """Return the events that replace a grant."""
    return streams.encode_records(head, [Granted(grant, by, streams.now())])


def audience(grant: Grant) -> str:
    """Return a grant as the read models hold it: its visibility, then each account in it."""
    names = sorted({grant.owner, *grant.editors, *dict(grant.seats)} - {""})
    return ",".join((f"={grant.visibility}", *names, ""))
