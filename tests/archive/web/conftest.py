"""A real server and a real Chromium."""

import os
import re
import shutil
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

from hexreplay.web import create_app
from hexreplay.web.hosting import Site

NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
# A test that follows a link would otherwise click before the next page's scripts are listening.
HOLD_CLICKS = """(() => {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("* { pointer-events: none !important }");
  document.adoptedStyleSheets = [sheet];
  addEventListener("DOMContentLoaded", () => { document.adoptedStyleSheets = []; });
})()"""
expect.set_options(timeout=20_000)  # A busy machine is slow, and a wait that succeeds ends early.
pytest.register_assert_rewrite("tests.archive.web.checks", "tests.archive.web.replays")


@pytest.fixture(scope="session")
def browser():
    path = os.environ.get("HEXREPLAY_CHROMIUM") or next(
        filter(None, map(shutil.which, NAMES)), None
    )
    if not path:
        message = "NO CHROMIUM, so no browser test ran: install it, or set HEXREPLAY_CHROMIUM"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(message)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=["--disable-quic"])
        yield chromium
        chromium.close()


def is_trouble(note):
    """Chromium logs even a refusal that the page expects, and explains to its reader."""
    return note.type == "error" and not re.search(r"status of (409|422)", note.text)


@pytest.fixture
def prefix():
    """The path that the site is served under."""
    return ""


@pytest.fixture
def page(browser, archive, prefix):
    """Fails the test on a console error, or on a request to any other host."""
    server = make_server("127.0.0.1", 0, None, threaded=True)
    address = f"http://127.0.0.1:{server.server_port}"
    server.app = create_app(archive, Site.at(prefix and address + prefix))
    Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
    context = browser.new_context(
        base_url=address,
        viewport={"width": 1280, "height": 800},
        reduced_motion="reduce",
        has_touch=True,
    )
    context.add_init_script(HOLD_CLICKS)
    opened, troubles = context.new_page(), []
    opened.on("pageerror", troubles.append)
    opened.on("console", lambda note: is_trouble(note) and troubles.append(note.text))
    opened.on(
        "request",
        lambda sent: (
            sent.url.startswith((f"{address}{prefix}/", "blob:", "file:"))
            or troubles.append(sent.url)
        ),
    )
    yield opened
    context.close()
    server.shutdown()
    assert troubles == []
