"""The site. Each view parses its request, calls the archive, and renders."""

from importlib import import_module
from itertools import groupby
from operator import attrgetter
from pkgutil import iter_modules

from flask import Flask

from hexreplay.archive import Archive
from hexreplay.resources import folder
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
    for found in iter_modules(__path__, f"{__name__}."):
        if blueprint := getattr(import_module(found.name), "blueprint", None):
            app.register_blueprint(blueprint)
    app.jinja_env.globals["endpoints"] = app.view_functions
    return app
