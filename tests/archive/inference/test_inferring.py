"""What is inferred of a VASSAL game with no settings."""

import io

import pytest
from PIL import Image

from hexreplay.projections.analysis import measures
from hexreplay_engine.simulation import simulate
from tests.archive.inference import accuracy, skirmish
from tests.archive.vassal import pbem
from tests.archive.vassal import writer as w
from tests.archive.vassal.pbem import drag, position, say
from tests.support import LIBRARY, VASSAL_SAMPLES, needs_vassal_samples


def test_each_piece_has_its_side_kind_and_formation(cli, game):
    units = cli.json("show", game, "--step", 19)["units"]
    assert {u["name"]: (u["side"], u["kind"], u["formation"]) for u in units} == {
        "1/16": ("Allies", "unit", "American > 1st Division"),
        "2/16": ("Allies", "unit", "American > 1st Division"),
        "3 RTR": ("Allies", "unit", "British > 7th Division"),
        "I/916": ("Germans", "unit", "352nd Division"),
        "II/916": ("Germans", "unit", "352nd Division"),
        "Turn": (None, "marker", None),
        "Disrupted": (None, "marker", None),
    }


def test_the_marker_begins_a_turn_and_the_chat_names_it(cli, archive, game):
    boards = [cli.json("show", game, "--step", step) for step in (1, 12, 13)]
    assert [(b["turn"], b["side"], b["phase"]) for b in boards] == [
        *[(1, "Allies", "Movement")] * 2,
        (2, None, None),
    ]
    assert (archive.view(game).turn_title(2), cli.json("list")[0]["turn"]) == ("Turn 2, June 7", 2)


def test_a_phase_that_was_announced_ends_when_the_other_side_attacks(cli, file):
    fight = [say("I/916 vs 1/16 at 3:1", "Bob"), pbem.roll(3, "Bob")]
    marches = [drag("y", label) for label in ("0705", "0605", "0505", "0405")]
    steps = [drag("a", "0303"), say("Allied movement phase", "Ann"), *fight * 3, *marches]
    log = file(w.log_file(skirmish.START, steps), "a.vlog")
    game = cli.store(log, "--module", file(skirmish.MODULE))
    boards = [cli.json("show", game, "--step", step) for step in (2, 3, 8, 12)]
    assert [(each["side"], each["phase"]) for each in boards] == [
        ("Allies", "Movement"),
        ("Germans", "Combat"),
        ("Germans", "Combat"),
        ("Germans", None),
    ]


def test_attacks_are_found_by_name_and_by_hex_and_a_supply_roll_is_none(cli, file):
    checked = cli.json("check", file(skirmish.LOG, "a.vlog"), "--module", file(skirmish.MODULE))
    fields = ("side", "attackers", "defenders", "odds", "roll", "result", "inferred", "source")
    assert [tuple(each[name] for name in fields) for each in checked["combats"]] == [
        ("Allies", ["a", "b"], ["x"], "3:1", 5, "DE", True, {"file": "a.vlog", "log_step": 8}),
        ("Germans", ["y"], ["c"], "1-1", 2, None, True, {"file": "a.vlog", "log_step": 17}),
    ]


def test_an_attack_is_in_its_units_and_hexes_histories(cli, client, game):
    told = [each["what"] for each in cli.json("history", game, "a")]
    assert told[-2:] == [
        "1/16 and 2/16 attack I/916 at 0403. Result: DE",
        "1/16 advances 0303 → 0403",
    ]
    assert cli.json("history", game, "y")[-1]["what"] == "II/916 retreats 0605 → 0706"
    history = client.get(f"/api/v1/games/{game}/hexes/0403").json["history"]
    assert [each["step"] for each in history if each["kind"] == "combat"] == [8]


