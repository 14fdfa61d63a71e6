// The fields that choose a block: its game, step, crop and overlays, with a picture that follows them.

import { element, svgElement } from "./dom.js";
import { oneAtATime, requestJson } from "./requests.js";

const SEARCH_FROM = 20;
const SMALLEST_CROP = 40;
const EXCERPT = 8;
const TO_THE_END = ["score", "luck", "unit", "formation", "losses"];

/**
 * @param {HTMLSelectElement} select
 * @param {Choice[]} pairs
 * @param {string | number} [value]
 */
function fill(select, pairs, value) {
  select.replaceChildren(...pairs.map(([key, name]) => element("option", { value: key }, name)));
  if (pairs.some(([key]) => String(key) === String(value))) select.value = String(value);
}

/**
 * Returns names as choices, after one for none of them.
 * @type {(none: string, names: string[]) => Choice[]}
 */
const named = (none, names) => ["", ...names].map((name) => [name, name || none]);

/** Fires "made" when `made` holds the server's answer for the fields as they stand. */
export class Picker extends EventTarget {
  kind = "";
  /** @type {number[]} */
  crop;
  /** @type {Shape[]} */
  shapes;
  /** @type {GameChoices & { id: string }} */
  game;
  /** @type {MadeBlock} */
  made;

  /** @param {HTMLElement} root */
  constructor(root) {
    super();
    this.root = root;
    this.fields = root.closest("form").elements;
    this.preview = root.querySelector(".picker-preview");
    this.refresh = oneAtATime(() => this.#guarded(() => this.#make()));
    root.addEventListener("input", ({ target }) => this.#guarded(() => this.#changed(target)));
    root.addEventListener("click", ({ target }) => {
      if (!target.dataset.by) return;
      const number = target.parentElement.querySelector("[type=number]");
      number.value = String(Number(number.value) + Number(target.dataset.by));
      this.#changed(number);
    });
    this.preview.addEventListener("pointerdown", (event) => this.#crop(event));
  }

  get step() {
    return this.#number(this.kind === "combat" ? "combat" : "step");
  }

  /**
   * Shows a block's fields. A block with no step is a new one.
   * @param {Block} block
   * @param {boolean} fresh
   */
  open(block, fresh = !block.figure) {
    const { figure = {} } = block;
    const { fields } = this;
    Object.assign(this, {
      kind: block.kind,
      crop: figure.crop,
      shapes: figure.shapes,
      game: null,
      made: null,
    });
    this.preview.replaceChildren();
    this.#frame(
      figure.crop ? "" : !fresh && block.kind === "figure" ? "whole" : block.kind === "excerpt" ? "action" : "armies",
    );
    [fields.marks.checked, fields.notes.checked] = [figure.marks ?? true, block.notes ?? true];
    fields.drawings.checked = fresh || Boolean(figure.shapes);
    if (fields.caption) fields.caption.value = block.caption ?? "";
    this.#reveal();
    return this.#guarded(async () => {
      /** @type {Choice[]} */
      const games = await requestJson(this.root.dataset.service);
      if (!games.length && !block.game) throw new Error("There is no game to show yet. Import one first.");
      fields.search.hidden = games.length < SEARCH_FROM;
      fill(fields.game, games);
      await this.#load(String(block.game ?? games[0][0]), { at: figure.at ?? block.near ?? "" }, block);
    });
  }

