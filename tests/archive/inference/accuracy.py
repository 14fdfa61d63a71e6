"""How well the inference does on games whose truth is known. The benchmark prints these too."""

import dataclasses
import io
import json
import re
from typing import NamedTuple

from msgspec.structs import replace

from hexreplay.ingest.importing import unstored_view
from hexreplay.ingest.vassal.joining import join_logs
from hexreplay.vassal.log import read_vassal
from hexreplay.vassal.settings import VassalSettings
from hexreplay.vassal.unit_matching import first_seen, propose_matches
from hexreplay_engine.analysis.review import Review, review
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Point
from tests.archive.inference.drags import CAREFUL, Habits, Table, pixel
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


def _unstored(table, header):
    log = read_vassal(io.BytesIO(table.log), "game.vlog")
    header = replace(log.header, pack=header.pack, options=header.options)
    return unstored_view(header, join_logs([log]).main, LIBRARY)


def _right_defenders(table, combats):
    found = {combat.mark.step: set(combat.defenders) for combat in combats.values()}
    return sum(bool(found.get(step, set()) & units) for step, units in table.defenders.items())


def on_a_machine_game(text):
    """The number of a game's rolled combats that come back with the right defender, and in all."""
    game = read(text)
    table = Table(game, Habits(turn_marker=False, stop_on_objectives=False), names=False)
    combats = _unstored(table, game.header).review.combats
    return _right_defenders(table, combats), len(table.defenders)


def bind(game, table):
    """A game's drags, with the map numbered and the title chosen. The units match themselves."""
    view, grid = _unstored(table, game.header), table.setup.map.grid
    ends = (e.path[-1] for step in game.steps for e in step if isinstance(e, ev.Moved))
    known = sorted({end for end in ends if isinstance(end, str)})
    hexes = tuple((Point("Main", *pixel(grid, label)), label) for label in known)
    view = dataclasses.replace(view, settings=VassalSettings(hexes=hexes))
    units = propose_matches(table.setup, first_seen(view.steps, view.labels))
    about = {"title": game.header.title, "scenario": game.header.scenario}
    settings = VassalSettings(hexes=hexes, units=tuple(units.items()), **about)
    return dataclasses.replace(view, settings=settings)


class Comparison(NamedTuple):
    """A typed game, against the same game as drags and dice, bound to its title."""

    typed: Review
    bound: Review
    scores: tuple[list[int], list[int]]
    """Each side's points and then each goal's figure: as typed, and as bound.

    The typed ones are without Chinese Farm's SAM fire, which a bound score says it leaves out.
    """
    right_defenders: int
    rolled_attacks: int

    def count(self, level):
        return sum(each.level == level for each in self.bound.findings)


def compare(game, habits=CAREFUL):
    table = Table(game, habits)
    typed, bound = review(table.setup, game.steps), bind(game, table).review
    final = typed.standings[-1]
    traced = tuple(each for each in final.points if each.reason != "SAM fire")
    scores = tuple(
        [*map(each.if_ended, table.setup.title.sides), *(goal.value for goal in each.goals)]
        for each in (final._replace(points=traced), bound.standings[-1])
    )
    right = _right_defenders(table, bound.combats)
    return Comparison(typed, bound, scores, right, len(table.defenders))
