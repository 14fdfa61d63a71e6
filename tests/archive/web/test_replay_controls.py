"""The replay's controls. In the opening sample, steps 5, 12 and 14 are attacks, 7 has a comment,
13 is a loss, and 1, 4, 8, 11 and 16 begin phases."""

import re

import pytest
from playwright.sync_api import expect

from tests.archive.vassal import writer as w
from tests.archive.vassal.pbem import at, drag, position, say
from tests.archive.web.checks import assert_accessible, assert_sound
from tests.archive.web.replays import (
    HEXES,
    POINTS,
    art,
    at_step,
    choose,
    middle_of,
    open_replay,
    spot,
    view_box,
)
from tests.support import OPENING

TEXT = OPENING.read_text()


def test_each_kind_of_jump_has_a_key_and_a_button_and_back_undoes_it(page, cli, file):
    open_replay(page, cli.store(file(TEXT + "2306 -> 0132")))
    visited = [("c", 5), ("m", 7), ("p", 8), ("l", 13), ("Shift+C", 12), ("t", 16), ("f", 17)]
    for key, step in visited:
        page.keyboard.press(key)
        at_step(page, step)
    page.keyboard.press("c")
    expect(page.locator("#toast")).to_have_text("There is no later combat.")
    for _, step in reversed(visited[:-1]):
        page.go_back()
        at_step(page, step)
    page.go_forward()
    at_step(page, 7)
    page.get_by_label("Jump by").select_option("phase")
    for label, step in (("Jump on", 8), ("Jump on", 11), ("Jump back", 8)):
        page.get_by_label(label).click()
        at_step(page, step)


def test_speed_sets_the_pace_of_play_and_is_remembered(page, game):
    page.clock.install()
    open_replay(page, game)
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 60"))
    for key in "]]] [":
        page.keyboard.press(key)
    at_step(page, 1)
    page.clock.run_for(600)  # At four times the speed, a plain step takes 250 ms.
    at_step(page, 3)
    page.keyboard.press(" ")
    page.clock.run_for(5000)
    at_step(page, 3)
    page.reload()
    expect(page.get_by_label("Speed")).to_have_value("4")


def test_the_timeline_marks_turns_losses_and_comments(page, game):
    open_replay(page, game)
    marks = page.eval_on_selector_all(
        "#marks i", "all => all.map((i) => [i.className, +i.dataset.step])"
    )
    assert marks == [["turn", 1], ["talk", 7], ["lost side-0", 13], ["turn", 16]]


def test_keys_are_listed_and_each_step_is_announced(page, game):
    open_replay(page, game, "?step=12")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#spoken")).to_have_text("Step 13. Israeli. Armor 7 (4-3-12) is eliminated")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("The next combat")
    assert_accessible(page)
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()


@pytest.mark.parametrize(("motion", "stops"), [("no-preference", [5]), ("reduce", [])])
def test_a_counter_slides_along_its_path_unless_motion_is_unwanted(page, game, motion, stops):
    page.emulate_media(reduced_motion=motion)
    open_replay(page, game, "?step=1")
    press = """() => {
      document.getElementById("next").click();
      const node = document.querySelector("[data-unit=israeli-armor-7]");
      return node.getAnimations().map((each) => each.effect.getKeyframes().length);
    }"""
    assert page.evaluate(press) == stops


def test_the_view_follows_the_action_only_while_asked_to(page, game):
    open_replay(page, game, "?step=1")
    for _ in range(4):
        page.keyboard.press("+")
    page.keyboard.press("o")
    before = view_box(page)
    page.keyboard.press("ArrowRight")
    assert view_box(page) == before
    choose(page, "Follow the action")
    page.keyboard.press("ArrowRight")
    assert view_box(page) != before


def test_an_attacks_card_adds_it_up_and_lights_its_cell(page, game):
    open_replay(page, game, "?step=5")
    card = page.locator("#card .combat")
    # 4 + 2 + a barrage of 2, against 2 + final protective fire of 1: +5, and a 1 there is D3.
    expect(card.locator(".strengths strong")).to_have_text(["8", "3"])
    expect(card.locator(".strengths li span:last-child")).to_have_text(["4", "2", "2", "2", "1"])
    expect(card.get_by_role("img", name="a die showing 1")).to_be_visible()
    expect(card.locator("th.lit")).to_have_text("+4,5")
    expect(card.locator("tr.rolled td.hit")).to_have_text("D3")
    expect(card).to_contain_text("The defender retreats 3 hexes.")


