"""The manual keeps up with the product: its commands are run, and its logs are read."""

import os
import re
import shlex
from pathlib import Path

import pytest
from waitress.server import BaseWSGIServer

from hexreplay.cli import main
from hexreplay.store.encoding import TOPICS
from tests.archive.auth.members import PASSWORD
from tests.archive.packs import builders
from tests.archive.publishing.builders import composed
from tests.archive.vassal import writer as w
from tests.support import OPENING, ROOT, refereed

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
DATABASE = "postgresql://club@localhost/games"


def text_of(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(text, kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def commands_of(page):
    return "".join(blocks(page.read_text(encoding="utf-8"), "sh")).splitlines()


@pytest.mark.parametrize("page", list(filter(commands_of, PAGES)), ids=lambda page: page.name)
def test_every_command_runs(page, cli, archive, tmp_path, monkeypatch, request):
    """In order, in a folder that has the files and the game that the page speaks of."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(BaseWSGIServer, "run", BaseWSGIServer.close)
    monkeypatch.setattr("hexreplay.cli.serving._log_requests", lambda file: Path(file).touch())
    Path("game.txt").write_text(blocks(text_of("notation.md"), "log")[0])
    Path("game.vmod").write_bytes(w.module_file())
    Path("our-logs").mkdir()
    Path("our-logs/one.vlog").write_bytes(w.log_file(w.START, w.STEPS))
    builders.begin(archive, "Our map")
    archive.close()
    seeds = ROOT / "seeds"
    vassal = (seeds / "heron-river.zip", "--module", seeds / "downloads" / "heron-river.vmod")
    values = {"GAME": cli.store(*vassal if page.name == "vassal.md" else [OPENING])}
    if DATABASE in page.read_text(encoding="utf-8"):
        values[DATABASE] = request.getfixturevalue("postgres")
    for line in commands_of(page):
        program, *words = (values.get(word, word) for word in shlex.split(line, comments=True))
        if program == "export":
            assert words == [f"HEXREPLAY_DATABASE={DATABASE}"]
            cli.database = values[DATABASE]
        elif program == "hexreplay":
            words = words[: words.index(">")] if ">" in words else words
            result = cli.run(*words, *["--port=0"] * ("serve" in words), typing=PASSWORD)
            assert result.exit_code == 0, (line, result.output)
        else:  # These run the tests themselves, or take minutes. CI runs the README's.
            script = words[0] if program in ("python", "python3", "py") else program
            assert script.startswith("scripts/")
            assert os.access(ROOT / script, os.X_OK)


def test_every_log_reads_without_a_fault():
    form = (ROOT / "templates" / "importing" / "form.html").read_text(encoding="utf-8")
    logs = [log for page in PAGES for log in blocks(page.read_text(encoding="utf-8"), "log")]
    logs += re.findall(r"<pre>(.*?)</pre>", form, re.DOTALL)
    assert len(logs) >= 5
    for log in logs:
        # These rulebooks lack counters or charts, so something always goes unchecked.
        allowed = ["unchecked"] if re.search("Title: (Sinai|Heights|Crisis)", log) else []
        assert [each for each in refereed(log).findings if each.level not in allowed] == []


def test_the_example_of_annotations_imports(cli, archive, file):
    (appendix,) = blocks(text_of("bundles.md"), "text")
    game = cli.store(file(f"{OPENING.read_text()}\n{appendix}"))
    assert (len(archive.notebook(game).notes), len(archive.stored(game).game.lines)) == (2, 3)


def test_the_example_of_a_figure_is_drawn(cli, archive):
    game, (lines,) = cli.store(OPENING), blocks(text_of("publishing.md"), "figure")
    lines = re.sub(
        r"game: .*\nat: .*", f"game: {game}\nat: {archive.view(game).game.step_id(7)}", lines
    )
    document = composed(archive, f"```figure\n{lines}```")
    assert (list(document.faults), len(document.sections)) == ([], 1)


@pytest.mark.parametrize("name", main.commands)
def test_every_command_and_option_is_documented(name):
    (row,) = [
        each
        for each in text_of("command-line.md").splitlines()
        if re.match(rf"\| `{name}[ `]", each)
    ]
    within = getattr(main.commands[name], "commands", {})
    assert [each for each in within if f"`{name} {each}" not in row] == []
    given = [p for command in (main.commands[name], *within.values()) for p in command.params]
    options = [p.opts for p in given if p.opts[0].startswith("-") and p.opts != ["--json"]]
    assert [each for each in options if not any(spelling in row for spelling in each)] == []


def test_every_api_route_is_documented(client):
    routes = [rule.rule for rule in client.application.url_map.iter_rules()]
    api = [route.replace("path:", "") for route in routes if route.startswith("/api/")]
    assert api
    assert [route for route in api if f"`{route}" not in text_of("api.md")] == []


def test_every_stored_topic_is_documented():
    manual = text_of("architecture.md")
    assert [topic for topic in TOPICS if f"`{topic.split('.')[1]}`" not in manual] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    def leads_somewhere(file, anchor):
        target = page.parent / file if file else page
        if not (anchor and target.exists()):
            return target.exists()
        headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
        return anchor in (
            re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
        )

    links = re.findall(r"\]\(([^):#]*)#?([\w-]*)\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not leads_somewhere(*link)] == []
