"""Sets of lines as people write them, model-written and model-labelled, and how they are scored.

Each row of a set has a position, the line, and what it means: orders, ``talk``, or ``ask`` where
only its writer could say.
"""

from pathlib import Path

from hexreplay_engine.model import events as ev
from hexreplay_engine.notation.reader import read_log
from tests.support import LIBRARY, ROOT, read

SETS = sorted(Path(__file__).with_name("line_sets").glob("*.txt"))


def _opening(seed, lines):
    log = (ROOT / "seeds" / f"{seed}.txt").read_text(encoding="utf-8")
    return "".join(log.splitlines(keepends=True)[:lines])


MOVING = "Title: Chinese Farm\nScenario: I\nTurn 1 Israeli Movement\n"
FIGHTING = MOVING + "2311 -> 1911\n2510 -> 1912\n2309 -> 1909\nIsraeli Combat (Mobile)\n"
BEATEN = FIGHTING + "1911, 1912 vs 1811; roll 1; D2\n"
RETREATED = BEATEN + "retreat 1811-1711-1611\n"
ARRIVING = RETREATED + "Turn 2 Egyptian Movement\n"
POSITIONS = {
    "moving": MOVING,
    "fighting": FIGHTING,
    "beaten": BEATEN,
    "retreated": RETREATED,
    "declared": FIGHTING + "1911, 1912 vs 1811\n",
    "both-back": FIGHTING + "1909 vs 1809; roll 6; Br\n",
    "arriving": ARRIVING,
    "mukden-moving": _opening("mukden-guerrilla", 58),
    "mukden-fighting": _opening("mukden-guerrilla", 74),
    "sinai-moving": _opening("sinai-1967", 8),
    "sinai-fighting": _opening("sinai-1967", 30),
    "sinai-beaten": _opening("sinai-1967", 31),
    "heights-moving": _opening("heights-of-courage-short", 91),
    "heights-fighting": _opening("heights-of-courage-short", 138),
}


def meaning(reading):
    """What is stated, whichever way a move went between its ends."""
    return [
        (event.pieces, event.how, event.path[-1])
        if isinstance(event, ev.Moved)
        else ev.unsourced(event)
        for step in reading.steps
        for event in ev.stated(step)
    ]


def outcome(position, typed, meant):
    before = POSITIONS[position]
    reading = read_log(before + typed.replace("\\n", "\n"), "log.txt", LIBRARY)
    if meant == "ask":
        return "right" if reading.problems else "misread"
    right = read(before + ("" if meant == "talk" else meant.replace("\\n", "\n")))
    if reading.problems:
        return "asked"
    return "right" if meaning(reading) == meaning(right) else "misread"


def outcomes(path):
    rows = path.read_text(encoding="utf-8").splitlines()
    return {row: outcome(*row.split(" | ")) for row in rows if row and not row.startswith("#")}
