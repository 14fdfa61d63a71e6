// Tells about the counter or hex under the pointer. A click pins that, with links.

import { button, byId, element } from "../dom.js";
import { orNull } from "../requests.js";
import { request } from "./requests.js";

const REACH = 31; // From a hex's centre to its corners, on a title's own map.
const HOVER_DELAY = 250;

/** @param {Playback} playback @param {Point} point */
export function nearestHex({ framePage, board }, { x, y }) {
  let best = null;
  let gap = REACH;
  for (const each of framePage.hexes.values()) {
    const distance = each.map === board.map ? Math.hypot(each.x - x, each.y - y) : Infinity;
    if (distance < gap) [best, gap] = [each, distance];
  }
  return best;
}

/** @param {ReplayParts} parts */
export function setUpInspector({ playback, panels }) {
  const { board } = playback;
  const tip = byId("tip");
  let pinned = false;
  /** @type {string} */
  let shown = null;
  /** @type {number} */
  let waiting = null;

  function hide() {
    clearTimeout(waiting);
    [pinned, shown, tip.hidden] = [false, null, true];
  }

  /** @param {MouseEvent} event */
  function subject(event) {
    const unit = event.target.closest("[data-unit]")?.dataset.unit;
    const sprite = board.sprites.get(unit);
    const stack = sprite && playback.framePage.stacks[sprite.stack];
    const hex = stack ? playback.framePage.hexes.get(stack.hex) : nearestHex(playback, board.viewport.pointOf(event));
    return { unit, sprite, stack, hex };
  }

  /**
   * @param {URL} href
   * @param {string} words
   * @param {PanelDetail} about
   */
  function links(href, words, about) {
    const comment = () => {
      hide();
      panels.open("comment", about);
    };
    return (
      pinned &&
      element(
        "p",
        { class: "links" },
        element("a", { href }, words),
        button("Comment", comment, { class: "link edits" }),
      )
    );
  }

  /** @param {Inspected} about */
  function describe({ unit, sprite, stack, hex }) {
    const { framePage } = playback;
    const look = framePage.looks[sprite?.look];
    const stacked = sprite ? board.stackAt(sprite.stack).length : 0;
    const name = look && `${look.side} ${look.name}`.trim();
    return [
      look &&
        element(
          "div",
          {},
          element("strong", {}, framePage.chip(look.side), name),
          element(
            "p",
            { class: "muted" },
            [look.state, stacked > 1 && `in a stack of ${stacked}`].filter(Boolean).join(", "),
          ),
          links(playback.pageOf("units", unit), "Its story", { unit, subject: name }),
        ),
      (hex || stack) &&
        element(
          "div",
          {},
          element("strong", {}, hex ? `Hex ${hex.hex}` : stack.name),
          element("p", { class: "muted" }, hex?.terrain),
          hex &&
            framePage.hexes.has(hex.hex) &&
            links(playback.pageOf("hexes", hex.hex), "Its history", {
              hex: hex.hex,
              subject: `Hex ${hex.hex}`,
            }),
        ),
    ].filter(Boolean);
  }

  /** @param {Inspected} about @param {MouseEvent} event */
  function show(about, event) {
    const key = JSON.stringify([about.unit, about.hex?.hex, pinned]);
    if (key !== shown) tip.replaceChildren(...describe(about));
    [shown, tip.hidden] = [key, !tip.firstChild];
    tip.classList.toggle("pinned", pinned);
    const room = board.svg.getBoundingClientRect();
    const fan = board.layers.fan.firstElementChild?.getBoundingClientRect() ?? {
      top: event.clientY - 22,
      bottom: event.clientY + 22,
    };
    const below = fan.bottom - room.top + 4;
    tip.style.left = `${Math.max(Math.min(event.clientX - room.left - 20, room.width - tip.offsetWidth - 6), 6)}px`;
    tip.style.top = `${below + tip.offsetHeight < room.height ? below : Math.max(fan.top - room.top - tip.offsetHeight - 4, 0)}px`;
  }

  /** @param {MouseEvent} event */
  function inspect(event) {
    clearTimeout(waiting);
    const about = subject(event);
    if (about.sprite?.level) board.fanOut(about.sprite.stack);
    else if (!event.target.closest(".fan-layer")) board.closeFan();
    show(about, event);
    if (about.sprite || about.hex || playback.framePage.typed) return;
    const { x, y } = board.viewport.pointOf(event);
    const url = playback.url("/hex.json", {
      step: playback.step,
      map: board.map,
      x: Math.round(x),
      y: Math.round(y),
    });
    const mine = setTimeout(
      async () => {
        /** @type {{ hex: string | null }} */
        const hex = await orNull(request(url));
        if (hex?.hex && waiting === mine) show({ hex: playback.framePage.hexes.get(hex.hex) ?? hex }, event);
      },
      pinned ? 0 : HOVER_DELAY,
    );
    waiting = mine;
  }

  board.svg.addEventListener("pointermove", (event) => {
    if (pinned || event.pointerType === "touch") return;
    if (event.buttons || panels.current === "draw") hide();
    else inspect(event);
  });
  board.svg.addEventListener("pointerleave", () => {
    if (pinned) return;
    hide();
    waiting = null;
  });
  board.svg.addEventListener("click", (event) => {
    if (board.viewport.dragged || ["draw", "what-if"].includes(panels.current)) return;
    const dismisses = pinned && !event.target.closest("[data-unit]");
    hide();
    if (dismisses) return board.closeFan();
    pinned = true;
    inspect(event);
    pinned = !tip.hidden || Boolean(waiting);
  });
  board.svg.addEventListener("wheel", hide, { passive: true });
  board.svg.addEventListener("pointermove", (event) => event.buttons && board.viewport.dragged && hide());
  document.addEventListener("keydown", ({ key }) => key === "Escape" && hide());
  playback.on("step", hide);
}
