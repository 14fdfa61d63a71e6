// The annotator's panels beneath the step's card. One is open at a time.

import { byId } from "../dom.js";

export class Panels extends EventTarget {
  current = null;

  constructor() {
    super();
    for (const opener of document.querySelectorAll("[data-opens]")) {
      opener.addEventListener("click", () => (this.current === opener.dataset.opens ? this.close() : this.open(opener.dataset.opens)));
    }
    for (const closer of document.querySelectorAll("[data-closes]")) closer.addEventListener("click", () => this.close());
  }

  open(name, detail = {}) {
    const { readOnly, curtained } = byId("replay").dataset;
    if (name && readOnly !== undefined && (name !== "figure" || curtained !== undefined)) return;
    this.current = name;
    byId("replay").dataset.panel = name ?? "";
    for (const panel of document.querySelectorAll(".panel")) panel.hidden = panel.id !== `${name}-panel`;
    for (const opener of document.querySelectorAll("[data-opens]")) opener.ariaExpanded = opener.dataset.opens === name;
    if (name) this.dispatchEvent(new CustomEvent(name, { detail }));
  }

  close() {
    if (document.activeElement?.closest(".panel")) document.activeElement.blur();
    this.open(null);
  }

  on(name, listener) {
    this.addEventListener(name, ({ detail }) => listener(detail));
  }
}
