"""Every checked rule has a small log that breaks it, and one that only just keeps it.

Cases are found under ``cases/``: ``standard`` for the Modern Battles rules, run under each of its
titles, and a folder for each title. One case looks like this::

    === 5.14 6.13 -> 5.14 breach
    # The rules that the case tests, then the rule that the finding cites, and its level.
    place $A 4-3-12 armor 1010
    place $B 1-2-8 infantry 1011
    Turn 1 $A Movement
    ! 1010-1009
    + { It stays where it is. }

Lines that begin ``!`` are only in the log that breaks the rule, and lines that begin ``+`` only in
the one that keeps it. The finding must be on the last ``!`` line, or on a line that ends
``# here``. A case is a custom position on a blank map unless it has its own ``Scenario:`` or
``Map:`` line. ``$A`` is the title's first side and ``$B`` the other. ``entry.13`` and ``exit.11``
are the rules that the titles number differently.

A line ``@ setup-asia`` is replaced by the lines of ``setup-asia.part`` in the same folder, and
``@ setup-asia without 0125 2020`` leaves out those of them that end in one of these hexes.
``@ arrivals until Turn 3 Arab Movement`` stops short of that line.
"""

import re
from pathlib import Path
from typing import NamedTuple

import pytest

from hexreplay_engine.titles.registry import RULEBOOKS
from tests.support import LIBRARY, refereed

FOLDER = Path(__file__).parent / "cases"
MODERN_BATTLES = ("chinese-farm", "mukden")


class Case(NamedTuple):
    name: str
    title: str
    tests: list[str]
    cites: str
    level: str
    lines: list[str]

    def log(self, sign):
        header = [f"Title: {self.title}"]
        for key, default in (("Scenario", "custom"), ("Map", "blank")):
            if not any(line.lstrip("!+ ").startswith(f"{key}:") for line in self.lines):
                header.append(f"{key}: {default}")
        other = "+" if sign == "!" else "!"
        return header + [line for line in self.lines if not line.startswith(other)]

    def findings(self, sign):
        return refereed("\n".join(line.removeprefix(sign) for line in self.log(sign))).findings


def included(line, folder):
    if not line.startswith("@ "):
        return [line]
    wanted, _, left_out = line.removeprefix("@ ").partition(" without ")
    name, _, end = wanted.partition(" until ")
    lines = (folder / f"{name}.part").read_text(encoding="utf-8").splitlines()
    lines = lines[: lines.index(end)] if end else lines
    return [each for each in lines if not each.endswith(tuple(left_out.split()))]


def read_cases(path, title):
    first, second = LIBRARY.title(title).sides
    text = path.read_text(encoding="utf-8").replace("$A", first).replace("$B", second)
    cite = RULEBOOKS[title].cite
    for number, block in enumerate(re.split(r"^=== ", text, flags=re.MULTILINE)[1:], start=1):
        head, *body = block.splitlines()
        lines = [each for line in body for each in included(line, path.parent)]
        *tests, arrow, cites, level = head.split()
        assert arrow == "->", f"{path.name}: {head}"
        name = f"{title}/{path.stem}#{number}:{tests[0]}"
        yield Case(name, title, [cite(rule) for rule in tests], cite(cites), level, lines)


CASES = [
    case
    for title in RULEBOOKS
    for folder in (["standard", title] if title in MODERN_BATTLES else [title])
    for path in sorted((FOLDER / folder).glob("*.txt"))
    for case in read_cases(path, title)
]
each_case = pytest.mark.parametrize("case", CASES, ids=[case.name for case in CASES])


@each_case
def test_breaking_the_rule_is_found_at_its_line(case):
    log = case.log("!")
    marked = [n for n, line in enumerate(log, start=1) if line.endswith("# here")]
    line = (marked or [n for n, line in enumerate(log, start=1) if line.startswith("!")])[-1]
    found = [(each.rule, each.level, each.source.line) for each in case.findings("!")]
    assert (case.cites, case.level, line) in found


@each_case
def test_only_just_keeping_the_rule_is_no_fault(case):
    faults = [
        f"{each.level} {each.rule}: {each.message}"
        for each in case.findings("+")
        if each.level != "unchecked" or (each.level, each.rule) == (case.level, case.cites)
    ]
    assert faults == []


@pytest.mark.parametrize("title", RULEBOOKS)
def test_every_rule_that_the_code_claims_has_a_case(title):
    rulebook = RULEBOOKS[title]
    claimed = {rulebook.cite(number) for rule in rulebook.rules for number in rule.numbers}
    tested = {rule for case in CASES if case.title == title for rule in case.tests}
    assert sorted(claimed - tested) == []
    assert sorted(tested - claimed) == []


@pytest.mark.parametrize("title", RULEBOOKS)
def test_every_numbered_rule_is_covered(title):
    rulebook, data = RULEBOOKS[title], LIBRARY.title(title)
    coverage = rulebook.coverage(data)
    assert [rule for rule, status in coverage.items() if status == "not_covered"] == []
    named = [*rulebook.recorded.split(), *(n for rule in rulebook.rules for n in rule.numbers)]
    assert [number for number in named if rulebook.cite(number) not in coverage] == []
