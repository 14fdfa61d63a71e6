"""Games given back to VASSAL: exported, and read again."""

import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hexreplay.vassal import container
from hexreplay.vassal.dice import is_dice_property
from hexreplay.vassal.log import join_log, read_vassal
from hexreplay.vassal.log_writer import write_commands
from hexreplay.vassal.piece_commands import PieceTable
from hexreplay.vassal.sequence_encoding import flatten_commands
from hexreplay.vassal.undo_history import read_undo_history
from hexreplay.web import create_app
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.game import Header
from hexreplay_engine.model.pieces import Point
from tests.archive.vassal import pbem
from tests.archive.vassal import writer as w
from tests.support import VASSAL_SAMPLES, needs_vassal_samples

NAMES = ["a", "b", "c", "d"]
PLACES = ["Main;30;35", "Main;90;70", "Main;150;105", "Tray;5;5"]
DECKS = w.BUILD_FILE.replace(
    "</VASSAL.build.module.Map>",
    '<x.DrawPile name="Draw" x="300" y="300" faceDown="Never" width="70"/>'
    '<x.DrawPile name="Discards" x="400" y="300"/></VASSAL.build.module.Map>',
)


def read(data, module=None):
    return read_vassal(io.BytesIO(data), "x.vlog", lambda _: module.maps if module else {}).steps


def text_of(data):
    return container.read_commands(zipfile.ZipFile(io.BytesIO(data)))


def export(cli, game, form, *options):
    result = cli.run("export", game, "--format", form, *options)
    assert result.exit_code == 0, result.output
    return result.stdout_bytes


def positions(steps):
    """Yield one board, as it is after each step."""
    board = Board()
    for step in steps:
        for event in step:
            board.apply(event)
        yield board


def facts(board, names):
    """What a position says of some pieces, and of their stacks, apart from who owns them."""

    def stacking(name):
        return not any(each.startswith("immob") for each in board.pieces[name].counter.traits)

    def about(piece):
        pairs = zip(piece.counter.traits, piece.states, strict=True)
        states = [state for trait, state in pairs if not trait.startswith(("obs;", "restrict;"))]
        stack = list(filter(stacking, board.stacks.get(piece.place, ())))
        deck = board.decks.get(piece.place)
        return piece.counter.traits, states, piece.concealment, piece.place, stack, deck

    pieces = (board.pieces[name] for name in names if name in board.pieces)
    tracks = {key: value for key, value in board.tracks.items() if not is_dice_property(key[1])}
    return {p.id: about(p) for p in pieces if p.status != "eliminated"}, board.maps, tracks


def talk(step):
    return [ev.unsourced(event) for event in step if isinstance(event, ev.Said | ev.Rolled)]


def assert_same_boards(steps, history, again, first=0):
    """Compare every piece that either has touched, at every step that stands."""
    copies, touched = zip(again, positions(again), strict=True), set()
    for number, (step, board) in enumerate(zip(steps, positions(steps), strict=True)):
        touched.update(name for event in step for name in ev.pieces_in(event))
        if number == first or (number > first and history.stands(number)):
            written, copy = next(copies)
            touched.update(name for event in written for name in ev.pieces_in(event))
            assert facts(copy, touched) == facts(board, touched), number
            assert number == first or talk(written) == talk(step), number
            touched = set()
    assert next(copies, None) is None


pieces, places = st.sampled_from(NAMES), st.sampled_from(PLACES)
words = st.text("ab '\\/;|<&", min_size=1).map(lambda text: f"x{text}".strip())
commands = st.one_of(
    st.builds(w.move, pieces, places | st.just("null;0;0"), pieces | st.just("null")),
    st.builds(w.move, pieces.map("s{}".format), places),
    st.builds(lambda name, title, at: w.add(name, title, at=at), pieces, words, places),
    st.builds(lambda name, at: w.stack(f"s{name}", at, name), pieces, places),
    pieces.map("-/{}".format),
    st.builds(
        lambda name, owner, level: w.change(name, w.state(owner=owner, level=level), w.state()),
        *(pieces, st.sampled_from(["null", w.PASSWORD]), st.integers(1, 3)),
    ),
    st.builds(
        lambda name, down: f"D/deck/Tray;5;5;{down};{name}",
        pieces,
        st.sampled_from(["true", "false"]),
    ),
    words.map("CHAT<A> - {}".format),
    words.map(lambda text: w.join(["MutableProperty", "VP", "", text, "Main"], "\t")),
    st.sampled_from(["TURNTurnTracker0\t0|2;0", "MainBoardPicker\tfield/rev\t1\t0"]),
    st.just("CHAT*** 2d6 = 3,4 *** <A>"),
)


