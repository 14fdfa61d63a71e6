"""Queues jobs, watches them, and keeps their state in files that every site process can read."""

import json
import pickle
import re
import secrets
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from threading import Lock, Thread
from typing import Literal

import msgspec
from msgspec.structs import replace

from hexreplay import errors
from hexreplay.archive import Archive
from hexreplay.auth.visitor_access import VisitorAccess
from hexreplay.ingest.unpacking import Upload
from hexreplay.jobs.tasks import Result, Task
from hexreplay.jobs.worker import JobRequest
from hexreplay.store import atomic
from hexreplay.text import without_addresses
from hexreplay_engine import limits

MAX_WORKERS = 2
MOST_WAITING, MOST_PER_USER = 8, 3
RETENTION_SECONDS = 60 * 60
RETENTION_BYTES = 4096 * limits.MEGABYTE
HEARTBEAT_SECONDS = 5
_STOPPED = (
    "This job was stopped before it finished. Nothing is half stored, so it can be made again."
)


class Job(msgspec.Struct, frozen=True):
    """A job's state and progress, as stored in its ``job.json``."""

    id: str
    account: str
    kind: Literal["import", "export"]
    label: str
    state: Literal["queued", "running", "done", "failed"] = "queued"
    done: int = 0
    total: int = 0
    doing: str = "Waiting for its turn"
    result: Result | None = None
    error: str = errors.ArchiveError.__name__
    """The kind of its failure."""
    message: str = ""

    @property
    def over(self) -> bool:
        return self.state in ("done", "failed")

    @property
    def failure(self) -> errors.ArchiveError:
        kind: type[errors.ArchiveError] = getattr(errors, self.error, errors.RefusedError)
        return kind(self.message)


class JobQueue:
    """Runs each job in a worker process, a few at a time."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder / "jobs"
        self._pool = ThreadPoolExecutor(MAX_WORKERS, "job")
        self._open: dict[str, tuple[str, Future[None]]] = {}
        """This process's jobs that are not over, each with who asked for it."""
        self._lock = Lock()

    def output(self, job: Job) -> Path:
        return self._folder / job.id / "output"

    def find(self, job_id: str, account: str, kind: str | None = None) -> Job:
        """Return one of an account's jobs. A stranger's is guarded by its unguessable id alone."""
        path = self._folder / job_id / "job.json"
        with suppress(OSError, msgspec.DecodeError):
            if re.fullmatch(r"[0-9a-f]{32}", job_id):
                job = msgspec.json.decode(atomic.retrying(path.read_bytes), type=Job)
                silent = time.time() - path.stat().st_mtime > 12 * HEARTBEAT_SECONDS
                if job.account == account and kind in (None, job.kind):
                    stopped = replace(job, state="failed", message=_STOPPED)
                    return stopped if silent and not job.over else job
        raise errors.NotFoundError("There is no such job. Each is kept for an hour at most.")

    def wait_for(self, job: Job, seconds: float | None) -> Job:
        if running := self._open.get(job.id):
            wait([running[1]], seconds)
        return self.find(job.id, job.account)

    def begin(
        self, archive: Archive, task: Task, label: str, asker: str, uploads: Sequence[Upload] = ()
    ) -> Job:
        """Queue a task, and close its uploads after. The limit on jobs counts by ``asker``."""
        job = Job(secrets.token_hex(16), archive.account, "import" if uploads else "export", label)
        sizes = [(each.name, each.within, each.content.seek(0, 2)) for each in uploads]
        guarded = archive.access if isinstance(archive.access, VisitorAccess) else None
        account, keys = (guarded.account, tuple(guarded.keys)) if guarded else (None, ())
        request = JobRequest(task, archive.storage, account, keys, sizes, self.output(job))
        with self._lock:
            self._open = {name: each for name, each in self._open.items() if not each[1].done()}
            own = Counter(who for who, _ in self._open.values())[asker]
            if own >= MOST_PER_USER or len(self._open) >= MOST_WAITING:
                raise errors.BusyError(
                    f"This is past the limit of {MOST_PER_USER} imports and exports at once for "
                    f"each person, and {MOST_WAITING} in all. Try again when one has finished."
                )
            self._delete_old()
            self._save(job)
            future = self._pool.submit(self._run, job, request, uploads)
            self._open[job.id] = (asker, future)
        Thread(target=self._keep_alive, args=(job, future), daemon=True).start()
        return job

    def _keep_alive(self, job: Job, future: Future[None]) -> None:
        """Touch the job's file until it ends, so that other processes can tell if this one dies."""
        while not wait([future], HEARTBEAT_SECONDS).done:
            with suppress(OSError):
                (self._folder / job.id / "job.json").touch()

    def _save(self, job: Job) -> None:
        folder = self._folder / job.id
        with errors.writing_to(self._folder):
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "job.new").write_bytes(msgspec.json.encode(job))
            atomic.replace(folder / "job.new", folder / "job.json")

    def _delete_old(self) -> None:
        """Delete old jobs, and the oldest exports once the later ones fill their room."""
        found, room = [], RETENTION_BYTES
        for state in self._folder.glob("*/job.json"):
            with suppress(OSError):
                size = sum(each.stat().st_size for each in state.parent.glob("output"))
                found.append((time.time() - state.stat().st_mtime, size, state.parent))
        for age, size, folder in sorted(found):
            room -= size
            if age > RETENTION_SECONDS or (size and room < 0 and folder.name not in self._open):
                with suppress(OSError):  # Windows keeps an export that is being downloaded.
                    (folder / "output").unlink(missing_ok=True)
                    shutil.rmtree(folder)

    def _run(self, job: Job, request: JobRequest, uploads: Sequence[Upload]) -> None:
        from hexreplay.jobs.watchdog import watch  # psutil is slow to import.

        job, message = replace(job, state="running", doing="Starting"), _STOPPED
        command = [sys.executable, "-P", "-m", "hexreplay.jobs"]
        try:
            with (
                ThreadPoolExecutor(1, "watchdog") as watching,
                subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as worker,
            ):
                assert worker.stdin
                assert worker.stdout
                out_of_memory = watching.submit(watch, worker)
                self._save(job)
                with suppress(OSError), worker.stdin:  # A worker that gives up early says why.
                    pickle.dump(request, worker.stdin)
                    for upload in uploads:
                        upload.content.seek(0)
                        shutil.copyfileobj(upload.content, worker.stdin)
                for line in worker.stdout:
                    self._save(job := replace(job, **json.loads(without_addresses(line.decode()))))
            if out_of_memory.result():
                job = replace(job, error=errors.RefusedError.__name__)
                message = f"This is past the limit of {limits.JOB_MEMORY.name}."
        finally:
            for upload in uploads:
                upload.content.close()
            if not job.over:
                self._save(replace(job, state="failed", message=message))
