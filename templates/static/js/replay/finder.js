// Finds a unit or a hex by what is typed.

import { button, byId, element } from "../dom.js";
import { toast } from "./server.js";

const MOST = 8;
const FATES = { eliminated: "eliminated", exited: "left the map", waiting: "not yet in play" };

export function whereabouts(reel, sprite) {
  return FATES[sprite.tray] ?? (sprite.tray || reel.stations[sprite.station].name);
}

export function setUpFinder({ playback }) {
  const [field, results] = [byId("find"), byId("found")];
  const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

  function matches(text) {
    const { reel, board } = playback;
    const words = folded(text).split(/\s+/).filter(Boolean);
    if (!words.length) return [];
    const bare = (label) => folded(label).replace(/\W/g, "").replace(/^0+/, "");
    const hexes = [...reel.hexes.values()].filter(({ hex }) => bare(hex) === bare(text))
      .map((spot) => ({ spot, label: `Hex ${spot.hex}`, detail: spot.terrain }));
    const units = [...board.sprites].flatMap(([id, sprite]) => {
      const { name, side } = reel.looks[sprite?.look] ?? {};
      if (!name) return [];
      const label = `${side} ${name}`.trim();
      const known = folded(label).split(/[\s()]+/);
      const fits = id === text || words.every((word) => known.some((each) => each.startsWith(word)));
      const exact = id === text || words.every((word) => known.includes(word));
      return fits ? [{ spot: sprite, label, detail: whereabouts(reel, sprite), rank: 2 * exact + Boolean(sprite.map) }] : [];
    });
    return [...hexes, ...units.sort((one, other) => other.rank - one.rank)];
  }

  function show({ spot, label, detail }) {
    results.replaceChildren();
    field.blur();
    if (!playback.board.light([spot])) toast(`${label}: ${detail}.`);
  }

  field.addEventListener("input", () => {
    const found = matches(field.value.trim());
    results.replaceChildren(...found.slice(0, MOST).map((each) =>
      button([each.label, element("span", { class: "muted" }, each.detail)], () => show(each))));
    if (field.value.trim() && !found.length) results.append(element("p", { class: "muted" }, "No unit or hex is called that."));
  });
  field.form.addEventListener("submit", (event) => {
    event.preventDefault();
    results.querySelector("button")?.click();
  });
  field.form.addEventListener("keydown", (event) => {
    const stops = [field, ...results.querySelectorAll("button")];
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") results.replaceChildren();
    if (!move) return;
    event.preventDefault();
    stops[stops.indexOf(event.target) + move]?.focus();
  });
  document.addEventListener("pointerdown", ({ target }) => field.form.contains(target) || results.replaceChildren());
  playback.on("ready", () => matches(playback.given.get("find") ?? "").slice(0, 1).forEach(show));
}
