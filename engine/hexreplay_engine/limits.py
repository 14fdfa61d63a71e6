"""The largest input that is accepted. Anything larger is refused by name, before it is read."""

from typing import NamedTuple

from hexreplay_engine.problems import UnreadableError

MEGABYTE = 1024 * 1024


class Limit(NamedTuple):
    """The most of something that is accepted, and its name for the error."""

    most: int
    name: str

    def check(self, amount: int) -> None:
        """Raise ``UnreadableError`` if the amount is past the limit."""
        if amount > self.most:
            raise UnreadableError(f"This is past the limit of {self.name}.")


TEXT_FILE = Limit(20 * MEGABYTE, "20 MB for a text file")
TABLE = Limit(20 * MEGABYTE, "20 MB for a table")
WORKBOOK_UNPACKED = Limit(100 * MEGABYTE, "100 MB for an unpacked workbook")
ROWS = Limit(1_048_576, "1,048,576 rows in a table")
CELLS = Limit(10_000_000, "10,000,000 cells in a table")
MAILBOX = Limit(500 * MEGABYTE, "500 MB for a mailbox")
MESSAGE = Limit(50 * MEGABYTE, "50 MB for one message")
MESSAGE_TEXT = Limit(2 * MEGABYTE, "2 MB for the text of one message")
ORDER = Limit(2_000, "2,000 characters for one order")
VASSAL_LOG = Limit(256 * MEGABYTE, "256 MB for an unpacked VASSAL log")
MODULE = Limit(1024 * MEGABYTE, "1 GB for a packed module")
MODULE_UNPACKED = Limit(2048 * MEGABYTE, "2 GB for an unpacked module")
IMAGE = Limit(150_000_000, "150 megapixels for an image")
STEPS = Limit(500_000, "500,000 steps in a game")
PIECES = Limit(20_000, "20,000 pieces in a game")
STANDARD_INPUT = Limit(1024 * MEGABYTE, "1 GB for standard input or a pipe")
FILES = Limit(10_000, "10,000 files in a folder, or in the zip files of one import")
ZIP_UNPACKED = Limit(2048 * MEGABYTE, "2 GB unpacked from the zip files of one import")
ZIP_DEPTH = Limit(3, "3 zip files one inside another")
ZIP_INDEX = Limit(16 * MEGABYTE, "16 MB for a zip file's list of contents")
BUILD_FILE = Limit(256 * MEGABYTE, "256 MB for the build files of a module and its extensions")
XML_DEPTH = Limit(100, "100 levels of nesting in XML")
XML_ELEMENTS = Limit(1_000_000, "1,000,000 elements in XML")
EXPORT = Limit(256 * MEGABYTE, "256 MB for an export")
EXPORTED_STEPS = Limit(100_000, "100,000 steps for a page that holds its whole replay")
JOB_MEMORY = Limit(4096 * MEGABYTE, "4 GB of memory for one import or export")
UPLOAD = Limit(1280 * MEGABYTE, "1.25 GB for the files of one upload")
