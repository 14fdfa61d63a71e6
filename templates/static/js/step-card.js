// The words beside the map: the score, and what happened at a step.

import { element, setMarkup } from "./dom.js";

/** @type {Record<string, string>} */
const GLYPHS = {
  "!": "Good",
  "!!": "Brilliant",
  "!?": "Interesting",
  "?!": "Dubious",
  "?": "Mistake",
  "??": "Blunder",
};

/** Wraps each set of factors in a span. Factors such as (4-3-12) would otherwise break across lines at their dashes. */
export function keepFactorsTogether(text = "") {
  return text
    .split(/(\([\d/-]{1,20}\))/)
    .map((part, at) => (at % 2 ? element("span", { class: "factors" }, part) : part));
}

/** @param {Frame} frame */
export function asideBadge({ aside }) {
  return aside && element("span", { class: aside === "undone roll" ? "level breach" : "badge" }, aside);
}

/** @param {NoteEntry[]} entries */
export function glyphs(entries) {
  return entries.flatMap(({ note }) => [
    note.glyph &&
      element(
        "b",
        {
          class: `glyph ${GLYPHS[note.glyph].toLowerCase()}`,
          title: `${GLYPHS[note.glyph]}, says ${note.author ?? "someone"}`,
        },
        note.glyph,
      ),
    note.bookmark && element("b", { class: "bookmark", title: "Bookmarked" }),
  ]);
}

/** @param {StepLine} line */
function line({ text, derived }) {
  const title = `The log leaves this out. It was worked out from ${derived} data.`;
  return element("p", {}, text, " ", derived && element("span", { class: "badge", title }, `derived: ${derived}`));
}

/**
 * @param {Finding} found
 * @param {Acceptance} mark
 * @param {Child} actions
 */
function finding(found, mark, actions) {
  const level = mark ? "accepted" : found.level;
  const words = {
    agreed: "The players agreed to this.",
    "house rule": "The players have a house rule for this.",
  };
  return element(
    "div",
    { class: `finding ${level}` },
    element(
      "p",
      {},
      element("span", { class: "level" }, mark?.acceptance ?? level),
      element("strong", {}, `Rule ${found.rule}`),
    ),
    element("p", {}, mark ? words[mark.acceptance] : found.message),
    actions,
  );
}

/** Returns an author's CSS classes. Each author keeps one colour through a game. */
function authorClass(author = "") {
  return `voice voice-${[...author].reduce((sum, letter) => sum + letter.codePointAt(0), 0) % 4}`;
}

/** @param {NoteEntry} entry @param {Child} actions */
function note(entry, actions) {
  const { author, unit, hex } = entry.note;
  const about =
    entry.subject &&
    element("a", { class: "ref", href: "#", ...(unit ? { "data-units": unit } : { "data-hex": hex }) }, entry.subject);
  return element(
    "blockquote",
    { class: authorClass(author) },
    element("p", { class: "byline" }, element("strong", {}, author ?? "Note"), about && " on ", about, actions),
    setMarkup(element("div"), entry.html),
  );
}

/**
 * Builds a step's card. `extras` lets a page add its own controls to a finding or a note.
 * @param {FramePage} framePage
 * @param {number} step
 * @param {CardExtras} extras
 */
export function stepCard(framePage, step, extras = {}) {
  const frame = framePage.frame(step);
  return element(
    "div",
    {},
    frame.phase && element("p", { class: "phase-name" }, frame.phase),
    frame.title &&
      element("h2", {}, framePage.chip(frame.side), keepFactorsTogether(frame.title), glyphs(framePage.notes(step))),
    frame.aside && element("p", {}, asideBadge(frame)),
    (frame.findings ?? []).map((found) => finding(found, framePage.acceptance(found, step), extras.finding?.(found))),
    framePage
      .comments(step)
      .map(({ author, html }) =>
        element(
          "blockquote",
          { class: `${authorClass(author)} typed` },
          author && element("strong", {}, `${author}: `),
          setMarkup(element("span"), html),
        ),
      ),
    framePage
      .notes(step)
      .filter((entry) => entry.html)
      .map((entry) => note(entry, extras.note?.(entry))),
    frame.card && setMarkup(element("div"), frame.card),
    (frame.lines ?? []).map(line),
    (frame.notices ?? []).map((text) => element("p", { class: "muted" }, text)),
    (frame.pending ?? []).map((text) => element("p", {}, element("span", { class: "badge" }, "pending"), ` ${text}`)),
  );
}

/** @param {FramePage} framePage @param {number} step */
export function announcement(framePage, step) {
  const frame = framePage.frame(step);
  const openFindings = framePage.openFindings(step).map(({ level, rule }) => `${level}, rule ${rule}`);
  return [
    `Step ${step}`,
    frame.side,
    frame.title,
    frame.result && `Result ${frame.result}`,
    ...openFindings,
    ...framePage.remarks(step),
  ]
    .filter(Boolean)
    .join(". ");
}

/** @param {FramePage} framePage @param {number} step */
export function scoreboard(framePage, step) {
  const sides = Object.entries(framePage.score(step));
  const withGoals = sides.filter(([, score]) => score.progress.length);
  const shown = withGoals.length ? withGoals : sides;
  const headed = shown.map(([side]) => side);
  const all = framePage.tracks(step) ?? [];
  /** @param {Track} track @param {...Child} before */
  const figure = ({ name, value }, ...before) => element("span", {}, before, `${name} `, element("strong", {}, value));
  const tracks = all
    .filter(({ side }) => !headed.includes(side))
    .map((track) => figure(track, framePage.chip(track.side)));
  const standings = shown.map(([side, score]) => {
    const own = all.filter((track) => track.side === side).map((track) => figure(track));
    const about = score.estimated ? "≈ " : "";
    const goals = score.progress.map(({ goal, value, target }) =>
      element("p", { class: "muted" }, `${goal}: `, element("strong", {}, about + value), ` (target ${target})`),
    );
    const points = element("p", { class: "muted" }, `${score.earned} earned · ${about}${score.if_ended} if ended`);
    return element(
      "div",
      {},
      element("strong", {}, framePage.chip(side), side),
      goals.length ? goals : points,
      own.length ? element("p", { class: "tracks muted" }, own) : [],
    );
  });
  return tracks.length ? [...standings, element("p", { class: "tracks muted" }, tracks)] : standings;
}
