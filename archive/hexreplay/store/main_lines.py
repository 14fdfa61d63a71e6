"""Works out, from the order of the log, which line was a game's main one when a text was saved."""

from collections.abc import Iterator
from typing import Any

from hexreplay.store.encoding import TOPIC_OF, decode
from hexreplay.store.event_log import EventLog
from hexreplay.store.records import MainLineChosen, Record
from hexreplay_engine.model.game import LineId


def with_main_lines(
    log: EventLog, stream: str, kind: type[Record]
) -> Iterator[tuple[int, Any, dict[str, LineId]]]:
    """Yield a stream's records of one kind, each with its version and the main lines of its time.

    This reads through the whole log, so cache the answer.
    """
    mains: dict[str, LineId] = {}
    for event in log.events([TOPIC_OF[MainLineChosen], TOPIC_OF[kind]]):
        if event.topic == TOPIC_OF[MainLineChosen]:
            mains[str(event.originator_id).partition(":")[2]] = decode(event)[1].line
        elif event.originator_id == stream:
            yield event.originator_version, decode(event)[1], dict(mains)
