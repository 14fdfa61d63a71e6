"""A bundle moves a whole game between archives, and a bad one stores nothing."""

import io
import json
import zipfile

import pytest
from hypothesis import Phase, given, settings
from msgspec.structs import replace

from hexreplay.editing import notes, variations
from hexreplay.publishing import bundles
from hexreplay.store import bundle_format, records
from hexreplay.store.encoding import StreamHead, decode, encode, head_after
from hexreplay.store.records import Note, NoteWritten, Shape
from hexreplay.store.verify import find_damage
from hexreplay.web import create_app
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.game import Header
from tests.archive.editing.annotated_game import DUEL, pack_giving
from tests.archive.editing.random_edits import bring, edits, new_archive, worked_on
from tests.archive.ingest.mail import mailboxes as mail
from tests.archive.vassal import writer as w
from tests.support import OPENING


@pytest.fixture
def away():
    with new_archive() as archive:
        yield archive


def bundle(archive, game):
    bundles.write(archive, game, file := io.BytesIO())
    return file.getvalue()


def entries(data):
    with zipfile.ZipFile(io.BytesIO(data)) as packed:
        return {name: packed.read(name) for name in packed.namelist()}


def everything(archive):
    events = archive.log.page_after(0)
    return sorted((e.originator_id, e.originator_version, e.topic, e.state) for e in events)


def send(home, away, game):
    outcome = bring(away, bundle(home, game))
    assert outcome.problems == []
    assert list(find_damage(away.log, away.folder)) == []
    return outcome


def refusal(archive, data):
    before = everything(archive)
    (problem,) = bring(archive, data).problems
    assert everything(archive) == before
    return problem.message


@settings(max_examples=8, phases=[Phase.generate])  # Shrinking whole archives takes minutes.
@given(edits, edits)
def test_a_bundle_round_trips_and_a_newer_one_adds_what_is_new(work, more):
    with new_archive() as home, new_archive() as away:
        game = worked_on(home, work)
        older = bundle(home, game)
        assert bring(away, older).games[0].id == game
        assert everything(away) == everything(home)
        worked_on(home, more, game)
        send(home, away, game)
        assert bring(away, older).games[0].added == 0
        assert everything(away) == everything(home)
        assert bundle(away, game) == bundle(home, game)


def test_a_reply_continues_a_mail_game_that_came_in_a_bundle(archive, away):
    game = bring(archive, mail.letter(1, mail.OPENING)).games[0].id
    send(archive, away, game)
    reply = mail.letter(2, "2303-2203\n", mail.B, answers=[1])
    assert bring(away, reply).games == [(game, 4, 1)]


def test_bundles_may_come_in_a_zip(opening, away):
    packed = w.zipped({"games/first.zip": bundle(opening.archive, opening.id)})
    outcome = bring(away, packed)
    assert (outcome.games, outcome.problems) == ([(opening.id, 16, 16)], [])


def test_links_survive_and_the_site_serves_the_bundle(opening, away):
    made = opening.vary(1, "2311-2211")
    with opening.client.get(f"/games/{opening.id}/bundle.zip") as answer:
        assert bring(away, answer.data).games == [(opening.id, 16, 16)]
    client = create_app(away).test_client()
    assert client.get(f"/v/{made['branch']}", follow_redirects=True).status_code == 200
    assert client.get(f"/api/v1/games/{opening.id}?at={made['at']}").json["step"] == 2
    assert [game.id for game in away.catalogue.search()] == [opening.id]


def test_a_vassal_game_brings_its_module(study, file, away):
    game = study(file(w.log_file(w.START, w.STEPS)), file(w.module_file()))
    game.drag(0, "1", {"map": "Main", "x": 150, "y": 105})
    parts = entries(bundle(game.archive, game.id))
    other = w.module_file(**{"images/more.png": w.png(2, 2, "red")})
    assert "not the one" in refusal(away, w.zipped(parts | {"module.vmod": other}))
    assert "not a VASSAL module" in refusal(away, w.zipped(parts | {"module.vmod": "text"}))
    assert not (away.folder / "modules").exists()
    send(game.archive, away, game.id)
    module = away.view(game.id).module
    assert module.picture_data(module.picture("unit.png")) == w.png(40, 40, "navy")


