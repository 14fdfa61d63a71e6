// The map that is being edited, with its undo history, and its form in a pack.

import { Grid, hexside } from "./grid.js";

const UNDO_STEPS = 200;
const listed = (text = "") => text.split(/\s+/).filter(Boolean);
/** @param {Record<string, string>} texts */
const setsOf = (texts = {}) => new Map(Object.entries(texts).map(([name, text]) => [name, new Set(listed(text))]));
/** @param {string} kind @param {string} name */
export const routeKey = (kind, name) => (name ? `${kind}|${name}` : kind);

/** @param {PlaceSets} sets @param {string} name */
export function setIn(sets, name) {
  if (!sets.has(name)) sets.set(name, new Set());
  return sets.get(name);
}

/**
 * Returns what is painted on a map, as the brushes see it.
 * @param {PackMap} map
 * @param {Record<string, string>} shapes
 */
export function paintOf(map, shapes) {
  /** @type {Pick<MapState, "hexes" | "sides" | "routes" | "regions" | "landmarks">} */
  const paint = {
    hexes: new Map(),
    sides: new Map(),
    routes: new Map(),
    regions: setsOf(map.regions),
    landmarks: new Map(Object.entries(map.landmarks ?? {}).map(([name, { where }]) => [name, new Set(listed(where))])),
  };
  for (const [kind, places] of setsOf(map.terrain)) {
    for (const where of places) {
      if (shapes[kind] !== "hex")
        setIn(shapes[kind] === "route" ? paint.routes : paint.sides, kind).add(hexside(...where.split("/")));
      else if (kind !== "clear") paint.hexes.set(where, kind);
    }
  }
  for (const { path, kind = "road", name } of map.routes ?? []) {
    const hexes = listed(path);
    for (const [at, label] of hexes.slice(1).entries())
      setIn(paint.routes, routeKey(kind, name)).add(hexside(hexes[at], label));
  }
  return {
    ...paint,
    captions: structuredClone(map.captions ?? []),
    checked: new Set(listed(map.checked)),
  };
}

/**
 * Hexsides as paths of hexes. A named road doubles back at its forks, to stay in one piece.
 * @param {string[]} sides
 * @param {boolean} whole
 */
function paths(sides, whole) {
  /** @type {PlaceSets} */
  const links = new Map();
  for (const [one, other] of sides.map((side) => side.split("/"))) {
    setIn(links, one).add(other);
    setIn(links, other).add(one);
  }
  const found = [];
  for (const start of [...links.keys()].sort((a, b) => (links.get(b).size % 2) - (links.get(a).size % 2))) {
    while (links.get(start).size) {
      const [path, trail] = [[start], [start]];
      let end = 1;
      while (trail.length) {
        const [next] = links.get(trail.at(-1));
        if (next) {
          links.get(trail.at(-1)).delete(next);
          links.get(next).delete(trail.at(-1));
          trail.push(next);
          end = path.push(next);
        } else if (whole) {
          trail.pop();
          path.push(trail.at(-1));
        } else break;
      }
      found.push(path.slice(0, end).join(" "));
    }
  }
  return found;
}

export class Draft extends EventTarget {
  /** @type {MapState[]} */
  #past = [];
  /** @type {MapState[]} */
  #future = [];
  #shape = "";
  /** @type {Grid} */
  #grid;
  /** @type {string} */
  #saved;

  /** @param {PackMap} map @param {Record<string, string>} shapes */
  constructor(map, shapes) {
    super();
    /** @type {MapState} */
    this.state = {
      grid: map.grid,
      scan: map.scan ?? null,
      vouched: map.provenance === "supplied",
      aligned: map.stagger_provenance === "supplied",
      ...paintOf(map, shapes),
    };
    this.markSaved(this.map);
  }

  get grid() {
    const shape = JSON.stringify(this.state.grid);
    if (shape !== this.#shape) [this.#shape, this.#grid] = [shape, new Grid(this.state.grid)];
    return this.#grid;
  }

  get unsaved() {
    return JSON.stringify(this.map) !== this.#saved;
  }
  get canUndo() {
    return this.#past.length > 0;
  }
  get canRedo() {
    return this.#future.length > 0;
  }

  /** @param {PackMap} map */
  markSaved(map) {
    this.#saved = JSON.stringify(map);
  }

  /**
   * Makes an edit as one step of the history. The rest of a stroke is added to it with `amend`.
   * @param {(state: MapState) => unknown} edit
   */
  change(edit) {
    this.#past = [...this.#past.slice(-UNDO_STEPS), structuredClone(this.state)];
    this.#future = [];
    this.amend(edit);
  }

  /** @param {(state: MapState) => unknown} edit */
  amend(edit) {
    edit(this.state);
    this.dispatchEvent(new Event("change"));
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }
  redo() {
    this.#travel(this.#future, this.#past);
  }

  /** @param {MapState[]} from @param {MapState[]} to */
  #travel(from, to) {
    if (!from.length) return;
    to.push(this.state);
    this.state = from.pop();
    this.amend(() => {});
  }

  // How many painted places are off the grid.
  // They are kept until saving, in case the grid is put back.
  get offGridCount() {
    const { hexes, sides, routes } = this.state;
    const places = [...hexes.keys(), ...[...sides.values(), ...routes.values()].flatMap((each) => [...each])];
    return places.filter((where) => !this.grid.has(where)).length;
  }

  get map() {
    const { state, grid } = this;
    /** @param {Iterable<string>} places */
    const kept = (places) => [...places].filter((where) => grid.has(where)).sort();
    /** @param {Iterable<[string, Set<string>]>} sets */
    const texts = (sets) =>
      Object.fromEntries([...sets].map(([name, places]) => [name, kept(places).join(" ")]).filter(([, text]) => text));
    const kinds = new Map();
    for (const [label, kind] of state.hexes) setIn(kinds, kind).add(label);
    return {
      grid: state.grid,
      provenance: state.vouched ? "supplied" : "schematic",
      stagger_provenance: state.vouched || state.aligned ? "supplied" : "inferred",
      terrain: texts([...kinds, ...state.sides].sort(([a], [b]) => a.localeCompare(b))),
      regions: texts(state.regions),
      routes: [...state.routes].flatMap(([key, sides]) => {
        const [kind, ...name] = key.split("|");
        return paths(kept(sides), name.length > 0).map((path) => ({
          path,
          kind,
          name: name.join("|"),
        }));
      }),
      captions: state.captions.filter(({ hex }) => grid.has(hex)),
      landmarks: Object.fromEntries(Object.entries(texts(state.landmarks)).map(([name, where]) => [name, { where }])),
      scan: state.scan,
      checked: kept(state.checked).join(" "),
    };
  }
}
