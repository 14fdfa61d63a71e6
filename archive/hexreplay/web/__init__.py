"""The site. Each view parses its request, calls the archive, and renders."""

from itertools import groupby
from operator import attrgetter

from flask import Flask

from hexreplay.archive import Archive
from hexreplay.resources import folder
from hexreplay.web import api, assets, errors, games, guards, home, settings, titles, uploads
from hexreplay_engine import limits
from hexreplay_engine.problems import counted

LARGEST_UPLOAD = limits.MODULE.most + limits.VASSAL_LOG.most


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
    for area in (guards, errors, home, uploads, games, settings, titles, assets, api):
        app.register_blueprint(area.blueprint)
    return app
