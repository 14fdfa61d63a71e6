import io
import lzma
import zipfile
from contextlib import ExitStack

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hexreplay.ingest.importing import check_logs
from hexreplay.ingest.unpacking import Upload
from hexreplay.ingest.vassal.joining import join_logs
from hexreplay.render.replay.frames import build_frames
from hexreplay.render.vassal.surface import ModuleSurface
from hexreplay.schemas import games
from hexreplay.vassal.dice import normalize_rolls
from hexreplay.vassal.log import read_vassal
from hexreplay_engine import limits
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import ELIMINATED, WAITING, Point
from hexreplay_engine.model.replay import Replay
from tests.archive.vassal import writer as w
from tests.archive.vassal.writer import PASSWORD, START, STEPS

HERE, THERE = Point("Main", 30, 35), Point("Main", 90, 70)
PAIR = [w.add("1"), w.add("2", at="null;0;0"), w.stack("10", "Main;30;35", "1", "2")]


def read(data):
    return read_vassal(io.BytesIO(data), "game.vlog")


def test_a_log_with_its_module_from_import_to_history(cli, file):
    game = cli.store(file(w.log_file(START, STEPS)), "--module", file(w.module_file()))
    tank, scout = cli.json("show", game)["units"]
    assert (tank["id"], tank["name"], tank["hex"]) == ("1", "Tank (reduced)", "0201")
    assert tank["at"] == {"map": "Main", "x": 90, "y": 70}
    assert (scout["status"], scout["hex"], scout["at"]) == ("eliminated", None, None)
    assert [(each["step"], each["what"]) for each in cli.json("history", game, "10")] == [
        (0, "Tank is placed at 0101"),
        (1, "Tank moves 0101 → 0201"),
        (3, "Tank becomes Tank (reduced)"),
        (3, "Tank (reduced) is turned face down"),
    ]
    assert cli.json("list")[0]["players"] == {"Blue": "Player A"}
    assert "no typed log" in cli.run("export", game, "--format", "log").stderr


def test_events_keep_pixels_dice_chat_and_their_step():
    steps = join_logs([read(w.log_file(START, STEPS))]).main
    assert steps[1][0] == ev.Moved(
        ("1",), (THERE,), by="Player A", source=ev.Source("game.vlog", log_step=1)
    )
    assert ev.unsourced(steps[1][1]) == ev.Said("Tank moves 0101 → 0201", report=True)
    assert ev.unsourced(steps[3][1]) == ev.Concealed("1", "masked", "Player A")
    assert [ev.unsourced(event) for event in steps[4]] == [
        ev.Rolled(7, "vassal", (3, 4), "2d6", "Player A"),
        ev.Said("lucky", "Player A"),
    ]


@pytest.mark.parametrize(
    ("commands", "places", "stacks"),
    [
        ([], (HERE, HERE), {HERE: ("1", "2")}),
        ([w.move("10", "Main;90;70")], (THERE, THERE), {THERE: ("1", "2")}),
        ([w.move("1", "Main;90;70")], (THERE, HERE), {HERE: ("2",), THERE: ("1",)}),
        ([w.move("2", "Main;30;35")], (HERE, HERE), {HERE: ("2", "1")}),
        ([w.move("1", "Main;30;35", under="2")], (HERE, HERE), {HERE: ("2", "1")}),
        ([w.change("10", "Main;30;35;2;1", "Main;30;35;1;2")], (HERE, HERE), {HERE: ("2", "1")}),
        (
            [w.change("2", w.state("null;0;0", level=2), w.state("null;0;0"))],
            (HERE, HERE),
            {HERE: ("1", "2")},
        ),
        (
            [w.change("2", w.state("Box;1;1"), w.state("null;0;0"))],
            (HERE, Point("Box", 1, 1)),
            None,
        ),
        (["-/10"], (WAITING, WAITING), {}),
        (["-/10", w.move("1", "Main;90;70")], (THERE, WAITING), {THERE: ("1",)}),
        (["-/1"], (ELIMINATED, HERE), {HERE: ("2",)}),
        ([w.move("99", "Main;90;70"), "-/98", "D/97/a/b"], (HERE, HERE), {HERE: ("1", "2")}),
        (
            [
                w.move("1", "Main;90;70"),
                w.stack("11", "Main;90;70", "1"),
                w.move("10", "Main;90;70", "1"),
                w.move("11", "Main;30;35"),
            ],
            (HERE, HERE),
            {HERE: ("1", "2")},
        ),
    ],
)
@pytest.mark.parametrize("one_step", [True, False])
def test_pieces_and_stacks_behave_as_in_vassal(commands, places, stacks, one_step):
    steps = [commands] if one_step and commands else [[command] for command in commands]
    replay = Replay(read(w.log_file(PAIR, steps)).steps)
    board = replay.board(replay.last)
    assert (replay.last, board.pieces["1"].place, board.pieces["2"].place) == (len(steps), *places)
    assert stacks in (None, board.stacks)


