"""32 clients read and annotate one game, while the command line imports others."""

import json
import statistics
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count

from benchmarks.rig import SAMPLE, Hexreplay, another_sample, ask, scratch

CLIENTS, IMPORTED = 32, 60


def run() -> bool:
    statuses, waits, written = Counter[int](), list[float](), list[str]()
    with scratch() as place:
        cli = Hexreplay(place / "archive")
        token = cli.token_of_new("admin")
        game = cli.json("import", SAMPLE)["games"][0]["id"]
        line = cli.json("show", game)["branch"]
        (logs := place / "logs").mkdir()
        for number in range(IMPORTED):
            (logs / f"{number}.txt").write_text(another_sample(f"P{number}"), encoding="utf-8")
        pages = ("/", f"/games/{game}", f"/api/v1/games/{game}?step=90", "/api/v1/games?q=farm")

        def timed(path: str, sent: object = None) -> int:
            start = time.perf_counter()
            status, _ = ask(site + path, token, sent)
            waits.append(time.perf_counter() - start)
            statuses.update([status])
            return status

        def client(number: int) -> None:
            for turn in count():
                if importing.poll() is not None:
                    return
                timed(pages[(number + turn) % len(pages)])
                name = f"c{number}n{turn}"
                note = {"id": name, "step": f"{line}-{turn % 100}", "author": name, "text": name}
                if timed(f"/games/{game}/notes", {"note": note}) == 200:
                    written.append(name)

        with cli.serving("--rate=1000000") as site:
            command = [*cli.command, "import", str(logs)]
            importing = subprocess.Popen(
                command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )
            with ThreadPoolExecutor(CLIENTS) as pool:
                list(pool.map(client, range(CLIENTS)))
            notes = json.loads(ask(f"{site}/api/v1/games/{game}/notes", token)[1])
        imported = len(cli.json("list")) - 1
        cli.run("verify")
    lost = set(written) - {note["text"] for note in notes}
    print(
        f"crowd: {len(waits):,} requests by {CLIENTS} clients, answered {dict(statuses)}, in a "
        f"median of {statistics.median(waits):.2f} s and at most {max(waits):.1f} s. "
        f"{len(lost)} of {len(written):,} notes lost. {imported} of {IMPORTED} games imported."
    )
    return set(statuses) == {200} and not lost and imported == IMPORTED
