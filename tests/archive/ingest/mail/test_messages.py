"""One message at a time: how it is packed, encoded and laid out."""

import io
import re
import tracemalloc
from contextlib import ExitStack

import pytest

from hexreplay.ingest.mail import dice
from hexreplay.ingest.mail.layout import lay_out
from hexreplay.ingest.mail.mailboxes import messages_in
from hexreplay.ingest.unpacking import Upload, unpack, uploads_from_path
from hexreplay_engine import limits
from tests.archive.ingest.mail.mailboxes import (
    OPENING,
    A,
    B,
    correspondence,
    letter,
    mbox,
    read,
    texts,
)
from tests.archive.vassal.writer import zipped
from tests.support import ROOT

ORDERS = OPENING.splitlines()
FIRST, SECOND = letter(1, OPENING), letter(2, "2303-2203\n", B, answers=[1])
COMPOUND = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)


def sort(name, data):
    with ExitStack() as stack:
        return unpack([Upload(name, io.BytesIO(data))], stack)


@pytest.mark.parametrize(
    "files",
    [
        {"a": FIRST, "b": SECOND},
        {"b.txt": SECOND.replace(b"\n", b"\r\n"), "a.txt": b"\xef\xbb\xbf\n" + FIRST},
        {"box": mbox([SECOND, FIRST])},
        {"box": mbox([FIRST, SECOND]).replace(b"\n", b"\r\n")},
        {"box": mbox([FIRST, SECOND]).replace(b"\n", b"\r")},
        {"box": mbox([FIRST, SECOND]).decode().encode("utf-16")},
        {"1.emlx": b"%d   \n%s<?xml version='1.0'?>" % (len(FIRST), FIRST), "2.eml": SECOND},
        {"z": zipped({"m/.Sent/cur/1:2,S": FIRST, "m/new/2": SECOND, "m/uidlist": "3 V1"})},
    ],
    ids=["eml", "windows", "mbox", "crlf", "cr", "utf-16", "apple", "zipped maildir"],
)
def test_mail_is_known_by_its_contents_however_it_is_packed(files):
    found = correspondence(files)
    assert found.problems == []
    assert [texts(game) for game in found.games] == [[*ORDERS, "2303-2203"]]


def test_a_maildir_is_read_with_its_sent_folder_and_without_its_drafts(tmp_path):
    draft = letter(3, "2309-2209\n", answers=[1, 2])
    for name, data in {".Sent/cur/1": FIRST, "cur/2": SECOND, ".Drafts/cur/3": draft}.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_bytes(data)
    with ExitStack() as stack:
        files = {each.name: each.content.read() for each in uploads_from_path(str(tmp_path), stack)}
    assert [texts(game) for game in correspondence(files).games] == [[*ORDERS, "2303-2203"]]


@pytest.mark.parametrize(
    "log",
    [
        "Title: Chinese Farm\nScenario: I\nDate: 1 March 2024\nFrom: Player A\n\n2311-2211\n",
        "Date: 1 March\nName: Ours\n\n2311-2211\n",
        "1911, 1912 vs 1811\n1909, 1910 vs 1809\n1907, 1908 vs 1807\n",
        "2311, 2211, 2111\n2510, 2409, 2309\n2303, 2203, 2104\n",
        "1911 vs 1811; roll 1; D3\n1909 vs 1809; roll 5; D1\n1907 vs 1807; roll 4; D2\n",
    ],
)
def test_a_typed_log_is_neither_mail_nor_a_table(log):
    assert len(sort("log.txt", log.encode()).typed) == 1