def test_losses_leave_out_markers_and_units_that_are_put_back(cli, game):
    stats = cli.json("stats", game)
    assert [(a["name"], a["side"], a["turn"], a["step"]) for a in stats["losses"]] == [
        ("I/916", "Germans", 1, 10)
    ]
    assert stats["rolls_by_odds"] == [
        {"side": "Allies", "odds": "3:1", "rolls": [5]},
        {"side": "Germans", "odds": "1:1", "rolls": [2]},
    ]
    assert [(each["by"], each["mean"]) for each in stats["other_dice"]] == [("Allies", 6)]


def test_a_flip_after_an_attack_is_a_step_lost_unless_it_is_turned_back(cli, file):
    def flip(piece, old, new):
        return [w.change(piece, w.state("null;0;0", level=new), w.state("null;0;0", level=old))]

    steps = [*list(skirmish.STEPS.values())[:8], flip("x", 1, 2), flip("a", 1, 2), flip("a", 2, 1)]
    game = cli.store(file(w.log_file(skirmish.START, steps)), "--module", file(skirmish.MODULE))
    assert [(a["unit"], a["side"]) for a in cli.json("stats", game)["steps_lost"]] == [
        ("x", "Germans")
    ]


def test_no_score_is_invented(cli, client, game):
    assert cli.json("show", game)["score"] == {}
    page = client.get(f"/games/{game}/score").text
    assert ("This game has no score" in page, "Units lost" in page) == (True, True)


def test_points_are_read_from_a_property_but_not_from_one_that_never_changes(cli, file):
    def vp(name, value):
        return f"MutableProperty\t{name}\t0\t{value}\tModule"

    start = [*skirmish.START, vp("Allied VP", 0), vp("GermanVP", 2), vp("Town VP", 5)]
    steps = [[vp("Allied VP", 3)], [vp("GermanVP", 1)], [vp("Allied VP", 7)]]
    game = cli.store(file(w.log_file(start, steps)), "--module", file(skirmish.MODULE))
    scores = [cli.json("show", game, "--step", step)["score"] for step in range(4)]
    assert [{side: each[side]["earned"] for side in each} for each in scores] == [
        {"Allies": ours, "Germans": theirs} for ours, theirs in ((0, 2), (3, 2), (3, 1), (7, 1))
    ]


def test_a_marker_that_is_put_back_takes_its_turn_back(cli, file):
    start = position({"t": "Game Turn"}, t="Track;10;10", a="0101")
    steps = [drag("t", "Track;60;10"), drag("a", "0102"), drag("t", "Track;11;10"), say("oops")]
    assert cli.json("show", cli.store(file(w.log_file(start, steps))))["turn"] == 1


def test_a_formation_has_a_page_and_a_block(client, game):
    page = client.get(f"/games/{game}/formations/allies-american-1st-division").text
    assert "1/16 and 2/16 attack I/916 in 0403 at 3:1. Result: DE" in page
    text = f"```formation\ngame: {game}\nformation: 352nd Division\n```"
    slug = client.post("/api/v1/articles", json={"title": "Omaha", "text": text}).json["slug"]
    assert "I/916 is lost at 0403" in client.get(f"/articles/{slug}").text


def test_the_talk_is_searched(client, game):
    page = client.get(f"/games/{game}/talk?q=ann+divis").text
    assert ("watch out" in page, "Lovely" in page) == (True, False)


@pytest.mark.parametrize(("interval", "frames"), [("turn", 3), ("phase", 3)])
def test_a_time_lapse_has_the_set_up_and_a_frame_for_each(cli, game, interval, frames):
    made = cli.run("export", game, "--format", "gif", "--time-lapse", interval, "--width", 300)
    assert Image.open(io.BytesIO(made.stdout_bytes)).n_frames == frames


def test_the_front_runs_between_the_sides(client, game):
    front = client.get(f"/games/{game}/overlays.json?show=front&step=0&map=Main").json["front"]
    assert (front["key"], "<path" in front["under"]) == (
        "Where the two sides' presence balances.",
        True,
    )


