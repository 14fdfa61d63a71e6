"""A user puts the inference right, on the Understood page and at single steps."""

import pytest

from hexreplay.editing.inference import InferenceEditor
from hexreplay.errors import RefusedError
from tests.archive.vassal import writer as w
from tests.archive.vassal.pbem import drag, position
from tests.conftest import CommandLine


def combats(client, game):
    found = client.get(f"/api/v1/games/{game}/findings").json["combats"]
    return [
        (each["step"], each["attackers"], each["defenders"], each["inferred"]) for each in found
    ]


def score(cli, game, step):
    return {
        side: each["earned"]
        for side, each in cli.json("show", game, "--step", step)["score"].items()
    }


def test_an_attack_is_changed_struck_out_added_and_given_back(client, game):
    def post(step, **form):
        assert client.post(f"/games/{game}/steps/{step}", data=form).status_code == 303

    inferred = combats(client, game)
    post(8, do="attack", odds="2-1", **{"unit:a": "attacks", "unit:b": "", "unit:x": "defends"})
    post(17, do="strike attack")
    post(6, do="attack", **{"unit:b": "attacks", "unit:x": "defends"})
    assert combats(client, game) == [(6, ["b"], ["x"], False), (8, ["a"], ["x"], False)]
    for step in (6, 8, 17):
        post(step, do="reset")
    assert combats(client, game) == inferred


def test_a_turn_is_begun_and_struck_out(cli, client, archive, game):
    client.post(f"/games/{game}/steps/5", data={"do": "turn", "name": "Night"})
    assert [cli.json("show", game, "--step", step)["turn"] for step in (4, 5, 13)] == [1, 2, 3]
    assert archive.view(game).turn_title(2) == "Turn 2, Night"
    client.post(f"/games/{game}/steps/13", data={"do": "strike turn"})
    assert cli.json("show", game)["turn"] == 2


def test_values_objectives_and_entered_points_make_a_score_that_a_bundle_keeps(
    cli, archive, game, tmp_path
):
    editor = InferenceEditor(archive, game)
    editor.set_unit_values({"German": 3})
    editor.set_objectives({"0403": 5})
    editor.add_points(15, "Germans", 2, "The bridge is blown")
    editor.save()
    # The Germans hold 0403 until step 11, and lose a unit at step 10.
    assert [score(cli, game, step) for step in (0, 10, 11, 15)] == [
        {"Allies": ours, "Germans": theirs} for ours, theirs in ((0, 5), (3, 5), (8, 0), (8, 2))
    ]
    cli.run("export", game, "--format", "bundle", "-o", bundle := tmp_path / "game.zip")
    (elsewhere := CommandLine(tmp_path / "elsewhere")).store(bundle)
    assert score(elsewhere, game, 15) == {"Allies": 8, "Germans": 2}


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda e: e.set_attack(8, ["a"], []), "needs a defender"),
        (lambda e: e.set_attack(12, ["a"], ["x"]), "No unit “x” is on the map at step 12"),
        (lambda e: e.set_objectives({"9999": 1}), "hex “9999”"),
        (lambda e: e.set_sides({"Germn": "Allies"}), "Did you mean “German”"),
        (lambda e: e.add_points(3, "Axis", 1), "a side of this game"),
        (lambda e: e.set_turn(0), "no step of a log"),
    ],
)
def test_an_impossible_correction_says_why(archive, game, edit, cause):
    with pytest.raises(RefusedError, match=cause):
        edit(InferenceEditor(archive, game))


def test_the_command_corrects_sides_turns_attacks_and_points(cli, game):
    def understood(*words):
        return cli.json("understood", game, *words)

    understood("--step", 17, "--no-attack")
    understood("--step", 8, "--attacker", "a", "--defender", "x", "--odds", "2-1")
    understood("--step", 5, "--turn", "Night", "--points", "Germans=2", "--reason", "A bridge")
    now = understood("--side", "British=Germans", "--unit-value", "German=3", "--confirm")
    assert [(a["step"], a["attackers"], a["odds"]) for a in now["attacks"]] == [(8, ["a"], "2-1")]
    assert [(each["step"], each["name"]) for each in now["turns"]][1] == (5, "Night")
    assert {each["name"]: each["side"] for each in now["groups"]}["British"] == "Germans"
    assert score(cli, game, 10) == {"Allies": 3, "Germans": 2}
    assert now["confirmed"]
    assert understood("--step", 5, "--reset")["points"] == []
    assert "--step" in cli.run("understood", game, "--no-turn").stderr


def test_the_api_stores_all_of_a_correction_or_none(client, game):
    url, points = f"/api/v1/games/{game}/understood", [{"step": 3, "side": "Allies", "points": 4}]
    before = client.get(url).json
    refused = client.post(url, json={"turns": [{"step": 5}], "points": [points[0] | {"step": 99}]})
    assert refused.status_code in (404, 422)
    assert client.get(url).json == before
    after = client.post(url, json={"turns": [{"step": 5}], "points": points}).json
    assert [each["step"] for each in after["turns"]] == [1, 5, 13]
    assert [each["points"] for each in after["points"]] == [4]


def test_a_name_is_stored_without_what_is_not_text(cli, game):
    now = cli.json("understood", game, "--step", 5, "--turn", "Night\x1b\udcff raid")
    assert now["turns"][1]["name"] == "Night raid"


def test_dead_piles_that_are_left_as_shown_are_still_found_in_later_logs(cli, client, file):
    start, first = position(a="0101", b="0501"), [drag("a", "0102")]
    game = cli.store(file(w.log_file(start, first), "1.vlog"))
    assert client.post(f"/games/{game}/understood").status_code == 303
    later = w.log_file(position(a="0102", b="0501"), [drag("a", "Dead;5;5")])
    cli.json("import", file(later, "2.vlog"), "--into", game)
    assert [unit["status"] for unit in cli.json("show", game)["units"]] == ["eliminated", "on_map"]
