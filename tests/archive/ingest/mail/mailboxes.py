"""Writes mail as various programs do, and a whole game as a messy thread. For tests only."""

import html
import io
import re
import textwrap
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta, timezone
from email import policy
from email.message import EmailMessage
from email.utils import format_datetime
from random import Random
from types import SimpleNamespace

import openpyxl

from hexreplay import resources
from hexreplay.ingest.mail_games import read_mail_games
from hexreplay.ingest.outcome import ImportOutcome
from hexreplay.ingest.tables.reader import read_table
from hexreplay.ingest.tables.sheets import sheets_of
from hexreplay.ingest.unpacking import Upload, unpack
from hexreplay_engine.problems import Problem, UnreadableError

A = "Player A <first.address@example.org>"
B = "Jöhn Player B <second.address@example.org>"
C = "Player C <third.address@example.org>"
SERVER = "Dice Server <roller@example.org>"
START = datetime(2024, 3, 1, 9, tzinfo=UTC)
HEADER = "Title: Chinese Farm\nScenario: I\n"
OPENING = HEADER + "Turn 1 Israeli Movement\n2311-2211-2111-2011-1911\n2510 -> 1912\n"


def letter(number, text, sender=A, to=None, *, subject="Our game", answers=(), **how):
    """Message ``number`` is sent that many hours after the start, or else at ``hour``."""
    mail = EmailMessage()
    zone = timezone(timedelta(hours=how.get("zone", 0)))
    mail["From"], mail["To"] = sender, to or (B if sender == A else A)
    mail["Subject"] = f"Re: {subject}" if answers else subject
    mail["Date"] = format_datetime(
        (START + timedelta(hours=how.get("hour", number))).astimezone(zone)
    )
    mail["Message-ID"] = f"<{how.get('id', number)}.mailer@example.org>"
    if answers:
        mail["References"] = " ".join(f"<{each}.mailer@example.org>" for each in answers)
    for name, value in how.get("headers", {}).items():
        mail[name] = value
    mail.set_content(text, **how.get("content", {}))
    for name, data in how.get("files", {}).items():
        mail.add_attachment(data, maintype="application", subtype="octet-stream", filename=name)
    return mail.as_bytes(policy=policy.default)


def mbox(letters):
    start = b"From first.address@example.org Fri Mar  1 09:00:00 2024\n"
    return b"".join(start + re.sub(rb"(?m)^(>*From )", rb">\1", each) + b"\n" for each in letters)


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def quoted(text):
    return "".join(f"> {line}\n" for line in text.splitlines())


def wrote(sender):
    return f"On Fri, 1 Mar 2024 at 09:00, {sender} wrote:\n"


def outlook(sender, text):
    return (
        f"\n-----Original Message-----\nFrom: {sender}\nSent: Friday, March 1, 2024 9:00 AM\n"
        f"To: {B}\nSubject: Our game\n\n{text}"
    )


def correspondence(files):
    with ExitStack() as stack:
        gathered = unpack([Upload(name, io.BytesIO(data)) for name, data in files.items()], stack)
        library, outcome = resources.shipped_library(), ImportOutcome()
        games = read_mail_games(gathered, library, stack, outcome)
        found = SimpleNamespace(**vars(outcome) | {"games": games, "vassal": gathered.vassal})
        for upload in gathered.tables:
            try:
                found.games.append(read_table(upload.label, sheets_of(upload.content), library, []))
            except UnreadableError as error:
                found.problems.append(Problem(upload.name, None, str(error)))
    found.problems += gathered.problems
    return found


def read(*letters):
    return correspondence({"box.mbox": mbox(letters)})


def texts(manuscript, *roles):
    lines = (line for passage in manuscript for line in passage.lines)
    return [line.text for line in lines if line.text and line.role in (roles or ("own", "dice"))]


