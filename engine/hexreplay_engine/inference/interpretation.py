"""Puts all the inferences together, and writes them into the steps as a typed log has them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from msgspec.structs import replace

from hexreplay_engine.inference import losses, points
from hexreplay_engine.inference.attacks import Attack, infer_attacks, with_defenders
from hexreplay_engine.inference.corrections import (
    AttackCorrection,
    Corrections,
    PointsEntry,
    TurnCorrection,
    log_step_of,
)
from hexreplay_engine.inference.evidence import Evidence
from hexreplay_engine.inference.sides import Role, infer_sides
from hexreplay_engine.inference.turns import TurnStart, infer_turns
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import PieceId, Place, Point
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import StepSource
from hexreplay_engine.referee.score import Points, Standing

_Given = TypeVar("_Given", AttackCorrection, TurnCorrection, PointsEntry)


@dataclass(frozen=True)
class Inference:
    """What a log is taken to mean, with the user's corrections made."""

    sides: tuple[str, ...]
    players: Mapping[str, str]
    roles: Mapping[PieceId, Role]
    dead_piles: tuple[str, ...]
    regions: tuple[str, ...]
    """Every map, zone and deck that could be a dead pile."""
    battle_maps: frozenset[str]
    lost: Mapping[PieceId, int]
    """The step at which each unit is lost for good."""
    swaps: Sequence[losses.Swap]
    turns: Sequence[TurnStart]
    turn_marker: PieceId
    phases: Mapping[int, ev.PhaseBegan]
    attacks: Sequence[Attack]
    """A combat's number is its place here, from 1."""
    score_sources: Sequence[points.ScoreSource]
    counting: Mapping[str, str]
    """The key of each source that counts, with its side."""
    ledger: Sequence[Points]
    entered: Sequence[Points]
    """The part of the ledger that the user has entered by hand."""
    struck_turns: frozenset[int]
    struck_attacks: frozenset[int]
    """The steps at which the user says that there is none."""

    @property
    def turn_names(self) -> dict[int, str]:
        return {turn.number: turn.name for turn in self.turns if turn.name}

    def is_in_play(self, place: Place) -> bool:
        """Return whether a place is on a map that is fought on, as against a tray or a chart."""
        return isinstance(place, Point) and (place.map in self.battle_maps or not self.battle_maps)

    def applied_to(
        self, steps: Sequence[ev.Step], phases: Mapping[int, ev.PhaseBegan]
    ) -> list[ev.Step]:
        """Return the steps with phases and combats in them, marked as inferred."""
        read = list(steps)
        for number, attack in enumerate(self.attacks, 1):
            for at, unit in attack.effects:
                effect = attack.effects[at, unit]
                read[at] = tuple(_as_effect(event, unit, effect, number) for event in read[at])
            read[attack.step] = _as_attack(read[attack.step], attack, number)
        for swap in (each for each in self.swaps if each.reduces):
            removal = read[swap.left]
            flipped = ev.Flipped(swap.old, 1, source=removal[0].source, derived=Provenance.INFERRED)
            read[swap.left] = (flipped, *removal)
        for at, phase in phases.items():
            source = read[at][0].source if read[at] else ev.NOWHERE
            read[at] = (*read[at], replace(phase, source=source, derived=Provenance.INFERRED))
        return read

    def combats(self, steps: Sequence[ev.Step]) -> dict[int, Combat]:
        """Return each attack as the referee would record it, but with no strengths or table."""
        found = {}
        for number, attack in enumerate(self.attacks, 1):
            step, units = steps[attack.step], (attack.attackers, attack.defenders)
            mark = StepSource(attack.step, step[0].source)
            found[number] = Combat(
                *(number, "attack", mark, attack.side, *units, "", attack.places, attack.odds),
                roll=next((event.total for event in step if isinstance(event, ev.Rolled)), None),
                result=attack.result,
                decided_at=attack.step,
                lost=[unit for (_, unit), effect in attack.effects.items() if effect == "loss"],
            )
        return found

    def standings(self, length: int) -> list[Standing]:
        """Return the score at each step; nothing at all if no points are counted."""
        found: list[Standing] = []
        now = Standing()
        for at, line in enumerate(self.ledger):
            found += [now] * ((line.step or 0) - len(found))
            now = Standing(tuple(self.ledger[: at + 1]))
        return found + [now] * (length - len(found)) if self.ledger else []


