"""What every page must pass."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

MARKUP = "</script></svg></textarea>\"'><img src=x id=planted>" + "W" * 60
# Hex numbers are part of a picture, and a thousand of them take axe seconds.
_LIFT = """() => { window.lifted = [...document.querySelectorAll(".hex-numbers")]
  .map((all) => [all, [...all.children].slice(3).map((each) => all.removeChild(each))]); }"""
_PUT_BACK = "() => lifted.forEach(([group, numbers]) => group.append(...numbers))"
_AXE = Axe()


def assert_accessible(page):
    """axe finds nothing serious, in light or in dark."""
    page.evaluate(_LIFT)
    for scheme, options in (("dark", {"runOnly": ["color-contrast"]}), ("light", {})):
        page.emulate_media(color_scheme=scheme)
        found = _AXE.run(page, options={"resultTypes": ["violations"], **options})
        serious = [
            e for e in found.response["violations"] if e["impact"] in ("serious", "critical")
        ]
        assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == [], scheme
    page.evaluate(_PUT_BACK)


def assert_sound(page, path):
    """The page is accessible, fits a phone, and has taken no user's text for markup."""
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.goto(path, wait_until="networkidle").ok, path
    expect(page.locator("#planted")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375, path
    assert_accessible(page)
