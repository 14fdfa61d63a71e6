"""Other people's files, against the counts and hexes that come with them."""

import html
import json
import re
import zipfile
from xml.etree.ElementTree import fromstring

import pytest

from hexreplay.vassal import grids
from hexreplay.web import create_app
from hexreplay_engine.model import events as ev
from tests.archive.vassal import writer as w
from tests.support import VASSAL_SAMPLES, needs_vassal_samples

pytestmark = needs_vassal_samples
EXPECTED = (
    json.loads((VASSAL_SAMPLES / "expected.json").read_text())
    if VASSAL_SAMPLES.is_dir()
    else {"": {}}
)
TOUR = (VASSAL_SAMPLES / "tour.log", "--module", VASSAL_SAMPLES / "tour.mod")


@pytest.mark.parametrize("name", EXPECTED)
def test_counts(cli, archive, name):
    view = archive.view(cli.store(VASSAL_SAMPLES / name))
    events = [event for step in view.steps[1:] for event in step]

    def pieces(step):
        return sum(piece.status != "eliminated" for piece in view.board(step).pieces.values())

    assert {
        "vassal_version": view.header.vassal,
        "log_steps": view.last,
        "pieces_at_start": pieces(0),
        "pieces_at_end": pieces(view.last),
        "move_commands": sum(isinstance(event, ev.Moved) for event in events),
        "dice_rolls": sum(isinstance(event, ev.Rolled) for event in events),
        "typed_chat_lines": sum(
            isinstance(event, ev.Said) and not event.report for event in events
        ),
    } == {key: value for key, value in EXPECTED[name].items() if key != "hexes_of_piece"}


def test_the_tours_pieces_pass_through_the_hexes_that_vassal_reported(cli):
    game = cli.store(*TOUR)
    for piece, hexes in EXPECTED["tour.log"]["hexes_of_piece"].items():
        visited = dict.fromkeys(moment["hex"] for moment in cli.json("history", game, piece))
        assert list(visited)[: len(hexes)] == hexes
    assert not any(b"password" in p.read_bytes() for p in cli.folder.rglob("*") if p.is_file())


def test_every_place_that_the_tour_reports_is_named_as_vassal_named_it(cli, archive):
    view, compared = archive.view(cli.store(*TOUR)), 0
    for number, step in enumerate(view.steps):
        texts = " ".join(event.text for event in step if isinstance(event, ev.Said))
        if isinstance(step[0], ev.Moved) and (report := re.search(r"-> (.+)", texts)):
            assert view.labels.place(step[0].path[-1], view.board(number)) == report[1]
            compared += 1
    assert compared >= 20


@pytest.mark.parametrize("name", ["tour.mod", "hastings-1066.vmod", "hex-template.vmod"])
def test_a_game_on_each_real_module_is_drawn_from_its_pictures(cli, archive, file, name):
    game = cli.store(file(log_for(name)), "--module", VASSAL_SAMPLES / name)
    client = create_app(archive).test_client()
    film = client.get(f"/games/{game}/frames.json").json
    for drawn in (
        [sheet["svg"] for sheet in film["sheets"]],
        [look["svg"] for look in film["looks"]],
    ):
        pictures = re.findall(r'href="([^"]+)"', "".join(drawn))
        assert pictures
        assert {client.get(html.unescape(url)).status_code for url in pictures} == {200}


def log_for(name):
    """The first counters of a module's palette, in a row on its first board with a picture."""
    with zipfile.ZipFile(VASSAL_SAMPLES / name) as module:
        root = fromstring(module.read(next(n for n in module.namelist() if "buildFile" in n)))
    game_map = next(grids.descendants(root, "Map"))
    board = next(each for each in grids.descendants(game_map, "Board") if each.get("image"))
    where = game_map.get("mapName")
    start = [f"{where}BoardPicker\t{board.get('name')}\t0\t0"]
    for number, slot in enumerate(list(grids.descendants(root, "PieceSlot"))[:12]):
        start.append(slot.text.replace("+/null/", f"+/{number}/", 1))
        start.append(w.stack(f"s{number}", f"{where};{300 + 90 * number};400", str(number)))
    return w.log_file(start, [], module=root.get("name"))
