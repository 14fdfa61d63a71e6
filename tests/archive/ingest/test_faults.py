"""Small texts, tables and mail that are easy to misread. Their right results are model-labelled."""

import re
from email.message import EmailMessage
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from compressed_rtf import compress
from openpyxl import Workbook

from hexreplay.ingest.mail.messages import parse
from hexreplay.ingest.mail.outlook import as_mime
from hexreplay.packs.custom_titles import TitleOutline, create_title
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Grid
from tests.archive.ingest.mail.outlook_files import msg_file, winmail
from tests.support import OPENING

FAULTS = Path(__file__).parent / "faults"
FARM = ("--title", "Chinese Farm", "--scenario", "I")
HEADER = "Title: Chinese Farm\nScenario: I\n"


@pytest.fixture
def imported(cli):
    def run(name, *flags, status=0):
        return cli.json("import", FAULTS / name, *flags, status=status)

    return run


@pytest.fixture
def events(archive):
    def of(outcome, kind):
        (game,) = outcome["games"]
        steps = archive.stored(game["id"]).game.steps()
        return [event for step in steps for event in step if isinstance(event, kind)]

    return of


def test_two_turns_in_sentences_are_played(imported, events):
    outcome = imported("text/sentences.txt")
    moved = events(outcome, ev.Moved)
    ends = {e.how: " ".join(m.path[-1] for m in moved if m.how == e.how) for e in moved}
    assert ends == {
        "move": "1911 1912 1909 1910 2505 2025 1306 1407 1701 1611 1903 1904 2305 1704 1508",
        "retreat": "1711 1609 2127 2024 1504 1512 1903 1605",
        "advance": "1811 1803",
        "enter": "2728 2728",
    }
    phases = [(each.turn, each.side[0], each.phase[0]) for each in events(outcome, ev.PhaseBegan)]
    assert " ".join(f"{t}{s}{p}" for t, s, p in phases) == "1IM 1IC 1EM 2IM 2IC 2EM 2EC"
    results = [each.result for each in events(outcome, ev.CombatResolved) if not each.derived]
    assert results == ["D1", "D2", "Br", "D3", "D2", "Br"]


def test_moves_in_prose_are_moves(imported, events):
    moved = events(imported("text/prose-move.txt"), ev.Moved)
    assert [(each.how, each.path[-1]) for each in moved] == [
        ("move", end) for end in ("1911", "2109", "2106", "2103")
    ]


@pytest.mark.parametrize(
    ("name", "line", "words"),
    [
        ("text/prose-order.txt", 6, "Is this an order?"),
        ("text/ohex.txt", 5, "“2309-2209”"),
        ("text/unclosed.txt", 5, "Close it"),
        ("tables/open-quote.csv", None, "Row 2 opens a quotation mark"),
        ("mail/trash.eml", None, "deleted"),
    ],
)
def test_nothing_vanishes_or_is_played_unasked(imported, name, line, words):
    outcome = imported(name, *FARM, status=1)
    (problem,) = outcome["problems"]
    assert (outcome["games"], problem["line"], words in problem["message"]) == ([], line, True)


def test_other_headings_are_read(imported, events):
    outcome = imported("tables/other-headings.csv", *FARM)
    assert [each.total for each in events(outcome, ev.Rolled)] == [1]
    assert [(e.result, e.derived) for e in events(outcome, ev.CombatResolved)] == [("D2", None)]
    assert [each.text for each in events(outcome, ev.Said)] == ["bold plan", "lucky"]


def test_no_column_is_dropped_unsaid(cli, file):
    table = "From,To,Attackers,Defenders,{}\n2311,1911,,,\n,,1911,1811,{}\n"
    (note,) = cli.json("import", file(table.format("Mood", "grim"), "a.csv"), *FARM)["notes"]
    assert "“Mood”" in note
    for cell in ("4", "D2"):
        refused = cli.json("import", file(table.format("Wurf", cell), "b.csv"), *FARM, status=1)
        assert "“Wurf” may hold" in refused["problems"][0]["message"]


def workbook(*row):
    book = Workbook()
    book.active.append(["From", "To", "Comment"])
    book.active.append(row)
    book.save(content := BytesIO())
    return content.getvalue()


def test_a_workbook_loses_nothing_unsaid(cli, file, events):
    def refusal(data):
        return cli.json("import", file(data, "a.xlsx"), *FARM, status=1)["problems"][0]["message"]

    assert "Cell B2" in refusal(workbook(2311, "=A2-100"))
    with ZipFile(BytesIO(workbook(2311, 2211))) as old, ZipFile(strict := BytesIO(), "w") as new:
        for name in old.namelist():
            usual = b"schemas.openxmlformats.org/spreadsheetml/2006"
            new.writestr(name, old.read(name).replace(usual, b"purl.oclc.org/ooxml/spreadsheetml"))
    assert "Strict Open XML" in refusal(strict.getvalue())
    outcome = cli.json("import", file(workbook(2311, 2211, "one_x000D_\ntwo"), "b.xlsx"), *FARM)
    assert [each.text for each in events(outcome, ev.Said)] == ["one\ntwo"]


