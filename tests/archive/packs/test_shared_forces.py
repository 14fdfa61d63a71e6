"""Sinai's scenarios share their armies, so a pack gives each army once."""

import pytest

from hexreplay.editing import packs
from hexreplay.errors import RefusedError
from hexreplay.packs import missing_data
from hexreplay.packs.editors import saving
from hexreplay_engine.model.game import Header
from tests.archive.packs import builders as m

ARMY = "the rest of Israel's 1967 army"


@pytest.fixture
def pack(archive):
    return archive.library.begin("sinai", "My box", {}, "Began the pack")


def roster(archive, scenario):
    header = Header("sinai", scenario, pack="My box")
    return list(archive.library.setup(header).roster.values())


def test_a_force_given_for_one_scenario_serves_the_others_on_their_terms(archive, pack):
    m.fill(archive, pack, "counters", more=[["Israeli", "", "3-8", "recon"]])
    m.fill(archive, pack, "forces-1967", more=[["Israeli", "recon 3-8", "", "2423", "", ARMY]])

    def starts(scenario):
        return [start for unit, _, start in roster(archive, scenario) if unit.factors == "3-8"]

    assert (starts("1967"), starts("1967-officers")) == (["2423"], ["2423"])
    assert (starts("1967-free-arab"), starts("1967-napping"), starts("1973")) == ([None], [], [])


def test_a_missing_force_is_listed_once(archive):
    wants = missing_data.find_gaps(archive.library.title("sinai"))
    assert sum(want.what.count(ARMY) for want in wants) == 1


def test_a_supplied_row_of_the_combat_table_turns_a_gap_into_a_breach(cli, archive, pack, file):
    game = cli.store(
        file("""Title: Sinai
        Scenario: custom
        Map: blank
        Pack: My box
        place Israeli 7-8 armor 1010
        place Arab 5-6 Jordanian mech 1011
        Turn 1 Israeli Combat
        1010 vs 1011; roll 2; NE""")
    )
    assert m.verdicts(archive, game) == [("unchecked", "8.0")]
    m.fill(archive, pack, "chart-Combat", {(2, 4): "R1"})
    assert m.verdicts(archive, game) == [("breach", "8.0")]


def test_a_scenario_with_no_set_length_can_be_copied(archive, pack):
    saving.add_scenario(archive.library, pack, "Our October", "1973")
    assert len(roster(archive, "our-october")) == len(roster(archive, "1973"))


def test_a_position_keeps_the_titles_counters_but_not_its_options(cli, archive, pack, file):
    log = "Title: Sinai\nScenario: 1967 Arab Fantasy\n"
    plain, jihad = (archive.view(cli.store(file(log + more))) for more in ("", "Options: Jihad"))
    with pytest.raises(RefusedError, match="options"):
        packs.save_position(archive, jihad, 0, pack, "Ours")
    packs.save_position(archive, plain, 0, pack, "Ours")
    assert not any(archive.library.stored("sinai", "My box").data.title.counters.values())
