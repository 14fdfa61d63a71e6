"""The largest input that is accepted. Anything larger is refused by name, before it is read."""

from typing import NamedTuple

from hexreplay_engine.problems import UnreadableError

MEGABYTE = 1024 * 1024


class Limit(NamedTuple):
    most: int
    name: str

    def check(self, amount: int) -> None:
        if amount > self.most:
            raise UnreadableError(f"This is past the limit of {self.name}.")


TEXT_FILE = Limit(20 * MEGABYTE, "20 MB for a text file")
ORDER = Limit(2_000, "2,000 characters for one order")
VASSAL_LOG = Limit(256 * MEGABYTE, "256 MB for an unpacked VASSAL log")
MODULE = Limit(1024 * MEGABYTE, "1 GB for a packed module")
MODULE_UNPACKED = Limit(2048 * MEGABYTE, "2 GB for an unpacked module")
IMAGE = Limit(150_000_000, "150 megapixels for an image")
STEPS = Limit(500_000, "500,000 steps in a game")
PIECES = Limit(20_000, "20,000 pieces in a game")
