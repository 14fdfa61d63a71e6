"""Says who owns a game, an article or a pack, who edits it, and who else may see it."""

import re

from msgspec import Struct

from hexreplay.archive import Archive
from hexreplay.auth.accounts import Accounts
from hexreplay.auth.visitor_access import link_key
from hexreplay.errors import ConflictError, NotFoundError, RefusedError
from hexreplay.schemas.archive import Access
from hexreplay.store import articles, grants
from hexreplay.store.games import game_stream
from hexreplay.store.grants import Resource as Resource
from hexreplay.store.grants import article as article
from hexreplay.store.grants import game as game
from hexreplay.store.grants import pack as pack
from hexreplay.store.records import Grant, Visibility
from hexreplay_engine.problems import quoted, unknown_word


class SharingChange(Struct, forbid_unknown_fields=True):
    """A request to change who may see or edit something. What is left out stays as it is."""

    visibility: Visibility | None = None
    owner: str | None = None
    editors: list[str] | None = None
    seats: dict[str, str] | None = None
    revision: int | None = None
    """The one that the change was made over. If it is no longer the latest, nothing is changed."""
    keep_owner: bool = True
    """Whether an owner who is replaced stays on as a co-editor."""
    key: str | None = None
    private_games: list[str] | None = None
    """These two cannot be changed. They are taken so that what was read can be sent back."""


class Sharing:
    """Shows and changes the grant of one game, article or pack."""

    def __init__(self, whole: Archive, thing: Resource) -> None:
        """It checks nobody's right to ask: the site does that first, and a command needs none."""
        self._whole, self._thing = whole, thing
        _, self.kind, name = thing.split(":", 2)
        self.viewers: list[str] = []
        self.hides = False
        if self.kind == "game":
            view = whole.view(name)
            self.name, self.viewers, self.hides = view.summary.name, view.viewers, view.hides
        elif self.kind == "article":
            if not (latest := articles.load_latest(whole.log, name)):
                raise NotFoundError(f"There is no article {quoted(name)} in this archive.")
            self.name, self._text = latest.content.title, latest.content.text
        else:
            stored = whole.library.stored(*name.split("/", 1))
            self.name = stored.name or whole.library.title(stored.title).name
        self._head, self.grant = grants.load(whole.log, thing)

    def has(self, account: str) -> bool:
        """Whether an account is its owner, a co-editor or a player."""
        return account in (self.grant.owner, *self.grant.editors, *dict(self.grant.seats))

    @property
    def key(self) -> str:
        """What its link must carry, if it is unlisted and its address could be guessed."""
        unlisted = self.grant.visibility == "unlisted"
        return link_key(self._whole.log, self._thing) if unlisted else ""

    def private_games(self) -> list[str]:
        """Return the private games that an article draws on, which its readers cannot see."""
        if self.kind != "article":
            return []
        return [
            word
            for word in dict.fromkeys(re.findall(r"\b[a-z2-7]{10}\b", self._text))
            if self._whole.log.last(game_stream(word))
            and grants.load(self._whole.log, game(word))[1].visibility == "private"
        ]

    def as_json(self) -> Access:
        grant = self.grant
        return Access(
            visibility=grant.visibility,
            owner=grant.owner or None,
            editors=list(grant.editors),
            seats=dict(grant.seats),
            revision=self._head.version,
            key=self.key or None,
            private_games=self.private_games(),
        )

    def change(self, change: SharingChange, by: str) -> None:
        if change.revision not in (None, self._head.version):
            raise ConflictError("Someone else has changed this since you opened it. Look again.")
        accounts, was = Accounts(self._whole.log), self.grant

        def member(name: str) -> str:
            try:
                return accounts.named(name).name
            except NotFoundError as error:
                raise RefusedError(str(error)) from error

        owner = member(change.owner) if change.owner else was.owner
        editors = was.editors if change.editors is None else map(member, change.editors)
        seats = dict(was.seats) if change.seats is None else change.seats
        for side in (change.seats or {}).values():
            if side not in self.viewers:
                problem = unknown_word("a side with hidden pieces", side, self.viewers)
                raise RefusedError(str(problem))
        if change.keep_owner and was.owner:
            editors = (*editors, was.owner)
        grant = Grant(
            owner,
            tuple(sorted(set(editors) - {owner})),
            change.visibility or was.visibility,
            tuple(sorted((member(name), side) for name, side in seats.items())),
        )
        if grant != was:
            self._whole.log.append(grants.grant_events(self._head, grant, by))
            self._head, self.grant = grants.load(self._whole.log, self._thing)
