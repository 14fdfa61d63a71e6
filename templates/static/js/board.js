// Shows frames on the map. It applies and undoes the server's changes, and no more.

import { CounterCanvas } from "./counter-canvas.js";
import { prefersReducedMotion, setMarkup, svgElement } from "./dom.js";
import { spriteOf } from "./frame-page.js";
import { layInOrder, Tiles } from "./tiles.js";
import { Viewport } from "./viewport.js";

const LAYERS = [
  "sheet",
  "ground",
  "underlay",
  "under",
  "pieces",
  "overlay",
  "over",
  "sketches",
  "highlights",
  "fan",
  "scratch",
];
const MOST_SLIDING = 40;
const FAN_ROW = 5;

export class Board extends EventTarget {
  /** @type {FramePage} */
  #framePage;
  /** @type {number} */
  #step;
  /** @type {Map<string, number>} */
  #sheets;
  /** @type {Map<string, SVGElement>} */
  #nodes = new Map();
  /** @type {MapSheet} */
  #sheet = null;
  /** @type {Tiles} */
  #tiles;
  /** @type {CounterCanvas} */
  #canvas;
  /** @type {number[]} */
  #visibleArea = null;
  /** @type {string[]} */
  #fanned = [];
  /** @type {Animation[]} */
  #slides = [];
  /** @type {Map<string, Sprite>} */
  sprites;
  /** @type {string} */
  map = null;
  /** @type {Record<string, SVGElement>} */
  layers = {};
  follow = true;
  slideTime = 500;

