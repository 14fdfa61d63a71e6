// The overlays. The server draws them, so they are asked for only while one is switched on.

import { byId, element, setMarkup } from "../dom.js";
import { oneAtATime } from "../requests.js";
import { tryRequest } from "./requests.js";

export class Overlays {
  /** @type {Playback} */
  #playback;
  #boxes = [...document.querySelectorAll("#overlays [type=checkbox]")];
  // Steps that pass while a request is out are not drawn.
  #draw = oneAtATime(() => this.#fetchAndShow());

  /** @param {Playback} playback */
  constructor(playback) {
    this.#playback = playback;
    for (const box of this.#boxes) box.checked = playback.given.getAll("show").includes(box.value);
    byId("since").value = playback.given.get("since") ?? "";
    byId("overlays").addEventListener("change", () => {
      this.#keepInAddress();
      playback.remember();
      this.#draw();
    });
    playback.on("load", () => {
      for (const box of this.#boxes) {
        box.disabled = !playback.framePage.overlays.includes(box.value);
        box.checked &&= !box.disabled;
      }
      byId("unruled").hidden = !this.#boxes.some((box) => box.disabled);
      this.#keepInAddress();
    });
    playback.on("step", () => this.shown.length && this.#draw());
    playback.board.addEventListener("map", () => this.shown.length && this.#draw());
  }

  get shown() {
    return this.#boxes.filter((box) => box.checked).map((box) => box.value);
  }

  /** The other step of the difference; null for the start of the turn. */
  get since() {
    const step = byId("since").valueAsNumber;
    return this.shown.includes("difference") && step >= 0
      ? Math.min(Math.floor(step), this.#playback.framePage.length)
      : null;
  }

  #keepInAddress() {
    Object.assign(this.#playback.extras, { show: this.shown, since: this.since });
  }

  async #fetchAndShow() {
    const { board, step } = this.#playback;
    const url = this.#playback.url("/overlays.json", {
      step,
      map: board.map,
      show: this.shown,
      since: this.since,
    });
    /** @type {OverlaysAnswer} */
    const answer = this.shown.length ? await tryRequest(url) : {};
    const laid = Object.entries(answer ?? {});
    setMarkup(board.layers.underlay, laid.map(([, each]) => each.under).join(""));
    setMarkup(board.layers.overlay, laid.map(([, each]) => each.over).join(""));
    /** @param {string} name */
    const title = (name) => this.#boxes.find((box) => box.value === name).dataset.name;
    byId("keys").replaceChildren(
      ...laid.map(([name, { key }]) => element("p", {}, element("strong", {}, `${title(name)}. `), key)),
    );
  }
}
