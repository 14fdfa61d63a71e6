"""Imports point one way, and nothing is loaded that is not needed."""

import ast
import re
import subprocess
import sys
from collections import defaultdict

import pytest

from tests.support import OPENING, ROOT

# Each may import only those before it.
LAYERS = {
    "engine/hexreplay_engine": "problems limits model titledata referee mechanics titles "
    "analysis notation simulation",
    "archive/hexreplay": "errors progress collecting resources spreadsheets describing importers "
    "store viewing reports analysis drawing library catalogue archive packs browsing annotating "
    "bundles importing club publishing upkeep jobs web cli __main__",
}
SYSTEMS = {
    "chinese_farm": "modern_battles",
    "mukden": "modern_battles",
    "heights_of_courage": "standard_combat",
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{name.name}" for name in node.names)
        elif isinstance(node, ast.Import):
            yield from (f"{name.name}." for name in node.names)


def parts_of(folder):
    """Each file, with the module or package of the folder that it belongs to."""
    paths = [path for path in folder.rglob("*.py") if path != folder / "__init__.py"]
    assert paths
    return [(path, path.relative_to(folder).with_suffix("").parts[0]) for path in paths]


@pytest.mark.parametrize("package", LAYERS)
def test_imports_point_one_way(package):
    folder, order = ROOT / package, LAYERS[package].split()
    upward = [
        (path.name, name)
        for path, part in parts_of(folder)
        for name in imports(path)
        if name.startswith(f"{folder.name}.")
        and order.index(name.split(".")[1]) > order.index(part)
    ]
    assert upward == []


def test_a_title_imports_only_its_own_system_and_only_the_registry_imports_a_title():
    folder = ROOT / "engine" / "hexreplay_engine" / "titles"
    games = {each.parent.name for each in folder.glob("*/__init__.py")}
    everything = [*parts_of(folder), *parts_of(ROOT / "archive")]
    everything += [each for each in parts_of(folder.parent) if each[1] != "titles"]
    strays = [
        (path.name, name)
        for path, part in everything
        for name in imports(path)
        if name.startswith("hexreplay_engine.titles.") and part != "registry"
        if name.split(".")[2] in games - {part, SYSTEMS.get(part)}
    ]
    assert strays == []


def test_an_engine_class_shares_its_name_only_with_its_counterparts_in_other_titles():
    homes = defaultdict(list)
    for path, part in parts_of(ROOT / "engine" / "hexreplay_engine"):
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(part)
    shared = [name for name, parts in homes.items() if parts[1:] and set(parts) != {"titles"}]
    assert shared == []


@pytest.mark.parametrize(
    ("folder", "pattern", "allowed"),
    [
        ("engine", r"hexreplay\.|flask|sqlite|eventsourcing|click|jinja2|plotly|werkzeug", ()),
        ("archive/hexreplay", r"flask|click", ("web", "cli")),
        ("archive/hexreplay/web", r"hexreplay\.store", ()),
    ],
)
def test_libraries_stay_in_their_layer(folder, pattern, allowed):
    paths = [path for path, part in parts_of(ROOT / folder) if part not in allowed]
    assert [(p.name, name) for p in paths for name in imports(p) if re.match(pattern, name)] == []


def test_help_loads_neither_plotly_nor_the_rules():
    command = [sys.executable, "-X", "importtime", "-m", "hexreplay", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert ("Usage:" in done.stdout, "hexreplay.cli" in done.stderr) == (True, True)
    assert not re.search(r"plotly|flask|hexreplay_engine\.(referee|titles)", done.stderr)


def test_only_pages_with_a_chart_load_plotly(cli, client):
    game = f"/games/{cli.store(OPENING)}"
    tabs = ("", "/units", "/score", "/luck", "/findings", "/notes", "/publish", "/details")
    pages = ("/", "/import", "/articles/new", "/players", "/titles", "/titles/chinese-farm/I")
    answers = {path: client.get(path) for path in (*pages, *(game + tab for tab in tabs))}
    assert {each.status_code for each in answers.values()} == {200}
    loading = [path for path, each in answers.items() if "plotly" in each.text]
    assert loading == [f"{game}/score", f"{game}/luck"]
