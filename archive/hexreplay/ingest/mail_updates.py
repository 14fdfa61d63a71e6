"""Compares a game's mail with the messages that are stored already."""

from typing import NamedTuple

from hexreplay.archive import Archive
from hexreplay.store import games, records, sources
from hexreplay_engine.notation.log_text import LogSection, LogText
from hexreplay_engine.notation.mail_combats import last_server_rolls


class ThreadComparison(NamedTuple):
    """How a game's mail differs from its stored messages."""

    seen: frozenset[str] = frozenset()
    afresh: LogText = ()
    """The whole thread, where its new messages cannot simply be added at the end."""


def compared(archive: Archive, stored: games.StoredGame, log_text: LogText) -> ThreadComparison:
    """Compare a game's mail with its stored messages."""
    messages = list(dict.fromkeys(each.message for each in log_text if each.message))
    if not messages:
        return ThreadComparison()
    kept: dict[str, list[LogSection]] = {}
    for source in sources.load(archive.log, stored.game.id):
        if not source.cut_short or not source.passages[0].message:
            kept.setdefault(source.passages[0].message, []).extend(source.passages)
    seen = frozenset(kept) - {""}
    is_new = [message not in seen for message in messages]
    # A message has turned up late, or rolls were stored before their attacks were carried out.
    late = is_new != sorted(is_new)
    rolled_ahead = any(is_new) and len(last_server_rolls(stored.game.steps())) > 1
    corrected = any(isinstance(each, records.StepCorrected) for each in stored.history)
    if corrected or not (kept and kept.keys() <= set(messages)) or not (late or rolled_ahead):
        return ThreadComparison(seen)
    # The stored copies hold whatever was mended on the Import page.
    fresh = {m: [each for each in log_text if each.message == m] for m in messages}
    return ThreadComparison(seen, tuple(each for m in messages for each in kept.get(m, fresh[m])))
