"""Orders that are joined, or hedged, are read rightly or asked about, and never misread."""

import re
from random import Random

from tests.engine.notation.fresh_lines import SETS, outcome

JOINS = (", ", " ", "; ", ". ", " and ", " then ", ", then ", " / ", " & ", ": ", " - ", " also ")
LINKS = (" to ", ">", " > ", " -> ", " goes to ", " into ", " moves ", " => ")
MOVES = (("2311", "2011"), ("2309", "2209"), ("2404", "2304"), ("2803", "2703"), ("2123", "2023"))
ATTACKS = ("{0} vs {1}", "{0} attacks {1}", "attack {1} with {0}", "{1} is attacked from {0}")
HEDGES = (
    "Next turn {}.",
    "What if {}?",
    "{}. No, scratch that.",
    "Maybe {}.",
    "In our last game {}.",
    "{}, or maybe not.",
    "I dreamt that {}.",
    "{} if you agree.",
    "Let's say {}.",
    "Here's an idea: {}.",
)


def assert_none_misread(cases, least_right):
    outcomes = {case: outcome(*case) for case in cases}
    assert [case for case, found in outcomes.items() if found == "misread"] == []
    assert sum(found == "right" for found in outcomes.values()) >= least_right


def test_two_terse_orders_on_a_line_are_not_run_together():
    random, cases = Random(1), []
    for join in JOINS * 8:
        moves = random.sample(MOVES, 2)
        typed = (
            random.choice(["", "tank ", "from "]) + random.choice(LINKS).join(m) for m in moves
        )
        cases.append(("moving", join.join(typed), "\n".join(map(" -> ".join, moves))))
        typed = (random.choice(ATTACKS).format(*each) for each in ((1911, 1811), (1909, 1809)))
        cases.append(("fighting", join.join(typed), "1911 vs 1811\n1909 vs 1809"))
    assert_none_misread(cases, least_right=120)


def test_an_order_that_is_hedged_is_not_played():
    random, cases = Random(1), []
    rows = (row.split(" | ") for path in SETS for row in path.read_text("utf-8").splitlines()[2:])
    # One sentence, with an order and no word that would end a hedge's reach.
    orders = [
        (position, line.rstrip(".!"))
        for position, line, meant in rows
        if re.search(r"\d{4}", meant) and not re.search(r"[.!?:;] |\b(but|so)\b|\\n", line)
    ]
    for position, line in random.sample(orders, 200):
        cases.append((position, random.choice(HEDGES).format(line), "talk"))
    assert_none_misread(cases, least_right=20)
