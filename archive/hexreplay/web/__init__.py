"""The site. Each view parses its request, calls the archive, and renders."""

from itertools import groupby
from operator import attrgetter

from flask import Flask

from hexreplay.archive import Archive
from hexreplay.resources import folder
from hexreplay.web import (
    analysis,
    api,
    articles,
    assets,
    compare,
    details,
    drafts,
    editor,
    embed,
    errors,
    games,
    guards,
    home,
    lines,
    listing,
    luck,
    notes,
    pack_editors,
    pack_games,
    packs,
    players,
    scenarios,
    score,
    settings,
    sharing,
    sources,
    titles,
    units,
    uploads,
)
from hexreplay_engine import limits
from hexreplay_engine.problems import counted

LARGEST_UPLOAD = limits.MODULE.most + limits.VASSAL_LOG.most
AREAS = (
    *(guards, errors, assets, api),
    *(home, listing, players, scenarios, compare),
    *(uploads, drafts, sources),
    *(games, units, score, luck, analysis, notes, lines, details, settings),
    *(sharing, embed, articles, editor),
    *(titles, packs, pack_editors, pack_games),
)


def create_app(archive: Archive) -> Flask:
    templates = folder("templates")
    app = Flask(__name__, template_folder=templates, static_folder=templates / "static")
    app.config.update(MAX_CONTENT_LENGTH=LARGEST_UPLOAD, MAX_FORM_MEMORY_SIZE=limits.TEXT_FILE.most)
    app.extensions["archive"] = archive
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.add_template_filter(counted)
    # Jinja's own groupby sorts, and a turn tracker can be turned back.
    app.add_template_filter(lambda moments: groupby(moments, attrgetter("turn")), "in_runs")
    for area in AREAS:
        app.register_blueprint(area.blueprint)
    return app
