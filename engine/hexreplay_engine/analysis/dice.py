"""Who rolled what, set against fair dice."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from hexreplay_engine.analysis import significance
from hexreplay_engine.model import events as ev
from hexreplay_engine.referee.chance import Chance, Dice
from hexreplay_engine.referee.combat import Combat

MOST_TOTALS = 120
_NAMED = re.compile(r"(?<![a-z0-9])([0-9]{0,3})d([0-9]{1,3})(?![0-9])(\s*[-+]\s*[0-9])?", re.I)
# Squad Leader's words, which VASL reports with: a DR is two dice, and a dr is one.
_ABBREVIATED = {"DR": Dice(2), "dr": Dice(1)}


class Roll(NamedTuple):
    step: int
    by: str
    """A side or a player; empty if the log does not say."""
    total: int
    purpose: str
    dice: Dice | None
    """None if their size is not known, or they cannot give this roll."""
    assumed: bool = False
    """Nothing names the dice, and they are taken to have six sides."""


class DiceTally(NamedTuple):
    """One roller's rolls of one kind of dice."""

    by: str
    dice: Dice
    counts: dict[int, int]
    assumed: bool
    chance: float
    """That fair dice would average as far from the middle."""
    uneven: float | None
    """That they would be spread as unevenly."""

    @property
    def rolls(self) -> int:
        return sum(self.counts.values())

    @property
    def mean(self) -> float:
        return sum(total * count for total, count in self.counts.items()) / self.rolls

    @property
    def expected(self) -> dict[int, float]:
        odds = significance.odds_of(self.dice)
        return {total: self.rolls * odds[total] for total in self.dice.totals}

    @property
    def verdict(self) -> significance.Verdict:
        # Two tests are two chances of a false alarm, so the smaller figure is doubled.
        least = self.chance if self.uneven is None else 2 * min(self.chance, self.uneven)
        return significance.verdict(least, self.rolls)


def _fits(dice: Dice, roll: ev.Rolled) -> bool:
    each = dice._replace(number=1).totals
    return (
        dice.faces > 1
        and len(dice.totals) <= MOST_TOTALS
        and len(roll.dice) in (0, dice.number)
        and roll.total in dice.totals
        and all(die in each for die in roll.dice)
    )


def _named(purpose: str) -> Dice | None:
    if named := _NAMED.search(purpose):
        # A modifier may or may not be in the total, so such dice fit nothing.
        return Dice(int(named[1] or 1) or 1, 0 if named[3] else int(named[2]))
    return next((_ABBREVIATED[word] for word in purpose.split() if word in _ABBREVIATED), None)


def _button(purpose: str, made: list[ev.Rolled], usual: Dice | None) -> list[Dice | None]:
    """A VASSAL button's dice. One roll that they cannot give puts all of its rolls in doubt."""
    guess = _named(purpose) or usual or Dice()
    for lowest in (guess.lowest, 0) if guess.faces in (10, 100) else (guess.lowest,):
        kinds = [Dice(len(roll.dice) or guess.number, guess.faces, lowest) for roll in made]
        if all(map(_fits, kinds, made)):
            return list(kinds)
    return [None] * len(made)


def _made(
    steps: Sequence[ev.Step], undone: Container[int]
) -> Iterator[tuple[int, ev.PhaseBegan, str, ev.Rolled]]:
    """Each roll with its step, its phase, and the deed on whose line it stands."""
    now = ev.PhaseBegan(0, "", "")
    for number, step in enumerate(steps):
        deed = step[0].action if step and isinstance(step[0], ev.Acted) else ""
        for event in step:
            if isinstance(event, ev.PhaseBegan):
                now = event
            elif isinstance(event, ev.Rolled) and number not in undone:
                yield number, now, deed, event


def read_rolls(
    steps: Sequence[ev.Step],
    undone: Container[int],
    combats: Mapping[int, Combat],
    chance: Chance | None,
    rollers: Mapping[int, str] = MappingProxyType({}),
) -> list[Roll]:
    """Every roll that stands. ``chance`` is None for a game that is bound to no title.

    ``rollers`` has, by step, the side that rolled where only the rules can tell.
    """
    made = list(_made(steps, undone))
    buttons: dict[str, list[ev.Rolled]] = defaultdict(list)
    for *_, roll in made:
        if roll.origin == "vassal" or not chance:
            buttons[roll.purpose].append(roll)
    usual = chance.dice if chance else None
    sizes = {purpose: iter(_button(purpose, each, usual)) for purpose, each in buttons.items()}
    rolls = []
    for number, now, deed, roll in made:
        purpose = roll.purpose
        if roll.origin == "vassal" or not chance:
            dice = next(sizes[purpose])
            assumed = bool(dice) and not chance and not _named(purpose)
            rolls.append(Roll(number, roll.by, roll.total, purpose, dice, assumed))
            continue
        combat = None if roll.combat is None else combats.get(roll.combat)
        by = chance.rolled_by.get(purpose) or (combat.side if combat else now.side or roll.by)
        by = rollers.get(number) or by
        occasion = purpose or ("" if combat else deed if deed in chance.other_dice else now.phase)
        dice = chance.other_dice.get(occasion) or _named(purpose) or chance.dice
        rolls.append(Roll(number, by, roll.total, purpose, dice if _fits(dice, roll) else None))
    return rolls


def tallies(rolls: Sequence[Roll]) -> Iterator[DiceTally]:
    groups: dict[tuple[str, Dice], list[Roll]] = defaultdict(list)
    for roll in rolls:
        if roll.dice:
            groups[roll.by, roll.dice].append(roll)
    for (by, dice), group in groups.items():
        totals, odds = [roll.total for roll in group], significance.odds_of(dice)
        seen = Counter(totals)
        yield DiceTally(
            by,
            dice,
            {total: seen[total] for total in dice.totals},
            any(roll.assumed for roll in group),
            significance.chance_of_straying([odds] * len(totals), sum(totals)),
            significance.chance_of_unevenness(seen, odds),
        )