@pytest.mark.parametrize(
    ("line", "event"),
    [
        ("*** d6 = 3 *** <B>", ev.Rolled(3, "vassal", (), "d6", "B")),
        ("*** <b>1d6</b> = 2 *** &lt;B&gt;", ev.Rolled(2, "vassal", (), "1d6", "B")),
        ("*** (IFT DR) 3,1 ***   <Al>   [2 / 6]", ev.Rolled(4, "vassal", (3, 1), "IFT DR", "Al")),
        ("&lt;B&gt; - 3 &lt; 4", ev.Said("3 < 4", "B")),
        ("* !<i>Tank</i> flips<br> *", ev.Said("Tank flips", report=True)),
    ],
)
def test_chat_lines(line, event):
    assert ev.unsourced(read(w.log_file([], [[f"CHAT{line}"]])).steps[1][0]) == event


def test_a_roll_in_a_modules_own_words_is_known_by_its_property():
    kept = "MutableProperty\t2d6_result\t1,1\t3,4\tModule"
    steps = [
        ["CHAT* The gods say 7", kept],
        ["CHAT*** 2d6 = 3,4 *** <A>", kept],
        ["UNDO\ttrue", kept],
    ]
    rolls = [
        [e.dice for e in step if isinstance(e, ev.Rolled)]
        for step in normalize_rolls(read(w.log_file([], steps)).steps, {}, undos={3})
    ]
    assert rolls == [[], [(3, 4)], [(3, 4)], []]


def test_an_undone_rolls_echo_is_not_a_roll():
    steps = read(
        w.log_file([], [["CHAT*** d6 = 3 *** <A>"], ["CHAT* UNDO: *** d6 = 3 *** <A>"]])
    ).steps
    assert [type(step[0]) for step in steps[1:]] == [ev.Rolled, ev.Said]


def test_every_masking_of_one_log_is_the_same_game(cli, file):
    text = w.log_text(START, STEPS).encode()
    forms = (text, lzma.compress(text), b"!VOBS\x07" + bytes(byte ^ 7 for byte in text))
    logs = [w.log_file(START, STEPS, key=0), *(w.zipped({"savedGame": form}) for form in forms)]
    game = cli.store(file(w.log_file(START, STEPS)))
    for log in logs:
        assert cli.json("import", file(log))["games"] == [{"id": game, "steps": 5, "added": 0}]


def test_a_module_can_follow_its_log(cli, file):
    log = file(w.log_file(START, STEPS))
    game = cli.store(log)
    assert cli.json("show", game)["units"][0]["hex"] is None
    assert cli.store(log, "--module", file(w.module_file())) == game
    assert cli.json("show", game)["units"][0]["hex"] == "0201"


@pytest.mark.parametrize(
    "leak",
    [
        "CHAT&lt;B&gt; - is it zeb&amp;ra991?",
        "PLAYER\tother-pass\tAl zeb&ra991\tRed",
        "MutableProperty\tzeb&ra991\t\towner_zeb&ra991",
        "+/7/" + w.chain(["placemark;zeb&ra991", "piece;;;;X"]) + "/" + w.chain(["", "Main;1;1"]),
    ],
)
def test_a_password_is_found_wherever_it_strays(cli, file, leak):
    knows = w.log_file(["PLAYER\tzeb&ra991\tPlayer A\tBlue", *PAIR, leak], [])
    blurts = w.log_file([w.add("9")], [["CHAT<B> - yours is zeb&ra991"]])
    assert len(cli.json("import", file(knows), file(blurts))["games"]) == 2
    assert [path.name for path in cli.folder.iterdir() if b"ra991" in path.read_bytes()] == []