  /**
   * @param {SVGSVGElement} svg
   * @param {FramePage} framePage
   * @param {ViewportOptions} options
   */
  constructor(svg, framePage, options = {}) {
    super();
    this.svg = svg;
    for (const name of LAYERS) this.layers[name] = svg.appendChild(svgElement("g", { class: `${name}-layer` }));
    this.viewport = new Viewport(svg, {
      ...options,
      onMove: (visibleArea) => {
        this.#visibleArea = visibleArea;
        this.#canvas.setVisibleArea(visibleArea, this.viewport.scale);
        this.#tiles.setVisibleArea(visibleArea);
      },
    });
    for (const type of /** @type {const} */ (["pointermove", "pointerdown"]))
      svg.addEventListener(type, (event) => this.#tiles.crowded && this.#tiles.pointAt(this.viewport.pointOf(event)));
    this.load(framePage);
  }

  /**
   * Loads another line or view of the same game. The map stays where it is.
   * @param {FramePage} framePage
   */
  load(framePage) {
    this.#framePage = framePage;
    this.#step = framePage.first - 1;
    this.#sheets = new Map();
    this.#fanned = [];
    this.sprites = new Map();
    this.#nodes.clear();
    for (const name of ["ground", "pieces", "fan"]) this.layers[name].replaceChildren();
    this.#tiles = new Tiles(this.layers.pieces, framePage);
    this.#tiles.setVisibleArea(this.#visibleArea);
    this.#tiles.yieldToCanvas(false);
    this.#canvas?.close();
    this.#canvas = new CounterCanvas(this.layers.pieces, framePage, (painting) => this.#tiles.yieldToCanvas(painting));
    if (this.#visibleArea) this.#canvas.setVisibleArea(this.#visibleArea, this.viewport.scale);
  }

  /** @param {number} step @param {boolean} slide */
  goTo(step, slide = false) {
    this.closeFan();
    for (const animation of this.#slides.splice(0)) animation.cancel();
    const [from, before] = [this.#step, new Map()];
    /** @param {Frame} frame @param {boolean} forward */
    const apply = (frame, forward) => {
      for (const [name, old, now] of frame.changes ?? []) {
        if (!before.has(name)) before.set(name, this.sprites.get(name));
        this.sprites.set(name, spriteOf(forward ? now : old));
      }
      for (const change of frame.sheets ?? []) this.#sheets.set(change.map, forward ? change.after : change.before);
    };
    while (this.#step < step) apply(this.#framePage.frame(++this.#step), true);
    while (this.#step > step) apply(this.#framePage.frame(this.#step--), false);
    const frame = this.#framePage.frame(step);
    // Stepping through a roll leaves the map still, but a jump to one goes to where it mattered.
    const near = !slide && this.follow ? frame.near : null;
    const stays = this.#sheets.has(this.map) && (!this.follow || (slide && frame.near));
    this.showMap(near?.map ?? (stays ? this.map : frame.map), before.keys());
    if (near) this.viewport.reveal([near.x, near.y, near.x, near.y], [near.x, near.y]);
    if (frame.box && frame.map === this.map && this.follow) this.viewport.reveal(frame.box, frame.focus, slide);
    if (slide && !prefersReducedMotion() && before.size <= MOST_SLIDING && !this.#tiles.tooManyToAnimate)
      this.#slide(before, this.#framePage.frame(Math.max(from, step)), step > from);
  }

  /** @param {string} map @param {Iterable<string>} touched */
  showMap(map, touched = []) {
    const frame = this.#framePage.frame(this.#step);
    const sheet = this.#framePage.sheets[this.#sheets.get(map)];
    const [elsewhere, changed] = [map !== this.map, sheet !== this.#sheet];
    if (changed) {
      this.closeFan();
      if (sheet.svg !== this.#sheet?.svg) setMarkup(this.layers.sheet, sheet.svg);
    }
    const resized = changed && (sheet.width !== this.#sheet?.width || sheet.height !== this.#sheet?.height);
    [this.map, this.#sheet] = [map, sheet];
    this.#place(changed ? this.sprites.keys() : touched);
    const marked = frame.map === map ? frame : {};
    setMarkup(this.layers.under, marked.under ?? "");
    setMarkup(this.layers.over, marked.over ?? "");
    this.layers.highlights.replaceChildren();
    this.drawSketches();
    if (elsewhere || resized) this.viewport.open(sheet, this.#middle());
    if (elsewhere) this.dispatchEvent(new Event("map"));
  }

  drawSketches() {
    const drawn = this.#framePage.notes(this.#step).flatMap((entry) => entry.drawn);
    setMarkup(
      this.layers.sketches,
      drawn
        .filter(({ map }) => map === this.map)
        .map(({ svg }) => svg)
        .join(""),
    );
  }

  /**
   * Rings each spot, going to the first one's map. Returns whether there was any to ring.
   * @param {(Spot & { look?: number })[]} spots
   * @param {boolean} go
   */
  highlight(spots, go = true) {
    const known = spots.filter((spot) => spot?.map);
    if (go && known.length && known[0].map !== this.map) this.showMap(known[0].map);
    const here = known.filter((spot) => spot.map === this.map);
    this.layers.highlights.replaceChildren(
      ...here.map(({ x, y, look }) =>
        svgElement("circle", { cx: x, cy: y, r: 0.85 * (this.#framePage.looks[look]?.size ?? 40) }),
      ),
    );
    if (go && here.length)
      this.viewport.reveal([here[0].x, here[0].y, here[0].x, here[0].y], [here[0].x, here[0].y], true);
    return known.length > 0;
  }

  /** @param {number} stack */
  stackAt(stack) {
    return [...this.sprites]
      .filter(([, sprite]) => sprite?.level && sprite.stack === stack)
      .sort(([, one], [, other]) => other.layer - one.layer || other.level - one.level)
      .map(([name]) => name);
  }

  /**
   * Lays a stack out side by side, top counter first.
   * @param {number} stack
   */
  fanOut(stack) {
    const names = this.stackAt(stack);
    if (names.length < 2 || this.#fanned.includes(names[0])) return;
    this.closeFan();
    this.#fanned = names;
    const pitch = 1.15 * Math.max(...names.map((name) => this.#framePage.looks[this.sprites.get(name).look].size));
    const columns = Math.min(names.length, Math.max(FAN_ROW, Math.ceil(Math.sqrt(names.length))));
    const [width, height] = [columns * pitch, Math.ceil(names.length / columns) * pitch];
    const { x, y } = this.#framePage.stacks[stack];
    const [left, top] = this.viewport.keepInView([x - pitch / 2, y - pitch / 2, width, height]);
    this.layers.fan.append(
      svgElement("rect", { x: left - 3, y: top - 3, width: width + 6, height: height + 6, rx: 8 }),
    );
    names.forEach((name, at) => {
      const [across, down] = [(at % columns) + 0.5, Math.floor(at / columns) + 0.5];
      this.layers.fan
        .appendChild(this.#nodes.get(name))
        .setAttribute("transform", `translate(${left + across * pitch} ${top + down * pitch})`);
    });
  }

  closeFan() {
    if (!this.#fanned.length) return;
    this.#place(this.#fanned.splice(0));
    this.layers.fan.replaceChildren();
  }

  /** @param {Iterable<string>} names */
  #place(names) {
    /**
     * Puts sprites in their layers.
     * A stack's changes all come together, so appending by level keeps each stack in order.
     * @param {string} name
     */
    const height = (name) => this.sprites.get(name)?.order || (this.sprites.get(name)?.level ?? 0);
    for (const name of [...names].sort((one, other) => height(one) - height(other))) {
      const sprite = this.sprites.get(name);
      this.#canvas.set(name, sprite?.map === this.map && sprite.layer ? sprite : null);
      if (sprite?.map !== this.map) {
        this.#nodes.get(name)?.remove();
        continue;
      }
      const look = this.#framePage.looks[sprite.look];
      if (!this.#nodes.has(name)) this.#nodes.set(name, svgElement("g", look.name ? { "data-unit": name } : {}));
      const node = this.#nodes.get(name);
      if (node.dataset.look !== String(sprite.look)) setMarkup(node, look.svg).dataset.look = String(sprite.look);
      node.setAttribute("transform", `translate(${sprite.x} ${sprite.y})`);
      const point = this.#framePage.stacks[sprite.stack] ?? sprite;
      const group = sprite.layer ? this.#tiles.groupAt(point, sprite.layer, sprite.order) : this.layers.ground;
      layInOrder(group, node, sprite.order);
    }
    this.#canvas.paint(this.map);
  }

  /**
   * @param {Map<string, Sprite>} before
   * @param {Frame} frame
   * @param {boolean} forward
   */
  #slide(before, frame, forward) {
    for (const [name, old] of before) {
      const now = this.sprites.get(name);
      if (now?.map !== this.map) continue;
      const given = frame.paths?.[name] ?? [];
      const path = forward ? given : given.toReversed();
      const start = old?.map === this.map ? [old.x, old.y] : path[0];
      if (!start || (start[0] === now.x && start[1] === now.y && path.length < 3)) continue;
      const points = [start, ...path.slice(1, -1), [now.x, now.y]];
      const duration = Math.min(160 + 70 * points.length, this.slideTime);
      const stops = points.map(([x, y]) => ({ transform: `translate(${x}px, ${y}px)` }));
      this.#slides.push(this.#nodes.get(name).animate(stops, { duration, easing: "ease-in-out" }));
    }
  }

  #middle() {
    const here = [...this.sprites.values()].filter((sprite) => sprite?.map === this.map);
    /**
     * Halfway between the quartiles, since the median of two armies lies within one of them.
     * @param {"x" | "y"} axis
     */
    const middle = (axis) => {
      const sorted = here.map((sprite) => sprite[axis]).sort((a, b) => a - b);
      return (sorted[here.length >> 2] + sorted.at(-1 - (here.length >> 2))) / 2;
    };
    return here.length ? [middle("x"), middle("y")] : [this.#sheet.width / 2, this.#sheet.height / 2];
  }
}

/**
 * Makes the links in comments light up what they name, and go to the steps that they name.
 * @param {HTMLElement} root
 * @param {Board} board
 * @param {() => FramePage} currentPage
 * @param {(step: number) => void} seek
 */
export function followReferences(root, board, currentPage, seek) {
  /** @param {DOMStringMap} dataset */
  const spots = ({ hex, units }) =>
    hex ? [currentPage().hexes.get(hex)] : units.split("\n").map((unit) => board.sprites.get(unit));
  root.addEventListener("click", (event) => {
    const link = event.target.closest(".ref");
    if (!link) return;
    event.preventDefault();
    if (link.dataset.step) seek(Number(link.dataset.step));
    else if (!board.highlight(spots(link.dataset))) link.title = "Not on the map at this step";
  });
  root.addEventListener("mouseover", (event) => {
    const link = event.target.closest(".ref:not([data-step])");
    if (link) board.highlight(spots(link.dataset), false);
  });
}
