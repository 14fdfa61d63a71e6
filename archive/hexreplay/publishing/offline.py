"""Pages that need no server. They carry the site's own scripts, styles and font within them."""

import base64
import hashlib
import json
import re
from typing import Any

from markupsafe import Markup

from hexreplay.projections.line import InterpretedLine
from hexreplay.publishing.captions import caveats
from hexreplay.render.rasters import font_data_url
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


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _import_map() -> str:
    """Embed the scripts. A module in a ``data:`` URL has no folder, so each gets a bare name."""
    modules, waiting = {}, [ENTRY]
    while waiting:
        if (name := waiting.pop()) not in modules:
            source = static_text(f"js/{name}")
            waiting += [found for _, found in _IMPORT.findall(source)]
            code = _IMPORT.sub(r"\1\2", source).encode()
            modules[name] = f"data:text/javascript;base64,{_base64(code)}"
    return json.dumps({"imports": modules})


def style_sheet() -> str:
    return "\n".join(static_text(f"css/{name}.css") for name in STYLES)


def render_page(template: str, shared_styles: str = "", **context: Any) -> str:
    """Render a page with its scripts, styles and font inside it.

    ``shared_styles`` is the address of a style sheet, for pages that are published together.
    """
    scripts = (_import_map(), f'import "{ENTRY}";')
    hashes = " ".join(f"'sha256-{_base64(hashlib.sha256(s.encode()).digest())}'" for s in scripts)
    local = "'self' file:" * bool(shared_styles)
    inline = "" if shared_styles else _FONT.sub(lambda m: font_data_url(m[1]), style_sheet())
    return str(
        render(
            template,
            policy=f"default-src 'none'; script-src data: {hashes}; base-uri 'none'; "
            f"style-src 'unsafe-inline' {local}; font-src data: {local}; img-src data: {local}",
            scripts=[Markup(each) for each in scripts],
            icon=f"data:image/svg+xml;base64,{_base64(static_text('icon.svg').encode())}",
            styles=Markup(inline),
            shared_styles=shared_styles,
            **context,
        )
    )


def frames_json(
    view: InterpretedLine, surface: Surface, notebook: Notebook | None, first: int, last: int
) -> Markup:
    """Return the JSON of a range of frames, to go inside a script element."""
    return Markup(
        encode_json(build_frames(view, surface, notebook, first=first, last=last)).decode()
    )


def replay_page(
    view: InterpretedLine, notebook: Notebook, step: int | None = None, **context: Any
) -> str:
    """Return the page that replays a line up to a step, with its annotations."""
    view.board(step)  # Refuses a step that the game does not have.
    surface, last = surface_for(view), view.last if step is None else step
    return render_page(
        "standalone/replay.html",
        game=view.summary,
        cautions=caveats(view, surface),
        frames=frames_json(view, surface, notebook, 0, last),
        **context,
    )
