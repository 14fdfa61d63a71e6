// Which line and step are shown, with an address for each and a history to go back through.
// Events: "reel" when another film is loaded, "step", and "notes" when the annotations change.

import { Board } from "../board.js";
import { byId } from "../dom.js";
import { Reel } from "../reel.js";
import { ask, kept, report } from "./server.js";
import { Spool } from "./spool.js";

const VIEW = ["branch", "seen_by", "art"]; // What a film depends on.
const PAUSE = 350; // Browsers limit how often the address may change.

export class Playback extends EventTarget {
  #page;
  #written = 0;
  #rewrite = null;
  #loads = 0;
  #spool = null;
  #settled = null; // Resolves when a long game's provisional opening has been replaced.
  #wanted = null; // A step of another reel, which is on its way.
  #fetching = false;
  extras = {}; // What other parts keep in the address.

  static async open(page) {
    const playback = new Playback();
    const given = new URLSearchParams(location.search);
    playback.#page = page;
    playback.given = given;
    playback.view = { branch: page.dataset.branch, seen_by: given.get("seen_by"), art: given.get("art") ?? kept.get("art", "") };
    playback.step = Number(page.dataset.step);
    playback.#take(await ask(playback.url("/film.json", { near: playback.step, hasty: 1 })));
    playback.board = new Board(byId("board"), playback.reel);
    for (const [name, layer] of Object.entries(playback.board.layers)) layer.id = name;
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
    if (this.reel.provisional) this.#settled = this.#settle().catch(report);
  }

  async #settle() {
    for (const { view } = this; ;) {
      const { annotations } = this.reel;
      const film = await ask(this.url("/film.json", { near: this.step }));
      if (view !== this.view) return;
      if (annotations !== this.reel.annotations) continue; // A note was saved meanwhile.
      if (this.step >= film.first && this.step <= film.last) return this.#load(view, film, this.step);
    }
  }

  // A step to a neighbour rewrites the address. A jump is a new entry, which Back undoes.
  walk(direction) {
    const step = this.reel.neighbour(this.step, direction);
    if (step !== this.step) this.#show(step, true);
    else if (step + direction >= 0 && step + direction <= this.reel.length) this.#show(step + direction, true);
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
    const film = await ask(this.url("/film.json", { near: step }, wanted));
    if (loads !== this.#loads) return;
    this.mark();
    this.#load(wanted, film, step, slide);
    this.#write();
  }

  #take(film) {
    const { view } = this;
    this.#spool = film.span ? new Spool((near) => ask(this.url("/film.json", { near, bare: 1 }, view)), film) : null;
    this.#thread(film);
  }

  #thread(film) {
    const { hiddenVoices = new Set(), everyStep = false } = this.reel ?? {};
    this.reel = Object.assign(new Reel(film), { hiddenVoices, everyStep });
    this.board?.load(this.reel);
  }

  #load(view, film, step, slide = false) {
    const wanted = view === this.view ? this.#wanted : null;
    this.view = { ...view, branch: film.branch };
    this.#take(film);
    this.step = Math.min(step, this.reel.last);
    this.tell("reel");
    if (slide && this.reel.holds(this.step - 1)) this.board.goTo(this.step - 1);
    this.#show(this.step, slide);
    this.#wanted = wanted;
  }

  // One reel is asked for at a time, so a drag of the slider fetches only where it comes to rest.
  async #reach(slide) {
    if (this.#fetching) return;
    this.#page.ariaBusy = this.#fetching = true;
    try {
      await this.#settled;
      while (this.#wanted !== null && this.#spool) {
        const spool = this.#spool;
        const film = await spool.filmAt(this.#wanted);
        const [from, step] = [this.step, this.#wanted];
        if (spool !== this.#spool || step === null || step < film.first || step > film.last) continue;
        this.#thread({ ...film, annotations: this.reel.annotations, stubs: this.reel.stubs });
        this.step = step;
        this.tell("reel");
        if (slide && this.reel.holds(from)) this.board.goTo(from);
        this.#show(step, slide && this.reel.holds(from));
        this.remember();
      }
    } catch (error) {
      report(error);
    } finally {
      [this.#page.ariaBusy, this.#fetching] = [null, false];
    }
  }

  async #return({ view, step }) {
    clearTimeout(this.#rewrite);
    this.tell("jump");
    const loads = ++this.#loads;
    if (VIEW.every((key) => (view[key] || "") === (this.view[key] || ""))) return this.#show(step);
    const film = await ask(this.url("/film.json", { near: step }, view)).catch(report);
    if (film && loads === this.#loads) this.#load(view, film, step);
  }

  #show(step, slide = false) {
    step = Math.min(Math.max(step, 0), this.reel.length);
    this.#wanted = this.reel.holds(step) ? null : step;
    if (this.#wanted !== null) return void this.#reach(slide);
    this.step = this.#page.dataset.step = step;
    this.board.goTo(step, slide);
    this.tell("step");
    this.#spool?.lookAhead(this.reel, step);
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
