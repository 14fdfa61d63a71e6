"""Finds the units that a name means."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache

from hexreplay_engine.model.board import Board
from hexreplay_engine.model.pieces import Counter, Piece, PieceId
from hexreplay_engine.notation.orders import UnitName
from hexreplay_engine.problems import UnreadableError, closest, listed, quoted
from hexreplay_engine.titledata.titles import GameSetup, name_words

Preference = Callable[[Piece], bool]


class NoSuchUnitError(UnreadableError):
    """A name fits no unit."""

    def __init__(self, message: str, name: UnitName) -> None:
        super().__init__(message)
        self.name = name


class SeveralUnitsError(UnreadableError):
    """A name fits several units, where one is wanted."""

    def __init__(self, message: str, name: UnitName, units: Iterable[Piece]) -> None:
        super().__init__(message)
        self.name = name
        self.units = list(units)


def fits(unit: Piece, name: UnitName, setup: GameSetup) -> bool:
    """Whether a unit answers to a name."""
    if name.hex and name.hex != unit.place:
        return False
    if name.words == (unit.id,):
        return True
    counter, wanted = unit.counter, name_words(" ".join(name.words))
    if wanted and wanted == name_words(counter.designation):
        return True
    if len(wanted) > 1 and wanted in setup.designations:
        return False  # “1 Cdo” is not whichever commando has the number 1.
    others = setup.title.unit_types.get(counter.type, ())
    return _words_for(counter, unit.factors, others).issuperset(map(str.lower, name.words))


@lru_cache(maxsize=4096)
def _words_for(counter: Counter, factors: str, others: tuple[str, ...]) -> frozenset[str]:
    known = (counter.id, counter.side, counter.type, counter.number, counter.designation)
    parts = (*counter.type.split(), *counter.designation.split())
    return frozenset(word.lower() for word in (*known, *parts, *others, counter.factors, factors))


class NameIndex:
    """Finds the units that may answer to some words, without asking each unit of the game."""

    def __init__(self, board: Board, setup: GameSetup) -> None:
        self._board, self._setup = board, setup
        self._unindexed: list[PieceId] = []
        self._by_word: dict[str | tuple[str, ...], set[PieceId]] = defaultdict(set)
        self._ranks: dict[PieceId, int] = {}
        self._found: dict[tuple[str, ...], list[PieceId]] = {}

    def add(self, unit: PieceId) -> None:
        """Take note of a unit that has been placed."""
        self._ranks.setdefault(unit, len(self._ranks))
        self._unindexed.append(unit)
        self._found.clear()

    def fitting(self, name: UnitName) -> list[Piece]:
        """Return the units that answer to a name, on the map or off it, as they were placed."""
        pieces, words = self._board.pieces, name.words
        if (found := self._found.get(words)) is None:
            units, anywhere = (
                [pieces[each] for each in self._candidates(words)],
                UnitName("", words),
            )
            found = [unit.id for unit in units if fits(unit, anywhere, self._setup)]
            # The factors of a reduced side fit a unit at one time and not at another.
            if not any(word in unit.counter.reduced for unit in units for word in words):
                self._found[words] = found
        return [pieces[unit] for unit in found if not name.hex or pieces[unit].hex == name.hex]

    def _candidates(self, words: tuple[str, ...]) -> list[PieceId]:
        if not words:
            return list(self._ranks)
        if words[0] in self._ranks:
            return [words[0]]
        while self._unindexed:
            counter = self._board.pieces[self._unindexed.pop()].counter
            others = (*self._setup.title.unit_types.get(counter.type, ()), *counter.reduced)
            self._by_word[name_words(counter.designation)].add(counter.id)
            for word in _words_for(counter, "", others):
                self._by_word[word].add(counter.id)
        found = set.intersection(*(self._by_word[word.lower()] for word in words))
        found |= self._by_word[name_words(" ".join(words))]
        return sorted(found, key=self._ranks.__getitem__)


def narrow(units: list[Piece], *preferences: Preference) -> list[Piece]:
    """Keep the units that meet each preference in turn, unless none does."""
    for preference in preferences:
        if len(units) > 1:
            units = [unit for unit in units if preference(unit)] or units
    return units


def on_map(
    name: UnitName, board: Board, setup: GameSetup, *preferences: Preference, stack: bool = True
) -> list[Piece]:
    """Find the one unit on the map that a name means; with ``stack``, all in a hex named alone."""
    pool = board.at(name.hex) if name.hex else board.on_map()
    units = [unit for unit in pool if fits(unit, name, setup)] if name.words else pool
    if not units:
        raise NoSuchUnitError(_nobody(name, board, setup), name)
    if name.hex:
        units = narrow(units, *preferences)
    if len(units) > 1 and (name.words or not stack):
        raise SeveralUnitsError(
            f"{quoted(str(name))} fits several units: {describe_units(units)}. "
            f"Name one by its id{'' if name.hex else ' or its hex'}.",
            name,
            units,
        )
    return units


def off_map(name: UnitName, fitting: Iterable[Piece], taken: list[str]) -> Piece | None:
    """Choose among the units that fit a name: one still in the game first, like units in order."""
    free = [unit for unit in fitting if not unit.hex and unit.id not in taken]
    units = narrow(free, lambda unit: unit.status == "waiting")
    if len({(u.side, u.factors, u.counter.designation, u.place) for u in units}) > 1:
        message = (
            f"{quoted(str(name))} fits several units: {describe_units(units)}. Name one by its id."
        )
        raise SeveralUnitsError(message, name, units)
    return next(iter(units), None)


def waiting(name: UnitName, board: Board, fitting: list[Piece], *preferences: Preference) -> Piece:
    """Find a unit to enter: like units in order, and one that has left only if none waits."""
    gone = [unit for unit in fitting if name.words and unit.status in ("exited", "eliminated")]
    units = [unit for unit in fitting if unit.status == "waiting"] or gone
    units = narrow(units, *preferences, lambda unit: unit.status == "exited")
    if len({(u.side, u.factors, u.counter.designation, u.counter.type) for u in units}) == 1:
        return units[0]
    pool = [unit for unit in board.pieces.values() if unit.status == "waiting"]
    same = len({unit.factors for unit in units}) == 1
    named = all(unit.counter.designation for unit in units or pool)

    def told(unit: Piece) -> str:
        kind = unit.counter.type if same else unit.side
        return unit.counter.designation if named else f"{kind} {unit.factors}"

    kinds = listed(dict.fromkeys(map(told, units or pool)))
    if units:
        raise SeveralUnitsError(
            f"Say which unit arrives, by its {'name' if named else 'type' if same else 'factors'}. "
            f"These are waiting: {kinds}.",
            name,
            {(told(unit), unit.counter.type): unit for unit in reversed(units)}.values(),
        )
    advice = f"These are waiting: {kinds}." if pool else "Add one with “place … waiting”."
    there = [unit for unit in fitting if named and pool and unit.hex]
    advice = (
        f"On the map already: {describe_units(there)}."
        if there
        else _misspelt(name, pool) or advice
    )
    raise UnreadableError(f"No unit that is waiting to arrive fits {quoted(str(name))}. {advice}")


def describe_units(units: Iterable[Piece]) -> str:
    """List units by id, factors and place, for a player to choose among."""
    where = ((unit, f"at {unit.hex}" if unit.hex else unit.status) for unit in units)
    return listed(
        f"{unit.id} ({unit.factors or unit.counter.designation or 'no factors'}, {place})"
        for unit, place in where
    )


def _misspelt(name: UnitName, units: Iterable[Piece]) -> str:
    close = closest(" ".join(name.words), filter(None, (u.counter.designation for u in units)))
    return f"Did you mean “{close}”?" if close else ""


def _nobody(name: UnitName, board: Board, setup: GameSetup) -> str:
    loosely = UnitName(words=name.words)
    alike = [unit for unit in board.on_map() if fits(unit, loosely, setup)]
    if not name.hex:
        known = [unit for unit in board.pieces.values() if fits(unit, loosely, setup)]
        advice = _misspelt(name, board.on_map()) or "Name it by its four-digit hex."
        advice = f"Off the map: {describe_units(known)}." if known else advice
        return f"No unit on the map fits {quoted(str(name))}. {advice}"
    if here := board.at(name.hex):
        return f"No unit fits {quoted(str(name))}. That hex holds {describe_units(here)}."
    alike.sort(key=lambda unit: setup.map.grid.distance(name.hex, unit.hex))
    nearest = f" Nearest: {describe_units(alike[:3])}." if alike else " Set one up with “place”."
    return f"There is no unit at {name.hex}.{nearest}"
