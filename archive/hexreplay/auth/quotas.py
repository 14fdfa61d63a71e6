"""Each member's share of the disk: a running count of what they have stored."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hexreplay.auth.accounts import Account
from hexreplay.errors import RefusedError, writing_to
from hexreplay.store import atomic
from hexreplay.store.write_lock import write_lock
from hexreplay_engine.limits import MEGABYTE


class Quota:
    """Counts the bytes that a member stores, and refuses more than their share."""

    def __init__(self, folder: Path, account: Account) -> None:
        self._account = account
        self._file = folder / "usage" / f"{account.name}.txt"
        self._drafts = folder / "drafts" / account.name

    @property
    def used(self) -> int:
        """The bytes counted so far, and those of drafts, which can be discarded."""
        used = self._counted()
        for draft in self._drafts.glob("*.json"):
            with suppress(FileNotFoundError):
                used += draft.stat().st_size
        return used

    def check(self, size: int = 1) -> None:
        """Refuse that many more bytes, if there is no room for them."""
        if not self._account.admin and self.used + size > self._account.quota * MEGABYTE:
            raise RefusedError(
                f"This is past the limit of {self._account.quota:,} MB for your share of the "
                "disk. Discard some drafts, or ask an administrator for more."
            )

    @contextmanager
    def spending(self, size: int) -> Iterator[None]:
        """Count the bytes before they are stored, so that two writers cannot have the same room."""
        self._add(size)
        try:
            yield
        except BaseException:
            self._add(-size)
            raise

    def _counted(self) -> int:
        try:
            return int(atomic.retrying(self._file.read_bytes))
        except (FileNotFoundError, ValueError):
            return 0

    def _add(self, size: int) -> None:
        with writing_to(self._file):
            self._file.parent.mkdir(exist_ok=True)
            with write_lock(self._file):
                if size > 0:
                    self.check(size)
                atomic.write_bytes(self._file, b"%d\n" % (self._counted() + size))
