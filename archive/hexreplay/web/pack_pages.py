"""What the pages of a pack share."""

from collections.abc import Callable
from typing import Any, TypeVar

from flask import Blueprint, render_template, request, url_for

from hexreplay.errors import RefusedError
from hexreplay.packs import values
from hexreplay.store.packs import StoredPack
from hexreplay.web.requests import archive
from hexreplay_engine.problems import UnreadableError

_View = TypeVar("_View", bound=Callable[..., Any])


def pack_route(blueprint: Blueprint, path: str, method: str = "GET") -> Callable[[_View], _View]:
    """A title of one's own is edited on the same pages, as its pack with no name."""

    def register(view: _View) -> _View:
        own = f"/titles/<title>/edit{path}"
        blueprint.add_url_rule(own, None, view, methods=[method], defaults={"pack": ""})
        blueprint.add_url_rule(f"/titles/<title>/packs/<pack>{path}", None, view, methods=[method])
        return view

    return register


def pack_url(page: str, pack: StoredPack, **more: Any) -> str:
    return url_for(page, title=pack.title, pack=pack.name, **more)


def pack_page(template: str, pack: StoredPack, **context: Any) -> str:
    return render_template(
        f"packs/{template}.html",
        pack=pack,
        title=archive().library.title(pack.title, pack.name),
        here=lambda page, **more: pack_url(page, pack, **more),
        **context,
    )


def form_number(name: str, least: int = 0, most: int = 999_999) -> int:
    try:
        return values.whole(request.form.get(name, "").strip(), least, most)
    except UnreadableError as error:
        raise RefusedError(f"{name.capitalize()}: {error}") from error
