"""What the pages of a pack share."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from flask import Blueprint, Response, render_template, url_for

from hexreplay.store.packs import StoredPack
from hexreplay.web.context import archive
from hexreplay.web.responses import see_other

_View = TypeVar("_View", bound=Callable[..., Any])


def pack_route(blueprint: Blueprint, path: str, method: str = "GET") -> Callable[[_View], _View]:
    """Route a view both under a pack, and under a custom title, whose pack has no name.

    The view is given the stored pack.
    """

    def register(view: _View) -> _View:
        @wraps(view)
        def found(title: str, pack: str, **others: str) -> Any:
            return view(pack=archive().library.stored(title, pack), **others)

        own = f"/titles/<title>/edit{path}"
        blueprint.add_url_rule(own, None, found, methods=[method], defaults={"pack": ""})
        blueprint.add_url_rule(f"/titles/<title>/packs/<pack>{path}", None, found, methods=[method])
        return view

    return register


def pack_url(page: str, pack: StoredPack, **more: Any) -> str:
    return url_for(page, title=pack.title, pack=pack.name, **more)


def see_pack(page: str, pack: StoredPack, **more: Any) -> Response:
    return see_other(page, title=pack.title, pack=pack.name, **more)


def pack_page(template: str, pack: StoredPack, **context: Any) -> str:
    """Render one of a pack's pages. Its ``here(endpoint)`` links to another of them."""
    return render_template(
        f"packs/{template}.html",
        pack=pack,
        title=archive().library.title_with(pack),
        here=lambda page, **more: pack_url(page, pack, **more),
        **context,
    )
