"""Reaches into either kind of log. ``scripts/with-postgres`` starts the server."""

import os
import secrets
import sqlite3
from contextlib import closing, contextmanager

import psycopg
from psycopg.conninfo import make_conninfo

SERVER = os.environ.get("HEXREPLAY_TEST_DATABASE")


def sql(storage, *statements):
    """Goes behind the archive's back. The table of events is written as ``{events}``."""
    if storage.database:
        connection, table = psycopg.connect(storage.database), "hexreplay_events"
    else:
        connection, table = sqlite3.connect(storage.folder / "events.sqlite"), "stored_events"
    with closing(connection), connection:
        for statement in statements:
            cursor = connection.execute(statement.replace("{events}", table))
        return cursor.fetchall() if cursor.description else []


def everything(cli):
    return sql(cli.storage, "SELECT * FROM {events} ORDER BY 1, 2")


def tamper(storage, *statements):
    guards = ["DROP TRIGGER events_no_update", "DROP TRIGGER events_no_delete"]
    if storage.database:
        guards = ["ALTER TABLE {events} DISABLE TRIGGER events_immutable"]
    sql(storage, *guards, *statements)


@contextmanager
def empty_database():
    name = f"hexreplay_test_{secrets.token_hex(6)}"
    with psycopg.connect(SERVER, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield make_conninfo(SERVER, dbname=name)
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")
