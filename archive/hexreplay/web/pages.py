"""What every page of a game shares."""

from collections import Counter
from typing import Any

from flask import render_template, request, url_for

from hexreplay import reports
from hexreplay.club import sharing
from hexreplay.drawing.choosing import surface_for
from hexreplay.drawing.raster_cache import VERSION
from hexreplay.drawing.surfaces import Surface
from hexreplay.viewing.views import GameView
from hexreplay.web.requests import archive


def surface_of(view: GameView) -> Surface:
    def picture_url(name: str) -> str:
        if view.typed:
            return url_for("packs.picture", file=name)
        kind, _, name = name.partition("/")
        return url_for("assets.picture", module=view.module_id, kind=kind, name=name, v=VERSION)

    return surface_for(view, picture_url, request.args.get("art", ""))


def game_page(template: str, view: GameView, **context: Any) -> str:
    branch = None if view.line == view.game.main else view.line

    def link(page: str, **values: Any) -> str:
        return url_for(
            page if "." in page else f"games.{page}", game=view.game.id, branch=branch, **values
        )

    findings = [] if view.provisional else reports.findings(view, archive().notebook(view.game.id))
    levels = Counter(finding["level"] for finding in findings if not finding["accepted"])
    return render_template(
        f"game/{template}.html",
        view=view,
        link=link,
        edits=archive().may(sharing.game(view.game.id), "edit"),
        levels=levels,
        withdrawn=archive().catalogue.is_withdrawn(view.game.id),
        findings=findings,
        surface=surface_of(view),
        **context,
    )
