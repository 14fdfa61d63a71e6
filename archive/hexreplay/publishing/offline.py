"""Pages that need no server. They carry the site's own scripts, styles and font within them."""

import base64
import hashlib
import json
import re
from typing import Any

from markupsafe import Markup

from hexreplay.projections.line import InterpretedLine
from hexreplay.publishing.captions import caveats
from hexreplay.render.rasters import data_url, font_data_url
from hexreplay.render.replay.frames import build_frames, encode_json
from hexreplay.render.surface_factory import surface_for
from hexreplay.render.surfaces import Surface
from hexreplay.render.templates import render
from hexreplay.resources import data_folder
from hexreplay.store.notebooks import Notebook

STYLES = ("site", "combat", "player", "article", "teasers", "standalone")
ENTRY = "article.js"
_IMPORT = re.compile(r"""((?:\bfrom|\bimport)\s*\(?\s*["'])\./([\w-]+\.js)""")
_FONT = re.compile(r"\.\./\.\./assets/source-sans-(\w+)\.ttf")


def static_text(name: str) -> str:
    return (data_folder("templates") / "static" / name).read_text(encoding="utf-8")


def _import_map() -> str:
    """Embed the scripts. A module in a ``data:`` URL has no folder, so each gets a bare name."""
    modules, waiting = {}, [ENTRY]
    while waiting:
        if (name := waiting.pop()) not in modules:
            source = static_text(f"js/{name}")
            waiting += [found for _, found in _IMPORT.findall(source)]
            code = _IMPORT.sub(r"\1\2", source).encode()
            modules[name] = data_url(code, "text/javascript")
    return json.dumps({"imports": modules})


def style_sheet() -> str:
    return "\n".join(static_text(f"css/{name}.css") for name in STYLES)


def render_page(template: str, shared_styles: str = "", **context: Any) -> str:
    """Render a page with its scripts, styles and font inside it.

    ``shared_styles`` is the address of a style sheet, for pages that are published together.
    """
    scripts = [Markup(_import_map()), Markup(f'import "{ENTRY}";')]
    digests = (base64.b64encode(hashlib.sha256(each.encode()).digest()) for each in scripts)
    hashes = " ".join(f"'sha256-{each.decode()}'" for each in digests)
    local = "'self' file:" * bool(shared_styles)
    policy = f"default-src 'none'; script-src data: {hashes}; base-uri 'none'; "
    policy += f"style-src 'unsafe-inline' {local}; font-src data: {local}; img-src data: {local}"
    inline = "" if shared_styles else _FONT.sub(lambda m: font_data_url(m[1]), style_sheet())
    icon = data_url(static_text("icon.svg").encode(), "image/svg+xml")
    context |= {"styles": Markup(inline), "shared_styles": shared_styles}
    return str(render(template, policy=policy, scripts=scripts, icon=icon, **context))


def frames_json(
    view: InterpretedLine,
    surface: Surface,
    notebook: Notebook | None,
    first: int,
    last: int,
    comments: bool = True,
) -> Markup:
    """Return the JSON of a range of frames, to go inside a script element."""
    page = build_frames(view, surface, notebook, first, last)
    for frame in () if comments else page["frames"]:
        if frame.pop("comments", None):
            frame.setdefault("title", "No visible change")
    return Markup(encode_json(page).decode())


def replay_page(
    view: InterpretedLine, notebook: Notebook, step: int | None = None, **context: Any
) -> str:
    """Return the page that replays a line up to a step, with its annotations."""
    surface = surface_for(view)
    frames = frames_json(view, surface, notebook, 0, view.checked_step(step))
    context |= {"game": view.summary, "cautions": caveats(view, surface), "frames": frames}
    return render_page("standalone/replay.html", **context)
