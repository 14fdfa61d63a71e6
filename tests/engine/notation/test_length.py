"""A log past the limit on steps is refused before it is read, and no log within it is."""

import pytest

from hexreplay_engine import limits
from hexreplay_engine.notation.length import too_many_steps
from hexreplay_engine.notation.log_text import section_of
from tests.support import LOGS, ROOT, problems, read


@pytest.mark.parametrize(
    "order",
    [
        "4-3-12 1010-1011",
        "israeli-armor-7 to 1011 { A comment. }",
        "1911, 1912 vs 1811; roll 1; D3",
        "air 4 vs 1811",
        "eliminate 1911",
        'vp Israeli +1 "a {"',
        'roll 4 "weather"',
        "Egyptian Combat",
    ],
)
def test_every_kind_of_step_is_counted_before_the_title_is_looked_at(monkeypatch, order):
    monkeypatch.setattr(limits, "STEPS", limits.Limit(15, "15 steps"))
    (problem,) = problems("Title: Nothing\n" + f"{order}\n" * 16)
    assert (problem.line, problem.message) == (17, "This is past the limit of 15 steps.")


@pytest.mark.parametrize(
    "path",
    [*sorted(LOGS.glob("*.txt")), *sorted(ROOT.glob("seeds/*.txt"))[::3]],
    ids=lambda p: p.name,
)
def test_a_log_just_at_the_limit_is_not_refused(monkeypatch, path):
    text = path.read_text(encoding="utf-8")
    monkeypatch.setattr(limits, "STEPS", limits.Limit(len(read(text).steps) - 1, "the test"))
    text += "\n{ Not\n1010-1011\n1011-1010 }\n# 1010-1011\nI liked 1010 on turn 2.\n"
    assert too_many_steps((section_of(text, "log"),)) is None
