"""Arbitrary events over a few pieces, for property tests of the fold and the store."""

from hypothesis import strategies as st

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import EXITED, WAITING, Counter, OffMap, Point
from hexreplay_engine.model.provenance import Provenance

NAMES = ("a", "b", "c", "d")
SET_UP = tuple(ev.Placed(Counter(name, traits=("piece",)), WAITING, ("",)) for name in NAMES)

words = st.text(max_size=6)
small = st.integers(0, 3)
piece = st.sampled_from(NAMES)
pieces = st.lists(piece, min_size=1, unique=True).map(tuple)
place = st.sampled_from(
    ["0101", "0102", Point("Main", 5, 5), Point("Box", 5, 5), EXITED, OffMap("waiting", "Reserve")]
)
common = {
    "source": st.builds(ev.Source, words, st.none() | small, words, st.none() | small),
    "derived": st.none() | st.sampled_from(Provenance),
    "combat": st.none() | small,
}
BY_KIND = {
    ev.Placed: (st.builds(Counter, piece, words, words, words), place, st.just(("",))),
    ev.Moved: (pieces, st.lists(place, min_size=1, max_size=3).map(tuple), words),
    ev.Stacked: (pieces, words),
    ev.Eliminated: (piece,),
    ev.Flipped: (piece, small),
    ev.Marked: (piece, st.sampled_from("xy"), st.booleans()),
    ev.Concealed: (piece, st.sampled_from(["", "masked", "invisible"]), words),
    ev.TraitsChanged: (piece, st.tuples(st.tuples(st.just(0), words))),
    ev.TerrainStated: (st.just(("0101",)), words),
    ev.GroundMarked: (st.just("0101/0102"), st.sampled_from("xy"), st.booleans()),
    ev.MapLaid: (words, st.tuples(st.builds(ev.Panel, words, small, small, st.booleans()))),
    ev.TrackSet: (st.sampled_from("xy"), small | words, words),
    ev.PhaseBegan: (small, words, words, words),
    ev.CombatDeclared: (pieces, pieces),
    ev.SupportGiven: (words, pieces, small),
    ev.Rolled: (small, st.sampled_from(["typed", "vassal", "dice-server", "machine"])),
    ev.CombatResolved: (words,),
    ev.Acted: (words, pieces),
    ev.PointsAwarded: (words, small),
    ev.Said: (words, words, st.booleans()),
    ev.GameEnded: (words,),
}
events = st.one_of(*(st.builds(kind, *fields, **common) for kind, fields in BY_KIND.items()))
lines = st.lists(st.lists(events, min_size=1, max_size=3).map(tuple), max_size=20).map(
    lambda steps: [SET_UP, *steps]
)
