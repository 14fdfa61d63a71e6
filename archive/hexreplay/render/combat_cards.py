"""A combat's card: its strengths, modifiers, column, dice, table and result, as HTML."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from hexreplay.errors import NotFoundError
from hexreplay.projections.line import InterpretedLine
from hexreplay.render.svg import joined, tag
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.provenance import doubtful
from hexreplay_engine.problems import listed
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.titledata.charts import Chart

# Which of a die's nine places have a pip, counted along each row.
_PIPS = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}


def _html(name: str, *children: object, **attributes: object) -> Markup:
    """An HTML element may not close itself, as an empty SVG one does."""
    written = tag(name, *children, **attributes)
    return written[:-2] + Markup(f"></{name}>") if written.endswith("/>") else written


def die(face: int) -> Markup:
    pips = [
        tag("circle", cx=7 + 7 * (at % 3), cy=7 + 7 * (at // 3), r=2.4)
        for at in map(int, _PIPS.get(face, ""))
    ] or [tag("text", face, x=14, y=20, font_size=17, font_weight=700, text_anchor="middle")]
    body = tag("rect", x=1, y=1, width=26, height=26, rx=5, fill="#fffdf6", stroke="#26221b")
    return tag(
        "svg",
        body,
        tag("g", *pips, fill="#26221b"),
        viewBox="0 0 28 28",
        class_="die",
        role="img",
        aria_label=f"a die showing {face}",
    )


def combat_card(view: InterpretedLine, combat_number: int, step: int | None = None) -> Markup:
    """As it stood at a step; by default, as it ended."""
    if not view.setup or not (combat := view.review.combats.get(combat_number)):
        raise NotFoundError(f"This game has no combat {combat_number}.")
    sums = combat.computed_odds
    decided = combat.decided and (step is None or combat.decided_at <= step)
    charts = [view.setup.title.charts[name] for name in sums.tables]
    strengths = [
        _strength(name, total, terms)
        for name, total, terms in (
            ("Attack", sums.attack, sums.attack_terms),
            ("Defense", sums.defense, sums.defense_terms),
        )
        if total is not None
    ]
    modifiers = [*sums.notes, *_other_rolls(combat, decided)]
    row = (sums.row or str(combat.roll)) if decided else ""
    return _html(
        "div",
        _html("div", *strengths, class_="strengths") if strengths else "",
        _html("ul", *(_html("li", each) for each in modifiers), class_="modifiers")
        if modifiers
        else "",
        _outcome(view, combat, charts, decided),
        *(_table(chart, sums.column, sums.unshifted, row) for chart in charts if chart.rows),
        _sources(combat, charts, row),
        class_="combat",
    )


def _strength(name: str, total: float, terms: Sequence[tuple[str, float]]) -> Markup:
    rows = (_html("li", _html("span", what), _html("span", value)) for what, value in terms)
    heading = _html("p", _html("span", name), _html("strong", total))
    return _html("div", heading, _html("ul", *rows) if terms else "")


def _other_rolls(combat: Combat, decided: bool) -> Iterator[str]:
    for roll in combat.other_rolls if decided else ():
        yield f"{roll.purpose}: {roll.total}"


def _dice(view: InterpretedLine, combat: Combat) -> tuple[int, ...]:
    rolls = (e for e in view.steps[combat.decided_at] if isinstance(e, ev.Rolled))
    roll = next((e for e in rolls if e.combat == combat.number and not e.purpose), None)
    return (roll.dice or (roll.total,)) if roll else ()


def _outcome(view: InterpretedLine, combat: Combat, charts: list[Chart], decided: bool) -> Markup:
    sums = combat.computed_odds
    column = sums.heading or "not known" if sums.column is None else charts[0].columns[sums.column]
    dice = _dice(view, combat) if decided else ()
    cells = [
        ("Column", _html("strong", column) if charts else None),
        (
            "Roll",
            joined(map(die, dice))
            if dice
            else _html("span", "not given" if decided else "to come"),
        ),
        (
            "Result",
            _html("strong", combat.result or "not given", class_="result") if decided else None,
        ),
    ]
    figures = _html(
        "dl",
        *(_html("div", _html("dt", name), _html("dd", value)) for name, value in cells if value),
    )
    meaning = _html("p", combat.meaning) if decided and combat.meaning else ""
    return _html("div", figures, meaning, class_="outcome")


def _table(chart: Chart, column: int | None, unshifted: int | None, rolled: str) -> Markup:
    def lit(at: int, row: str = "") -> str | None:
        if at == column:
            return "hit" if row and row == rolled else "lit"
        return "unshifted" if at == unshifted and not row else None

    head = (_html("th", name, scope="col", class_=lit(at)) for at, name in enumerate(chart.columns))
    rows = (
        _html(
            "tr",
            _html("th", row, scope="row"),
            *(
                _html(
                    "td", cell.value if (cell := chart.cell(row, at)) else "·", class_=lit(at, row)
                )
                for at in range(len(chart.columns))
            ),
            class_="rolled" if row == rolled else None,
        )
        for row in chart.rows
    )
    table = _html(
        "table",
        _html("caption", f"{chart.name} ({chart.rule})"),
        _html("tr", _html("th", chart.row_heading), *head),
        *rows,
    )
    return _html("div", table, class_="crt", tabindex=0, role="group", aria_label=chart.name)


def _sources(combat: Combat, charts: list[Chart], row: str) -> Markup:
    sums, sentences = combat.computed_odds, []
    if len(charts) > 1:
        sentences.append("The log does not say which table was used.")
    elif row in (charts[0].rows if charts else ()) and sums.column is not None:
        cell = charts[0].cell(row, sums.column)
        sentences.append(f"This cell is {cell.provenance if cell else 'missing'}.")
        if cell and combat.result not in ("", cell.value):
            sentences.append(f"It gives {cell.value}, but the log says {combat.result}.")
    if unsure := doubtful(sums.rests_on):
        sentences.append(f"The column rests on {listed(map(str, unsure))}.")
    sentences += [f"Missing: {gap.missing}." for gap in sums.gaps]
    return _html("p", " ".join(sentences), class_="sources") if sentences else Markup()