def test_a_game_brings_its_pack_and_replaces_none(study, archive, away):
    pack_giving(archive, "D2")
    game = study(DUEL.replace("Map:", "Pack: My box\nMap:"))
    send(archive, away, game.id)
    assert (
        away.library.find("chinese-farm", "My box").data
        == archive.library.find("chinese-farm", "My box").data
    )
    with new_archive() as third:
        own = pack_giving(third, "D3").files
        assert "different pack" in send(archive, third, game.id).notes[0]
        assert third.library.find("chinese-farm", "My box").files == own
        used = third.library.find("chinese-farm", third.view(game.id).header.pack)
        assert used.data == archive.library.find("chinese-farm", "My box").data
        end = third.log.end
        assert (send(archive, third, game.id).notes, third.log.end) == ([], end)
        bring(archive, "1010 vs 1011; roll 3", into=game.id)
        assert send(archive, third, game.id).games[0].added == 1
        assert third.view(game.id).review.findings == archive.view(game.id).review.findings


def test_a_game_brings_its_own_title_beside_a_namesake(archive, away):
    for each, columns in ((archive, 9), (away, 5)):
        form = {"name": "Ford", "side": ["Red", "Blue"], "colour": ["#aa0000", "#0000aa"]}
        form |= {"columns": columns, "rows": 5, "phases": "Movement", "results": "NE"}
        made = create_app(each).test_client().post("/titles/new", data=form)
    title = made.location.split("/")[2]
    log = f"Title: {title}\nScenario: custom\nplace Red 1-2-8 0701\nTurn 1 Red Movement\n0701-0801"
    game = bring(archive, log).games[0].id
    send(archive, away, game)
    titles = (away.view(game).header.title, title)
    assert [len(away.library.title(each).map.grid.hexes) for each in titles] == [9 * 5, 5 * 5]


def test_copies_that_have_both_grown_are_merged(opening, away):
    home, game = opening.archive, opening.id
    send(home, away, game)
    for archive, author, order in ((home, "A", "2311-2211"), (away, "B", "2311-2310")):
        at = variations.play(archive, game, opening.at(1), None, author, order).at
        notes.write(archive, game, Note(author, at, author, "Mine."))
    bring(home, "Turn 2 Israeli Combat", into=game)
    assert send(home, away, game).games[0].added == 1
    send(away, home, game)
    for archive in (home, away):
        assert sorted(line.author for line in archive.stored(game).game.lines.values()) == [
            "",
            "A",
            "B",
        ]
        assert sorted(archive.notebook(game).notes) == ["A", "B"]
    before = everything(away)
    send(home, away, game)
    assert everything(away) == before


def test_copies_that_have_changed_the_same_thing_are_refused(opening, away):
    home, game = opening.archive, opening.id
    opening.note(1, "First.", id="one")
    send(home, away, game)
    for archive, text in ((home, "Ours."), (away, "Theirs.")):
        notes.write(archive, game, Note("one", opening.at(1), text=text), 1)
    assert "the same note" in refusal(away, bundle(home, game))
    for archive, order in ((home, "1912-1913"), (away, "1912-2012")):
        assert bring(archive, order, into=game).problems == []
    assert "the steps of a line" in refusal(away, bundle(home, game))


@pytest.mark.parametrize(
    ("name", "spoil", "words"),
    [
        ("events.txt", lambda data: data.replace(b"2211", b"2212"), "altered"),
        ("events.txt", lambda data: b"".join(data.splitlines(True)[:-1]), "the end of stream"),
        ("events.txt", lambda data: data + b"\xff\n", "not of a stream"),
        ("events.txt", lambda data: None, "has no events.txt"),
        (bundle_format.MANIFEST, lambda data: data.replace(b": 1,", b": 2,"), "newer hexreplay"),
        (bundle_format.MANIFEST, lambda data: data[:-9], "cannot be read"),
        (
            bundle_format.MANIFEST,
            lambda data: data.replace(b'"g:', b'"../g:'),
            "not a stream of its game",
        ),
        (bundle_format.MANIFEST, lambda data: b" " * 2**21, "limit of 1 MB"),
    ],
)
def test_a_spoilt_bundle_is_refused(opening, away, name, spoil, words):
    parts = entries(bundle(opening.archive, opening.id))
    parts[name] = spoil(parts[name])
    assert words in refusal(away, w.zipped({k: v for k, v in parts.items() if v is not None}))


