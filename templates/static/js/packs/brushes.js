// What each brush does to the map. A brush is {shape, name}; a place is a hex or a hexside.

import { setIn } from "./draft.js";
import { hexside } from "./grid.js";

/** @type {Record<string, "sides" | "routes" | "regions" | "landmarks">} */
const SETS = { hexside: "sides", route: "routes", region: "regions", landmark: "landmarks" };

/** @type {Record<string, string>} */
export const ADVICE = {
  hex: "Click or drag over hexes. Fill takes a whole patch of one terrain.",
  confirm: "Click or drag over hexes that are already right, to tick them off.",
  hexside: "Click an edge between two hexes, or drag along the edges.",
  route: "Drag from the middle of one hex to the next, or click them one after another.",
  region: "Drag over its hexes. Fill spreads as far as water and hexsides let it.",
  landmark: "Click each hex that is an objective.",
  caption: "Type the name here, then click its hex.",
};

/** @param {MapState} state @param {string} label */
export const terrainAt = (state, label) => state.hexes.get(label) ?? "clear";

/**
 * @param {MapState} state
 * @param {Brush} brush
 * @param {string} where
 * @param {boolean} erasing
 */
export function apply(state, { shape, name }, where, erasing) {
  /** @param {Set<string>} set */
  const toggle = (set) => (erasing ? set.delete(where) : set.add(where));
  if (shape === "hex") {
    if (erasing || name === "clear") state.hexes.delete(where);
    else state.hexes.set(where, name);
    state.checked.add(where);
  } else if (shape === "confirm") {
    toggle(state.checked);
  } else if (shape === "caption") {
    state.captions = state.captions.filter(({ hex }) => hex !== where);
    if (!erasing) state.captions.push({ text: name, hex: where });
  } else if (shape === "route" && erasing) {
    // A road is rubbed out whichever name it was drawn under.
    for (const [key, sides] of state.routes) if (key === name || key.startsWith(`${name}|`)) sides.delete(where);
  } else {
    toggle(setIn(state[SETS[shape]], name));
  }
}

/**
 * Returns the hexes that a fill reaches from one.
 * @param {MapState} state
 * @param {Grid} grid
 * @param {Brush} brush
 * @param {string} start
 */
export function patch(state, grid, { shape, name }, start) {
  /** @param {string} label */
  const isWater = (label) => ["lake", "sea"].includes(terrainAt(state, label));
  /** @type {(label: string) => string} */
  const alike =
    shape === "region"
      ? (label) => `${state.regions.get(name)?.has(label) ?? false} ${isWater(label)}`
      : (label) => terrainAt(state, label);
  const walls = new Set(shape === "region" ? [...state.sides.values()].flatMap((sides) => [...sides]) : []);
  const reached = new Set([start]);
  for (const label of reached) {
    for (const other of grid.neighbours(label))
      if (alike(other) === alike(start) && !walls.has(hexside(label, other))) reached.add(other);
  }
  return [...reached];
}

/**
 * Returns the places that some typed text names. Throws if it names one that the brush cannot take.
 * @param {Grid} grid
 * @param {Brush} brush
 * @param {string} text
 */
export function typedPlaces(grid, { shape }, text) {
  const labels = text
    .split(/[\s,;/-]+/)
    .filter(Boolean)
    .map((word) => {
      if (!grid.hexes.has(grid.read(word))) throw new Error(`“${word}” is not a hex of this map.`);
      return grid.read(word);
    });
  if (shape !== "hexside" && shape !== "route") return labels;
  if (labels.length < 2 || (shape === "hexside" && labels.length % 2))
    throw new Error(
      shape === "route" ? "Give the hexes of the road in order." : "Give each hexside as two hexes, such as 1011/1012.",
    );
  const sides = labels
    .slice(1)
    .map((label, at) => hexside(labels[at], label))
    .filter((_, at) => shape === "route" || at % 2 === 0);
  const broken = sides.find((side) => !grid.has(side));
  if (broken) throw new Error(`${broken.replace("/", " does not touch ")}.`);
  return sides;
}
