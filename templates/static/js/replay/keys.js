// The keyboard. Each key presses a control that is on the page, and "?" lists them.

import { byId, element } from "../dom.js";
import { jumpTo } from "./controls.js";

const JUMPS = {
  c: "combat",
  p: "phase",
  t: "turn",
  m: "comment",
  f: "finding",
  l: "loss",
  b: "bookmark",
};
/** @type {Record<string, string>} */
const SHOWN = { ArrowLeft: "←", ArrowRight: "→", " ": "Space", Escape: "Esc" };

/** @param {ReplayParts} parts */
export function setUpKeys({ playback, panels }) {
  /** @param {string} selector */
  const press = (selector) => () => document.querySelector(selector).click();
  /** @param {HTMLSelectElement} select @param {number} by */
  const stepSelect = (select, by) => () => {
    select.selectedIndex = Math.min(Math.max(select.selectedIndex + by, 0), select.length - 1);
    select.dispatchEvent(new Event("change"));
  };
  const nextMap = () => {
    const {
      framePage: { maps },
      board,
    } = playback;
    board.showMap(maps[(maps.indexOf(board.map) + 1) % maps.length]);
  };
  const nextViewer = () => {
    const select = byId("seen-by");
    if (select.length > 1) stepSelect(select, select.selectedIndex === select.length - 1 ? -select.length : 1)();
  };
  const dismiss = () => {
    const menu = document.querySelector("details.menu[open]");
    if (menu) menu.open = false;
    else if (document.activeElement === byId("find")) byId("find").blur();
    else panels.close();
  };
  /** @type {Record<string, [keys: Record<string, (event: KeyboardEvent) => unknown>, meaning: string][]>} */
  const groups = {
    Moving: [
      [{ ArrowLeft: press("#previous"), ArrowRight: press("#next") }, "A step back or on"],
      [{ Home: press("#first"), End: press("#last") }, "The start or the end"],
      [{ " ": press("#play") }, "Play or pause"],
      [{ "[": stepSelect(byId("speed"), -1), "]": stepSelect(byId("speed"), 1) }, "Slower or faster"],
    ],
    "Jumping (with Shift, backward)": Object.entries(JUMPS).map(([key, kind]) => [
      { [key]: ({ shiftKey }) => jumpTo(playback, kind, shiftKey ? -1 : 1) },
      `The next ${kind}`,
    ]),
    Looking: [
      [{ "/": () => byId("find").select() }, "Find a unit or a hex"],
      [{ "+": press("#zoom-in"), "-": press("#zoom-out"), 0: press("#zoom-fit") }, "Zoom in, out, or to the whole map"],
      [{ n: nextMap }, "The next map"],
      [{ y: press("#show-trays") }, "Trays"],
      [{ o: press("#follow") }, "Follow the action"],
      [{ s: press("#spoiler-free") }, "Spoiler-free"],
      [{ v: nextViewer }, "Each side's view in turn"],
    ],
    Overlays: [...document.querySelectorAll("#overlays [type=checkbox]")].map((box, at) => [
      { [at + 1]: () => box.click() },
      box.dataset.name,
    ]),
    Annotating: [
      [{ a: press("[data-opens=comment]") }, "Comment (Ctrl+Enter saves)"],
      [{ d: press("[data-opens=draw]") }, "Draw (Shift+drag moves the map)"],
      [{ u: press("#draw-undo") }, "Undo a drawing"],
      [{ k: press("#bookmark") }, "Bookmark"],
      [{ w: press("[data-opens=what-if]") }, "What if…"],
      [{ i: press("[data-opens=figure]") }, "Make a figure"],
      [{ Escape: dismiss }, "Close"],
    ],
  };
  const actions = Object.assign(
    { "=": press("#zoom-in"), "?": press("#help") },
    ...Object.values(groups)
      .flat()
      .map(([keys]) => keys),
  );

  byId("key-list").append(
    ...Object.entries(groups).map(([name, rows]) =>
      element(
        "section",
        {},
        element("h3", {}, name),
        element(
          "dl",
          {},
          rows.flatMap(([keys, meaning]) => [
            element(
              "dt",
              {},
              Object.keys(keys).map((key) => element("kbd", {}, SHOWN[key] ?? key)),
            ),
            element("dd", {}, meaning),
          ]),
        ),
      ),
    ),
  );
  byId("help").addEventListener("click", () => byId("key-help").showModal());

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const typing = target.matches("textarea, input:is([type=text], [type=search], [type=number])");
    const itsOwn =
      typing ||
      (target.matches("select, [type=radio]") && key.startsWith("Arrow")) ||
      (key === " " && target.matches("button, summary, select, [type=checkbox], [type=radio]"));
    if (byId("key-help").open || event.altKey || (itsOwn && key !== "Escape")) return;
    const undoing = key === "z" && panels.current === "draw" && actions.u;
    const action = event.ctrlKey || event.metaKey ? undoing : (actions[key] ?? actions[key.toLowerCase()]);
    if (!action) return;
    event.preventDefault();
    action(event);
  });
}
