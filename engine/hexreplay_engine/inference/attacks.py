"""Finds attacks: a declaration, a roll, and what then flips, retreats, advances or dies."""

import math
import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from hexreplay_engine.inference import chat
from hexreplay_engine.inference.corrections import AttackCorrection
from hexreplay_engine.inference.evidence import Evidence, typed_line, words_in
from hexreplay_engine.inference.sides import Sides
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.pieces import ELIMINATED, Piece, PieceId, Place, Point

LINES_BACK, STEPS_BACK = 3, 25
"""How far before its roll an attack may be declared."""
LONGEST_AFTERMATH = 30
"""In steps. The rest are in hexes."""
ADJACENT, LONGEST_RETREAT, LONGEST_RANGE = 1.3, 6.5, 20
_TOKEN = re.compile(r"[^\W_]+(?:[/&][^\W_]+)*")
_HEX = re.compile(r"(?<![\w/])(?:[A-Z]{0,2}[0-9]{2}\.?[0-9]{2}|[A-Z]{1,2}-?[0-9]{1,2})(?![\w/])")
_ALL_ADJACENT = re.compile(r"\b(?:adjacent|everyone|everything|all units)\b", re.IGNORECASE)
_across = attrgetter("x")
_RANGED = re.compile(r"\b(?:fir(?:e|es|ing)|art(?:y|illery)|bombard\w*|barrag\w*)\b", re.IGNORECASE)
_ATTACK_MARKER = {"attack", "combat", "odds", "battle", "assault", "target"}


@dataclass
class Attack:
    """One attack, at the step of its roll."""

    step: int
    side: str = ""
    attackers: tuple[PieceId, ...] = ()
    defenders: tuple[PieceId, ...] = ()
    odds: str = ""
    modifier: str = ""
    result: str = ""
    declared_at: int | None = None
    result_at: int | None = None
    places: dict[PieceId, str] = field(default_factory=dict)
    """The name of the place where each of its units stood."""
    effects: dict[tuple[int, PieceId], str] = field(default_factory=dict)
    """By step and unit: ``retreat``, ``advance``, ``loss`` or ``flip``."""
    why: list[str] = field(default_factory=list)
    by_user: bool = False
    located: bool = False
    """The chat or a marker shows the defenders."""
    named: bool = False
    """The chat shows the attackers too."""


class _Line(NamedTuple):
    step: int
    author: str
    declaration: chat.Declaration | None
    file: str


class _Change(NamedTuple):
    step: int
    unit: PieceId
    to: Place | None
    """None for a unit that stays where it is, and changes its face."""


def _rolls(evidence: Evidence) -> Iterator[tuple[int, ev.Rolled]]:
    for number in evidence.played:
        rolls = (event for event in evidence.steps[number] if isinstance(event, ev.Rolled))
        if roll := next(rolls, None):
            yield number, roll


def _declarations(evidence: Evidence) -> dict[int, _Line]:
    """Return, by the step of each roll, the line that declared its attack."""
    rolls, found = dict(_rolls(evidence)), dict[int, _Line]()
    lines: list[_Line] = []
    played = evidence.played
    for at, number in enumerate(played):
        for said in filter(None, map(typed_line, evidence.steps[number])):
            declared = chat.read_declaration(said.text)
            lines.append(_Line(number, said.author, declared, said.source.file))
        if not (roll := rolls.get(number)) or number in found:
            continue
        run = [number]
        while at + len(run) < len(played) and played[at + len(run)] in rolls:
            run.append(played[at + len(run)])
        near = [
            line
            for line in lines[-LINES_BACK - len(run) :]
            if line.declaration and line.file == roll.source.file
            if number - line.step <= STEPS_BACK + len(run)
        ]
        with_odds = [line for line in near if line.declaration and line.declaration.odds]
        # With no odds, only a line just before the roll will do.
        fresh = [
            line
            for line in near
            if line in lines[-len(run) :] and number - line.step <= 3 + len(run)
        ]
        own = [line for line in with_odds if line.author == roll.by]
        if candidates := own or with_odds or fresh:
            # Attacks that are declared together are rolled in the same order.
            found |= zip(run, candidates[-len(run) :], strict=False)
            lines.clear()
        elif lines:
            lines.append(_Line(number, "", None, ""))
    return found


def _squashed(text: str) -> str:
    return "".join(_TOKEN.findall(text.casefold()))


