"""Control of the stars, and the Syrians' best count against the Israelis' last (1.11, 4.3)."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from hexreplay_engine.data.titles import Setting, name_words
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.rules.heights_of_courage import supply
from hexreplay_engine.rules.heights_of_courage.terms import ISRAELI, SYRIAN
from hexreplay_engine.rules.score import Band, Levels, Points, Standing

if TYPE_CHECKING:
    from hexreplay_engine.rules.heights_of_courage.play import Heights

_BANDS = (Band("Israeli Victory", ISRAELI), Band("Draw", ""), Band("Syrian Victory", SYRIAN))
_NAMES = {
    SYRIAN: ("Syrian high-water mark", "Syrian if the turn ended here"),
    ISRAELI: ("", "Israeli count of stars"),
}
_BADHR_TOWNS = ("El Rom", "Nafakh", "El Al")


def is_badhr(setting: Setting) -> bool:
    return bool(setting.scenario.special.get("badhr"))


def levels(setting: Setting) -> Levels:
    if is_badhr(setting):
        return Levels("4.3", "total", (SYRIAN, ISRAELI), _BANDS, (0.5, 1.5), 1)
    return Levels("1.11", "lead", (SYRIAN, ISRAELI), _BANDS, (-0.5, 0.5), 0, _NAMES)


def stars(play: Heights, side: str) -> frozenset[Hex]:
    return play.region(f"{side} star")


def _can_control(play: Heights, unit: Piece, label: Hex) -> bool:
    exempt = unit.side == SYRIAN and name_words(unit.counter.designation)[:2] == ("82", "para")
    return exempt or supply.traces(play, unit, label)


def note_presence(play: Heights, unit: Piece, hexes: Iterable[Hex]) -> None:
    """A unit that only passes through a hex is the last to have occupied it."""
    for label in hexes:
        starred = label in stars(play, SYRIAN) or label in stars(play, ISRAELI)
        if starred and play.war.holders.get(label) != unit.side and _can_control(play, unit, label):
            play.war.holders[label] = unit.side


def controller(play: Heights, label: Hex) -> str:
    """Nobody, while the units in a hex cannot trace supply."""
    if units := play.board.at(label):
        return next((unit.side for unit in units if _can_control(play, unit, label)), "")
    return play.war.holders.get(label, SYRIAN if label in play.region("Syria") else ISRAELI)


def held(play: Heights, side: str) -> list[Hex]:
    return sorted(label for label in stars(play, side) if controller(play, label) == side)


def _is_estimate(play: Heights, hexes: Iterable[Hex]) -> bool:
    units = (unit for label in hexes for unit in play.board.at(label))
    return not play.ground.basis.provenance.trusted or any(supply.gap_in(play, u) for u in units)


def _new_high(play: Heights) -> Points | None:
    """What the Syrians would add to their record if the turn ended now."""
    hexes, record = held(play, SYRIAN), play.war.high_water
    if is_badhr(play.setting):
        hexes = [label for label in hexes if label in play.ground.beside("river")][:1]
        rule, reason = "4.3", f"A crossing of the Jordan held, at {listed(hexes)}"
    else:
        rule, reason = "1.11", f"A new high of {counted(len(hexes), 'star')}: {listed(hexes)}"
    if len(hexes) <= record:
        return None
    return Points(SYRIAN, len(hexes) - record, rule, reason, None, _is_estimate(play, hexes))


def end_turn(play: Heights) -> None:
    for label in stars(play, SYRIAN) | stars(play, ISRAELI):
        for unit in play.board.at(label):
            note_presence(play, unit, [label])
    if points := _new_high(play):
        play.war.high_water += points.points
        play.banked.append(points._replace(step=play.step))


def _at_the_end(play: Heights) -> Iterable[Points]:
    if not is_badhr(play.setting):
        for label in held(play, ISRAELI):
            estimated = _is_estimate(play, [label])
            yield Points(ISRAELI, 1, "1.11", f"The star at {label}", None, estimated)
        return
    for town in _BADHR_TOWNS:
        if any(play.friends_at(label, SYRIAN) for label in play.setting.map.landmark(town)):
            yield Points(SYRIAN, 1, "4.3", f"{town} occupied")


def standing(play: Heights) -> Standing:
    found = Standing((*play.banked, *filter(None, [_new_high(play)]), *_at_the_end(play)))
    if not stars(play, SYRIAN):
        return found
    scale = levels(play.setting)
    measure = found.if_ended(SYRIAN) - found.if_ended(ISRAELI) * (scale.measure == "lead")
    return found._replace(verdict=scale.bands[sum(measure > edge for edge in scale.edges)].name)
