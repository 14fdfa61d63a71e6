"""Variations: typed and dragged, forked and extended, named and linked."""

import sqlite3
from contextlib import closing

import pytest

from hexreplay.render.surface_factory import surface_for
from hexreplay_engine.model.pieces import Point
from tests.archive.editing.annotated_game import DUEL, said
from tests.archive.vassal import writer as w


def test_orders_fork_a_line_then_extend_it_and_leave_the_game_alone(opening):
    played = opening.game.steps()
    first = opening.vary(1, "2311-2211")
    line = first["branch"]
    assert first == {"branch": line, "step": 2, "at": f"{line}-2", "notes": []}
    assert opening.vary(2, "2510-2410 { Slowly. }", line)["at"] == f"{line}-3"
    assert opening.board(3, line).at("2410")
    nested = opening.vary(2, "2510-2509", line)["branch"]
    assert opening.game.steps() == played
    tree = [(b["id"], b["parent"], b["first_step"], b["kind"]) for b in opening.branches()]
    main = opening.game.main
    assert tree == [
        (main, None, 0, "played"),
        (line, main, 2, "variation"),
        (nested, line, 3, "variation"),
    ]
    assert opening.branches()[1]["first_order"].endswith("moves 2311 → 2211")
    assert opening.client.get(f"/games/{opening.id}/frames.json?branch={nested}").status_code == 200


def test_orders_after_the_last_played_step_do_not_lengthen_the_game(opening):
    assert opening.vary(16, "1912-1913")["branch"]
    assert len(opening.game.steps()) == 17


def test_the_same_orders_lead_to_the_existing_step(opening):
    made = opening.vary(1, "2311-2211\n2510-2410")
    end = opening.archive.log.end
    assert opening.vary(1, "2311 - 2211\n2-3-12 2510-2410") == made
    played = opening.vary(1, "2311-2211-2111-2011-1911")
    assert (played["branch"], played["step"], played["notes"]) == (
        None,
        2,
        ["That is what was played."],
    )
    assert opening.archive.log.end == end
    # Orders that begin as the game did fork where they part from it.
    later = opening.vary(0, "Turn 1 Israeli Movement\n2311-2211-2111-2011-1911\n2510-2509")
    assert opening.game.lines[later["branch"]].first_step == 3


def test_a_variation_is_refereed(opening):
    line = opening.vary(1, "2311-2111")["branch"]
    findings = opening.archive.view(opening.id, line).review.findings
    assert [(finding.level, finding.step) for finding in findings] == [("breach", 2)]


def test_bad_orders_are_problems_with_their_lines(opening):
    answer = opening.vary(1, "2311-2211\nmarch on\n{ open", status=422)
    assert [problem["line"] for problem in answer["problems"]] == [2, 3]
    assert opening.vary(1, "2311-2211\n2311-2310", status=422)["problems"][0]["line"] == 2
    assert "Type an order" in said(opening.vary(1, " # nothing", status=422))
    assert "order first" in said(opening.vary(1, "{ Hm }", status=422))
    assert "set-up" in said(opening.vary(0, "place Israeli 4-3-12 1010", status=422))
    assert "not an order" in said(opening.vary(1, "What a game", status=422))
    assert "cannot be read" in said(opening.post("variations", 422, at=3))
    opening.post("variations", 404, at="nowhere-1", orders="2311-2211")


def test_addresses_are_removed(opening):
    line = opening.vary(1, "2311-2211 { ask a@example.org }", author="b@example.org")["branch"]
    opening.post(f"variations/{line}", name="c@example.org")
    assert not any(b"example.org" in event.state for event in opening.archive.log.page_after(0))


def test_a_loss_that_was_derived_for_want_of_an_order_gives_way(study):
    duel = study(DUEL + "1010 vs 1011; De\nadvance 1010-1011\n")
    assert not duel.board(2).at("1011")
    answer = duel.vary(2, "retreat 1011-1012")
    assert "losses at step 2 are different" in answer["notes"][0]
    assert duel.board(3, answer["branch"]).at("1012")
    assert not duel.board(2).at("1011")
    assert duel.branches()[1]["first_step"] == 3
    assert duel.vary(2, "retreat 1011-1012")["at"] == answer["at"]


def test_a_loss_that_the_next_played_order_stated_is_derived_without_it(study):
    duel = study(DUEL + "1010 vs 1011; De\neliminate 1011\n")
    assert duel.board(2).at("1011")
    line = duel.vary(2, "Egyptian Movement")["branch"]
    assert not duel.board(3, line).at("1011")


def test_another_result_takes_back_the_loss_of_the_first(study):
    duel = study(DUEL + "1010 vs 1011; roll 1\nDe\n")
    line = duel.vary(2, "D1\nretreat 1011-1012")["branch"]
    assert duel.board(None, line).at("1012")


