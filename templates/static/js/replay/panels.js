// The annotator's panels beneath the step's card. One is open at a time.

import { byId } from "../dom.js";

const FOR_READERS = ["figure", "vassal"];

export class Panels extends EventTarget {
  /** @type {string} */
  current = null;

  constructor() {
    super();
    for (const opener of document.querySelectorAll("[data-opens]")) {
      opener.addEventListener("click", () =>
        this.current === opener.dataset.opens ? this.close() : this.open(opener.dataset.opens),
      );
    }
    for (const closer of document.querySelectorAll("[data-closes]"))
      closer.addEventListener("click", () => this.close());
  }

  /** @param {string} name @param {PanelDetail} detail */
  open(name, detail = {}) {
    const { readOnly, restricted } = byId("replay").dataset;
    if (name && readOnly !== undefined && (!FOR_READERS.includes(name) || restricted !== undefined)) return;
    this.current = name;
    byId("replay").dataset.panel = name ?? "";
    for (const panel of document.querySelectorAll(".panel")) panel.hidden = panel.id !== `${name}-panel`;
    for (const opener of document.querySelectorAll("[data-opens]"))
      opener.ariaExpanded = String(opener.dataset.opens === name);
    if (name) this.dispatchEvent(new CustomEvent(name, { detail }));
  }

  close() {
    document.querySelector(".panel :focus")?.blur();
    this.open(null);
  }

  /** @param {string} name @param {(detail: PanelDetail) => unknown} listener */
  on(name, listener) {
    this.addEventListener(name, (event) => listener(/** @type {CustomEvent<PanelDetail>} */ (event).detail));
  }
}
