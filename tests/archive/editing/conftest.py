import pytest

from hexreplay.web import create_app
from tests.archive.editing.annotated_game import Study
from tests.support import OPENING


@pytest.fixture
def study(cli, archive, file):
    """Imports a log, and returns the game as the replay's controls see it."""
    client = create_app(archive).test_client()
    return lambda *files: Study(
        archive, client, cli.store(*(file(f) if isinstance(f, str) else f for f in files))
    )


@pytest.fixture
def opening(study):
    return study(OPENING)
