"""A game in a few words, for lists and headings."""

from msgspec import Struct

from hexreplay.projections.dates import sortable_date
from hexreplay.projections.interpreters import interpreter_for
from hexreplay.projections.results import UNCLEAR, GameResult, plain_wording, read_result
from hexreplay.store.records import Details, Outcome
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.game import Game, Header
from hexreplay_engine.titledata.library import Library


class GameSummary(Struct, frozen=True):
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
    ended: bool
    """The game is certainly over."""
    open_to_all: bool
    """Its hidden pieces are no secret: it has certainly ended, or its owner has revealed them."""

    @property
    def words(self) -> str:
        """The text by which a search finds the game."""
        parts = (self.id, self.name, self.title or "", self.played_with, self.date, self.result)
        return " ".join((*parts, *self.players.values(), *self.tags))


def scenario_name(header: Header, library: Library) -> str:
    """Return a game's title and scenario, or its VASSAL module, in words."""
    if not header.title:
        return f"VASSAL: {header.module}" if header.module else "VASSAL"
    title = library.title(header.title, header.pack)
    return f"{title.name}, {title.scenario(header.scenario).name}"


def result_wording(game: Game, header: Header) -> str:
    """Return the wording of a game's result, from its header or else its last steps."""
    return header.result or interpreter_for(header).logged_result(game)


def _play_follows_the_result(game: Game) -> bool:
    events = (event for step in reversed(game.steps()) for event in reversed(step))
    stated = (event for event in events if not (event.derived or isinstance(event, ev.Said)))
    return not isinstance(next(stated, None), ev.GameEnded)


def _sides(header: Header, library: Library) -> tuple[str, ...]:
    if header.title:
        return library.title(header.title, header.pack).sides
    return tuple(dict.fromkeys(side for side, _ in header.players if side))


def result_from_wording(
    game: Game, header: Header, details: Details, library: Library
) -> GameResult:
    """Return what the result's wording says, even if its players have since been renamed."""
    wording, sides = result_wording(game, header), _sides(header, library)
    words = library.title(header.title, header.pack).side_words if header.title else {}
    others = [(side, word) for side in words for word in words[side]]
    result = read_result(wording, sides, [*others, *header.players])
    kept_wording, kept_side = details.kept_winner or ("", "")
    if result == UNCLEAR and kept_wording == wording and kept_side in sides:
        result = GameResult("won", kept_side, ended=True)
    if result == UNCLEAR:
        result = read_result(wording, sides, [*others, *game.header.players])
    if result.ended and not header.result and _play_follows_the_result(game):
        return result._replace(ended=False)
    return result


def _as_chosen(outcome: Outcome, winner: str | None, sides: tuple[str, ...]) -> GameResult:
    if outcome == "won" and winner not in sides:  # The game has since been bound to a title.
        return GameResult("unclear", ended=True)
    return GameResult(outcome, winner, ended=outcome != "unfinished")


def summarise(
    game: Game, header: Header, library: Library, details: Details, turn: int
) -> GameSummary:
    """Return a game's summary. ``header`` has the details applied to it already."""
    players: dict[str, str] = {}
    for side, player in header.players:
        players[side] = f"{players[side]}, {player}" if side in players else player
    sides, wording = _sides(header, library), result_wording(game, header)
    result = worded = result_from_wording(game, header, details, library)
    if details.outcome:
        result = _as_chosen(details.outcome, details.winner, sides)
        # No list may show a game under words that say the opposite of how it is counted.
        if worded != UNCLEAR and (worded.outcome, worded.winner) != (result.outcome, result.winner):
            wording = plain_wording(result)
    module = interpreter_for(header).module_name(header)
    played_with = scenario_name(header, library)
    if header.title and module is not None:
        played_with += " (VASSAL)"
    return GameSummary(
        id=game.id,
        name=header.name or played_with,
        title=header.title or None,
        scenario=header.scenario or None,
        steps=game.lines[game.main].last_step,
        played_with=played_with,
        players=players,
        date=header.date,
        tags=header.tags,
        module=module,
        machine_played=bool(header.machine),
        turn=turn,
        result=wording,
        sides=sides,
        outcome=result.outcome,
        winner=result.winner,
        day=sortable_date(header.date),
        ended=result.ended,
        open_to_all=details.revealed or (result.ended and not details.ended_by_editor),
    )
