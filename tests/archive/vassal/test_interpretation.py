"""What is projected from a VASSAL game: undos, drags, turns, hexes, dead piles and its title."""

import pytest

from hexreplay_engine.analysis.unit_history import join_drags
from tests.archive.vassal import writer as w
from tests.archive.vassal.pbem import drag, position, roll, say
from tests.support import LIBRARY, OPENING

SET_UP = position(a="0101", b="0501")
SCATTERED = dict(
    zip(
        "abcdefghij",
        ["0101", "0407", "0203", "0305", "0602", "0904", "0706", "0503", "0808", "1001"],
        strict=True,
    )
)
FARM = LIBRARY.title("chinese-farm").scenario("I")
# Scenario I's counters as a module might have them: some named by their factors, some not at all.
FARM_PIECES = {
    f"p{label}": (label, factors.replace("/", "_") if force.side == "Israeli" else "")
    for force in FARM.forces[:2]
    for factors, labels in force.units.items()
    for label in labels.split()
}


def farm_log(steps):
    places = {piece: label for piece, (label, _) in FARM_PIECES.items()}
    names = {piece: name for piece, (_, name) in FARM_PIECES.items()}
    extra = {"tray1": "Tray;10;10", "tray2": "Tray;60;10", "marker": "Tray;110;10"}
    start = position(names | {"tray1": "Arab tank 3-2-12", "tray2": "mystery"}, **places, **extra)
    return w.log_file(start, steps)


FARM_MODULE = w.module_file(**{"images/field.png": w.png(1800, 2300, "tan")})
FARM_STEPS = [
    drag("p2311", "2111"),
    drag("p2311", "1911"),
    roll(1),
    drag("p1811", "1512"),
    drag("p2311", "1811"),
    drag("p0902", "2832"),
    roll(2, "B"),
    drag("p2311", "Dead;50;50"),
]


@pytest.mark.parametrize(
    "undo",
    [
        lambda commands, chat: [
            "UNDO\ttrue",
            *commands,
            *(f"CHAT* UNDO: {c}" for c in chat),
            "UNDO\tfalse",
        ],
        lambda commands, chat: [*commands, *(f"CHAT* UNDO: {c}" for c in chat or ["* A moves *"])],
    ],
    ids=["marked", "echoed"],
)
def test_undone_steps_leave_the_reading_and_an_undone_roll_is_flagged(cli, archive, file, undo):
    steps = [
        roll(2),
        [*drag("a", "0102"), "CHAT* A moves *"],
        roll(6),
        undo([], ["*** d6 = 6 *** <A>"]),
        undo(drag("a", "0101"), []),
        roll(1),
    ]
    log = file(w.log_file(SET_UP, steps))
    game = cli.store(log, "--module", file(w.module_file()))
    undo_history = archive.view(game).undo_history
    assert (undo_history.undone, undo_history.undos) == ({2, 3}, {4, 5})
    assert [each["hex"] for each in cli.json("history", game, "a")] == ["0101"]
    assert cli.json("show", game, "--step", 2)["units"][0]["hex"] == "0102"
    undone = {"step": 3, "by": "A", "total": 6, "purpose": "d6"}
    assert cli.json("check", log)["rolls"] == {"standing": 2, "undone": [undone]}
    assert "Step 3: A undid a roll of 6." in cli.run("check", log).stdout


def test_consecutive_drags_of_one_piece_read_as_one_move(cli, archive, file):
    steps = [
        drag("a", "0102"),
        drag("a", "0103"),
        drag("a", "0203"),
        say("hm"),
        drag("a", "0303"),
        drag("b", "0502"),
    ]
    view = archive.view(
        cli.store(file(w.log_file(SET_UP, steps)), "--module", file(w.module_file()))
    )
    moments = join_drags(view.history("a"), view.undo_history.dragged_on)
    assert [(each.step, each.what) for each in moments[1:]] == [
        (3, "A moves 0101 → 0102 → 0103 → 0203"),
        (5, "A moves 0203 → 0303"),
    ]


def test_a_turn_tracker_gives_turns(cli, file):
    def tracker(turn):
        return [f"TURNTurnTracker0\t0|{turn};0;false;10"]

    game = cli.store(
        file(w.log_file(SET_UP + tracker(1), [drag("a", "0102"), tracker(2), drag("a", "0103")]))
    )
    assert [cli.json("show", game, "--step", step)["turn"] for step in range(4)] == [1, 1, 2, 2]
    assert [each["turn"] for each in cli.json("history", game, "a")][1:] == [1, 2]


def test_with_no_module_move_reports_number_the_grid(cli, file):
    moves = {"a": "0102", "b": "0508", "c": "0304"}
    steps = [[*drag(p, to), f"CHAT* X moves {SCATTERED[p]} -> {to} *"] for p, to in moves.items()]
    units = cli.json("show", cli.store(file(w.log_file(position(**SCATTERED), steps))))["units"]
    assert {unit["id"]: unit["hex"] for unit in units} == SCATTERED | moves


