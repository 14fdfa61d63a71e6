// Which line and step are shown, with an address for each and a history to go back through.
// Events: "load" when other frames are loaded, "step", and "notes" when the annotations change.

import { Board } from "../board.js";
import { byId } from "../dom.js";
import { FramePage } from "../frame-page.js";
import { FramePageCache } from "./frame-page-cache.js";
import { preferences, request, showError } from "./requests.js";

const VIEW = /** @type {const} */ (["branch", "seen_by", "art"]); // What the frames depend on.
const PAUSE = 350; // Browsers limit how often the address may change.

export class Playback extends EventTarget {
  /** @type {HTMLElement} */
  #page;
  #written = 0;
  /** @type {number} */
  #rewrite = null;
  #loads = 0;
  /** @type {FramePageCache} */
  #cache = null;
  /** @type {number} */
  #wanted = null; // A step of another page, which is on its way.
  #fetching = false;
  step = 0;
  /** @type {ReplayView} */
  view;
  /** @type {URLSearchParams} */
  given;
  /** @type {FramePage} */
  framePage;
  /** @type {Board} */
  board;
  /** @type {QueryValues} */
  extras = {}; // What other parts keep in the address.

  /** @param {HTMLElement} page */
  static async open(page) {
    const playback = new Playback();
    const given = new URLSearchParams(location.search);
    playback.#page = page;
    playback.given = given;
    playback.view = {
      branch: page.dataset.branch,
      seen_by: given.get("seen_by"),
      art: given.get("art") ?? preferences.get("art", ""),
    };
    playback.step = Number(page.dataset.step);
    playback.#startLine(await playback.#requestFrames({ near: playback.step }));
    playback.board = new Board(byId("board"), playback.framePage);
    for (const [name, layer] of Object.entries(playback.board.layers)) layer.id = name;
    addEventListener("popstate", ({ state }) => state && playback.#restore(state));
    return playback;
  }

  get game() {
    return this.#page.dataset.game;
  }

  get frame() {
    return this.framePage.frame(this.step);
  }

  /**
   * Returns an address under this game's, for the line and view that are shown.
   * @param {string} path
   * @param {QueryValues} values
   * @param {ReplayView} view
   */
  url(path, values = {}, view = this.view) {
    const url = new URL(this.#page.dataset.page + path, location.href);
    for (const [key, value] of Object.entries(/** @type {QueryValues} */ ({ ...view, ...values }))) {
      for (const each of [value].flat()) if (each || each === 0) url.searchParams.append(key, String(each));
    }
    return url;
  }

  /** Returns the address of a unit's or a hex's own page. @param {"units" | "hexes"} kind @param {string} name */
  pageOf(kind, name) {
    return this.url(`/${kind}/${encodeURIComponent(name)}`, {}, { branch: this.view.branch });
  }

  /** @param {string} types @param {(event: Event) => unknown} listener */
  on(types, listener) {
    for (const type of types.split(" ")) this.addEventListener(type, listener);
  }

  /** @param {string} type */
  emit(type) {
    this.dispatchEvent(new Event(type));
  }

  /**
   * @param {QueryValues} values
   * @param {ReplayView} view
   * @returns {Promise<FramePageData>}
   */
  #requestFrames(values, view = this.view) {
    return request(this.url("/frames.json", values, view));
  }

  begin() {
    this.emit("load");
    this.#show(this.step);
    history.replaceState(this.#state, "");
    this.emit("ready");
  }

  /**
   * Steps to a neighbour, which rewrites the address. A jump is a new entry, which Back undoes.
   * @param {number} direction
   */
  walk(direction) {
    const step = this.framePage.neighbour(this.step, direction);
    if (step !== this.step) this.#show(step, true);
    else if (step + direction >= 0 && step + direction <= this.framePage.length) this.#show(step + direction, true);
    this.remember();
  }

  /** @param {number} step */
  scrub(step) {
    this.#show(step);
    this.remember();
  }

  /** @param {number} step */
  jump(step) {
    this.emit("jump");
    if (step === this.step) return;
    this.mark();
    this.#show(step);
    this.#write();
  }

  /** Leaves the present position behind in the history. */
  mark() {
    this.#write();
    history.pushState(this.#state, "");
  }

  /**
   * @param {ReplayView} view
   * @param {number} step
   * @param {boolean} slide
   */
  async change(view, step = this.step, slide = false) {
    this.emit("jump");
    const wanted = { ...this.view, ...view };
    const loads = ++this.#loads;
    const pageData = await this.#requestFrames({ near: step }, wanted);
    if (loads !== this.#loads) return;
    this.mark();
    this.#load(wanted, pageData, step, slide);
    this.#write();
  }

  /** @param {FramePageData} pageData */
  #startLine(pageData) {
    const { view } = this;
    this.#cache = pageData.span
      ? new FramePageCache((near) => this.#requestFrames({ near, bare: 1 }, view), pageData)
      : null;
    this.#setPage(pageData);
  }

  /** @param {FramePageData} pageData @param {Map<number, Frame>} [outlineFrames] */
  #setPage(pageData, outlineFrames) {
    const { hiddenAuthors = new Set(), everyStep = false } = this.framePage ?? {};
    this.framePage = Object.assign(new FramePage(pageData, outlineFrames), { hiddenAuthors, everyStep });
    this.board?.load(this.framePage);
  }

  /**
   * @param {ReplayView} view
   * @param {FramePageData} pageData
   * @param {number} step
   * @param {boolean} slide
   */
  #load(view, pageData, step, slide = false) {
    this.view = { ...view, branch: pageData.branch };
    this.#startLine(pageData);
    this.step = Math.min(step, this.framePage.last);
    this.emit("load");
    if (slide && this.framePage.holds(this.step - 1)) this.board.goTo(this.step - 1);
    this.#show(this.step, slide);
  }

  /**
   * Fetches and shows the wanted step.
   * One page is asked for at a time, so a drag of the slider fetches only where it comes to rest.
   * @param {boolean} slide
   */
  async #fetchWanted(slide) {
    if (this.#fetching) return;
    [this.#page.ariaBusy, this.#fetching] = ["true", true];
    try {
      while (this.#wanted !== null && this.#cache) {
        const cache = this.#cache;
        const pageData = await cache.pageAt(this.#wanted);
        const [from, step] = [this.step, this.#wanted];
        if (cache !== this.#cache || step === null || step < pageData.first || step > pageData.last) continue;
        this.#setPage({ ...pageData, annotations: this.framePage.annotations }, this.framePage.outlineFrames);
        this.step = step;
        this.emit("load");
        if (slide && this.framePage.holds(from)) this.board.goTo(from);
        this.#show(step, slide && this.framePage.holds(from));
        this.remember();
      }
    } catch (error) {
      showError(error);
    } finally {
      [this.#page.ariaBusy, this.#fetching] = [null, false];
    }
  }

  /** @param {{ view: ReplayView, step: number }} state */
  async #restore({ view, step }) {
    clearTimeout(this.#rewrite);
    this.emit("jump");
    const loads = ++this.#loads;
    if (VIEW.every((key) => (view[key] || "") === (this.view[key] || ""))) return this.#show(step);
    const pageData = await this.#requestFrames({ near: step }, view).catch(showError);
    if (pageData && loads === this.#loads) this.#load(view, pageData, step);
  }

  /** @param {number} step @param {boolean} slide @returns {void} */
  #show(step, slide = false) {
    step = Math.min(Math.max(step, 0), this.framePage.length);
    this.#wanted = this.framePage.holds(step) ? null : step;
    if (this.#wanted !== null) return void this.#fetchWanted(slide);
    this.step = step;
    this.#page.dataset.step = String(step);
    this.board.goTo(step, slide);
    this.emit("step");
    this.#cache?.lookAhead(this.framePage, step);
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
