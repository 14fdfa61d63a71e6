"""What a line says of itself, whatever its source."""

import pytest

from tests.archive.vassal import writer as w
from tests.support import OPENING


def test_a_typed_line_cannot_be_given_to_vassal(cli, archive):
    assert archive.view(cli.store(OPENING)).vassal_version is None


@pytest.mark.parametrize(
    ("metadata", "version"), [({}, ""), ({"savedata": {"VassalVersion": "3.7.5"}}, "3.7.5")]
)
def test_a_vassal_line_has_the_version_that_wrote_its_log(cli, archive, file, metadata, version):
    game = cli.store(file(w.write_log(w.log_text(w.START, w.STEPS), metadata, 0x5A)))
    assert archive.view(game).vassal_version == version
