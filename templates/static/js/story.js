// The words beside the map: the score, and the current step's card.

import { byId, chip, element } from "./dom.js";

const HINT = "Press play, or step with the arrows. Drag the map to move it, and pick a counter for its story.";

// Factors such as (4-3-12) would otherwise break across lines at their dashes.
export function unbroken(text = "") {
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

export function asideBadge({ aside }) {
  return aside && element("span", { class: aside === "undone roll" ? "level breach" : "badge" }, aside);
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

export function showStep(film, step) {
  const frame = film.frames[step];
  const permanent = element("a", { href: `?at=${frame.id}` }, "Permanent link");
  byId("card").replaceChildren(element("div", {},
    frame.phase && element("p", { class: "phase-name" }, frame.phase),
    frame.title && element("h2", {}, unbroken(frame.title)),
    frame.aside && element("p", {}, asideBadge(frame)),
    (frame.findings ?? []).map(finding),
    frame.combat && sums(frame.combat),
    (frame.lines ?? []).map(line),
    (frame.notices ?? []).map((text) => element("p", { class: "muted" }, text)),
    (frame.comments ?? []).map(([author, text]) =>
      element("blockquote", {}, author && element("strong", {}, `${author}: `), text)),
    (frame.pending ?? []).map((text) => element("p", {}, element("span", { class: "badge" }, "pending"), ` ${text}`)),
    (frame.branches ?? []).map((branch) =>
      element("p", {}, element("a", { href: `?branch=${branch}&step=${step}` }, "Another line of play leaves from here"))),
    step === 0 && element("p", { class: "muted" }, HINT),
    element("p", { class: "origin" }, frame.source && `${frame.source} · `, permanent)));
  byId("card").scrollTop = 0;
  showScore(film, step);
}

function showScore(film, step) {
  const { frames, colours } = film;
  // A frame carries the score only when it has changed.
  let scored = frames[0].score ? step : 0;
  while (scored && !frames[scored].score) scored--;
  const sides = Object.entries(frames[scored].score ?? {});
  const racing = sides.filter(([, score]) => score.progress.length);
  byId("score").replaceChildren(
    ...(racing.length ? racing : sides).map(([side, score]) => standing(side, score, colours[side])));
}