@needs_vassal_samples
def test_normandy(cli, archive, client):
    game = cli.store(accuracy.NORMANDY / "logs", "--module", accuracy.NORMANDY / "normandy.vmod")
    view = archive.view(game)
    shares = {name: right / every for name, (right, every) in accuracy.on_normandy(view).items()}
    targets = {"sides": 0.98, "markers": 0.95, "attacks found": 0.9, "attacks that are real": 0.9}
    assert {name: share for name, share in shares.items() if share < targets[name]} == {}
    assert list(view.interpreter.turn_names.values()) == [f"June {day}" for day in range(6, 10)]
    assert view.turn_starts[-1] == view.last

    slug = client.post(f"/games/{game}/draft").location.split("/")[-2]
    text = client.get(f"/api/v1/articles/{slug}").json["text"]
    assert ("## Turn 2, June 7" in text, ".log" in text, len(text.split()) < 1000) == (
        True,
        False,
        True,
    )


@needs_vassal_samples
def test_the_hex_template_has_its_turns_and_its_dead_pile(cli):
    game = cli.store(*(VASSAL_SAMPLES / f"hex-template.{kind}" for kind in ("vlog", "vmod")))
    assert [cli.json("show", game, "--step", step)["turn"] for step in (7, 8, 9)] == [1, 2, 3]
    assert cli.json("settings", game)["dead_piles"] == ["DeadPile"]
    assert [(a["side"], a["step"]) for a in cli.json("stats", game)["losses"]] == [("Side1", 13)]


@needs_vassal_samples
def test_the_chinese_farm_probe_has_its_three_attacks(cli):
    probes = VASSAL_SAMPLES / "probes"
    checked = cli.json("check", probes / "chinese-farm", "--module", probes / "chinese-farm.vmod")
    assert [each["roll"] for each in checked["combats"]] == [4, 5, 5]


def test_machine_games_as_drags_give_back_their_combats():
    titles = map(LIBRARY.title, LIBRARY.title_ids())
    games = (simulate(LIBRARY, each.id, next(iter(each.scenarios)), 5) for each in titles)
    right, every = map(sum, zip(*map(accuracy.on_a_machine_game, games), strict=True))
    assert right >= 0.8 * every > 100


@pytest.mark.parametrize(
    ("name", "lost", "reduced"), [("I/916 Remnant", [], ["x"]), ("III/916", ["x"], [])]
)
def test_a_swap_for_a_remnant_is_a_step_lost_and_no_unit(cli, archive, file, name, lost, reduced):
    swap = [["-/x"], [w.add("r", name, at=pbem.at("0403"))]]
    log = w.log_file(skirmish.START, [*list(skirmish.STEPS.values())[:8], *swap])
    view = archive.view(cli.store(file(log), "--module", file(skirmish.MODULE)))
    stats = measures.game_stats(view)
    assert [[each.unit for each in told] for told in (stats.losses, stats.reductions)] == [
        lost,
        reduced,
    ]
    assert view.review.combats[1].lost == lost


def test_a_remnant_that_is_built_up_again_is_no_loss_however_many_are_like_it(cli, archive, file):
    steps, old = [*list(skirmish.STEPS.values())[:8]], "x"
    for number, name in enumerate(["I/916 Remnant", "I/916 Rebuilt"] * 4):
        steps += [[f"-/{old}"], [w.add(old := f"r{number}", name, at=pbem.at("0403"))]]
    stats = measures.game_stats(archive.view(cli.store(file(w.log_file(skirmish.START, steps)))))
    assert (stats.losses, len(stats.reductions)) == ([], 4)


@pytest.mark.parametrize(("last", "turns"), [(160, 4), (118, 3)], ids=["moved on", "adjusted"])
def test_a_turn_with_no_play_counts_if_its_marker_goes_box_by_box(cli, file, last, turns):
    marker = [pbem.drag("t", f"Track;{x};10") for x in (60, 110, last)]
    steps = [pbem.drag("a", "0303"), marker[0], pbem.drag("a", "0304"), *marker[1:]]
    game = cli.store(file(w.log_file(skirmish.START, steps)), "--module", file(skirmish.MODULE))
    assert cli.json("show", game)["turn"] == turns