def test_no_password_private_note_or_address_reaches_the_archive(cli, file):
    secrets = [PASSWORD, "hider-pass", "note-pass", "gone-pass", "my secret plan", "example.org"]
    guarded = w.join(
        [
            "3",
            w.chain(["hide;", "restrict;", "custom;", "piece;;;;Spy"]),
            w.chain(["hider-pass", "hider-pass", "hider-pass", "Main;30;35;7;1;Owner;hider-pass"]),
        ],
        "/",
    )
    start = [
        *START,
        "+/" + guarded,
        "PNOTE\tnote-pass\tmy secret plan",
        "PYREMOVE\tgone-pass",
        "SNOTE\tn\tnote-pass\ttrue\tmy secret plan",
    ]
    talk = [
        [f"CHAT<Player A> - oops, {PASSWORD}", "CHAT<Player A> - write to a@example.org"],
        [f"MutableProperty\tWho\t\t{PASSWORD}"],
    ]
    cli.store(file(w.log_file(start, STEPS + talk)), "--module", file(w.module_file()))
    stored = b"".join(path.read_bytes() for path in cli.folder.rglob("*") if path.is_file())
    with zipfile.ZipFile(next((cli.folder / "modules").iterdir())) as module:
        stored += b"".join(module.read(name) for name in module.namelist())
    assert (b"oops" in stored, b"write to" in stored) == (False, True)
    assert [secret for secret in secrets if secret.encode() in stored] == []


@pytest.mark.parametrize(
    ("log", "module", "cause"),
    [
        (w.zipped({"savedGame": "!VXXX00"}), None, "form that hexreplay does not know"),
        (w.zipped({"savedGame": "!VCSK5a3"}), None, "damaged or cut short"),
        (w.zipped({"savedGame": "begin_save\x1b+/1"}), None, "damaged or cut short"),
        (w.zipped({"notes.txt": "hello"}), None, "needs a line such as"),
        (w.module_file(), None, "module, not a log"),
        (w.log_file(START, [["CHAT"], [w.move("1", "Main;x;y")]]), None, "damaged in step 2"),
        (w.log_file(START, []), b"", "not a VASSAL module"),
        (w.log_file(START, []), w.log_file(START, []), "not a VASSAL module"),
        (w.log_file(START, []), w.module_file()[:-30], "damaged or cut short"),
        (w.log_file(START, []), w.zipped({"buildFile": "<a><b></a>"}), "not readable XML"),
        (
            w.log_file(START, []),
            w.zipped({"buildFile": '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'}),
            "not readable XML",
        ),
        (
            w.log_file(START, [], module="Another"),
            w.module_file(),
            "played with the module “Another”",
        ),
    ],
    ids=range(12),
)
def test_a_bad_file_names_its_cause_and_stores_nothing(cli, file, log, module, cause):
    more = [] if module is None else ["--module", file(module)]
    (problem,) = cli.json("import", file(log), *more, status=1)["problems"]
    assert cause in problem["message"]
    assert cli.json("list") == []
    assert not (cli.folder / "modules").exists()


@pytest.mark.parametrize(
    "limit", ["VASSAL_LOG", "MODULE", "MODULE_UNPACKED", "IMAGE", "STEPS", "PIECES"]
)
def test_each_limit_is_refused_by_name(cli, file, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, limits.Limit(1, "the test"))
    result = cli.run("check", file(w.log_file(START, STEPS)), "--module", file(w.module_file()))
    assert "past the limit of the test" in result.stderr


@settings(max_examples=300)
@given(st.randoms(use_true_random=True))
def test_a_mangled_log_is_refused_or_can_be_shown(random):
    text = list(w.log_text(PAIR + START, STEPS))
    for _ in range(random.randint(1, 8)):
        text[random.randrange(10, len(text))] = random.choice(["", *"\x1b\t\\/;,'-09a"])
    log = Upload("game.vlog", io.BytesIO(w.zipped({"savedGame": "".join(text)})))
    view, problems = check_logs([log], [Upload("module", io.BytesIO(MODULE))], ExitStack())
    if not problems:
        assert (
            len(build_frames(view, ModuleSurface(view, None))["frames"])
            == games.position(view).steps + 1
        )


MODULE = w.module_file()
