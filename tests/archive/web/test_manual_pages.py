"""The site serves the manual, and every link to it or within it leads somewhere."""

import html
import re
from urllib.parse import urldefrag, urljoin

import lxml.html
import pytest
from playwright.sync_api import expect

from hexreplay.web import manual
from tests.archive.web.checks import assert_sound
from tests.support import ROOT

TEMPLATES = "\n".join(
    each.read_text(encoding="utf-8")
    for each in (ROOT / "templates").rglob("*")
    if each.suffix in (".html", ".js")
)


@pytest.fixture
def pages(client):
    """Each page of the manual, by its address."""
    addresses = [f"/manual/{name}".removesuffix("index") for name in manual.page_files()]
    return {each: lxml.html.fromstring(client.get(each).text) for each in addresses}


def leads_somewhere(link, pages, client):
    address, anchor = urldefrag(link)
    if address in pages:
        return not anchor or len(pages[address].xpath("//*[@id=$id]", id=anchor)) == 1
    with client.get(address) as answer:
        return answer.status_code == 200


def test_the_sites_links_to_the_manual_lead_to_a_page_and_a_section(client, pages):
    targets = re.findall(r"""manual_url\(["']([^"']+)""", TEMPLATES)
    assert len(targets) == TEMPLATES.count("manual_url(") - TEMPLATES.count("manual_url()") > 12
    with client.application.test_request_context():
        links = [manual.manual_url(each) for each in (*targets, *manual.HELP.values())]
    assert [each for each in links if not leads_somewhere(each, pages, client)] == []
    assert not leads_somewhere("/manual/vassal#no-such-section", pages, client)
    assert not leads_somewhere("/manual/no-such-page", pages, client)


def test_help_leads_to_what_explains_the_page(client):
    app = client.application
    assert manual.HELP.keys() <= {*app.blueprints, *app.view_functions}
    for path, wanted in {
        "/": "/manual/",
        "/import": "/manual/importing",
        "/titles": "/manual/packs",
        "/titles/new": "/manual/packs#a-title-of-your-own",
        "/nowhere": "/manual/",
    }.items():
        page = lxml.html.fromstring(client.get(path).text)
        assert page.xpath("//header//a[.='Help']/@href") == [wanted]


def test_the_manuals_own_links_and_pictures_are_all_served(client, pages):
    links = {
        urljoin(address, link)
        for address, page in pages.items()
        for link in page.xpath("//div[@class='book']//@href | //main//@src")
        if ":" not in link
    }
    assert [each for each in links if not leads_somewhere(each, pages, client)] == []
    folders = (ROOT / "docs" / "images", ROOT / "seeds" / "downloads")
    files = [each for folder in folders for each in folder.iterdir()]
    assert [each.name for each in files if f"/manual/files/{each.name}" not in links] == []
    assert [
        each.name for each in files if each.suffix == ".webp" and each.stat().st_size > 120_000
    ] == []


def test_the_contents_list_every_page(pages):
    assert sorted(pages["/manual/"].xpath("//nav[@aria-label='The manual']//@href")) == sorted(
        pages
    )


@pytest.mark.parametrize("path", ["../README", "files/..%2F..%2FLICENSE", "files/heron-river.zip"])
def test_nothing_else_is_served(client, path):
    assert client.get(f"/manual/{path}").status_code == 404


@pytest.mark.parametrize("name", ["vassal", "mail", "article"])
def test_the_controls_that_a_walkthrough_names_exist(name):
    text = (ROOT / "docs" / f"walkthrough-{name}.md").read_text(encoding="utf-8")
    pieced_together = {"Play 1809-1810", "Evidence and corrections"}
    named = set(re.findall(r"\*\*(.+?)\*\*", text)) - pieced_together
    assert len(named) > 10
    assert [each for each in named if each not in html.unescape(TEMPLATES)] == []


@pytest.mark.parametrize("prefix", ["/club"])
def test_the_manual_is_read_on_a_phone_behind_a_proxy(page, prefix):
    assert_sound(page, "/club/manual/walkthrough-vassal")
    page.get_by_text("Contents", exact=True).click()
    page.get_by_role("link", name="Command line").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Command line")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.get_by_role("link", name="how a VASSAL game's logs are joined").click()
    expect(page.get_by_role("heading", name="Joining")).to_be_in_viewport()