def test_a_card_shows_a_shift_and_keeps_a_later_roll_to_itself(page, cli, file):
    log = """Title: Chinese Farm\nScenario: custom\nMap: blank\nterrain 1011 town
    place Israeli 4-3-12 1010\nplace Egyptian 1-2-8 1011\nIsraeli Combat (Mobile)
    1010 vs 1011\nroll 6"""
    open_replay(page, cli.store(file(log)), "?step=2")
    card = page.locator("#card .combat")
    expect(card).to_contain_text("Town: 2 columns to the left")
    expect(card.locator(".unshifted, th.lit")).to_have_text(["0", "+2,3"])
    expect(card.locator(".hit")).to_have_count(0)
    page.keyboard.press("ArrowRight")
    expect(card.locator(".hit")).to_have_text("A1")


def test_pointing_tells_of_a_counter_or_a_hex_and_a_click_leads_on(page, game):
    open_replay(page, game, "?step=2")
    page.locator("[data-unit=israeli-armor-7]").hover()
    expect(page.locator("#tip")).to_contain_text(re.compile(r"Israeli Armor 7 .*Hex 1911"))
    page.mouse.click(*spot(page, "1912"))
    expect(page.locator("#tip")).to_contain_text(re.compile(r"Hex 1912.*\(schematic\)"))
    page.get_by_role("link", name="Its history").click()
    expect(page).to_have_url(re.compile("/hexes/1912"))


def test_a_stack_fans_out_and_a_modules_empty_hex_is_named(page, cli, file):
    start = [w.add("a", "Tank"), w.add("b", "Scout"), w.stack("s", at("0303"), "a", "b")]
    open_replay(page, cli.store(file(w.log_file(start, [])), "--module", file(w.module_file())))
    stacked = page.evaluate(POINTS)
    page.mouse.move(*middle_of(page, "b"))
    expect(page.locator("#tip")).to_contain_text("in a stack of 2")
    fanned = page.evaluate(POINTS)
    assert fanned["a"][0] - fanned["b"][0] >= 40
    page.mouse.move(*middle_of(page, "b", below=70))
    expect(page.locator("#tip")).to_have_text("Hex 0304")
    assert page.evaluate(POINTS) == stacked


def test_a_unit_or_a_hex_is_found_by_typing(page, game):
    open_replay(page, game, "?step=13&find=0132")
    assert view_box(page)[0] == 0
    expect(page.locator("#highlights circle")).to_have_count(1)
    for typed, first in (
        ("701", "Hex 0701"),
        ("isr armor 7", "Israeli Armor 7 (4-3-12)eliminated"),
    ):
        page.keyboard.press("/")
        page.keyboard.type(typed)
        expect(page.locator("#found button").first).to_contain_text(first)
        page.keyboard.press("Enter")
    page.wait_for_url("**/units/israeli-armor-7")


def test_trays_hold_the_units_that_are_out_of_play(page, cli, game):
    open_replay(page, game, "?step=12")
    page.get_by_role("button", name="Trays").click()
    waiting = sum(unit["status"] == "waiting" for unit in cli.json("show", game)["units"])
    expect(page.locator("[data-tray=waiting] a")).to_have_count(waiting)
    expect(page.locator("[data-tray=eliminated] a")).to_have_count(0)
    page.keyboard.press("ArrowRight")
    page.locator("[data-tray=eliminated]").get_by_label("Israeli Armor 7").click()
    expect(page).to_have_url(re.compile("/units/israeli-armor-7"))


