"""What one visitor may see and do with a game, an article or a pack, and the keys of links."""

import re
import unicodedata
from collections.abc import Collection

from hexreplay.archive import Archive
from hexreplay.auth.accounts import Account, Accounts
from hexreplay.auth.quotas import Quota
from hexreplay.errors import ForbiddenError, NotFoundError
from hexreplay.store import articles, games, grants, streams
from hexreplay.store.access import Access, Right
from hexreplay.store.encoding import decode
from hexreplay.store.event_log import EventLog
from hexreplay.store.packs import pack_name
from hexreplay.store.records import Grant
from hexreplay_engine.model.game import Header, LineId
from hexreplay_engine.problems import quoted

KEY_LENGTH = 20
STILL_HIDDEN = (
    "This game has hidden pieces and is not over, so only its replay is open to you. The rest "
    "opens when it has ended, or its owner reveals them."
)


def pack_named_by(header: Header) -> grants.Resource:
    return grants.pack(header.title, pack_name(header))


def link_key(log: EventLog, thing: grants.Resource) -> str:
    """Return the key that an unlisted thing's link must carry, if its address can be guessed."""
    _, kind, name = thing.split(":", 2)
    if kind == "pack" or (kind == "article" and _is_named_for_its_title(log, name)):
        return Accounts(log).signature(thing)[:KEY_LENGTH]
    return ""


def _is_named_for_its_title(log: EventLog, slug: str) -> bool:
    """Whether a slug can be guessed. A member's ends in ten random characters, but an older one may
    end in ten letters of its title."""
    if not (ending := re.search(r"-([a-z2-7]{10})$", slug)):
        return True
    titles = (decode(first)[1].title for first in log.stream(articles.article_stream(slug), 1))
    plain = unicodedata.normalize("NFKD", "".join(titles)).lower()
    return ending[1] in re.sub(r"[^a-z0-9]", "", plain)


class VisitorAccess(Access):
    """One visitor's rights. It lasts for a request or a job, so it remembers its decisions."""

    def __init__(self, whole: Archive, visitor: Account | None, keys: Collection[str] = ()) -> None:
        """``keys`` are those of the links to unlisted things that the visitor has followed."""
        self.whole, self.visitor, self.keys = whole, visitor, keys
        self.account = visitor.name if visitor else ""
        self._grants: dict[grants.Resource, Grant] = {}
        self._hides: dict[str, bool] = {}
        self._hidden_lines: dict[str, frozenset[LineId]] = {}
        self._packs_in_use: set[grants.Resource] = set()

    @property
    def quota(self) -> Quota:
        if not self.visitor:
            raise ForbiddenError("Sign in to change this archive.")
        return Quota(self.whole.folder, self.visitor)

    def grant(self, thing: grants.Resource) -> Grant:
        if thing not in self._grants:
            self._grants[thing] = grants.load(self.whole.log, thing)[1]
        return self._grants[thing]

    def forget_grants(self) -> None:
        self._grants.clear()
        self._hides.clear()

    def _is_granted(self, thing: grants.Resource, right: Right) -> bool:
        """Whether a thing's grant gives the visitor a right. Every check begins here."""
        grant, account = self.grant(thing), self.visitor
        owns = bool(account and (account.admin or account.name == grant.owner))
        edits = owns or bool(account and account.name in grant.editors)
        plays = edits or bool(account and account.name in dict(grant.seats))
        return {
            "share": owns,
            "edit": edits,
            "list": plays or grant.visibility == "public",
            "read": plays or grant.visibility != "private",
        }[right]

    def may(self, thing: grants.Resource, right: Right) -> bool:
        if not self._is_granted(thing, right):
            return False
        _, kind, name = thing.split(":", 2)
        if right == "edit" and kind == "game":
            return not self._is_restricted(name)
        if right in ("edit", "share"):
            return True
        article = articles.load_latest(self.whole.log, name) if kind == "article" else None
        if article and article.content.withdrawn:
            return self.may(thing, "edit")
        return thing in self._packs_in_use or not self.lacks_key(thing)

    def lacks_key(self, thing: grants.Resource) -> bool:
        """Whether the thing is unlisted, and the visitor has its name but not its link."""
        if self.grant(thing).visibility != "unlisted" or self._is_granted(thing, "list"):
            return False
        return link_key(self.whole.log, thing) not in ("", *self.keys)

    def hidden_lines(self, game_id: str) -> frozenset[LineId]:
        if self.may(grants.game(game_id), "edit"):
            return frozenset()
        if game_id not in self._hidden_lines:
            _, history = streams.read(self.whole.log, games.game_stream(game_id))
            self._hidden_lines[game_id] = games.find_hidden_lines(history)
        return self._hidden_lines[game_id]

    def require(self, thing: grants.Resource, right: Right) -> None:
        _, kind, name = thing.split(":", 2)
        if not self.may(thing, "read"):
            raise NotFoundError(f"There is no {kind} {quoted(name)} in this archive.")
        if not self.may(thing, right):
            hidden = right == "edit" and self._is_granted(thing, right)
            who = "its owner" if right == "share" else "its owner and co-editors"
            raise ForbiddenError(
                STILL_HIDDEN if hidden else f"Only {who} can do that with this {kind}."
            )

    def _is_restricted(self, game_id: str) -> bool:
        # Only the owner, who has the logs, sees all. An administrator may be their opponent.
        owner, account = self.grant(grants.game(game_id)).owner, self.visitor
        if account and (account.name == owner or (account.admin and not owner)):
            return False
        if game_id not in self._hides:
            self._hides[game_id] = self.whole.catalogue.hides(game_id)
        return self._hides[game_id]

    def require_whole(self, game_id: str) -> None:
        self.require(grants.game(game_id), "read")
        if self._is_restricted(game_id):
            raise ForbiddenError(STILL_HIDDEN)

    def seat(self, game_id: str) -> str | None:
        if not self._is_restricted(game_id):
            return None
        return dict(self.grant(grants.game(game_id)).seats).get(self.account, "")

    def note_opened(self, header: Header) -> None:
        self._packs_in_use.add(pack_named_by(header))

    def lacks_pack(self, header: Header) -> bool:
        self.note_opened(header)
        pack = self.whole.library.find(header.title, pack_name(header))
        return bool(pack) and not self.may(pack_named_by(header), "read")

    def own_seed(self, seed: str) -> str:
        """A member's copy must not meet another member's, nor give its address away."""
        return Accounts(self.whole.log).signature(f"{seed} {self.account}")


class PublicAccess(VisitorAccess):
    """A stranger's rights in an archive with no accounts, as if everything in it were public."""

    def grant(self, thing: grants.Resource) -> Grant:
        return Grant(visibility="public")
