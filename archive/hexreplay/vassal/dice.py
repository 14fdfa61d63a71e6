"""A module's dice buttons, and the rolls that a log made with them."""

import re
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from hexreplay.vassal.chat import report_pattern
from hexreplay.vassal.expressions import parse_int
from hexreplay.vassal.grids import bool_attribute, descendants, element_class, int_attribute
from hexreplay_engine.model import events as ev
from hexreplay_engine.referee.chance import Dice

NUMBERS = r"-?[0-9]{1,6}(?:, ?-?[0-9]{1,6}){0,99}"
_RESULT = "_result"
_KEPT_BY_A_BUTTON = (_RESULT, "_total", "_keep", "_summary")
_ROLLER = re.compile(r"<([^<>]{1,100})>")


class DiceButton(NamedTuple):
    """One of a module's dice buttons."""

    name: str
    dice: Dice | None
    """None unless they are alike, evenly numbered, and all count."""
    report: re.Pattern[str] | None
    faces: tuple[tuple[int, ...], ...] = ()
    """For symbolic dice, what each face of each die is worth."""
    tells_more: bool = False
    """Its faces have words, which a number does not replace."""


def _numbered(button: Element) -> DiceButton:
    count, sides = int_attribute(button, "nDice", 2), int_attribute(button, "nSides", 6)
    bonus = int_attribute(button, "addToTotal", 0) * bool_attribute(button, "reportTotal")
    dice = Dice(count, sides, 1 + int_attribute(button, "plus", 0), bonus)
    # A button that asks can roll any dice, and one that keeps only some has other odds.
    known = count > 0 and not any(bool_attribute(button, each) for each in ("prompt", "keepDice"))
    name = button.get("name", "")
    report = report_pattern(button.get("reportFormat", ""), name=re.escape(name), result=NUMBERS)
    return DiceButton(name, dice if known else None, report)


def _symbolic(button: Element) -> DiceButton:
    worth, worded = [], False
    for die in descendants(button, "SpecialDie"):
        faces = list(descendants(die, "SpecialDieFace"))
        values = tuple(int_attribute(face, "value", 0) for face in faces)
        written = [parse_int(face.get("text", "").strip()) for face in faces]
        # Many modules number the faces only in their text.
        if len(set(values)) < 2 and None not in written:
            values = tuple(each or 0 for each in written)
        worded |= any(re.search(r"^\D+$", face.get("text", "")) for face in faces)
        worth.append(values)
    kinds = {tuple(sorted(each)) for each in worth}
    only = kinds.pop() if len(kinds) == 1 else ()
    even = len(only) > 1 and only == tuple(range(only[0], only[0] + len(only)))
    dice = Dice(len(worth), len(only), only[0]) if even else None
    name = button.get("name", "")
    report = report_pattern(button.get("format", ""), name=re.escape(name))
    return DiceButton(name, dice, report, tuple(worth), worded)


def read_buttons(module: Element) -> dict[str, DiceButton]:
    """Return the dice buttons by name. Namesakes are unknown, unless they roll the same dice."""
    buttons: dict[str, DiceButton] = {}
    for element in descendants(module, "DiceButton", "InternetDiceButton", "SpecialDiceButton"):
        symbolic = element_class(element) == "SpecialDiceButton"
        button = _symbolic(element) if symbolic else _numbered(element)
        earlier = buttons.setdefault(button.name, button)
        if (earlier.dice, earlier.faces) != (button.dice, button.faces):
            buttons[button.name] = DiceButton(button.name, None, None)
    return buttons


def is_dice_property(track: str) -> bool:
    """Whether a global property is one in which a dice button stores its last roll."""
    return track.endswith(_KEPT_BY_A_BUTTON)


def normalize_rolls(
    steps: Sequence[ev.Step], buttons: Mapping[str, DiceButton], undos: Container[int]
) -> list[ev.Step]:
    """Return the steps with each roll as one event, however the module reported it.

    A button's last result is restored at the start and by an undo, and neither is a roll.
    """
    reporting = [each for each in buttons.values() if each.report and not each.faces]
    telling = {ev.Rolled, ev.TrackSet, ev.FacesShown, *([ev.Said] if reporting else [])}
    read = list(steps)
    for at, step in enumerate(steps):
        if telling.isdisjoint(map(type, step)):
            continue
        if not at or at in undos:
            read[at] = tuple(event for event in step if not isinstance(event, ev.Rolled)) or step
        else:
            read[at] = _with_rolls(step, buttons, reporting)
    return read


def _with_rolls(
    step: ev.Step, buttons: Mapping[str, DiceButton], reporting: list[DiceButton]
) -> ev.Step:
    stated = [event for event in step if isinstance(event, ev.Rolled)]
    results: dict[str, list[tuple[int, ...]]] = {}
    shown: dict[str, list[tuple[int, ...]]] = {}
    for event in step:
        if isinstance(event, ev.TrackSet) and _is_a_result(event):
            results.setdefault(event.track.removesuffix(_RESULT), []).append(_dice(event.value))
        elif isinstance(event, ev.FacesShown) and (button := buttons.get(event.button)):
            pairs = zip(button.faces, event.faces, strict=False)
            if dice := tuple(die[face] for die, face in pairs if 0 <= face < len(die)):
                shown.setdefault(event.button, []).append(dice)
    reports = [event for event in step if isinstance(event, ev.Said) and event.report]
    # Before 3.2.17 a button kept no result, and its report is all that there is.
    for button in () if results or stated else reporting:
        for said in reports:
            found = button.report and button.report.fullmatch(said.text)
            if result := found and found.groupdict().get("result"):
                results.setdefault(button.name, []).append(_dice(result))
    symbolic = {name for name in results if name in buttons and buttons[name].faces}
    reported = any(roll.by or roll.purpose not in results for roll in stated)
    if not shown and ((reported and not symbolic) or not results):
        return step
    rolls, told = [], set[int]()
    for name, made in (results | shown).items():
        button = buttons.get(name) or DiceButton(name, None, None)
        for dice in made:
            unread = [each for each in reports if id(each) not in told]
            by, report = _roller(button, unread)
            by = by or next((roll.by for roll in stated), "")
            told |= {id(report)} if button.name in buttons and not button.tells_more else set()
            each = dice if len(dice) > 1 else ()
            rolls.append(ev.Rolled(sum(dice), "vassal", each, name, by, source=step[0].source))
    rest = (event for event in step if not isinstance(event, ev.Rolled) and id(event) not in told)
    return (*rolls, *rest)


def _is_a_result(event: ev.TrackSet) -> bool:
    return event.track.endswith(_RESULT) and bool(re.fullmatch(NUMBERS, str(event.value)))


def _dice(text: object) -> tuple[int, ...]:
    return tuple(int(die) for die in str(text).split(","))


def _roller(button: DiceButton, reports: Sequence[ev.Said]) -> tuple[str, ev.Said | None]:
    """Who pressed a button, and the report that says so."""
    for report in reports:
        if button.report and (found := button.report.fullmatch(report.text)):
            return (found.groupdict().get("player") or "").strip("<> "), report
    named = next(filter(None, (_ROLLER.search(each.text) for each in reports)), None)
    return named[1] if named else "", None
