// Finds a unit or a hex by what is typed.

import { button, byId, element } from "../dom.js";
import { toast } from "./requests.js";

const MOST = 8;
/** @type {Record<string, string>} */
const TRAY_NAMES = { eliminated: "eliminated", exited: "left the map", waiting: "not yet in play" };

/** @param {FramePage} framePage @param {Sprite} sprite */
function locationName(framePage, sprite) {
  return TRAY_NAMES[sprite.tray] ?? (sprite.tray || framePage.stacks[sprite.stack].name);
}

/** @param {ReplayParts} parts */
export function setUpFinder({ playback }) {
  const [field, results] = [byId("find"), byId("found")];
  /** @param {string} text */
  const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

  /** @param {string} text */
  function matches(text) {
    const { framePage, board } = playback;
    const words = folded(text).split(/\s+/).filter(Boolean);
    if (!words.length) return [];
    /** @param {string} label */
    const bare = (label) => folded(label).replace(/\W/g, "").replace(/^0+/, "");
    const hexes = [...framePage.hexes.values()]
      .filter(({ hex }) => bare(hex) === bare(text))
      .map((spot) => ({ spot, label: `Hex ${spot.hex}`, detail: spot.terrain }));
    const units = [...board.sprites].flatMap(([id, sprite]) => {
      const { name, side } = framePage.looks[sprite?.look] ?? {};
      if (!name) return [];
      const label = `${side} ${name}`.trim();
      const whole = folded(label);
      if (id !== text && !words.every((word) => whole.includes(word))) return [];
      const parts = [...whole.split(/[\s()]+/), ...whole.split(/[^\p{L}\p{N}]+/u)];
      const exact = id === text || words.every((word) => parts.includes(word));
      const begins = words.every((word) => parts.some((each) => each.startsWith(word)));
      const rank = (exact ? 8 : 0) + (begins ? 4 : 0) + (sprite.map ? 1 : 0) + (sprite.map === board.map ? 1 : 0);
      return [{ id, spot: sprite, label, detail: locationName(framePage, sprite), rank }];
    });
    return [...hexes, ...units.sort((one, other) => other.rank - one.rank)];
  }

  /**
   * Builds a result's button. A unit that is lost is on no map, so it leads to its story.
   * @param {SearchResult} found
   */
  function offer(found) {
    const detail = element("span", { class: "muted" }, found.detail);
    const words = [found.label, detail];
    if (found.spot.tray !== "eliminated" || found.spot.map) return button(words, () => show(found));
    detail.append(": read its story");
    return button(words, () => location.assign(playback.pageOf("units", found.id)));
  }

  /** @param {SearchResult} result */
  function show({ spot, label, detail }) {
    results.replaceChildren();
    field.blur();
    if (!playback.board.highlight([spot])) toast(`${label}: ${detail}.`);
  }

  function search() {
    const found = matches(field.value.trim());
    results.replaceChildren(...found.slice(0, MOST).map(offer));
    if (found.length > MOST)
      results.append(element("p", { class: "muted" }, `${found.length - MOST} more. Type more of the name.`));
    if (field.value.trim() && !found.length)
      results.append(element("p", { class: "muted" }, "No unit or hex is called that."));
  }

  field.addEventListener("input", search);
  playback.on("ready", search); // Something may have been typed while the frames were loading.
  field.form.addEventListener("submit", (event) => {
    event.preventDefault();
    results.querySelector("button")?.click();
  });
  field.form.addEventListener("keydown", (event) => {
    /** @type {HTMLElement[]} */
    const stops = [field, ...results.querySelectorAll("button")];
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") results.replaceChildren();
    if (!move) return;
    event.preventDefault();
    stops[stops.indexOf(event.target) + move]?.focus();
  });
  document.addEventListener("pointerdown", ({ target }) => field.form.contains(target) || results.replaceChildren());
  playback.on("ready", () =>
    matches(playback.given.get("find") ?? "")
      .slice(0, 1)
      .forEach(show),
  );
}
