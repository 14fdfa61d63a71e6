// The words beside the map: the score, and what happened at a step.

import { element, served } from "./dom.js";

export const GLYPHS = {
  "!": "Good", "!!": "Brilliant", "!?": "Interesting", "?!": "Dubious", "?": "Mistake", "??": "Blunder",
};

// Factors such as (4-3-12) would otherwise break across lines at their dashes.
export function unbroken(text = "") {
  return text.split(/(\([\d/-]{1,20}\))/).map((part, at) => (at % 2 ? element("span", { class: "factors" }, part) : part));
}

export function asideBadge({ aside }) {
  return aside && element("span", { class: aside === "undone roll" ? "level breach" : "badge" }, aside);
}

export function glyphs(entries) {
  return entries.flatMap(({ note }) => [
    note.glyph && element("b", { class: `glyph ${GLYPHS[note.glyph].toLowerCase()}`, title: `${GLYPHS[note.glyph]}, says ${note.author ?? "someone"}` }, note.glyph),
    note.bookmark && element("b", { class: "bookmark", title: "Bookmarked" }),
  ]);
}

function line([text, derived]) {
  const title = `The log leaves this out. It was worked out from ${derived} data.`;
  return element("p", {}, text, " ", derived && element("span", { class: "badge", title }, `derived: ${derived}`));
}

function finding(found, mark, actions) {
  const level = mark ? "accepted" : found.level;
  const words = { agreed: "The players agreed to this.", "house rule": "The players have a house rule for this." };
  return element("div", { class: `finding ${level}` },
    element("p", {}, element("span", { class: "level" }, mark?.acceptance ?? level), element("strong", {}, `Rule ${found.rule}`)),
    element("p", {}, mark ? words[mark.acceptance] : found.message),
    actions);
}

// Each author keeps one colour through a game.
function voice(author = "") {
  return `voice voice-${[...author].reduce((sum, letter) => sum + letter.codePointAt(0), 0) % 4}`;
}

function note(entry, actions) {
  const { author, unit, hex } = entry.note;
  const about = entry.subject && element("a", { class: "ref", href: "#", ...(unit ? { "data-units": unit } : { "data-hex": hex }) }, entry.subject);
  return element("blockquote", { class: voice(author) },
    element("p", { class: "byline" }, element("strong", {}, author ?? "Note"), about && " on ", about, actions),
    served(element("div"), entry.html));
}

// `extras` lets a page add its own controls to a finding or a note.
export function stepCard(reel, step, extras = {}) {
  const frame = reel.frame(step);
  return element("div", {},
    frame.phase && element("p", { class: "phase-name" }, frame.phase),
    frame.title && element("h2", {}, reel.chip(frame.side), unbroken(frame.title), glyphs(reel.notes(step))),
    frame.aside && element("p", {}, asideBadge(frame)),
    (frame.findings ?? []).map((found) => finding(found, reel.acceptance(found, step), extras.finding?.(found))),
    reel.comments(step).map(([author, , html]) => element("blockquote", { class: `${voice(author)} typed` },
      author && element("strong", {}, `${author}: `), served(element("span"), html))),
    reel.notes(step).filter((entry) => entry.html).map((entry) => note(entry, extras.note?.(entry))),
    frame.card && served(element("div"), frame.card),
    (frame.lines ?? []).map(line),
    (frame.notices ?? []).map((text) => element("p", { class: "muted" }, text)),
    (frame.pending ?? []).map((text) => element("p", {}, element("span", { class: "badge" }, "pending"), ` ${text}`)));
}

export function announcement(reel, step) {
  const frame = reel.frame(step);
  const talk = [...reel.comments(step).map(([, text]) => text), ...reel.notes(step).map(({ note }) => note.text)];
  const charges = reel.charges(step).map(({ level, rule }) => `${level}, rule ${rule}`);
  return [`Step ${step}`, frame.side, frame.title, frame.result && `Result ${frame.result}`, ...charges, ...talk].filter(Boolean).join(". ");
}

export function scoreboard(reel, step) {
  const sides = Object.entries(reel.score(step));
  const racing = sides.filter(([, score]) => score.progress.length);
  const shown = racing.length ? racing : sides;
  const headed = shown.map(([side]) => side);
  const all = reel.tracks(step) ?? [];
  const figure = ([, name, value], ...before) => element("span", {}, before, `${name} `, element("strong", {}, value));
  const tracks = all.filter(([side]) => !headed.includes(side)).map((track) => figure(track, reel.chip(track[0])));
  const standings = shown.map(([side, score]) => {
    const own = all.filter(([whose]) => whose === side).map((track) => figure(track));
    const about = score.estimated ? "≈ " : "";
    const goals = score.progress.map(({ goal, value, target }) =>
      element("p", { class: "muted" }, `${goal}: `, element("strong", {}, about + value), ` (target ${target})`));
    const points = element("p", { class: "muted" }, `${score.earned} earned · ${about}${score.if_ended} if ended`);
    return element("div", {}, element("strong", {}, reel.chip(side), side), goals.length ? goals : points,
      own.length ? element("p", { class: "tracks muted" }, own) : []);
  });
  return tracks.length ? [...standings, element("p", { class: "tracks muted" }, tracks)] : standings;
}
