// Keeps counters in their layers. On a crowded map they are also grouped by area, and the browser
// is spared those out of sight.

import { svgElement } from "./dom.js";

const MANY_COUNTERS = 300;
const SIDE = 250;

/** @type {WeakMap<Element, number>} */
const orders = new WeakMap();

/**
 * Puts a node over all that are in a group, but for those of a higher order.
 * @param {SVGElement} group
 * @param {SVGElement} node
 * @param {number} order
 */
export function layInOrder(group, node, order) {
  node.remove();
  orders.set(node, order);
  let beneath = group.lastElementChild;
  while (orders.get(beneath) > order) beneath = beneath.previousElementSibling;
  if (beneath) beneath.after(node);
  else group.prepend(node);
}

export class Tiles {
  /** @type {SVGElement} */
  #root;
  /** @type {Map<number, SVGElement>} */
  #layers = new Map();
  /** @type {Map<string, Tile>} */
  #tiles = new Map();
  /** @type {number} */
  #margin;
  /** @type {number[]} */
  #visibleArea = null;
  /** @type {number[]} */
  #pointer = null; // While a canvas shows the counters, only those that can be clicked are in the page.

  /** @param {SVGElement} root @param {FramePage} framePage */
  constructor(root, framePage) {
    this.#root = root;
    this.crowded = (framePage.frame(framePage.first).changes?.length ?? 0) > MANY_COUNTERS;
    this.#margin = framePage.looks.reduce((most, { size }) => Math.max(most, size), 0);
  }

  // Whether too many counters are drawn to slide any.
  // Sliding one would cost more than a frame.
  get tooManyToAnimate() {
    if (!this.crowded || this.#pointer) return this.crowded;
    const shown = [...this.#tiles.values()].filter((tile) => tile.shown);
    return shown.reduce((sum, { group }) => sum + group.childElementCount, 0) > 2 * MANY_COUNTERS;
  }

  /** @param {number} number */
  #layer(number) {
    if (!this.#layers.has(number)) {
      const above = Math.min(...[...this.#layers.keys()].filter((each) => each > number));
      this.#layers.set(number, this.#root.insertBefore(svgElement("g"), this.#layers.get(above) ?? null));
    }
    return this.#layers.get(number);
  }

  /**
   * Returns where the counters of a stack belong. A piece that is in none has a tile to itself, to keep its order.
   * @param {Point} point
   * @param {number} number
   * @param {number} order
   */
  groupAt({ x, y }, number, order) {
    const layer = this.#layer(number);
    if (!this.crowded) return layer;
    const [left, top] = [x, y].map((each) => Math.floor(each / SIDE) * SIDE);
    const key = `${number} ${left} ${top} ${order}`;
    if (!this.#tiles.has(key)) {
      const group = svgElement("g");
      layInOrder(layer, group, order);
      this.#tiles.set(key, { left, top, layer, shown: true, group });
      this.#cull(this.#tiles.get(key));
    }
    return this.#tiles.get(key).group;
  }

  /** @param {number[]} visibleArea */
  setVisibleArea(visibleArea) {
    this.#visibleArea = visibleArea;
    for (const tile of this.#tiles.values()) this.#cull(tile);
  }

  /** @param {boolean} painting Whether a canvas shows the counters. */
  yieldToCanvas(painting) {
    this.#pointer = painting ? [-Infinity, -Infinity, 0, 0] : null;
    this.#root.classList.toggle("painted", painting);
    this.setVisibleArea(this.#visibleArea);
  }

  /** @param {Point} point */
  pointAt({ x, y }) {
    if (!this.#pointer) return;
    this.#pointer = [x, y, 0, 0];
    this.setVisibleArea(this.#visibleArea);
  }

  /** @param {Tile} tile */
  #cull(tile) {
    if (!this.#visibleArea) return;
    const [left, top, width, height] = this.#pointer ?? this.#visibleArea;
    /**
     * @param {number} start
     * @param {number} from
     * @param {number} span
     */
    const meets = (start, from, span) => start + SIDE + this.#margin > from && start - this.#margin < from + span;
    const shown = meets(tile.left, left, width) && meets(tile.top, top, height);
    // Chromium lays out a group even when it is not displayed, so it has to leave the page.
    if (shown && !tile.shown) layInOrder(tile.layer, tile.group, orders.get(tile.group));
    if (!shown && tile.shown) tile.group.remove();
    tile.shown = shown;
  }
}
