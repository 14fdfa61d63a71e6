"""Arbitrary work on the opening game, for the round trips."""

import io
import tempfile
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from hypothesis import strategies as st
from msgspec.structs import replace

from hexreplay.archive import Archive
from hexreplay.editing import corrections, notes, variations
from hexreplay.errors import ConflictError, RefusedError
from hexreplay.ingest.importing import import_logs
from hexreplay.ingest.unpacking import Upload
from hexreplay.store import streams
from hexreplay.store.records import FindingAccepted, Note, Shape
from hexreplay_engine.model.pieces import Point
from tests.support import OPENING

AWKWARD = [*'{}\\"#“”\n\t-–;,é<>', " ", "a", "End", "Step 3", "== Annotations ==", "#4", "note"]
words = st.lists(st.sampled_from(AWKWARD), max_size=5).map("".join)
index = st.integers(0, 999)
hexes = st.sampled_from(["1811", "1912", "0101", "2211"])
places = hexes | st.builds(Point, st.just("Map"), st.integers(-9, 900), index)
shapes = st.builds(
    Shape,
    st.sampled_from(["arrow", "circle", "hexes", "front", "label"]),
    st.lists(places, min_size=2, max_size=3).map(tuple),
    st.sampled_from(["red", "blue", "green", "gold", "black"]),
    words.map("x{}".format),
)
drafts = st.builds(
    Note,
    st.just(""),
    st.just(""),
    words,
    words,
    st.sampled_from(["", "israeli-armor-1"]),
    st.just("") | hexes,
    st.sampled_from(["", "!", "?", "!!", "??", "!?", "?!"]),
    st.booleans(),
    st.lists(shapes, max_size=2).map(tuple),
)
ORDERS = ["roll 4", "vp Israeli +1", "Egyptian Movement", "eliminate 1406", "2907 vs 1406; De"]
orders = st.tuples(st.sampled_from(ORDERS), words).map(
    lambda o: f"{o[0]} {{ {o[1].replace('}', '')} }}"
)
_where = (index, index)
edits = st.lists(
    st.one_of(
        st.tuples(st.just("note"), *_where, drafts),
        st.tuples(st.just("drag"), *_where, words, index, hexes),
        st.tuples(st.just("type"), *_where, words, orders),
        st.tuples(st.just("label"), *_where, words, st.booleans()),
        st.tuples(st.just("accept"), *_where, words, st.booleans()),
        st.tuples(st.just("correct"), *_where, st.sampled_from(["", "roll 2", "roll 1\nroll 5"])),
    ),
    min_size=4,
    max_size=12,
)


@contextmanager
def new_archive():
    with tempfile.TemporaryDirectory() as folder, closing(Archive(Path(folder))) as archive:
        yield archive


def bring(archive, content, into=None):
    data = content if isinstance(content, bytes) else content.encode()
    return import_logs(archive, [Upload("sent", io.BytesIO(data))], into=into)


def worked_on(archive, work, game_id=None):
    """The opening game's id, after as many of the edits as make sense."""
    game_id = game_id or bring(archive, OPENING.read_bytes()).games[0].id
    for kind, which, number, *more in work:
        game = archive.stored(game_id).game
        # Counted from the latest, so that variations nest.
        line = list(game.lines.values())[-1 - which % min(len(game.lines), 3)]
        step = max(line.last_step - number % (len(line.steps) + 1), 0)
        at = game.step_id(step, line.id)
        with suppress(RefusedError, ConflictError):
            _edit(archive, game_id, line.id, step, at, kind, *more)
    return game_id


def _edit(archive, game, line, step, at, kind, first, *more):
    if kind == "note":
        notes.write(archive, game, replace(first, id=f"n{archive.log.end}", step=at))
    elif kind == "drag":
        units = list(archive.view(game, line).board(step).pieces)
        variations.drag(archive, game, at, line, first, units[more[0] % len(units)], more[1])
    elif kind == "type":
        variations.play(archive, game, at, line, first, *more)
    elif kind == "label":
        variations.label_line(archive, game, line, first, *more)
    elif kind == "accept":
        where, author = None if more[0] else at, notes.normalize_name(first)
        accepted = FindingAccepted("5.14", where, "house rule", streams.now(), author)
        archive.log.append(streams.encode_records(archive.notebook(game).head, [accepted]))
    else:
        corrections.correct(archive, game, at, "", first, drop=True)
