"""Two site processes on one PostgreSQL each take ten imports, and must show the other's."""

import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

from benchmarks.rig import Hexreplay, another_sample, ask, scratch
from tests import databases

EACH = 10


def run() -> bool:
    if not databases.SERVER:
        print("two_sites: there is no database. Run this under scripts/with-postgres.")
        return False
    with scratch() as place, databases.empty_database() as database:
        one, two = (
            Hexreplay(place / "shared", f"--database={database}", f"--read-models={place}/{name}")
            for name in ("one", "two")
        )
        token = one.token_of_new("admin")

        def shown_at_once(here: str, there: str) -> int:
            shown = 0
            for number in range(EACH):
                sent = urlencode({"text": another_sample(f"P{here[-5:]}x{number}")}).encode()
                (game,) = json.loads(ask(f"{here}/api/v1/games", token, sent)[1])["games"]
                listed = game["id"].encode() in ask(f"{there}/api/v1/games", token)[1]
                shown += listed and ask(f"{there}/games/{game['id']}", token)[0] == 200
            return shown

        with one.serving() as first, two.serving() as second, ThreadPoolExecutor(2) as pool:
            shown = sum(pool.map(shown_at_once, (first, second), (second, first)))
        one.run("verify")
    print(f"two_sites: {shown} of {2 * EACH} imports were on the other site at its next request.")
    return shown == 2 * EACH