@settings(deadline=None)
@given(st.lists(st.lists(commands, min_size=1, max_size=3), max_size=10), st.integers(0, 10))
def test_a_log_that_is_written_and_read_again_has_the_same_boards(played, first):
    start = pbem.position(a="0101", b="0101", c="0201", d="Tray;5;5")
    steps = read(w.log_file([*start, "+/deck/deck;/Tray;5;5;false;d"], played))
    history, first = read_undo_history(steps), min(first, len(played))
    text = join_log(*write_commands(steps, first, history, Header(), {}, {}))
    assert w.PASSWORD not in text
    assert_same_boards(steps, history, read(container.write_log(text, {})), first)


@needs_vassal_samples
@pytest.mark.parametrize("name", ["bastogne", "normandy"])
def test_a_real_game_has_the_same_boards_at_every_step(cli, archive, name):
    folder = VASSAL_SAMPLES / name
    game = cli.store(folder / "logs", "--module", folder / f"{name}.vmod")
    view = archive.view(game)
    log, save = (export(cli, game, form, "--reveal") for form in ("vlog", "vsav"))
    assert_same_boards(view.interpreter.logged, view.undo_history, read(log, view.module))
    assert_same_boards(
        view.interpreter.logged, view.undo_history, read(save, view.module), view.last
    )


@pytest.fixture
def undone(cli, file):
    """Step 1 moves A, and step 3 undoes it. Step 4 moves it elsewhere, and step 5 is a roll."""
    undo = ["UNDO\ttrue", *pbem.drag("a", "0101"), "UNDO\tfalse"]
    steps = [pbem.drag("a", "0201"), pbem.say("oops"), undo, pbem.drag("a", "0301"), pbem.roll(4)]
    return cli.store(file(w.log_file(pbem.position(a="0101"), steps)))


@pytest.mark.parametrize(
    ("form", "options", "xs"),
    [
        ("vlog", (), [30, 30, 150, 150]),
        ("vlog", ("--from", 1, "--step", 4), [90, 90, 150]),
        ("vlog", ("--step", 1), [30, 90]),
        ("vsav", ("--step", 1), [90]),
        ("vsav", (), [150]),
    ],
)
def test_undone_steps_are_left_out(cli, undone, form, options, xs):
    again = read(export(cli, undone, form, *options))
    assert [board.pieces["a"].place.x for board in positions(again)] == xs


@pytest.mark.parametrize(
    ("options", "message"),
    [(("--from", 4, "--step", 2), "cannot begin at step 4"), (("--from", 6), "no step 6")],
)
def test_steps_that_the_line_lacks_are_refused(cli, undone, options, message):
    result = cli.run("export", undone, "--format", "vlog", *options)
    assert result.exit_code
    assert message in result.output


def test_a_comment_is_chat_and_never_a_command_or_markup():
    steps = read(w.log_file(w.START, w.STEPS[:1]))
    comments = {1: [ev.Said("<img src=x>\x1b-/1", "Ann")]}
    text = join_log(*write_commands(steps, 0, read_undo_history(steps), Header(), {}, comments))
    assert "<img" not in text
    again = read(container.write_log(text, {}))
    assert talk(again[1])[-1] == ev.Said("<img src=x> -/1", "Ann")
    assert not any(isinstance(event, ev.Eliminated) for event in again[1])


def test_hidden_pieces_leave_only_when_revealed(cli, archive, file):
    start = [w.START[0], w.add("1", "Tiger", owner=w.PASSWORD), w.START[2]]
    game = cli.store(file(w.log_file(start, w.STEPS[:1])))
    client = create_app(archive).test_client()
    figure = f'{{"at": "{archive.view(game).game.step_id(1)}", "seen_by": "nobody at all"}}'
    for form in ("vsav", "vlog"):
        address = f"/games/{game}/export/{form}"
        for hidden in (
            export(cli, game, form),
            client.get(address, query_string={"figure": figure}).data,
        ):
            assert "Tiger" not in text_of(hidden)
            *_, board = positions(read(hidden))
            assert [piece.place for piece in board.pieces.values()] == [Point("Main", 90, 70)]
        shown = text_of(export(cli, game, form, "--reveal"))
        assert "Tiger" in shown
        assert w.PASSWORD not in shown
        assert "PLAYER" not in shown


def test_decks_come_from_the_module_and_its_own_code_is_warned_of(cli, file):
    start = [w.add("1", at="null;0;0"), "+/9/deck;/Main;300;300;false;1"]
    module = file(w.module_file(**{"buildFile.xml": DECKS}), "decks.vmod")
    game = cli.store(file(w.log_file(start, [])), "--module", module)
    result = cli.run("export", game, "--format", "vsav")
    assert "program code of its own (Board, HexGrid" in result.stderr
    draw, discards = (
        each for each in text_of(result.stdout_bytes).split("\\\x1b") if "/deck;" in each
    )
    assert "deck;false;0,0,0;70;40;Never;" in draw
    assert draw.endswith("/Main;300;300;false;1")
    assert ";Discards;" in discards
    assert discards.endswith("/Main;400;300;true;")


