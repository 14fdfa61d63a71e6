"""Schemathesis makes up requests from the OpenAPI description, and sends them with a token."""

import json
import subprocess
import sys
from pathlib import Path

from benchmarks.rig import Hexreplay, ask, scratch
from tests.support import OPENING

CHECKS = "not_a_server_error,response_schema_conformance,content_type_conformance"
# Made-up names would only ever be answered with 404, so most requests are given real ones.
SETTINGS = """
[dictionaries]
{dictionaries}
[parameters]
{parameters}
"""


def run() -> bool:
    with scratch() as place:
        cli = Hexreplay(place / "archive")
        token = cli.token_of_new("admin")
        game = cli.json("import", OPENING)["games"][0]["id"]
        real = {"game": game, "a": game, "b": game, "unit": "israeli-armor-7", "hex": "1811"}
        real |= {"slug": "a-report", "name": "Player A", "title": "chinese-farm", "scenario": "I"}
        (place / "schemathesis.toml").write_text(
            SETTINGS.format(
                dictionaries="\n".join(
                    f"{k} = {{ values = {json.dumps([v])} }}" for k, v in real.items()
                ),
                parameters="\n".join(
                    f'"{k}" = {{ dictionary = "{k}", probability = 0.8 }}' for k in real
                ),
            )
        )
        with cli.serving("--rate=1000000", f"--log={place}/requests") as site:
            ask(f"{site}/api/v1/articles", token, {"title": "A report"})
            command = [
                Path(sys.executable).with_name("schemathesis"),
                "run",
                f"{site}/api/v1/openapi.json",
            ]
            options = [f"--checks={CHECKS}", "--seed=1", "--max-examples=40", "--workers=2"]
            done = subprocess.run(
                [*command, *options, "--header", f"Authorization: Bearer {token}"],
                cwd=place,
                capture_output=True,
                text=True,
                check=False,
            )
        statuses = [line.split()[-2] for line in (place / "requests").read_text().splitlines()]
    answered, broken = (sum(status[0] == kind for status in statuses) for kind in "25")
    print(
        f"generated: {len(statuses):,} requests, {answered:,} successful, {broken} server errors."
    )
    if done.returncode:
        print(done.stdout[-6000:], done.stderr[-2000:])
    return not (done.returncode or broken)
