"""Decides who is asking, narrows the archive to them, and turns away what they may not ask.

A route needs no check of its own. One that names a game, an article or a pack takes the right to
read it; one that writes takes an account, and the right to edit. These sets are the exceptions.
"""

from collections.abc import Mapping
from typing import Any

from flask import Blueprint, abort, g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import Unauthorized

from hexreplay.auth import sharing
from hexreplay.auth.accounts import Account
from hexreplay.auth.authorization import for_visitor
from hexreplay.auth.visitor_access import VisitorAccess, link_key
from hexreplay.store.access import Right
from hexreplay.web.auth import login, rate_limits
from hexreplay.web.context import accounts, archive, site, visitor, wants_json, whole_archive
from hexreplay.web.cross_site import SAFE_METHODS

blueprint = Blueprint("access", __name__)

LARGEST_ANONYMOUS_BODY = 16 * 1024
UNCHECKED = {"static", "assets.font", "assets.plotly", "monitoring.health"}
FOR_ANYONE = {"login.sign_in", "login.sign_out", "login.join"}
FOR_MEMBERS = ("account.", "drafts.", "editor.", "uploads.", "titles.new", "pack_games.")
FOR_OWNERS = ("sharing.",)
# What was there before an edit, and the mail that a game came in, are not published with it.
FOR_EDITORS = (
    *("details.", "logs.", "settings.", "pack_editors.", "titles.sides", "lines.order"),
    *("publishing.bundle", "articles.history", "editor.edit", "inference.show"),
    "inference.read",
)
# These read the game that they name, and write to an article or a pack.
WRITE_ELSEWHERE = {"publishing.add_figure", "publishing.draft", "pack_games.save_position"}
# These store drafts, which are plain files that no store counts.
NEED_QUOTA = ("uploads.", "drafts.")
LINKED_WITH_KEY = {"articles.show", "articles.cover", "packs.show"}
KEYS_KEPT = 50
# These can leave out hidden pieces. Any other route takes the right to see the whole game.
WITH_HIDDEN_PIECES = {
    *("games.replay", "games.frames", "games.overlays", "games.hex_at", "publishing.embed"),
    *("api.position", "home.thumbnail", "publishing.diagram", "publishing.preview"),
}


def _authenticate() -> Account | None:
    if request.authorization and request.authorization.type == "bearer":
        account = accounts().for_token(request.authorization.token or "")
        return account or abort(401, "That token is not known, or has been revoked.")
    return login.session_account()


def is_member() -> bool:
    """Whether the request is from someone who may write, by its headers alone."""
    try:
        return not accounts().exist() or bool(_authenticate())
    except Unauthorized:
        return False


def _link_keys() -> list[str]:
    """Return the keys of the links that the visitor has followed. The cookie keeps the latest."""
    keys: list[str] = session.get("keys", [])
    key, thing = request.args.get("key"), resource_named_by(request.view_args or {})
    if key and thing and key not in keys and key == link_key(whole_archive().log, thing):
        session["keys"] = keys = [*keys, key][-KEYS_KEPT:]
        session.permanent = True
    return keys


@blueprint.app_url_defaults
def _add_key(endpoint: str, values: dict[str, Any]) -> None:
    """Put its key in an unlisted thing's address, so that the address can be passed on."""
    current = g.get("access")
    thing = resource_named_by(values) if endpoint in LINKED_WITH_KEY else None
    if not (thing and current):
        return
    if current.grant(thing).visibility == "unlisted" and not current.lacks_key(thing):
        values["key"] = link_key(current.whole.log, thing) or None


def resource_named_by(named: Mapping[str, Any]) -> sharing.Resource | None:
    """Return the game, article or pack that a route's arguments name."""
    if "game" in named:
        return sharing.game(named["game"])
    if "slug" in named:
        return sharing.article(named["slug"])
    return sharing.pack(named["title"], named["pack"]) if "pack" in named else None


def _right_needed(endpoint: str) -> Right:
    if endpoint.startswith(FOR_OWNERS):
        return "share"
    writes = request.method not in SAFE_METHODS and endpoint not in WRITE_ELSEWHERE
    return "edit" if writes or endpoint.startswith(FOR_EDITORS) else "read"


def _require_sign_in() -> ResponseReturnValue:
    if wants_json() or request.method not in SAFE_METHODS:
        abort(401, "Sign in to do that. A script sends an API token.")
    return redirect(url_for("login.sign_in", next=request.full_path.rstrip("?")))


@blueprint.before_app_request
def authorize_request() -> ResponseReturnValue | None:
    """Give the request its visitor and their archive, or refuse it."""
    if (endpoint := request.endpoint or "") in UNCHECKED:
        return None
    if not accounts().exist():
        g.archive = whole_archive()
        if site().host:
            rate_limits.count_request()
        return None
    g.hosted = True
    g.visitor = _authenticate()
    g.access = guarded = VisitorAccess(whole_archive(), visitor(), _link_keys())
    g.archive = for_visitor(guarded)
    rate_limits.count_request()
    if not visitor():
        request.max_content_length = LARGEST_ANONYMOUS_BODY
    if not endpoint or endpoint in FOR_ANYONE:
        return None
    right = _right_needed(endpoint)
    takes_account = request.method not in SAFE_METHODS or endpoint.startswith(FOR_MEMBERS)
    if not visitor() and (takes_account or right != "read"):
        return _require_sign_in()
    takes_room = endpoint.startswith(NEED_QUOTA) and endpoint != "drafts.discard"
    if takes_room and request.method == "POST":
        guarded.quota.check()
    if thing := resource_named_by(named := request.view_args or {}):
        guarded.require(thing, right)
        if "game" in named and right == "read" and endpoint not in WITH_HIDDEN_PIECES:
            guarded.require_whole(named["game"])
    return None


@blueprint.app_template_global()
def may(right: Right, **named: str) -> bool:
    """Whether the visitor has a right, so that a page can leave out what would be refused."""
    thing = resource_named_by(named)
    return bool(thing and archive().may(thing, right))


@blueprint.app_template_global()
def visibility(**named: str) -> str:
    """Return who can see something, or nothing where there are no accounts."""
    current, thing = archive().access, resource_named_by(named)
    if not (thing and isinstance(current, VisitorAccess)):
        return ""
    return current.grant(thing).visibility


@blueprint.app_context_processor
def _visitor_context() -> dict[str, Any]:
    hosted = g.get("hosted", False)
    return {"hosted": hosted, "visitor": visitor(), "stranger": hosted and not visitor()}
