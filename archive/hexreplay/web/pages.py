"""What every page of a game shares."""

from collections import Counter
from typing import Any

from flask import render_template, request, url_for

from hexreplay.auth import sharing
from hexreplay.projections.line import InterpretedLine
from hexreplay.render.surface_factory import linked_surface
from hexreplay.render.surfaces import Surface
from hexreplay.schemas import games
from hexreplay.web.context import archive


def surface_of(view: InterpretedLine) -> Surface:
    """Return the surface that a line is drawn on, with its pictures served by this site."""
    return linked_surface(view, request.script_root, request.args.get("art", ""))


def game_page(template: str, view: InterpretedLine, **context: Any) -> str:
    """Render one of a game's pages. Its ``link(endpoint)`` keeps to the same game and line."""
    branch = None if view.line == view.game.main else view.line

    def link(page: str, **values: Any) -> str:
        endpoint = page if "." in page else f"games.{page}"
        return url_for(endpoint, game=view.game.id, branch=branch, **values)

    findings = games.findings(view, archive().notebook(view.game.id))
    levels = Counter(finding.level for finding in findings if not finding.accepted)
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
