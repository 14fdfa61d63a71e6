// Pan and zoom for an SVG, by mouse, wheel, or one or two fingers.

import { prefersReducedMotion } from "./dom.js";

const PAN_DURATION = 280;
const MOST_ZOOM = 5;
const READABLE = 0.8; // Pixels to a map unit at which a counter's factors can be read.
const NUMBERS_READABLE = 0.6;
const DRAG_THRESHOLD = 5;
const MARGIN = 60;

export class Viewport {
  /** @type {SVGSVGElement} */
  #svg;
  /** @type {ViewportOptions["onMove"]} */
  #onMove; // Told what is in sight, whenever that may have changed.
  #sheet = { width: 1, height: 1 };
  /** @type {Map<number, PointerEvent>} */
  #pointers = new Map();
  #travelled = 0;
  /** @type {number} */
  #panFrame = null;
  #box = new DOMRect(0, 0, 1, 1); // Measured only when it changes, since measuring lays the page out.
  captured = false; // A tool has the pointer that is down, so dragging does not move the map.
  #view = { x: 0, y: 0, scale: 1 }; // The centre, in map units.

  /**
   * Listens to an SVG. In the middle of an article, the wheel belongs to the page unless Ctrl is held.
   * @param {SVGSVGElement} svg
   * @param {ViewportOptions} [options]
   */
  constructor(svg, { inline = false, onMove } = {}) {
    this.#svg = svg;
    this.#onMove = onMove;
    this.#box = svg.getBoundingClientRect();
    svg.addEventListener("pointerdown", (event) => this.#press(event));
    window.addEventListener("pointermove", (event) => this.#drag(event));
    for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
      window.addEventListener(type, (event) => {
        this.#pointers.delete(event.pointerId);
        svg.classList.remove("dragging");
      });
    }
    svg.addEventListener("dragstart", (event) => event.preventDefault());
    svg.addEventListener(
      "wheel",
      (event) => {
        if (inline && !event.ctrlKey) return;
        event.preventDefault();
        const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
        this.zoom(Math.exp(-pixels / 400), event.clientX, event.clientY);
      },
      { passive: false },
    );
    new ResizeObserver(() => {
      this.#box = svg.getBoundingClientRect();
      this.#draw();
    }).observe(svg);
  }

  /** Whether the press that has just ended went far enough not to be a click. */
  get dragged() {
    return this.#travelled > DRAG_THRESHOLD;
  }

  get pinching() {
    return this.#pointers.size > 1;
  }

  get scale() {
    return this.#view.scale;
  }

  /** What is in sight: left, top, width and height. */
  get crop() {
    const { x, y, scale } = this.#view;
    const [width, height] = [this.#box.width / scale, this.#box.height / scale];
    return [x - width / 2, y - height / 2, width, height];
  }

  /** @param {number[]} area */
  set crop([left, top, width, height]) {
    const scale = Math.min(this.#box.width / width, this.#box.height / height, MOST_ZOOM);
    this.#view = {
      x: left + width / 2,
      y: top + height / 2,
      scale: Math.max(scale, this.#fitting),
    };
    this.#draw();
  }

  /** @param {{ clientX: number, clientY: number }} event */
  pointOf({ clientX, clientY }) {
    const box = this.#svg.getBoundingClientRect();
    const [left, top] = this.crop;
    return {
      x: left + (clientX - box.left) / this.scale,
      y: top + (clientY - box.top) / this.scale,
    };
  }

  /**
   * Returns the corner for a rectangle, moved as little as keeps it in sight.
   * @param {number[]} area
   */
  keepInView([x, y, width, height]) {
    const [left, top, across, down] = this.crop;
    return [Math.max(Math.min(x, left + across - width), left), Math.max(Math.min(y, top + down - height), top)];
  }

  get #fitting() {
    const { width, height } = this.#box;
    return Math.min(width / this.#sheet.width, height / this.#sheet.height, 1.5);
  }

  /**
   * Lays out a new sheet, close enough to read, around a point of interest.
   * @param {Size} sheet
   * @param {number[]} point
   */
  open(sheet, [x, y]) {
    cancelAnimationFrame(this.#panFrame);
    this.#sheet = sheet;
    this.#view = { x, y, scale: Math.max(this.#fitting, READABLE) };
    this.#draw();
  }

  fit() {
    this.#view.scale = this.#fitting;
    this.#draw();
  }

  /**
   * @param {number} factor
   * @param {number} [clientX]
   * @param {number} [clientY]
   */
  zoom(factor, clientX, clientY) {
    cancelAnimationFrame(this.#panFrame);
    const box = this.#svg.getBoundingClientRect();
    const view = this.#view;
    const scale = Math.min(Math.max(view.scale * factor, this.#fitting), MOST_ZOOM);
    if (clientX !== undefined) {
      const shift = 1 / view.scale - 1 / scale;
      view.x += (clientX - box.left - box.width / 2) * shift;
      view.y += (clientY - box.top - box.height / 2) * shift;
    }
    view.scale = scale;
    this.#draw();
  }

  /**
   * Pans to an area unless it is in sight, so that the map stays still when it can.
   * @param {number[]} area
   * @param {number[]} focus
   * @param {boolean} animated
   */
  reveal([left, top, right, bottom], [focusX, focusY], animated = false) {
    cancelAnimationFrame(this.#panFrame);
    const view = this.#view;
    const box = this.#box;
    /**
     * @param {number} centre
     * @param {number} pixels
     * @param {number} low
     * @param {number} high
     * @param {number} focus
     */
    const centred = (centre, pixels, low, high, focus) => {
      const half = Math.max(pixels / view.scale / 2 - MARGIN, 0);
      if (low >= centre - half && high <= centre + half) return centre;
      return Math.min(Math.max((low + high) / 2, focus - half), focus + half);
    };
    const [x, y] = [centred(view.x, box.width, left, right, focusX), centred(view.y, box.height, top, bottom, focusY)];
    if (x === view.x && y === view.y) return;
    const [from, began] = [{ ...view }, performance.now()];
    const move = () => {
      const done = animated && !prefersReducedMotion() ? Math.min((performance.now() - began) / PAN_DURATION, 1) : 1;
      const eased = 1 - (1 - done) ** 3;
      Object.assign(view, { x: from.x + (x - from.x) * eased, y: from.y + (y - from.y) * eased });
      this.#draw();
      if (done < 1) this.#panFrame = requestAnimationFrame(move);
    };
    move();
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.button) return;
    cancelAnimationFrame(this.#panFrame);
    this.#pointers.set(event.pointerId, event);
    this.#travelled = 0;
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const before = this.#pointers.get(event.pointerId);
    if (!before) return;
    this.#pointers.set(event.pointerId, event);
    const dx = event.clientX - before.clientX;
    const dy = event.clientY - before.clientY;
    this.#travelled += Math.hypot(dx, dy);
    this.#svg.classList.add("dragging");
    const other = [...this.#pointers.values()].find((each) => each !== event);
    if (other) {
      /** @param {PointerEvent} point */
      const gap = (point) => Math.hypot(point.clientX - other.clientX, point.clientY - other.clientY) || 1;
      this.zoom(gap(event) / gap(before), other.clientX, other.clientY);
    } else if (!this.captured) {
      this.#view.x -= dx / this.#view.scale;
      this.#view.y -= dy / this.#view.scale;
      this.#draw();
    }
  }

  #draw() {
    if (!this.#box.width || !this.#box.height) return;
    const view = this.#view;
    const width = this.#box.width / view.scale;
    const height = this.#box.height / view.scale;
    /**
     * @param {number} centre
     * @param {number} span
     * @param {number} size
     */
    const within = (centre, span, size) =>
      span >= size ? size / 2 : Math.min(Math.max(centre, span / 2), size - span / 2);
    view.x = within(view.x, width, this.#sheet.width);
    view.y = within(view.y, height, this.#sheet.height);
    const area = `${view.x - width / 2} ${view.y - height / 2} ${width} ${height}`;
    // Setting it, even to the same value, lays out every counter again.
    if (this.#svg.getAttribute("viewBox") !== area) this.#svg.setAttribute("viewBox", area);
    this.#onMove?.(this.crop);
    this.#svg.classList.toggle("far", view.scale < NUMBERS_READABLE);
  }
}
