// The overlays. The server draws them, so they are asked for only while one is switched on.

import { byId, element, served } from "../dom.js";
import { ask, report } from "./server.js";

export class Overlays {
  #playback;
  #boxes = [...document.querySelectorAll("#overlays [type=checkbox]")];
  #busy = false;
  #stale = false;

  constructor(playback) {
    this.#playback = playback;
    for (const box of this.#boxes) box.checked = playback.given.getAll("show").includes(box.value);
    byId("since").value = playback.given.get("since") ?? "";
    byId("overlays").addEventListener("change", () => {
      this.#note();
      playback.remember();
      this.#draw();
    });
    playback.on("reel", () => {
      for (const box of this.#boxes) {
        box.disabled = !playback.reel.overlays.includes(box.value);
        box.checked &&= !box.disabled;
      }
      byId("unruled").hidden = !this.#boxes.some((box) => box.disabled);
      this.#note();
    });
    playback.on("step", () => this.shown.length && this.#draw());
    playback.board.addEventListener("map", () => this.shown.length && this.#draw());
  }

  get shown() {
    return this.#boxes.filter((box) => box.checked).map((box) => box.value);
  }

  // The other step of the difference; null for the start of the turn.
  get since() {
    const step = byId("since").valueAsNumber;
    return this.shown.includes("difference") && step >= 0 ? Math.min(Math.floor(step), this.#playback.reel.length) : null;
  }

  #note() {
    Object.assign(this.#playback.extras, { show: this.shown, since: this.since });
  }

  // One request at a time: steps that pass while it is out are not drawn.
  async #draw() {
    this.#stale = this.#busy;
    if (this.#busy) return;
    this.#busy = true;
    const { board, step } = this.#playback;
    const url = this.#playback.url("/overlays.json", { step, map: board.map, show: this.shown, since: this.since });
    const answer = this.shown.length ? await ask(url).catch(report) : {};
    this.#busy = false;
    if (this.#stale) return this.#draw();
    const laid = Object.entries(answer ?? {});
    served(board.layers.wash, laid.map(([, each]) => each.under).join(""));
    served(board.layers.glaze, laid.map(([, each]) => each.over).join(""));
    const title = (name) => this.#boxes.find((box) => box.value === name).dataset.name;
    byId("keys").replaceChildren(...laid.map(([name, { key }]) => element("p", {}, element("strong", {}, `${title(name)}. `), key)));
  }
}
