"""Each route of the API: what it does, takes and gives. A test holds this list to the routes."""

from typing import NamedTuple

from hexreplay.web.openapi.shapes import TEXT, THING, WHOLE, Schema, many, named, one_of, some_of

_PAGE = {"page": WHOLE | {"minimum": 1}, "per_page": WHOLE | {"minimum": 1, "maximum": 1000}}
_PLAYED_BY = {"played_by": one_of("people", "machine")}
_FILTERS = dict.fromkeys(
    ("q", "title", "scenario", "player", "result", "tag", "since", "until"), TEXT
)
_FINDING = _FILTERS | _PLAYED_BY | {"sort": one_of("date", "name"), "withdrawn": one_of("0", "1")}
_BRANCH = {"branch": TEXT}
_STEP = _BRANCH | {"step": WHOLE | {"minimum": 0}, "at": TEXT}
_FILES = many(TEXT | {"format": "binary"})
UPLOAD = some_of(logs=_FILES, module=_FILES, text=TEXT, into=TEXT, scenario=TEXT)


class Operation(NamedTuple):
    route: str
    summary: str
    gives: Schema
    query: dict[str, Schema] | None = None
    takes: Schema | None = None
    status: int = 200


OPERATIONS = (
    Operation("GET /games", "Find games", many(named("Game")), _FINDING | _PAGE),
    Operation("POST /games", "Import logs", named("Import"), takes=UPLOAD),
    Operation("GET /jobs/{job}", "Follow an import or an export", named("Job")),
    Operation("GET /games/{game}", "The board, by default the last", named("Board"), _STEP),
    Operation("GET /games/{game}/units", "Every unit", many(named("UnitRecord")), _BRANCH),
    Operation("GET /games/{game}/units/{unit}", "A unit's life", many(named("Moment")), _BRANCH),
    Operation(
        "GET /games/{game}/hexes/{hex}", "A hex's history", named("Hex"), _BRANCH | {"map": TEXT}
    ),
    Operation("GET /games/{game}/score", "The score and its ledger", named("Score"), _BRANCH),
    Operation("GET /games/{game}/course", "Turning points and losses", named("Course"), _BRANCH),
    Operation("GET /games/{game}/luck", "Dice and luck", named("Luck"), _BRANCH),
    Operation("GET /games/{game}/findings", "The referee's report", named("Findings"), _BRANCH),
    Operation("GET /games/{game}/notes", "Annotations", many(named("Note"))),
    Operation("GET /games/{game}/branches", "Lines of play", many(named("Branch"))),
    Operation("GET /games/{game}/details", "Details, and their edits", named("Details")),
    Operation("GET /games/{game}/settings", "What a VASSAL game means", named("Settings"), _BRANCH),
    Operation("GET /games/{game}/logs", "How a VASSAL game's logs are joined", named("Logs")),
    Operation("PUT /games/{game}/logs", "Join them anew", named("Logs"), takes=named("Arranged")),
    Operation("GET /games/{game}/access", "Who can see a game", named("Access")),
    Operation(
        "PUT /games/{game}/access", "Share a game", named("Access"), takes=named("AccessChange")
    ),
    Operation("GET /players", "List the players", many(named("Player")), _PAGE),
    Operation("GET /players/{name}", "A player's record", named("PlayerRecord"), _PLAYED_BY),
    Operation(
        "GET /compare", "Two games, turn by turn", named("Comparison"), {"a": TEXT, "b": TEXT}
    ),
    Operation("GET /articles", "List the articles", many(named("Article"))),
    Operation(
        "POST /articles", "Begin an article", named("ArticleText"), None, named("ArticleDraft"), 201
    ),
    Operation("GET /articles/{slug}", "An article", named("ArticleText"), {"revision": WHOLE}),
    Operation(
        "PUT /articles/{slug}", "Save an article", named("ArticleText"), takes=named("ArticleDraft")
    ),
    Operation("GET /articles/{slug}/access", "Who can see an article", named("Access")),
    Operation(
        "PUT /articles/{slug}/access",
        "Share an article",
        named("Access"),
        takes=named("AccessChange"),
    ),
    Operation("GET /titles", "Titles, scenarios and rule coverage", many(named("Title"))),
    Operation(
        "GET /titles/{title}/{scenario}", "How a scenario has gone", named("Scenario"), _PLAYED_BY
    ),
    Operation("GET /packs", "List the packs", many(named("Pack"))),
    Operation("GET /openapi.json", "This description", THING),
)
