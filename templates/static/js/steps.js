// The list of steps. A long game has thousands, so each page of rows is built when it is first needed.

import { byId, chip, element, isPlainClick } from "./dom.js";
import { asideBadge, unbroken } from "./story.js";

const LEVELS = ["breach", "doubt", "unchecked"];
const PAGE = 100;
const ROW_HEIGHT = 28;

// An undone roll stays in sight, because opponents care about it.
const isAside = (frame) => frame.aside && frame.aside !== "undone roll";

export class StepList {
  #film;
  #urlOf;
  #list = byId("steps");
  #rows = new Map();
  #current = null;

  constructor(film, urlOf, goTo) {
    this.#film = film;
    this.#urlOf = urlOf;
    const nearing = new IntersectionObserver(
      (entries) => entries.forEach((entry) => entry.isIntersecting && this.#fill(entry.target)),
      { root: this.#list, rootMargin: "300px" },
    );
    for (let first = 0; first < film.frames.length; first += PAGE) {
      const height = Math.min(PAGE, film.frames.length - first) * ROW_HEIGHT;
      const page = element("ol", { start: first, style: `height: ${height}px` });
      nearing.observe(this.#list.appendChild(page));
    }
    byId("every").hidden = !film.frames.some(isAside);
    byId("every").addEventListener("change", (event) => this.#list.classList.toggle("all", event.target.checked));
    this.#list.addEventListener("click", (event) => {
      const link = event.target.closest("a");
      if (!link || !isPlainClick(event)) return;
      event.preventDefault();
      goTo(Number(link.dataset.step));
    });
  }

  // The next step in a direction that is part of the reading. The ends always are.
  neighbour(step, direction) {
    const { frames } = this.#film;
    const all = this.#list.classList.contains("all");
    do step += direction;
    while (!all && step > 0 && step < frames.length - 1 && isAside(frames[step]));
    return step;
  }

  select(step) {
    const list = this.#list;
    for (const near of [-1, 0, 1]) this.#fill(list.children[Math.floor(step / PAGE) + near]);
    if (this.#current) mark(this.#current, false);
    const row = (this.#current = this.#rows.get(step));
    mark(row, true);
    // Scroll the list alone: scrollIntoView would pull a phone's page away from the map.
    const top = row.getBoundingClientRect().top - list.getBoundingClientRect().top;
    if (top < 0 || top + 2 * row.offsetHeight > list.clientHeight) list.scrollTop += top - list.clientHeight / 3;
  }

  #fill(page) {
    if (!page || page.firstChild) return;
    this.#film.frames.slice(page.start, page.start + PAGE).forEach((frame, offset) => {
      const step = page.start + offset;
      if (frame.chapter) page.append(element("li", { class: "chapter" }, frame.chapter));
      this.#rows.set(step, page.appendChild(this.#row(frame, step)));
    });
    page.removeAttribute("style");
  }

  #row(frame, step) {
    const worst = LEVELS.find((level) => frame.findings?.some((each) => each.level === level));
    const talk = (frame.comments ?? []).map(([author, text]) =>
      element("span", { class: "talk" }, author && `${author}: `, text));
    return element("li", { class: `${step ? frame.kind : "phase"} ${isAside(frame) ? "aside" : ""}` },
      element("a", { href: this.#urlOf(step), "data-step": step, tabindex: -1 },
        element("span", { class: "number" }, step),
        chip(this.#film.colours[frame.side]),
        element("span", { class: "words" }, unbroken(frame.title),
          frame.combat?.result && element("strong", {}, ` ${frame.combat.result}`), talk),
        asideBadge(frame),
        frame.branches && element("span", { class: "badge" }, "branch"),
        worst && element("span", { class: `level ${worst}` }, worst)));
  }
}

function mark(row, current) {
  row.classList.toggle("current", current);
  row.firstChild.tabIndex = current ? 0 : -1;
  row.firstChild.ariaCurrent = current ? "step" : null;
}
