// On a crowded map, counters are grouped by area, and the browser is spared those out of sight.

import { drawing } from "./dom.js";

const CROWD = 300;
const SIDE = 250;

export class Tiles {
  #layer;
  #tiles = new Map();
  #margin;
  #sight = null;

  constructor(layer, reel) {
    this.#layer = layer;
    this.crowded = (reel.frame(reel.first).changes?.length ?? 0) > CROWD;
    this.#margin = reel.looks.reduce((most, { size }) => Math.max(most, size), 0);
  }

  // With so many drawn, sliding one costs more than a frame, and each is too small to follow.
  get thronged() {
    return this.crowded && [...this.#layer.children].reduce((sum, group) => sum + group.childElementCount, 0) > 2 * CROWD;
  }

  // Where the counters of a station belong.
  groupAt({ x, y }) {
    if (!this.crowded) return this.#layer;
    const [left, top] = [x, y].map((each) => Math.floor(each / SIDE) * SIDE);
    const key = `${left} ${top}`;
    if (!this.#tiles.has(key)) {
      this.#tiles.set(key, { left, top, shown: true, group: this.#layer.appendChild(drawing("g")) });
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
    if (shown && !tile.shown) this.#layer.append(tile.group);
    if (!shown && tile.shown) tile.group.remove();
    tile.shown = shown;
  }
}
