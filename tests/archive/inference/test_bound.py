"""A VASSAL game that is bound to a title has its attacks refereed."""

import pytest

from hexreplay.editing.inference import InferenceEditor
from hexreplay.projections.analysis.luck import luck_of
from hexreplay.render.combat_cards import combat_card
from hexreplay_engine.inference.chat import normalized_odds
from tests.archive.vassal.pbem import drag, roll
from tests.archive.vassal.test_interpretation import FARM_MODULE, farm_log
from tests.support import VASSAL_SAMPLES, needs_vassal_samples

PROBE = VASSAL_SAMPLES / "probes" / "chinese-farm"


@pytest.fixture
def bound(cli, file):
    def bind(steps, scenario="I"):
        game = cli.store(file(farm_log(steps)), "--module", file(FARM_MODULE))
        cli.json("settings", game, "--bind", "chinese-farm", scenario)
        return game

    return bind


def attack(die, retreat):
    """Armor 4-3-12 against infantry 1-2-8 in the open, which is +2."""
    return [drag("p2311", "1911"), roll(die), drag("p1811", retreat), drag("p2311", "1811")]


def findings(archive, game):
    return [(each.level, each.rule, each.step) for each in archive.view(game).review.findings]


def test_an_attack_has_strengths_a_column_a_result_and_luck(archive, bound):
    view = archive.view(bound(attack(4, "1711")))
    combat = view.review.combats[1]
    odds = combat.computed_odds
    assert (combat.attackers, combat.defenders) == (("p2311",), ("p1811",))
    assert (odds.attack, odds.defense, combat.result) == (4, 2, "D1")
    assert combat.must_retreat == {"p1811": 1}
    assert view.review.findings == []
    assert "<strong>+2,3</strong>" in combat_card(view, 1)
    assert [(each.column, each.result) for each in luck_of(view).combat_results] == [("+2,3", "D1")]


@pytest.mark.parametrize(
    ("aftermath", "table", "result"),
    [([drag("p1811", "1711")], "Mobile", "D1"), ([["-/p1811"], ["-/p2311"]], "Active", "Ex")],
)
def test_the_table_is_the_one_that_fits_what_followed(
    cli, archive, bound, aftermath, table, result
):
    game = bound([drag("p2311", "1911"), roll(4), *aftermath], "III")
    roster = archive.view(game).setup.roster
    for factors, piece in (("4-3-12", "p2311"), ("1-2-8", "p1811")):
        unit = next(name for name, each in roster.items() if each.counter.factors == factors)
        cli.json("settings", game, "--unit", f"{unit}={piece}")
    editor = InferenceEditor(archive, game)
    editor.set_attack(2, ["p2311"], ["p1811"])
    editor.save()
    combat = archive.view(game).review.combats[1]
    assert (combat.table, combat.result) == (table, result)


def test_a_wrong_retreat_is_a_doubt_until_the_attack_and_its_result_are_given(archive, bound):
    game = bound(attack(4, "1512"))
    assert findings(archive, game) == [("doubt", "7.74", 3)]
    # Aircraft, which leave no trace in a log, may have raised the column.
    for result, level in (("", "doubt"), ("D1", "breach")):
        editor = InferenceEditor(archive, game)
        editor.set_attack(2, ["p2311"], ["p1811"], result=result)
        editor.save()
        assert findings(archive, game) == [(level, "7.74", 3)]


def test_an_attack_keeps_its_number_after_one_that_cannot_be_refereed(archive, bound):
    game = bound([roll(2), *attack(4, "1711")])
    editor = InferenceEditor(archive, game)
    editor.set_attack(1, [], ["p1801"])
    editor.save()
    view = archive.view(game)
    assert {n: each.result for n, each in view.review.combats.items()} == {1: "", 2: "D1"}
    assert {event.combat for event in view.steps[3]} - {None} == {2}
    assert findings(archive, game) == [("unchecked", "7.0", 1)]


