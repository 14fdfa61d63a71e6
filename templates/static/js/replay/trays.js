// The units that are out of play: eliminated, exited, waiting, or in a named box.

import { byId, element, setMarkup, svgElement } from "../dom.js";

/** @type {Record<string, string>} */
const NAMES = { eliminated: "Eliminated", exited: "Left the map", waiting: "Waiting to enter" };

/** @param {Look} look */
function counterPicture({ svg, size }) {
  const half = 0.6 * size;
  return setMarkup(
    svgElement("svg", {
      viewBox: `${-half} ${-half} ${2 * half} ${2 * half}`,
      "aria-hidden": "true",
    }),
    svg,
  );
}

/** @param {ReplayParts} parts */
export function setUpTrays({ playback }) {
  const [drawer, toggle] = [byId("trays"), byId("show-trays")];
  /** @type {string} */
  let shown = null;

  /** @param {Look & { id: string }} unit */
  function counterLink(unit) {
    const [href, title] = [playback.pageOf("units", unit.id), `${unit.side} ${unit.name}`.trim()];
    const attributes = { href, title, "aria-label": title, "data-waiting": unit.id, draggable: false };
    return element("a", attributes, counterPicture(unit));
  }

  function draw() {
    if (drawer.hidden) return;
    const { framePage, board } = playback;
    const out = [...board.sprites].filter(([, sprite]) => sprite?.tray);
    const now = JSON.stringify(out.map(([id, { look, tray }]) => [id, look, tray]));
    if (now === shown) return;
    shown = now;
    /** @type {Map<string, (Look & { id: string })[]>} */
    const trays = new Map();
    for (const name of Object.keys(NAMES)) trays.set(name, []);
    for (const [id, { look, tray }] of out)
      trays.set(tray, [...(trays.get(tray) ?? []), { id, ...framePage.looks[look] }]);
    drawer.replaceChildren(
      ...[...trays].map(([name, units]) =>
        element(
          "section",
          { "data-tray": name },
          element("h2", {}, NAMES[name] ?? name, element("span", { class: "muted" }, units.length)),
          element("div", {}, units.sort((one, other) => one.side.localeCompare(other.side)).map(counterLink)),
        ),
      ),
    );
  }

  toggle.addEventListener("click", () => {
    drawer.hidden = !drawer.hidden;
    toggle.ariaPressed = String(!drawer.hidden);
    draw();
  });
  playback.on("load", () => {
    shown = null;
  });
  playback.on("step", draw);
}
