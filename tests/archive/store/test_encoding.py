"""The stored form of an event, and how an older one is read."""

import msgspec
import pytest
from hypothesis import given

from hexreplay.errors import ArchiveError
from hexreplay.store import encoding, games, records
from hexreplay.store import encoding as stored_format
from hexreplay_engine.model import events as ev
from tests.strategies import BY_KIND, events
from tests.support import OPENING


def test_every_kind_of_event_has_a_topic_and_a_property_test():
    kinds = set(ev.Event.__subclasses__())
    assert kinds == set(BY_KIND)
    assert kinds | set(records.Record.__subclasses__()) == set(stored_format.TOPICS.values())


@given(events)
def test_any_event_is_stored_and_read_back_unchanged(event):
    head = stored_format.StreamHead("l:test", 4, "ab" * 16)
    stored = stored_format.encode(head, event, 7)
    assert stored_format.decode(stored) == (7, event)
    assert stored_format.is_next_event(head, stored)
    assert not stored_format.is_next_event(head._replace(hash="cd" * 16), stored)


class Remarked(msgspec.Struct):
    """As a comment might have been stored, two versions before today's."""

    words: list[str]


def test_an_old_event_is_upcast_through_every_version_and_stays_as_written(
    cli, archive, monkeypatch
):
    game = cli.store(OPENING)
    stored = archive.stored(game)
    monkeypatch.setitem(stored_format.TOPIC_OF, Remarked, "play.said.-1")
    old = stored_format.encode(stored.line_heads[stored.game.main], Remarked(["Long", "ago"]), 16)
    archive.log.append([old])
    with pytest.raises(ArchiveError, match="newer hexreplay"):
        games.load(archive.log, game)

    monkeypatch.setitem(encoding.UPCASTS, "play.said.-1", lambda f: {"line": " ".join(f["words"])})
    monkeypatch.setitem(encoding.UPCASTS, "play.said.0", lambda f: {"text": f["line"]})
    assert games.load(archive.log, game).game.steps()[16][-1] == ev.Said("Long ago")
    assert archive.log.last(old.originator_id).state == old.state
    assert cli.json("verify") == {"problems": []}