@pytest.mark.parametrize(
    ("step", "unit", "to", "orders"),
    [
        (1, "2311", "2111", ["2311 -> 2111"]),
        (0, "2311", "2111", ["Turn 1 Israeli Movement", "2311 -> 2111"]),
        (3, "1809", "1808", ["Turn 1 Egyptian Movement", "1809 -> 1808"]),
        (9, "2907", "2906", ["Turn 2 Israeli Movement", "2907 -> 2906"]),
        (5, "1811", "1510", ["retreat 1811 -> 1510"]),
        (6, "1912", "1711", ["advance 1912-1811-1711"]),
        (6, "1912", "2012", ["Turn 2 Israeli Movement", "1912 -> 2012"]),
        (3, "1911", "1811", ["Turn 1 Israeli Combat", "1911 vs 1811"]),
    ],
)
def test_a_drag_becomes_the_order_that_a_player_would_mean(opening, step, unit, to, orders):
    answer = opening.drag(step, unit, to)
    assert [
        opening.order(n, answer["branch"]) for n in range(step + 1, answer["step"] + 1)
    ] == orders
    assert bool(answer["notes"]) == (len(orders) > 1)


def test_a_waiting_unit_enters_where_it_may(opening):
    setup = opening.archive.view(opening.id).setup
    unit = next(u for u, each in setup.roster.items() if each.force.turn)
    answer = opening.drag(16, unit, "2015")
    order = opening.order(answer["step"], answer["branch"]).split()
    assert order[:2] == ["enter", unit]
    assert order[3:] == ["->", "2015"]
    assert setup.map.grid.edges(order[2])


def test_a_drag_to_where_the_unit_went_follows_the_game(opening):
    assert opening.drag(1, "2311", "1911")["branch"] is None


def test_a_drag_in_a_typed_game_may_give_a_point(opening):
    name, x, y = surface_for(opening.archive.view(opening.id)).spot("2111")
    answer = opening.drag(1, "2311", {"map": name, "x": x + 9, "y": y - 9})
    assert opening.order(2, answer["branch"]) == "2311 -> 2111"


@pytest.mark.parametrize(
    ("unit", "to", "words"),
    [
        ("2311", "2311", "already"),
        ("2311", "9999", "not on the map"),
        ("2311", {"map": "Map", "x": -900, "y": 0}, "not on the map"),
        ("2311", {"map": "Map", "x": 1e300, "y": 0}, "not on the map"),
        ("nobody", "2211", "no unit"),
    ],
)
def test_a_drag_that_makes_no_sense_is_refused(opening, unit, to, words):
    assert words in said(opening.drag(1, unit, to, status=422))


def test_a_vassal_piece_is_dragged_to_the_middle_of_a_hex(study, file):
    game = study(file(w.log_file(w.START, w.STEPS)), file(w.module_file()))
    # 0302 is two columns of 60 right of 30, and one row of 70 below 35.
    answer = game.drag(0, "1", {"map": "Main", "x": 161.5, "y": 93})
    assert game.board(1, answer["branch"]).pieces["1"].place == Point("Main", 150, 105)
    assert game.branches()[1]["first_order"] == "Tank moves 0101 → 0302"
    assert game.drag(0, "1", {"map": "Main", "x": 95, "y": 60})["branch"] is None
    assert (
        game.client.get(f"/games/{game.id}/frames.json?branch={answer['branch']}").status_code
        == 200
    )
    assert "Drag a counter" in said(game.vary(0, "0101-0102", status=422))
    assert "Drag a counter" in said(game.correct(1, "", status=422))
    game.drag(0, "1", {"map": "Elsewhere", "x": 5, "y": 5}, status=422)


def test_a_variation_is_named_hidden_restored_and_linked(opening):
    line = opening.vary(1, "2311-2211")["branch"]
    assert opening.post(f"variations/{line}", name=" Go  slow ")["name"] == "Go slow"
    assert (
        opening.post(f"variations/{line}", hidden=True).items()
        >= {"name": "Go slow", "hidden": True}.items()
    )
    assert opening.client.get(f"/v/{line}").location == f"/games/{opening.id}?branch={line}&step=2"
    assert "shown again" in opening.vary(1, "2311-2211")["notes"][0]
    assert not opening.game.lines[line].hidden
    opening.post(f"variations/{opening.game.main}", 422, hidden=True)
    assert opening.client.get("/v/nothing").status_code == 404


def test_verify_misses_the_end_of_a_variation(opening, cli):
    line = opening.vary(1, "2311-2211\n2510-2410")["branch"]
    assert cli.json("verify") == {"problems": []}
    with closing(sqlite3.connect(cli.folder / "events.sqlite")) as database, database:
        database.execute("DROP TRIGGER events_no_delete")
        where = "originator_id = ? AND originator_version = 3"
        database.execute(f"DELETE FROM stored_events WHERE {where}", [f"l:{line}"])
    (problem,) = cli.json("verify", status=1)["problems"]
    assert problem["message"] == f"Event 3 of stream l:{line} is missing."


def test_orders_may_be_as_untidy_as_in_a_log(opening):
    line = opening.vary(1, "1. move 2311 to 2111")["branch"]
    assert opening.order(2, line) == "2311 -> 2111"
