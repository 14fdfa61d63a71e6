"""Narrows a check to one of the title's deeds, or to the moves that cost points."""

from collections.abc import Callable
from functools import wraps

from hexreplay_engine import events as ev
from hexreplay_engine.rules.crisis import errands, terms, trips
from hexreplay_engine.rules.crisis.memory import Errand
from hexreplay_engine.rules.crisis.play import Crisis
from hexreplay_engine.rules.crisis.trips import Trip
from hexreplay_engine.rules.rule import Check, Reports


def about(*verbs: str) -> Callable[[Callable[[Crisis, Errand], Reports]], Check]:
    def narrow(check: Callable[[Crisis, Errand], Reports]) -> Check:
        @wraps(check)
        def narrowed(play: Crisis, event: ev.Acted) -> Reports:
            return check(play, errands.of(play, event)) if event.action in verbs else ()

        return narrowed

    return narrow


def on_the_march(check: Callable[[Crisis, ev.Moved, Trip], Reports]) -> Check:
    """The check is made for each unit of the move."""

    @wraps(check)
    def narrowed(play: Crisis, event: ev.Moved) -> Reports:
        for trip in trips.of(play, event) if event.how in terms.MARCHES else ():
            yield from check(play, event, trip)

    return narrowed
