"""What hexreplay knows about each title, and where each value comes from."""

from flask import Blueprint, render_template

from hexreplay.errors import NotFoundError
from hexreplay.resources import library
from hexreplay_engine.problems import quoted
from hexreplay_engine.rules.registry import RULEBOOKS

blueprint = Blueprint("titles", __name__, url_prefix="/titles")


@blueprint.get("/<title>")
def show(title: str) -> str:
    if title not in RULEBOOKS:
        raise NotFoundError(f"There is no title {quoted(title)}.")
    data = library().title(title)
    return render_template(
        "title.html",
        title=data,
        others=[library().title(each) for each in RULEBOOKS],
        coverage=RULEBOOKS[title].coverage(data),
    )
