// Which line and step are shown, with an address for each and a history to go back through.
// Events: "reel" when another film is loaded, "step", and "notes" when the annotations change.

import { Board } from "../board.js";
import { byId } from "../dom.js";
import { Reel } from "../reel.js";
import { ask, kept, report } from "./server.js";

const VIEW = ["branch", "seen_by", "art"]; // What a film depends on.
const PAUSE = 350; // Browsers limit how often the address may change.

export class Playback extends EventTarget {
  #page;
  #written = 0;
  #rewrite = null;
  #loads = 0;
  extras = {}; // What other parts keep in the address.

  static async open(page) {
    const playback = new Playback();
    const given = new URLSearchParams(location.search);
    playback.#page = page;
    playback.given = given;
    playback.view = { branch: page.dataset.branch, seen_by: given.get("seen_by"), art: given.get("art") ?? kept.get("art", "") };
    playback.reel = new Reel(await ask(playback.url("/film.json")));
    playback.board = new Board(byId("board"), playback.reel);
    for (const [name, layer] of Object.entries(playback.board.layers)) layer.id = name;
    playback.step = Number(page.dataset.step);
    addEventListener("popstate", ({ state }) => state && playback.#return(state));
    return playback;
  }

  get game() {
    return this.#page.dataset.game;
  }

  get frame() {
    return this.reel.frame(this.step);
  }

  // An address under this game's, for the line and view that are shown.
  url(path, values = {}, view = this.view) {
    const url = new URL(this.#page.dataset.page + path, location);
    for (const [key, value] of Object.entries({ ...view, ...values })) {
      for (const each of [value].flat()) if (each || each === 0) url.searchParams.append(key, each);
    }
    return url;
  }

  on(types, listener) {
    for (const type of types.split(" ")) this.addEventListener(type, listener);
  }

  tell(type) {
    this.dispatchEvent(new Event(type));
  }

  begin() {
    this.tell("reel");
    this.#show(this.step);
    history.replaceState(this.#state, "");
    this.tell("ready");
  }

  // A step to a neighbour rewrites the address. A jump is a new entry, which Back undoes.
  walk(direction) {
    const step = this.reel.neighbour(this.step, direction);
    if (step !== this.step) this.#show(step, true);
    this.remember();
  }

  scrub(step) {
    this.#show(step);
    this.remember();
  }

  jump(step) {
    this.tell("jump");
    if (step === this.step) return;
    this.mark();
    this.#show(step);
    this.#write();
  }

  // Leaves the present position behind in the history.
  mark() {
    this.#write();
    history.pushState(this.#state, "");
  }

  async change(view, step = this.step, slide = false) {
    this.tell("jump");
    const wanted = { ...this.view, ...view };
    const loads = ++this.#loads;
    const film = await ask(this.url("/film.json", {}, wanted));
    if (loads !== this.#loads) return;
    this.mark();
    this.#load(wanted, film, step, slide);
    this.#write();
  }

  #load(view, film, step, slide = false) {
    const { hiddenVoices, everyStep } = this.reel;
    this.view = { ...view, branch: film.branch };
    this.reel = Object.assign(new Reel(film), { hiddenVoices, everyStep });
    this.board.load(this.reel);
    this.step = Math.min(step, this.reel.last);
    this.tell("reel");
    if (slide && step) this.board.goTo(step - 1);
    this.#show(step, slide);
  }

  async #return({ view, step }) {
    clearTimeout(this.#rewrite);
    this.tell("jump");
    const loads = ++this.#loads;
    if (VIEW.every((key) => (view[key] || "") === (this.view[key] || ""))) return this.#show(step);
    const film = await ask(this.url("/film.json", {}, view)).catch(report);
    if (film && loads === this.#loads) this.#load(view, film, step);
  }

  #show(step, slide = false) {
    this.step = this.#page.dataset.step = Math.min(Math.max(step, 0), this.reel.last);
    this.board.goTo(this.step, slide);
    this.tell("step");
  }

  get #state() {
    return { view: this.view, step: this.step };
  }

  remember() {
    clearTimeout(this.#rewrite);
    if (performance.now() - this.#written < PAUSE) this.#rewrite = setTimeout(() => this.remember(), 100);
    else this.#write();
  }

  #write() {
    clearTimeout(this.#rewrite);
    this.#written = performance.now();
    history.replaceState(this.#state, "", this.url("", { ...this.extras, step: this.step }));
  }
}