def final_pieces(data):
    """Each piece as VASSAL would hold it at the end of a file."""
    table = PieceTable({})
    for line in flatten_commands(text_of(data)):
        for command in flatten_commands(line.removeprefix("LOG\t")):
            if command.startswith(("+/", "-/", "D/", "M/")):
                table.run(command)
    return table.tokens


@pytest.mark.parametrize("form", ["vsav", "vlog"])
@pytest.mark.parametrize(
    ("played", "stacks"),
    [
        ([], ["a", "b", "c"]),
        ([[w.move("c", pbem.at("0101"), "a")]], ["ac", "b"]),
        ([[w.move("c", pbem.at("0101"), "b")]], ["a", "bc"]),
        ([[w.move("c", pbem.at("0101"), "a")], [w.move("a", pbem.at("0101"), "b")]], ["ba", "c"]),
        ([pbem.drag("b", "0201"), pbem.drag("c", "0101")], ["bca"]),
    ],
)
def test_two_stacks_on_one_pixel_stay_two(cli, file, form, played, stacks):
    game = cli.store(file(w.log_file(pbem.position(a="0101", b="0101", c="0201"), played)))
    pieces = final_pieces(export(cli, game, form))
    assert sorted({"".join(each.container.members) for each in pieces.values()}) == stacks


@pytest.mark.parametrize(
    ("sides", "access", "owner", "written"),
    [
        (["Blue"], "player:", w.PASSWORD, ("side:", "Blue")),
        (["Blue"], "sides:Blue:Red", "Blue", ("sides:Blue:Red", "Blue")),
        (["Blue", "Red"], "player:", w.PASSWORD, ("player:", "null")),
        ([], "player:", w.PASSWORD, ("player:", "null")),
    ],
)
def test_an_invisible_piece_goes_to_its_players_side(cli, file, sides, access, owner, written):
    seats = [f"PLAYER\t{w.PASSWORD}\tAnn\t{side}" for side in sides]
    start = [*seats, w.add_invisible("1", "null", access), w.stack("s", "Main;30;35", "1")]
    hide = w.change("1", w.chain([owner, "null;0;0"]), w.chain(["null", "null;0;0"]))
    game = cli.store(file(w.log_file(start, [[hide]])))
    for form in ("vsav", "vlog"):
        data = export(cli, game, form, "--reveal")
        spy = final_pieces(data)["1"]
        assert (spy.types[0], spy.states[0]) == (f"hide;73,130;Hide;;{written[0]};0.3", written[1])
        assert w.PASSWORD not in text_of(data)


@pytest.mark.parametrize(
    ("played", "claimed"),
    [("", "3.6.0"), ("3.2.17", "3.6.0"), ("3.7.9", "3.7.9"), ("3.10", "3.10")],
)
def test_a_file_claims_the_players_version_of_vassal_or_else_3_6(cli, file, played, claimed):
    metadata = {"savedata": {"VassalVersion": played}, "moduledata": {"name": "Test Module"}}
    log = container.write_log(join_log(w.START, []), metadata)
    saved = zipfile.ZipFile(io.BytesIO(export(cli, cli.store(file(log)), "vsav")))
    assert container.read_metadata(saved, "savedata")["VassalVersion"] == claimed


@pytest.mark.parametrize("options", [("vlog",), ("vlog", "--from", 1), ("vsav", "--step", 1)])
def test_an_export_that_is_imported_again_adds_nothing(cli, archive, file, undone, options):
    lines = archive.stored(undone).game.lines
    result = cli.json("import", file(export(cli, undone, *options), "again.vlog"))
    assert result["games"] == [{"id": undone, "steps": 5, "added": 0}]
    assert archive.stored(undone).game.lines == lines


def test_a_spectators_export_does_not_turn_a_games_pieces_into_backs(cli, archive, file):
    start = [w.START[0], w.add("1", "Tiger", owner=w.PASSWORD), w.START[2]]
    game = cli.store(file(w.log_file(start, w.STEPS[:1])))
    assert cli.store(file(export(cli, game, "vlog"), "again.vlog")) == game
    assert list(archive.view(game).board().pieces) == ["1"]


def test_an_export_of_a_copy_that_went_on_differently_is_joined(cli, archive, file, undone):
    text = text_of(export(cli, undone, "vsav")) + "\x1bLOG\tCHAT*** d6 = 2 *** <A>"
    mark = f"{undone} {archive.view(undone).game.step_id(5)} 0"
    log = container.write_log(text, {"hexreplay": {"mark": mark}})
    assert cli.json("import", file(log, "other.vlog"))["games"][0]["added"] == 1
