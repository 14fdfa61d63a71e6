"""Finds the data that ships with hexreplay, in a wheel or in a checkout."""

from functools import cache
from pathlib import Path

from hexreplay_engine.titledata.library import Library


def data_folder(name: str) -> Path:
    """Return a folder of shipped data, such as ``templates``."""
    packed = Path(__file__).parent / name
    return packed if packed.is_dir() else Path(__file__).parents[2] / name


@cache
def shipped_library() -> Library:
    """Return the shipped titles and stand-in packs, without any archive's own."""
    return Library(data_folder("scenarios"), data_folder("seeds") / "packs")
