"""Reads a clause as an attack, as more of an attack that was declared, or as a loss."""

from collections.abc import Sequence
from itertools import groupby

from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.notation.sentence_grammar import is_all_read
from hexreplay_engine.notation.sentence_orders import Clause, Reading
from hexreplay_engine.notation.sentence_parser import Mention
from hexreplay_engine.notation.sentence_position import Position, count_in
from hexreplay_engine.notation.sentence_tagger import Word, kinds_in
from hexreplay_engine.notation.sentence_words import HEDGES
from hexreplay_engine.referee.vocabulary import Vocabulary

_OF_AN_ATTACK = frozenset({"attack", "move", "support", "part"})
_EITHER = "?"
"""The role of a unit that may be fighting or may be giving support."""


def _joins(mention: Mention) -> bool:
    """Return whether a hex is named as an addition to an attack, as in “and 1912 helps”."""
    helps = any(w.is_a("support") or w.text in ("too", "joins in") for w in mention.after[:1])
    return mention.link in ("with", "from") or helps


def _states_attack(clause: Clause, second: Mention) -> bool:
    """Return whether the words plainly say that there is an attack, whoever makes it."""
    first = clause.mentions[0]
    if any(text.startswith("need") for text in clause.texts):
        return False
    if "roll" in clause.kinds:
        # A roll shows that there was an attack, whatever that is called.
        reported = (kinds_in(first.before) - kinds_in(first.name)) & {"opinion", "inert"}
        reported |= {"that"} & {*clause.texts}
        counted = any(w.is_a("number") and not w.is_a("count", "noun") for w in clause.words)
        hedged = clause.kinds & {*HEDGES, "stray", "stay", "turn", "you"}
        if not (reported or counted or hedged):
            return True
    aimed = any(mention.link == "at" and not mention.name for mention in (first, second))
    worded = "attack" in clause.kinds or (aimed and (second.link == "at" or "fire" in clause.kinds))
    return worded and is_all_read(clause.words, _OF_AN_ATTACK)


