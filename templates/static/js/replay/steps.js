// The list of steps. A long game has thousands, so each page of rows is built when it is first needed.

import { byId, element, isPlainClick } from "../dom.js";
import { isAside } from "../reel.js";
import { asideBadge, glyphs, unbroken } from "../story.js";

const LEVELS = ["breach", "doubt", "unchecked"];
const PAGE = 100;
const ROW_HEIGHT = 28;

export class StepList {
  #playback;
  #list = byId("steps");
  #rows = new Map();
  #current = null;
  #nearing = new IntersectionObserver(
    (entries) => entries.forEach((entry) => entry.isIntersecting && this.#fill(entry.target)),
    { root: this.#list, rootMargin: "300px" },
  );

  constructor(playback) {
    this.#playback = playback;
    playback.on("reel", () => this.#lay());
    playback.on("step", () => this.#select());
    playback.on("notes", () => {
      this.#lay();
      this.#select();
    });
    byId("every").addEventListener("change", ({ target }) => {
      playback.reel.everyStep = this.#list.classList.toggle("all", target.checked);
    });
    this.#list.addEventListener("click", (event) => {
      const link = event.target.closest("a");
      if (!link || !isPlainClick(event)) return;
      event.preventDefault();
      playback.jump(Number(link.dataset.step));
    });
  }

  #lay() {
    const { frames, first: opening } = this.#playback.reel;
    const pages = [];
    this.#nearing.disconnect();
    this.#rows.clear();
    for (let first = 0; first < frames.length; first += PAGE) {
      const height = Math.min(PAGE, frames.length - first) * ROW_HEIGHT;
      pages.push(element("ol", { start: opening + first, style: `height: ${height}px` }));
      this.#nearing.observe(pages.at(-1));
    }
    this.#list.replaceChildren(...pages);
    byId("every").hidden = !frames.some(isAside);
  }

  #select() {
    const [list, { step, reel }] = [this.#list, this.#playback];
    for (const near of [-1, 0, 1]) this.#fill(list.children[Math.floor((step - reel.first) / PAGE) + near]);
    const [before, row] = [this.#current, this.#rows.get(step)];
    if (before) mark(before, false);
    if (before?.parentNode !== row.parentNode) {
      before?.parentNode.classList.remove("current");
      row.parentNode.classList.add("current");
    }
    mark((this.#current = row), true);
    queueMicrotask(() => this.#keepInSight(row)); // Measuring lays the page out, so it waits for the other parts.
  }

  // Scrolls the list alone: scrollIntoView would pull a phone's page away from the map.
  #keepInSight(row) {
    const list = this.#list;
    const top = row.getBoundingClientRect().top - list.getBoundingClientRect().top;
    if (top < 0 || top + 2 * row.offsetHeight > list.clientHeight) list.scrollTop += top - list.clientHeight / 3;
  }

  #fill(page) {
    if (!page || page.firstChild) return;
    const { frames, first, last, length } = this.#playback.reel;
    if (first && page.start === first) page.append(this.#more(first - 1, "Earlier steps"));
    frames.slice(page.start - first, page.start - first + PAGE).forEach((frame, offset) => {
      const step = page.start + offset;
      if (frame.chapter) page.append(element("li", { class: "chapter" }, frame.chapter));
      this.#rows.set(step, page.appendChild(this.#row(frame, step)));
    });
    if (last < length && page.start + PAGE > last) page.append(this.#more(last + 1, "Later steps"));
    page.removeAttribute("style");
  }

  #more(step, words) {
    return element("li", { class: "more" }, element("a", { href: this.#playback.url("", { step }), "data-step": step, tabindex: -1 }, words));
  }

  #row(frame, step) {
    const { reel } = this.#playback;
    const worst = LEVELS.find((level) => reel.charges(step).some((each) => each.level === level));
    const notes = reel.notes(step);
    const words = ({ html }) => new DOMParser().parseFromString(html, "text/html").body.textContent;
    const talk = [...reel.comments(step), ...notes.filter(({ html }) => html).map((entry) => [entry.note.author, words(entry)])]
      .map(([author, text]) => element("span", { class: "talk" }, author && `${author}: `, text));
    const classes = [`is-${step ? frame.kind : "phase"}`, isAside(frame) && "aside", reel.branch && step >= reel.line.first && "supposed"];
    return element("li", { class: classes.filter(Boolean).join(" ") },
      element("a", { href: this.#playback.url("", { step }), "data-step": step, tabindex: -1 },
        element("span", { class: "number" }, step),
        reel.chip(frame.side),
        element("span", { class: "words" }, unbroken(frame.title),
          frame.result && element("strong", {}, ` ${frame.result}`), glyphs(notes), talk),
        asideBadge(frame),
        notes.some(({ drawn }) => drawn.length) && element("span", { class: "badge" }, "drawing"),
        frame.forks && element("span", { class: "badge" }, "branch"),
        worst && element("span", { class: `level ${worst}` }, worst)));
  }
}

function mark(row, current) {
  row.classList.toggle("current", current);
  row.firstChild.tabIndex = current ? 0 : -1;
  row.firstChild.ariaCurrent = current ? "step" : null;
}
