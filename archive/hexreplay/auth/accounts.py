"""Accounts, invitations and API tokens. No secret is stored, only its hash."""

import hashlib
import hmac
import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from functools import cache

from werkzeug.security import check_password_hash, generate_password_hash

from hexreplay.errors import NotFoundError, RefusedError
from hexreplay.store import records as stored
from hexreplay.store import streams
from hexreplay.store.encoding import StreamHead
from hexreplay.store.event_log import EventLog
from hexreplay.store.files import DEVICE_NAMES
from hexreplay.store.records import Record
from hexreplay.text import without_addresses
from hexreplay_engine.problems import quoted

STREAM = "accounts"
SHORTEST_PASSWORD, LONGEST_PASSWORD = 10, 200
INVITATION_DAYS = 7
MOST_TOKENS = 20
QUOTA_MEGABYTES = 5000
TOKEN_PREFIX = "hxr_"
ATTEMPTS = 5


@dataclass(frozen=True)
class Account:
    name: str
    password: str = field(repr=False)
    admin: bool = False
    disabled: bool = False
    lockouts: int = 0
    quota: int = QUOTA_MEGABYTES
    """Its share of the disk, in megabytes. An administrator has no limit."""

    @property
    def stamp(self) -> str:
        """Changes with the password, or when it is disabled, which signs it out everywhere."""
        return _digest(f"{self.password} {self.lockouts}")[:24]


@dataclass
class _AccountState:
    head: StreamHead
    accounts: dict[str, Account] = field(default_factory=dict)
    invitations: dict[str, stored.InvitationMade] = field(default_factory=dict)
    tokens: dict[str, stored.TokenIssued] = field(default_factory=dict)
    signed_out: set[str] = field(default_factory=set)

    def apply(self, record: Record) -> None:
        match record:
            case stored.AccountOpened():
                self.accounts[record.name] = Account(record.name, record.password, record.admin)
                self.invitations.pop(record.invitation, None)
            case stored.AccountChanged():
                self._change(record)
            case stored.InvitationMade():
                self.invitations[record.digest] = record
            case stored.TokenIssued():
                self.tokens[record.digest] = record
            case stored.TokenRevoked():
                self.tokens.pop(record.digest, None)
            case stored.SignedOut():
                self.signed_out.add(record.digest)

    def _change(self, record: stored.AccountChanged) -> None:
        was = self.accounts[record.name]
        self.accounts[record.name] = replace(
            was,
            password=record.password or was.password,
            admin=was.admin if record.admin is None else record.admin,
            disabled=was.disabled if record.disabled is None else record.disabled,
            quota=was.quota if record.quota is None else record.quota,
            lockouts=was.lockouts + bool(record.disabled),
        )
        if record.password or record.disabled:
            links = self.invitations.items()
            self.invitations = {code: each for code, each in links if each.account != record.name}


