"""An event log in PostgreSQL, which several site processes can share."""

import hashlib
import logging
from collections.abc import Sequence

import psycopg
from eventsourcing.persistence import PersistenceError, StoredEvent
from psycopg.conninfo import conninfo_to_dict

from hexreplay.errors import ArchiveError, disk_full
from hexreplay.store.event_log import LOCK_SECONDS, Events, check_format
from hexreplay.store.format import FORMAT_VERSION

CONNECT_SECONDS = 10
_ONE_AT_A_TIME = "SELECT pg_advisory_lock(hashtext('hexreplay set-up'))"
_GUARDS = f"""
CREATE FUNCTION hexreplay_immutable() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN RAISE EXCEPTION 'events are immutable'; END $$;
CREATE TRIGGER events_immutable BEFORE UPDATE OR DELETE OR TRUNCATE ON hexreplay_events
EXECUTE FUNCTION hexreplay_immutable();
CREATE FUNCTION hexreplay_next_version() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF NEW.originator_version <> 1 AND NOT EXISTS (SELECT 1 FROM hexreplay_events
      WHERE originator_id = NEW.originator_id AND originator_version = NEW.originator_version - 1)
  THEN RAISE integrity_constraint_violation USING MESSAGE = 'not the next version'; END IF;
  RETURN NEW;
END $$;
CREATE TRIGGER events_next_version BEFORE INSERT ON hexreplay_events
FOR EACH ROW EXECUTE FUNCTION hexreplay_next_version();
CREATE TABLE hexreplay_format (version integer NOT NULL, born uuid DEFAULT gen_random_uuid());
INSERT INTO hexreplay_format (version) VALUES ({FORMAT_VERSION});
"""

# The pool would log each retry, over the one sentence that a failure is told in.
logging.getLogger("psycopg.pool").setLevel(logging.ERROR)


class InPostgres:
    numbers_densely = False

    def __init__(self, url: str) -> None:
        try:
            given = conninfo_to_dict(url)
        except psycopg.Error as error:  # Its message would repeat the password.
            raise ArchiveError(
                "Give the database as postgresql://USER:PASSWORD@HOST:PORT/NAME."
            ) from error
        # eventsourcing would drop any other, and a lost sslmode must not pass in silence.
        if others := sorted(given.keys() - {"dbname", "host", "port", "user", "password"}):
            raise ArchiveError(
                f"The database's address cannot carry {others[0]}. Set it in the environment, "
                "as PGSSLMODE is for sslmode."
            )
        self.name = "PostgreSQL"
        try:
            with psycopg.connect(url, autocommit=True, connect_timeout=CONNECT_SECONDS) as database:
                self._set_up(database)
        except (PersistenceError, psycopg.Error) as error:
            raise self.explain(error) from error

    def _set_up(self, database: psycopg.Connection) -> None:
        info = database.info
        self.name = f"PostgreSQL ({info.dbname} at {info.host})"
        self._settings = {
            "POSTGRES_DBNAME": info.dbname,
            "POSTGRES_HOST": info.host,
            "POSTGRES_PORT": info.port,
            "POSTGRES_USER": info.user,
            "POSTGRES_PASSWORD": info.password or "-",
        }
        database.execute(_ONE_AT_A_TIME)
        if database.execute("SELECT to_regclass('hexreplay_format')").fetchall() == [(None,)]:
            self._connect(create=True).close()
            with database.transaction():
                database.execute(_GUARDS)
        ((version, born),) = database.execute("SELECT version, born FROM hexreplay_format")
        check_format(version, self.name)
        self.identity = hashlib.sha256(str(born).encode()).hexdigest()[:16]
        """Tells this log from any other that is ever kept at the same address."""
        self.writer, self.reader = self._connect(create=False), self._connect(create=False)

    def _connect(self, create: bool) -> Events:
        return Events.connect(
            create,
            PERSISTENCE_MODULE="eventsourcing.postgres",
            POSTGRES_LOCK_TIMEOUT=LOCK_SECONDS,
            POSTGRES_CONNECT_TIMEOUT=LOCK_SECONDS,
            POSTGRES_IDLE_IN_TRANSACTION_SESSION_TIMEOUT=4 * LOCK_SECONDS,
            POSTGRES_POOL_SIZE=1,
            POSTGRES_MAX_OVERFLOW=7,
            **self._settings,
        )

    def insert(self, events: Sequence[StoredEvent]) -> None:
        self.writer.recorder.insert_events(events)

    def explain(self, error: Exception) -> ArchiveError:
        if isinstance(error.__cause__ or error, psycopg.errors.DiskFull):
            return disk_full(self.name)
        cause = " ".join(str(error).partition("\n")[0].split()).rstrip(".")
        return ArchiveError(f"The event log in {self.name} cannot be used: {cause}.")
