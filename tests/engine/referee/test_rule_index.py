"""Which rules run at which moment."""

from hexreplay_engine.model import events as ev
from hexreplay_engine.referee.rule import PhaseEnded, RuleIndex, Rules


def test_a_rule_runs_only_for_its_types_and_kinds_and_in_the_order_given():
    rules = Rules()
    rules.check("1", on=ev.Moved, only="retreat")(print)
    rules.check("2", on=(ev.Moved, PhaseEnded))(print)
    rules.check("3", on=(ev.Moved, PhaseEnded), only=("retreat", "advance", "Combat"))(print)
    index = RuleIndex(rules)

    def numbers(moment):
        return "".join(rule.numbers[0] for rule in index.at(moment))

    moves = [ev.Moved(("a",), ("0101",), how) for how in ("retreat", "advance", "move")]
    assert list(map(numbers, moves)) == ["123", "23", "2"]
    assert [numbers(PhaseEnded(phase)) for phase in ("Combat", "Movement")] == ["23", "2"]
    assert numbers(ev.Eliminated("a")) == ""
