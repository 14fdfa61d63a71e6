import pytest

from tests.support import OPENING


@pytest.fixture
def game(cli):
    return cli.store(OPENING)


@pytest.fixture
def at(archive, game):
    """The permanent id of a step of the main line."""
    return archive.view(game).game.step_id
