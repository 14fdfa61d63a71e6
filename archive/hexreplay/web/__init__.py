"""The site. Each view parses its request, calls the archive, and renders."""

from datetime import timedelta

from flask import Flask

from hexreplay.archive import Archive
from hexreplay.auth.accounts import Accounts
from hexreplay.errors import RefusedError
from hexreplay.jobs.queue import JobQueue
from hexreplay.resources import data_folder
from hexreplay.web import (
    analysis,
    api,
    articles,
    assets,
    cross_site,
    details,
    drafts,
    editor,
    errors,
    games,
    home,
    hosting,
    inference,
    jobs,
    lines,
    logs,
    manual,
    monitoring,
    notes,
    openapi,
    pack_editors,
    pack_games,
    packs,
    publishing,
    settings,
    statistics,
    titles,
    units,
    uploads,
)
from hexreplay.web.auth import access, account, login, rate_limits, sharing
from hexreplay_engine import limits
from hexreplay_engine.problems import counted

SESSION_LIFETIME = timedelta(days=30)
# In the order in which they see a request.
_BLUEPRINT_MODULES = (
    *(monitoring, cross_site, access, errors, assets, api, openapi),
    *(login, account, sharing, jobs),
    *(home, manual, statistics),
    *(uploads, drafts),
    *(games, units, analysis, notes, lines, details, logs, settings, inference),
    *(publishing, articles, editor),
    *(titles, packs, pack_editors, pack_games),
)


def create_app(archive: Archive, site: hosting.Site | None = None) -> Flask:
    """Build the site of an archive. ``site`` is its public address, if it is behind a proxy."""
    site = site or hosting.Site()
    templates = data_folder("templates")
    app = Flask(__name__, template_folder=templates, static_folder=templates / "static")
    app.config.update(
        MAX_CONTENT_LENGTH=limits.UPLOAD.most,
        MAX_FORM_MEMORY_SIZE=limits.TEXT_FILE.most,
        MAX_FORM_PARTS=errors.MOST_FILES + 10,
        SECRET_KEY=hosting.secret_key(archive.folder),
        PERMANENT_SESSION_LIFETIME=SESSION_LIFETIME,
        SESSION_REFRESH_EACH_REQUEST=False,
        SESSION_COOKIE_NAME="hexreplay",
        SESSION_COOKIE_PATH=site.prefix or "/",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=site.scheme == "https",
    )
    app.extensions.update(
        archive=archive,
        site=site,
        accounts=Accounts(archive.log),
        job_queue=JobQueue(archive.folder),
        limiter=rate_limits.new_limiter(),
    )
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.add_template_filter(counted)
    for module in _BLUEPRINT_MODULES:
        app.register_blueprint(module.blueprint)
    if site.host:
        _put_behind_proxy(app, site)
    return app


def _put_behind_proxy(app: Flask, site: hosting.Site) -> None:
    taken = {rule.rule.split("/")[1] for rule in app.url_map.iter_rules()}
    if site.prefix and site.prefix.split("/")[1] in taken:
        raise RefusedError(f"The site has a page at {site.prefix} itself. Choose another path.")
    app.wsgi_app = hosting.behind_proxy(app.wsgi_app, site)  # type: ignore[method-assign,assignment]
