"""Makes a module's SVG picture stand alone: whatever it takes from the module's other files is
copied into it, and whatever it names outside the module is removed."""

import base64
import posixpath
import re
from collections.abc import Callable
from copy import deepcopy
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from hexreplay.render.rasters import data_url
from hexreplay.vassal.module import Module
from hexreplay.vassal.pictures import SVG, Picture
from hexreplay_engine import limits

MOST_COPIED = 20_000
"""Elements, into one picture."""
DEEPEST = 3
"""SVG pictures, one inside another."""
_NAMESPACE = "{http://www.w3.org/2000/svg}"
_HREFS = ("href", "{http://www.w3.org/1999/xlink}href")
_URL = re.compile(r"""url\(\s*["']?([^"')]*)["']?\s*\)""")
_BITMAP = re.compile(r"data:image/(?:png|jpe?g|gif|webp)[;,]")
_Element = etree._Element


class InlinedSvg(NamedTuple):
    svg: str
    whole: bool
    """False if something that it names in the module is not there."""


def _parsed(data: bytes) -> _Element | None:
    # Drawing programs declare entities of their own. None is ever read from another file.
    parser = etree.XMLParser(
        resolve_entities="internal", no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError:
        return None


class SvgInliner:
    def __init__(self, module: Module, rasterise: Callable[[str], bytes | None]) -> None:
        """``rasterise`` is for an SVG inside another, whose text resvg would leave out."""
        self._module = module
        self.rasterise = rasterise
        self._symbols: dict[str, tuple[dict[str, _Element], str]] = {}

    def data(self, picture: Picture) -> bytes:
        fits = self._module.pictures.size(picture) <= 5 * limits.TEXT_FILE.most
        return self._module.picture_data(picture) if fits else b""

    def find(self, beside: str, reference: str) -> Picture | None:
        """Return the picture that a relative reference in another picture names."""
        path = posixpath.join(posixpath.dirname(beside), unquote(reference))
        return self._module.picture(posixpath.normpath(f"images/{path}").removeprefix("images/"))

    def symbols(self, picture: Picture) -> tuple[dict[str, _Element], str]:
        """Return a file's elements by id, and its styles. Thousands of counters may share one."""
        if picture.name not in self._symbols:
            root = _parsed(self.data(picture))
            elements = [] if root is None else list(root.iter(etree.Element))
            styles = "".join(e.text or "" for e in elements if e.tag == f"{_NAMESPACE}style")
            self._symbols[picture.name] = {each.get("id", ""): each for each in elements}, styles
        return self._symbols[picture.name]

    def inline(self, name: str, data: bytes, depth: int = 0) -> InlinedSvg | None:
        """Return an SVG with all that it refers to copied in. None if it is not readable."""
        if (root := _parsed(data)) is None:
            return None
        document = _Document(self, name, root, depth)
        return InlinedSvg(etree.tostring(root, encoding="unicode"), document.whole)


class _Document:
    def __init__(self, inliner: SvgInliner, name: str, root: _Element, depth: int) -> None:
        self.whole = True
        self._inliner, self._name, self._depth = inliner, name, depth
        self._ids: dict[tuple[str, str], str] = {}
        self._styled: set[str] = set()
        self._room = MOST_COPIED
        self._waiting = [(root, name, "")]
        self._copies = etree.Element(f"{_NAMESPACE}defs")
        while self._waiting:
            element, file, new_id = self._waiting.pop()
            self._resolve(element, file)
            if new_id:
                element.set("id", new_id)
        root.append(self._copies)

    def _resolve(self, top: _Element, file: str) -> None:
        for element in list(top.iter(etree.Element)):
            resolve = self._image if str(element.tag).lower().endswith("image") else self._link
            for key, value in element.items():
                if key in _HREFS:
                    element.set(key, resolve(file, value))
                elif "url(" in value:
                    element.set(key, _URL.sub(lambda m: f"url({self._link(file, m[1])})", value))
                elif str(key).endswith("href") or (key == "id" and file != self._name):
                    del element.attrib[key]

    def _link(self, file: str, reference: str) -> str:
        path, _, name = reference.strip().partition("#")
        if not name or ":" in path:
            return "#"
        picture = self._inliner.find(file, path or posixpath.basename(file))
        if (not path and file == self._name) or (picture and picture.name == self._name):
            return f"#{name}"
        symbols, styles = self._inliner.symbols(picture) if picture else ({}, "")
        if not picture or name not in symbols or self._room < 0:
            self.whole = False
            return "#"
        if (picture.name, name) not in self._ids:
            self._ids[picture.name, name] = new = f"copied-{len(self._ids)}"
            copy = deepcopy(symbols[name])
            self._room -= sum(1 for _ in copy.iter())
            self._waiting.append((copy, picture.name, new))
            self._copies.append(copy)
            if styles and picture.name not in self._styled:
                self._styled.add(picture.name)
                etree.SubElement(self._copies, f"{_NAMESPACE}style").text = styles
        return f"#{self._ids[picture.name, name]}"

    def _image(self, file: str, reference: str) -> str:
        """Return an image as a data URL: never a path, since resvg would open it."""
        reference = reference.strip()
        if _BITMAP.match(reference):
            return reference
        picture, self._room = self._inliner.find(file, reference), self._room - 200
        if reference.startswith("data:image/svg+xml"):
            head, _, body = reference.partition(",")
            try:
                data = base64.b64decode(body) if "base64" in head else unquote(body).encode()
            except ValueError:
                data = b""
        elif picture and self._room > 0:
            data, file = self._inliner.data(picture), picture.name
            if picture.media_type != SVG:
                return data_url(data, picture.media_type)
        else:
            self.whole &= ":" in reference or reference.startswith(("/", "..", "#"))
            return "data:,"
        inner = self._inliner.inline(file, data, self._depth + 1) if self._depth < DEEPEST else None
        drawn = inner and self._inliner.rasterise(inner.svg)
        return data_url(drawn) if drawn else "data:,"
