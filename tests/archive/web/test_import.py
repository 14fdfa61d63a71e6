from threading import Event

from playwright.sync_api import expect

from hexreplay.jobs.queue import JobQueue
from tests.archive.ingest.vassal.test_joining import FIRST
from tests.archive.vassal import writer as w
from tests.archive.vassal.pbem import drag, position, roll
from tests.archive.web.replays import art, assert_follows_show, at_step


def test_a_vassal_game_is_uploaded_and_replays_on_its_modules_art(page, cli, file):
    page.goto("/import")
    page.get_by_label("Log files").set_input_files(file(w.log_file(w.START, w.STEPS), "game.vlog"))
    page.get_by_label("VASSAL module").set_input_files(file(w.module_file(), "game.vmod"))
    page.get_by_role("button", name="Import", exact=True).click()
    at_step(page, 0)
    assert_follows_show(page, cli, cli.json("list")[0]["id"], 5)
    page.keyboard.press("End")
    assert (art(page, "#sheet"), art(page, "#pieces")) == (
        [[600, 420]],
        [[40, 40], [40, 12], [30, 30]],
    )


def test_a_folder_is_imported_with_progress_and_its_side_line_can_be_visited(
    page, tmp_path, monkeypatch
):
    (folder := tmp_path / "our game").mkdir()
    instead = w.log_file(position(a="0102", b="0501", c="0901"), [roll(3), drag("c", "0801")])
    for name, data in {"one": FIRST, "two": instead, "module": w.module_file()}.items():
        (folder / name).write_bytes(data)
    seen, save = Event(), JobQueue._save

    def linger(office, job):
        save(office, job)
        assert "Reading" not in job.doing or seen.wait(20)

    monkeypatch.setattr(JobQueue, "_save", linger)
    page.goto("/import")
    page.get_by_label("Or a whole folder").set_input_files(folder)
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.locator("#progress")).to_contain_text("Reading")
    seen.set()
    expect(page.locator(".logs li").last).to_contain_text("Goes back 2 steps")
    page.get_by_role("link", name="Watch the game").click()
    expect(page.locator("#steps .chapter")).to_have_text(["one", "two"])
    page.locator("#steps").get_by_text("branch").click()
    page.get_by_text("An abandoned ending").click()
    expect(page.locator("#steps")).to_contain_text("B moves 0501 → 0502")
