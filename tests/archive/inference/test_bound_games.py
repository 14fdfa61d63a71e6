"""A whole game of each title, played with drags and dice and bound, is the game that was typed."""

import pytest

from hexreplay.projections.analysis.luck import luck_of
from hexreplay_engine.simulation import simulate
from tests.archive.inference import accuracy
from tests.archive.inference.drags import Table
from tests.support import LIBRARY, read


@pytest.mark.parametrize(
    ("title", "scenario"),
    [
        ("chinese-farm", "I"),
        ("mukden", "guerrilla"),
        ("heights-of-courage", "badhr"),
        ("sinai", "1967"),
        ("crisis-sinai-1973", "1"),
    ],
)
def test_a_machine_game_as_drags_has_the_typed_score(title, scenario):
    games = accuracy.compare(read(simulate(LIBRARY, title, scenario, 5)))
    typed, bound = games.scores
    assert bound == typed != [0, 0]
    assert games.bound.turns[-1] == games.typed.turns[-1]
    assert games.count("breach") == 0
    assert games.count("doubt") < 10


@pytest.fixture(scope="module")
def sinai():
    game = read(simulate(LIBRARY, "sinai", "1967", 5))
    return accuracy.bind(game, Table(game, markers={}))


def test_luck_is_not_judged_from_the_attacks_that_happened_to_succeed(sinai):
    luck = luck_of(sinai)
    assert any("unseen" in reason for reason in luck.reasons)
    assert "NE" not in {offer.result for each in luck.combat_results for offer in each.offers}


def test_a_settlement_that_is_entered_was_destroyed_even_with_no_marker(sinai):
    reasons = [each.reason for each in sinai.review.standings[-1].points]
    assert any(each.startswith("The settlement at") for each in reasons)
    assert "Not counted: settlements that were destroyed and never entered" in reasons
