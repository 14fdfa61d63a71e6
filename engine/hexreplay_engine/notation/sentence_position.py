"""What the position says about a sentence: whose units it names, and what they are free to do."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.notation.lexicon import Lexicon
from hexreplay_engine.notation.orders import UnitName
from hexreplay_engine.notation.sentence_parser import Mention
from hexreplay_engine.notation.sentence_tagger import Word, kinds_in
from hexreplay_engine.notation.unit_lookup import fits
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.state import GameState

_COUNTS = {"2x": 2, "both": 2, "two": 2, "pair": 2, "three": 3, "four": 4, "five": 5, "six": 6}


class Choice(NamedTuple):
    """The units that some words mean."""

    units: list[Piece]
    sure: bool


def count_in(words: Iterable[Word]) -> int:
    """Return how many units some words speak of, or 0 if they do not say."""
    return next((_COUNTS[word.text] for word in words if word.text in _COUNTS), 0)


class Position:
    """Answers questions about a game's current state."""

    def __init__(self, state: GameState, lexicon: Lexicon, resolve: Callable[[], None]) -> None:
        self.state, self._lexicon = state, lexicon
        self.distance = state.setup.map.grid.distance
        self._resolve = resolve
        """Reads the last attack's result from the table, if the log has left it out."""

    @property
    def side(self) -> str:
        return self.state.board.side or self.state.first_player

    @property
    def is_moving(self) -> bool:
        board = self.state.board
        return not board.turn or board.phase in self.state.moves_in(board.side)

    def at(self, label: Hex) -> list[Piece]:
        return self.state.board.at(label)

    def holds(self, label: Hex, own: bool) -> bool:
        """Return whether a hex holds a unit of the side whose phase it is, or of another."""
        return any((unit.side == self.side) == own for unit in self.at(label))

    def touches(self, label: Hex, others: Iterable[Hex]) -> bool:
        return any(self.distance(label, other) == 1 for other in others)

    def unrolled(self) -> list[Combat]:
        return [combat for combat in self.state.phase_combats if not combat.decided]

    def _on_map(self, units: Iterable[str]) -> list[Piece]:
        return [unit for unit in map(self.state.unit, dict.fromkeys(units)) if unit.hex]

    def owing(self) -> list[Piece]:
        """Return the units that have yet to retreat."""
        if self.state.phase_combats:
            self._resolve()
        return self._on_map(
            unit
            for combat in self.state.phase_combats
            for unit, hexes in combat.must_retreat.items()
            if len(combat.trail(unit)) <= hexes
        )

    def doomed(self) -> list[Piece]:
        """Return the units that a result has destroyed, and that are still on the map."""
        self._resolve()
        return self._on_map(unit for combat in self.state.phase_combats for unit in combat.doomed)

    def fighters(self) -> list[Piece]:
        """Return the units of this phase's decided combats."""
        combats = self.state.decided_combats()
        return self._on_map(u for each in combats for u in (*each.attackers, *each.defenders))

    def victors(self, label: Hex) -> list[Piece]:
        """Return the units whose enemy has been driven out of a hex, or is about to be lost."""
        self._resolve()
        for combat in reversed(self.state.decided_combats()):
            for unit, start in combat.start.items():
                loser = self.state.unit(unit)
                beaten = unit in combat.must_retreat or not (loser.hex and combat.meaning)
                left = (beaten and loser.hex != start) or unit in combat.doomed
                if left and label in (start, *combat.trail(unit)[:-1]):
                    others = self._on_map((*combat.attackers, *combat.defenders))
                    return [each for each in others if each.side != loser.side]
        return []

    def kind_of_move(self, units: Sequence[Piece], first: Hex) -> str:
        """Return what the position makes of a move by these units; nothing if it allows none."""
        if self.state.phase_combats:
            if any(unit in units for unit in self.owing()):
                return "retreat"
            if any(unit in units for unit in self.victors(first)):
                return "advance"
        return "move" if self.is_moving and any(u.side == self.side for u in units) else ""

    def choose(self, words: Sequence[Word], units: list[Piece]) -> Choice:
        """Return those of some units that the words mean. A name that fits none leaves a doubt."""
        exact = [word for word in words if "name" in word.kinds and self._is_own_name(word, units)]
        if len(exact) > 1 and "and" in kinds_in(words):
            each = [self._choose_one([word], units) for word in words if "name" in word.kinds]
            listed = {unit.id: unit for choice in each for unit in choice.units}
            return Choice([*listed.values()], len(listed) == len(exact) == len(each))
        return self._choose_one(words, units)

    def _is_own_name(self, word: Word, units: list[Piece]) -> bool:
        chosen = self._choose_one([word], units)
        return chosen.sure and len(chosen.units) == 1

    def _choose_one(self, words: Sequence[Word], units: list[Piece]) -> Choice:
        lexicon, named = self._lexicon, [word for word in words if "name" in word.kinds]
        texts = [
            lexicon.sides.get(
                w.text, w.text if w.text in lexicon.names else w.text.removesuffix("s")
            )
            for w in named
        ]
        if {"mech", "mechanized", "mechanised"} & {*texts}:
            texts = [text for text in texts if text not in ("infantry", "inf")]
        # Artillery is known by the first half of its factors.
        whole = {unit.factors.partition("/")[0]: unit.factors for unit in units}
        texts = [whole.get(text, text) for text in texts]
        name, setup = UnitName("", tuple(texts)), self.state.setup
        meant = [unit for unit in units if fits(unit, name, setup)] if texts else units
        if not meant:
            return Choice(units, sure=False)
        kinds = [word for word in named if "side" not in word.kinds]
        several = any(word.is_plural for word in kinds)
        several |= any(word.text in ("all", "stack") for word in words)
        one = bool(kinds_in(words) & {"single", "abbreviation"}) or (bool(kinds) and not several)
        count = count_in(words)
        return Choice(meant, count == len(meant) if count else len(meant) == 1 or not one)

    def names_only(
        self, words: Sequence[Word], mentions: Sequence[Mention], hexes: list[Hex]
    ) -> bool:
        """Return whether each name that describes no hex is plainly of units in some hexes."""
        units = [unit for label in hexes for unit in self.at(label)]
        described = {word for mention in mentions for word in mention.name}
        loose = [self.choose([w], units) for w in words if w.is_a("name") and w not in described]
        unstacked = len(units) == len({*hexes})
        return all(unstacked and each.sure and len(each.units) in (1, len(units)) for each in loose)

    def written(self, units: Sequence[Piece]) -> str:
        """Name units that share a hex, as the notation does."""
        label = units[0].hex
        whole = len(units) == len(self.at(label))
        return label if whole else f"{', '.join(unit.id for unit in units)} {label}"
