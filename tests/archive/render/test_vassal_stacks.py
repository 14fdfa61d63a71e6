"""Pieces that share a pixel, or overlap, lie as VASSAL lays them."""

import pytest

from hexreplay.render.sprites import placed_pieces
from hexreplay.render.surface_factory import surface_for
from tests.archive.vassal import pbem
from tests.archive.vassal import writer as w


@pytest.fixture
def laid(cli, archive, file):
    """Returns a log's last position: each piece with its pixel, in the order of drawing."""

    def lay(start, steps=(), metrics=""):
        build = w.BUILD_FILE.replace('"Main">', f'"Main"><x.StackMetrics {metrics}/>')
        module = file(w.module_file(**{"buildFile.xml": build}))
        view = archive.view(cli.store(file(w.log_file(start, steps)), "--module", module))
        found = placed_pieces(surface_for(view), view.board(), "Main", (0, 0, 600, 420))
        return [(piece.id, spot.x, spot.y) for piece, spot in found]

    return lay


def test_each_stack_on_a_pixel_begins_at_that_pixel(laid):
    start = pbem.position(a="0101", b="0101", c="0201")
    joined = [[w.move("c", pbem.at("0101"), "b")]]
    assert laid(start, joined) == [("a", 30, 35), ("b", 30, 35), ("c", 32, 31)]


def test_pieces_that_do_not_stack_lie_in_the_order_in_which_they_were_put_down(laid):
    places = {"a": "Main;50;50", "b": "Main;60;60", "c": "Main;50;50"}
    start = [w.add(name, at=at) for name, at in places.items()]
    assert laid(start, metrics='disabled="true"') == [("a", 50, 50), ("b", 60, 60), ("c", 50, 50)]


@pytest.mark.parametrize(
    ("attribute", "rise"), [("", 18), ('maxStack="1"', 0), ('maxStack="26"', 22)]
)
def test_a_deck_is_as_high_as_its_module_says(cli, archive, file, attribute, rise):
    """Each card that shows lies two pixels above the last. There are twelve, and ten is usual."""
    pile = f'<x.DrawPile name="Cards" x="150" y="105" {attribute}/>'
    module = file(
        w.module_file(**{"buildFile.xml": w.BUILD_FILE.replace('"Main">', f'"Main">{pile}')})
    )
    cards = [f"c{n}" for n in range(12)]
    start = [*map(w.add, cards), f"+/9/deck;true/Main;150;105;true;{','.join(cards)}"]
    whole = archive.view(cli.store(file(w.log_file(start, [])), "--module", module))
    for view in (whole, whole.for_export()):
        _, top = placed_pieces(surface_for(view), view.board(), "Main", (0, 0, 600, 420))[-1]
        assert (top.x, top.y) == (150 + rise, 105 - rise)
