"""The list of games."""

from flask import Blueprint, render_template, request

from hexreplay.resources import library
from hexreplay.web.requests import archive
from hexreplay_engine.rules.registry import RULEBOOKS

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
def index() -> str:
    query = request.args.get("q", "").strip()
    titles = {title: library().title(title) for title in RULEBOOKS}
    return render_template(
        "home.html", games=archive().catalogue.search(query), query=query, titles=titles
    )