def _digest(secret: str) -> str:
    """Hash a random secret. A password needs a slow hash instead."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _hashed(password: str, name: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD or password.lower() == name:
        raise RefusedError(
            f"Choose a password of {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters, "
            "that is not your name. A few words make a good one."
        )
    return generate_password_hash(password)


@cache
def _dummy_password_hash() -> str:
    return generate_password_hash(secrets.token_hex())


def normalize_account_name(name: str) -> str:
    return name.strip().lower()


class Accounts:
    """An archive's accounts, read from their stream and changed by appending to it."""

    def __init__(self, log: EventLog) -> None:
        self._log = log
        self._known = _AccountState(StreamHead(STREAM))

    @property
    def _state(self) -> _AccountState:
        """The accounts, read again if another process has written since the last look."""
        last = self._log.last(STREAM)
        if last and last.originator_version != self._known.head.version:
            head, records = streams.read(self._log, STREAM)
            state = _AccountState(head)
            for record in records:
                state.apply(record)
            self._known = state
        return self._known

    def _write(self, decide: Callable[[_AccountState], Record]) -> None:
        def write() -> None:
            state = self._state
            self._log.append(streams.encode_records(state.head, [decide(state)]))

        streams.retry_on_conflict(write, ATTEMPTS)

    def exist(self) -> bool:
        return bool(self._known.accounts or self._state.accounts)

    def signature(self, text: str) -> str:
        """Return a digest that only this archive can make, and that a restored backup makes too.

        Its secret is the first account's first record, which holds a random salt.
        """
        secret = b"".join(first.state for first in self._log.stream(STREAM, 1))
        return hmac.new(secret, text.encode(errors="replace"), "sha256").hexdigest()

    def all(self) -> list[Account]:
        return sorted(self._state.accounts.values(), key=lambda account: account.name)

    def named(self, name: str) -> Account:
        """Return an account, or raise ``NotFoundError``."""
        if not (account := self._state.accounts.get(normalize_account_name(name))):
            raise NotFoundError(f"There is no member called {quoted(name)}.")
        return account

    def active(self, name: str) -> Account | None:
        """Return an account, unless there is none or it is disabled."""
        account = self._state.accounts.get(name)
        return None if not account or account.disabled else account

    def sign_in(self, name: str, password: str) -> Account | None:
        """Check a password. It takes as long whether or not there is such an account."""
        account = self.active(normalize_account_name(name))
        known = account.password if account else _dummy_password_hash()
        return account if check_password_hash(known, password[:LONGEST_PASSWORD]) else None

    def sign_out(self, visit: str) -> None:
        self._write(lambda _state: stored.SignedOut(_digest(visit), streams.now()))

    def for_session(self, name: str, stamp: str, visit: str) -> Account | None:
        """Return the account of a sign-in that nothing has ended since."""
        account = None if _digest(visit) in self._state.signed_out else self.active(name)
        return account if account and account.stamp == stamp else None

    def open(
        self, name: str, password: str, admin: bool = False, code: str | None = None
    ) -> Account:
        """Create an account. The first is an administrator's. ``code`` is an invitation's."""
        if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{1,29}", name := normalize_account_name(name)):
            raise RefusedError("A name is 2 to 30 letters, digits, dashes or underscores.")
        hashed = _hashed(password, name)

        def decide(state: _AccountState) -> Record:
            used = "" if code is None else self.invitation(code).digest
            if name in state.accounts or name in DEVICE_NAMES:
                raise RefusedError(f"The name {quoted(name)} is taken. Choose another.")
            return stored.AccountOpened(
                name, hashed, streams.now(), admin or not state.accounts, used
            )

        self._write(decide)
        return self.named(name)

    def set_password(self, name: str, password: str, code: str | None = None) -> Account:
        name = self.named(name).name
        hashed = _hashed(password, name)

        def decide(_state: _AccountState) -> Record:
            used = "" if code is None else self.invitation(code).digest
            return stored.AccountChanged(name, streams.now(), hashed, invitation=used)

        self._write(decide)
        return self.named(name)

    def change(
        self,
        name: str,
        admin: bool | None = None,
        disabled: bool | None = None,
        quota: int | None = None,
    ) -> None:
        record = stored.AccountChanged(
            self.named(name).name, streams.now(), None, admin, disabled, quota=quota
        )
        self._write(lambda _state: record)

    def invite(self, by: str, account: str = "") -> str:
        """Return the code of a link that works once: to join, or to choose an account's new
        password."""
        if not self.exist():
            raise RefusedError("Open the administrator's account first: hexreplay user add NAME")
        code, expires = secrets.token_urlsafe(24), datetime.now(UTC) + timedelta(INVITATION_DAYS)
        whose = account and self.named(account).name
        when = expires.isoformat(timespec="seconds")
        self._write(lambda _state: stored.InvitationMade(_digest(code), when, by, whose))
        return code

    def invitation(self, code: str) -> stored.InvitationMade:
        found = self._state.invitations.get(_digest(code))
        if not found or found.expires < streams.now():
            raise NotFoundError("This link has been used, or has run out. Ask for another.")
        return found

    def tokens(self, name: str) -> list[stored.TokenIssued]:
        return [token for token in self._state.tokens.values() if token.account == name]

    def issue_token(self, name: str, label: str) -> str:
        name, label = self.named(name).name, " ".join(without_addresses(label[:60]).split())
        if len(self.tokens(name)) >= MOST_TOKENS:
            raise RefusedError(f"This is past the limit of {MOST_TOKENS} tokens. Revoke one first.")
        token = TOKEN_PREFIX + secrets.token_urlsafe(32)
        self._write(lambda _state: stored.TokenIssued(_digest(token), name, label, streams.now()))
        return token

    def revoke_token(self, name: str, digest: str) -> None:
        if all(token.digest != digest for token in self.tokens(name)):
            raise NotFoundError("You have no such token.")
        self._write(lambda _state: stored.TokenRevoked(digest, streams.now()))

    def for_token(self, token: str) -> Account | None:
        """Return the active account that an API token belongs to."""
        issued = self._state.tokens.get(_digest(token))
        return self.active(issued.account) if issued else None
