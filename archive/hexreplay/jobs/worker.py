"""The process that does one job. It reads the job and its files from standard input, since an
upload may hold passwords and must not be stored, and writes a line of JSON for each change of
state."""

import json
import pickle
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from hexreplay.archive import Archive
from hexreplay.auth.accounts import Accounts
from hexreplay.auth.authorization import for_visitor
from hexreplay.auth.visitor_access import VisitorAccess
from hexreplay.errors import ArchiveError, RefusedError, disk_full_error
from hexreplay.gc_tuning import tune_gc
from hexreplay.ingest.unpacking import Upload
from hexreplay.jobs.tasks import JobContext, Result, Task
from hexreplay.spool import Spool
from hexreplay.store.config import StorageConfig
from hexreplay_engine import limits
from hexreplay_engine.problems import UnreadableError


class JobRequest(NamedTuple):
    """All that a worker process is sent, ahead of the uploads' bytes."""

    task: Task
    storage: StorageConfig
    account: str | None
    """Who asked: empty for a stranger, and None where there are no accounts."""
    keys: tuple[str, ...]
    """The keys of the links to unlisted things that the visitor has followed."""
    uploads: list[tuple[str, str, int]]
    """Each file's name, what it was within, and how many of the bytes that follow are its own."""
    output: Path


def _report(**update: Any) -> None:
    print(json.dumps(msgspec.to_builtins(update)), flush=True)


def _read_upload(size: int) -> Iterator[bytes]:
    while size > 0:
        if not (chunk := sys.stdin.buffer.read(min(size, limits.MEGABYTE))):
            raise SystemExit(1)  # The site has gone, and half a file must not be imported.
        size -= len(chunk)
        yield chunk


def _run_request(request: JobRequest) -> Result:
    with ExitStack() as stack:
        spool = Spool(stack)
        uploads = [
            Upload(name, spool.add(_read_upload(size), limits.UPLOAD), within)
            for name, within, size in request.uploads
        ]
        archive = stack.enter_context(closing(Archive(*request.storage)))
        if request.account is not None:
            member = Accounts(archive.log).active(request.account)
            archive = for_visitor(VisitorAccess(archive, member, request.keys))

        def progress(done: int, total: int, doing: str) -> None:
            _report(done=done, total=total, doing=doing)

        return request.task(JobContext(archive, uploads, request.output, progress))


def main() -> None:
    tune_gc()
    request: JobRequest = pickle.load(sys.stdin.buffer)
    try:
        _report(state="done", result=_run_request(request))
        return
    except ArchiveError as error:
        failure = error
    except UnreadableError as error:
        failure = RefusedError(str(error))
    except MemoryError:
        failure = RefusedError("This computer has too little free memory for this.")
    except OSError:
        failure = disk_full_error(request.storage.folder)
    _report(state="failed", error=type(failure).__name__, message=str(failure))
