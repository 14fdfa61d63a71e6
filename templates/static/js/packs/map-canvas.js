// Draws the map that is being edited: the grid over the picture, or the picture under the grid.

import { byId, svgElement } from "../dom.js";
import { Viewport } from "../viewport.js";
import { setIn } from "./draft.js";
import { fitted } from "./grid.js";

const PAPER = "#f3ead2";
const ACCENT = "#7b2fa3";
const STAR = "l2.6 6.6h7l-5.6 4.6 2 7-6-4-6 4 2-7-5.6-4.6h7z";
/** @param {DOMMatrix} m */
const transform = (m) => (m ? `matrix(${[m.a, m.b, m.c, m.d, m.e, m.f].join(" ")})` : "");

/**
 * @param {string} content
 * @param {number} x
 * @param {number} y
 */
function text(content, x, y) {
  return Object.assign(svgElement("text", { x, y }), { textContent: content });
}

export class MapCanvas {
  svg = byId("canvas");
  viewport = new Viewport(this.svg);
  calibrating = false;
  /** @type {Brush} */
  brush = {};
  /** @type {Map<string, string>} */
  suggested = new Map();
  /** @type {Draft} */
  #draft;
  /** @type {Record<string, TerrainStyle>} */
  #styles;
  /** @type {string} */
  #pictures;
  /** @type {Grid} */
  #meshOf;
  /** @type {string} */
  #laidFor;
  /** @type {number} */
  #frame;

  /**
   * @param {Draft} draft
   * @param {Record<string, TerrainStyle>} styles
   * @param {string} pictures
   */
  constructor(draft, styles, pictures) {
    [this.#draft, this.#styles, this.#pictures] = [draft, styles, pictures];
    new MutationObserver(() => this.#drawPins()).observe(this.svg, {
      attributeFilter: ["viewBox"],
    });
  }

  get pictureUrl() {
    return this.#pictures.replace("FILE", this.#draft.state.scan.file);
  }

  /** The matrix from the grid to the picture, as far as the pins tell. */
  get matrix() {
    const { grid, state } = this.#draft;
    return fitted(grid, state.scan?.pins.filter((pin) => pin?.hex && pin.x !== undefined) ?? []);
  }

