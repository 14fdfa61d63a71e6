"""A module's build file: its extensions applied, and its passwords and addresses removed."""

import re
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, tostring

from hexreplay.text import without_addresses
from hexreplay.vassal import container
from hexreplay.vassal.grids import descendants, element_class
from hexreplay.vassal.sequence_encoding import join, split, split_fields, split_traits
from hexreplay_engine import limits
from hexreplay_engine.problems import UnreadableError, quoted

MODULE_ROOTS = ("GameModule", "BasicModule")
EXTENSION_ROOT = "ModuleExtension"
_MAPS = ("Map", "PrivateMap", "PlayerHand", "WidgetMap")
_READ = (
    *_MAPS,
    *("BoardPicker", "Board", "DrawPile", "ZonedGrid", "Zone", "RegionGrid", "Region"),
    *("HexGrid", "HexGridNumbering", "SquareGrid", "SquareGridNumbering"),
    *("TurnTracker", "CounterTurnLevel", "ListTurnLevel"),
)
"""The components that change how a log is shown."""
_NO_OWNER = {"obs": "null", "hide": "null", "restrict": ""}
_OWNED = re.compile(r"(?:obs|hide|restrict)\\*;")
_DEEPEST_DEFINITION = 20
_MOST_COMPARISONS = 5_000_000


def root_kind(start: str) -> str:
    """Return the kind of the first element, if this is the start of an XML file."""
    if not start.lstrip().startswith("<"):
        return ""
    tag = re.search(r"<([A-Za-z][\w.-]*)", re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", start))
    return tag[1].rpartition(".")[2] if tag else ""


def map_elements(root: Element) -> Iterator[Element]:
    """Yield the maps in file order. A module's own class of map is known by its board picker."""
    return (
        each
        for each in root.iter()
        if element_class(each) in _MAPS
        or any(element_class(child) == "BoardPicker" for child in each)
    )


def merge_extensions(build: bytes, extensions: Sequence[bytes]) -> tuple[bytes, Element]:
    """Merge extensions into a build file, scrubbed for storing, and return it with its tree.

    Doing so again changes nothing.
    """
    # Latin-1 carries every byte through unchanged, whatever the file's real encoding.
    build = without_addresses(build.decode("latin-1")).encode("latin-1")
    root = container.parse_xml(build, "module's build file")
    if element_class(root) == EXTENSION_ROOT:
        raise UnreadableError("This is an extension: give it together with the module it extends.")
    for at, extension in enumerate(extensions):
        if extension not in extensions[:at]:
            with container.naming_extension(at):
                _extend(root, container.parse_xml(extension, "extension's build file"))
    # Looking at every element takes longer than parsing them, and is seldom needed.
    suspect = extensions or re.search(rb"obs|hide|restrict|@|%40|&#|\x00", build)
    if not (suspect and _scrub(root)) and not extensions:
        return build, root
    build = tostring(root, encoding="utf-8")
    limits.BUILD_FILE.check(len(build))
    # Parsed again, so that this module is exactly what its stored copy will be.
    return build, container.parse_xml(build, "module's build file")


def _extend(root: Element, extension: Element) -> None:
    if element_class(extension) in MODULE_ROOTS:
        raise UnreadableError("This is a module, not an extension.")
    meant_for, name = without_addresses(extension.get("module", "")), root.get("name", "")
    if meant_for not in ("", name) and extension.get("anyModule") != "true":
        raise UnreadableError(f"It extends the module {quoted(meant_for)}, not {quoted(name)}.")
    comparisons = 0
    for addition in (each for each in extension if element_class(each) == "ExtensionElement"):
        target = addition.get("target", "")
        path = split(target, "/") if target else []
        parent: Element | None = root
        for step in path:
            if parent is not None:
                comparisons += len(parent)
                parent = _component(parent, step)
        if comparisons > _MOST_COMPARISONS:
            raise UnreadableError("It adds too many components to be real.")
        if parent is not None:
            limits.XML_DEPTH.check(len(path) + _depth(addition))
            parent.extend(addition)
        elif next(descendants(addition, *_READ), None) is not None:
            steps = (split_fields(step, ":", 2) for step in path)
            place = " > ".join(name or java.rpartition(".")[2] for java, name in steps)
            raise UnreadableError(
                f"It adds to {quoted(without_addresses(place))}, which this module does not have:"
                " check that the two versions belong together."
            )


def _component(parent: Element, step: str) -> Element | None:
    """Find a child by its Java class, then a colon and its name if it has one."""
    java, name = split_fields(step, ":", 2)
    alike = [each for each in parent if element_class(each) == java.rpartition(".")[2]]
    names = [e.get("mapName") or e.get("name") or e.get("entryName") or "" for e in alike]
    if name in names:
        return alike[names.index(name)]
    # Some components have a name in VASSAL that the build file does not record.
    return alike[0] if len(alike) == 1 and not (name and names[0]) else None


def _depth(element: Element) -> int:
    return 1 + max(map(_depth, element), default=0)


def _scrub(root: Element) -> bool:
    """Remove owners and addresses, and return whether there were any."""
    changed = False
    for element in root.iter():
        before = (element.text, element.tail, element.attrib)
        element.text = element.text and without_addresses(_remove_owners(element.text))
        element.tail = element.tail and without_addresses(element.tail)
        element.attrib = {key: without_addresses(value) for key, value in element.items()}
        changed |= before != (element.text, element.tail, element.attrib)
    return changed


def remove_trait_owner(trait: str, depth: int = 0) -> str:
    """Remove the owner from the marker's definition that a trait which places one carries."""
    if "+/" not in trait or not _OWNED.search(trait):
        return trait
    parts = split(trait, ";")
    cleaned = [_remove_owners(part, depth + 1) for part in parts]
    return trait if cleaned == parts else join(cleaned, ";")


def _remove_owners(text: str, depth: int = 0) -> str:
    """A piece definition with nobody as the owner of its traits. Other text is unchanged."""
    if not text.lstrip().startswith("+/") or not _OWNED.search(text):
        return text
    if depth > _DEEPEST_DEFINITION:
        raise UnreadableError("The module's pieces are nested too deeply to be real.")
    piece, type_chain, state_chain = split_fields(text.lstrip()[2:], "/", 3)
    traits, states = split_traits(type_chain), split_traits(state_chain)
    before = (list(traits), list(states))
    for at, trait in enumerate(traits):
        trait_kind = trait.partition(";")[0]
        if trait_kind in _NO_OWNER and at < len(states):
            owner, *rest = split(states[at], ";") if trait_kind == "obs" else [states[at]]
            if owner not in ("", "null"):
                states[at] = join([_NO_OWNER[trait_kind], *[""] * len(rest)], ";")
        else:
            traits[at] = remove_trait_owner(trait, depth)
    if (traits, states) == before:
        return text
    return "+/" + join([piece, join(traits, "\t"), join(states, "\t")], "/")
