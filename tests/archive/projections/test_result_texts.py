"""Only what is certain is taken from a result's wording. The right readings are model-labelled."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hexreplay.projections.results import read_result
from hexreplay_engine.model.game import Header
from hexreplay_engine.titles.registry import rulebook_of
from tests.archive.projections.games import log
from tests.support import LIBRARY, refereed

SIDES = ("Israeli", "Egyptian")
NAMES = [("Israeli", "J. O'Neill"), ("Egyptian", "Player B"), ("Egyptian", "Egypt")]


def each_of(text):
    return [part.strip() for line in text.strip().splitlines() for part in line.split("|")]


ISRAELI_WINS = each_of("""
    Israeli Decisive by resignation | Israeli narrowly defeated Egyptian | Israeli by resignation
    Israeli marginal victory on points | Israeli wins 40-20 | Israeli won by 3 VP on turn 9
    Egyptian resigned; Israeli decisive | Israeli victory (Egypt conceded on turn 4)
    Egyptian was soundly beaten by the Israelis | Egyptian defeated, Israeli victory
    Winner: Israeli | Israeli (J. O'Neill) wins! | A narrow win for the Israelis | Egypt gave up
    J. O'Neill beat Player B | Player B lost to J. O'Neill | Egyptian resignation
    Israeli Substantive, 45 to 17 | Game over. Israeli wins | Israeli victory by Egyptian concession
    The Israeli player wins | Egyptian surrender | Israel's victory
    Israeli major victory over Egypt
""")
IN_PLAY = each_of("""
    Still playing | TBD | t.b.d. | - | — | ? | * | ... | n/a | None | In progress | Ongoing
    To be continued | Adjourned at turn 5 | Abandoned, Israeli ahead | Israeli ahead so far
    Not finished | Pending | No result yet | Paused, Egyptian losing
""")
UNCERTAIN = each_of("""
    Israeli ahead | Israeli to move | Israeli, turn 5 | Israeli marginal after turn 3 | 40-20
    Israeli to win | Israeli should win | Israeli will resign | Israeli refuses to resign
    Israeli avoided defeat | Israeli snatched defeat from the jaws of victory | Draw offered
    Draw declined | Heading for a draw | Tied after turn 3 | Israeli won turn 3
    Israeli won the first game | Egyptian lost 3 units | Israeli losses heavy
    Israeli moral victory | Israeli ↓ | Israeli 🏳
    Israeli victory ~ | Israeli victory (?) | Israeli victory or draw | Israeli wins, Egyptian wins
    Israeli defeated Israeli | Israeli defeated, Egyptian | Israeli never won | Israeli didn't lose
    Israeli victory, overturned | Israeli vs Egyptian | Sieg für Israeli | Israeli abandoned? Won?
    Egyptian resigned, draw | Israeli victory conditions unmet | Israeli victory so far
""")


@pytest.mark.parametrize("text", ISRAELI_WINS)
def test_a_certain_win_is_counted_and_ends_the_game(text):
    assert read_result(text, SIDES, [*NAMES, ("Israeli", "Israel")]) == ("won", "Israeli", True)


@pytest.mark.parametrize("text", IN_PLAY)
def test_words_that_hold_a_results_place_leave_the_game_unfinished(text):
    assert read_result(text, SIDES, [*NAMES, ("Israeli", "TBD")]) == ("unfinished", None, False)


@pytest.mark.parametrize("text", UNCERTAIN)
def test_an_uncertain_wording_credits_nobody_and_ends_nothing(text):
    assert read_result(text, SIDES, NAMES) == ("unclear", None, False)


@given(st.sampled_from(ISRAELI_WINS), st.sampled_from(["not", "nearly", "xyzzy"]), st.data())
def test_one_unknown_word_anywhere_makes_a_wording_uncertain(text, word, data):
    words = text.split()
    words.insert(data.draw(st.integers(0, len(words))), word)
    assert read_result(" ".join(words), SIDES, NAMES)[1:] == (None, False)


@pytest.mark.parametrize("title_id", LIBRARY.title_ids())
def test_every_level_of_victory_in_the_rules_is_read(title_id):
    title = LIBRARY.title(title_id)
    settings = (LIBRARY.setup(Header(title_id, each, pack="stand-in")) for each in title.scenarios)
    scales = filter(None, map(rulebook_of(title).levels, settings))
    bands = {band for scale in scales for band in scale.bands}
    assert bands
    for name, winner in bands:
        assert read_result(name, title.sides)[1:] == (winner or None, True)


@pytest.mark.parametrize(("result", "breaches"), [("TBD", 0), ("Still playing", 0), ("Draw", 1)])
def test_the_referee_lets_play_go_on_after_a_result_that_is_none(result, breaches):
    review = refereed(log("A", points=(1,), result=result) + "\nTurn 2 Israeli Movement")
    assert sum("had ended" in each.message for each in review.findings) == breaches