  draw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.drawNow());
  }

  drawNow() {
    const { grid, state } = this.#draft;
    const { scan } = state;
    const matrix = this.matrix;
    const onPicture = this.calibrating && Boolean(scan);
    const scanned = onPicture || Boolean(matrix);
    const sheet = onPicture ? scan : grid.size;
    /** @param {string} id @param {Attributes} attributes */
    const set = (id, attributes) => {
      for (const [name, value] of Object.entries(attributes)) {
        if (byId(id).getAttribute(name) !== String(value)) byId(id).setAttribute(name, String(value));
      }
    };
    this.svg.classList.toggle("calibrating", onPicture);
    this.svg.classList.toggle("scanned", scanned);
    set("paper", { width: sheet.width, height: sheet.height });
    set("scan", { display: scanned ? "inline" : "none" });
    if (scanned)
      set("scan", {
        href: this.pictureUrl,
        width: scan.width,
        height: scan.height,
        transform: onPicture ? "" : transform(matrix.inverse()),
      });
    set("drawn", {
      transform: onPicture ? transform(matrix) : "",
      display: onPicture && !matrix ? "none" : "inline",
    });
    if (this.#meshOf !== grid) {
      this.#meshOf = grid;
      set("mesh", { d: [...grid.hexes].map((label) => grid.outline(label)).join("") });
      byId("numbers").replaceChildren(
        ...[...grid.hexes].map((label) => text(label, grid.centre(label)[0], grid.centre(label)[1] - 17)),
      );
    }
    if (!onPicture) this.#drawPaint(scanned ? byId("strength").valueAsNumber / 100 : 1, scanned);
    const laidFor = `${onPicture} ${sheet.width} ${sheet.height}`;
    if (laidFor !== this.#laidFor) {
      this.#laidFor = laidFor;
      this.viewport.open(sheet, [sheet.width / 2, sheet.height / 2]);
      this.viewport.fit();
    }
    this.#drawPins();
  }

  /** @param {string} kind */
  #fill(kind) {
    const style = this.#styles[kind];
    return kind === "clear" ? PAPER : style.textured ? `url(#terrain-${kind})` : style.colour;
  }

  /** @param {number} strength @param {boolean} scanned */
  #drawPaint(strength, scanned) {
    const { grid, state } = this.#draft;
    /**
     * @param {Iterable<string>} places
     * @param {(place: string) => string} shape
     * @param {Attributes} attributes
     */
    const path = (places, shape, attributes) =>
      svgElement("path", {
        d: [...places]
          .filter((where) => grid.has(where))
          .map(shape)
          .join(""),
        ...attributes,
      });
    /** @param {Map<string, string>} kinds */
    const byKind = (kinds) => {
      const sets = new Map();
      for (const [label, kind] of kinds) setIn(sets, kind).add(label);
      return [...sets];
    };
    /** @param {PlaceSets} sets @param {(place: string) => string} shape */
    const lines = (sets, shape) =>
      [...sets].flatMap(([key, sides]) =>
        this.#styles[key.split("|")[0]].strokes.map(([stroke, width, dashes]) =>
          path(sides, key === "bridge" ? (side) => this.#bridge(side) : shape, {
            stroke,
            "stroke-width": width,
            "stroke-dasharray": dashes ?? "none",
            "stroke-linecap": "round",
            fill: "none",
          }),
        ),
      );
    /** @type {(offset: number[], shape: string) => (label: string) => string} */
    const from = (offset, shape) => (label) =>
      `M${grid
        .centre(label)
        .map((n, axis) => n + offset[axis])
        .join(" ")}${shape}`;
    byId("painted").setAttribute("opacity", String(strength));
    byId("painted").replaceChildren(
      // On a picture, paint leaves a rim, so that the two can be compared.
      ...byKind(state.hexes).map(([kind, hexes]) =>
        path(hexes, (label) => grid.outline(label, scanned ? 0.72 : 1), {
          fill: this.#fill(kind),
          stroke: scanned ? "#26221b" : "none",
          "stroke-width": 0.6,
          "data-kind": kind,
        }),
      ),
      ...lines(state.sides, (side) => grid.along(side)),
      ...lines(state.routes, (side) => grid.across(side)),
    );
    const { shape, name } = this.brush;
    const objectives = [...state.landmarks.values()]
      .flatMap((places) => [...places])
      .filter((where) => !where.includes("/"));
    byId("marks").replaceChildren(
      path(shape === "region" ? (state.regions.get(name) ?? []) : [], (label) => grid.outline(label), {
        fill: ACCENT,
        opacity: 0.3,
      }),
      path(shape === "route" && name.includes("|") ? (state.routes.get(name) ?? []) : [], (side) => grid.across(side), {
        stroke: ACCENT,
        "stroke-width": 7,
        "stroke-linecap": "round",
        opacity: 0.6,
      }),
      ...byKind(this.suggested).map(([kind, hexes]) =>
        path(hexes, from([-11, 0], "a11 11 0 1 0 22 0a11 11 0 1 0-22 0"), {
          fill: this.#fill(kind),
          stroke: ACCENT,
          "stroke-width": 2,
          "stroke-dasharray": "4 3",
        }),
      ),
      path(state.checked, from([-5, 17], "l3.5 3.5 6.5-8"), {
        fill: "none",
        stroke: "#1b6b2a",
        "stroke-width": 2.2,
      }),
      path(objectives, from([0, -10], STAR), { fill: "#7d3a2a", stroke: "#fff" }),
      path(
        shape === "landmark" ? (state.landmarks.get(name) ?? []) : [],
        (where) => (where.includes("/") ? grid.along(where) : grid.outline(where, 0.85)),
        { fill: "none", stroke: ACCENT, "stroke-width": 3 },
      ),
      ...state.captions
        .filter(({ hex }) => grid.has(hex))
        .map(({ text: words, hex }) => text(words, grid.centre(hex)[0], grid.centre(hex)[1] + 6)),
    );
  }

  /** @param {string} side */
  #bridge(side) {
    const { grid } = this.#draft;
    const [[x, y], [cx, cy]] = [grid.middle(side), grid.centre(side.split("/")[0])];
    const [dx, dy] = [(cx - x) * 0.4, (cy - y) * 0.4];
    return [0.6, -0.6].map((rail) => `M${x + dx + rail * dy} ${y + dy - rail * dx}l${-2 * dx} ${-2 * dy}`).join("");
  }

  #drawPins() {
    const pins = this.svg.classList.contains("calibrating") ? (this.#draft.state.scan?.pins ?? []) : [];
    byId("pins").replaceChildren(
      ...pins.flatMap((pin, at) => {
        if (pin?.x === undefined) return [];
        const mark = svgElement("g", {
          transform: `translate(${pin.x} ${pin.y}) scale(${1 / this.viewport.scale})`,
        });
        mark.append(
          svgElement("circle", { r: 11, class: "halo" }),
          svgElement("circle", { r: 11 }),
          svgElement("path", { d: "M-16 0h12M4 0h12M0-16v12M0 4v12" }),
          text("ABC"[at], 21, -12),
        );
        return [mark];
      }),
    );
  }
}
