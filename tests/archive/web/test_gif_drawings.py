"""An animation has only the drawings that its page shows."""

import pytest
from PIL import Image, ImageSequence
from playwright.sync_api import expect

from hexreplay.editing import notes
from hexreplay.store.records import Note, Shape
from tests.archive.web.replays import choose, open_replay
from tests.support import OPENING


def downloaded(page):
    """For each frame, its pixels."""
    expect(page.locator(".picker-preview[aria-busy=false] .picture")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download GIF").click()
    with Image.open(download.value.path()) as gif:
        return [frame.convert("RGB").tobytes() for frame in ImageSequence.Iterator(gif)]


@pytest.mark.parametrize("untick", ["drawings", "voice"])
def test_a_gif_leaves_out_what_is_unticked(page, cli, archive, untick):
    game = cli.store(OPENING)
    at = archive.view(game).game.step_id

    def draw(step, author):
        ring = Shape("circle", ("1911",), "blue")
        notes.write(archive, game, Note(author, at(step), author, shapes=(ring,)))

    def gif(unticked):
        open_replay(page, game, "?step=2")
        if unticked and untick == "voice":
            choose(page, "Early")
        page.get_by_role("button", name="Figure").click()
        page.get_by_role("link", name="Animation and more").click()
        if untick == "drawings":
            expect(page.locator(".picker-preview .picture")).to_be_visible()
            page.get_by_label("Drawings made in the replay").set_checked(not unticked)
            page.wait_for_load_state("networkidle")
        return downloaded(page)

    draw(2, "Late")
    before = gif(untick == "drawings")
    draw(1, "Early")
    assert gif(False)[1] != before[1]
    assert gif(True) == before
