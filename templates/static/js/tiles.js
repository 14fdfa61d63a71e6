// Keeps counters in their layers. On a crowded map they are also grouped by area, and the browser
// is spared those out of sight.

import { drawing } from "./dom.js";

const CROWD = 300;
const SIDE = 250;

export class Tiles {
  #root;
  #layers = new Map();
  #tiles = new Map();
  #margin;
  #sight = null;

  constructor(root, reel) {
    this.#root = root;
    this.crowded = (reel.frame(reel.first).changes?.length ?? 0) > CROWD;
    this.#margin = reel.looks.reduce((most, { size }) => Math.max(most, size), 0);
  }

  // With so many drawn, sliding one costs more than a frame, and each is too small to follow.
  get thronged() {
    return this.crowded && [...this.#tiles.values()].reduce((sum, { shown, group }) => sum + shown * group.childElementCount, 0) > 2 * CROWD;
  }

  #layer(number) {
    if (!this.#layers.has(number)) {
      const above = Math.min(...[...this.#layers.keys()].filter((each) => each > number));
      this.#layers.set(number, this.#root.insertBefore(drawing("g"), this.#layers.get(above) ?? null));
    }
    return this.#layers.get(number);
  }

  // Where the counters of a station belong.
  groupAt({ x, y }, number) {
    const layer = this.#layer(number);
    if (!this.crowded) return layer;
    const [left, top] = [x, y].map((each) => Math.floor(each / SIDE) * SIDE);
    const key = `${number} ${left} ${top}`;
    if (!this.#tiles.has(key)) {
      this.#tiles.set(key, { left, top, layer, shown: true, group: layer.appendChild(drawing("g")) });
      this.#cull(this.#tiles.get(key));
    }
    return this.#tiles.get(key).group;
  }

  look(sight) {
    this.#sight = sight;
    for (const tile of this.#tiles.values()) this.#cull(tile);
  }

  #cull(tile) {
    if (!this.#sight) return;
    const [left, top, width, height] = this.#sight;
    const meets = (start, from, span) => start + SIDE + this.#margin > from && start - this.#margin < from + span;
    const shown = meets(tile.left, left, width) && meets(tile.top, top, height);
    // Chromium lays out a group even when it is not displayed, so it has to leave the page.
    if (shown && !tile.shown) tile.layer.append(tile.group);
    if (!shown && tile.shown) tile.group.remove();
    tile.shown = shown;
  }
}