@pytest.mark.parametrize("module", [False, True], ids=["no module", "correcting the module"])
def test_two_named_hexes_number_the_rest_and_change_no_event(cli, archive, file, module):
    more = [
        "--module",
        file(w.module_file(**{"images/field.png": w.png(700, 700, "tan")})),
    ] * module
    game = cli.store(file(w.log_file(position(**SCATTERED), [])), *more)
    events = archive.view(game).steps
    assert "name two hexes" in cli.run("settings", game, "--hex", "a=1121").stderr
    assert cli.json("settings", game)["hexes"] == []
    cli.json("settings", game, "--hex", "a=1121", "--hex", "b=1427", "--hex", "e=1622")
    shifted = {piece: str(int(label) + 1020) for piece, label in SCATTERED.items()}
    assert {unit["id"]: unit["hex"] for unit in cli.json("show", game)["units"]} == shifted
    assert archive.view(game).steps == events


def test_settings_are_printed_in_words(cli, file):
    game = cli.store(file(w.log_file(SET_UP, [])))
    for _ in ("inferred now", "read from its stored inference"):
        assert cli.run("settings", game).stdout.splitlines() == [
            "Dead piles: none",
            "Hexes named: none",
            "Played as: VASSAL: Test Module",
        ]


def test_a_dead_pile_counts_as_eliminated_unless_the_user_says_otherwise(cli, file):
    game = cli.store(file(w.log_file(SET_UP, [drag("a", "Dead;5;5")])))

    def statuses():
        return [unit["status"] for unit in cli.json("show", game)["units"]]

    assert statuses() == ["eliminated", "on_map"]
    cli.json("settings", game, "--dead-pile", "")
    assert statuses() == ["on_map", "on_map"]
    assert "Did you mean “Dead”?" in cli.run("settings", game, "--dead-pile", "Daed").stderr
    assert cli.json("settings", game, "--dead-pile", "Dead")["dead_piles"] == ["Dead"]
    assert statuses() == ["eliminated", "on_map"]
    cli.json("settings", game, "--dead-pile", "")
    assert statuses() == ["on_map", "on_map"]


def test_a_bound_game_has_sides_a_score_and_doubts(cli, archive, file):
    game = cli.store(file(farm_log(FARM_STEPS)), "--module", file(FARM_MODULE))
    chosen = cli.json("settings", game, "--dead-pile", "Dead", "--bind", "chinese-farm", "1")
    # The 38 on the map are known by their hexes, and one reinforcement by its factors.
    assert len(chosen["units"]) == 39
    assert [
        chosen["units"][unit]
        for unit in ("israeli-armor-7", "egyptian-infantry-6", "egyptian-armor-2")
    ] == ["p2311", "p1811", "tray1"]
    by_hand = cli.json("settings", game, "--unit", "egyptian-armor-3=tray2")
    assert len(by_hand["unmatched"]) == len(chosen["unmatched"]) - 1

    board = cli.json("show", game)
    sides = {unit["id"]: unit["side"] for unit in board["units"]}
    assert (sides["p2311"], sides["p1811"], sides["marker"]) == ("Israeli", "Egyptian", None)
    assert board["score"]["Egyptian"]["earned"] == 7
    assert cli.json("show", game, "--step", 7)["score"]["Egyptian"]["earned"] == 0
    assert cli.json("list", "chinese farm")[0]["title"] == "chinese-farm"
    # A 1 at +2 is D2, but a gun in range could have made it the D3 that the defender went. The
    # dash across the map is too far for any road, and the last roll has no attacker.
    findings = [(each.level, each.rule, each.step) for each in archive.view(game).review.findings]
    assert findings == [("doubt", "5.13", 6), ("unchecked", "7.0", 7)]
    cli.json("settings", game, "--bind", "", "")
    assert cli.json("show", game)["score"] == {}


def test_a_bound_game_of_1973_has_two_movement_phases(cli, archive, file):
    start = position({"tank": "9-8", "sam": "1-1"}, tank="1128", sam="0323")
    # Most of an allowance twice over, and then a third move in the same turn.
    steps = [drag("tank", label) for label in ("1726", "1128", "1726")]
    log = w.log_file(start, [steps[0], say("Again"), roll(1), steps[1], say("More"), steps[2]])
    game = cli.store(file(log), "--module", file(FARM_MODULE))
    cli.json("settings", game, "--bind", "Sinai", "1973")
    findings = [(each.level, each.rule, each.step) for each in archive.view(game).review.findings]
    assert findings == [("doubt", "5.1.2", 6)]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--bind", "sinia", "1"], "not a title"),
        (["--bind", "mukden", "custom"], "a scenario that has units"),
        (["--unit", "x=a"], "not a unit"),
        (["--hex", "zz=0101"], "No piece “zz”"),
        (
            ["--bind", "mukden", "1", "--unit", "soviet-armor-1=a", "--unit", "soviet-armor-2=a"],
            "two units",
        ),
    ],
)
def test_a_bad_setting_is_explained_and_nothing_is_saved(cli, file, words, cause):
    game = cli.store(file(w.log_file(SET_UP, [])))
    before = cli.json("settings", game)
    assert cause in cli.json("settings", game, *words, status=1)["problems"][0]["message"]
    assert cli.json("settings", game) == before


def test_a_typed_game_has_no_settings(cli):
    assert "Only a VASSAL game" in cli.run("settings", cli.store(OPENING)).stderr