def _as_effect(event: ev.Event, unit: PieceId, effect: str, number: int) -> ev.Event:
    kinds = (ev.TraitsChanged,) if effect == "flip" else (ev.Moved, ev.Eliminated)
    if unit not in ev.pieces_in(event) or not isinstance(event, kinds):
        return event
    if isinstance(event, ev.Moved) and effect in ("retreat", "advance"):
        return replace(event, how=effect, combat=number)
    return replace(event, combat=number)


def _as_attack(step: ev.Step, attack: Attack, number: int) -> ev.Step:
    source = step[0].source
    how = Provenance.SUPPLIED if attack.by_user else Provenance.INFERRED
    units = (attack.attackers, attack.defenders)
    declared = ev.CombatDeclared(
        *units, odds=attack.odds, source=source, derived=how, combat=number
    )
    rolled = (replace(e, combat=number) if isinstance(e, ev.Rolled) else e for e in step)
    result = ev.CombatResolved(attack.result, source=source, combat=number)
    return (declared, *rolled, *([result] if attack.result else []))


def _by_step(evidence: Evidence, given: Iterable[_Given]) -> dict[int, list[_Given]]:
    """A correction to a log that has been left out waits until the log is put back."""
    found: dict[int, list[_Given]] = defaultdict(list)
    numbers = {log_step_of(step): at for at, step in enumerate(evidence.steps)} if given else {}
    for each in given:
        if at := numbers.get(each.at):
            found[at].append(each)
    return found


def infer(evidence: Evidence, given: Corrections, chosen_piles: tuple[str, ...]) -> Inference:
    """Return what a line means. Whatever the user has given stands in place of an inference."""
    sides = infer_sides(evidence, dict(given.groups))
    piles = chosen_piles or (() if given.no_dead_piles else losses.dead_piles(evidence))
    maps = losses.battle_maps(evidence, sides.roles)
    swaps = losses.find_swaps(evidence, sides.roles, maps)
    for swap in swaps:
        sides.roles[swap.new] = sides.roles[swap.old]._replace(why="It takes a unit's place")
    lost = losses.lost_units(evidence, sides.roles, frozenset(piles), maps, swaps)
    stated = {at: each[-1] for at, each in _by_step(evidence, given.attacks).items()}
    attacks = infer_attacks(evidence, sides, frozenset(piles), stated)
    sides = with_defenders(sides, attacks)
    for attack in attacks:
        swapped = {(each.left, each.old) for each in swaps} & attack.effects.keys()
        attack.effects |= dict.fromkeys(swapped, "flip")
    begun = {at: each[-1] for at, each in _by_step(evidence, given.turns).items()}
    turns = infer_turns(evidence, sides, attacks, given.turn_marker, begun)
    sources = points.score_sources(evidence, sides.sides)
    chosen = given.score_sources
    counting = points.chosen_sources(sources) if chosen is None else dict(chosen)
    entered = [
        Points(each.side, each.points, "", each.reason or "Entered by hand", step)
        for step, made in _by_step(evidence, given.points).items()
        for each in made
    ]
    return Inference(
        sides=sides.sides,
        players=sides.players,
        roles=sides.roles,
        dead_piles=piles,
        regions=tuple(evidence.regions),
        battle_maps=maps,
        lost=lost,
        swaps=swaps,
        turns=turns.starts,
        turn_marker=turns.marker,
        phases=turns.phases,
        attacks=attacks,
        score_sources=sources,
        counting=counting,
        ledger=points.ledger(evidence, sides, sources, counting, lost, given, entered),
        entered=entered,
        struck_turns=frozenset(at for at, each in begun.items() if each.struck),
        struck_attacks=frozenset(at for at, each in stated.items() if each.struck),
    )