@pytest.mark.parametrize(
    ("text", "odds"),
    [("3-1", "3:1"), ("1 to 2", "1:2"), ("+4", "+4"), ("−2", "-2")],
)
def test_odds_are_spelt_as_the_rules_read_them(text, odds):
    assert normalized_odds(text) == odds


@needs_vassal_samples
def test_the_probe_is_offered_its_title_and_a_pack(cli, archive, client):
    game = cli.store(PROBE, "--module", PROBE.with_suffix(".vmod"))
    page = f"/games/{game}/understood"
    assert "Is this Chinese Farm?" in client.get(page).text
    client.post(f"{page}/title")
    view = archive.view(game)
    assert [each.number for each in view.interpreter.inference.turns] == [1, view.board().turn]
    assert "<dt>Turns</dt><dd>2</dd>" in client.get(page).text
    mobile = view.setup.title.charts["Mobile"]
    assert [
        (each.side, mobile.columns[each.computed_odds.column], each.roll, each.result)
        for each in view.review.combats.values()
    ] == [("Israeli", "+4,5", 4, "D1"), ("Egyptian", "-2", 5, "A1"), ("Egyptian", "-2", 5, "A1")]

    assert client.post(f"{page}/pack", data={"name": "?"}).status_code == 422
    editor = client.post(f"{page}/pack", data={"name": "Ours"}).location
    assert editor == "/titles/chinese-farm/packs/Ours/map"
    taken = archive.library.title("chinese-farm", "Ours").map
    assert (len(taken.scan.pins), taken.provenance.trusted) == (3, False)
    assert archive.view(game).header.pack == ""


def test_a_title_is_not_offered_for_its_pieces_alone(cli, client, file):
    game = cli.store(file(farm_log(attack(4, "1711"))), "--module", file(FARM_MODULE))
    assert "Is this" not in client.get(f"/games/{game}/understood").text


@pytest.mark.parametrize(("rolls", "rules"), [([], {"7.11", "7.12"}), ([roll(6)], set())])
def test_an_unfought_contact_is_a_doubt_unless_a_roll_may_be_its(archive, bound, rolls, rules):
    # The armor ends next to the infantry at 1803, far from the one attack that is made.
    replies = drag("p0902", "0903"), drag("p0302", "0303")
    game = bound([drag("p2303", "1903"), *attack(4, "1711"), *rolls, *replies])
    assert {rule for _, rule, _ in findings(archive, game)} == rules


def test_an_early_arrival_is_a_doubt(archive, bound):
    found = archive.view(bound([drag("tray1", "0701")])).review.findings
    assert [each.level for each in found if "arrived on turn 1, but" in each.message] == ["doubt"]


@pytest.mark.parametrize(("after", "points"), [([], 7), ([drag("p2311", "2311")], 0)])
def test_a_unit_that_is_put_straight_back_gives_no_points(cli, bound, after, points):
    game = bound([drag("p2510", "2410"), drag("p2311", "Dead;50;50"), *after])
    assert cli.json("show", game)["score"]["Egyptian"]["earned"] == points


def test_a_score_says_what_it_leaves_out_until_that_is_entered(cli, client, bound):
    game = bound([drag("p2311", "2211"), roll(2)], "II")
    before = cli.json("show", game)
    assert before["verdict"].endswith(" (provisional)")
    assert "SAM fire at aircraft" in cli.json("understood", game)["not_counted"]
    for page in ("score", "understood"):
        assert "SAM fire at aircraft" in client.get(f"/games/{game}/{page}").text
    assert "Add these points" in client.get(f"/games/{game}/steps/2").text

    cli.json("understood", game, "--step", 2, "--points", "Egyptian=2", "--score-complete")
    after = cli.json("show", game)
    assert after["verdict"] == before["verdict"].removesuffix(" (provisional)")
    assert [each["score"]["Egyptian"]["earned"] for each in (before, after)] == [0, 2]
    assert "Not counted" not in client.get(f"/games/{game}/score").text