class _Finder:
    def __init__(self, evidence: Evidence, sides: Sides, dead_piles: frozenset[str]) -> None:
        self._evidence, self._sides, self._dead_piles = evidence, sides, dead_piles
        self._side = {
            name: "" if role.guessed else role.side
            for name, role in sides.roles.items()
            if role.kind == "unit"
        }
        """Each unit's. One whose side is not known may turn out to be a defender."""
        self._named: dict[str, list[PieceId]] = defaultdict(list)
        self._begins: dict[str, list[PieceId]] = defaultdict(list)
        for unit in self._side:
            name = _squashed(re.sub(r"\(.*\)$", "", evidence.pieces[unit].name))
            self._named[name].append(unit)
            for slash in re.finditer("/", name):
                self._begins[name[: slash.start()]].append(unit)
        self._order = {number: at for at, number in enumerate(evidence.played)}
        self._board = Board()
        self._columns: dict[str, list[Point]] = {}
        """Each map's occupied places, from left to right."""
        self.phasing = ""
        self.attacked: set[Place] = set()
        """The places attacked since the phasing side last changed."""
        self._have_attacked: set[PieceId] = set()

    def _hexes(self, here: Place, there: Place) -> float:
        """Return a distance in hexes, which off a hex grid is nothing or else endless."""
        if not isinstance(here, Point) or not isinstance(there, Point) or here.map != there.map:
            return math.inf
        spacing = self._evidence.spacing(here, self._board)
        pixels = math.dist((here.x, here.y), (there.x, there.y))
        if spacing:
            return pixels / spacing
        names = {self._evidence.locate(each, self._board)[0] for each in (here, there)}
        return 0 if not pixels or (len(names) == 1 and names != {""}) else math.inf

    def _around(self, place: Place, hexes: float = ADJACENT) -> list[PieceId]:
        if not isinstance(place, Point):
            return []
        if place.map not in self._columns:
            points = (p for p in self._board.stacks if isinstance(p, Point) and p.map == place.map)
            self._columns[place.map] = sorted(points, key=_across)
        reach = hexes * self._evidence.spacing(place, self._board) or 400
        points_of_map = self._columns[place.map]
        first, last = (
            bisect(points_of_map, place.x + by, key=_across) for by in (-reach - 1, reach)
        )
        return [
            unit
            for other in points_of_map[first:last]
            if abs(other.y - place.y) <= reach and self._hexes(place, other) <= hexes
            for unit in self._board.stacks[other]
            if unit in self._side
        ]

    def _place(self, unit: PieceId) -> Place:
        return self._board.pieces[unit].place

    def _enemies(self, unit: PieceId) -> list[PieceId]:
        side = self._side[unit]
        return [each for each in self._around(self._place(unit)) if self._side[each] != side]

    def _mentioned(self, text: str) -> dict[PieceId, float]:
        """Return the units that a text may name, or whose hexes it names, with how surely."""
        tokens, found = _TOKEN.findall(text.casefold()), dict[PieceId, float]()
        for first in range(len(tokens)):
            for name in ("".join(tokens[first : first + n]) for n in (1, 2, 3)):
                shorter = [name[: slash.start()] for slash in re.finditer("/", name)]
                readings = [(self._named.get(name), 3.0), (self._begins.get(name), 2.5)]
                readings += [(self._named.get(each), 2.0) for each in shorter if len(each) > 2]
                for units, weight in readings if len(name) > 2 else ():
                    for unit in units or ():
                        found[unit] = max(found.get(unit, 0), weight - (len(units or ()) > 2))
        if labels := {_squashed(each) for each in _HEX.findall(text)} - self._named.keys():
            for place, stack in self._board.stacks.items():
                if _squashed(self._evidence.locate(place, self._board)[1] or "") in labels:
                    found |= {unit: 3 for unit in stack if unit in self._side}
        pieces = self._board.pieces
        return {u: weight for u, weight in found.items() if u in pieces and self._in_play(u)}

    def _in_play(self, unit: PieceId) -> bool:
        return isinstance(place := self._place(unit), Point) and not self._is_dead(place)

    def _is_dead(self, place: Place) -> bool:
        if not isinstance(place, Point):
            return True
        return bool(self._dead_piles & {place.map, self._evidence.locate(place, self._board)[2]})

    def _aftermath(self, number: int, attack: Attack) -> list[_Change]:
        """Return what happens to units after a roll, and note the result that is typed."""
        evidence, changes = self._evidence, list[_Change]()
        at = self._order.get(number, len(evidence.played))
        for later in evidence.played[at : at + LONGEST_AFTERMATH]:
            for event in evidence.steps[later]:
                if said := typed_line(event):
                    declared = chat.read_declaration(said.text)
                    over = (declared and declared.odds) or chat.read_phase(said.text)
                    if later > number and over:
                        return changes
                    if not attack.result and number < later <= number + 8:
                        attack.result = chat.read_result(said.text)
                        attack.result_at = later if attack.result else None
                elif isinstance(event, ev.Rolled) and later > number:
                    return changes
                elif isinstance(event, ev.Moved):
                    changes += (_Change(later, unit, event.path[-1]) for unit in event.pieces)
                elif isinstance(event, ev.Eliminated):
                    changes.append(_Change(later, event.piece, ELIMINATED))
                elif isinstance(event, ev.TraitsChanged):
                    piece = self._board.pieces.get(event.piece)
                    if piece and evidence.flips(piece, piece.restated(event.states)):
                        changes.append(_Change(later, event.piece, None))
        return changes

    def _effects(self, changes: Iterable[_Change]) -> Iterator[_Change]:
        """Yield changes to units until one is plainly an ordinary move."""
        for change in changes:
            if change.unit not in self._side or change.unit not in self._board.pieces:
                continue
            start = self._place(change.unit)
            same_map = isinstance(change.to, Point) and getattr(start, "map", "") == change.to.map
            far = change.to and same_map and self._hexes(start, change.to) > LONGEST_RETREAT
            if change.to and far and not self._is_dead(change.to):
                return
            if self._in_play(change.unit) and self._evidence.spacing(start, self._board):
                yield change

    def _marked(self, number: int) -> list[Place]:
        """Return where attack markers were put down just before a step."""
        found = []
        for step in self._evidence.steps[max(number - 5, 1) : number]:
            for event in (each for each in step if isinstance(each, ev.Moved | ev.Placed)):
                for name in (each for each in ev.pieces_in(event) if each not in self._side):
                    text = self._evidence.pieces[name].name
                    odds = (declared := chat.read_declaration(text)) and declared.odds
                    if odds or _ATTACK_MARKER.intersection(words_in(text)):
                        found.append(self._place(name))
        return found

    def _targets(
        self,
        number: int,
        side: str,
        before: Mapping[PieceId, float],
        after: Mapping[PieceId, float],
        effects: Sequence[_Change],
    ) -> dict[Place, Counter[str]]:
        """Return each place that a side may have attacked, with the weight of each reason."""
        reasons: dict[Place, Counter[str]] = defaultdict(Counter)

        def add(units: Iterable[PieceId], reason: str, weight: float) -> None:
            for unit in (each for each in units if self._side[each] != side):
                known = reasons[self._place(unit)]
                known[reason] = max(known[reason], round(10 * weight))

        for unit, weight in {**before, **after}.items():
            add([unit], "the chat names the defender", weight + (unit in after) - 0.5)
            if self._side[unit] == side:
                add(
                    self._enemies(unit), "it is next to an attacker that the chat names", weight / 2
                )
        for place in self._marked(number):
            add(self._around(place, 0.6), "an attack marker is put on it", 3)
        for rank, change in enumerate(effects[:8]):
            fading = 0.75**rank
            if self._side[change.unit] != side:
                near = bool(self._enemies(change.unit))
                # Far from any enemy, a later move is likelier to be the next phase's.
                weight = 2.5 if near else 1.5 if before or after or not rank else 0
                add([change.unit], "the defender suffers next", weight * fading)
            elif (
                change.to
                and not self._is_dead(change.to)
                and (entered := self._around(change.to, 0.4))
                and any(self._side[each] != side for each in entered)
            ):
                add(entered, "an attacker advances into its hex", 3 * 0.9**rank)
            else:
                for enemy in self._enemies(change.unit):
                    reasons[self._place(enemy)]["an attacker beside it suffers next"] += round(
                        8 * fading
                    )
        for place in self.attacked & reasons.keys():
            reasons[place][""] = -4
        return reasons

    def _attacking_side(
        self, roller: str, before: Mapping[PieceId, float], after: Mapping[PieceId, float]
    ) -> str:
        """A player sometimes declares and rolls for the other side, and then the names show it."""
        first, second = ({self._side[u] for u in each if each[u] == 3} for each in (before, after))
        return first.pop() if len(first) == 1 and second == {roller} else roller

    def find(self, number: int, board: Board, roll: ev.Rolled, line: _Line | None) -> Attack | None:
        """Return the attack that a roll decides, if it was declared or has an attack's effects."""
        self._board, self._columns, attack = board, {}, Attack(number)
        effects = list(self._effects(self._aftermath(number, attack)))
        said = line.declaration if line else None
        before, after = (
            (self._mentioned(text) for text in (said.attacking, said.defending))
            if said
            else ({}, {})
        )
        roller = self._sides.players.get(line.author if line else roll.by) or self.phasing
        side = self._attacking_side(roller, before, after)
        targets = self._targets(number, side, before, after, effects) if side or said else {}
        target = max(targets, key=lambda place: targets[place].total(), default=None)
        reasons = targets[target] if target else Counter()
        if line and said:
            attack.odds, attack.modifier, attack.declared_at = said.odds, said.modifier, line.step
            attack.why.append(f"{line.author or 'A player'} declares it before the roll")
        if not (said and said.odds) and (not target or reasons.total() < (15 if said else 3)):
            return None
        attack.side = side
        if target:
            self.attacked.add(target)
            attack.why += (why for why, weight in reasons.most_common() if weight > 0)
            attack.defenders = tuple(u for u in self._around(target, 0.4) if self._side[u] != side)
        attack.attackers = self._attackers(attack, said, {**after, **before}, effects)
        attack.located = any("chat" in why or "marker" in why for why in attack.why)
        attack.named = attack.located and not {*before, *after}.isdisjoint(attack.attackers)
        return self._completed(attack, effects)

    def _attackers(
        self,
        attack: Attack,
        said: chat.Declaration | None,
        mentioned: Mapping[PieceId, float],
        effects: Sequence[_Change],
    ) -> tuple[PieceId, ...]:
        named = [unit for unit in mentioned if self._side[unit] == attack.side]
        if not attack.defenders:
            return tuple(unit for unit in named if mentioned[unit] == 3 and self._enemies(unit))
        target = self._place(attack.defenders[0])
        away = {unit: self._hexes(target, self._place(unit)) for unit in named}
        adjacent = [unit for unit in self._around(target) if self._side[unit] == attack.side]
        in_range = [unit for unit in named if away[unit] <= LONGEST_RANGE]
        # Of several units that fit one name, only those beside the defender are meant.
        alike = Counter(self._evidence.pieces[unit].name for unit in in_range)
        found = [
            unit
            for unit in in_range
            if away[unit] <= ADJACENT
            or (mentioned[unit] >= 2.5 and alike[self._evidence.pieces[unit].name] == 1)
        ]
        found += (
            change.unit
            for change in effects
            if change.unit in adjacent and change.to and self._hexes(target, change.to) < 0.4
        )
        everyone = not said or _ALL_ADJACENT.search(said.attacking + said.defending)
        ranged = said and _RANGED.search(said.attacking + said.verb)
        if everyone or (not found and said and said.odds and not ranged):
            fresh = [unit for unit in adjacent if unit not in self._have_attacked]
            found += adjacent if said or not fresh else fresh
        return tuple(dict.fromkeys(found))

    def _completed(self, attack: Attack, effects: Iterable[_Change]) -> Attack:
        fought = (*attack.attackers, *attack.defenders)
        self._have_attacked.update(attack.attackers)
        for unit in fought:
            name, label, _ = self._evidence.locate(self._place(unit), self._board)
            attack.places[unit] = label or name
        targets = [self._place(unit) for unit in attack.defenders]
        settled: set[PieceId] = set()
        for step, unit, to in effects:
            if unit not in fought:
                # Once others move, a unit that has retreated or advanced has finished doing so.
                # One that is pushed aside by a retreat moves a single hex.
                if to and self._hexes(self._place(unit), to) > ADJACENT:
                    settled.update(u for (_, u), e in attack.effects.items() if e != "flip")
                continue
            moved_at = max((at for at, u in attack.effects if u == unit), default=step)
            sources = (self._evidence.steps[at][0].source for at in (moved_at, step))
            in_a_later_log = len({source.file for source in sources}) > 1
            if (unit in settled or in_a_later_log) and to and not self._is_dead(to):
                break
            if to is None:
                # Artillery is flipped to show that it has fired.
                in_contact = any(
                    self._hexes(each, self._place(unit)) <= ADJACENT for each in targets
                )
                effect = "flip" if in_contact else ""
            elif self._is_dead(to):
                effect = "loss"
            elif self._hexes(self._place(unit), to) > LONGEST_RETREAT:
                effect = ""
            else:
                entered = any(self._hexes(each, to) < 0.4 for each in targets)
                won = any(
                    u in attack.defenders and e != "flip" for (_, u), e in attack.effects.items()
                )
                away = all(self._hexes(each, to) > ADJACENT for each in targets)
                steps_back = away and self._hexes(self._place(unit), to) <= ADJACENT
                forward = entered or (won and not steps_back)
                effect = "advance" if unit in attack.attackers and forward else "retreat"
            if effect:
                attack.effects[step, unit] = effect
        return attack

    def stated(self, number: int, board: Board, given: AttackCorrection) -> Attack:
        """Return an attack as the user gives it, with those of its units that are on the board."""
        self._board, self._columns, attack = board, {}, Attack(number, by_user=True)
        effects = list(self._effects(self._aftermath(number, attack)))
        attack.attackers, attack.defenders = (
            tuple(u for u in units if u in board.pieces and u in self._side and self._in_play(u))
            for units in (given.attackers, given.defenders)
        )
        attack.side = next((self._side[unit] for unit in attack.attackers), "")
        attack.odds, attack.result, attack.result_at = given.odds, given.result, None
        return self._completed(attack, effects)

    def follow(self, event: ev.Moved) -> None:
        """Note an ordinary move, which shows whose phase it is."""
        side = self._side.get(event.pieces[0])
        if side and side != self.phasing:
            self.phasing = side
            self.attacked.clear()
            self._have_attacked.clear()
        self._have_attacked.difference_update(event.pieces)


