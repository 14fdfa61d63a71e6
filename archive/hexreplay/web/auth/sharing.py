"""The page on which an owner says who may see and edit a game, an article or a pack."""

from typing import Any

import msgspec
from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from hexreplay.auth.sharing import Sharing, SharingChange
from hexreplay.errors import NotFoundError, RefusedError
from hexreplay.schemas.archive import Access
from hexreplay.web.auth import login
from hexreplay.web.auth.access import resource_named_by
from hexreplay.web.context import accounts, archive, body, whole_archive, whole_number
from hexreplay.web.openapi import operation
from hexreplay.web.responses import see_other

blueprint = Blueprint("sharing", __name__)
blueprint.before_request(login.require_accounts)
_PAGES = {"game": "games.replay", "article": "articles.show", "pack": "packs.show"}


def _sharing(named: dict[str, str]) -> Sharing:
    thing = resource_named_by(named)
    assert thing
    return Sharing(whole_archive(), thing)


def _name_of(game: str) -> str:
    """Return a game's name, or nothing if the visitor may not read it."""
    try:
        return archive().catalogue.entry(game).summary.name
    except NotFoundError:
        return ""


def _submitted() -> SharingChange:
    given = ((name, part) for name, part in request.form.items() if name.startswith("part-"))
    parts = {name.removeprefix("part-"): part for name, part in given}
    fields = {
        "visibility": request.form.get("visibility"),
        "owner": request.form.get("owner") or None,
        "editors": [name for name, part in parts.items() if part == "editor"],
        "seats": {name: part[5:] for name, part in parts.items() if part.startswith("seat:")},
        "revision": whole_number("revision"),
        "keep_owner": request.form.get("former-owner") != "none",
    }
    try:
        return msgspec.convert(fields, SharingChange)
    except msgspec.ValidationError as error:
        raise RefusedError("Choose private, unlisted or public.") from error


@blueprint.get("/games/<game>/access")
@blueprint.get("/articles/<slug>/access")
@blueprint.get("/titles/<title>/edit/access", defaults={"pack": ""})
@blueprint.get("/titles/<title>/packs/<pack>/access")
def show(**named: str) -> str:
    sharing = _sharing(named)
    return render_template(
        "club/access.html",
        sharing=sharing,
        named=named,
        state=sharing.as_json(),
        private_games={game: _name_of(game) for game in sharing.private_games()},
        members=[each for each in accounts().all() if not each.disabled or sharing.has(each.name)],
        address=url_for(_PAGES[sharing.kind], **named, _external=True),
    )


@blueprint.post("/games/<game>/access")
@blueprint.post("/articles/<slug>/access")
@blueprint.post("/titles/<title>/edit/access", defaults={"pack": ""})
@blueprint.post("/titles/<title>/packs/<pack>/access")
def save(**named: Any) -> ResponseReturnValue:
    sharing, account = _sharing(named), archive().account
    sharing.change(_submitted(), account)
    g.access.forget_grants()
    if sharing.grant.owner != account and not accounts().named(account).admin:
        page = url_for(_PAGES[sharing.kind], **named) if sharing.has(account) else None
        return redirect(page or url_for("home.index"), 303)
    return see_other(".show", **named, saved=1)


@blueprint.get("/api/v1/games/<game>/access")
@blueprint.get("/api/v1/articles/<slug>/access")
@operation()
def read(**named: str) -> Access:
    """Get who can see and edit it."""
    return _sharing(named).as_json()


@blueprint.put("/api/v1/games/<game>/access")
@blueprint.put("/api/v1/articles/<slug>/access")
@operation(takes=SharingChange)
def change(**named: str) -> Access:
    """Change who can see and edit it."""
    sharing = _sharing(named)
    sharing.change(body(SharingChange), archive().account)
    return sharing.as_json()
