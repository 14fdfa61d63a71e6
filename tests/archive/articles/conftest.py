import pytest

from hexreplay.web import create_app
from tests.support import OPENING


@pytest.fixture
def game(cli):
    return cli.store(OPENING)


@pytest.fixture
def at(archive, game):
    """The permanent id of a step of the main line."""
    return archive.view(game).game.step_id


@pytest.fixture
def client(archive):
    return create_app(archive).test_client()