@pytest.mark.parametrize(
    ("name", "comment"),
    [("text/at.txt", "Meet me@18.11 with armor@25.15"), ("mail/korean.eml", "공격 똠")],
)
def test_a_comment_is_unchanged(imported, events, name, comment):
    assert [each.text for each in events(imported(name), ev.Said)] == [comment]


def test_a_file_that_is_not_unicode_is_said_to_be(imported):
    (note,) = imported("text/cp1250.txt")["notes"]
    assert all(words in note for words in ("not Unicode", "Windows-1252", "save it as UTF-8"))


def test_pasted_mail_gives_one_game_in_any_order(cli, file, imported, events, tmp_path):
    outcome = imported("text/pasted-mails.txt")
    moved = events(outcome, ev.Moved)
    assert len({each.source.message for each in moved}) == 4
    assert (moved[0].path[-1], moved[-1].path[-1]) == ("1911", "1605")
    expected = cli.json("show", outcome["games"][0]["id"])["units"]
    _, *mails = (FAULTS / "text/pasted-mails.txt").read_text().split("From: ")
    mixed = file("".join(f"From: {mails[at]}\n" for at in (2, 0, 3, 1)))
    for path in (FAULTS / "text/pasted-reply.txt", mixed):
        other = type(cli)(tmp_path / path.stem)
        assert other.json("show", other.store(path))["units"] == expected


def test_a_reply_that_is_pasted_into_its_game_adds_only_its_own_orders(cli, file, imported):
    game = imported("mail/danish-outlook/1.eml")["games"][0]["id"]
    reply = (FAULTS / "mail/danish-outlook/2.eml").read_text().partition("\n\n")[2]
    assert cli.json("import", file(reply), "--into", game)["games"][0]["steps"] == 10


def test_a_short_order_may_be_given_twice(imported, events):
    game = imported("text/same-roll/game.txt")["games"][0]["id"]
    for name in ("roll", "next", "roll", "roll"):
        outcome = imported(f"text/same-roll/{name}.txt", "--into", game)
    assert [(each.total, each.combat) for each in events(outcome, ev.Rolled)] == [(6, 1), (6, 2)]


@pytest.mark.parametrize(
    "name", ["zoho", "danish-outlook", "tel-links", "lrm", "phone-bare", "bounce", "reaction"]
)
def test_what_mail_programs_add_changes_nothing(imported, events, name):
    outcome = imported(f"mail/{name}")
    assert outcome["games"][0]["steps"] == 10
    assert {each.text for each in events(outcome, ev.Said)} <= {"Bob Birch"}


def test_a_quotation_is_found_under_any_attribution(cli, file):
    reply = (FAULTS / "mail/zoho/2.eml").read_text()
    line = next(each for each in reply.splitlines() if each.startswith("----"))
    second = file(reply.replace(line, "Ann kirjoitti maanantaina:"), "2.eml")
    assert cli.json("import", FAULTS / "mail/zoho/1.eml", second)["games"][0]["steps"] == 10


@pytest.mark.parametrize(
    ("name", "steps", "rolls"),
    [
        ("dice-bare-numbers", 15, [1, 2]),
        ("dice-in-brackets", 15, [1, 2]),
        ("dice-reply.mbox", 8, [3, 4]),
    ],
)
def test_dice_mail_gives_its_rolls(imported, events, name, steps, rolls):
    outcome = imported(f"mail/{name}")
    served = [each.total for each in events(outcome, ev.Rolled) if each.origin == "dice-server"]
    assert (outcome["games"][0]["steps"], served) == (steps, rolls)


def test_dice_mail_is_known_by_what_it_says(cli, file, events):
    first, second, dice = sorted((FAULTS / "mail/dice-bare-numbers").iterdir())
    unnamed = file(dice.read_text().replace("Dice <", "Club <"), "3.eml")
    rolled = events(cli.json("import", first, second, unnamed), ev.Rolled)
    assert [each.total for each in rolled if each.origin == "dice-server"] == [1, 2]


def test_another_turn_one_or_other_players_are_another_game(imported):
    assert len(imported("mail/two-games.mbox")["games"]) == 2
    one, other = (imported(f"mail/pair-{n}.mbox")["games"][0] for n in (1, 2))
    assert one["id"] != other["id"]


def test_later_mail_continues_its_game_which_has_the_mails_players_and_date(imported, archive):
    game = imported("mail/week-1.mbox")["games"][0]["id"]
    outcome = imported("mail/week-2.mbox")
    assert [(each["id"], each["steps"]) for each in outcome["games"]] == [(game, 40)]
    assert any("continues" in note and "--new" in note for note in outcome["notes"])
    header = archive.stored(game).game.header
    assert dict(header.players) == {"Israeli": "Mike Lee", "Egyptian": "Dave Roe"}
    assert header.date == "2026-10-05"


