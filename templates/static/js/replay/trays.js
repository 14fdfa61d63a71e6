// The units that are out of play: eliminated, exited, waiting, or in a named box.

import { byId, drawing, element, served } from "../dom.js";

const NAMES = { eliminated: "Eliminated", exited: "Left the map", waiting: "Waiting to enter" };

export function counterPicture({ svg, size }) {
  const half = 0.6 * size;
  return served(drawing("svg", { viewBox: `${-half} ${-half} ${2 * half} ${2 * half}`, "aria-hidden": "true" }), svg);
}

export function setUpTrays({ playback }) {
  const [drawer, toggle] = [byId("trays"), byId("show-trays")];
  let shown = null;

  function draw() {
    if (drawer.hidden) return;
    const { reel, board } = playback;
    const out = [...board.sprites].filter(([, sprite]) => sprite?.tray);
    const now = JSON.stringify(out.map(([id, { look, tray }]) => [id, look, tray]));
    if (now === shown) return;
    shown = now;
    const trays = new Map(Object.keys(NAMES).map((name) => [name, []]));
    for (const [id, { look, tray }] of out) trays.set(tray, [...(trays.get(tray) ?? []), { id, ...reel.looks[look] }]);
    drawer.replaceChildren(...[...trays].map(([name, units]) => element("section", { "data-tray": name },
      element("h2", {}, NAMES[name] ?? name, element("span", { class: "muted" }, units.length)),
      element("div", {}, units.sort((one, other) => one.side.localeCompare(other.side)).map((unit) => {
        const label = `${unit.side} ${unit.name}`.trim();
        const href = playback.url(`/units/${encodeURIComponent(unit.id)}`, {}, { branch: playback.view.branch });
        return element("a", { href, title: label, "aria-label": label, "data-waiting": unit.id, draggable: false }, counterPicture(unit));
      })))));
  }

  toggle.addEventListener("click", () => {
    drawer.hidden = !drawer.hidden;
    toggle.ariaPressed = !drawer.hidden;
    draw();
  });
  playback.on("reel", () => { shown = null; });
  playback.on("step", draw);
}
