"""A game in a few words, for lists and headings."""

from msgspec import Struct

from hexreplay.describing.dates import sortable_date
from hexreplay.describing.results import Outcome, read_result
from hexreplay_engine import events as ev
from hexreplay_engine.data.library import Library
from hexreplay_engine.game import Game, Header


class Summary(Struct, frozen=True):
    id: str
    name: str
    title: str | None
    scenario: str | None
    steps: int
    played_with: str
    """The title and scenario, or the VASSAL module, in words."""
    players: dict[str, str]
    date: str
    tags: tuple[str, ...]
    machine_played: bool
    turn: int
    result: str
    module: str | None
    """For a VASSAL game, its module's name: empty if its logs do not give one."""
    sides: tuple[str, ...]
    outcome: Outcome
    winner: str | None
    """A side."""
    day: str
    """As much of the date as is certain: ``1975-10-06``, ``1975-10``, ``1975``, or empty."""

    @property
    def words(self) -> str:
        parts = (self.id, self.name, self.title or "", self.played_with, self.date, self.result)
        return " ".join((*parts, *self.players.values(), *self.tags))


def played_with(header: Header, library: Library) -> str:
    if not header.title:
        return f"VASSAL: {header.module}" if header.module else "VASSAL"
    title = library.title(header.title, header.pack)
    through = "" if header.vassal is None else " (VASSAL)"
    return f"{title.name}, {title.scenario(header.scenario).name}{through}"


def result_of(game: Game, header: Header) -> str:
    events = (event for step in reversed(game.steps()) for event in reversed(step))
    return header.result or next((e.result for e in events if isinstance(e, ev.GameEnded)), "")


def summarise(game: Game, header: Header, library: Library) -> Summary:
    steps = game.steps()
    events = [event for step in steps for event in step]
    players: dict[str, str] = {}
    for side, player in header.players:
        players[side] = f"{players[side]}, {player}" if side in players else player
    title = library.title(header.title, header.pack) if header.title else None
    sides = title.sides if title else tuple(filter(None, players))
    others = [(s, word) for s, words in title.side_words.items() for word in words] if title else []
    result = result_of(game, header)
    outcome, winner = read_result(result, sides, [*others, *header.players])
    return Summary(
        id=game.id,
        name=header.name or played_with(header, library),
        title=header.title or None,
        scenario=header.scenario or None,
        steps=len(steps) - 1,
        played_with=played_with(header, library),
        players=players,
        date=header.date,
        tags=header.tags,
        module=None if header.vassal is None else header.module,
        machine_played=bool(header.machine),
        turn=next((e.turn for e in reversed(events) if isinstance(e, ev.PhaseBegan)), 0),
        result=result,
        sides=sides,
        outcome=outcome,
        winner=winner,
        day=sortable_date(header.date),
    )
