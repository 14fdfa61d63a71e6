"""The API's JSON, as schemas. A field that is named here is kept; others may be added."""

from typing import Any, TypeAlias

Schema: TypeAlias = dict[str, Any]

TEXT: Schema = {"type": "string"}
WHOLE: Schema = {"type": "integer"}
NUMBER: Schema = {"type": "number"}
FLAG: Schema = {"type": "boolean"}
THING: Schema = {"type": "object"}


def maybe(schema: Schema) -> Schema:
    return {"anyOf": [schema, {"type": "null"}]}


def many(schema: Schema) -> Schema:
    return {"type": "array", "items": schema}


def by_name(schema: Schema) -> Schema:
    return THING | {"additionalProperties": schema}


def one_of(*words: str) -> Schema:
    return TEXT | {"enum": list(words)}


def some_of(**fields: Schema) -> Schema:
    return THING | {"properties": fields}


def all_of(**fields: Schema) -> Schema:
    return some_of(**fields) | {"required": list(fields)}


def named(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}


def extended(name: str, **fields: Schema) -> Schema:
    return {"allOf": [named(name), all_of(**fields)]}


_VISIBILITY = one_of("private", "unlisted", "public")
_OUTCOME = one_of("won", "draw", "unfinished", "unclear")
_SCORE = by_name(
    all_of(earned=NUMBER, if_ended=maybe(NUMBER), estimated=FLAG, progress=many(THING))
)
_STORED = many(all_of(id=TEXT, steps=WHOLE, added=WHOLE))

