"""Compares today's answers with those that recording.py recorded."""

import difflib
from itertools import islice

import pytest

from tests.recorded import recording


def difference(name, recorded, text):
    """The fields that differ, and the start of a diff if the recorded answer is at hand."""
    changed = set(recorded.split()) ^ set(recording.digests(text).split())
    lines = [f"{name}: {', '.join(sorted({each.rpartition('=')[0] for each in changed}))}"]
    kept = recording.FULL / recording.file_name(name)
    if kept.exists():
        old, new = kept.read_text(encoding="utf-8"), recording.readable(recording.parsed(text))
        diff = difflib.unified_diff(old.splitlines(), new.splitlines(), n=1, lineterm="")
        lines += [f"    {line[:200]}" for line in islice(diff, 2, 12)]
    return "\n".join(lines)


def test_the_sample_games_give_the_recorded_answers(tmp_path):
    lines = recording.DIGESTS.read_text(encoding="utf-8").splitlines()
    recorded, now = dict(line.split("\t") for line in lines), recording.record()
    faults = [f"{name}: gone" for name in recorded if name not in now]
    faults += [f"{name}: new" for name in now if name not in recorded]
    faults += [
        difference(name, recorded[name], text)
        for name, text in now.items()
        if name in recorded and recording.digests(text) != recorded[name]
    ]
    if faults:
        recording.write_full(tmp_path / "now", now)
        whole = f"{len(faults)} differ. For all of it: diff -r {recording.FULL} {tmp_path / 'now'}"
        pytest.fail("\n".join([*faults, whole]), pytrace=False)
