"""Was it the dice? A game's rolls and combats against fair dice, with the answer in words."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hexreplay.projections.analysis import measures
from hexreplay.projections.line import InterpretedLine, projection
from hexreplay_engine.analysis.dice import DiceTally, Roll, read_rolls, tallies
from hexreplay_engine.analysis.luck import (
    CombatLuck,
    ExcludedCombat,
    SideLuck,
    combat_luck,
    side_luck,
)
from hexreplay_engine.analysis.significance import FEWEST, how_often
from hexreplay_engine.inference.chat import normalized_odds
from hexreplay_engine.model.provenance import Basis
from hexreplay_engine.problems import counted

UNNAMED = "Unnamed"
VERDICTS = {
    "too_few": "Too few to judge",
    "ordinary": "Nothing unusual",
    "unusual": "Somewhat unusual",
    "very_unusual": "Very unusual",
}


class SideDice(NamedTuple):
    """One side's rolls for its attacks, or for everything else."""

    in_attacks: bool
    tally: DiceTally


class OddsRolls(NamedTuple):
    """What one side rolled in its attacks at some odds."""

    side: str
    odds: str
    rolls: list[Roll]

    @property
    def mean(self) -> float:
        return sum(roll.total for roll in self.rolls) / len(self.rolls)


@dataclass(frozen=True)
class Luck:
    """A game's rolls and combat results, measured against fair dice."""

    rolls: list[Roll]
    tallies: list[DiceTally]
    combat_results: list[CombatLuck]
    left_out: list[ExcludedCombat]
    attacks: list[SideLuck]
    """Each side's own attacks."""
    net: SideLuck | None
    """All the combats, as the luckier side sees them."""
    convention: str
    yardstick: str
    sides: tuple[str, ...]
    by_side: list[SideDice]
    by_odds: list[OddsRolls]

    @property
    def unread(self) -> int:
        """How many rolls were made with dice that are not known."""
        return sum(not roll.dice for roll in self.rolls)

    @property
    def most_unusual_tally(self) -> DiceTally | None:
        """The tally that fair dice explain least well."""
        return max(self.tallies, key=lambda each: list(VERDICTS).index(each.verdict), default=None)

    @property
    def reasons(self) -> Counter[str]:
        """How many combats were left out, for each reason."""
        return Counter(each.reason for each in self.left_out)

    @property
    def rests_on(self) -> Counter[Basis]:
        """How many combats rest on each piece of uncertain data."""
        return Counter(basis for each in self.combat_results for basis in each.rests_on)


def _without_smaller_dice(rolls: list[Roll]) -> list[Roll]:
    """Leave out a die that is only taken to have six sides and runs oddly with no 6: it may have
    fewer."""
    by_button: dict[str, list[Roll]] = defaultdict(list)
    for roll in rolls:
        if roll.assumed and roll.dice and roll.dice.number == 1:
            by_button[roll.purpose].append(roll._replace(by=""))
    doubted = {
        button
        for button, made in by_button.items()
        for tally in tallies(made)
        if _is_odd(tally) and not tally.counts[max(tally.counts)]
    }
    return [
        roll._replace(dice=None, assumed=False) if roll.purpose in doubted else roll
        for roll in rolls
    ]


def _ratio(odds: str) -> float:
    figures = [float(each) for each in re.findall(r"(?:^[+-])?[0-9]+(?:\.[0-9]+)?", odds)]
    return figures[0] / (figures[1:] or [1])[0] if figures and all(figures[1:]) else 0


def _by_side(view: InterpretedLine, rolls: list[Roll]) -> tuple[list[SideDice], list[OddsRolls]]:
    """Return each side's attack dice apart from its others, and those by their stated odds."""
    fought = {
        each.decided_at: each for each in view.review.combats.values() if each.roll is not None
    }
    players = view.interpreter.player_sides
    in_attacks, others = list[Roll](), list[Roll]()
    by_odds: dict[tuple[str, str], list[Roll]] = defaultdict(list)
    for roll in rolls:
        if (combat := fought.get(roll.step)) and combat.side and combat.roll == roll.total:
            in_attacks.append(roll._replace(by=combat.side))
            if combat.odds:
                by_odds[combat.side, normalized_odds(combat.odds)].append(roll)
        elif (side := players.get(roll.by, roll.by)) in view.sides:
            others.append(roll._replace(by=side))
    dice = [SideDice(made is in_attacks, t) for made in (in_attacks, others) for t in tallies(made)]
    rows = (OddsRolls(*key, made) for key, made in by_odds.items())
    return (
        sorted(dice, key=lambda each: (not each.in_attacks, view.sides.index(each.tally.by))),
        sorted(rows, key=lambda each: (view.sides.index(each.side), _ratio(each.odds))),
    )