  /** @param {() => unknown} task */
  async #guarded(task) {
    try {
      await task();
    } catch (error) {
      this.made = null;
      this.preview.replaceChildren(element("p", { class: "notice bad" }, error.message));
      this.preview.ariaBusy = "false";
    }
  }

  /**
   * @param {string} id
   * @param {Record<string, string>} where
   * @param {Block} [block]
   */
  async #load(id, where, { figure = {}, first, unit, formation, near } = {}) {
    const { fields } = this;
    /** @type {GameChoices} */
    const choices = await requestJson(`${this.root.dataset.service}/${id}?${new URLSearchParams(where)}`);
    const game = { id, ...choices };
    this.game = game;
    if (![...fields.game.options].some(({ value }) => value === id))
      fields.game.prepend(element("option", { value: id }, game.name));
    fields.game.value = id;
    /** @param {string} wanted */
    const find = (wanted) => {
      const at = game.steps.findIndex((each) => each.id === wanted);
      return at < 0 ? null : at;
    };
    const last = game.steps.length - 1;
    const nearby = TO_THE_END.includes(this.kind) || figure.at === "" ? last : (find(near) ?? 0);
    const step = find(figure.at) ?? Math.min(nearby + (this.kind === "excerpt" ? EXCERPT : 0), last);
    /** @type {Choice[]} */
    const attacks = game.steps.flatMap((each, at) => (each.combat ? [[at, `${at}. ${each.date}: ${each.words}`]] : []));
    fill(fields.line, game.lines, game.line);
    fill(fields.unit, game.units, unit);
    fill(fields.formation, game.formations, formation);
    fill(fields.combat, attacks, attacks.find(([at]) => Number(at) >= step)?.[0]);
    fill(fields.map, game.maps.length > 1 ? named("Where the step happens", game.maps) : [], figure.map);
    fill(fields.viewer, named("Everyone", game.viewers), figure.seen_by);
    this.root.querySelector("[data-overlays]").replaceChildren(
      ...game.overlays.map(([name, words]) => {
        const tick = element("input", { type: "checkbox", name: "overlay", value: name });
        tick.checked = figure.overlays?.includes(name);
        return element("label", {}, tick, ` ${words}`);
      }),
    );
    this.#set("step", step);
    this.#set("first", find(first) ?? step - EXCERPT);
    this.#set("since", find(figure.since) ?? 0);
    this.#reveal();
    await this.refresh();
  }

  /** @param {string} name */
  #number(name) {
    return Math.min(Math.max(Math.round(this.fields[name].value), 0), this.game.steps.length - 1);
  }

  /** @param {string} name @param {number | string} wanted */
  #set(name, wanted) {
    const stepper = this.root.querySelector(`[data-stepper=${name}]`);
    this.fields[name].value = wanted;
    const step = this.#number(name);
    for (const input of stepper.querySelectorAll("input"))
      Object.assign(input, { max: this.game.steps.length - 1, value: step });
    const { date, words } = this.game.steps[step];
    stepper.querySelector("p").textContent = step && date ? `${date}: ${words}` : words;
  }

  /** @param {string} framing */
  #frame(framing) {
    for (const radio of this.fields.framing) radio.checked = radio.value === framing;
  }

  #overlays() {
    return [...this.root.querySelectorAll("[name=overlay]:checked")].map(({ value }) => value);
  }

  #reveal() {
    const uses = [this.kind, ...(this.kind === "figure" ? this.#overlays() : [])];
    for (const field of this.root.querySelectorAll("[data-for], [data-many]")) {
      const { for: kinds, many } = field.dataset;
      field.hidden =
        Boolean(kinds && !kinds.split(" ").some((kind) => uses.includes(kind))) ||
        Boolean(many && this.fields[many].length < 2);
    }
    this.root.querySelector("[for=picker-step]").textContent =
      { figure: "Step", excerpt: "To step" }[this.kind] ?? "Up to step";
  }

  /** @param {HTMLInputElement} target @returns {Promise<unknown>} */
  async #changed(target) {
    const { fields } = this;
    const stepper = target.closest("[data-stepper]")?.dataset.stepper;
    if (target === fields.search) {
      /** @type {Choice[]} */
      const found = await requestJson(`${this.root.dataset.service}?${new URLSearchParams({ q: target.value })}`);
      if (found.length) fill(fields.game, found, fields.game.value);
      return fields.game.value === this.game.id ? null : this.#changed(fields.game);
    }
    if (target === fields.game || target === fields.map) {
      if (!fields.framing.value) this.#frame("armies");
      if (target === fields.game) this.shapes = null;
    }
    if (target === fields.game) return this.#load(target.value, {});
    if (target === fields.line) return this.#load(this.game.id, { branch: target.value }, { figure: { at: "" } });
    if ((!target.name && !stepper) || !this.game || (stepper && target.value === "")) return null;
    if (stepper) this.#set(stepper, target.value);
    // The two ends of an excerpt push each other along, once a number has been typed in full.
    if (target.type !== "number" && this.kind === "excerpt" && this.#number("first") >= this.step) {
      if (stepper === "first") this.#set("step", this.#number("first") + 1);
      else this.#set("first", this.step - 1);
    }
    this.#reveal();
    return this.refresh();
  }

  async #make() {
    const { fields, game, kind } = this;
    if (kind === "combat" && !fields.combat.length) throw new Error("The referee knows of no attack in this game.");
    /** @param {string} name */
    const id = (name) => game.steps[this.#number(name)].id;
    /** @type {Block} */
    const block = {
      kind,
      game: game.id,
      figure: { at: game.steps[this.step].id },
      caption: fields.caption?.value ?? "",
    };
    const [framed, framing] = [kind === "figure" || kind === "excerpt", fields.framing.value];
    const drawn = kind === "figure" && fields.drawings.checked;
    if (framed)
      Object.assign(block.figure, {
        crop: framing ? null : this.crop,
        map: fields.map.value,
        seen_by: fields.viewer.value,
      });
    if (kind === "figure") {
      const overlays = this.#overlays();
      Object.assign(block.figure, {
        overlays,
        marks: fields.marks.checked,
        shapes: (drawn && this.shapes) || [],
      });
      if (overlays.includes("difference")) block.figure.since = id("since");
    }
    if (kind === "excerpt") Object.assign(block, { first: id("first"), notes: fields.notes.checked });
    if (kind === "unit") block.unit = fields.unit.value;
    if (kind === "formation") block.formation = fields.formation.value;
    this.preview.ariaBusy = "true";
    /** @type {MadeBlock} */
    const made = await requestJson(this.root.dataset.maker, {
      block,
      framing: framed && framing !== "whole" ? framing : "",
      drawings: drawn && !this.shapes,
    });
    if (made.fault) throw new Error(made.fault);
    this.made = made;
    this.preview.innerHTML = made.html;
    this.preview.ariaBusy = "false";
    this.dispatchEvent(new Event("made"));
  }

  /** @param {PointerEvent} down */
  #crop(down) {
    const svg = down.target.closest(":is(.is-figure, .is-excerpt) .picture > svg");
    if (!svg || down.button) return;
    const view = svg.viewBox.baseVal;
    /** @param {{ clientX: number, clientY: number }} event */
    const at = ({ clientX, clientY }) => {
      const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
      return [
        Math.min(Math.max(x, view.x), view.x + view.width),
        Math.min(Math.max(y, view.y), view.y + view.height),
      ].map(Math.round);
    };
    const [[left, top], box] = [at(down), svg.appendChild(svgElement("rect", { class: "crop-box" }))];
    let crop = [left, top, 0, 0];
    svg.setPointerCapture(down.pointerId);
    svg.onpointermove = (event) => {
      const [x, y] = at(event);
      crop = [Math.min(x, left), Math.min(y, top), Math.abs(x - left), Math.abs(y - top)];
      for (const [index, name] of ["x", "y", "width", "height"].entries()) box.setAttribute(name, String(crop[index]));
    };
    svg.onlostpointercapture = () => {
      svg.onpointermove = null;
      box.remove();
      if (Math.min(crop[2], crop[3]) < SMALLEST_CROP) return;
      this.crop = crop;
      this.fields.map.value = this.made?.block.figure.map ?? "";
      this.#frame("");
      this.refresh();
    };
  }
}
