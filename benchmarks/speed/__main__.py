"""Measures the subjects that are named, or all of them, and prints a table."""

import os
import platform
import sqlite3
import sys

from benchmarks.speed import (
    appending,
    browser,
    commands,
    everything,
    growth,
    inference,
    listing,
    played,
    refereeing,
    released,
    seeking,
    vassal,
)
from hexreplay.gc_tuning import tune_gc

SUBJECTS = {
    "refereeing": refereeing.measure,
    "appending": appending.measure,
    "seeking": seeking.measure,
    "commands": commands.measure,
    "vassal": vassal.measure,
    "played": played.measure,
    "inference": inference.measure,
    "stepping": browser.measure_stepping,
    "first-view": browser.measure_first_view,
    "listing": listing.measure,
    "growth": growth.measure,
    "released": released.measure,
    "everything": everything.measure,
}

if unknown := set(sys.argv[1:]) - set(SUBJECTS):
    sys.exit(f"There is no subject {min(unknown)}. There are: {', '.join(SUBJECTS)}.")
tune_gc()  # As the command does. The baselines gain by it too.
print(
    f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, "
    f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}"
)
head = ""
for subject in sys.argv[1:] or SUBJECTS:
    for figure in SUBJECTS[subject]():
        if head != (head := figure.head):
            print(f"\n{head}")
        print(figure.row, flush=True)
