"""Decides who is asking, narrows the archive to them, and turns away what they may not ask.

A route needs no check of its own. One that names a game, an article or a pack takes the right to
read it; one that writes takes an account, and the right to edit. These sets are the exceptions.
"""

from collections.abc import Mapping
from typing import Any

from flask import Blueprint, abort, g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import Unauthorized

from hexreplay.auth import link_keys, sharing
from hexreplay.auth.accounts import Account
from hexreplay.auth.authorization import for_visitor
from hexreplay.auth.visitor_access import VisitorAccess
from hexreplay.store.access import Right
from hexreplay.web.auth import login, rate_limits
from hexreplay.web.cross_site import READING, accounts, site
from hexreplay.web.requests import archive, visitor, wants_json, whole_archive

blueprint = Blueprint("access", __name__)

STRANGERS_FORM = 16 * 1024
NOT_OF_THE_ARCHIVE = {"static", "assets.font", "assets.plotly", "operations.health"}
FOR_STRANGERS = {"login.sign_in", "login.sign_out", "login.join"}
FOR_MEMBERS = ("account.", "drafts.", "editor.", "uploads.", "titles.new", "pack_games.")
FOR_OWNERS = ("grants.",)
# What was there before an edit, and the mail that a game came in, are not published with it.
FOR_EDITORS = (
    *("sources.", "details.", "logs.", "settings.", "pack_editors.", "titles.sides", "lines.order"),
    *("publishing.bundle", "articles.history", "editor.edit"),
)
WRITE_ELSEWHERE = {"publishing.add_figure", "publishing.draft", "pack_games.save_position"}
# These store drafts, which are plain files that no store counts.
TAKE_ROOM = ("uploads.", "drafts.")
CARRY_A_KEY = {"articles.show", "articles.cover", "packs.show"}
KEYS_KEPT = 50
WITH_HIDDEN_PIECES = {
    *("games.replay", "games.frames", "games.overlays", "games.hex_at"),
    *(
        "embed.show",
        "api.position",
        "listing.thumbnail",
        "publishing.diagram",
        "publishing.preview",
    ),
}


def _identified() -> Account | None:
    if request.authorization and request.authorization.type == "bearer":
        account = accounts().bearing(request.authorization.token or "")
        return account or abort(401, "That token is not known, or has been revoked.")
    return login.remembered()


def is_member() -> bool:
    """Whether the request is from someone who may write, by its headers alone."""
    try:
        return not accounts().exist() or bool(_identified())
    except Unauthorized:
        return False


def _keys() -> list[str]:
    """The keys of the links that the visitor has followed. The cookie keeps the latest."""
    keys: list[str] = session.get("keys", [])
    key, thing = request.args.get("key"), thing_in(request.view_args or {})
    if key and thing and key not in keys and key == link_keys.key_of(whole_archive().log, thing):
        session["keys"] = keys = [*keys, key][-KEYS_KEPT:]
        session.permanent = True
    return keys


@blueprint.app_url_defaults
def _add_key(endpoint: str, values: dict[str, Any]) -> None:
    """So that the address of an unlisted thing's own page can be passed on as it stands."""
    current = g.get("access")
    thing = thing_in(values) if endpoint in CARRY_A_KEY else None
    if not (thing and current):
        return
    if current.grant(thing).visibility == "unlisted" and not current.lacks_key(thing):
        values["key"] = link_keys.key_of(current.whole.log, thing) or None


def thing_in(named: Mapping[str, Any]) -> sharing.Thing | None:
    if "game" in named:
        return sharing.game(named["game"])
    if "slug" in named:
        return sharing.article(named["slug"])
    return sharing.pack(named["title"], named["pack"]) if "pack" in named else None


def _right_needed(endpoint: str) -> Right:
    if endpoint.startswith(FOR_OWNERS):
        return "share"
    writes = request.method not in READING and endpoint not in WRITE_ELSEWHERE
    return "edit" if writes or endpoint.startswith(FOR_EDITORS) else "read"


def _to_the_door() -> ResponseReturnValue:
    if wants_json() or request.method not in READING:
        abort(401, "Sign in to do that. A script sends an API token.")
    return redirect(url_for("login.sign_in", next=request.full_path.rstrip("?")))


@blueprint.before_app_request
def admit() -> ResponseReturnValue | None:
    if (endpoint := request.endpoint or "") in NOT_OF_THE_ARCHIVE:
        return None
    if not accounts().exist():
        g.archive = whole_archive()
        if site().host:
            rate_limits.count_request()
        return None
    g.hosted = True
    g.visitor = _identified()
    g.access = guarded = VisitorAccess(whole_archive(), visitor(), _keys())
    g.archive = for_visitor(guarded)
    rate_limits.count_request()
    if not visitor():
        request.max_content_length = STRANGERS_FORM
    if not endpoint or endpoint in FOR_STRANGERS:
        return None
    right = _right_needed(endpoint)
    takes_account = request.method not in READING or endpoint.startswith(FOR_MEMBERS)
    if not visitor() and (takes_account or right != "read"):
        return _to_the_door()
    if request.method == "POST" and endpoint.startswith(TAKE_ROOM) and endpoint != "drafts.discard":
        guarded.quota.check()
    if thing := thing_in(named := request.view_args or {}):
        guarded.require(thing, right)
        if "game" in named and right == "read" and endpoint not in WITH_HIDDEN_PIECES:
            guarded.require_whole(named["game"])
    return None


@blueprint.app_template_global()
def may(right: Right, **named: str) -> bool:
    """For leaving out of a page what would only be refused."""
    thing = thing_in(named)
    return bool(thing and archive().may(thing, right))


@blueprint.app_template_global()
def visibility(**named: str) -> str:
    """Empty where there are no accounts, and so nothing to choose."""
    current, thing = archive().access, thing_in(named)
    if not (thing and isinstance(current, VisitorAccess)):
        return ""
    return current.grant(thing).visibility


@blueprint.app_context_processor
def _who() -> dict[str, Any]:
    hosted = g.get("hosted", False)
    return {"hosted": hosted, "visitor": visitor(), "stranger": hosted and not visitor()}
