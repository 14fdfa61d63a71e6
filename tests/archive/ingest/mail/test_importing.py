"""Mail and tables through the command line, into an archive."""

import csv
import io

from hexreplay.publishing.text_formats import export_csv
from hexreplay_engine.model import events as ev
from tests.archive.ingest.mail.mailboxes import (
    OPENING,
    SERVER,
    A,
    B,
    C,
    letter,
    mbox,
    messy_thread,
    outlook,
)
from tests.archive.ingest.mail.test_whole_games import LOG, boards, clean
from tests.archive.ingest.tables.test_tables import CHAT
from tests.archive.vassal import pbem
from tests.archive.vassal import writer as w

ATTACK = "Israeli Combat (Mobile)\n1911, 1912 vs 1811\n"


def events(archive, game, kind):
    return [event for step in archive.view(game).steps for event in step if isinstance(event, kind)]


def everything_in(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_a_messy_thread_is_stored_with_no_address_and_no_other_mail(cli, archive, file):
    letters, others = messy_thread(LOG)
    box = file(mbox([*others, *letters.values()]), "first.address@example.org.mbox")
    game = cli.store(box)
    assert boards(archive.view(game).steps) == boards(clean())
    assert {"Player A", "Jöhn Player B"} == {each.author for each in events(archive, game, ev.Said)}
    assert "dice-server" in {each.origin for each in events(archive, game, ev.Rolled)}
    assert cli.json("import", box)["games"][0]["added"] == 0

    records = cli.run("export", game, "--format", "csv").stdout_bytes
    assert boards(archive.view(cli.store(file(records, "record.csv"))).steps) == boards(clean())
    stored = everything_in(cli.folder) + records
    assert b"Sorry for the delay" in stored
    private = (b"example.org", b".address", b"roller", b".mailer", b"Dinner", b"Private plans")
    assert [words for words in private if words in stored] == []


def test_a_game_grows_by_one_reply_at_a_time_or_by_a_longer_mailbox(cli, archive, file):
    second = ATTACK + outlook(A, OPENING)
    letters = [
        letter(1, OPENING),
        letter(2, second, answers=[1]),
        letter(3, "Your dice are: 1", SERVER, A, subject="Dice"),
        letter(4, "retreat 1811-1711-1611-1512" + outlook(A, second), B, answers=[1, 2]),
    ]
    game = cli.store(file(letters[0]))
    for each in letters[1:3]:
        assert cli.store(file(each), "--into", game) == game
    assert cli.store(file(letters[3]), "--into", game) == game
    longer = mbox([*letters, letter(5, "advance 1911-1811", answers=[1, 2, 4])])
    assert cli.store(file(longer)) == game
    ends = [(each.how, each.path[-1]) for each in events(archive, game, ev.Moved)]
    assert ends == [("move", "1911"), ("move", "1912"), ("retreat", "1512"), ("advance", "1811")]
    assert [(each.combat, each.total) for each in events(archive, game, ev.Rolled)] == [(1, 1)]


def test_each_game_of_a_mailbox_is_stored_whatever_becomes_of_the_others(cli, file):
    broken = letter(2, OPENING.replace("2510", "2511"), to=C)
    other = letter(
        3, "Turn 1 Israeli Movement\n2303-2203", subject="Chinese Farm scenario I, rematch"
    )
    outcome = cli.json("import", file(mbox([letter(1, OPENING), broken, other])), status=1)
    assert [game["steps"] for game in outcome["games"]] == [3, 2]
    assert [problem["line"] for problem in outcome["problems"]] == [5]


def test_attached_vassal_logs_are_joined_with_the_mail_as_commentary(cli, archive, file):
    first = w.log_file([*w.START[:1], *pbem.position(a="0101")], [pbem.drag("a", "0202")])
    second = w.log_file(pbem.position(a="0202"), [pbem.drag("a", "0303"), pbem.roll(4)])
    letters = [
        letter(
            1,
            f"Here is my turn,\nat last.\n\nOpen it with {w.PASSWORD}.\n-- \n{A}",
            files={"1.vlog": first},
        ),
        letter(2, "Well played!" + outlook(A, "Here is my turn,"), B, answers=[1]),
        letter(3, "0303 vs 0304", B, answers=[1, 2], files={"2.zip": w.zipped({"2": second})}),
    ]
    game = cli.store(file(mbox(letters)))
    assert [(each.author, each.text) for each in events(archive, game, ev.Said)] == [
        ("Player A", "Here is my turn, at last."),
        ("Jöhn Player B", "Well played!"),
        ("Jöhn Player B", "0303 vs 0304"),
    ]
    assert archive.view(game).last == 3
    assert b"example.org" not in everything_in(cli.folder)


def test_a_vassal_games_record_is_for_reading_and_says_so(cli, archive, file):
    game = cli.store(file(w.log_file(w.START, w.STEPS)), "--module", file(w.module_file()))
    data = export_csv(archive.view(game))
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
    assert [rows[1][name] for name in ("Unit", "From", "To")] == ["Tank", "0101", "0201"]
    assert [rows[4][name] for name in ("Roll", "Comment", "Author")] == ["3+4", "lucky", "Player A"]
    (problem,) = cli.json("import", file(data), status=1)["problems"]
    assert "for reading only" in problem["message"]


def test_a_pasted_chat_window_is_a_game_of_the_title_given(cli, archive, file):
    game = cli.store(file(CHAT), "--title", "chinese-farm", "--scenario", "I")
    ends = [(each.how, each.path[-1]) for each in events(archive, game, ev.Moved)]
    assert ends == [
        *(("move", "1911"), ("move", "1912"), ("retreat", "1512")),
        *(("advance", "1811"), ("move", "1810")),
    ]
    assert archive.view(game).board().side == "Egyptian"
