"""Reads a clause as a move, a retreat, an advance or an arrival."""

from collections.abc import Sequence
from itertools import pairwise

from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.notation.sentence_grammar import is_all_read, main_verb
from hexreplay_engine.notation.sentence_orders import Clause, Reading
from hexreplay_engine.notation.sentence_parser import Mention
from hexreplay_engine.notation.sentence_paths import path_from
from hexreplay_engine.notation.sentence_position import Choice, Position, count_in
from hexreplay_engine.notation.sentence_tagger import kinds_in
from hexreplay_engine.notation.sentence_words import ACTIONS, MOTIONS
from hexreplay_engine.notation.unit_lookup import narrow
from hexreplay_engine.referee.vocabulary import Vocabulary

_FARTHEST = 24
"""In hexes. A longer move is played unasked only if a verb says that it is one."""
_LONGEST_RETREAT = 6
_OF_A_LIST = ("hex", "and", "comma", "name", "noun", "article", "at", "from", "with")


class MoveFinder:
    """Reads clauses about moving against a game's current state."""

    def __init__(self, position: Position, words: Vocabulary) -> None:
        self._position, self._state, self._words = position, position.state, words
        self.last_reached: Hex = ""
        """Where the last move ended, or the hex last spoken of, which is what “it” may mean."""

    def entry(self, clause: Clause) -> Reading | None:
        """Read the arrival of reinforcements."""
        position, state = self._position, self._state
        if not clause.mentions:
            return None
        first, *stops = clause.mentions
        announced = kinds_in(clause.before(first)) & {"enter", "reinforcement"}
        arrived = first.link == "from" or "enter" not in announced
        if not announced or (arrived and position.holds(first.hex, own=True)):
            return None
        waiting = (unit for unit in state.board.pieces.values() if unit.status == "waiting")
        due = [u for u in waiting if u.side == position.side and state.expected(u, first.hex)[0]]
        subject = clause.subject()
        names = [word for word in subject if word.is_a("name")]
        units = narrow(position.choose(names, due).units, lambda u: state.expected(u, first.hex)[1])
        if not units or not (path := path_from(first.hex, stops, clause, position)):
            return None
        stated = count_in(subject) or len(units) * ("all" in clause.texts)
        # “Reinforcements:” may head a list of one.
        plural = any(word.is_a("name", "noun") and word.is_plural for word in subject[1:])
        count = stated or (len(units) if plural and "single" not in clause.kinds else 1)
        alike = len({(unit.factors, unit.counter.designation) for unit in units}) == 1
        sure = (count == len(units) or (alike and count < len(units))) and count == (stated or 1)
        sure &= all(position.choose([word], units[:1]).sure for word in names)
        sure &= first.link != "to" or state.expected(units[0], first.hex)[1]
        orders = tuple(f"enter {unit.id} {first.hex}{path.text}" for unit in units[:count])
        return Reading(orders, sure and path.sure and is_all_read(clause.words, MOTIONS))

    def move(self, clause: Clause) -> Reading | None:
        """Read a clause that names, or implies, some units and where they go."""
        position, kinds = self._position, clause.kinds
        led = kinds & MOTIONS or any(mention.link == "to" for mention in clause.mentions)
        fights = "roll" in kinds and not position.is_moving
        if not clause.mentions or fights or ("stay" in kinds and not led):
            return None
        starts = self._starts(clause)
        stops = [m for m in clause.mentions if not any(m is start for start in starts)]
        if not stops and "exit" not in kinds:
            return None
        groups = [self._movers(clause, start, alone=len(starts) == 1) for start in starts]
        groups = groups or [self._implied(clause, stops[0].hex)]
        ways, sure = [stops] * len(groups), True
        if len(groups) == len(stops) > 1 and "and" in kinds_in(stops[-1].before):
            ways = [[stop._replace(link="to", before=stops[0].before)] for stop in stops]
            apart = not all(position.touches(a.hex, [b.hex]) for a, b in pairwise(stops))
            sure = apart or "respectively" in clause.texts
        moves = [self._moved(clause, *each) for each in zip(groups, ways, strict=True)]
        if len(found := list(filter(None, moves))) < len(moves):
            return None
        if starts[1:]:
            # Units that move together are named in one list, with nothing between them.
            listing = clause.before(starts[-1])[len(clause.before(starts[0])) :]
            sure &= all(word.is_a(*_OF_A_LIST) for word in listing)
            sure &= position.names_only(clause.words, clause.mentions, [m.hex for m in starts])
        # Only a retreat is ever made for the other player.
        allowed = MOTIONS | {"you"} if found[0].orders[-1].startswith("retreat") else MOTIONS
        sure &= all(each.sure for each in found) and is_all_read(clause.words, allowed)
        # “That opens the road to 1611” is about no unit, though one has yet to retreat.
        meant = bool(sure or starts or "ground" not in kinds or "retreat" in kinds)
        orders = dict.fromkeys(order for each in found for order in each.orders)
        return Reading(tuple(orders), sure, meant and all(each.possible for each in found))

    def _starts(self, clause: Clause) -> list[Mention]:
        """Return the hexes that a move begins in."""
        mentions, at = clause.mentions, self._position.at
        opening = mentions[0]
        left = next(
            (m for m in mentions if m.link == "from" or (m.link == "with" and at(m.hex))), None
        )
        if left and (left is opening or opening.link == "to" or not at(opening.hex)):
            starts = [left]
        elif opening.link in ("to", "via"):
            return []
        else:
            # In “I retreat 1711, 1611” and “the tank takes 1811”, the first hex is a stop.
            implied = self._state.phase_combats or "name" in clause.kinds
            after_verb = kinds_in(clause.before(opening)) & MOTIONS and not opening.is_subject
            if implied and after_verb and not at(opening.hex):
                return []
            starts = [opening]
        sides = {unit.side for unit in at(starts[0].hex)}
        has_end = starts[0] is not opening or "exit" in clause.kinds
        for mention in mentions[mentions.index(starts[0]) + 1 : None if has_end else -1]:
            acts = kinds_in((*starts[-1].after, *mention.before)) & ACTIONS
            friend = sides and {unit.side for unit in at(mention.hex)} == sides
            if acts or not friend or mention.link not in ("", "at", "from", "with"):
                break
            starts.append(mention)
        return starts

    def _movers(self, clause: Clause, start: Mention, alone: bool) -> Choice:
        """Return the units that move from a hex."""
        words = clause.subject() if alone else [w for w in start.name if not w.is_a("count")]
        units, sure = self._position.choose(words, self._position.at(start.hex))
        # “The road from 2311 to 2111” names no unit.
        described = kinds_in(start.name)
        # Nor does “2311 and friends” name them all.
        opening = clause.words[len(clause.before(start)) : main_verb(clause.words)][:4]
        sure &= not (alone and "and" in kinds_in(opening[1:2]) and "noun" in kinds_in(opening))
        if "ground" in described and not (described & {"name", "noun"} or start.is_subject):
            sure &= bool(kinds_in(clause.before(start)[: -len(start.name)]) & MOTIONS)
        return Choice(units, sure)

    def _implied(self, clause: Clause, first: Hex) -> Choice:
        """Return the units that a move with no starting hex can be for."""
        position, subject = self._position, clause.subject()
        texts, friends = {word.text for word in subject}, self._state.on_map(position.side)
        owing = [u for u in position.owing() if position.distance(u.hex, first) <= _LONGEST_RETREAT]
        own, theirs = bool(texts & {"mine", "my", "i"}), bool(texts & {"yours", "your", "you", "u"})
        owing = narrow(
            [] if "advance" in clause.kinds else owing,
            lambda unit: own == theirs or (unit.side == position.side) == own,
            lambda unit: position.touches(unit.hex, [first]),
        )
        if free := ([] if "retreat" in clause.kinds else position.victors(first)) or owing:
            units, sure = position.choose(subject, free)
        elif "name" in kinds_in(subject):
            units, sure = position.choose(subject, friends)
            units = units if sure or len(units) < len(friends) else []
        else:
            refers = texts & {"it", "they", "he"} and position.is_moving
            units = [unit for unit in friends if refers and unit.hex == self.last_reached]
            sure = len(units) == 1
        stack = [unit for unit in units if unit.hex == units[0].hex]
        return Choice(stack, sure and stack == units)

    def _moved(self, clause: Clause, movers: Choice, stops: Sequence[Mention]) -> Reading | None:
        """Return the order that takes one stack by some stops."""
        position, (units, sure), kinds = self._position, movers, clause.kinds
        if not units or not (path := path_from(units[0].hex, stops, clause, position)):
            return None
        hexes, side = [units[0].hex, *(stop.hex for stop in stops)], units[0].side
        kind = position.kind_of_move(units, hexes[1] if stops else "")
        stated = next((each for each in ("displace", "retreat", "advance") if each in kinds), "")
        if stated and self._state.phase_combats and (not kind or stated == "displace"):
            # Where the table is not known, only the words say who lost.
            unjudged = not any(combat.meaning for combat in self._state.decided_combats())
            sure &= stated == "displace" or (unjudged and units[0] in position.fighters())
            kind = stated
        lost = position.doomed() if kind == "advance" else []
        blocked = any(unit.side != side and unit not in lost for unit in position.at(hexes[-1]))
        if not kinds & MOTIONS:
            if blocked and all(stop.link != "to" for stop in stops):
                return None
            sure &= all(position.distance(*leg) <= _FARTHEST for leg in pairwise(hexes))
            sure &= "self" not in kinds or bool(kinds & {"via", "unknown"})
        if kind == "move":
            sure &= "your" not in kinds_in(clause.subject())
        else:
            sure &= stated in ("", kind)
        verb = "exit" if "exit" in kinds else kind.removeprefix("move")
        order = f"{verb} {position.written(units)}{path.text}".strip()
        unheaded = not kind and side != position.side
        orders = (f"{side} {self._words.main_phase}", order) if unheaded else (order,)
        possible = bool(kind) and not blocked
        return Reading(orders, sure and path.sure and possible, possible)
