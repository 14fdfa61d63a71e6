"""Signing in and out, and joining by invitation."""

import re
import secrets

from flask import (
    Blueprint,
    Response,
    abort,
    g,
    redirect,
    render_template,
    request,
    session,
    url_for,
)
from flask.typing import ResponseReturnValue

from hexreplay.auth.accounts import SHORTEST_PASSWORD, Account, normalize_account_name
from hexreplay.errors import BusyError, RefusedError
from hexreplay.web.auth import rate_limits
from hexreplay.web.context import accounts
from hexreplay.web.responses import see_other

blueprint = Blueprint("login", __name__)


@blueprint.before_request
def require_accounts() -> None:
    """Answer 404 in an archive that has no accounts."""
    if not g.get("hosted"):
        abort(404)


def session_account() -> Account | None:
    """Return the account of the session's cookie, if it still holds."""
    if "visit" not in session:
        return None
    return accounts().for_session(session["name"], session["stamp"], session["visit"])


def start_session(account: Account) -> None:
    keys = session.get("keys", [])  # A link that was followed before signing in still holds.
    session.clear()
    visit = secrets.token_urlsafe(16)
    session.update(keys=keys, name=account.name, stamp=account.stamp, visit=visit)
    session.permanent = True


def new_password() -> str:
    """Read a password that the form asks for twice."""
    if request.form.get("password") != request.form.get("again"):
        raise RefusedError("The two passwords differ. Type the same one twice.")
    return request.form.get("password", "")


def _sign_in_and_return(account: Account) -> ResponseReturnValue:
    start_session(account)
    wanted = request.args.get("next", "")
    is_here = wanted.isprintable() and re.fullmatch(r"/(?![/\\]).*", wanted)
    return redirect(request.script_root + wanted if is_here else url_for("home.index"), 303)


@blueprint.route("/login", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("club/sign-in.html")
    name = normalize_account_name(request.form.get("name", ""))
    try:
        rate_limits.count_password_attempt(name)
    except BusyError as error:
        return render_template("club/sign-in.html", error=error), 429, {"Retry-After": "900"}
    if not (account := accounts().sign_in(name, request.form.get("password", ""))):
        wrong = "That name and password do not go together."
        return render_template("club/sign-in.html", error=wrong), 422
    rate_limits.clear_password_attempts(name)
    return _sign_in_and_return(account)


@blueprint.post("/logout")
def sign_out() -> Response:
    if session_account():
        accounts().sign_out(session["visit"])
    session.clear()
    return see_other("home.index")


@blueprint.route("/join/<code>", methods=["GET", "POST"])
def join(code: str) -> ResponseReturnValue:
    invitation = accounts().invitation(code)
    context = {"invitation": invitation, "shortest": SHORTEST_PASSWORD}
    if request.method != "POST":
        return render_template("club/join.html", **context)
    try:
        if invitation.account:
            account = accounts().set_password(invitation.account, new_password(), code)
        else:
            account = accounts().open(request.form.get("name", ""), new_password(), code=code)
    except RefusedError as error:
        return render_template("club/join.html", error=error, **context), 422
    return _sign_in_and_return(account)
