"""Finds the order in one clause, by what the clause names and by the position."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.notation.hedges import Hedge, hedge_in
from hexreplay_engine.notation.lexicon import HEX, UNIT_ID, Lexicon
from hexreplay_engine.notation.orders import Move, UnitName
from hexreplay_engine.notation.sentence_parser import Mention, Phrase, link_of
from hexreplay_engine.notation.unit_lookup import fits, narrow
from hexreplay_engine.referee.combat import AFTERMATH
from hexreplay_engine.referee.state import GameState
from hexreplay_engine.referee.vocabulary import Vocabulary

MOTION = frozenset({"move", "enter", "exit", *AFTERMATH})
_FARTHEST = 24
"""In hexes. A longer move is played unasked only if a verb says that it is one."""
_EXACT_NAME = re.compile(rf"{UNIT_ID}|\d\d?(?:[-/]\d\d?){{1,4}}")
_COUNTS = {"both": 2, "two": 2, "pair": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_PART_OF_STACK = frozenset({"one", "a", "an", "top", "bottom", "other", "half", "second", "two"})
_OBJECT = re.compile(
    r"\b(?!(?:along|down|up|across|over|through|via|on|by|into|to|in|of|round|around|past|all)\b)"
    r"[a-z]+ (?:the|a|an|your|my|his|its)\b"
)
"""As in “covers the road to 2109”, where it is not the unit that goes there."""
_UNIT_NOUNS = frozenset({"unit", "units", "stack", "counter", "piece", "guns", "battalion"})
_PLAIN_WORDS = frozenset({"a", "i", "at", "in", "on", "of", "the", "to", "and", "my"})
"""These may be in a designation too, but in a sentence they name no unit."""
_FIRE = frozenset({"artillery", "arty", "guns", "support", "supported", "supporting", "supports"})


class Reading(NamedTuple):
    """The orders that a clause may state, in the notation. With none and sure, it is talk."""

    orders: tuple[str, ...] = ()
    sure: bool = True


TALK, UNCLEAR = Reading(), Reading(sure=False)


class Clause:
    """The phrases that together make one order, or one piece of talk."""

    def __init__(self, phrases: Sequence[Phrase], inherited: Hedge) -> None:
        self.text = "".join(phrase.text for phrase in phrases)
        self.parts = [part for phrase in phrases for part in phrase.parts]
        self.words = [word for phrase in phrases for word in phrase.words]
        self.mentions: list[Mention] = []
        carried: tuple[str, ...] = ()
        for phrase in phrases:
            for mention in phrase.mentions:
                words = (*carried, *mention.words)
                link = link_of(words) if carried and not mention.words else mention.link
                self.mentions.append(Mention(mention.hex, link, words))
                carried = ()
            carried += phrase.tail
        main = [phrase for phrase in phrases if phrase.mentions or not phrase.parts]
        self.core = " ".join(phrase.core for phrase in main)
        self.cues = {cue for phrase in main for cue in phrase.cues}
        asks = Hedge.UNSURE if "?" in self.text else Hedge.NONE
        self.hedge = max(inherited, asks, hedge_in(self.core if self.mentions else self.text))


class OrderFinder:
    """Reads clauses against a game's current state."""

    def __init__(
        self, state: GameState, lexicon: Lexicon, words: Vocabulary, resolve: Callable[[], None]
    ) -> None:
        self._state, self._lexicon, self._words = state, lexicon, words
        self._distance = state.setup.map.grid.distance
        self._resolve = resolve
        """Reads the last attack's result from the table, if the log has left it out."""
        self.last_reached: Hex = ""
        """Where the last move ended, which is what “it” may mean."""

    def read(self, clause: Clause) -> Reading | None:
        """Return what a clause says; None if it names nothing that an order could be made of."""
        if clause.hedge is Hedge.UNREAL:
            return TALK
        found = (
            self._attack(clause) or self._loss(clause) or self._entry(clause) or self._move(clause)
        )
        if not found:
            if "stay" in clause.cues and not clause.cues & MOTION:
                return TALK
            plain = clause.mentions and not clause.hedge and "state" not in clause.cues
            return self._unexplained(clause) if plain else None
        if found is TALK:
            return found
        return found._replace(sure=found.sure and not clause.hedge and self._is_all_read(clause))

    def _unexplained(self, clause: Clause) -> Reading | None:
        """Return a doubt about a plain statement that names a unit exactly, or gives it fire."""
        kinds = [kind for kind in self._words.unit_support if kind.lower() in clause.words]
        held = [mention.hex for mention in clause.mentions if self.holds(mention.hex, own=True)]
        fires = kinds or _FIRE & {*clause.words} - {"artillery", "arty", "guns"}
        if fires and held and self._state.phase_combats:
            kind = next(iter((*kinds, *self._words.unit_support)), "")
            return Reading((f"{kind} {', '.join(held)}",), sure=False)
        named = any(map(_EXACT_NAME.fullmatch, clause.words))
        return UNCLEAR if named and not {"you", "your"} & {*clause.words} else None

    def _is_all_read(self, clause: Clause) -> bool:
        """Return whether no number, and none of the title's own verbs, has been passed over."""
        lexicon, core = self._lexicon, ("enter", "exit", "eliminate", "reduce", "send", *AFTERMATH)
        text = " ".join(clause.words)
        words = re.sub(r"\b\d\d? (?:hex|mp|movement point)|\bturn \d+", "", text).split()
        return not any(
            lexicon.verbs.get(word, "enter") not in (*core, "terrain", "place", "track")
            or (re.search(r"\d", word) and not _EXACT_NAME.fullmatch(word))
            for word in words
            if word not in lexicon.names and not (word.isdecimal() and self._is_numbered(word))
        )

    def _is_numbered(self, word: str) -> bool:
        pieces = self._state.board.pieces.values()
        return any(word in unit.counter.designation.split() for unit in pieces)

    # The position

    @property
    def _side(self) -> str:
        return self._state.board.side or self._state.first_player

    @property
    def _is_moving(self) -> bool:
        board = self._state.board
        return not board.turn or board.phase in self._state.moves_in(board.side)

    def holds(self, label: Hex, own: bool) -> bool:
        """Return whether a hex holds a unit of the side whose phase it is, or of another."""
        return any((unit.side == self._side) == own for unit in self._state.board.at(label))

    def _owing(self) -> list[Piece]:
        """Return the units that have yet to retreat."""
        self._resolve()
        return [
            self._state.unit(unit)
            for combat in self._state.phase_combats
            for unit, hexes in combat.must_retreat.items()
            if len(combat.trail(unit)) <= hexes and self._state.unit(unit).hex
        ]

    def _victors(self, label: Hex) -> list[Piece]:
        """Return the units whose enemy has been driven out of a hex, or is about to be lost."""
        state = self._state
        self._resolve()
        for combat in reversed(state.decided_combats()):
            for unit, start in combat.start.items():
                loser = state.unit(unit)
                if start == label and (loser.hex != label or unit in combat.doomed):
                    others = map(state.unit, (*combat.attackers, *combat.defenders))
                    return [each for each in others if each.hex and each.side != loser.side]
        return []

    def kind_of_move(self, units: Sequence[Piece], first: Hex) -> str:
        """Return what the position makes of a move by these units; nothing if it allows none."""
        if self._state.phase_combats:
            if any(unit in units for unit in self._owing()):
                return "retreat"
            if any(unit in units for unit in self._victors(first)):
                return "advance"
        return "move" if self._is_moving and any(u.side == self._side for u in units) else ""

    def in_last_combats(self, order: Move) -> list[Piece]:
        """Return the units that fit a retreat's or an advance's name, and are free to make it."""
        units = self._owing() if order.how == "retreat" else self._victors(order.path[0])
        return [unit for unit in units if fits(unit, order.units[0], self._state.setup)]

    # Units

    def _fitting(self, words: Sequence[str], units: Sequence[Piece]) -> list[Piece]:
        """Return the units that the best run of the words names; none if no run names any."""
        names, setup = self._lexicon.names, self._state.setup
        words = [
            w[:-1] if w not in names and w[-1] == "s" and w[:-1] in names else w for w in words
        ]
        words = [self._lexicon.sides.get(word, word).lower() for word in words]
        known = [(w in names and w not in _PLAIN_WORDS) or w[-1].isdigit() for w in words]
        best: list[Piece] = []
        for length in (4, 3, 2, 1):
            for at in range(len(words) - length + 1):
                run = tuple(words[at : at + length])
                if all(known[at : at + length]):
                    best = [u for u in best or units if fits(u, UnitName("", run), setup)] or best
        return best

    def _names(self, label: Hex, words: Sequence[str]) -> Reading:
        """Name the units in a hex that some words mean."""
        stack = self._state.board.at(label)
        exact = [word for word in words if _EXACT_NAME.fullmatch(word)]
        if len(exact) == 1:
            several = len(stack) > 1 and not _COUNTS.keys().isdisjoint(words)
            if not several:
                return Reading((f"{exact[0]} {label}",))
        meant = self._fitting(words, stack)
        if meant and len(meant) < len(stack):
            return Reading(
                tuple(f"{u.id} {label}" for u in meant), len(meant) == max(len(exact), 1)
            )
        one = any(w in self._lexicon.names and w[-1] != "s" for w in {*words[-4:]} - _PLAIN_WORDS)
        return Reading((label,), len(stack) < 2 or not (one or _PART_OF_STACK & {*words}))

    # Kinds of order

    def _attack(self, clause: Clause) -> Reading | None:
        attackers: list[str] = []
        defenders: list[str] = []
        support: dict[str, list[str]] = {}
        kinds = {kind.lower(): kind for kind in self._words.unit_support}
        kind, sure, near = "", True, True
        enemies = [m.hex for m in clause.mentions if self.holds(m.hex, own=False)]
        for label, link, words in clause.mentions:
            own = self.holds(label, own=True)
            kind = next((kinds[w] for w in words if w in kinds), kind if link == "list" else "")
            touches = self._state.setup.map.grid.nearest(label, enemies) <= 1 if enemies else False
            if not kind and own and not touches and _FIRE & {*clause.words} and "barrage" in kinds:
                kind = kinds["barrage"]
            names = self._names(label, words)
            sure &= names.sure and (own or label in enemies)
            sure &= not (own and not kind and len(attackers) > 0 and bool(_FIRE & {*words}))
            near &= bool(kind) or touches
            group = support.setdefault(kind, []) if kind else attackers if own else defenders
            group += [name for name in names.orders if name not in group]
        rolled = any("roll" in part for part in clause.parts)
        if not (attackers and enemies and defenders):
            return None
        if not rolled and ("state" in clause.cues or {"you", "your"} & {*clause.words[:1]}):
            asks = near and "attack" in clause.cues and clause.words[0] not in ("you", "your")
            if not (asks and not self._is_moving and not self._has_fought(enemies)):
                return TALK
            sure = False
        if not (rolled or "attack" in clause.cues):
            if self._is_moving or not near or clause.cues & {*MOTION, "stay", "eliminate"}:
                return None
            sure = False
        if self._is_moving and clause.cues & MOTION and not rolled:
            if any(m.link == "to" and m.hex not in enemies for m in clause.mentions):
                return None
            sure = False
        sure &= near and not self._has_fought(enemies[:1])
        sure &= not (kinds.keys() & {*clause.words}) - {kind.lower() for kind in support}
        given = (f"{kind} {', '.join(units)}" for kind, units in support.items())
        attack = "; ".join((f"{', '.join(attackers)} vs {', '.join(defenders)}", *given))
        begins = self._is_moving and "Combat" in self._words.phases
        heading = [f"{self._side} Combat"] if begins else []
        return Reading(
            (*heading, "; ".join((attack, *clause.parts))), sure and (rolled or not begins)
        )

    def _has_fought(self, hexes: Sequence[Hex]) -> bool:
        defenders = {unit for combat in self._state.phase_combats for unit in combat.defenders}
        return any(unit.id in defenders for label in hexes for unit in self._state.board.at(label))

    def _loss(self, clause: Clause) -> Reading | None:
        verb = next((each for each in ("reduce", "eliminate") if each in clause.cues), "")
        held = [mention for mention in clause.mentions if self._state.board.at(mention.hex)]
        if not verb or not held or any(mention.link == "to" for mention in clause.mentions):
            return None
        names = [self._names(mention.hex, mention.words) for mention in held]
        fought = {label for each in self._state.decided_combats() for label in each.start.values()}
        sure = all(m.hex in fought and m.link != "word" for m in clause.mentions[1:])
        sure &= clause.mentions[0].hex in fought and all(each.sure for each in names)
        return Reading((f"{verb} {', '.join(n for each in names for n in each.orders)}",), sure)

    def _entry(self, clause: Clause) -> Reading | None:
        if "enter" not in clause.cues or not clause.mentions:
            return None
        first = clause.mentions[0]
        announced = any(
            re.match("enter|arriv|reinf|com|came|bring|appear|show|turn", w) for w in first.words
        )
        if not announced or (self._state.board.at(first.hex) and "bring" in first.words):
            return None
        pieces = self._state.board.pieces.values()
        waiting = [unit for unit in pieces if unit.status == "waiting" and unit.side == self._side]
        meant = self._fitting(first.words, waiting)
        if not meant and "state" in clause.cues:
            return TALK
        exact = [word for word in first.words if _EXACT_NAME.fullmatch(word)]
        meant = narrow(meant or waiting, lambda unit: self._state.expected(unit, first.hex)[0])
        count = next((_COUNTS[word] for word in first.words if word in _COUNTS), 1)
        alike = len({(unit.factors, unit.counter.designation) for unit in meant}) == 1
        names = exact * count or [unit.id for unit in meant[:count] if alike]
        plural = any(w in ("s", "all", "reinforcements") for w in first.words[1:]) and count == 1
        path, whole = self._path(first.hex, clause.mentions[1:])
        orders = tuple(f"enter {name} {first.hex}{path}" for name in names)
        return Reading(orders, bool(orders) and whole and not plural and first.link != "to")

    def _path(self, start: Hex, stops: Sequence[Mention]) -> tuple[str, bool]:
        """Write the way on from a hex, and say whether every hex has found its place in it."""
        stops = [stop for stop in stops if stop.link != "beside"]
        via = next((at for at, stop in enumerate(stops) if stop.link == "via"), 0)
        if via and stops[via - 1].link == "to" and all(s.link != "to" for s in stops[via:]):
            stops = [*stops[: via - 1], *stops[via:], stops[via - 1]]
        path, whole = "", True
        for at, (last, stop) in enumerate(pairwise([Mention(start, "word", ()), *stops])):
            touches = self._distance(last.hex, stop.hex) == 1
            path += f"-{stop.hex}" if touches or stop.link == "dash" else f" -> {stop.hex}"
            led = stop.link in ("to", "via", "dash") or "then" in stop.words
            whole &= last.hex != stop.hex and (led or not at or (touches and stop.link == "list"))
        return path, whole

    def _movers(self, clause: Clause) -> tuple[list[Mention], list[Mention]]:
        """Part the hexes that a move begins in from those that it goes to."""
        mentions, at = clause.mentions, self._state.board.at
        starts = [m for m in mentions if m.link == "from"][:1]
        if not starts and mentions[0].link not in ("to", "via", "beside"):
            starts = mentions[:1]
            for mention in mentions[1:-1]:
                if mention.link not in ("list", "at") or not at(mention.hex):
                    break
                starts.append(mention)
        elif not starts:
            starts = [m for m in mentions[1:] if m.link in ("at", "word") and at(m.hex)][:1]
        return starts, [m for m in mentions if not any(m is start for start in starts)]

    def _move(self, clause: Clause) -> Reading | None:
        if not clause.mentions:
            return None
        board, cues = self._state.board, clause.cues
        starts, stops = self._movers(clause)
        if starts and not board.at(starts[0].hex) and starts[0].link == "word" and cues & MOTION:
            implied = self._implied(clause, starts[0])
            if len({unit.hex for unit in implied}) == 1 and not self._is_moving:
                starts, stops = [], clause.mentions
        beside = [stop for stop in stops if stop.link == "beside"]
        if not (stops := [stop for stop in stops if stop not in beside]) and "exit" not in cues:
            lost = beside and starts and board.at(starts[0].hex) and cues & MOTION
            return UNCLEAR if lost and not clause.hedge else None
        if starts:
            # The unit may be named after its hex, as in “from 2311 the tank goes to 2111”.
            after = stops[0].words[:3] if stops and len(starts) == 1 else ()
            groups = [(m.hex, board.at(m.hex), self._names(m.hex, m.words + after)) for m in starts]
        elif (units := self._implied(clause, stops[0])) and len({u.hex for u in units}) == 1:
            label = units[0].hex
            whole = len(units) == len(board.at(label))
            names = Reading((label,) if whole else tuple(f"{u.id} {label}" for u in units))
            groups = [(label, units, names._replace(sure=len(units) == 1 or not self._is_moving))]
        else:
            means = stops[0].link == "to" and (units or cues & MOTION) and "state" not in cues
            return UNCLEAR if means and not clause.hedge and "you" not in clause.words else None
        orders: list[str] = []
        sure = not clause.parts
        paired = len(groups) == len(stops) > 1 and "and" in stops[-1].words
        sure &= not paired or "respectively" in clause.words
        ways = [[stop._replace(link="to")] for stop in stops] if paired else [stops] * len(groups)
        for (label, units, names), stops in zip(groups, ways, strict=True):
            kind = self.kind_of_move(units, stops[0].hex if stops else "")
            stated = next((each for each in ("displace", *AFTERMATH) if each in cues), "")
            if stated and self._state.phase_combats and (not kind or stated == "displace"):
                sure &= stated != "retreat" or "back" not in clause.words
                kind = stated
            blocked = bool(units and stops) and any(
                other.side != units[0].side for other in board.at(stops[-1].hex)
            )
            possible = bool(kind and units) and (kind == "advance" or not blocked)
            if verdict := self._not_played(clause, label, stops, possible):
                if verdict is TALK:
                    return TALK if units or "state" in cues or clause.hedge else None
                sure = False
            path, whole = self._path(label, stops)
            sure &= whole and names.sure
            verb = "exit" if "exit" in cues else kind.removeprefix("move")
            unheaded = units and not kind and units[0].side != self._side and not orders
            orders += [f"{units[0].side} {self._words.main_phase}"] if unheaded else []
            orders.append(f"{verb} {', '.join(names.orders)}{path}".strip())
        return Reading(tuple(orders), sure)

    def _not_played(
        self, clause: Clause, start: Hex, stops: Sequence[Mention], possible: bool
    ) -> Reading | None:
        """Return TALK or UNCLEAR for words that do not plainly make a move; else None."""
        cues, words = clause.cues, clause.words
        moves, led = bool(cues & MOTION), any(s.link in ("to", "via", "dash") for s in stops)
        if not possible:
            means = moves or (led and self._state.board.at(start))
            told = "state" in cues or clause.hedge or "you" in words or "stay" in cues
            told = told or ("your" in words and not moves)
            return UNCLEAR if means and not told else TALK
        if "state" in cues:
            after = re.split(HEX, clause.core)[-1]
            describes = re.search(r"\b(?:is|are|was|were|looks?|seems?|feels?|has)\b", after)
            return UNCLEAR if moves or "now" in words or (led and not describes) else TALK
        if "stay" in cues:
            return UNCLEAR if led or moves else TALK
        if moves:
            return None if led or not stops or stops[0].link != "at" else UNCLEAR
        between = " ".join(stops[0].words)
        listed = len(stops) > 1 and self._distance(start, stops[0].hex) == 1 and stops[0].words
        legs = pairwise((start, *(stop.hex for stop in stops)))
        near = all(self._distance(*leg) <= _FARTHEST for leg in legs)
        # As in “the road from 2311 to 2111”, or “I work from 0901 to 1701”.
        before = next((m.words for m in clause.mentions if m.hex == start), ())
        route = between == "to" and before[-1:] == ("from",) and len(before) > 1
        route = route and not self._fitting(before, self._state.board.at(start))
        route = route and _UNIT_NOUNS.isdisjoint(before)
        # As in “I rejected 2311 to 2111”.
        past = re.search(r"\b(?:i|we) (?:did\b|\w+ed$)", " ".join(before))
        if (led or listed) and near and not (route or past or _OBJECT.search(between)):
            return None
        return (
            UNCLEAR
            if led or ((stops[0].link != "list" or before[-1:] == ("from",)) and not clause.hedge)
            else TALK
        )

    def _implied(self, clause: Clause, first: Mention) -> list[Piece]:
        """Return the units that a move with no starting hex can be for."""
        board = self._state.board
        if self._state.phase_combats:
            owing = narrow(self._owing(), lambda unit: self._distance(unit.hex, first.hex) == 1)
            near = [unit for unit in owing if self._distance(unit.hex, first.hex) <= 4]
            if units := self._victors(first.hex) or ([] if "advance" in clause.cues else near):
                return self._fitting(first.words, units) or units
        if {"it", "they", "them"} & {*first.words} and self._is_moving:
            return board.at(self.last_reached)
        named = self._fitting(first.words, board.on_map())
        return narrow(named, lambda unit: unit.side == self._side)
