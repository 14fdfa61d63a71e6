"""The referee reports, and never fails, whatever orders of Crisis: Sinai 1973 it is given."""

import os
import re
from random import Random

import pytest

from hexreplay_engine.analysis.review import review
from hexreplay_engine.model import events as ev
from hexreplay_engine.notation.reader import read_log
from hexreplay_engine.notation.writer import write_log
from hexreplay_engine.titles.crisis import RULEBOOK, action_specs
from tests.engine.titles.crisis.test_examples import CANAL, log
from tests.support import LIBRARY

WORDS = RULEBOOK.vocabulary
HEXES = ["1910", "2010", "2011", "2109", "2110", "2111", "2210"]
DETAILS = [
    "Israeli",
    "dug in",
    "site",
    "display",
    "Suez SAM",
    "radar",
    "doubled",
    "halved",
    "A",
    "+1",
    "October 9 day",
    "2nd Army",
    "1 2 3",
]
RESULTS = ["EX", "D1R2", "A2R", "BKTH", "ROUT", "BLDR"]
TYPES = list(LIBRARY.title("crisis-sinai-1973").unit_types)


def some_log(random):
    pick = random.choice
    names = [f"U{number}" for number in range(14)]

    def units(most=2):
        return ", ".join(random.sample(names, random.randint(1, most)))

    def place(name):
        factors = pick(["", "6-15", "(2)-15", "0-6", "3-6"])
        where = pick([*HEXES, *HEXES, "waiting", *WORDS.boxes[:5]])
        values = pick(
            ["", "; size brigade", "; size company; antitank 2", "; radius 3; range 3; hq 16"]
        )
        return (
            f"place {pick(['Israeli', 'Egyptian'])} {factors} {pick(TYPES)} "
            f'"{name}" {where}{values}'
        )

    def deed():
        verb = pick(list(action_specs.ACTIONS))
        valid = action_specs.ACTIONS[verb].outcome
        detail = pick(
            ["", *(d for d in DETAILS if re.fullmatch(action_specs.ACTIONS[verb].detail, d, re.I))]
        )
        where = pick(["", f"at {pick(HEXES)}", f"at {pick(HEXES)}", "at 2010/2110"])
        outcome = (
            pick(["", f"; {pick([*valid.choices, '1/2'][: len(valid.choices) or 1])}"])
            if valid
            else ""
        )
        return (
            f"{verb} {detail} {pick(['', units(1), units(3)])} "
            f"{where}{pick(['', '; roll 2', '; roll 5+6'])}{outcome}"
        )

    def move():
        how = pick(
            [
                "",
                "",
                "enter",
                "exit",
                "retreat",
                "advance",
                "displace",
                *WORDS.moves,
                *WORDS.landings,
            ]
        )
        start = "" if how in ("enter", *WORDS.landings) else "->"
        return f"{how} {units(1)} {start} {pick(HEXES)}{pick(['', '-' + pick(HEXES)])}"

    def attack():
        parts = [
            "",
            f"; support {units()}",
            f"; leader {units(1)}",
            f"; command {units(1)}",
            "; odds 3:1",
        ]
        return f"{units()} vs {units(1)}{pick(parts)}{pick(['', '; roll 7', '; ' + pick(RESULTS)])}"

    makers = [
        deed,
        deed,
        deed,
        move,
        attack,
        lambda: " ".join(pick(WORDS.sequence)),
        lambda: f"{pick(['reduce', 'eliminate', 'restore', 'out of supply'])} {units(1)}",
        lambda: f"send {units()} to {pick(WORDS.boxes)}",
        lambda: f"track {pick(WORDS.tracks)} {random.randint(-2, 9)}",
        lambda: pick(["roll 3+4", pick(RESULTS), place("New")]),
    ]
    header = pick(["", "Pack: stand-in\nMachine: seed 1"]) + pick(
        ["", "\nOptions: variable, sudden death"]
    )
    text = log(header, CANAL, "terrain 2210 SAM site", *map(place, names))
    reading = read_log(text, "log.txt", LIBRARY)
    assert not reading.problems
    text += "\n" + "\n".join(pick(makers)() for _ in range(90))
    # Lines that name a unit where it is not are dropped, until the rest can be read.
    while (reading := read_log(text, "log.txt", LIBRARY)).problems:
        unread = {problem.line for problem in reading.problems}
        text = "\n".join(line for at, line in enumerate(text.splitlines(), 1) if at not in unread)
    return reading


@pytest.mark.parametrize("seed", range(int(os.environ.get("HEXREPLAY_SEEDS", "1")) * 25))
def test_any_orders_are_refereed_and_survive_being_written_out(seed):
    reading = some_log(Random(seed))
    setup = LIBRARY.setup(reading.header)
    assert len(reading.steps) > 30
    assert any(each.level == "breach" for each in review(setup, reading.steps).findings)
    again = read_log(write_log(reading.header, reading.steps, setup.title), "log.txt", LIBRARY)
    assert again.problems == []
    assert list(map(ev.stated, again.steps)) == list(map(ev.stated, reading.steps))