def infer_attacks(
    evidence: Evidence,
    sides: Sides,
    dead_piles: frozenset[str],
    corrections: Mapping[int, AttackCorrection],
) -> list[Attack]:
    """Return the attacks in order. A roll that fits nothing stays a plain roll."""
    declared, rolls = _declarations(evidence), dict(_rolls(evidence))
    # Players who declare their attacks roll for other things in silence.
    in_contest = len({role.side for role in sides.roles.values()} - {""}) > 1
    by_effects = in_contest and len(declared) < 0.1 * len(rolls)
    finder, attacks, board = _Finder(evidence, sides, dead_piles), list[Attack](), Board()
    played, effects, in_a_run = set(evidence.played), set[int](), False
    flipped: list[tuple[Attack, tuple[int, PieceId], Piece]] = []
    for number, step in enumerate(evidence.steps):
        attack = None
        if given := corrections.get(number):
            attack = None if given.struck else finder.stated(number, board, given)
        elif number in rolls and (number in declared or by_effects or in_a_run):
            attack = finder.find(number, board, rolls[number], declared.get(number))
        # A silent roll that comes straight after an attack may be the next one.
        moves_on = any(isinstance(e, ev.Moved | ev.Rolled) or typed_line(e) for e in step)
        in_a_run = bool(attack and attack.effects) or (
            in_a_run and (number in effects or not moves_on)
        )
        if attack:
            attacks.append(attack)
            flipped += (
                (attack, key, board.pieces[key[1]])
                for key in attack.effects
                if attack.effects[key] == "flip"
            )
            effects = {at for at, _ in attack.effects}
        for event in step:
            if (
                isinstance(event, ev.Moved)
                and number in played
                and number > max(effects, default=0)
            ):
                finder.follow(event)
            board.apply(event)
    # A face that is turned back again, such as “fired”, was no step lost.
    for attack, key, before in flipped:
        if not evidence.flips(before, board.pieces[before.id]):
            del attack.effects[key]
    return attacks


def with_defenders(sides: Sides, attacks: Iterable[Attack]) -> Sides:
    """Return the sides, where a unit of no sure side that one of two attacks is the other's."""
    roles = dict(sides.roles)
    for attack in (each for each in attacks if each.side and len(sides.sides) == 2):
        other = sides.sides[attack.side == sides.sides[0]]
        for unit in (
            each for each in attack.defenders if roles[each].guessed or not roles[each].side
        ):
            roles[unit] = roles[unit]._replace(side=other, why="The other side attacks it")
    return sides._replace(roles=roles)