def test_a_reply_that_quotes_nothing_continues_its_game(imported):
    game = imported("mail/lrm/1.eml")["games"][0]["id"]
    assert imported("mail/lrm/2.eml")["games"] == [{"id": game, "steps": 10, "added": 3}]


@pytest.mark.parametrize(
    ("players", "orders", "flags", "same"),
    [
        ("Ann", "2311-2211\n2309-2209", (), True),
        ("Ann", "2311-2211\n2309-2209", ("--new",), False),
        ("Cy", "2311-2211\n2309-2209", (), False),
        ("Ann", "2309-2209\n2311-2211", (), False),
    ],
)
def test_a_longer_log_of_the_same_players_continues(cli, file, players, orders, flags, same):
    log = HEADER + "Israeli: {}\nEgyptian: Bob\nTurn 1 Israeli Movement\n{}"
    game = cli.store(file(log.format("Ann", "2311-2211")))
    assert (cli.store(file(log.format(players, orders)), *flags) == game) is same


def test_outlooks_own_formats_are_opened(cli, file):
    log = OPENING.read_bytes()
    mail = EmailMessage()
    mail["From"], mail["Subject"], mail["Message-ID"] = "Ann <a@example.org>", "Farm", "<1@x.test>"
    mail.set_content("My move is attached.")
    mail.add_attachment(winmail("turn.txt", log), "application", "ms-tnef", filename="winmail.dat")
    escaped = re.sub(r"[{}]", r"\\\g<0>", log.decode()).replace("\n", "\\par ")
    rich = f"{{\\rtf1\\ansi {escaped}}}"
    for name, data in {
        "a.eml": mail.as_bytes(),
        "winmail.dat": winmail("turn.txt", log),
        "body.msg": msg_file(log.decode()),
        "attached.msg": msg_file("Here it is.", ("turn.txt", log)),
        "rich.msg": msg_file(compress(rich.encode("cp1252"))),
        "enclosed.msg": msg_file("See below.", enclosed=log.decode()),
        "signed.msg": msg_file("Signed.", ("smime.p7m", mail.as_bytes()), kind="multipart/signed"),
    }.items():
        assert cli.json("import", file(data, name))["games"][0]["steps"] == 16, name
    damaged = cli.json("import", file(msg_file("Hello")[:700], "c.msg"), status=1)
    assert "damaged" in damaged["problems"][0]["message"]


def test_a_sender_within_an_exchange_server_keeps_her_name():
    (message,) = parse(as_mime(msg_file("Hello", address="/O=FIRM/OU=GROUP/CN=RECIPIENTS/CN=ANN")))
    assert message.sender.name == "Ann Ash"


@pytest.mark.parametrize("with_plain", [False, True])
def test_an_order_in_colour_inside_a_quotation_is_played(cli, file, events, with_plain):
    first = FAULTS / "mail/zoho/1.eml"
    quoted = first.read_text().partition("\n\n")[2].splitlines()
    answer = ["Egyptian Movement", "1809-1810"]
    reply = EmailMessage()
    reply["From"], reply["To"] = "Bob <bob@example.org>", "ann@example.org"
    reply["Subject"], reply["In-Reply-To"] = "Re: Farm game", "<m1@example.org>"
    coloured = [f'<span style="color:red">{line}</span>' for line in answer]
    markup = f"<p>See below.</p><blockquote>{'<br>'.join(quoted + coloured)}</blockquote>"
    if with_plain:
        reply.set_content("See below.\n\n" + "".join(f"> {line}\n" for line in quoted + answer))
        reply.add_alternative(markup, subtype="html")
    else:
        reply.set_content(markup, subtype="html")
    outcome = cli.json("import", first, file(reply.as_bytes(), "2.eml"))
    assert events(outcome, ev.Moved)[-1].path == ("1810",)


def test_a_title_of_ones_own_reads_its_sides_as_entered_and_offers_losses(archive, cli, file):
    outline = TitleOutline(
        "Border War", (("Red Army", "#aa3333"), ("Blue Force", "#3333aa")), results="De, Ae"
    )
    create_title(archive.library, outline, Grid(5, 5))
    log = (
        "Title: Border War\nRed Army: Ann\nplace Red Army 4-4 0101\nplace Blue Force 2-2 0102\n"
        "Turn 1 Red Army Combat\n0101 vs 0102; roll 1; De\n"
    )
    (note,) = cli.json("import", file(log))["notes"]
    order = note.split("“")[-1].partition("”")[0]
    mended = cli.json("import", file(log + order))
    units = cli.json("show", mended["games"][0]["id"])["units"]
    assert [unit["side"] for unit in units if unit["hex"]] == ["Red-Army"]
    assert not any("on the map" in note for note in mended["notes"])


@pytest.mark.parametrize("name", ["mail/zoho/1.eml", "text/prose-move.txt"])
def test_a_terminals_colour_codes_change_nothing(cli, file, events, name):
    data = (FAULTS / name).read_bytes().replace(b"2311-2211", b"\x1b[31m2311\x1b[0m-2211")
    assert events(cli.json("import", file(data)), ev.Moved)[0].path[-1] == "1911"
