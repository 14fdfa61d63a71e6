"""What every page must pass."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

MARKUP = "</script></svg></textarea>\"'><img src=x id=planted>" + "W" * 60
# They are part of a picture, and a thousand of them take axe seconds.
_ALL_BUT_HEX_NUMBERS = {"exclude": [".hex-numbers"]}


def assert_accessible(page):
    """axe finds nothing serious, in light or in dark."""
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        found = Axe().run(page, context=_ALL_BUT_HEX_NUMBERS).response["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == [], scheme


def assert_sound(page, path):
    """The page is accessible, fits a phone, and has taken no user's text for markup."""
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.goto(path, wait_until="networkidle").ok, path
    expect(page.locator("#planted")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375, path
    assert_accessible(page)
