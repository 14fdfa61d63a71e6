// Pan and zoom for an SVG, by mouse, wheel, or one or two fingers.

const MOST_ZOOM = 5;
const READABLE = 0.8; // Pixels to a map unit at which a counter's factors can be read.
const NUMBERS_READABLE = 0.6;
const DRAG_THRESHOLD = 5;
const MARGIN = 60;

export class Viewport {
  #svg;
  #sheet = { width: 1, height: 1 };
  #pointers = new Map();
  #travelled = 0;
  #view = { x: 0, y: 0, scale: 1 }; // The centre, in map units.

  constructor(svg) {
    this.#svg = svg;
    svg.addEventListener("pointerdown", (event) => this.#press(event));
    window.addEventListener("pointermove", (event) => this.#drag(event));
    for (const type of ["pointerup", "pointercancel"]) {
      window.addEventListener(type, (event) => {
        this.#pointers.delete(event.pointerId);
        svg.classList.remove("dragging");
      });
    }
    svg.addEventListener("dragstart", (event) => event.preventDefault());
    // A drag that ends on a counter is not a click on it.
    svg.addEventListener("click", (event) => {
      if (event.detail && this.#travelled > DRAG_THRESHOLD) event.preventDefault();
    });
    svg.addEventListener("wheel", (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
      this.zoom(Math.exp(-pixels / 400), event.clientX, event.clientY);
    }, { passive: false });
    new ResizeObserver(() => this.#draw()).observe(svg);
  }

  get #box() {
    return this.#svg.getBoundingClientRect();
  }

  get #fitting() {
    const { width, height } = this.#box;
    return Math.min(width / this.#sheet.width, height / this.#sheet.height, 1.5);
  }

  // Lay out a new sheet, close enough to read, around a point of interest.
  open(sheet, [x, y]) {
    this.#sheet = sheet;
    this.#view = { x, y, scale: Math.max(this.#fitting, READABLE) };
    this.#draw();
  }

  fit() {
    this.#view.scale = this.#fitting;
    this.#draw();
  }

  zoom(factor, clientX, clientY) {
    const box = this.#box;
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

  // Move only if the area is not already in sight, so that the map stays still when it can.
  reveal([left, top, right, bottom], [focusX, focusY]) {
    const view = this.#view;
    const box = this.#box;
    const centred = (centre, pixels, low, high, focus) => {
      const half = pixels / view.scale / 2 - MARGIN;
      if (low >= centre - half && high <= centre + half) return centre;
      return Math.min(Math.max((low + high) / 2, focus - half), focus + half);
    };
    view.x = centred(view.x, box.width, left, right, focusX);
    view.y = centred(view.y, box.height, top, bottom, focusY);
    this.#draw();
  }

  #press(event) {
    if (event.button) return;
    this.#pointers.set(event.pointerId, event);
    this.#travelled = 0;
  }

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
      const gap = (point) => Math.hypot(point.clientX - other.clientX, point.clientY - other.clientY) || 1;
      this.zoom(gap(event) / gap(before), other.clientX, other.clientY);
    } else {
      this.#view.x -= dx / this.#view.scale;
      this.#view.y -= dy / this.#view.scale;
      this.#draw();
    }
  }

  #draw() {
    const view = this.#view;
    const width = this.#box.width / view.scale;
    const height = this.#box.height / view.scale;
    const within = (centre, span, size) =>
      span >= size ? size / 2 : Math.min(Math.max(centre, span / 2), size - span / 2);
    view.x = within(view.x, width, this.#sheet.width);
    view.y = within(view.y, height, this.#sheet.height);
    const area = `${view.x - width / 2} ${view.y - height / 2} ${width} ${height}`;
    // Setting it, even to the same value, lays out every counter again.
    if (this.#svg.getAttribute("viewBox") !== area) this.#svg.setAttribute("viewBox", area);
    this.#svg.classList.toggle("far", view.scale < NUMBERS_READABLE);
  }
}
