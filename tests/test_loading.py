"""Nothing is loaded that is not needed."""

import re
import subprocess
import sys

from tests.support import OPENING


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
    assert loading == ["/titles/chinese-farm/I", f"{game}/score", f"{game}/luck"]
