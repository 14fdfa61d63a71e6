"""Imports and exports in the background."""

import io
import os
from threading import Event

import pytest

from hexreplay.jobs import queue, watchdog
from hexreplay.web import jobs
from hexreplay_engine import limits
from tests.archive.vassal import writer as w
from tests.support import OPENING, on_both

LATER = {"Prefer": "respond-async"}
BROWSER = {"Accept": "text/html"}


@pytest.fixture
def held(monkeypatch):
    """Jobs wait until this is set."""
    released, run = Event(), queue.JobQueue._run
    monkeypatch.setattr(queue.JobQueue, "_run", lambda *job: released.wait(60) and run(*job))
    yield released
    released.set()


def finished(client, job):
    desk = client.application.extensions["job_queue"]
    desk.wait_for(desk.find(job["id"], ""), None)
    return client.get(job["url"]).json


@on_both
def test_the_site_answers_while_an_import_waits_and_then_has_its_game(client, held):
    log = (io.BytesIO(w.log_file(w.START, w.STEPS)), "from a@example.org.vlog")
    begun = client.post("/api/v1/games", data={"logs": log}, headers=LATER)
    assert (begun.status_code, client.get(begun.location).json["state"]) == (202, "queued")
    assert client.get("/api/v1/games").json == []
    held.set()
    (game,) = finished(client, begun.json)["result"]["games"]
    assert [each["id"] for each in client.get("/api/v1/games").json] == [game["id"]]
    folder = client.application.extensions["archive"].folder
    kept = b"".join(path.read_bytes() for path in folder.glob("jobs/*/*"))
    assert (b"example.org" in kept, w.PASSWORD.encode() in kept) == (False, False)


def test_a_slow_export_gets_a_page_with_its_progress_and_then_its_file(
    cli, client, held, monkeypatch
):
    monkeypatch.setattr(jobs, "BROWSER_WAIT_SECONDS", 0)
    page = client.get(f"/games/{cli.store(OPENING)}/export/gif?from=14", headers=BROWSER).location
    assert "Waiting for its turn" in client.get(page).text
    assert client.get(f"{page}/file").status_code == 409
    held.set()
    job = finished(client, client.get(f"/api/v1{page}").json)
    assert job["total"] == 3  # Steps 14, 15 and 16.
    assert "Your file is ready" in client.get(page).text
    assert client.get(job["file"]).data.startswith(b"GIF89a")


def test_a_fourth_job_at_once_is_refused_by_name(client, held):
    answers = [client.post("/api/v1/games", data={"text": "x"}, headers=LATER) for _ in range(4)]
    assert [each.status_code for each in answers] == [202, 202, 202, 429]
    assert "limit of 3 imports and exports at once" in answers[-1].text


def test_a_job_whose_site_has_died_says_so(client, archive, held):
    job = client.post("/api/v1/games", data={"text": "x"}, headers=LATER).json
    os.utime(archive.folder / "jobs" / job["id"] / "job.json", (0, 0))
    assert "was stopped" in client.get(job["url"]).json["message"]


def test_a_job_past_its_time_is_stopped(client, archive, monkeypatch):
    monkeypatch.setattr(watchdog, "TIMEOUT_SECONDS", 0)
    answer = client.post("/api/v1/games", data={"text": OPENING.read_text()})
    assert (answer.status_code, "was stopped" in answer.text, archive.log.end) == (503, True, 0)


def test_a_job_past_its_memory_is_refused_by_name_and_stores_nothing(client, archive, monkeypatch):
    monkeypatch.setattr(limits, "JOB_MEMORY", limits.Limit(200 * limits.MEGABYTE, "the test"))
    vast = w.zipped({"savedGame": b"!VCSK" + b"00" * 100 * limits.MEGABYTE})
    answer = client.post("/api/v1/games", data={"logs": (io.BytesIO(vast), "vast.vlog")})
    assert (answer.status_code, "past the limit of the test" in answer.text) == (422, True)
    assert archive.log.end == 0


@pytest.mark.parametrize(("limit", "form"), [("EXPORT", "csv"), ("EXPORTED_STEPS", "html")])
def test_an_export_past_its_size_is_refused_by_name(cli, monkeypatch, limit, form):
    monkeypatch.setattr(limits, limit, limits.Limit(15, "the test"))
    result = cli.run("export", cli.store(OPENING), "--format", form)
    assert (result.stdout, result.stderr) == ("", "This is past the limit of the test.\n")
