"""What the stream of an archive's packs holds."""

from hexreplay.store.records import Record


class PackEdited(Record, frozen=True):
    """One new version of a pack. The first creates it."""

    title: str
    pack: str
    """Empty for a title of one's own."""
    version: int
    part: str
    """What two people cannot edit at once, such as ``map``. Empty for the whole pack."""
    summary: str
    files: dict[str, str]
    """The whole new text of each file that changed, in the shapes of ``titledata/packs.py``.
    An empty one is removed."""
    at: str


class PackRemoved(Record, frozen=True):
    title: str
    pack: str
    at: str
