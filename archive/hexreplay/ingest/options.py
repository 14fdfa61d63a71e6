"""What the user can say about an import, apart from its files."""

from typing import NamedTuple

NEW_GAME = "new"
"""In place of a game to add to: the log continues none."""


class ImportOptions(NamedTuple):
    """The title and scenario of a log that names none, and whether its beginning will do."""

    title: str = ""
    scenario: str = ""
    partial: bool = False
