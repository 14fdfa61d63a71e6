"""How well the inference does on games whose truth is known. The benchmark prints these too."""

import io
import json
import re

from hexreplay.ingest.importing import unstored_view
from hexreplay.ingest.vassal.joining import join_logs
from hexreplay.vassal.log import read_vassal
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from tests.archive.vassal import writer as w
from tests.support import LIBRARY, VASSAL_SAMPLES, read

NORMANDY = VASSAL_SAMPLES / "normandy"


def on_normandy(view):
    """Each figure as the number right and the number in all. The attacks are model-labelled."""
    expected = json.loads((NORMANDY / "expected.json").read_text(encoding="utf-8"))
    lines = (NORMANDY / "attacks.jsonl").read_text(encoding="utf-8").splitlines()
    labelled, pieces = list(map(json.loads, lines)), view.board().pieces
    markers = expected["on_main_map_at_end"].pop("markers")
    sided = [(side, each) for side, ids in expected["on_main_map_at_end"].items() for each in ids]
    found = {
        (combat.mark.source.file, combat.mark.source.log_step): combat
        for combat in view.review.combats.values()
    }
    ground = [each for each in labelled if each["kind"] == "ground" and each["rolled"]]
    real = {(each["log"], step) for each in labelled for step in each["rolled"]}

    def is_found(attack):
        combat = found.get((attack["log"], attack["rolled"][0]))
        odds = (
            [re.findall("[0-9]+", each) for each in (combat.odds, attack["odds"])] if combat else ()
        )
        return bool(combat) and odds[0] == odds[1] and combat.roll == attack["rolls"][0]

    return {
        "sides": (sum(view.labels.side(pieces[each]) == side for side, each in sided), len(sided)),
        "markers": (
            sum(view.labels.kind(pieces[each]) == "marker" for each in markers),
            len(markers),
        ),
        "attacks found": (sum(map(is_found, ground)), len(ground)),
        "attacks that are real": (len(found.keys() & real), len(found)),
    }


def as_drags(text):
    """A typed game as a VASSAL log with no chat and no module, and its rolled combats' defenders.

    Pieces have no telling names, and the phasing player drags them all, the enemy's retreats too.
    """
    game = read(text)
    setup, board, steps, defenders = LIBRARY.setup(game.header), Board(), [], {}
    sides, declared, on_table = setup.title.sides, {}, set()

    def where(place):
        if not isinstance(place, str):
            return "Tray;50;50"
        x, y = setup.map.grid.centre(place)
        return f"Main;{round(60 + 40 * x)};{round(60 + 40 * y)}"

    def commands(event):
        player = f"password of {board.side or sides[0]}"
        match event:
            case ev.Placed(counter=counter) if counter.id not in on_table:
                on_table.add(name := counter.id)
                yield w.add(name, str(len(on_table)), at=where(event.place))
            case ev.Placed() | ev.Moved():
                end = event.place if isinstance(event, ev.Placed) else event.path[-1]
                for name in ev.pieces_in(event):
                    yield w.move(name, where(end)).replace(w.PASSWORD, player)
            case ev.Eliminated():
                yield f"-/{event.piece}"
                on_table.discard(event.piece)
            case ev.Flipped():
                old, new = (w.state(level=1 + face % 2) for face in (event.face - 1, event.face))
                yield w.change(event.piece, new, old)
            case ev.Rolled():
                yield f"CHAT*** dice = {event.total} *** <{(board.side or sides[0])[:3]} player>"

    start = [f"PLAYER\tpassword of {side}\t{side[:3]} player\t{side}" for side in sides]
    for number, step in enumerate(game.steps):
        for event in step:
            made = list(commands(event))
            if number:
                steps += ([each] for each in made)
            else:
                start += made
            if isinstance(event, ev.CombatDeclared) and event.defenders:
                declared[event.combat] = set(event.defenders)
            elif isinstance(event, ev.Rolled) and not event.purpose and event.combat in declared:
                defenders[len(steps)] = declared.pop(event.combat)
            board.apply(event)
    return w.log_file(start, steps), defenders


def on_a_machine_game(text):
    """The number of a game's rolled combats that come back with the right defender, and in all."""
    data, defenders = as_drags(text)
    log = read_vassal(io.BytesIO(data), "game.vlog")
    view = unstored_view(log.header, join_logs([log]).main, LIBRARY)
    found = {combat.mark.step: set(combat.defenders) for combat in view.review.combats.values()}
    return sum(bool(found.get(step, set()) & units) for step, units in defenders.items()), len(
        defenders
    )
