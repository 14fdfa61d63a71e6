// The words beside the map: the score, the current step's card, and the list of steps.

import { byId, chip, element, isPlainClick } from "./dom.js";

const LEVELS = ["breach", "doubt", "unchecked"];
const HINT = "Press play, or step with the arrows. Drag the map to move it, and pick a counter for its story.";

// Factors such as (4-3-12) would otherwise break across lines at their dashes.
function unbroken(text = "") {
  return text.split(/(\([\d/-]{1,20}\))/).map((part, at) => (at % 2 ? element("span", { class: "factors" }, part) : part));
}

function sums(combat) {
  const cells = [
    ["Attack", combat.attack],
    ["Defense", combat.defense],
    [combat.table ? `${combat.table} column` : "Column", combat.column ?? "?"],
    ["Roll", combat.roll],
    ["Result", combat.result],
  ].filter(([, value]) => value !== null);
  return [
    element("dl", { class: "sums" },
      cells.map(([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value)))),
    ...combat.notes.map((note) => element("p", {}, note)),
  ];
}

function line([text, derived]) {
  const title = `The log leaves this out. It was worked out from ${derived} data.`;
  return element("p", {}, text, " ", derived && element("span", { class: "badge", title }, `derived: ${derived}`));
}

function finding({ level, rule, message }) {
  return element("div", { class: `finding ${level}` },
    element("p", {}, element("span", { class: "level" }, level), element("strong", {}, `Rule ${rule}`)),
    element("p", {}, message));
}

function standing(side, score, colour) {
  const about = score.estimated ? "≈ " : "";
  const goals = score.progress.map(({ goal, value, target }) =>
    element("p", { class: "muted" }, `${goal}: `, element("strong", {}, about + value), ` (target ${target})`));
  const points = element("p", { class: "muted" }, `${score.earned} earned · ${about}${score.if_ended} if ended`);
  return element("div", {}, element("strong", {}, chip(colour), side), goals.length ? goals : points);
}

export class Story {
  #film;
  #rows;
  #current = null;

  constructor(film, urlOf, goTo) {
    this.#film = film;
    this.#rows = film.frames.map((frame, step) => this.#row(frame, step, urlOf(step)));
    const list = byId("steps");
    for (const row of this.#rows) list.append(row);
    list.addEventListener("click", (event) => {
      const link = event.target.closest("a");
      if (!link || !isPlainClick(event)) return;
      event.preventDefault();
      goTo(Number(link.dataset.step));
    });
  }

  #row(frame, step, href) {
    const worst = LEVELS.find((level) => frame.findings?.some((each) => each.level === level));
    const talk = (frame.comments ?? []).map(([author, text]) =>
      element("span", { class: "talk" }, author && `${author}: `, text));
    return element("li", { class: step ? frame.kind : "phase" },
      element("a", { href, "data-step": step, tabindex: -1 },
        element("span", { class: "number" }, step),
        chip(this.#film.colours[frame.side]),
        element("span", { class: "words" }, unbroken(frame.title),
          frame.combat?.result && element("strong", {}, ` ${frame.combat.result}`), talk),
        worst && element("span", { class: `level ${worst}` }, worst)));
  }

  show(step) {
    const frame = this.#film.frames[step];
    const permanent = element("a", { href: `?at=${frame.id}` }, "Permanent link");
    byId("card").replaceChildren(element("div", {},
      frame.phase && element("p", { class: "phase-name" }, frame.phase),
      frame.title && element("h2", {}, unbroken(frame.title)),
      (frame.findings ?? []).map(finding),
      frame.combat && sums(frame.combat),
      (frame.lines ?? []).map(line),
      (frame.notices ?? []).map((text) => element("p", { class: "muted" }, text)),
      (frame.comments ?? []).map(([author, text]) =>
        element("blockquote", {}, author && element("strong", {}, `${author}: `), text)),
      (frame.pending ?? []).map((text) => element("p", {}, element("span", { class: "badge" }, "pending"), ` ${text}`)),
      step === 0 && element("p", { class: "muted" }, HINT),
      element("p", { class: "origin" }, frame.source && `${frame.source} · `, permanent)));
    byId("card").scrollTop = 0;
    this.#showScore(step);
    this.#select(this.#rows[step]);
  }

  #showScore(step) {
    const { frames, colours } = this.#film;
    // A frame carries the score only when it has changed.
    let scored = frames[0].score ? step : 0;
    while (scored && !frames[scored].score) scored--;
    const sides = Object.entries(frames[scored].score ?? {});
    const racing = sides.filter(([, score]) => score.progress.length);
    byId("score").replaceChildren(
      ...(racing.length ? racing : sides).map(([side, score]) => standing(side, score, colours[side])));
  }

  #select(row) {
    this.#current?.removeAttribute("aria-current");
    this.#current?.setAttribute("tabindex", -1);
    this.#current = row.firstChild;
    this.#current.setAttribute("aria-current", "step");
    this.#current.setAttribute("tabindex", 0);
    // Scroll the list alone: scrollIntoView would pull a phone's page away from the map.
    const list = byId("steps");
    const centre = () => {
      const top = row.offsetTop - list.scrollTop;
      if (top < 0 || top + 2 * row.offsetHeight > list.clientHeight) list.scrollTop += top - list.clientHeight / 3;
    };
    centre();
    // Rows that were out of sight have only now been measured.
    requestAnimationFrame(() => requestAnimationFrame(() => this.#current === row.firstChild && centre()));
  }
}
