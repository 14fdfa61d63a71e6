"""Fills in a combat's card, whose HTML is the macros of ``templates/combat_card.html``."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from markupsafe import Markup

from hexreplay.errors import NotFoundError
from hexreplay.projections.line import InterpretedLine
from hexreplay.render.svg import concat
from hexreplay.render.templates import macros
from hexreplay_engine.inference.attacks import Attack
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.provenance import doubtful
from hexreplay_engine.problems import listed
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.titledata.charts import Chart

_BETWEEN_TAGS = re.compile(r">\s+<")


def combat_card(view: InterpretedLine, combat_number: int, step: int | None = None) -> Markup:
    """Return the HTML of a combat as it stood at a step or, by default, as it ended."""
    if not (combat := view.review.combats.get(combat_number)):
        raise NotFoundError(f"This game has no combat {combat_number}.")
    odds = combat.computed_odds
    decided = combat.decided and (step is None or combat.decided_at <= step)
    charts = [view.setup.title.charts[name] for name in odds.tables] if view.setup else []
    dice = _dice(view.steps[combat.decided_at], combat) if decided else ()
    row = (odds.row or str(combat.roll)) if decided else ""
    sources = list(_sources(combat, charts, row))
    inference, effects, modifier = view.interpreter.inference, [], ""
    if inference:
        attack = inference.attacks[combat_number - 1]
        origin = ["Entered by hand." if attack.by_user else "Inferred from the log."]
        if combat.table:
            origin.append(f"The {combat.table} table is the one that best fits what followed.")
        sources = origin + sources
        # In the replay, what follows from a roll is still to come.
        effects, modifier = _effects(view, attack) if step is None else [], attack.modifier
    named = zip(charts, odds.tables, strict=False)
    tables = concat(_table(view, chart, name, combat, row) for chart, name in named if chart.rows)
    shown = (decided, dice, tables, sources, modifier, effects)
    html = macros("combat_card.html").card(combat, charts, *shown)
    # A replay carries hundreds of cards, so the template's indentation is not sent.
    return Markup(_BETWEEN_TAGS.sub("><", html).strip())


def _table(view: InterpretedLine, chart: Chart, name: str, combat: Combat, row: str) -> Markup:
    """Draw a results table with a column and a row lit. A game's cards have only a few dozen."""
    lit = (combat.computed_odds.column, combat.computed_odds.unshifted, row)
    draw = partial(macros("combat_card.html").results_table, chart, *lit)
    return Markup(view.remembered(("results table", name, *lit), draw))


def _effects(view: InterpretedLine, attack: Attack) -> list[str]:
    """Return what an inferred attack did to its units, in sentences."""
    board, names = view.board(attack.step), defaultdict[str, dict[str, str]](dict)
    for (_, unit), effect in attack.effects.items():
        names[effect][unit] = view.labels.name(board.pieces[unit], board)
    words = {"loss": "Lost", "flip": "Flipped", "retreat": "Retreated", "advance": "Advanced"}
    return [f"{words[kind]}: {listed(names[kind].values())}." for kind in words if kind in names]


def _dice(step: ev.Step, combat: Combat) -> tuple[int, ...]:
    for roll in (each for each in step if isinstance(each, ev.Rolled)):
        if roll.combat == combat.number and roll not in combat.other_rolls:
            return roll.dice or (roll.total,)
    return ()


def _sources(combat: Combat, charts: list[Chart], row: str) -> Iterator[str]:
    """Yield sentences on how far the column and the result can be trusted."""
    odds = combat.computed_odds
    if len(charts) > 1:
        yield "The log does not say which table was used."
    elif row in (charts[0].rows if charts else ()) and odds.column is not None:
        cell = charts[0].cell(row, odds.column)
        yield f"This cell is {cell.provenance if cell else 'missing'}."
        if cell and combat.result not in ("", cell.value):
            yield f"It gives {cell.value}, but the log says {combat.result}."
    if unsure := doubtful(odds.rests_on):
        yield f"The column rests on {listed(map(str, unsure))}."
    yield from (f"Missing: {gap.missing}." for gap in odds.gaps)
