// The first step: a picture, three marked hexes, and the grid's stagger and extent.

import { byId, counted } from "../dom.js";
import { distortion, fitted, Grid, gap, numbers } from "./grid.js";
import { showStatus, upload } from "./requests.js";

const MOST_DISTORTION = 0.25; // As on the server.
const GRAB = 18;
const GRID_FIELDS = /** @type {const} */ (["columns", "rows", "stagger", "first_number"]);
/** @param {Pin} pin */
const isPlaced = (pin) => pin?.x !== undefined;
/** @param {Pin} pin */
const isWhole = (pin) => isPlaced(pin) && pin.hex;

export class Calibration {
  /** @type {Draft} */
  #draft;
  /** @type {MapCanvas} */
  #canvas;
  /** @type {boolean} */
  #own;
  #fields = [...document.querySelectorAll("input[data-pin]")];
  /** @type {number} */
  #held = null;
  /** @type {number} */
  #asked = null; // The pin whose field was chosen before its hex was clicked.

  /**
   * @param {Draft} draft
   * @param {MapCanvas} canvas
   * @param {boolean} own
   */
  constructor(draft, canvas, own) {
    [this.#draft, this.#canvas, this.#own] = [draft, canvas, own];
    for (const kind of ["scan", "module"])
      byId(`upload-${kind}`).addEventListener("change", (event) => this.#upload(event.target, kind));
    byId("drop-scan").addEventListener("click", () => draft.change((state) => (state.scan = null)));
    byId("aligned").addEventListener("change", (event) =>
      draft.change((state) => (state.aligned = event.target.checked)),
    );
    for (const name of GRID_FIELDS) {
      const field = /** @type {HTMLInputElement} */ (byId(name));
      field.addEventListener("input", () => {
        if (field.value && field.checkValidity())
          draft.change((state) => this.#reshape(state, { [name]: Number(field.value) || field.value }));
      });
    }
    this.#fields.forEach((field, at) => {
      field.addEventListener("input", () => this.#number(at, draft.grid.read(field.value.trim())));
      field.addEventListener("pointerdown", () => (this.#asked = at));
    });
  }

  /** What keeps the picture from being saved, if anything does. */
  get problem() {
    const { scan } = this.#draft.state;
    if (!scan) return "";
    const lacking = [0, 1, 2].find((at) => !isWhole(scan.pins[at]));
    if (lacking !== undefined)
      return isPlaced(scan.pins[lacking])
        ? `Type the number of hex ${"ABC"[lacking]}.`
        : `Click the middle of hex ${"ABC"[lacking]} on the picture.`;
    if (!this.#canvas.matrix) return "These three lie nearly in a line. Choose hexes near three corners.";
    return distortion(this.#canvas.matrix) > MOST_DISTORTION
      ? "The grid would be squashed or mirrored. Check the three numbers."
      : "";
  }

  refresh() {
    const { state, grid, offGridCount } = this.#draft;
    /** @param {HTMLInputElement | HTMLSelectElement} field @param {string | number} value */
    const show = (field, value) => {
      if (field !== document.activeElement) field.value = String(value);
    };
    byId("calibration").hidden = byId("drop-scan").hidden = !state.scan;
    byId("no-scan").hidden = Boolean(state.scan);
    for (const name of GRID_FIELDS) show(byId(name), state.grid[name]);
    for (const [at, field] of this.#fields.entries()) show(field, state.scan?.pins[at]?.hex ?? "");
    byId("aligned").checked = state.aligned || state.vouched;
    byId("aligned").disabled = state.vouched;
    byId("last").textContent = grid.label(state.grid.columns, state.grid.rows);
    byId("dropped").hidden = !offGridCount;
    byId("dropped").textContent =
      `On this grid, ${counted(offGridCount, "painted place")} no longer fit, and will be left out when you save. Paint them again, or put the grid back.`;
    const done = state.scan?.pins.filter(isWhole).length === 3;
    showStatus(
      byId("fit"),
      this.problem || "The grid is laid. Zoom in to see that it follows the printed hexes.",
      this.problem ? done && "bad" : "good",
    );
  }

  /**
   * Changes the grid. A changed grid has not been looked at, and so is no longer vouched for.
   * @param {MapState} state
   * @param {Partial<GridShape>} changes
   */
  #reshape(state, changes) {
    if (Object.entries(changes).every(([name, value]) => state.grid[/** @type {keyof GridShape} */ (name)] === value))
      return;
    state.grid = { ...state.grid, ...changes };
    state.aligned = state.vouched = this.#own;
  }

  /** @param {HTMLInputElement} input @param {string} kind */
  async #upload(input, kind) {
    showStatus(byId("status"), `Reading ${input.files[0].name}…`);
    try {
      /** @type {{ scan: Scan, grid?: GridShape }} */
      const { scan, grid } = await upload(byId("map-editor").dataset.upload, input, { kind });
      this.#draft.change((state) => {
        state.scan = scan;
        if (grid) this.#reshape(state, grid);
      });
      if (kind === "module")
        showStatus(
          byId("status"),
          grid
            ? "The board and its grid are taken from the module. Check where the grid ends."
            : "The module does not number its hexes as this title does, so mark three of them.",
        );
    } catch (error) {
      showStatus(byId("status"), error.message, "bad");
    }
  }

  /** @param {number} at @param {string} hex */
  #number(at, hex) {
    if ((this.#draft.state.scan.pins[at]?.hex ?? null) === hex) return;
    this.#draft.change((state) => {
      state.scan.pins[at] = { ...state.scan.pins[at], hex };
      this.#fitGrid(state);
    });
  }

  /**
   * Chooses the stagger and extent that fit the pins.
   * Three hexes fit any stagger, but the wrong one has to skew the grid to do it.
   * @param {MapState} state
   */
  #fitGrid(state) {
    const pins = state.scan.pins.filter(isWhole);
    if (pins.length < 3) return;
    /** @param {Partial<GridShape>} changes */
    const skew = (changes) => distortion(fitted(new Grid({ ...state.grid, ...changes, columns: 1, rows: 1 }), pins));
    const ways = this.#own ? ["west-east", "north-south"] : [state.grid.first_number];
    const [best] = ways
      .flatMap((first_number) => ["even", "odd"].map((stagger) => ({ first_number, stagger })))
      .sort((a, b) => skew(a) - skew(b));
    if (skew(best) > MOST_DISTORTION) return;
    if (skew(best) < skew({}) / 2 && skew({}) > 0.008) this.#reshape(state, best);
    const [columns, rows] = [0, 1].map((axis) => Math.max(...pins.map(({ hex }) => numbers(hex)[axis])));
    this.#reshape(state, {
      columns: Math.max(columns, state.grid.columns),
      rows: Math.max(rows, state.grid.rows),
    });
  }

  /** @param {number[]} point */
  #nearest(point) {
    const { pins } = this.#draft.state.scan;
    /** @param {number} at */
    const away = (at) => (isPlaced(pins[at]) ? gap([pins[at].x, pins[at].y], point) : Infinity);
    const [at] = [0, 1, 2].sort((a, b) => away(a) - away(b));
    return [at, away(at)];
  }

  /**
   * @param {MapState} state
   * @param {number} at
   * @param {number[]} point
   */
  #put(state, at, [x, y]) {
    /** @param {number} n @param {number} most */
    const within = (n, most) => Math.round(Math.min(Math.max(n, 0), most) * 10) / 10;
    state.scan.pins[at] = {
      ...state.scan.pins[at],
      x: within(x, state.scan.width),
      y: within(y, state.scan.height),
    };
  }

  /**
   * Takes hold of a pin, and says whether it has. If not, dragging moves the picture.
   * @param {number[]} point
   */
  press(point) {
    if (!this.#draft.state.scan) return false;
    const [at, away] = this.#nearest(point);
    this.#held = away * this.#canvas.viewport.scale < GRAB ? at : null;
    if (this.#held !== null) this.#draft.change(() => {});
    return this.#held !== null;
  }

  /** @param {number[]} point */
  drag(point) {
    this.#draft.amend((state) => this.#put(state, this.#held, point));
  }

  /** @param {number[]} point */
  click(point) {
    const { scan } = this.#draft.state;
    if (!scan) return;
    const open = [this.#asked, 0, 1, 2].find((at) => at !== null && !isPlaced(scan.pins[at]));
    const at = open ?? this.#nearest(point)[0];
    this.#asked = null;
    this.#draft.change((state) => {
      this.#put(state, at, point);
      this.#fitGrid(state);
    });
    this.#fields[at].focus({ preventScroll: true });
    this.#fields[at].select();
  }
}
