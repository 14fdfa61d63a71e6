"""Makes the sample VASSAL files in seeds/ again: ``python -m scripts.heron_river``."""

from hexreplay.resources import data_folder
from scripts.heron_river.files import log_files, module_file, zipped

SAMPLE_SEED, WALKTHROUGH_SEED = 18, 3


def games() -> dict[str, bytes]:
    """Return the files of both games, by their paths in seeds/.

    The walkthrough has a game of its own, since the sample is in a new archive already.
    """
    sample = log_files(SAMPLE_SEED, {"Blue": "Machine A", "Red": "Machine B"})
    rematch = log_files(WALKTHROUGH_SEED, {"Blue": "Machine C", "Red": "Machine D"})
    _, last = rematch.popitem()
    return {
        "heron-river.zip": zipped(sample),
        "downloads/heron-river-logs.zip": zipped(rematch),
        "downloads/red-turn-6.vlog": last,
    }


if __name__ == "__main__":
    for name, data in (games() | {"downloads/heron-river.vmod": module_file()}).items():
        (data_folder("seeds") / name).write_bytes(data)
