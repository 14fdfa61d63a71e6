"""Damaged mail, tables and VASSAL logs are read or refused, and never crash a reader.

HEXREPLAY_FUZZ=100 makes the run a hundred times as long.
"""

import io
import os
import zipfile
from contextlib import suppress
from random import Random

import pytest

from hexreplay import resources
from hexreplay.ingest.tables.chat_window import read_chat_window
from hexreplay.ingest.vassal.joining import join_logs
from hexreplay.vassal.log import read_vassal
from hexreplay_engine.notation.reader import read_log_text
from hexreplay_engine.problems import UnreadableError
from tests.archive.ingest.mail import mailboxes
from tests.archive.ingest.tables.test_tables import CHAT, RECORD, delimited
from tests.archive.vassal import writer as w

SEEDS = range(60 * int(os.environ.get("HEXREPLAY_FUZZ", "1")))
SCRAPS = [
    *(bytes([byte]) for byte in b"\0\n\r\t\x1b\xff\"',;<>(){}=-/\\:@*"),
    *(b"\n\n", b"\n> ", b"=?utf-7?B?+2AA?=", b"=?x?q?=zz?=", b"<![", b"<!--", b"&#99999999;"),
    *(b"9" * 5000, b"(" * 2000, b" " * 3000, b"a-" * 2000, b"-1", b"1e999", "²٣İ".encode()),
    *(b"\nFrom: ", b"\nFrom x 1:11\nA: b\n", b"; charset=utf-16", b"; charset*=x''%ff", b"null"),
    *(b"\nContent-Type: message/rfc822\n", b"\nContent-Transfer-Encoding: base64\n"),
    *(b"\nDate: 31 Dec 9999 23:59 -2359\n", b" wrote:\n", b"\nTurn 1\n", b"\nTitle: Mukden\n"),
]


def damaged(data, random):
    for _ in range(random.randint(1, 6)):
        at, other = random.randrange(len(data) + 1), random.randrange(len(data) + 1)
        put = random.choice([b"", random.choice(SCRAPS), data[other : other + 60]])
        data = data[:at] + put + data[at + random.choice([0, 0, 1, 5, 80]) :]
    return data


def damaged_inside(data, random, ending):
    """Damage to a zip itself is soon refused, so most is done to a file in it."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    name = random.choice([name for name in entries if name.endswith(ending)])
    if random.random() < 0.2:
        return damaged(w.zipped(entries), random)
    return w.zipped(entries | {name: damaged(entries[name], random)})


def mailbox():
    attack = "Israeli Combat (Mobile)\n1911, 1912 vs 1811\n"
    html = (
        f"<p>retreat 1811-1711</p>{mailboxes.wrote(mailboxes.A)}<blockquote>{attack}</blockquote>"
    )
    files = {"a.txt": b"Egyptian Movement\n1809-1810", "b.csv": b"From,To\n1807,1808"}
    letters = [
        mailboxes.letter(1, mailboxes.OPENING, content={"params": {"format": "flowed"}}),
        mailboxes.letter(
            2, attack + mailboxes.outlook(mailboxes.A, mailboxes.OPENING), answers=[1]
        ),
        mailboxes.letter(3, "Your dice are: 1", mailboxes.SERVER, subject="Dice"),
        mailboxes.letter(4, html, mailboxes.B, answers=[1, 2], content={"subtype": "html"}),
        mailboxes.letter(
            6, mailboxes.quoted("advance 1911-1811"), mailboxes.B, answers=[5], files=files
        ),
    ]
    return mailboxes.mbox(letters)


@pytest.mark.parametrize("kind", ["mbox", "csv", "xlsx"])
def test_damaged_mail_and_tables(kind):
    sound = {"mbox": mailbox, "csv": delimited(",").encode}.get(kind)
    data, read = sound() if sound else mailboxes.workbook(Record=RECORD), 0
    for seed in SEEDS:
        random = Random(seed)
        changed = damaged(data, random) if sound else damaged_inside(data, random, ".xml")
        found = mailboxes.correspondence({f"file.{kind}": changed})
        read += bool(found.games)
        assert "first.address@example.org" not in repr(found)
        for game in found.games:
            read_log_text(game, resources.shipped_library())
    assert read > len(SEEDS) / 10


def test_a_damaged_chat_window():
    for seed in SEEDS:
        text = damaged(CHAT.encode(), Random(seed)).decode(errors="replace")
        game = read_chat_window(text, "chat", resources.shipped_library(), "Chinese Farm", "I")
        assert read_log_text(
            game, resources.shipped_library(), title="chinese-farm", scenario="I"
        ).marks


def test_damaged_vassal_logs():
    sound, read = w.log_file(w.START, w.STEPS), 0
    plain = w.zipped({"savedGame": w.log_text(w.START, w.STEPS)})
    for seed in SEEDS:
        changed = damaged_inside(plain, Random(seed), "savedGame")
        with suppress(UnreadableError):
            read += bool(
                join_logs([read_vassal(io.BytesIO(each), "log") for each in (sound, changed)])
            )
    assert read > len(SEEDS) / 10