class CombatFinder:
    """Reads clauses about combat against a game's current state."""

    def __init__(self, position: Position, words: Vocabulary) -> None:
        self._position, self._words = position, words

    def attack(self, clause: Clause) -> Reading | None:
        """Read a clause that names units of both sides, and no other hex."""
        position, mentions = self._position, clause.mentions
        own = [m.hex for m in mentions if position.holds(m.hex, own=True)]
        enemy = [m.hex for m in mentions if position.holds(m.hex, own=False)]
        if not (own and enemy) or any(m.hex not in (*own, *enemy) for m in mentions):
            return None
        unannounced = position.is_moving and not clause.kinds & {"attack", "roll"}
        if unannounced or clause.kinds & {"eliminate", "reduce"}:
            return None
        roles = [self._role(clause, m, enemy if m.hex in own else own) for m in mentions]
        fighting = [m for m, role in zip(mentions, roles, strict=True) if not role]
        runs = [list(run) for _, run in groupby(fighting, key=lambda m: m.hex in own)]
        # The attackers may come in two parts, round the defenders. Otherwise that is two attacks.
        if len(runs) != 2 and not (len(runs) == 3 and _joins(runs[2][0])):
            return None
        if any(m.is_subject and not m.link for m in runs[1][1:]):
            return None
        if any("attack" in kinds_in(m.before) for m in runs[1][1:]):
            return None
        first, second = runs[0][0], runs[1][0]
        passive = second.link in ("with", "from") or "attack" not in kinds_in(first.after)
        sure = (first.hex in own or passive) and _states_attack(clause, second)
        sides = {True: [m.hex for m in fighting if m.hex in enemy], False: own}
        sure &= all(position.touches(m.hex, sides[m.hex in own]) for m in fighting)
        sure &= len(runs) == 2 or len(sides[True]) == 1
        fought = {unit for combat in position.state.phase_combats for unit in combat.defenders}
        sure &= not any(unit.id in fought for label in enemy for unit in position.at(label))
        roles = [
            role.strip(_EITHER) or ("attackers" if m.hex in own else "defenders")
            for m, role in zip(mentions, roles, strict=True)
        ]
        # In “both 1911 and 1912”, it is hexes that are counted.
        named, all_named = self._named(mentions, roles, counted=range(2, len(own) + 1))
        sure &= all_named and len(fighting) == roles.count("attackers") + roles.count("defenders")
        sure &= self._uses_all_fire(clause, roles)
        sure &= position.names_only(clause.words, mentions, [*own, *enemy])
        head = f"{named.pop('attackers')} vs {named.pop('defenders')}"
        order = "; ".join((head, *map(" ".join, named.items()), *clause.parts))
        possible = any(position.touches(label, enemy) for label in own)
        if position.is_moving and "Combat" in self._words.phases:
            return Reading(
                (f"{position.side} Combat", order), sure and "roll" in clause.kinds, possible
            )
        return Reading((order,), sure, possible)

    def addition(self, clause: Clause) -> Reading | None:
        """Read the support, roll or result of an attack that has been declared."""
        position, unrolled = self._position, self._position.unrolled()
        if not (unrolled and clause.mentions and clause.kinds & {"support", "roll", "points"}):
            return None
        combat = unrolled[0]
        fighting = [combat.start[unit] for unit in (*combat.attackers, *combat.defenders)]
        helpers = [mention for mention in clause.mentions if mention.hex not in fighting]
        roles = [self._role(clause, mention, fighting) for mention in helpers]
        if not all(roles) or _EITHER in roles or not all(position.at(m.hex) for m in helpers):
            return None
        named, sure = self._named(helpers, roles)
        if not (parts := [*map(" ".join, named.items()), *clause.parts]):
            return None
        sure &= self._uses_all_fire(clause, roles) and (len(unrolled) == 1 or not helpers)
        return Reading(("; ".join(parts),), sure and is_all_read(clause.words, _OF_AN_ATTACK))

    def _named(
        self, mentions: Sequence[Mention], roles: Sequence[str], counted: Sequence[int] = ()
    ) -> tuple[dict[str, str], bool]:
        """Return the units in each role, as the notation names them, and whether that is sure."""
        position, sure = self._position, True
        names: dict[str, dict[str, None]] = {}
        for mention, role in zip(mentions, roles, strict=True):
            words = [word for word in mention.name if count_in([word]) not in counted]
            choice = position.choose(words, position.at(mention.hex))
            names.setdefault(role, {})[position.written(choice.units)] = None
            sure &= choice.sure
        return {role: ", ".join(each) for role, each in names.items()}, sure

    def _role(self, clause: Clause, mention: Mention, opponents: Sequence[Hex]) -> str:
        """Return the kind of support that a hex gives; nothing if it fights."""
        position = self._position
        own = position.holds(mention.hex, own=True)
        near = position.touches(mention.hex, opponents)
        stated = next(reversed(self._fire_in(mention.before)), "")
        defensive = stated in ("FPF", "SAM")
        if stated and own != defensive and (own or not near or mention.link in ("from", "with")):
            return stated
        if not any("artillery" in unit.counter.type for unit in position.at(mention.hex)):
            return ""
        if near:
            return _EITHER if "support" in kinds_in((*mention.before, *mention.after[:2])) else ""
        kind = "barrage" if own else "FPF"
        return (
            kind if kind in self._words.unit_support and (own or "support" in clause.kinds) else ""
        )

    def _fire_in(self, words: Sequence[Word]) -> list[str]:
        """Return the kinds of support that some words name."""
        fire = [word.text for word in words if word.is_a("fire")]
        kinds = self._words.unit_support
        return [kind for text in fire for kind in kinds if text.startswith(kind.lower()[:6])]

    def _uses_all_fire(self, clause: Clause, roles: Sequence[str]) -> bool:
        return {*self._fire_in([w for w in clause.words if not w.is_a("name")])} <= {*roles}

    def loss(self, clause: Clause) -> Reading | None:
        """Read an elimination or a lost step."""
        position, mentions = self._position, clause.mentions
        verb = next((each for each in ("reduce", "eliminate") if each in clause.kinds), "")
        if not verb or any(m.link == "to" or not position.at(m.hex) for m in mentions):
            return None
        led = any("to" in kinds_in(mention.after[:1]) for mention in mentions)
        if led or any(mention.is_subject for mention in mentions[:-1]):
            return None
        fighters = position.fighters()
        if mentions:
            names = [m.name for m in mentions] if mentions[1:] else [tuple(clause.subject())]
            chosen = [
                position.choose(name, position.at(mention.hex))
                for mention, name in zip(mentions, names, strict=True)
            ]
            sure = all(len(each.units) == 1 or count_in(clause.words) for each in chosen)
        else:
            named = position.choose(clause.words, fighters)
            sure = "name" in clause.kinds and named.sure and len(named.units) == 1
            losers = position.doomed() or position.owing()
            chosen = [named if sure else position.choose(clause.words, losers)]
            if not (chosen[0].units and clause.kinds & {"name", "noun", "pronoun"}):
                return None
            sure |= len(position.doomed()) == 1
        units = [unit for each in chosen for unit in each.units]
        sure &= all(each.sure for each in chosen) and len({unit.side for unit in units}) == 1
        sure &= is_all_read(clause.words, {verb, "result", "exit", "opinion", "place"})
        possible = all(unit in fighters for unit in units)
        if not (possible or sure) and "unknown" in clause.kinds:
            return None
        listed = ", ".join(u.hex if len(position.at(u.hex)) == 1 else u.id for u in units)
        return Reading((f"{verb} {listed}",), sure and possible, possible)
