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
      const whole = folded(label);
      if (id !== text && !words.every((word) => whole.includes(word))) return [];
      const parts = [...whole.split(/[\s()]+/), ...whole.split(/[^\p{L}\p{N}]+/u)];
      const exact = id === text || words.every((word) => parts.includes(word));
      const begins = words.every((word) => parts.some((each) => each.startsWith(word)));
      const rank = 8 * exact + 4 * begins + Boolean(sprite.map) + (sprite.map === board.map);
      return [{ id, spot: sprite, label, detail: whereabouts(reel, sprite), rank }];
    });
    return [...hexes, ...units.sort((one, other) => other.rank - one.rank)];
  }

  // A unit that is lost is on no map, so it leads to its story.
  function offer(found) {
    const words = [found.label, element("span", { class: "muted" }, found.detail)];
    if (found.spot.tray !== "eliminated" || found.spot.map) return button(words, () => show(found));
    words[1].append(": read its story");
    return button(words, () => location.assign(playback.url(`/units/${encodeURIComponent(found.id)}`, {}, { branch: playback.view.branch })));
  }

  function show({ spot, label, detail }) {
    results.replaceChildren();
    field.blur();
    if (!playback.board.light([spot])) toast(`${label}: ${detail}.`);
  }

  field.addEventListener("input", () => {
    const found = matches(field.value.trim());
    results.replaceChildren(...found.slice(0, MOST).map(offer));
    if (found.length > MOST) results.append(element("p", { class: "muted" }, `${found.length - MOST} more. Type more of the name.`));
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
