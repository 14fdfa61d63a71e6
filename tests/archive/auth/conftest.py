from contextlib import closing

import pytest

from hexreplay.archive import Archive
from tests.archive.auth.members import Club


@pytest.fixture
def club(archive):
    return Club(archive)


@pytest.fixture(scope="session")
def furnished(tmp_path_factory):
    """A club, with the owner's things of each visibility. Tests must leave it as it is."""
    with closing(Archive(tmp_path_factory.mktemp("club"))) as archive:
        club = Club(archive)
        yield club, {each: club.furnish(each) for each in ("private", "unlisted", "public")}