def exchanges(log, count):
    """A log cut into ``count`` messages: (is it from the dice server, its lines).

    Some attacks are declared, rolled for by the server, and then answered in a third message.
    """
    lines = [line for line in log.splitlines() if line and not line.startswith("#")]
    turns = [at for at, line in enumerate(lines) if re.fullmatch(r"Turn \d+ \w+ Movement", line)]
    attacks = [at for at, line in enumerate(lines) if re.search(r" vs .*; roll \d; \w+$", line)]
    served = attacks[:: len(attacks) * 2 // (count - len(turns))][: (count - len(turns)) // 2]
    cuts = {*turns[1:], *([turns[0] + 3] if (count - len(turns)) % 2 else [])}
    messages = [(False, [])]
    for at, line in enumerate(lines):
        if at in cuts:
            messages.append((False, []))
        if at in served:
            declared, roll, result = line.rsplit("; ", 2)
            messages[-1][1].append(declared)
            messages += [(True, [roll[-1]]), (False, [result])]
        else:
            messages[-1][1].append(line)
    return messages


_DICE = (
    "Request: 6-sided die x 1\n\n{}\n\nMessage from Player A: good luck\n",
    "Your dice are: {}\nHave a nice day\n",
    "Results for first.address@example.org\nRoll 1: {}\n",
)
_TALK = ("Sorry for the delay.", "From here on it gets ugly.", "A quiet turn, I hope – à toi!")
_SIGNATURES = ("\nCheers,\n{}\n", "\n-- \n{}\nTel. 0101-0102 0304\n", "\nSent from my iPhone\n")


def _as_html(own, earlier):
    def block(text):
        return "".join(f"<div>{html.escape(line) or '<br>'}</div>" for line in text.splitlines())

    return f"<style>p {{}}</style>{block(own)}<blockquote>{block(earlier)}</blockquote>"


def _flowed(text):
    lines = []
    for line in text.splitlines():
        marks, words = ("> ", line[2:]) if line.startswith("> ") else ("", line)
        parts = textwrap.wrap(words, 30, drop_whitespace=False, break_on_hyphens=False) or [""]
        lines += [marks + part + " " * (at < len(parts) - 1) for at, part in enumerate(parts)]
    return "\n".join(line if line[:1] != " " else f" {line}" for line in lines) + "\n"


def _reply(style, own, sender, before):
    """The text of a reply, and how it is to be encoded."""
    narrow = "\n".join(textwrap.fill(line, 50) for line in before.splitlines())
    if style == "above":
        return f"{own}\n{wrote(sender)}{quoted(narrow)}", {"cte": "quoted-printable"}
    if style == "below":
        return f"{wrote(sender)}{quoted(before)}\n{own}", {"cte": "base64", "charset": "cp1252"}
    if style == "inline":
        old, new = before.splitlines(), own.splitlines()
        halves = (quoted("\n".join(old[:3])), "\n".join(new[:2]), quoted("\n".join(old[3:9])))
        return "\n".join([*halves, *new[2:]]), {}
    if style == "outlook":
        return own + outlook(sender, before), {}
    if style == "html":
        return _as_html(own + wrote(sender), before), {"subtype": "html"}
    flowed = {"params": {"format": "flowed", "delsp": "yes"}, "cte": "quoted-printable"}
    return _flowed(f"{own}\n{wrote(sender)}{quoted(before)}"), flowed


def messy_thread(log, count=60, seed=1):
    """The game's messages by their numbers, and the copies and other mail that lie among them."""
    random, letters, others = Random(seed), {}, []
    sender, before, answers = B, "", []
    for number, (served, lines) in enumerate(exchanges(log, count), 1):
        if served:
            body, how = random.choice(_DICE).format(*lines), {"subject": "Die roll request"}
            letters[number] = letter(number, body, SERVER, A, **how)
            others.append(letter(number, body, SERVER, B, id=f"copy-{number}", **how))
            continue
        last, sender = sender, A if sender == B else B
        signature = random.choice(_SIGNATURES).format(sender)
        # Now and then the last order is an afterthought.
        late = [lines.pop()] if number % 7 == 0 else []
        own = "\n".join(["Hi,", "", random.choice(_TALK), "", *lines, signature, *late, ""])
        style = random.choice(("above", "below", "inline", "outlook", "html", "flowed"))
        text, content = _reply(style, own, last, before) if before else (own, {})
        how = {"content": content, "zone": 10 if sender == A else -8}
        # Some begin a new thread, under the same subject.
        how["answers"] = answers = answers if number % 11 else []
        letters[number] = letter(number, text, sender, subject="Our wär game", **how)
        others += [letters[number]] * (number % 5 == 0)
        before, answers = text if style in ("above", "outlook") else own, [*answers, number]
    others.append(letter(900, "Dinner on Friday?\n1900-2000\n", C, subject="Private plans", hour=9))
    return letters, others
