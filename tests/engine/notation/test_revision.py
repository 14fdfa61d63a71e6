"""Every form of order can be read again by unit id."""

import pytest

from hexreplay_engine.notation.revision import ReplayedStep, play_on
from tests.engine.notation.test_title_words import FORMS, START, more_words  # noqa: F401
from tests.support import LIBRARY, read


@pytest.mark.parametrize("line", FORMS)
def test_a_titles_own_order_reads_again_as_it_was(line):
    game = read(START + line)
    again = [ReplayedStep(step) for step in game.steps[1:]]
    revised = play_on(LIBRARY.setup(game.header), game.header, game.steps[:1], again)
    assert (revised.failed, revised.steps) == ({}, game.steps)