def forged(history, steps, annotations=(), game="forged"):
    """A bundle whose hashes are right, whatever its events say."""
    streams = {}
    given = {
        f"g:{game}": [(0, r) for r in history],
        "l:main": steps,
        f"n:{game}": [(0, r) for r in annotations],
    }
    for name, events in given.items():
        head = StreamHead(name)
        for step, event in events:
            streams.setdefault(name, []).append(stored := encode(head, event, step))
            head = head_after(stored)
    parts = {
        bundle_format.MANIFEST: bundle_format.encode_manifest(game, streams),
        "events.txt": b"".join(bundle_format.encode_events(streams)),
    }
    return w.zipped(parts)


UNIT = "israeli-armor-1"
DESCRIBED = records.GameDescribed(Header("chinese-farm", "I"))
HISTORY = [DESCRIBED, records.LineOpened("main"), records.MainLineChosen("main")]


@pytest.fixture
def steps(opening):
    return list(map(decode, opening.archive.log.stream(f"l:{opening.game.main}")))


@pytest.mark.parametrize(
    ("step", "event", "words"),
    [
        (17, ev.Moved(("nobody",), ("1010",)), "unknown piece"),
        (17, ev.Moved((UNIT,), ("<b>",)), "on no map"),
        (17, ev.Moved((UNIT,), ()), "moves nothing"),
        (17, ev.CombatDeclared((UNIT,), (), combat=9), "attacks nobody"),
        (17, ev.TraitsChanged(UNIT, ((3, "x"),)), "trait"),
        (17, ev.PhaseBegan(10**12, "Israeli", "Movement"), "turn"),
        (17, ev.PhaseBegan(3, "Israeli", "Tea"), "can be shown"),
        (17, ev.Said("Write to a@example.org"), "e-mail address"),
        (10**15, ev.Said("Far off."), "skips a step"),
        (-1, ev.Said("Before time."), "skips a step"),
        (0, records.LineBegun("other"), "not its game's"),
        (0, DESCRIBED, "not an event of its stream"),
    ],
)
def test_events_that_make_no_game_are_refused(steps, away, step, event, words):
    assert words in refusal(away, forged(HISTORY, [*steps, (step, event)]))


@pytest.mark.parametrize(
    ("history", "words"),
    [
        (HISTORY[1:], "describe"),
        (HISTORY[:2], "no main line"),
        ([DESCRIBED, records.LineOpened("main", "main"), HISTORY[2]], "forks from no step"),
        (
            [*HISTORY, records.LineOpened("a", "b", 1), records.LineOpened("b", "a", 1)],
            "forks from no step",
        ),
        ([*HISTORY, records.LineOpened("a", "main", 18)], "forks from no step"),
        ([*HISTORY, records.LineOpened("main")], "cannot name a line"),
        ([*HISTORY, records.MainLineChosen("other")], "does not have"),
        ([*HISTORY, records.LogImported("", "", "", "", "main", "0" * 32)], "is missing"),
        (
            [
                *HISTORY,
                records.LineOpened("a", "main", 3),
                records.VariationPlayed("a", "", ""),
            ],
            "answers no step",
        ),
        (
            [*HISTORY, records.GameDescribed(Header("../seeds", "I"))],
            "not one that this hexreplay knows",
        ),
        ([*HISTORY, records.GameDescribed(Header())], "no title"),
    ],
)
def test_lines_that_make_no_tree_are_refused(steps, away, history, words):
    assert words in refusal(away, forged(history, steps))


def test_notes_must_fit_the_game_and_lines_must_be_its_own(steps, away):
    note = Note("a", "main-3", text="Fine.")
    for change, words in (
        ({"step": "main-99"}, "annotates a step"),
        ({"hex": "north"}, "on no map"),
        ({"shapes": (Shape("arrow", ()),)}, "too few points"),
    ):
        assert words in refusal(
            away, forged(HISTORY, steps, [NoteWritten(replace(note, **change), "")])
        )
    assert bring(away, forged(HISTORY, steps, [NoteWritten(note, "")])).problems == []
    assert "another game" in refusal(away, forged(HISTORY, steps, game="second"))


def test_the_command_line_exports_and_imports_a_bundle(cli, tmp_path, away):
    game, path = cli.store(OPENING), tmp_path / "game.zip"
    assert cli.run("export", game, "--format", "bundle", "-o", path).exit_code == 0
    assert json.loads(entries(path.read_bytes())[bundle_format.MANIFEST])["game"] == game
    assert type(cli)(away.folder).store(path) == game
