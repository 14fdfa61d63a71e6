"""Imports and exports as background jobs: beginning one, following it, and fetching its file."""

from collections.abc import Callable, Sequence
from typing import BinaryIO, cast

from flask import Blueprint, Response, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import FileStorage

from hexreplay.errors import ConflictError
from hexreplay.ingest.unpacking import Upload
from hexreplay.jobs.queue import Job, JobQueue
from hexreplay.jobs.tasks import Result, Task
from hexreplay.schemas.fields import fill
from hexreplay.schemas.results import JobStatus
from hexreplay.web.context import archive
from hexreplay.web.openapi import operation
from hexreplay.web.responses import download, json_response

blueprint = Blueprint("jobs", __name__)
BROWSER_WAIT_SECONDS = 4
"""The seconds that a browser waits before it is shown the job's page."""


def _queue() -> JobQueue:
    return cast(JobQueue, current_app.extensions["job_queue"])


def begin(task: Task, label: str, uploads: Sequence[Upload] = ()) -> Job:
    """Queue a task as the visitor's job."""
    requester = archive().account or request.remote_addr or ""
    return _queue().begin(archive(), task, label, requester, uploads)


def find(job: str, kind: str | None = None) -> Job:
    """Return one of the visitor's jobs, of the given kind if there is one."""
    return _queue().find(job, archive().account, kind)


def result_of(job: Job) -> Result:
    """Return a job's result, or raise its failure."""
    if job.result is None:
        raise job.failure if job.over else ConflictError("This job has not finished.")
    return job.result


def run(task: Task, label: str, uploads: Sequence[Upload] = ()) -> Result:
    """Run a task as a job, and wait for its result."""
    return result_of(_queue().wait_for(begin(task, label, uploads), None))


def run_with_file(task: Task, file: FileStorage) -> Result:
    """Give an uploaded file to a job, and wait for its result."""
    upload = Upload(file.filename or "", cast(BinaryIO, file.stream))
    return run(task, "A file", [upload])


def run_for_json(task: Task, label: str) -> Response:
    """Run a task that writes JSON to its output, and respond with that."""
    result_of(job := _queue().wait_for(begin(task, label), None))
    data = (output := _queue().output(job)).read_bytes()
    output.unlink()
    return Response(data, mimetype="application/json")


def _page_url(job: Job) -> str:
    return url_for("uploads.follow" if job.kind == "import" else "jobs.follow", job=job.id)


def _status(job: Job) -> JobStatus:
    has_file = job.kind == "export" and job.state == "done"
    file = url_for("jobs.file", job=job.id) if has_file else None
    return fill(
        JobStatus, job, url=url_for("jobs.state", job=job.id), page=_page_url(job), file=file
    )


def respond(job: Job, finished: Callable[[Job], ResponseReturnValue]) -> ResponseReturnValue:
    """Respond with ``finished(job)`` once it ends. A browser is sent to its page if it is slow.

    With ``Prefer: respond-async``, respond at once with its status.
    """
    if "respond-async" in request.headers.get("Prefer", ""):
        return json_response(_status(job), 202), {"Location": url_for("jobs.state", job=job.id)}
    is_browser = "text/html" in request.headers.get("Accept", "")
    job = _queue().wait_for(job, BROWSER_WAIT_SECONDS if is_browser else None)
    return finished(job) if job.over else redirect(_page_url(job), 303)


def _download(job: Job) -> Response:
    made = result_of(job)
    return download(_queue().output(job), made["name"], made["extension"], made["media_type"])


def export(task: Task, label: str) -> ResponseReturnValue:
    """Run an export as a job, and respond with its file."""
    return respond(begin(task, label), _download)


def progress_page(job: Job) -> str:
    return render_template("job.html", job=job)


@blueprint.get("/jobs/<job>")
def follow(job: str) -> str:
    found = find(job, "export")
    if found.state == "failed":
        raise found.failure
    return progress_page(found)


@blueprint.get("/jobs/<job>/file")
def file(job: str) -> Response:
    return _download(find(job, "export"))


@blueprint.get("/api/v1/jobs/<job>")
@operation()
def state(job: str) -> JobStatus:
    """Follow an import or an export."""
    return _status(find(job))
