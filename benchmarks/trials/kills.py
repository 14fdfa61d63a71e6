"""Kills 100 imports of three games each, while they are storing."""

import json
import random
import subprocess
import time
from collections import Counter
from contextlib import closing

from benchmarks.rig import SAMPLE, Hexreplay, another_sample, scratch
from hexreplay.archive import Archive

KILLS, GAMES = 100, 3


def _begun(command: list[str]) -> subprocess.Popen[str]:
    """It has started up, and says that it is reading its first file."""
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    assert process.stderr
    process.stderr.readline()
    return process


def run() -> bool:
    dice, fates = random.Random(1), Counter[int]()
    with scratch() as place:
        cli = Hexreplay(place / "archive")
        (whole,) = cli.json("import", SAMPLE)["games"]
        acknowledged, killed, attempt, span = {whole["id"]}, 0, 0, 0.0
        with closing(Archive(cli.folder)) as archive:
            while killed < KILLS:
                attempt += 1
                files = [place / f"{number}.txt" for number in range(GAMES)]
                for file in files:
                    file.write_text(another_sample(f"P{attempt}x{file.stem}"), encoding="utf-8")
                before = len(archive.catalogue.search())
                process = _begun([*cli.command, "import", *map(str, files), "--json"])
                start = time.perf_counter()
                if attempt % 10 != 1:  # Every tenth is left to finish, and sets the pace.
                    time.sleep(dice.uniform(0, span))
                    process.kill()
                said, _ = process.communicate()
                if attempt % 10 == 1:
                    span = time.perf_counter() - start
                if said.endswith("}\n"):
                    acknowledged |= {game["id"] for game in json.loads(said)["games"]}
                elif process.returncode == -9:
                    killed += 1
                    fates[len(archive.catalogue.search()) - before] += 1
        cli.run("rebuild")
        steps = {game["id"]: game["steps"] for game in cli.json("list")}
        damage = cli.json("verify")["problems"]
    lost = acknowledged - set(steps)
    partial = [game for game, count in steps.items() if count != whole["steps"]]
    print(
        f"kills: {killed} imports killed, after storing {dict(sorted(fates.items()))} games. "
        f"{len(lost)} of {len(acknowledged)} acknowledged games lost, {len(partial)} of "
        f"{len(steps)} partial, {len(damage)} broken chains."
    )
    return not (lost or partial or damage)