def _unless_failures_are_unseen(
    view: InterpretedLine, weighed: CombatLuck | ExcludedCombat
) -> CombatLuck | ExcludedCombat:
    """Leave out an attack that was found by its effects, if it might have had none."""
    book, inference = measures.rulebook(view), view.interpreter.inference
    if not (book and inference and isinstance(weighed, CombatLuck)):
        return weighed
    seen = (a.declared_at or a.by_user for a in inference.attacks if a.step == weighed.step)
    if any(seen) or all(each.result != book.conventions.no_effect for each in weighed.offers):
        return weighed
    reason = "the attack was not declared, and a failure would have gone unseen"
    return ExcludedCombat(weighed.step, weighed.side, reason)


@projection
def luck_of(view: InterpretedLine) -> Luck:
    book, sides, combats = measures.rulebook(view), view.sides, view.review.combats
    chance = book.chance if book else None
    rolls = read_rolls(
        view.steps,
        measures.undone_steps(view),
        combats,
        chance,
        view.review.rollers,
        view.interpreter.dice,
    )
    rolls = _without_smaller_dice(rolls)
    weighed: list[CombatLuck | ExcludedCombat] = []
    if view.setup and chance:
        board, charts = view.interpreter.with_counters(view.board()), view.setup.title.charts
        weighed = [combat_luck(combat, charts, chance, board) for combat in combats.values()]
        weighed = [_unless_failures_are_unseen(view, each) for each in weighed]
        weighed.sort(key=lambda each: each.step)
    combat_results = [each for each in weighed if isinstance(each, CombatLuck)]
    attacks = [
        side_luck(side, [each for each in combat_results if each.side == side]) for side in sides
    ]
    luckier = max(attacks, key=lambda each: each.luck) if combat_results else None
    order = list(dict.fromkeys((*sides, *(roll.by for roll in rolls))))
    return Luck(
        rolls,
        sorted(tallies(rolls), key=lambda each: (each.dice, order.index(each.by))),
        combat_results,
        [each for each in weighed if isinstance(each, ExcludedCombat)],
        attacks if combat_results else [],
        side_luck(luckier.side, combat_results) if luckier else None,
        chance.convention if chance else "",
        chance.yardstick if chance else "",
        sides,
        *_by_side(view, rolls),
    )


def format_signed(value: float) -> str:
    return f"{value:+.1f}" if round(value, 1) else "0.0"


def describe_dice(tally: DiceTally) -> str:
    average = f"{counted(tally.rolls, 'roll')}, averaging {tally.mean:.2f}"
    text = f"{average} against a fair {tally.dice.mean:g}."
    if tally.verdict == "too_few":
        return f"{text} It takes at least {FEWEST} rolls to say anything."
    text += f" Fair dice are at least that far out {how_often(tally.chance)}"
    if tally.uneven is None:
        return f"{text}."
    return f"{text}, and spread as unevenly {how_often(tally.uneven)}."


def _is_odd(each: DiceTally | SideLuck) -> bool:
    return each.verdict in ("unusual", "very_unusual")


def _oddity(each: DiceTally | SideLuck, sides: Sequence[str]) -> str:
    if isinstance(each, SideLuck):
        what = f"the results of {each.side} attacks"
    elif each.by in sides:
        what = f"the {each.by} {each.dice} rolls"
    else:
        what = f"the rolls of {each.by}" if each.by else "the rolls"
    return f"{what} were {VERDICTS[each.verdict].lower()}"


def headline(luck: Luck) -> str:
    """Sum up the luck in a line. It calls the dice ordinary only if every verdict does."""
    net = luck.net
    parts: list[DiceTally | SideLuck] = [*luck.tallies, *luck.attacks]
    shown_by_side = not net and any(each.in_attacks for each in luck.by_side)
    parts += (each.tally for each in luck.by_side if shown_by_side)
    parts.sort(key=lambda each: each.verdict != "very_unusual")
    odd = [_oddity(each, luck.sides) for each in parts if _is_odd(each)]
    if net and _is_odd(net):
        strongly = "strongly " * (net.verdict == "very_unusual")
        return f"The dice {strongly}favoured the {net.side} side"
    if odd and net and net.verdict == "ordinary":
        return f"Neither side was clearly luckier in combat, but {odd[0]}"
    if odd:
        return odd[0][0].upper() + odd[0][1:]
    if not (judged := net or luck.most_unusual_tally):
        return "There is no roll to judge by"
    if judged.verdict == "too_few":
        return f"Too few {'combats' if net else 'rolls'} to blame the dice"
    return "The dice were within the ordinary"


def describe_combat_luck(net: SideLuck, yardstick: str) -> str:
    text = f"Over {counted(net.combats, 'combat')}, "
    if round(net.luck, 1):
        text += f"the {net.side} side came out {net.luck:.1f} ahead of the odds"
        text += f", where {yardstick}." if yardstick else "."
    else:
        text += "the results came to just what the odds promised."
    if net.verdict == "too_few":
        return f"{text} It takes at least {FEWEST} combats to say anything."
    return (
        f"{text} Fair dice favour one side or the other at least as much {how_often(net.chance)}."
    )
