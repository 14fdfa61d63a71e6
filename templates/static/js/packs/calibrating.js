// The first step: a picture, three marked hexes, and the grid's stagger and extent.

import { byId } from "../dom.js";
import { Grid, distortion, fitted, gap, numbers } from "./grid.js";
import { counted, tell, upload } from "./sending.js";

const MOST_DISTORTION = 0.25; // As on the server.
const GRAB = 18;
const isPlaced = (pin) => pin?.x !== undefined;
const isWhole = (pin) => isPlaced(pin) && pin.hex;

export class Calibration {
  #draft; #easel; #own;
  #fields = [...document.querySelectorAll("[data-pin]")];
  #held = null;
  #asked = null; // The pin whose field was chosen before its hex was clicked.

  constructor(draft, easel, own) {
    [this.#draft, this.#easel, this.#own] = [draft, easel, own];
    for (const kind of ["scan", "module"]) byId(`upload-${kind}`).addEventListener("change", (event) => this.#upload(event.target, kind));
    byId("drop-scan").addEventListener("click", () => draft.change((state) => (state.scan = null)));
    byId("aligned").addEventListener("change", (event) => draft.change((state) => (state.aligned = event.target.checked)));
    for (const name of ["columns", "rows", "stagger", "first_number"]) {
      const field = byId(name);
      field.addEventListener("input", () => {
        if (field.value && field.checkValidity()) draft.change((state) => this.#reshape(state, { [name]: Number(field.value) || field.value }));
      });
    }
    this.#fields.forEach((field, at) => {
      field.addEventListener("input", () => this.#number(at, draft.grid.read(field.value.trim())));
      field.addEventListener("pointerdown", () => (this.#asked = at));
    });
  }

  // What keeps the picture from being saved, if anything does.
  get trouble() {
    const { scan } = this.#draft.state;
    if (!scan) return "";
    const lacking = [0, 1, 2].find((at) => !isWhole(scan.pins[at]));
    if (lacking !== undefined) return isPlaced(scan.pins[lacking]) ? `Type the number of hex ${"ABC"[lacking]}.` : `Click the middle of hex ${"ABC"[lacking]} on the picture.`;
    if (!this.#easel.matrix) return "These three lie nearly in a line. Choose hexes near three corners.";
    return distortion(this.#easel.matrix) > MOST_DISTORTION ? "The grid would be squashed or mirrored. Check the three numbers." : "";
  }

  refresh() {
    const { state, grid, stranded } = this.#draft;
    const show = (field, value) => field !== document.activeElement && (field.value = value);
    byId("calibration").hidden = byId("drop-scan").hidden = !state.scan;
    byId("no-scan").hidden = Boolean(state.scan);
    for (const name of ["columns", "rows", "stagger", "first_number"]) show(byId(name), state.grid[name]);
    this.#fields.forEach((field, at) => show(field, state.scan?.pins[at]?.hex ?? ""));
    byId("aligned").checked = state.aligned || state.vouched;
    byId("aligned").disabled = state.vouched;
    byId("last").textContent = grid.label(state.grid.columns, state.grid.rows);
    byId("dropped").hidden = !stranded;
    byId("dropped").textContent = `On this grid, ${counted(stranded, "painted place")} no longer fit, and will be left out when you save. Paint them again, or put the grid back.`;
    const done = state.scan?.pins.filter(isWhole).length === 3;
    tell(byId("fit"), this.trouble || "The grid is laid. Zoom in to see that it follows the printed hexes.", this.trouble ? done && "bad" : "good");
  }

  // A changed grid has not been looked at, and so is no longer vouched for.
  #reshape(state, changes) {
    if (Object.entries(changes).every(([name, value]) => state.grid[name] === value)) return;
    state.grid = { ...state.grid, ...changes };
    state.aligned = state.vouched = this.#own;
  }

  async #upload(input, kind) {
    tell(byId("status"), `Reading ${input.files[0].name}…`);
    try {
      const { scan, grid } = await upload(byId("studio").dataset.upload, input, { kind });
      this.#draft.change((state) => {
        state.scan = scan;
        if (grid) this.#reshape(state, grid);
      });
      if (kind === "module") tell(byId("status"), grid ? "The board and its grid are taken from the module. Check where the grid ends." : "The module does not number its hexes as this title does, so mark three of them.");
    } catch (error) {
      tell(byId("status"), error.message, "bad");
    }
  }

  #number(at, hex) {
    if ((this.#draft.state.scan.pins[at]?.hex ?? null) === hex) return;
    this.#draft.change((state) => {
      state.scan.pins[at] = { ...state.scan.pins[at], hex };
      this.#settle(state);
    });
  }

  // Three hexes fit any stagger, but the wrong one has to skew the grid to do it.
  #settle(state) {
    const pins = state.scan.pins.filter(isWhole);
    if (pins.length < 3) return;
    const skew = (changes) => distortion(fitted(new Grid({ ...state.grid, ...changes, columns: 1, rows: 1 }), pins));
    const ways = this.#own ? ["west-east", "north-south"] : [state.grid.first_number];
    const [best] = ways.flatMap((first_number) => ["even", "odd"].map((stagger) => ({ first_number, stagger }))).sort((a, b) => skew(a) - skew(b));
    if (skew(best) > MOST_DISTORTION) return;
    if (skew(best) < skew({}) / 2 && skew({}) > 0.008) this.#reshape(state, best);
    const [columns, rows] = [0, 1].map((axis) => Math.max(...pins.map(({ hex }) => numbers(hex)[axis])));
    this.#reshape(state, { columns: Math.max(columns, state.grid.columns), rows: Math.max(rows, state.grid.rows) });
  }

  #nearest(point) {
    const { pins } = this.#draft.state.scan;
    const away = (at) => (isPlaced(pins[at]) ? gap([pins[at].x, pins[at].y], point) : Infinity);
    const [at] = [0, 1, 2].sort((a, b) => away(a) - away(b));
    return [at, away(at)];
  }

  #put(state, at, [x, y]) {
    const within = (n, most) => Math.round(Math.min(Math.max(n, 0), most) * 10) / 10;
    state.scan.pins[at] = { ...state.scan.pins[at], x: within(x, state.scan.width), y: within(y, state.scan.height) };
  }

  // Whether a pin was taken hold of. If not, dragging moves the picture.
  press(point) {
    if (!this.#draft.state.scan) return false;
    const [at, away] = this.#nearest(point);
    this.#held = away * this.#easel.viewport.scale < GRAB ? at : null;
    if (this.#held !== null) this.#draft.change(() => {});
    return this.#held !== null;
  }

  drag(point) {
    this.#draft.amend((state) => this.#put(state, this.#held, point));
  }

  click(point) {
    const { scan } = this.#draft.state;
    if (!scan) return;
    const open = [this.#asked, 0, 1, 2].find((at) => at !== null && !isPlaced(scan.pins[at]));
    const at = open ?? this.#nearest(point)[0];
    this.#asked = null;
    this.#draft.change((state) => {
      this.#put(state, at, point);
      this.#settle(state);
    });
    this.#fields[at].focus({ preventScroll: true });
    this.#fields[at].select();
  }
}
