"""A whole machine-played game gives the same boards as mail and as a table as it does as a log."""

import csv
import io
import re
from functools import cache
from random import Random

import pytest

from hexreplay import resources
from hexreplay.publishing.text_formats import export_csv
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.notation.reader import read_log, read_log_text
from tests.archive.ingest.mail.mailboxes import (
    A,
    B,
    correspondence,
    letter,
    mbox,
    messy_thread,
    outlook,
    workbook,
)
from tests.support import ROOT

LOG = (ROOT / "seeds" / "chinese-farm-i.txt").read_text(encoding="utf-8")


def boards(steps):
    """Each new position, with its turn and phase."""
    board, seen = Board(), [None]
    for step in steps:
        board = board.after(step)
        now = (board.turn, board.side, board.phase, dict(board.pieces))
        seen += [now] if now != seen[-1] else []
    return seen


def rolls(steps):
    return [(e.combat, e.total) for step in steps for e in step if isinstance(e, ev.Rolled)]


@cache
def clean():
    return read_log(LOG, "log", resources.shipped_library()).steps


def assert_same_game(files):
    found = correspondence(files)
    assert found.problems == []
    (game,) = found.games
    reading = read_log_text(game, resources.shipped_library())
    assert reading.problems == []
    assert boards(reading.steps) == boards(clean())
    assert rolls(reading.steps) == rolls(clean())
    return found


@pytest.mark.parametrize("seed", [1, 2])
def test_a_messy_thread_of_sixty_messages(seed):
    letters, others = messy_thread(LOG, 60, seed)
    assert len(letters) == 60
    mail = [*letters.values(), *others]
    Random(seed).shuffle(mail)
    found = assert_same_game({"box": mbox(mail)})
    assert len(found.games[0]) == 60
    assert (found.notes, found.skipped) == ([], ["1 message about no game"])


def kept_by_hand(log):
    """Hexes as numbers, and the turn, side and phase only where they change."""
    rows = [["Our game"], [], ["Turn", "Side", "Phase", "Action", "Unit", "From", "Path", "To"]]
    rows[-1] += ["Attackers", "Defenders", "Support", "Die", "Result"]
    now = shown = ("", "", "")
    for line in filter(None, log.splitlines()):
        if line.startswith("#"):
            continue
        if field := re.fullmatch(r"(\w+): (.*)", line):
            rows.insert(
                len(rows) if field[1] == "Result" else 1,
                [line] if field[1] == "Result" else field.groups(),
            )
        elif heading := re.fullmatch(r"Turn (\d+) (\w+) (.*)", line):
            now = (int(heading[1]), heading[2], heading[3])
            rows += [[], [new if new != old else "" for new, old in zip(now, shown, strict=True)]]
            shown = now
        elif attack := re.fullmatch(r"(.*) vs (\d+)(?:; (.*))?; roll (\d); (\w+)", line):
            ours, theirs, support, roll, result = attack.groups()
            if ours.startswith("barrage"):
                ours, support = "", f"{ours}; {support or ''}"
            rows.append([""] * 8 + [ours, int(theirs), support or "", int(roll), result])
        else:
            verb, unit, path = re.fullmatch(r"(?:([a-z]+) )?(?:(\S+) )?([\d-]+)", line).groups()
            first, *middle = path.split("-")
            last = int(middle.pop()) if middle else ""
            rows.append(["", "", "", verb or "", unit or "", int(first), " ".join(middle), last])
    return rows


def test_a_spreadsheet_kept_by_hand():
    rows, text = kept_by_hand(LOG), io.StringIO()
    csv.writer(text, delimiter=";").writerows(rows)
    assert_same_game({"record.csv": text.getvalue().encode("cp1252")})
    assert_same_game({"record.xlsx": workbook(Record=rows)})


UNUSUAL = """Title: Chinese Farm
Scenario: custom
Name: "=1+1 # ours"
Map: blank
terrain 0702 town
place Israeli 4-3-12 armor "7/14" 0701
place Israeli 2-3-12 0701
place Egyptian 1-2-8 0704
{ -1 for style, "he" said;
on two lines }
{ =cmd() }
0701 -> 0702-0703
Turn 1 Israeli Combat (Mobile)
0703 vs 0704; odds +4
roll 1
D1
retreat 0704-0705
roll 3+4 "weather"
vp Egyptian -5 "penalty"
Turn 1 Israeli Combat (Mobile)
eliminate 0705
Turn 2 Special Weapons
Turn 2 Israeli Movement
exit israeli-armor-1 0703-0702-0701
Result: Egyptian concedes
"""


@pytest.mark.parametrize("name", ["", "chinese-farm-iii.txt", "mukden-battle-for-asia.txt"])
def test_our_own_turn_record_imports_again(cli, archive, file, name):
    view = archive.view(cli.store(ROOT / "seeds" / name if name else file(UNUSUAL)))
    data = export_csv(view)
    cells = [cell for row in csv.reader(io.StringIO(data.decode("utf-8-sig"))) for cell in row]
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
    (game,) = correspondence({"record": data}).games
    again = read_log_text(game, resources.shipped_library())
    assert again.problems == []
    assert again.header == view.header
    unsourced = [
        [list(map(ev.unsourced, step)) for step in each] for each in (again.steps, view.steps)
    ]
    assert unsourced[0] == unsourced[1]


def test_a_thread_with_only_one_players_mail_is_read_from_its_quotations():
    """The replies quote in full, and the other side's messages are all that the mailbox has."""
    parts = re.split(r"(?m)^(?=Turn \d+ \w+ Movement)", LOG + "Good game!")
    letters, before = [], ""
    for number, own in enumerate([parts[0] + parts[1], *parts[2:], "Thanks for the game."], 1):
        ours, theirs = (A, B) if number % 2 else (B, A)
        before = own + (outlook(theirs, before) if before else "")
        letters.append(letter(number, before, ours, answers=range(1, number)))
    found = assert_same_game({"inbox": mbox(letters[::-2])})
    assert found.notes[0].startswith(f"{len(letters) // 2} messages from")
