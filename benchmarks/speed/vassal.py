"""The whole ``import`` command on a large VASSAL game, against unzipping and unmasking its logs."""

import io
import json
import statistics
import zipfile
from collections.abc import Iterator

from benchmarks.rig import Hexreplay, peak_of, scratch
from benchmarks.speed.figures import Figure, medians, seconds
from benchmarks.speed.made_up import vassal_logs
from hexreplay.vassal.container import read_commands
from tests.archive.vassal.pbem import large_module


def measure() -> Iterator[Figure]:
    logs, peaks = vassal_logs(25, 2_500, 12_000), []

    def unmask() -> None:
        for log in logs:
            read_commands(zipfile.ZipFile(io.BytesIO(log)))

    def ours() -> float:
        with scratch() as place:
            (folder := place / "logs").mkdir()
            for number, data in enumerate([*logs, large_module()]):
                (folder / f"part {number}").write_bytes(data)
            command = [*Hexreplay(place / "archive").command, "import", str(folder), "--json"]
            done, taken, peak = peak_of(command)
        assert [game["steps"] for game in json.loads(done.stdout)["games"]] == [12_000]
        peaks.append(peak)
        return taken

    taken = medians(3, ours, lambda: statistics.mean(seconds(unmask) for _ in range(10)))
    yield Figure("Import 25 VASSAL logs, against unzipping and unmasking", *taken, "s", at_most=20)
    yield Figure("Its peak memory, against the limit", max(peaks), 500, "MB", at_most=1)
