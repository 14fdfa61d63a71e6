// The second step: brushes, tools and suggestions.

import { byId, counted, element } from "../dom.js";
import { ADVICE, apply, patch, terrainAt, typedPlaces } from "./brushes.js";
import { paintOf, routeKey, setIn } from "./draft.js";
import { gap, hexside, SIDE } from "./grid.js";
import { showStatus } from "./requests.js";
import { hexColours, suggestions } from "./terrain-suggestions.js";

/** @param {string} name */
const chosen = (name) => document.querySelector(`[name=${name}]:checked`).value;
/** @param {string} words */
const capitalised = (words) => words[0].toUpperCase() + words.slice(1);

export class Painting {
  /** @type {Draft} */
  #draft;
  /** @type {MapCanvas} */
  #canvas;
  /** @type {PackMap} */
  #sketch;
  /** @type {Record<string, string>} */
  #shapes;
  /** @type {number[]} */
  #last = null; // The pointer's last point, and the hex that a road has reached.
  /** @type {string} */
  #roadEnd = null;
  #stroked = false;
  /** @type {{ key: string, ready?: ReturnType<typeof hexColours> }} */
  #colours = { key: "" };

  /**
   * @param {Draft} draft
   * @param {MapCanvas} canvas
   * @param {PackMap} sketch
   * @param {Record<string, string>} shapes
   */
  constructor(draft, canvas, sketch, shapes) {
    [this.#draft, this.#canvas, this.#sketch, this.#shapes] = [draft, canvas, sketch, shapes];
    /**
     * @param {string} group
     * @param {string} value
     * @param {string} name
     * @param {string} sign
     */
    const add = (group, value, name, sign) => this.#addBrush(byId(`brushes-${group}`), value, name, sign);
    for (const { kind = "road", name } of sketch?.routes ?? [])
      if (name) add("route", `route:${routeKey(kind, name)}`, `Road ${name}`, "═");
    add("places", "caption:", "Place name", "Aa");
    const printed = sketch?.landmarks ?? {};
    for (const name of new Set([...draft.state.landmarks.keys(), "objectives"]))
      if (!printed[name] || printed[name].open) add("places", `landmark:${name}`, name, "★");
    for (const name of draft.state.regions.keys()) add("places", `region:${name}`, name, "⬢");
    document.querySelectorAll("[name=brush]")[1].checked = true;
    document.querySelector("[data-pane=paint]").addEventListener("input", ({ target }) => {
      if (target.name === "brush" && chosen("tool") !== "fill") document.querySelector("[name=tool]").checked = true;
      this.#roadEnd = null;
      this.refresh();
    });
    for (const node of document.querySelectorAll("[data-add]"))
      node.addEventListener("click", () => this.#addPlaces(node.dataset.add));
    byId("typing").addEventListener("submit", (event) => this.#type(event));
    byId("blank").addEventListener("click", () =>
      this.#restart({ regions: sketch?.regions, landmarks: sketch?.landmarks }),
    );
    byId("sketch")?.addEventListener("click", () => this.#restart(sketch));
    byId("suggest").addEventListener("click", () => {
      byId("suggest").ariaPressed = String(byId("suggest").ariaPressed !== "true");
      this.refresh();
    });
    byId("accept").addEventListener("click", () => this.#accept());
  }

  get #brush() {
    const [, shape, name] = chosen("brush").match(/^(\w+):(.*)$/);
    return { shape, name: shape === "caption" ? byId("place-name").value.trim() : name };
  }

  get moving() {
    return chosen("tool") === "move";
  }

  refresh() {
    this.#canvas.brush = this.#brush;
    const { shape } = this.#brush;
    byId("how").textContent = this.moving
      ? "Drag to move the map. With any tool, you can also hold the space bar, or use two fingers."
      : ADVICE[shape];
    byId("naming").hidden = shape !== "caption";
    byId("suggesting").hidden = !this.#canvas.matrix;
    this.#canvas.draw();
    if (!this.#last) this.#suggest();
  }

  /**
   * @param {HTMLElement} group
   * @param {string} value
   * @param {string} name
   * @param {string} sign
   */
  #addBrush(group, value, name, sign) {
    const input = element("input", { type: "radio", name: "brush", value });
    const face = element("span", {}, element("i", { class: "blank", "aria-hidden": "true" }, sign), capitalised(name));
    group.append(element("label", { class: name.length > 13 ? "long" : "" }, input, face));
    return input;
  }

  /** @param {string} shape */
  #addPlaces(shape) {
    const name = byId("new-name").value.trim().replace(/\s+/g, " ");
    if (!name) return byId("new-name").focus();
    const value = `${shape}:${name}`;
    if (shape === "landmark" && this.#sketch?.landmarks?.[name])
      return showStatus(byId("status"), "The rulebook uses that name. Choose another.", "bad");
    const known = [...document.querySelectorAll("[name=brush]")].find((input) => input.value === value);
    (known ?? this.#addBrush(byId("brushes-places"), value, name, shape === "region" ? "⬢" : "★")).click();
    byId("new-name").value = "";
  }

  /**
   * Withdraws the owner's word for the map. Nobody has looked at what a fresh start or a guess puts on the map.
   * @param {MapState} state
   */
  #unvouch(state) {
    state.aligned ||= state.vouched;
    state.vouched = !this.#sketch;
  }

  /** @param {PackMap} map */
  #restart(map) {
    this.#draft.change((state) => {
      Object.assign(state, paintOf(map, this.#shapes));
      this.#unvouch(state);
    });
  }

  /** @param {SubmitEvent} event */
  #type(event) {
    event.preventDefault();
    try {
      const places = typedPlaces(this.#draft.grid, this.#brush, byId("typed").value);
      if (this.#ready()) this.#draft.change((state) => this.#paint(state, places));
      byId("typed").value = "";
    } catch (error) {
      showStatus(byId("status"), error.message, "bad");
    }
  }

  #ready() {
    const { shape, name } = this.#brush;
    if (shape !== "caption" || name || chosen("tool") === "erase") return true;
    showStatus(byId("status"), "Type the name first.", "bad");
    return false;
  }

  /** @param {MapState} state @param {Iterable<string>} places */
  #paint(state, places) {
    const [brush, erasing] = [this.#brush, chosen("tool") === "erase"];
    for (const where of places) apply(state, brush, where, erasing);
    // The hexes that the rulebook names cannot be rubbed out.
    for (const [name, { where = "" }] of Object.entries(this.#sketch?.landmarks ?? {})) {
      for (const label of where.split(/\s+/).filter(Boolean)) setIn(state.landmarks, name).add(label);
    }
  }

  /**
   * Returns the places that the brush takes at a point, on pressing or while dragging.
   * @param {number[]} point
   * @param {boolean} pressing
   */
  #under(point, pressing) {
    const { grid, state } = this.#draft;
    const brush = this.#brush;
    const label = grid.at(point);
    if (!label) return [];
    if (brush.shape === "hexside") {
      const side = grid.sideAt(point);
      return pressing || gap(grid.middle(side), point) < 0.3 * SIDE ? [side] : [];
    }
    if (brush.shape === "route") {
      if (chosen("tool") === "erase") return gap(grid.centre(label), point) > 0.25 * SIDE ? [grid.sideAt(point)] : [];
      if (!pressing && gap(grid.centre(label), point) > 0.7 * SIDE) return [];
      const from = this.#roadEnd;
      this.#roadEnd = label;
      return from && grid.neighbours(label).includes(from) ? [hexside(from, label)] : [];
    }
    if (chosen("tool") === "fill" && ["hex", "confirm", "region"].includes(brush.shape))
      return pressing ? patch(state, grid, brush, label) : [];
    return pressing || brush.shape !== "caption" ? [label] : [];
  }

  /** @param {number[]} point */
  press(point) {
    if (this.moving || !this.#draft.grid.at(point) || !this.#ready()) return false;
    this.#last = point;
    this.#draft.change((state) => this.#paint(state, this.#under(point, true)));
    return true;
  }

  /**
   * Paints along a drag. A fast hand skips hexes, so the line between two reports is filled in.
   * @param {number[]} point
   */
  drag(point) {
    const [from, steps] = [this.#last, Math.ceil(gap(this.#last, point) / 4)];
    const between = Array.from({ length: steps }, (_, at) =>
      point.map((n, axis) => from[axis] + ((n - from[axis]) * (at + 1)) / steps),
    );
    if (steps > 1) this.#stroked = true;
    this.#last = point;
    this.#draft.amend((state) =>
      this.#paint(
        state,
        between.flatMap((each) => this.#under(each, false)),
      ),
    );
  }

  release() {
    // Clicks lay a road hex by hex, but each drag is a road of its own.
    if (this.#stroked) this.#roadEnd = null;
    [this.#last, this.#stroked] = [null, false];
    this.refresh();
  }

  /** @param {number[]} point */
  hover(point) {
    const { grid, state } = this.#draft;
    const label = point && grid.at(point);
    byId("cursor").setAttribute(
      "d",
      !label || this.moving
        ? ""
        : this.#brush.shape === "hexside"
          ? grid.along(grid.sideAt(point))
          : grid.outline(label),
    );
    byId("under").hidden = !label;
    const guess = this.#canvas.suggested.get(label);
    if (label)
      byId("under").textContent =
        `${label}: ${terrainAt(state, label)}${state.checked.has(label) ? " ✓" : ""}${guess ? `; looks like ${guess}` : ""}`;
  }

  async #suggest() {
    const [canvas, { grid }] = [this.#canvas, this.#draft];
    const wanted = () => byId("suggest").ariaPressed === "true" && canvas.matrix && !canvas.calibrating;
    /** @type {Map<string, string> | false | null} */
    let found = null;
    if (wanted()) {
      const key = JSON.stringify([this.#draft.state.scan, this.#draft.state.grid]);
      if (key !== this.#colours.key)
        this.#colours = {
          key,
          ready: hexColours(canvas.pictureUrl, this.#draft.state.scan, grid, canvas.matrix),
        };
      const colours = await this.#colours.ready;
      const { state } = this.#draft;
      found =
        wanted() && suggestions(colours, new Map([...state.checked].map((label) => [label, terrainAt(state, label)])));
    }
    canvas.suggested = new Map(
      [...(found || [])].filter(([label, kind]) => kind !== terrainAt(this.#draft.state, label)),
    );
    const count = canvas.suggested.size;
    byId("accept").hidden = !count;
    byId("accept").textContent = `Accept ${count.toLocaleString("en")}`;
    byId("suggested").textContent = !wanted()
      ? ""
      : !found
        ? "First paint a few hexes of each terrain on the picture, clear among them."
        : count
          ? `${counted(count, "hex")} would change, as ringed. Paint any that is wrong, and the rest learn from it.`
          : "The colours suggest no change.";
    canvas.draw();
  }

  #accept() {
    this.#draft.change((state) => {
      for (const [label, kind] of this.#canvas.suggested) {
        apply(state, { shape: "hex", name: kind }, label, false);
        state.checked.delete(label);
      }
      this.#unvouch(state);
    });
  }
}