def test_overlays_are_drawn_explained_and_kept_in_the_address(page, game):
    open_replay(page, game, "?step=3")
    keys = page.locator("#keys")
    for key, words in enumerate(
        [
            "Israeli (solid edge)",
            "line of communications",
            "balances",
            "2 moves since step 1",
            "0 in all",
            "From step 1: 2 moved",
        ],
        1,
    ):
        page.keyboard.press(str(key))
        expect(keys).to_contain_text(words)
    page.keyboard.press("End")
    expect(keys).to_contain_text("3 in all, 2 in the worst place")
    page.locator("summary", has_text="Overlays").click()
    page.get_by_label("Compare with step").fill("12")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("since=12"))
    page.reload()
    expect(keys).to_contain_text("From step 12: 1 lost and 1 moved")
    expect(page.locator("#underlay > *").first).to_be_attached()
    for key in "123456":
        page.keyboard.press(key)
    expect(page.locator("#underlay > *, #keys p")).to_have_count(0)


def test_a_player_sees_the_backs_of_masked_pieces_until_they_are_turned_up(page, cli, file):
    hidden, shown = w.state("null;0;0", w.PASSWORD), w.state("null;0;0")
    start = [w.START[0], "PLAYER\tsecond word\tPlayer B\tRed", *position({"a": "Tiger"}, a="0101")]
    steps = [
        [w.change("a", hidden, shown)],
        drag("a", "0102"),
        [w.change("a", shown, hidden)],
        say("hi"),
    ]
    open_replay(
        page,
        cli.store(file(w.log_file(start, steps)), "--module", file(w.module_file())),
        "?step=2",
    )
    for viewer, name, picture in (
        ("Player A", "Tiger", [40, 40]),
        ("Player B", "Face-down piece", [30, 30]),
    ):
        page.keyboard.press("v")
        expect(page).to_have_url(re.compile(f"seen_by={viewer}".replace(" ", r"\+")))
        expect(page.locator("#card h2")).to_have_text(f"{name} moves 0101 → 0102")
        assert art(page, "#pieces")[0] == picture
    page.keyboard.press("ArrowRight")
    expect(page.locator("#card h2")).to_have_text("Tiger is revealed")
    assert art(page, "#pieces")[0] == [40, 40]


def test_spoiler_free_hides_what_is_to_come_on_every_page(page, cli, file):
    game = cli.store(file(TEXT + "Result: Egyptian Decisive"))
    open_replay(page, game, "?step=5")
    choose(page, "Spoiler-free")
    expect(page.locator("#steps li:visible")).to_have_count(6)
    expect(page.locator("#length")).to_be_hidden()
    page.keyboard.press("ArrowRight")
    expect(page.locator("#steps li:visible")).to_have_count(7)
    for path in (f"/games/{game}", "/", f"/games/{game}/score"):
        page.goto(path, wait_until="networkidle")
        assert "Decisive" not in page.inner_text("body")
    page.get_by_role("button", name="Show this page anyway").click()
    expect(page.get_by_text("Egyptian Decisive").first).to_be_visible()


def test_fingers_pan_and_pinch_the_map(page, game):
    page.set_viewport_size({"width": 390, "height": 800})
    open_replay(page, game)
    session, top = page.context.new_cdp_session(page), page.locator("#board").bounding_box()["y"]

    def touch(*moments):
        for kind, xs in zip(("touchStart", "touchMove", "touchEnd"), (*moments, ()), strict=True):
            points = [{"x": x, "y": top + 150, "id": at} for at, x in enumerate(xs)]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        page.evaluate("new Promise(requestAnimationFrame)")

    left, _, width, _ = view_box(page)
    touch([200], [100])
    assert view_box(page)[0] == pytest.approx(left + 100 * width / 390)
    touch([150, 200], [150, 250])
    assert view_box(page)[2] == pytest.approx(width / 2)


def test_the_theme_is_switched_and_kept(page, game):
    open_replay(page, game, "?step=5")
    ground = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(ground)
    page.get_by_label("Switch between light and dark").click()
    page.reload()
    assert page.evaluate(ground) != light
    expect(page.locator("#loading")).to_have_count(0)
    assert len(page.evaluate(HEXES)) == 38


def test_the_replay_and_the_referees_report_are_sound(page, cli, file):
    game = cli.store(file(TEXT + "2306 -> 0132"))
    for path in ("/findings", "?step=17", "?step=5&show=zones"):
        assert_sound(page, f"/games/{game}{path}")
    page.set_viewport_size({"width": 1280, "height": 800})
    for key in "yd":
        page.keyboard.press(key)
    page.locator("summary", has_text="View").click()
    assert_accessible(page)
