// Shows the film's frames on the map. It applies and undoes the server's changes, and no more.

import { byId, element } from "./dom.js";
import { Viewport } from "./viewport.js";

const SVG = "http://www.w3.org/2000/svg";
const [MAP, X, Y, LOOK, LEVEL] = [0, 1, 2, 3, 4];

export class Board {
  #film;
  #unitUrl;
  #step = -1;
  #sprites = new Map();
  #sheets = new Map();
  #nodes = new Map();
  #map = null;
  #sheet = null;

  constructor(film, unitUrl) {
    this.#film = film;
    this.#unitUrl = unitUrl;
    this.viewport = new Viewport(byId("board"));
    for (const name of film.maps.length > 1 ? film.maps : []) {
      const tab = element("button", { type: "button" }, name);
      tab.addEventListener("click", () => this.#draw(name, []));
      byId("maps").append(tab);
    }
  }

  goTo(step) {
    const touched = new Set();
    const apply = (frame, forward) => {
      for (const [name, before, after] of frame.changes ?? []) {
        this.#sprites.set(name, forward ? after : before);
        touched.add(name);
      }
      for (const [name, before, after] of frame.sheets ?? []) this.#sheets.set(name, forward ? after : before);
    };
    const { frames } = this.#film;
    while (this.#step < step) apply(frames[++this.#step], true);
    while (this.#step > step) apply(frames[this.#step--], false);
    this.#draw(frames[step].map, touched);
  }

  #draw(map, touched) {
    const frame = this.#film.frames[this.#step];
    const sheet = this.#film.sheets[this.#sheets.get(map)];
    const changed = sheet !== this.#sheet;
    if (changed) {
      [this.#map, this.#sheet] = [map, sheet];
      byId("sheet").innerHTML = sheet.svg;
      for (const tab of byId("maps").children) tab.setAttribute("aria-pressed", tab.textContent === map);
    }
    this.#place(changed ? [...this.#sprites.keys()] : [...touched]);
    const marked = frame.map === map ? frame : {};
    byId("under").innerHTML = marked.under ?? "";
    byId("over").innerHTML = marked.over ?? "";
    if (changed) this.viewport.open(sheet, this.#middle());
    if (marked.box) this.viewport.reveal(marked.box, marked.focus);
  }

  #place(names) {
    // A stack's changes all come together, so appending by level keeps each stack in order.
    const level = (name) => this.#sprites.get(name)?.[LEVEL] ?? 0;
    for (const name of names.sort((one, other) => level(one) - level(other))) {
      const sprite = this.#sprites.get(name);
      if (sprite?.[MAP] !== this.#map) {
        this.#nodes.get(name)?.remove();
        continue;
      }
      const node = this.#node(name);
      if (node.dataset.look !== String(sprite[LOOK])) {
        node.dataset.look = sprite[LOOK];
        node.lastChild.innerHTML = this.#film.looks[sprite[LOOK]];
      }
      node.setAttribute("transform", `translate(${sprite[X]} ${sprite[Y]})`);
      byId(sprite[LEVEL] ? "pieces" : "flat").append(node);
    }
  }

  #node(name) {
    if (!this.#nodes.has(name)) {
      const label = this.#film.names[name];
      const node = document.createElementNS(SVG, label === undefined ? "g" : "a");
      if (label !== undefined) {
        node.dataset.unit = name;
        node.setAttribute("href", this.#unitUrl(name));
        node.setAttribute("tabindex", "-1"); // The Units page is the keyboard's way to them.
        node.appendChild(document.createElementNS(SVG, "title")).textContent = label;
      }
      node.append(document.createElementNS(SVG, "g"));
      this.#nodes.set(name, node);
    }
    return this.#nodes.get(name);
  }

  #middle() {
    const here = [...this.#sprites.values()].filter((sprite) => sprite?.[MAP] === this.#map);
    const median = (axis) => here.map((sprite) => sprite[axis]).sort((a, b) => a - b)[here.length >> 1];
    return here.length ? [median(X), median(Y)] : [this.#sheet.width / 2, this.#sheet.height / 2];
  }
}
