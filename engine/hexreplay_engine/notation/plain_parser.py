"""Reads the commonest lines of the strict notation by splitting them, and leaves the rest."""

import re
from collections.abc import Callable

from hexreplay_engine import limits
from hexreplay_engine.model.hexes import Grid
from hexreplay_engine.notation import orders as o
from hexreplay_engine.notation.parser import Parser
from hexreplay_engine.problems import UnreadableError
from hexreplay_engine.referee.vocabulary import Vocabulary

_TURN = re.compile(r"Turn ([1-9]\d{0,2}) (.+)")

_ROLL = re.compile(r"roll \d(?:\+\d)?")


class PlainParser:
    """Reads a move, placement, attack, action, loss or heading, spelt as hexreplay writes it.

    Whatever it reads, it reads as ``Parser`` would.
    """

    def __init__(
        self, parser: Parser, words: Vocabulary, grid: Grid, is_name: Callable[[str], bool]
    ) -> None:
        """``is_name`` tells whether a word may be part of a unit's name."""
        self._parser, self._is_name, self._hexes = parser, is_name, grid.neighbours
        self._steps = {"enter", "exit", *words.aftermath, *words.moves}
        self._changes = {"eliminate", "reduce", "restore"}
        self._attacks, self._actions, self._outcomes = (
            words.attacks,
            words.title_actions,
            words.outcomes,
        )
        self._names: dict[str, o.UnitName] = {}
        self._parts: dict[str, o.AttackParts] = {"": o.AttackParts()}
        self._headings: dict[str, o.Heading] = {}
        self._orders: dict[str, o.Order] = {}

    def read(self, text: str) -> o.Order | None:
        if len(text) > limits.ORDER.most or ('"' in text and not text.startswith("place ")):
            return None
        if " " not in text:
            return self._move("move", text)
        verb, _, rest = text.partition(" ")
        if verb in self._steps:
            return self._move(verb, rest)
        if verb in self._changes:
            return o.UnitChange(verb, units) if (units := self._units(rest)) else None
        try:
            if verb == "Turn":
                return self._heading(text)
            if verb.removesuffix(";") in self._actions:
                return self._action(text)
            if verb == "place" or (verb == "roll" and _ROLL.fullmatch(text.partition("; ")[0])):
                return self._parsed(text)
            if " vs " in text:
                named = verb in self._attacks
                return self._attack(verb, rest) if named else self._attack("attack", text)
        except UnreadableError:
            return None
        return self._move("move", text)

    def _unit(self, text: str) -> o.UnitName | None:
        """Read the words of a name, then any hex."""
        words = text.split(" ")
        label = words.pop() if words[-1] in self._hexes else ""
        for word in words:
            if word not in self._names or self._names[word].hex:
                if not (self._is_name(word) and self._parser.is_plain_word(word)):
                    return None
                self._names[word] = o.UnitName("", (word,))
        self._names[text] = o.UnitName(label, tuple(words))
        return self._names[text]

    def _units(self, text: str) -> tuple[o.UnitName, ...]:
        """Read names with commas between; none if any is not plain."""
        found = []
        for each in text.split(", "):
            if not (name := self._names.get(each) or self._unit(each)):
                return ()
            found.append(name)
        return tuple(found)

    def _move(self, how: str, text: str) -> o.Move | None:
        named, space, hexes = text.rpartition(" ")
        start, *path = labels = hexes.split("-")
        if not all(map(self._hexes.__contains__, labels)):
            return None
        if how == "enter":
            units, path = self._units(named), labels
        else:
            units = self._units(f"{named}{space}{start}")
        # Only the last of several names has a hex, and an arrival has none.
        if named and any(name.hex for name in units[: None if how == "enter" else -1]):
            return None
        return o.Move(how, units, tuple(path)) if units and (path or how == "exit") else None

    def _attack(self, kind: str, text: str) -> o.Attack | None:
        head, _, tail = text.partition("; ")
        attackers, _, defenders = head.partition(" vs ")
        ours, theirs = self._units(attackers), self._units(defenders)
        if not (ours and theirs and "" not in [name.hex for name in theirs]):
            return None
        if not (parts := self._parts.get(tail)):
            parts = self._parser.parts(tail)
            if not all(self._is_name(word) for name in o.names_in(parts) for word in name.words):
                return None
            self._parts[tail] = parts
        return o.Attack(kind, ours, theirs, parts)

    def _parsed(self, text: str) -> o.Order | None:
        """Have the parser read a text, once. Return nothing if a name in it is not plain."""
        if not (order := self._orders.get(text)):
            order = self._parser.parse(text)
            if not all(self._is_name(word) for name in o.names_in(order) for word in name.words):
                return None
            self._orders[text] = order
        return order

    def _action(self, text: str) -> o.TitleAction | None:
        """Read an action that has at most a roll and then an outcome."""
        head, *tail = text.split("; ")
        if ";" in head or not isinstance(action := self._parsed(head), o.TitleAction):
            return None
        if not tail:
            return action
        roll = self._parsed(tail[0]) if _ROLL.fullmatch(tail[0]) else None
        valid = self._outcomes.get(action.verb)
        if not isinstance(roll, o.RollOrder) or len(tail) > 1 + bool(valid):
            return None
        outcome = valid.read(tail[1]) if valid and tail[1:] else ""
        return o.TitleAction(
            action.verb, action.detail, action.units, action.where, (roll,), outcome
        )

    def _heading(self, text: str) -> o.Heading | None:
        if not (match := _TURN.fullmatch(text)):
            return None
        if not (known := self._headings.get(match[2])):
            order = self._parser.parse(text)
            if not (isinstance(order, o.Heading) and order.phase in match[2]):
                return None
            known = self._headings[match[2]] = order
        return o.Heading(int(match[1]), known.side, known.phase, known.option)
