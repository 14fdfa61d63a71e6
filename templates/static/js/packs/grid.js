// Where hexes lie, in the units of the drawn map, and how a picture is fitted to them.

export const SIDE = 30;
const MARGIN = 16;
const HALF_HEIGHT = Math.sqrt(3) / 2;

/** @param {string} label @returns {[column: number, row: number]} */
export const numbers = (label) => [Number(label.slice(0, 2)), Number(label.slice(-2))];
/** @param {...string} labels The hexes on its two sides. */
export const hexside = (...labels) => labels.sort().join("/");
/** @param {number[]} one @param {number[]} other */
export const gap = ([x1, y1], [x2, y2]) => Math.hypot(x1 - x2, y1 - y2);

export class Grid {
  /** @type {GridShape} */
  #shape;

  /** @param {GridShape} shape */
  constructor(shape) {
    this.#shape = shape;
    /** @param {number} count */
    const range = (count) => Array.from({ length: count }, (_, at) => at + 1);
    this.hexes = new Set(
      range(shape.columns).flatMap((column) => range(shape.rows).map((row) => this.label(column, row))),
    );
    const [width, height] = this.#oriented(1.5 * shape.columns + 0.5, HALF_HEIGHT * (2 * shape.rows + 1));
    this.size = { width: width * SIDE + 2 * MARGIN, height: height * SIDE + 2 * MARGIN };
  }

  /** @param {number} column @param {number} row */
  label(column, row) {
    return [column, row]
      .map((number) => String(number).padStart(2, "0"))
      .join(this.#shape.labels === "dotted" ? "." : "");
  }

  /**
   * Returns a typed label in either style, whether or not the grid reaches it.
   * @param {string} text
   */
  read(text) {
    return /^\d\d\.?\d\d$/.test(text) && numbers(text).every(Boolean) ? this.label(...numbers(text)) : null;
  }

  /** @param {number} across @param {number} along */
  #oriented(across, along) {
    return this.#shape.first_number === "north-south" ? [along, across] : [across, along];
  }

  /** @param {number} column */
  #shifted(column) {
    return Number(column % 2 === (this.#shape.stagger === "odd" ? 1 : 0));
  }

  /** @param {string} label */
  centre(label) {
    const [column, row] = numbers(label);
    return this.#oriented(1.5 * column - 0.5, HALF_HEIGHT * (2 * row - 1 + this.#shifted(column))).map(
      (n) => n * SIDE + MARGIN,
    );
  }

  /** @param {string} label @param {number} scale */
  outline(label, scale = 1) {
    const [x, y] = this.centre(label);
    const corners = [0, 1, 2, 3, 4, 5].map((corner) =>
      this.#oriented(Math.cos((corner * Math.PI) / 3), Math.sin((corner * Math.PI) / 3)),
    );
    return `M${corners.map(([dx, dy]) => `${(x + dx * SIDE * scale).toFixed(1)} ${(y + dy * SIDE * scale).toFixed(1)}`).join("L")}Z`;
  }

  /** @param {string} label */
  neighbours(label) {
    const [column, row] = numbers(label);
    const upper = row - 1 + this.#shifted(column);
    const ring = [
      [0, row - 1],
      [0, row + 1],
      [1, upper],
      [1, upper + 1],
      [-1, upper],
      [-1, upper + 1],
    ];
    return ring.map(([step, r]) => this.label(column + step, r)).filter((other) => this.hexes.has(other));
  }

  /**
   * Whether a hex is on the grid, or a hexside joins two of its neighbours.
   * @param {string} where
   */
  has(where) {
    const [one, other] = where.split("/");
    return this.hexes.has(one) && (!other || this.neighbours(one).includes(other));
  }

  /** @param {number[]} point */
  at(point) {
    const [x, y] = point.map((n) => (n - MARGIN) / SIDE);
    const [across, along] = this.#oriented(x, y);
    const first = Math.floor((across + 0.5) / 1.5);
    const near = [first, first + 1].map((column) =>
      this.label(column, Math.round((along / HALF_HEIGHT + 1 - this.#shifted(column)) / 2)),
    );
    const [best] = near
      .filter((label) => this.hexes.has(label))
      .sort((a, b) => gap(this.centre(a), point) - gap(this.centre(b), point));
    return best && gap(this.centre(best), point) <= SIDE ? best : null;
  }

  /** @param {string} side */
  middle(side) {
    const [[x1, y1], [x2, y2]] = side.split("/").map((label) => this.centre(label));
    return [(x1 + x2) / 2, (y1 + y2) / 2];
  }

  /** @param {number[]} point */
  sideAt(point) {
    const label = this.at(point);
    const sides = label ? this.neighbours(label).map((other) => hexside(label, other)) : [];
    return sides.sort((a, b) => gap(this.middle(a), point) - gap(this.middle(b), point))[0] ?? null;
  }

  /** @param {string} side */
  across(side) {
    return `M${side
      .split("/")
      .map((label) => this.centre(label).join(" "))
      .join("L")}`;
  }

  /** @param {string} side */
  along(side) {
    const [x, y] = this.middle(side);
    const [cx, cy] = this.centre(side.split("/")[0]);
    const [dx, dy] = [(cy - y) / Math.sqrt(3), (x - cx) / Math.sqrt(3)];
    return `M${x + dx} ${y + dy}L${x - dx} ${y - dy}`;
  }
}

/**
 * Returns the matrix from the grid to the picture. Two pins give a first idea; null if three lie in a line.
 * @param {Grid} grid
 * @param {Pin[]} pins
 */
export function fitted(grid, pins) {
  if (pins.length < 2) return null;
  /** @param {number[][]} points */
  const frame = (points) => {
    const [[x0, y0], [x1, y1], [x2, y2] = [x0 - (y1 - y0), y0 + (x1 - x0)]] = points;
    const spread = Math.abs((x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0));
    const open = spread > 0.02 * Math.max(gap([x0, y0], [x1, y1]), gap([x0, y0], [x2, y2])) ** 2;
    return open ? new DOMMatrix([x1 - x0, y1 - y0, x2 - x0, y2 - y0, x0, y0]) : null;
  };
  const [from, to] = [frame(pins.map(({ hex }) => grid.centre(hex))), frame(pins.map(({ x, y }) => [x, y]))];
  return from && to ? to.multiply(from.inverse()) : null;
}

/**
 * Returns 0 if a fit only shifts, turns and scales; above 1 if it mirrors.
 * @param {DOMMatrix} m
 */
export const distortion = (m) => (m ? Math.hypot(m.a - m.d, m.b + m.c) / Math.hypot(m.a + m.d, m.b - m.c) : Infinity);
