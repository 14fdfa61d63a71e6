// The list of steps. A long game has thousands, so each page of rows is built when it is first needed.

import { byId, element, isPlainClick } from "../dom.js";
import { isAside } from "../frame-page.js";
import { asideBadge, glyphs, keepFactorsTogether } from "../step-card.js";

const LEVELS = ["breach", "doubt", "unchecked"];
const PAGE = 100;
const ROW_HEIGHT = 28;

export class StepList {
  /** @type {Playback} */
  #playback;
  #list = byId("steps");
  /** @type {Map<number, HTMLElement>} */
  #rows = new Map();
  /** @type {HTMLElement} */
  #current = null;
  #observer = new IntersectionObserver(
    (entries) => {
      for (const { isIntersecting, target } of entries)
        if (isIntersecting) this.#fill(/** @type {HTMLOListElement} */ (target));
    },
    { root: this.#list, rootMargin: "300px" },
  );

  /** @param {Playback} playback */
  constructor(playback) {
    this.#playback = playback;
    playback.on("load", () => this.#layOut());
    playback.on("step", () => this.#select());
    playback.on("notes", () => {
      this.#layOut();
      this.#select();
    });
    byId("every").addEventListener("change", ({ target }) => {
      playback.framePage.everyStep = this.#list.classList.toggle("all", target.checked);
    });
    this.#list.addEventListener("click", (event) => {
      const link = event.target.closest("a");
      if (!link || !isPlainClick(event)) return;
      event.preventDefault();
      playback.jump(Number(link.dataset.step));
    });
  }

  #layOut() {
    const { frames, first: opening } = this.#playback.framePage;
    const pages = [];
    this.#observer.disconnect();
    this.#rows.clear();
    for (let first = 0; first < frames.length; first += PAGE) {
      const height = Math.min(PAGE, frames.length - first) * ROW_HEIGHT;
      pages.push(element("ol", { start: opening + first, style: `height: ${height}px` }));
      this.#observer.observe(pages.at(-1));
    }
    this.#list.replaceChildren(...pages);
    byId("every").hidden = !frames.some(isAside);
  }

  #select() {
    const [list, { step, framePage }] = [this.#list, this.#playback];
    const pages = list.getElementsByTagName("ol");
    for (const near of [-1, 0, 1]) this.#fill(pages[Math.floor((step - framePage.first) / PAGE) + near]);
    const [before, row] = [this.#current, this.#rows.get(step)];
    if (before) mark(before, false);
    if (before?.parentElement !== row.parentElement) {
      before?.parentElement.classList.remove("current");
      row.parentElement.classList.add("current");
    }
    this.#current = row;
    mark(row, true);
    queueMicrotask(() => this.#keepInSight(row)); // Measuring lays the page out, so it waits for the other parts.
  }

  /**
   * Scrolls the list alone: scrollIntoView would pull a phone's page away from the map.
   * @param {HTMLElement} row
   */
  #keepInSight(row) {
    const list = this.#list;
    const top = row.getBoundingClientRect().top - list.getBoundingClientRect().top;
    if (top < 0 || top + 2 * row.offsetHeight > list.clientHeight) list.scrollTop += top - list.clientHeight / 3;
  }

  /** @param {HTMLOListElement} page */
  #fill(page) {
    if (!page || page.firstChild) return;
    const { frames, first, last, length } = this.#playback.framePage;
    if (first && page.start === first) page.append(this.#more(first - 1, "Earlier steps"));
    frames.slice(page.start - first, page.start - first + PAGE).forEach((frame, offset) => {
      const step = page.start + offset;
      if (frame.chapter) page.append(element("li", { class: "chapter" }, frame.chapter));
      this.#rows.set(step, page.appendChild(this.#row(frame, step)));
    });
    if (last < length && page.start + PAGE > last) page.append(this.#more(last + 1, "Later steps"));
    page.removeAttribute("style");
  }

  /** @param {number} step @param {string} words */
  #more(step, words) {
    return element(
      "li",
      { class: "more" },
      element("a", { href: this.#playback.url("", { step }), "data-step": step, tabindex: -1 }, words),
    );
  }

  /** @param {Frame} frame @param {number} step */
  #row(frame, step) {
    const { framePage } = this.#playback;
    const worst = LEVELS.find((level) => framePage.openFindings(step).some((each) => each.level === level));
    const notes = framePage.notes(step);
    /** @param {NoteEntry} entry */
    const words = ({ html }) => new DOMParser().parseFromString(html, "text/html").body.textContent;
    const remarks = [
      ...framePage.comments(step),
      ...notes.filter(({ html }) => html).map((entry) => ({ author: entry.note.author, text: words(entry) })),
    ].map(({ author, text }) => element("span", { class: "talk" }, author && `${author}: `, text));
    const classes = [
      `is-${step ? frame.kind : "phase"}`,
      isAside(frame) && "aside",
      framePage.branch && step >= framePage.line.first && "supposed",
    ];
    return element(
      "li",
      { class: classes.filter(Boolean).join(" ") },
      element(
        "a",
        { href: this.#playback.url("", { step }), "data-step": step, tabindex: -1 },
        element("span", { class: "number" }, step),
        framePage.chip(frame.side),
        element(
          "span",
          { class: "words" },
          keepFactorsTogether(frame.title),
          frame.result && element("strong", {}, ` ${frame.result}`),
          glyphs(notes),
          remarks,
        ),
        asideBadge(frame),
        notes.some(({ drawn }) => drawn.length) && element("span", { class: "badge" }, "drawing"),
        frame.forks && element("span", { class: "badge" }, "branch"),
        worst && element("span", { class: `level ${worst}` }, worst),
      ),
    );
  }
}

/** @param {HTMLElement} row @param {boolean} current */
function mark(row, current) {
  row.classList.toggle("current", current);
  const link = row.querySelector("a");
  link.tabIndex = current ? 0 : -1;
  link.ariaCurrent = current ? "step" : null;
}
