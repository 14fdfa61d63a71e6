"""What the stream of accounts holds, and each stream that says who may see one thing."""

from typing import Literal, TypeAlias

from msgspec import Struct

from hexreplay.store.records import Record

Visibility: TypeAlias = Literal["private", "unlisted", "public"]


class Grant(Struct, frozen=True, omit_defaults=True):
    """Who owns a game, an article or a pack, who edits it, and who may see it."""

    owner: str = ""
    """Empty for what was made with no account, which is the administrators'."""
    editors: tuple[str, ...] = ()
    visibility: Visibility = "private"
    seats: tuple[tuple[str, str], ...] = ()
    """For a game, each account with the side or player whose hidden pieces it may see."""


class Granted(Record, frozen=True):
    grant: Grant
    by: str
    at: str


class AccountOpened(Record, frozen=True):
    name: str
    password: str
    """Its salted hash."""
    at: str
    admin: bool = False
    invitation: str = ""


class AccountChanged(Record, frozen=True):
    name: str
    at: str
    password: str | None = None
    admin: bool | None = None
    disabled: bool | None = None
    invitation: str = ""
    quota: int | None = None
    """Its share of the disk, in megabytes."""


class InvitationMade(Record, frozen=True):
    digest: str
    expires: str
    by: str
    account: str = ""
    """Set if it is for choosing a new password, and not for joining."""


class TokenIssued(Record, frozen=True):
    digest: str
    account: str
    label: str
    at: str


class TokenRevoked(Record, frozen=True):
    digest: str
    at: str


class SignedOut(Record, frozen=True):
    digest: str
    """The hash of the secret in the cookie, which a copy of the cookie has too."""
    at: str
