// The card beside the map: the step's story, with the controls that belong to its parts.

import { followReferences } from "../board.js";
import { button, byId, element, isPlainClick } from "../dom.js";
import { announcement, scoreboard, stepCard } from "../step-card.js";
import { request, showError, toast } from "./requests.js";

const HINT = "Press play, or step with the arrow keys. Point at a counter to learn about it. Press ? for every key.";
const KINDS = {
  variation: "What if",
  abandoned: "An abandoned ending",
  superseded: "Before a correction",
  played: "The game",
};
/** @type {[acceptance: string, wholeGame: boolean, label: string][]} */
const MARKS = [
  ["agreed", false, "Agreed by the players, this once"],
  ["agreed", true, "Agreed, for the whole game"],
  ["house rule", false, "A house rule, this once"],
  ["house rule", true, "A house rule, for the whole game"],
];

/** @param {LineInfo} line */
export function lineName({ kind, name, author, copy }) {
  return [KINDS[kind] + (name ? `: ${name}` : ""), author && `by ${author}`, copy && "from before a correction"]
    .filter(Boolean)
    .join(", ");
}

/** @param {ReplayParts} parts */
export function setUpCard({ playback, notes, panels }) {
  const card = byId("card");
  /** @param {string} label @param {() => unknown} action */
  const act = (label, action) =>
    button(label, () => Promise.resolve(action()).catch(showError), { class: "link edits" });

  async function deriveAgain() {
    /** @type {LineAnswer} */
    const answer = await request(playback.url("/corrections"), {
      at: playback.frame.id,
      author: notes.author,
      derive: true,
    });
    await playback.change({ branch: answer.branch }, answer.step);
    toast(["Derived again, as a correction.", ...answer.notes].join(" "));
  }

  /** @param {Finding} finding */
  function findingControls(finding) {
    const mark = playback.framePage.acceptance(finding, playback.step);
    if (mark)
      return element(
        "p",
        { class: "links" },
        element("span", { class: "muted" }, finding.message),
        act("Take that back", () => notes.accept(finding.rule, "", !mark.step)),
      );
    const choice = element(
      "select",
      { "aria-label": `Mark the finding under rule ${finding.rule}` },
      new Option("Mark as…", ""),
      MARKS.map(([, , label], at) => new Option(label, String(at))),
    );
    choice.addEventListener("change", () => {
      const [acceptance, wholeGame] = MARKS[Number(choice.value)];
      notes.accept(finding.rule, acceptance, wholeGame).catch(showError);
    });
    const stale = finding.stale && !playback.framePage.branch;
    return (
      finding.level !== "unchecked" &&
      element("p", { class: "links edits" }, choice, stale && act("Derive it again", deriveAgain))
    );
  }

  /** @param {LineInfo} line */
  function fork(line) {
    const step = playback.step + 1;
    const link = element("a", { href: playback.url("", { step }, { branch: line.id }) }, lineName(line));
    link.addEventListener("click", (event) => {
      if (!isPlainClick(event)) return;
      event.preventDefault();
      playback.change({ branch: line.id }, step, true).catch(showError);
    });
    return element("p", { class: "fork" }, link, line.opens && element("span", { class: "muted" }, ` ${line.opens}`));
  }

  function origin() {
    const { frame, framePage, view } = playback;
    const source = byId("replay").dataset.source;
    const written =
      frame.source &&
      (source && frame.sourced ? element("a", { href: `${source}?at=${frame.id}` }, frame.source) : frame.source);
    return element(
      "p",
      { class: "origin" },
      written,
      element("a", { href: playback.url("", { at: frame.id }, { seen_by: view.seen_by }) }, "Permanent link"),
      framePage.inferred &&
        !framePage.branch &&
        playback.step > 0 &&
        (frame.card || frame.starts === "turn" || source) &&
        element(
          "a",
          { href: playback.url(`/steps/${playback.step}`, {}, {}) },
          frame.card || frame.starts === "turn" ? `Evidence${source ? " and corrections" : ""}` : "Correct",
        ),
      framePage.typed &&
        !framePage.branch &&
        playback.step > 0 &&
        button("Correct this step", () => panels.open("correct"), { class: "link edits" }),
    );
  }

  function draw() {
    const { framePage, step, frame } = playback;
    const story = stepCard(framePage, step, {
      finding: findingControls,
      note: ({ note, subject, origin: left }) =>
        left
          ? element("a", { class: "link", "data-at": note.step }, "See it there")
          : act("Edit", () =>
              panels.open("comment", {
                ...note,
                author: note.author ?? "",
                subject: subject || undefined,
              }),
            ),
    });
    for (const link of story.querySelectorAll("a[data-at]"))
      link.href = playback.url("", { at: link.dataset.at }, { seen_by: playback.view.seen_by }).href;
    story.append(...(frame.forks ?? []).map(fork), step ? "" : element("p", { class: "muted" }, HINT), origin());
    card.replaceChildren(story);
  }

  /** @type {unknown[]} */
  let scored = [];
  playback.on("notes", draw);
  playback.on("step", () => {
    const { framePage, step } = playback;
    draw();
    card.scrollTop = 0;
    byId("spoken").textContent = announcement(framePage, step);
    const now = [framePage.score(step), framePage.tracks(step)];
    if (now.some((each, at) => each !== scored[at])) byId("score").replaceChildren(...scoreboard(framePage, step));
    scored = now;
  });
  followReferences(
    card,
    playback.board,
    () => playback.framePage,
    (step) => playback.jump(step),
  );
}