@pytest.mark.parametrize(
    ("name", "data", "advice"),
    [
        ("a.pst", b"!BDN" + bytes(600), ".mbox"),
        ("a.xls", COMPOUND, ".xlsx or CSV"),
        ("a", zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet"}), ".xlsx"),
    ],
    ids=["pst", "xls", "ods"],
)
def test_other_programs_files_get_advice(name, data, advice):
    (problem,) = sort(name, data).problems
    assert advice in problem.message


def raw(body, headers=b""):
    return b"From: a@example.org\nSubject: x\n" + headers + b"\n" + body


@pytest.mark.parametrize(
    "message",
    [
        raw("Très bien\n2311-2211".encode()),
        raw("Très bien\n2311-2211".encode("cp1252"), b"Content-Type: text/plain; charset=what\n"),
        raw(b"Tr=C3=A8s bien\n2311-=\n2211", b"Content-Transfer-Encoding: quoted-printable\n"),
        raw("Très \nbien\n2311-2211".encode(), b"Content-Type: text/plain; format=flowed\n"),
        raw(
            b"<head><title>x</title><style>p {}</style></head><![if !vml]><p>Tr&egrave;s\n bien"
            b"<br><s>2510-2409</s><b>2311</b>-2211<o:p></o:p></p><![endif]>",
            b"Content-Type: text/html\n",
        ),
        raw(
            b"--b\n\nThis message is in HTML.\n--b\nContent-Type: text/html\n\n"
            b"<pre>Tr&egrave;s bien\n2311-2211</pre>\n--b--",
            b"Content-Type: multipart/alternative; boundary=b\n",
        ),
    ],
    ids=["undeclared", "unknown charset", "quoted-printable", "flowed", "html", "stub"],
)
def test_a_body_is_decoded(message):
    (game,) = correspondence({"a.eml": message}).games
    assert texts(game) == ["Très bien", "2311-2211"]


@pytest.mark.parametrize(
    ("sender", "author"),
    [
        ("=?iso-8859-1?Q?J=F6hn?= =?utf-8?B?IELDqWU=?= <b@example.org>", "Jöhn Bée"),
        ("Smith, John <b@example.org>", "John Smith"),
        ("b at example.org (Player B)", "Player B"),
        ("\"'Player B' via Wargames\" <list@example.org>", "Player B"),
        ('"b@example.org" <b@example.org>', "Correspondent A"),
        ("second.address@example.org", "Jöhn Player B"),
    ],
)
def test_an_author_is_a_name_and_never_an_address(sender, author):
    reply = f"From: {sender}\nReferences: <1.mailer@example.org>\nSubject: Our game\n\n2303-2203\n"
    (game,) = read(FIRST, reply.encode()).games
    assert [passage.author for passage in game] == ["Player A", author]
    assert "example" not in repr(game)


def test_a_signature_is_set_aside_but_never_an_order_after_it():
    text = (
        "Hi Bob,\nHere goes.\n2311-2211\nCheers,\nAl\n2510-2409\n"
        f"-- \n{A}\nTel. 0101-0102\n(555) 1234\nD3\nSent from my iPhone\nPS: what a game\n"
    )
    (game,) = read(letter(1, text)).games
    assert texts(game) == ["Here goes.", "2311-2211", "2510-2409", "D3", "PS: what a game"]


def test_no_form_of_order_is_taken_for_part_of_a_signature():
    logs = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "seeds").glob("*.txt"))
    lines = [line for line in logs.splitlines() if re.match(r"(?!Name|Tags|\w+: Player)\w", line)]
    forms = {re.sub(r"[\d, -]+", "0", line): line for line in lines}
    orders = [*forms.values(), "vp Soviet +5", "Br", "FPF 1406", "DR 3", "GT3", "Arab movement"]
    assert len(orders) > 100
    assert [order for order in orders if lay_out(["--", "Al", order])[2].trimming] == []


@pytest.mark.parametrize(
    ("text", "rolls"),
    [
        ("Request: 6-sided die x 3\n\n4\n2\n6\n\nMessage from A:\n5", ["4", "2", "6"]),
        ("Your dice are: 3,4,1\nHave a nice day", ["3", "4", "1"]),
        ("Number of dice: 2\nSides: 6\nRoll 1: 3\nRoll 2: 5\nTotal: 8", ["3", "5"]),
        ("Roll #1: 3, 4 = 7\nRoll #2: 1, 1 = 2", ["3+4", "1+1"]),
        ("Dice: 3d6\nResults: 1 5 3 (total 9)", ["1", "5", "3"]),
        ("1911 vs 1811: 1d6=4\n1909 vs 1809: 1d6 → [2] = (2)", ["4", "2"]),
        ("Player A rolled 2d6 and got 3 + 4 = 7", ["3+4"]),
        ("Description: last time I rolled a 6\nYou rolled a 2.", ["2"]),
    ],
)
def test_the_rolls_of_a_dice_server(text, rolls):
    found = dice.rolls_in(text.splitlines())
    assert [roll for line in found.values() for roll in line] == [f"roll {each}" for each in rolls]


def test_one_bad_message_does_not_spoil_the_rest():
    nested = b"".join(
        b"Content-Type: multipart/mixed; boundary=b%d\n\n--b%d\n" % (n, n) for n in range(1500)
    )
    found = read(FIRST, b"From: a@example.org\n" + nested, b"X: \xff\x00\n\n\x00", SECOND)
    assert [texts(game) for game in found.games] == [[*ORDERS, "2303-2203"]]
    (problem,) = found.problems
    assert str(problem).startswith("box.mbox: Message 2 of the mailbox cannot be read")


@pytest.mark.parametrize("limit", ["MAILBOX", "MESSAGE", "MESSAGE_TEXT"])
def test_mail_past_a_limit_is_refused_by_name(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, limits.Limit(len(OPENING) - 5, "the test"))
    assert "limit of the test" in read(FIRST).problems[0].message


def test_a_mailbox_is_cut_at_each_message_even_across_its_blocks(monkeypatch):
    prose = b"Subject: x\n\nFrom here on, at 10:30\nwe fight.\n"
    box = mbox([FIRST, SECOND]) + b"From - Fri Mar 01 09:00:00 2024\n" + prose
    for size in range(1, 50):
        monkeypatch.setattr(limits, "MEGABYTE", size)
        bodies = [each.read() for each in messages_in(Upload("box", io.BytesIO(box)))]
        assert [body.partition(b"\n")[2] for body in bodies] == [
            FIRST + b"\n",
            SECOND + b"\n",
            prose,
        ]


def test_a_large_mailbox_is_not_held_in_memory(monkeypatch):
    monkeypatch.setattr(limits, "MEGABYTE", 50_000)
    photo = letter(5, "Our holiday", subject="Photo", files={"photo": bytes(20_000)})
    files = {"box": mbox([FIRST, *[photo] * 50, SECOND])}
    read(FIRST)
    tracemalloc.start()
    found = correspondence(files)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(found.games) == 1
    assert peak < len(files["box"]) / 2