SHAPES: dict[str, Schema] = {
    "Problem": all_of(file=maybe(TEXT), line=maybe(WHOLE), message=TEXT),
    "Refusal": all_of(problems=many(named("Problem"))),
    "Import": all_of(
        games=_STORED, problems=many(named("Problem")), skipped=many(TEXT), notes=many(TEXT)
    ),
    "Logs": all_of(logs=many(named("Log")), notes=many(TEXT)),
    "Log": all_of(
        file=TEXT,
        steps=WHOLE,
        step=maybe(WHOLE),
        join=one_of("first", "exact", "gap", "overlap", "branch", "abandoned", "left out"),
        size=WHOLE,
        warning=maybe(TEXT),
    ),
    "Arranged": some_of(order=many(TEXT), left_out=many(TEXT), rolls=THING),
    "Job": all_of(
        id=TEXT,
        kind=one_of("import", "export"),
        state=one_of("queued", "running", "done", "failed"),
        done=WHOLE,
        total=WHOLE,
        doing=TEXT,
        result=maybe(THING),
        message=maybe(TEXT),
        url=TEXT,
        page=TEXT,
        file=maybe(TEXT),
    ),
    "Game": all_of(
        id=TEXT,
        name=TEXT,
        title=maybe(TEXT),
        scenario=maybe(TEXT),
        steps=WHOLE,
        played_with=TEXT,
        players=by_name(TEXT),
        date=TEXT,
        tags=many(TEXT),
        machine_played=FLAG,
        turn=maybe(WHOLE),
        result=TEXT,
        outcome=_OUTCOME,
        winner=maybe(TEXT),
        ended=FLAG,
        open_to_all=FLAG,
        module=maybe(TEXT),
    ),
    "Unit": all_of(
        id=TEXT,
        name=TEXT,
        side=maybe(TEXT),
        status=one_of("on_map", "waiting", "eliminated", "exited"),
        hex=maybe(TEXT),
        place=maybe(TEXT),
        at=maybe(all_of(map=TEXT, x=WHOLE, y=WHOLE)),
        markers=many(TEXT),
    ),
    "UnitRecord": extended("Unit", combats=maybe(WHOLE), lost_at_step=maybe(WHOLE)),
    "Board": all_of(
        id=TEXT,
        branch=TEXT,
        step=WHOLE,
        steps=WHOLE,
        turn=maybe(WHOLE),
        side=maybe(TEXT),
        phase=maybe(TEXT),
        units=many(named("Unit")),
        score=maybe(_SCORE),
        verdict=maybe(TEXT),
    ),
    "Moment": all_of(step=WHOLE, turn=maybe(WHOLE), what=TEXT, hex=maybe(TEXT)),
    "Hex": all_of(hex=TEXT, map=maybe(TEXT), stays=many(THING), history=many(THING)),
    "Score": all_of(
        timeline=many(all_of(step=WHOLE, score=_SCORE)),
        ledger=many(all_of(side=TEXT, points=NUMBER, reason=TEXT, estimated=FLAG)),
    ),
    "Course": all_of(
        turning_points=many(THING),
        levels=maybe(THING),
        verdicts=many(THING),
        strength=many(THING),
        losses=many(THING),
    ),
    "Luck": all_of(
        rolls=WHOLE,
        rolls_undone=WHOLE,
        rolls_left_out=WHOLE,
        dice=many(THING),
        luck=maybe(THING),
        attacks=many(THING),
        combats=many(THING),
    ),
    "Finding": all_of(
        level=one_of("breach", "doubt", "unchecked"),
        rule=TEXT,
        step=WHOLE,
        file=maybe(TEXT),
        line=maybe(WHOLE),
        message=TEXT,
    ),
    "Combat": all_of(
        step=WHOLE,
        line=maybe(WHOLE),
        attack=maybe(NUMBER),
        defense=maybe(NUMBER),
        column=maybe(TEXT),
        roll=maybe(WHOLE),
        result=maybe(TEXT),
    ),
    "Findings": all_of(
        findings=many(named("Finding")),
        combats=many(named("Combat")),
        pending=many(TEXT),
        rolls=all_of(standing=WHOLE, undone=many(THING)),
    ),
    "Note": all_of(
        id=TEXT,
        at=TEXT,
        branch=TEXT,
        step=WHOLE,
        author=maybe(TEXT),
        text=maybe(TEXT),
        unit=maybe(TEXT),
        hex=maybe(TEXT),
        glyph=maybe(TEXT),
        bookmark=FLAG,
        drawings=many(THING),
    ),
    "Branch": all_of(
        id=TEXT,
        parent=maybe(TEXT),
        first_step=WHOLE,
        last_step=WHOLE,
        kind=one_of("played", "variation", "abandoned", "superseded"),
        hidden=FLAG,
    ),
    "Details": all_of(
        name=TEXT,
        players=many(many(TEXT)),
        date=TEXT,
        tags=many(TEXT),
        result=TEXT,
        outcome=_OUTCOME,
        winner=maybe(TEXT),
        outcome_chosen=FLAG,
        ended=FLAG,
        revealed=FLAG,
        open_to_all=FLAG,
        withdrawn=FLAG,
        logged=THING,
        history=many(THING),
    ),
    "Settings": all_of(
        dead_piles=many(TEXT),
        hexes=many(THING),
        title=maybe(TEXT),
        scenario=maybe(TEXT),
        units=by_name(TEXT),
        unmatched=many(TEXT),
    ),
    "Access": all_of(
        visibility=_VISIBILITY,
        owner=maybe(TEXT),
        editors=many(TEXT),
        seats=by_name(TEXT),
        revision=WHOLE,
        key=maybe(TEXT),
        private_games=many(TEXT),
    ),
    "AccessChange": some_of(
        visibility=_VISIBILITY,
        owner=TEXT,
        editors=many(TEXT),
        seats=by_name(TEXT),
        revision=WHOLE,
        keep_owner=FLAG,
        key=maybe(TEXT),
        private_games=many(TEXT),
    ),
    "Player": all_of(name=TEXT, record=by_name(WHOLE)),
    "PlayerRecord": extended("Player", sides=many(THING), opponents=many(named("Player"))),
    "Comparison": all_of(a=named("Game"), b=named("Game"), turns=many(THING)),
    "Article": all_of(
        slug=TEXT, title=TEXT, author=maybe(TEXT), revision=WHOLE, changed=TEXT, withdrawn=FLAG
    ),
    "ArticleText": extended("Article", text=TEXT),
    "ArticleDraft": some_of(title=TEXT, text=TEXT, author=TEXT, revision=WHOLE),
    "Title": all_of(
        id=TEXT,
        name=TEXT,
        scenarios=many(all_of(id=TEXT, name=TEXT)),
        rules=many(
            all_of(rule=TEXT, status=one_of("checked", "needs_data", "recorded", "not_covered"))
        ),
    ),
    "Scenario": all_of(
        title=TEXT,
        scenario=TEXT,
        pending=WHOLE,
        results=many(THING),
        lengths=many(THING),
        turns=many(THING),
        fighting=many(THING),
    ),
    "Pack": all_of(title=TEXT, name=TEXT, version=WHOLE, edited=TEXT),
}
