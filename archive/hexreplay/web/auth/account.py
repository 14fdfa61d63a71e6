"""A member's own page: their password and API tokens, and an administrator's invitations."""

from flask import Blueprint, Response, abort, g, render_template, request, session, url_for

from hexreplay.auth.accounts import INVITATION_DAYS, SHORTEST_PASSWORD
from hexreplay.errors import ForbiddenError, RefusedError
from hexreplay.web.auth import login, rate_limits
from hexreplay.web.context import accounts, archive
from hexreplay.web.errors import refused_on
from hexreplay.web.responses import see_other
from hexreplay_engine.limits import MEGABYTE

blueprint = Blueprint("account", __name__, url_prefix="/account")
blueprint.before_request(login.require_accounts)


@blueprint.before_request
def _refuse_tokens() -> None:
    """Refuse API tokens, or one that leaked could make others, and outlive its revoking."""
    if login.session_account() != g.visitor:
        abort(403, "A token cannot change an account. Sign in with your password.")


def _redirect_with(**news: str) -> Response:
    """Tell the news once, on a page that can be reloaded without doing the thing again."""
    session["done"] = news
    return see_other(".show")


@blueprint.get("")
def show() -> str:
    return render_template(
        "club/account.html",
        tokens=accounts().tokens(archive().account),
        members=accounts().all() if g.visitor.admin else [],
        shortest=SHORTEST_PASSWORD,
        days=INVITATION_DAYS,
        megabytes=-(-g.access.quota.used // MEGABYTE),
        **session.pop("done", {}),
    )


@blueprint.post("/password")
@refused_on(show)
def change_password() -> Response:
    rate_limits.count_password_attempt(name := archive().account)
    if not accounts().sign_in(name, request.form.get("old", "")):
        raise RefusedError("That is not your present password.")
    rate_limits.clear_password_attempts(name)
    login.start_session(accounts().set_password(name, login.new_password()))
    return _redirect_with(news="Your password is changed, and you are signed out everywhere else.")


@blueprint.post("/tokens")
@refused_on(show)
def issue_token() -> Response:
    token = accounts().issue_token(archive().account, request.form.get("label", ""))
    return _redirect_with(secret=token, news="Copy your new token now. It is not shown again.")


@blueprint.post("/tokens/revoke")
def revoke_token() -> Response:
    accounts().revoke_token(archive().account, request.form.get("token", ""))
    return _redirect_with(news="That token no longer works.")


@blueprint.post("/invitations")
def invite() -> Response:
    if not g.visitor.admin:
        raise ForbiddenError("Only an administrator can invite.")
    whose = request.form.get("account", "")
    link = url_for("login.join", code=accounts().invite(archive().account, whose), _external=True)
    to = f"{whose}, to choose a new password" if whose else "the new member"
    return _redirect_with(secret=link, news=f"Send this link to {to}. It works once.")
