"""What is drawn for an article is kept with its game, and no longer."""

import gc
import weakref

import pytest

from hexreplay import archive as archives
from hexreplay.editing.packs import choose_pack
from hexreplay.publishing.articles import block_rendering, editing
from hexreplay.publishing.articles.editing import ArticleDraft
from tests.archive.packs import builders as m
from tests.archive.packs.test_transfer import PICTURE
from tests.archive.publishing.builders import block, every_block


@pytest.fixture
def pages(archive, game, at):
    text = f"{every_block(archive, game)}\n\n{block('losses', game, f'at: {at(12)}')}"
    article = f"/articles/{editing.create(archive, ArticleDraft('A title', text)).slug}"
    return article, f"{article}/cover.png", f"/games/{game}/preview.png"


def test_a_line_that_the_archive_has_dropped_is_freed(archive, client, cli, file, game, pages):
    assert all(client.get(page).data for page in pages)
    line = weakref.ref(archive.view(game))
    for number in range(archives.LINES_IN_MEMORY):
        archive.view(cli.store(file(f"Title: Mukden\nScenario: Guerrilla\nName: Game {number}")))
    gc.collect()
    assert line() is None


def test_a_second_reader_has_nothing_drawn_again(client, pages, monkeypatch):
    first = [client.get(page).data for page in pages]
    for name in ("svg", "encode"):
        monkeypatch.delattr(block_rendering.Scene, name)
    assert [client.get(page).data for page in pages] == first


def test_one_readers_choice_of_map_is_not_shown_to_the_next(archive, client, cli, file):
    m.save_map(archive, m.begin(archive), PICTURE)
    choose_pack(archive, game := cli.store(file(m.MARCH)), "My box")
    text = block("figure", game, f"at: {archive.view(game).step_id(0)}")
    article = f"/articles/{editing.create(archive, ArticleDraft('A title', text)).slug}"
    assert "Scanned map" not in client.get(f"{article}?art=drawn").text
    assert "Scanned map" in client.get(article).text
