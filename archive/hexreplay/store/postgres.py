"""An event log in PostgreSQL, which several site processes can share."""

import hashlib
import logging
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext

import psycopg
from eventsourcing.persistence import PersistenceError, StoredEvent
from eventsourcing.postgres import PostgresFactory
from eventsourcing.utils import Environment
from psycopg.conninfo import conninfo_to_dict
from psycopg.sql import SQL, Identifier

from hexreplay.errors import ArchiveError, disk_full_error
from hexreplay.store.encoding import FORMAT_VERSION
from hexreplay.store.event_log import LOCK_SECONDS, EventApplication, check_format

CONNECT_SECONDS = 10
_ONE_AT_A_TIME = "SELECT pg_advisory_lock(hashtext('hexreplay set-up'))"
_GUARDS = f"""
CREATE FUNCTION hexreplay_immutable() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN RAISE EXCEPTION 'events are immutable'; END $$;
CREATE TRIGGER events_immutable BEFORE UPDATE OR DELETE OR TRUNCATE ON hexreplay_events
EXECUTE FUNCTION hexreplay_immutable();
CREATE FUNCTION hexreplay_next_version() RETURNS trigger LANGUAGE plpgsql
SET search_path FROM CURRENT AS $$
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
# The schema that has the role's log; or else the first that it can write, on its path or its own.
# psycopg would take a percent sign in its name for a parameter.
_SCHEMA = """
SELECT nspname, pg_class.oid IS NOT NULL FROM pg_namespace
LEFT JOIN pg_class ON relnamespace = pg_namespace.oid AND relname = 'hexreplay_events'
WHERE (nspname = ANY(current_schemas(false)) OR pg_get_userbyid(nspowner) = current_user)
  AND nspname !~ '%|^pg_|^information_schema$'
  AND coalesce(has_table_privilege(pg_class.oid, 'SELECT'),
               has_schema_privilege(pg_namespace.oid, 'CREATE'))
ORDER BY 2 DESC, array_position(current_schemas(false), nspname), nspname
"""
_PUT_FIRST_ON_THE_PATH = """
SELECT set_config('search_path', concat_ws(',', quote_ident(%s),
  CASE WHEN %s THEN nullif(current_setting('search_path'), '') END), false)
"""
_COUNTED_BY_EACH_INDEX = """
SELECT (SELECT count(*) FROM (SELECT 1 FROM {0} ORDER BY originator_id, originator_version) a),
       (SELECT count(*) FROM (SELECT 1 FROM {0} ORDER BY notification_id) b)
"""

# The pool would log each retry, over the one sentence that a failure is told in.
logging.getLogger("psycopg.pool").setLevel(logging.ERROR)


class _SchemaName(str):
    """Quotes itself in an f-string, which is how eventsourcing looks up its type of event."""

    def __format__(self, spec: str) -> str:
        return Identifier(self).as_string()


class _Factory(PostgresFactory):
    """eventsourcing's factory, for a schema whose name may need quotes."""

    def __init__(self, env: Environment) -> None:
        super().__init__(env)
        self.datastore.schema = _SchemaName(env.get(self.POSTGRES_SCHEMA))


class PostgresDatabase:
    has_dense_positions = False
    guard: AbstractContextManager[object] = nullcontext()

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
        self.name, self._url = "PostgreSQL", url
        try:
            with self._direct() as database:
                self._set_up(database)
        except (PersistenceError, psycopg.Error) as error:
            raise self.explain(error) from error

    def _direct(self) -> psycopg.Connection:
        return psycopg.connect(self._url, autocommit=True, connect_timeout=CONNECT_SECONDS)

    def _set_up(self, database: psycopg.Connection) -> None:
        info = database.info
        self.name = f"PostgreSQL ({info.dbname} at {info.host})"
        database.execute(_ONE_AT_A_TIME)
        if not (found := database.execute(_SCHEMA).fetchone()):
            raise ArchiveError(
                f"The role {info.user} has no schema in {self.name} that it can make tables in. "
                "Give it one, with no % in its name: "
                f'CREATE SCHEMA hexreplay AUTHORIZATION "{info.user}"'
            )
        self._schema, has_log = found
        # An existing log's table of its format may lie in another schema on the path.
        database.execute(_PUT_FIRST_ON_THE_PATH, [self._schema, has_log])
        self._settings = {
            "POSTGRES_SCHEMA": self._schema,
            "POSTGRES_DBNAME": info.dbname,
            "POSTGRES_HOST": info.host,
            "POSTGRES_PORT": info.port,
            "POSTGRES_USER": info.user,
            "POSTGRES_PASSWORD": info.password or "-",
        }
        if database.execute("SELECT to_regclass('hexreplay_format')").fetchall() == [(None,)]:
            self._connect(create=True).close()
            with database.transaction():
                database.execute(_GUARDS)
        ((version, born),) = database.execute("SELECT version, born FROM hexreplay_format")
        check_format(version, self.name)
        self.identity = hashlib.sha256(str(born).encode()).hexdigest()[:16]
        """Tells this log from any other that is ever kept at the same address."""
        self.writer, self.reader = self._connect(create=False), self._connect(create=False)

    def _connect(self, create: bool) -> EventApplication:
        return EventApplication.connect(
            create,
            PERSISTENCE_MODULE=f"{__name__}:{_Factory.__name__}",
            POSTGRES_LOCK_TIMEOUT=LOCK_SECONDS,
            POSTGRES_CONNECT_TIMEOUT=LOCK_SECONDS,
            POSTGRES_IDLE_IN_TRANSACTION_SESSION_TIMEOUT=4 * LOCK_SECONDS,
            POSTGRES_POOL_SIZE=1,
            POSTGRES_MAX_OVERFLOW=7,
            **self._settings,
        )

    def insert(self, events: Sequence[StoredEvent]) -> None:
        self.writer.recorder.insert_events(events)

    def integrity_error(self) -> str:
        query = SQL(_COUNTED_BY_EACH_INDEX).format(Identifier(self._schema, "hexreplay_events"))
        try:
            with self._direct() as database:
                database.execute("SET enable_seqscan = off; SET enable_sort = off")
                ((by_stream, by_position),) = database.execute(query)
        except psycopg.Error as error:
            return str(error).partition("\n")[0]
        return "" if by_stream == by_position else "its indexes disagree"

    def explain(self, error: Exception) -> ArchiveError:
        if isinstance(error.__cause__ or error, psycopg.errors.DiskFull):
            return disk_full_error(self.name)
        cause = " ".join(str(error).partition("\n")[0].split()).rstrip(".")
        return ArchiveError(f"The event log in {self.name} cannot be used: {cause}.")
