"""Follows the manual's walkthroughs in Chromium, and takes their pictures again."""

import argparse
import io
from contextlib import ExitStack
from pathlib import Path

from PIL import Image
from playwright.sync_api import Locator, Page, expect

from benchmarks.rig import Hexreplay, chromium, scratch
from hexreplay.resources import data_folder


class Reader:
    """Does what the manual says, by the words that it uses."""

    def __init__(self, page: Page, pictures: Path, downloads: Path) -> None:
        self.page, self._pictures, self._downloads = page, pictures, downloads

    def _use(self, control: Locator) -> None:
        self.page.wait_for_load_state("networkidle")
        control.filter(visible=True).last.click()

    def press(self, name: str) -> None:
        self._use(self.page.get_by_role("button", name=name, exact=True))

    def follow(self, name: str) -> None:
        self._use(self.page.get_by_role("link", name=name, exact=True))

    def open_tab(self, name: str) -> None:
        self._use(self.page.get_by_label("This game").get_by_role("link", name=name))
        expect(self.page.locator(".game-head [aria-current]")).to_contain_text(name)

    def sees(self, words: str) -> None:
        expect(self.page.get_by_text(words).filter(visible=True).first).to_be_visible()

    def download(self, link: Locator) -> Path:
        with self.page.expect_download(timeout=120_000) as begun:
            link.click()
        begun.value.save_as(path := self._downloads / begun.value.suggested_filename)
        return path

    def practice_files(self, walkthrough: str) -> list[Path]:
        self.page.goto(f"/manual/walkthrough-{walkthrough}")
        return list(map(self.download, self.page.locator("main li a[href*='/files/']").all()))

    def choose(self, logs: Path, module: Path | None = None) -> None:
        self.follow("Import")
        self.page.get_by_label("Log files").set_input_files(logs)
        if module:
            self.page.get_by_label("VASSAL module").set_input_files(module)

    def comment(self, words: str) -> None:
        self.press("Comment")
        self.page.locator("#comment").fill(words)
        self.press("Save")
        expect(self.page.locator("#card")).to_contain_text(words)

    def picture(self, name: str, height: int | None = None) -> None:
        """Take a picture of the window, or of so much of the page."""
        self.page.mouse.move(0, 0)
        self.page.wait_for_load_state("networkidle")
        self.page.wait_for_timeout(700)
        clip = {"x": 0, "y": 0, "width": 9999, "height": height} if height else None
        shot = self.page.screenshot(clip=clip, full_page=bool(height))
        Image.open(io.BytesIO(shot)).save(self._pictures / f"{name}.webp", quality=80, method=6)


def review_a_vassal_game(you: Reader) -> None:
    logs, module, last_log = you.practice_files("vassal")
    you.choose(logs, module)
    you.picture("import", 570)
    you.press("Import")
    you.sees("11 logs, in the order played")
    you.picture("logs", 600)
    you.follow("Check what it understood")
    you.picture("understood")
    you.press("Confirm")
    you.sees("Saved.")
    you.open_tab("Replay")
    you.press("Play")
    expect(you.page.locator("#position")).not_to_have_text("0")
    you.page.locator("#play").click()
    you.press("Jump on")
    you.sees("Inferred from the log")
    you.picture("replay")
    you.follow("Evidence and corrections")
    you.picture("evidence")
    you.choose(last_log)
    you.press("Import")
    you.sees("12 logs, in the order played")
    you.follow("Watch the game")
    expect(you.page.locator("#position")).to_have_text("251")
    you.open_tab("Luck")
    you.sees("The dice were within the ordinary")
    you.open_tab("Units")
    you.follow("5th Armor")
    you.open_tab("Score")
    you.picture("turning-points", 800)
    you.page.locator("main ol a").nth(3).click()
    you.comment("Red never recovers from this.")
    you.open_tab("Details")
    you.page.get_by_label("Wording", exact=True).fill("Blue wins 34-29")
    you.press("Save")
    you.sees("Counted as a win for Blue")
    you.follow("Games")
    you.sees("Blue wins 34-29")
    you.page.get_by_label("Search the games").fill("recovers")
    you.press("Search")
    you.follow("Heron River: Machine C vs Machine D")
    you.open_tab("Details")
    you.press("Withdraw the game")
    you.sees("This game is withdrawn")


