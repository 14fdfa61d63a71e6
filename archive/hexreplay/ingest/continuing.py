"""Finds the stored games that a log may continue, and the players of a game that came by mail."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from eventsourcing.persistence import StoredEvent
from msgspec.structs import replace

from hexreplay.archive import Archive
from hexreplay.projections.catalogue.types import GameFilter
from hexreplay.store import grants, sources
from hexreplay.store.games import StoredGame
from hexreplay.store.records import StepCorrected
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.game import GameId, Header
from hexreplay_engine.notation.lines import squashed
from hexreplay_engine.notation.log_text import LogSection, LogText
from hexreplay_engine.notation.mail_combats import last_server_rolls

if TYPE_CHECKING:
    from hexreplay_engine.notation.reader import ReadResult  # Slow to import.

_MOST_CANDIDATES = 50


def thread_bindings(archive: Archive, log_text: LogText, game: GameId) -> list[StoredEvent]:
    """Return the events by which this mail, and any answer to it, leads to a game."""
    messages = [section for section in log_text if section.message]
    dated = [(first.message, first.date) for first in messages[:1]]
    keys = dict.fromkeys([*dated, *((each.message, "") for each in messages)])
    sections = (LogSection("", (), message, date=date) for message, date in keys)
    return [event for each in sections for event in sources.thread_events(archive.log, each, game)]


def games_in_thread(archive: Archive, log_text: LogText) -> Iterator[GameId]:
    """Yield the games that hold a message of this mail, or one that it answers."""
    keys = [key for each in log_text for key in (*each.answers[::-1], each.message) if key]
    found = dict.fromkeys(
        sources.games_of_messages(archive.log, [LogSection("", (), k) for k in keys])
    )
    return (game for game in found if archive.may(grants.game(game), "edit"))


def compare_mail(
    archive: Archive, stored: StoredGame, log_text: LogText
) -> tuple[set[str], LogText]:
    """Return the messages that a game has already and, if its mail's new ones cannot simply be
    added at the end, the whole thread to read afresh."""
    given: dict[str, list[LogSection]] = {}
    for section in (each for each in log_text if each.message):
        given.setdefault(section.message, []).append(section)
    if not given:
        return set(), ()
    kept: dict[str, list[LogSection]] = {}
    for source in sources.load(archive.log, stored.game.id):
        if not source.cut_short or not source.passages[0].message:
            kept.setdefault(source.passages[0].message, []).extend(source.passages)
    seen = kept.keys() - {""}
    is_new = [message not in seen for message in given]
    # A message has turned up late, or rolls were stored before their attacks were carried out.
    late = is_new != sorted(is_new)
    rolled_ahead = any(is_new) and len(last_server_rolls(stored.game.steps())) > 1
    corrected = any(isinstance(each, StepCorrected) for each in stored.history)
    if corrected or not (kept and kept.keys() <= given.keys()) or not (late or rolled_ahead):
        return seen, ()
    # The stored copies hold whatever was mended on the Import page.
    return seen, tuple(chain.from_iterable((given | kept).values()))


def games_of_players(archive: Archive, header: Header) -> Iterator[GameId]:
    """Yield the latest games of a header's scenario that have its players on the same sides."""
    players = {side: squashed(name) for side, name in header.players}
    if not players or header.machine:
        return
    wanted = GameFilter(title=header.title, scenario=header.scenario, player=header.players[0][1])
    for entry in archive.catalogue.entries(wanted, _MOST_CANDIDATES):
        game = entry.summary
        same = {side: squashed(name) for side, name in game.players.items()} == players
        if same and game.module is None and archive.may(grants.game(game.id), "edit"):
            yield GameId(game.id)


def with_mail_details(reading: "ReadResult", log_text: LogText, sides: Sequence[str]) -> Header:
    """Return a game's header, with the players and the date that only its mail gives."""
    header = reading.header
    authors = {each.message: each.author for each in log_text if each.message}
    if not authors or header.machine:
        return header
    moves: Counter[tuple[str, str]] = Counter()
    side = ""
    for event in (event for step in reading.steps for event in step):
        if isinstance(event, ev.PhaseBegan):
            side = event.side
        elif isinstance(event, ev.Moved) and event.how in ("move", "enter") and side:
            moves[side, authors.get(event.source.message, "")] += 1
    found = {side: author for (side, author), _ in reversed(moves.most_common())}
    if len(sides) == 2 and len(found) == 1:
        found = dict.fromkeys(sides, log_text[0].addressee) | found
    # One sender for both sides has only passed the game on, and a nameless one names no player.
    if len(set(found.values())) < len(found):
        found = {}
    found = {side: name for side, name in found.items() if not name.startswith("Correspondent ")}
    players = found | dict(header.players)
    named = tuple((side, players[side]) for side in sides if players.get(side))
    first = reading.steps[1][0].source.message if len(reading.steps) > 1 else ""
    sent = next((each.date[:10] for each in log_text if each.message == first), "")
    return replace(header, players=named, date=header.date or sent)
