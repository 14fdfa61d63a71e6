import json
from contextlib import closing

import pytest
from click.testing import CliRunner
from hypothesis import settings

from hexreplay.archive import Archive
from hexreplay.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


class CommandLine:
    """Runs ``hexreplay`` on one archive. A traceback fails the test."""

    def __init__(self, folder):
        self.folder = folder

    def run(self, *arguments):
        words = ["--data", str(self.folder), *map(str, arguments)]
        return CliRunner().invoke(main, words, catch_exceptions=False)

    def json(self, *arguments, status=0):
        result = self.run(*arguments, "--json")
        assert result.exit_code == status, result.output
        return json.loads(result.stdout)

    def store(self, *arguments):
        """Imports one game, and returns its id."""
        (game,) = self.json("import", *arguments)["games"]
        return game["id"]


@pytest.fixture
def cli(tmp_path):
    return CommandLine(tmp_path / "archive")


@pytest.fixture
def archive(cli):
    with closing(Archive(cli.folder)) as opened:
        yield opened


@pytest.fixture
def file(tmp_path):
    """Writes text or bytes to a new file."""

    def write(content, name=None):
        path = tmp_path / (name or f"log-{len(list(tmp_path.iterdir()))}.txt")
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write
