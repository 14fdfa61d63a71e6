"""Imports point one way, and the manual keeps up with the product."""

import ast
import re
import subprocess
import sys

import pytest

from hexreplay.cli import main
from hexreplay.store.format import TOPICS
from hexreplay.web import create_app
from tests.support import ROOT, refereed

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FORBIDDEN = {
    "engine": r"hexreplay\.|flask|sqlite|eventsourcing|click|jinja2|plotly|werkzeug",
    "engine/hexreplay_engine/data": r"hexreplay_engine\.(rules|notation|analysis)",
    "engine/hexreplay_engine/rules": r"hexreplay_engine\.(notation|analysis)",
    "engine/hexreplay_engine/rules/modern_battles": r".*\.(chinese_farm|mukden)",
    "engine/hexreplay_engine/rules/chinese_farm": r".*\.mukden",
    "engine/hexreplay_engine/rules/mukden": r".*\.chinese_farm",
    "archive/hexreplay/web": r"hexreplay\.(cli|store)",
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{name.name}" for name in node.names)
        elif isinstance(node, ast.Import):
            yield from (f"{name.name}." for name in node.names)


def offenders(paths, pattern):
    assert paths
    return [(p.name, name) for p in paths for name in imports(p) if re.match(pattern, name)]


@pytest.mark.parametrize(("folder", "pattern"), FORBIDDEN.items())
def test_imports_point_one_way(folder, pattern):
    assert offenders(list((ROOT / folder).rglob("*.py")), pattern) == []


def test_services_know_nothing_of_the_site_or_the_command_line():
    paths = (ROOT / "archive").rglob("*.py")
    services = [
        p for p in paths if not {"web", "cli", "__main__.py"} & set(p.relative_to(ROOT).parts)
    ]
    assert offenders(services, r"hexreplay\.(web|cli)|flask|click") == []


def test_help_loads_neither_plotly_nor_the_rules():
    code = "import sys, hexreplay.cli; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert "hexreplay.cli" in loaded.stdout
    assert not re.search(r"plotly|flask|hexreplay_engine\.rules", loaded.stdout)


@pytest.mark.parametrize("name", main.commands)
def test_every_command_and_option_is_documented(name):
    manual = (ROOT / "docs" / "command-line.md").read_text(encoding="utf-8")
    (row,) = [line for line in manual.splitlines() if re.match(rf"\| `{name}[ `]", line)]
    options = [p.opts for p in main.commands[name].params if p.opts[0].startswith("-")]
    assert [o for o in options if o != ["--json"] and not any(each in row for each in o)] == []


def test_every_api_route_is_documented(archive):
    manual = (ROOT / "docs" / "command-line.md").read_text(encoding="utf-8")
    routes = [rule.rule for rule in create_app(archive).url_map.iter_rules()]
    api = [route.replace("path:", "") for route in routes if route.startswith("/api/")]
    assert api
    assert [route for route in api if f"`{route}" not in manual] == []


def test_every_stored_topic_is_documented():
    manual = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    assert [topic for topic in TOPICS if f"`{topic.split('.')[1]}`" not in manual] == []


def test_logs_in_the_manual_and_on_the_import_page_read_without_a_fault():
    text = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
    form = (ROOT / "templates" / "import.html").read_text(encoding="utf-8")
    logs = re.findall(r"```log\n(.*?)```", text, re.DOTALL) + re.findall(
        r"<pre>(.*?)</pre>", form, re.DOTALL
    )
    assert len(logs) >= 3
    for log in logs:
        # These rulebooks lack counters or charts, so something always goes unchecked.
        allowed = ["unchecked"] if re.search("Title: (Sinai|Heights|Crisis)", log) else []
        assert [each for each in refereed(log).findings if each.level not in allowed] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_in_the_manual_lead_somewhere(page):
    targets = re.findall(r"\]\(([^):#]+)[)#]", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
