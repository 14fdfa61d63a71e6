"""Puts right what was inferred of a game. Each change is stored as an event."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from msgspec.structs import replace

from hexreplay.archive import Archive
from hexreplay.editing.detail_fields import one_line
from hexreplay.editing.settings import save_settings, with_dead_piles
from hexreplay.errors import RefusedError
from hexreplay.projections.understanding import inference_of
from hexreplay.schemas.inference import InferenceChanges
from hexreplay_engine.inference.corrections import (
    MARKERS,
    AttackCorrection,
    LogStep,
    PointsEntry,
    TurnCorrection,
    log_step_of,
)
from hexreplay_engine.model.pieces import PieceId
from hexreplay_engine.problems import quoted, unknown_word

LONGEST_TEXT, MOST_POINTS = 120, 100_000

_AtAStep = TypeVar("_AtAStep", AttackCorrection, TurnCorrection, PointsEntry)


def _tidied(text: str) -> str:
    if len(text := one_line(text)) > LONGEST_TEXT:
        raise RefusedError(f"“{text[:30]}…” is past the limit of {LONGEST_TEXT} characters.")
    return text


def _checked_points(points: int) -> int:
    if abs(points) > MOST_POINTS:
        raise RefusedError(f"{points:,} is past the limit of {MOST_POINTS:,} points.")
    return points


def _without(given: Iterable[_AtAStep], at: LogStep) -> tuple[_AtAStep, ...]:
    return tuple(each for each in given if each.at != at)


class InferenceEditor:
    """Gathers corrections to one game. Each is checked at once, and all are stored on saving."""

    def __init__(self, archive: Archive, game: str) -> None:
        self._archive, self._stored = archive, archive.stored(game)
        self.view = archive.view(game)
        self._inference = inference_of(self.view)
        self._settings = self._stored.settings

    def _change(self, **changes: object) -> None:
        corrections = replace(self._settings.corrections, **changes)
        self._settings = replace(self._settings, corrections=corrections)

    def _log_step(self, step: int) -> LogStep:
        if not (found := log_step_of(self.view.steps[self.view.checked_step(step)])):
            raise RefusedError(f"Step {step} is no step of a log. Choose the one after it.")
        return found

    def _side(self, side: str, *others: str) -> str:
        added = () if self.view.setup else self._settings.corrections.groups
        known = (*self.view.sides, *(each for _, each in added))
        if side not in (*known, *others):
            raise RefusedError(str(unknown_word("a side of this game", side, self.view.sides)))
        return side

    def _group_or_piece(self, name: str) -> str:
        roles = self._inference.roles
        known = dict.fromkeys(role.group for role in roles.values())
        if name not in known and name not in roles:
            raise RefusedError(str(unknown_word("a group or a piece of this game", name, known)))
        return name

    def confirm(self) -> None:
        self._change(confirmed=True)

    def set_sides(self, sides: Mapping[str, str]) -> None:
        """Give groups or single pieces a side, which may be a new one, or make them markers."""
        given = {self._group_or_piece(name): _tidied(side) for name, side in sides.items()}
        groups = dict(self._settings.corrections.groups) | given
        if len({*groups.values(), *self.view.sides} - {MARKERS, ""}) > 12:
            raise RefusedError("This is past the limit of 12 sides.")
        self._change(groups=tuple(groups.items()))

    def set_turn_marker(self, piece: PieceId) -> None:
        """Choose the piece whose moves count the turns; with no piece, none does."""
        if piece and piece not in self._inference.roles:
            raise RefusedError(f"This game has no piece {quoted(piece)}.")
        if piece != self._inference.turn_marker:
            self._change(turn_marker=piece)

    def set_dead_piles(self, names: Sequence[str]) -> None:
        """Choose the maps, zones and decks whose pieces count as eliminated."""
        if set(names) != set(self._inference.dead_piles):
            self._settings = with_dead_piles(self._settings, names, self.view)

    def set_score_sources(self, sides: Mapping[str, str]) -> None:
        """Choose the properties and markers that count points, each with its side or own name."""
        known = {each.key: each.name for each in self._inference.score_sources}
        for key in (each for each in sides if each not in known):
            raise RefusedError(str(unknown_word("a counter of points in this game", key, known)))
        if sides != self._inference.counting:
            chosen = ((key, self._side(side, known[key])) for key, side in sides.items())
            self._change(score_sources=tuple(chosen))

    def set_unit_values(self, values: Mapping[str, int]) -> None:
        """Say what the enemy gains for each lost unit of a group, or for one piece."""
        given = {self._group_or_piece(name): _checked_points(n) for name, n in values.items()}
        merged = dict(self._settings.corrections.unit_values) | given
        kept = ((name, n) for name, n in merged.items() if n or name in self._inference.roles)
        self._change(unit_values=tuple(kept))

    def set_objectives(self, values: Mapping[str, int]) -> None:
        """Say what some hexes are worth to the last side that had a unit in them."""
        hexes = self.view.names_index.hexes
        for label in (each for each in values if each not in hexes):
            raise RefusedError(f"No piece is ever in a hex {quoted(label)} in this game.")
        self._change(objectives=tuple((label, _checked_points(n)) for label, n in values.items()))

    def set_attack(
        self,
        step: int,
        attackers: Sequence[PieceId],
        defenders: Sequence[PieceId],
        odds: str = "",
        result: str = "",
    ) -> None:
        """Add an attack at a step, or change the one that is there."""
        at, board = self._log_step(step), self.view.board(max(step - 1, 0))
        if not defenders:
            raise RefusedError("An attack needs a defender. Choose at least one.")
        for unit in (*attackers, *defenders):
            piece = board.pieces.get(unit)
            if not (piece and self.view.interpreter.is_in_play(piece, board)):
                raise RefusedError(f"No unit {quoted(unit)} is on the map at step {step}.")
        if not set(attackers).isdisjoint(defenders):
            raise RefusedError("A unit cannot attack itself.")
        attack = AttackCorrection(
            at, tuple(attackers), tuple(defenders), _tidied(odds), _tidied(result)
        )
        self._change(attacks=(*_without(self._settings.corrections.attacks, at), attack))

    def strike_attack(self, step: int) -> None:
        at = self._log_step(step)
        others = _without(self._settings.corrections.attacks, at)
        self._change(attacks=(*others, AttackCorrection(at, struck=True)))

    def set_turn(self, step: int, name: str = "", struck: bool = False) -> None:
        """Begin a turn at a step, or name it. If ``struck``, have none begin there."""
        turn = TurnCorrection(at := self._log_step(step), _tidied(name), struck)
        self._change(turns=(*_without(self._settings.corrections.turns, at), turn))

    def add_points(self, step: int, side: str, points: int, reason: str = "") -> None:
        if not points:
            raise RefusedError("Say how many points. A loss of points has a minus sign.")
        entry = PointsEntry(
            self._log_step(step), self._side(side), _checked_points(points), _tidied(reason)
        )
        self._change(points=(*self._settings.corrections.points, entry))

    def reset(self, step: int) -> None:
        """Take back all that was given at a step, so that it is inferred again."""
        at, given = self._log_step(step), self._settings.corrections
        self._change(
            attacks=_without(given.attacks, at),
            turns=_without(given.turns, at),
            points=_without(given.points, at),
        )

    def set_score_complete(self, complete: bool) -> None:
        """Say whether all that a title's score leaves out has been entered, or did not happen."""
        self._change(score_complete=complete)

    def apply(self, changes: InferenceChanges) -> None:
        """Make any number of corrections."""
        for step in changes.reset:
            self.reset(step)
        self.set_sides(changes.sides)
        self.set_unit_values(changes.unit_values)
        if changes.turn_marker is not None:
            self.set_turn_marker(changes.turn_marker)
        if changes.dead_piles is not None:
            self.set_dead_piles(changes.dead_piles)
        if changes.score_sources is not None:
            self.set_score_sources(changes.score_sources)
        if changes.objectives is not None:
            self.set_objectives(changes.objectives)
        if changes.score_complete is not None:
            self.set_score_complete(changes.score_complete)
        for each in changes.attacks:
            if each.struck:
                self.strike_attack(each.step)
            else:
                self.set_attack(each.step, each.attackers, each.defenders, each.odds, each.result)
        for turn in changes.turns:
            self.set_turn(turn.step, turn.name, turn.struck)
        for entry in changes.points:
            self.add_points(entry.step, entry.side, entry.points, entry.reason)
        if changes.confirm:
            self.confirm()

    def save(self) -> None:
        save_settings(self._archive, self._stored, self._settings)