def follow_a_game_by_mail(you: Reader) -> None:
    mailbox, message = you.practice_files("mail")
    you.choose(mailbox)
    you.press("Import")
    you.sees("2 problems to mend")
    you.picture("draft")
    you.press("Play 1809-1810")
    you.sees("Every line is understood")
    you.press("Import")
    you.sees("Before play")
    you.press("Jump on")
    you.press("Next step (right arrow)")
    you.sees("derived")
    you.picture("attack")
    you.choose(message)
    you.press("Import")
    you.sees("Adds 4 steps")
    you.press("Import")
    you.open_tab("Referee")
    you.page.locator(".finding.breach a").click()
    you.sees("Correct this step")
    you.picture("finding")
    you.page.get_by_label("Mark the finding").select_option("Agreed by the players, this once")
    you.sees("Take that back")
    you.open_tab("Details")
    you.page.locator("[name=outcome]").select_option("won")
    you.page.locator("[name=winner]").select_option("Egyptian")
    you.press("Save")
    you.sees("Counted as a win for Egyptian")


def publish_an_article(you: Reader) -> None:
    page = you.page
    page.goto("/")
    you.follow("Heron River: a VASSAL game")
    you.sees("Before play")
    you.press("Jump on")
    you.comment("Blue has pushed too far. 4th Cavalry is alone in 1002.")
    expect(page.locator("#card .ref")).to_have_text(["4th Cavalry", "1002"])
    you.press("Draw")
    page.locator("#board").scroll_into_view_if_needed()
    box = page.locator("#board").bounding_box()
    page.mouse.move(box["x"] + 0.72 * box["width"], box["y"] + 0.64 * box["height"])
    page.mouse.down()
    page.mouse.move(box["x"] + 0.3 * box["width"], box["y"] + 0.56 * box["height"], steps=8)
    page.mouse.up()
    expect(page.locator(".sketches-layer > *").first).to_be_attached()
    you.press("Done")
    you.picture("annotating")
    you.open_tab("Publish")
    you.press("Draft from this game")
    page.get_by_label("Title", exact=True).fill("One point at the Heron")
    page.get_by_label("Author").fill("Commentator")
    page.locator("#text").press("Control+Home")
    page.keyboard.insert_text("Blue reached the bridges first, and lost by a single point.\n\n")
    you.picture("editor")
    page.locator("#text").press("Control+End")
    you.press("Unit’s story")
    page.locator("[name=unit]").select_option(index=4)
    page.get_by_label("Caption").fill("Always in the thick of it.")
    you.picture("inserting")
    you.press("Insert")
    you.press("Read and export")
    page.locator("summary", has_text="Export").click()
    you.picture("article")
    exported = you.download(page.get_by_role("link", name="Web page"))
    page.goto(exported.as_uri())
    you.sees("Always in the thick of it.")
    you.sees("Blue has pushed too far")


def picture_a_score(you: Reader) -> None:
    you.page.goto("/?played_by=machine")
    you.follow("Chinese Farm: Scenario I, machine game 1")
    you.open_tab("Score")
    you.picture("score", 800)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--site", help="the address of a new archive, in place of a temporary one")
    parser.add_argument("--width", type=int, default=1200, help="the window's, in pixels")
    parser.add_argument("--to", type=Path, default=data_folder("docs") / "images", help="a folder")
    given = parser.parse_args()
    expect.set_options(timeout=30_000)
    with ExitStack() as stack:
        place = stack.enter_context(scratch())
        site = given.site or stack.enter_context(Hexreplay(place / "archive").serving())
        page = stack.enter_context(chromium()).new_page(
            base_url=site, viewport={"width": given.width, "height": 760}, reduced_motion="reduce"
        )
        for part in (review_a_vassal_game, follow_a_game_by_mail, publish_an_article):
            part(Reader(page, given.to, place))
        picture_a_score(Reader(page, given.to, place))


if __name__ == "__main__":
    main()
