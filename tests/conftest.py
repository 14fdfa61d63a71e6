import gc
import json
import os
from contextlib import closing
from functools import cache, partial

import pytest
from click.testing import CliRunner
from flask import Flask
from hypothesis import settings
from jinja2 import FileSystemBytecodeCache

from hexreplay.archive import Archive
from hexreplay.auth import accounts
from hexreplay.cli import main
from hexreplay.store.config import StorageConfig
from hexreplay.web import create_app
from hexreplay_engine.titledata import library
from tests import databases

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
os.environ["HEXREPLAY_NO_BROWSER"] = "1"


def pytest_collection_finish():
    """Otherwise the collector walks thousands of tests, again and again, during each long game."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session", autouse=True)
def _share_compiled_templates(tmp_path_factory):
    """Each test has a site of its own, which would compile them all again."""
    shared = FileSystemBytecodeCache(tmp_path_factory.mktemp("templates"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Flask, "jinja_options", {"bytecode_cache": shared})
        yield


@pytest.fixture(scope="session", autouse=True)
def _share_parsed_titles():
    """Likewise its library. A file is known by its text, so a changed one is read again."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(library, "decode_toml", cache(library.decode_toml))
        yield


@pytest.fixture(scope="session", autouse=True)
def _hash_passwords_cheaply():
    """The real cost is a tenth of a second for each, on purpose."""
    with pytest.MonkeyPatch.context() as patch:
        cheap = partial(accounts.generate_password_hash, method="scrypt:1024:8:1")
        patch.setattr(accounts, "generate_password_hash", cheap)
        yield


class CommandLine:
    """Runs ``hexreplay`` on one archive. A traceback fails the test."""

    def __init__(self, folder, database=""):
        self.folder, self.database = folder, database

    @property
    def storage(self):
        return StorageConfig(self.folder, self.database, self.folder / "read-models.sqlite")

    @property
    def options(self):
        names = ("--data", "--database", "--read-models")
        return [f"{name}={value}" for name, value in zip(names, self.storage, strict=True)]

    def run(self, *arguments, typing=None):
        words = [*self.options, *map(str, arguments)]
        return CliRunner().invoke(main, words, typing, catch_exceptions=False)

    def json(self, *arguments, status=0):
        result = self.run(*arguments, "--json")
        assert result.exit_code == status, result.output
        return json.loads(result.stdout)

    def store(self, *arguments):
        """Imports one game, and returns its id."""
        (game,) = self.json("import", *arguments)["games"]
        return game["id"]


@pytest.fixture
def postgres():
    if not databases.SERVER:
        message = "NO POSTGRESQL, so it was not tested: run scripts/with-postgres scripts/test"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(message)
    with databases.empty_database() as address:
        yield address


@pytest.fixture
def database(request):
    """SQLite, unless the test is marked with ``on_both``."""
    return (
        request.getfixturevalue("postgres") if getattr(request, "param", "") == "postgres" else ""
    )


@pytest.fixture
def cli(tmp_path, database):
    return CommandLine(tmp_path / "archive", database)


@pytest.fixture
def archive(cli):
    with closing(Archive(*cli.storage)) as opened:
        yield opened


@pytest.fixture
def file(tmp_path):
    """Writes text or bytes to a new file."""

    def write(content, name=None):
        path = tmp_path / (name or f"log-{len(list(tmp_path.iterdir()))}.txt")
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def client(archive):
    return create_app(archive).test_client()
