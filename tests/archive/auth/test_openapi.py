import re

import jsonschema
from openapi_spec_validator import validate

from tests.support import OPENING, ROOT


def test_it_is_valid_and_names_exactly_the_routes_of_the_api(client):
    description = client.get("/api/v1/openapi.json").json
    validate(description)
    served = {
        (method.lower(), re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", rule.rule))
        for rule in client.application.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
        if rule.rule.startswith("/api/")
    }
    assert served == {
        (method, path) for path, item in description["paths"].items() for method in item
    }


def test_every_answer_has_the_shape_that_is_described(club):
    things, owner = club.furnish("private"), club.client("owner")
    crisis = club.store("owner", (ROOT / "seeds" / "crisis-sinai-1973-1.txt").read_text())
    description = owner.get("/api/v1/openapi.json").json
    sent = {"text": OPENING.read_text()}
    job = owner.post("/api/v1/games", data=sent, headers={"Prefer": "respond-async"}).json["id"]
    values = {
        "job": job,
        "slug": things.slug,
        "name": "player b",
        "title": "chinese-farm",
        "scenario": "I",
    }
    for game, hexagon in ((things.game, "1811"), (things.vassal, "0201"), (crisis, "2224")):
        unit = owner.get(f"/api/v1/games/{game}").json["units"][0]["id"]
        for path, item in description["paths"].items():
            if path.endswith(("/logs", "/understood")) and game != things.vassal:
                continue
            address = path.format(game=game, unit=unit, hex=hexagon, **values)
            for method, operation in (
                item.items() if game == things.game or "{game}" in path else ()
            ):
                body = (
                    {"title": "A title", "revision": 1}
                    if "articles" in path and "access" not in path
                    else {}
                )
                how = {"data": sent} if path.endswith("games") else {"json": body}
                answer = owner.open(f"{address}?a={game}&b={game}", method=method, **how)
                shape = operation["responses"][str(answer.status_code)]["content"][
                    "application/json"
                ]
                jsonschema.validate(
                    answer.json, shape["schema"] | {"components": description["components"]}
                )


def test_it_describes_every_documented_field(client):
    shapes = client.get("/api/v1/openapi.json").json["components"]["schemas"]
    manual = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    structs = {
        "game": "ListedGame",
        "board": "StoredPosition",
        "unit": "Unit",
        "article": "ListedArticle",
        "access": "Access",
        "job": "JobStatus",
        "log": "JoinedLog",
        "problem": "Problem",
        "finding": "FindingReport",
        "combat": "CombatReport",
    }
    for name, struct in structs.items():
        fields = re.search(rf"^\| {name} \| `(.+?)`", manual, re.MULTILINE)[1].split(", ")
        assert set(fields) <= set(shapes[struct]["required"]), name
    assert shapes["VictoryBand"]["required"] == ["name", "from", "to"]


def test_every_operation_has_a_summary(client):
    paths = client.get("/api/v1/openapi.json").json["paths"]
    assert all(each["summary"] for item in paths.values() for each in item.values())
