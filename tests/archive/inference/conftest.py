import pytest

from tests.archive.inference import skirmish


@pytest.fixture
def game(cli, file):
    return cli.store(file(skirmish.LOG, "skirmish.vlog"), "--module", file(skirmish.MODULE))
