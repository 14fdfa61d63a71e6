"""Reads the hexes that a sentence sends a unit to as one path."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.notation.sentence_orders import Clause
from hexreplay_engine.notation.sentence_parser import Mention
from hexreplay_engine.notation.sentence_position import Position
from hexreplay_engine.notation.sentence_tagger import kinds_in
from hexreplay_engine.notation.sentence_words import MOTIONS


class Path(NamedTuple):
    """The way on from a hex."""

    text: str
    """In the notation, as in ``-2211 -> 2011``."""
    sure: bool


def path_from(
    start: Hex, stops: Sequence[Mention], clause: Clause, position: Position
) -> Path | None:
    """Return the way on from a hex; None if one of the stops is no part of it."""
    if any(map(_is_anothers, stops[1:])):
        return None
    stops = _in_order(start, stops, position)
    text, sure = "", not (stops and stops[-1].link == "via")
    for at, (last, stop) in enumerate(pairwise([Mention(start, "", (), (), ()), *stops])):
        touches, words = position.touches(last.hex, [stop.hex]), kinds_in(stop.before)
        if stop.link in ("from", "with", "against") or stop.hex == last.hex:
            return None
        if stop.link in ("", "at"):
            if not _continues(stops, at, touches, position):
                return None
            sure &= bool(at) or (touches and not stop.link) or _is_placed(stops, clause, position)
        sure &= stop.link != "for" or bool(clause.kinds & MOTIONS)
        if position.holds(stop.hex, own=True):
            # A friend's hex may as well begin another order.
            placed = "place" in clause.kinds and bool(stop.link or "finite" in words)
            # A list that ends its sentence has no verb still to come.
            placed |= bool(at and touches and not stop.before and clause.ends_sentence)
            following = stops[min(at + 1, len(stops) - 1)]
            listed = (
                following.lead in ("", stop.lead) or "place" in kinds_in(following.before) or not at
            )
            passed = (touches and listed) or stop.link == "via"
            sure &= (stop.link in ("to", "for") or placed) if stop is stops[-1] else passed
        if at and not (words & MOTIONS):
            sure &= not words & {"unknown", "opinion", "inert", "be"}
            # So may a leap that leads no farther from the start.
            farther = position.distance(start, stop.hex) > position.distance(start, last.hex)
            sure &= touches or farther
        sure &= (touches or stop.lead != "-") and stop.hex != start
        text += f"-{stop.hex}" if touches or stop.lead == "-" else f" -> {stop.hex}"
    # A corrected hex that holds a unit may have been meant for the start.
    return Path(text, sure and not ("corrected" in clause.kinds and position.at(stops[-1].hex)))


def _is_anothers(stop: Mention) -> bool:
    """Return whether some unit or player is spoken of on the way to a hex, and so goes there."""
    return any(
        word.is_a("name", "noun", "your", "self", "you")
        or word.text in ("mine", "yours", "he", "they")
        for word in stop.before
        if word not in stop.name
    )


def _in_order(start: Hex, stops: Sequence[Mention], position: Position) -> list[Mention]:
    """Return the stops as they are reached: “to 2011 via 2211 and 2111” has the last one first."""

    def link(stop: Mention) -> str:
        if stop.link == "with" and not position.at(stop.hex):
            return "via" if stop.lead == "by" else "at" if stop.name else "with"
        return stop.link

    found = [stop._replace(link=link(stop)) for stop in stops]
    if len(found) < 2 or found[0].link == "via" or found[1].link != "via":
        return found
    end, *way = found
    listed = all(stop.link in ("via", "") or stop.lead == "-" for stop in way)
    nearer = position.distance(start, way[0].hex) < position.distance(start, end.hex)
    return [*way, end._replace(link="to")] if listed and nearer else found


def _continues(stops: Sequence[Mention], at: int, touches: bool, position: Position) -> bool:
    """Return whether a hex that no word leads to is a stop, and not a unit with its own order."""
    stop = stops[at]
    if not at:
        listed = not (stop.before or touches) and position.holds(stop.hex, own=True)
        return bool(stop.link) or not (listed or stop.lead in ("and", "&", "nor"))
    following = stops[at + 1] if stop is not stops[-1] else None
    if following and following.link == "to" and following.before[0].is_a("to"):
        arrived = any(each.link == "to" for each in stops[:at])
        chained = following.lead == "-" and not position.at(stop.hex)
        if not touches or (arrived and not chained):
            return False
    placed = "place" in kinds_in(stop.before) or stops[at - 1].link == "via"
    lastly = not following and any(word.text == "then" for word in stop.before)
    return not stop.is_subject and (placed or lastly or (touches and not stop.link))


def _is_placed(stops: Sequence[Mention], clause: Clause, position: Position) -> bool:
    """Return whether the verb makes a destination of a first stop that has no “to” before it."""
    kinds, stop = clause.kinds, stops[0]
    if "place" in kinds or ("retreat" in kinds and position.state.phase_combats):
        return True
    plain = kinds & MOTIONS and not kinds & {"inert", "opinion"}
    led = stop.link == "at" or "to" in kinds
    return bool(plain and led and len(stops) == 1 and not position.at(stop.hex))
