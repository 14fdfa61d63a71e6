"""Passwords are never stored, and a game in play gives away no hidden piece."""

import zlib

import pytest

from hexreplay.publishing import website
from hexreplay.publishing.articles import editing
from hexreplay.store import games, records, streams
from hexreplay.vassal.passwords import PasswordDetector
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.game import Header
from tests.archive.publishing.builders import block
from tests.archive.vassal import writer as w
from tests.archive.vassal.pbem import position, say
from tests.support import FAULTS


def everything_stored(archive):
    """With the kept logs unpacked."""
    events = list(archive.log.events())
    kept = (
        record
        for stream in {e.originator_id for e in events if e.originator_id[:2] == "s:"}
        for record in streams.read(archive.log, stream)[1]
    )
    return b"".join(
        [*(event.state for event in events), *(zlib.decompress(each.steps) for each in kept)]
    )


def talk(archive, game):
    return [e.text for step in archive.view(game).steps for e in step if isinstance(e, ev.Said)]


@pytest.mark.parametrize(
    ("imports", "passwords"),
    [
        ([["shortpw.vlog"]], "annsecret zq7 carolsecret"),
        ([["password-in-chat"]], "hunter2secret k9z"),
        ([["password-in-chat/1-anna.vlog"], ["password-in-chat/2-bob.vlog"]], "hunter2secret k9z"),
    ],
)
def test_no_password_is_stored(cli, archive, imports, passwords):
    for names in imports:
        cli.store(*(FAULTS / name for name in names))
    stored = everything_stored(archive)
    assert (b"Main" in stored, [each for each in passwords.split() if each.encode() in stored]) == (
        True,
        [],
    )


def test_the_owner_nobody_is_no_password(cli, archive):
    assert talk(archive, cli.store(FAULTS / "nobody.vlog")) == ["I see nobody in the town"]


def test_a_password_that_is_an_ordinary_word_leaves_no_mark(cli, archive, file):
    start = ["PLAYER\ttiger\tAnn\tBlue", *position(a="0101")]
    lines = ["the tiger attacks", "log in as me with tiger", "my password is tiger"]
    undone = [["CHAT* UNDO: <A> - my password is tiger"]]
    game = cli.store(file(w.log_file(start, [*map(say, lines), *undone]), "tiger hunt.vlog"))
    assert (talk(archive, game), cli.json("list")[0]["name"]) == (lines[:1], "tiger hunt.vlog")


@pytest.mark.parametrize(
    ("line", "tells"),
    [
        ("my password is swordfish", True),
        ("Password: swordfish", True),
        ("pw = swordfish, if you need to fix the set-up", True),
        ("I used your password swordfish to fix it", True),
        ("use swordfish as the password", True),
        ("swordfish is my password", True),
        ("I changed the password to swordfish", True),
        ("the password for the Germans is swordfish", True),
        ("mein Passwort ist schwertfisch", True),
        ("try blue42 for a password", True),
        ("I forgot my password", False),
        ("what is your password?", False),
        ("my password is not working again", False),
        ("pass the word along: 2/506 attacks at 3-1", False),
    ],
)
def test_a_line_that_tells_a_password_is_known_though_the_password_is_not(line, tells):
    assert PasswordDetector().found_in(line) is tells


def test_a_stored_line_from_which_a_password_was_cut_is_shown_to_nobody(cli, archive, client):
    marked = "the [password removed] attacks"
    change = games.GameChange("oldgameabc", None)
    change.record(records.GameDescribed(Header(name=marked, vassal="")))
    change.set_main_line([(), (ev.Said(marked, "A"),), (ev.Said("well played", "B"),)])
    archive.log.append(change.events)
    pages = (
        "/?q=attacks",
        "/",
        *(f"/games/oldgameabc{end}" for end in ("", "/frames.json", "/notes")),
    )
    assert [page for page in pages if "password removed" in client.get(page).text] == []
    assert talk(archive, "oldgameabc") == ["well played"]
    assert "points at a password" in cli.run("export", "oldgameabc", "--format", "bundle").stderr


@pytest.mark.parametrize("result", ["", "Still playing", "TBD", "-"])
@pytest.mark.parametrize(
    ("log", "module"), [("hand", "case"), ("deck", "test"), ("masked", "test")]
)
def test_no_default_export_holds_a_hidden_piece(cli, archive, tmp_path, log, module, result):
    game = cli.store(FAULTS / f"{log}.vlog", "--module", FAULTS / f"{module}.vmod")
    cli.json("details", game, "--result", result)
    at = archive.view(game).game.step_id
    text = block("excerpt", game, f"from: {at(0)}", f"to: {at(1)}")
    slug = editing.create(archive, editing.ArticleDraft("So far", text)).slug
    website.publish(archive, site := tmp_path / "site")
    exports = [(game, "csv"), (game, "html"), (game, "svg"), (slug, "html")]
    sent = [cli.run("export", name, "--format", form).stdout_bytes for name, form in exports]
    sent += [path.read_bytes() for path in site.rglob("*.html")]
    assert (all(sent), [b"SECRET" in each for each in sent]) == (True, [False] * len(sent))
    assert "hidden pieces" in cli.run("export", game, "--format", "bundle").stderr
    assert b"SECRET" in cli.run("export", game, "--format", "html", "--reveal").stdout_bytes


@pytest.mark.parametrize("opening", [("--reveal",), ("--result", "Draw")])
def test_a_game_that_has_ended_or_is_revealed_is_exported_whole(cli, opening):
    game = cli.store(FAULTS / "hand.vlog", "--module", FAULTS / "case.vmod")
    cli.json("details", game, *opening)
    assert b"SECRETHANDCARD" in cli.run("export", game, "--format", "html").stdout_bytes


def test_a_player_sees_his_own_hand_and_nobody_sees_the_deck(cli, archive):
    view = archive.view(cli.store(FAULTS / "hand.vlog", "--module", FAULTS / "case.vmod"))

    def names(viewer):
        seen = view.seen_by(viewer)
        return sorted(seen.labels.name(piece) for piece in seen.board().on_map())

    assert names("Bob") == ["Face-down piece", "SECRETHANDCARD", "SECRETMASKED", "Tank"]
    assert names("Ann") == ["Face-down piece", "Face-down piece", "Tank"]


def test_a_card_cannot_be_followed_by_its_id_into_a_deck_and_out(cli, archive, file):
    start = [
        w.add("71", "Ace", at="Main;30;35"),
        w.add("72", "Two"),
        "+/9/deck;true/Main;150;105;true;72",
    ]
    steps = [
        [w.move("71", "Main;150;105", "72")],
        ["D/9/Main;150;105;true;71,72/Main;150;105;true;72,71"],
    ]
    seen = archive.view(cli.store(file(w.log_file(start, steps)))).for_export()
    before, after = ([piece.id for piece in seen.board(step).on_map()] for step in (1, 2))
    assert (before, after) == (
        ["hidden-unit-1", "hidden-unit-2"],
        ["hidden-unit-3", "hidden-unit-4"],
    )
    assert "72" not in seen.board().pieces


@pytest.mark.parametrize("access", ["side:", "sides:Red Army:Blue"])
def test_a_side_that_hides_a_piece_is_no_password(cli, archive, file, access):
    start = ["PLAYER\tann-secret\tAnn\tRed Army", w.add_invisible("1", "Red Army", access)]
    game = cli.store(file(w.log_file(start, [say("Red Army to move", "Ann")])))
    view = archive.view(game)
    assert view.header.players == (("Red Army", "Ann"),)
    assert view.board().pieces["1"].owner == "Ann"
    assert talk(archive, game) == ["Red Army to move"]
