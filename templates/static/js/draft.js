// A draft's page. Every change goes to the server, which reads the whole draft again.

import "./confirm-forms.js";
import { byId, counted, element } from "./dom.js";
import { columnsPanel } from "./draft-columns.js";
import { Lines } from "./draft-lines.js";
import { mountPlayer } from "./player.js";
import { oneAtATime, requester } from "./requests.js";

const requestDraft = requester("The draft could not be reached. Reload the page.");
const root = byId("draft");
const lines = new Lines(byId("lines"), seek, load);
/** @type {DraftReport} */
let report = null;
/** @type {ReturnType<typeof mountPlayer>} */
let player = null;
/** @type {FramePageData & { revision: number }} */
let pageData = null;
let seeking = false;

/** @param {number} step */
const holds = (step) => step >= pageData.first && Math.min(step, pageData.length) <= pageData.last;

/** @param {number} step @returns {void} */
function seek(step) {
  if (seeking) return;
  // A long draft's map comes a part at a time.
  if (pageData && !holds(step)) return void showMap().catch((error) => warn(error.message));
  seeking = true;
  player?.show(step, true);
  seeking = false;
}

/** @param {number} step */
function follow(step) {
  if (seeking) return;
  seeking = true;
  lines.followStep(step);
  seeking = false;
}

/** @param {string} message */
function warn(message) {
  Object.assign(byId("trouble"), { textContent: message, hidden: !message });
}

function showCounts() {
  const { counts, added, game } = report;
  const problems = lines.problems.length + (report.problem ? 1 : 0);
  const target = game && element("a", { href: root.dataset.games.replace(/-$/, game.id) }, game.name);
  byId("tally").replaceChildren(
    element(
      "strong",
      { class: problems ? "to-mend" : "all-read" },
      problems ? `${counted(problems, "problem")} to mend` : "Every line is understood",
    ),
    ...[
      ["order", "line of orders", "lines of orders"],
      ["comment", "line of comment", "lines of comment"],
      ["quotation", "quoted line", "quoted lines"],
    ]
      .filter(([kind]) => counts[kind])
      .map(([kind, one, many]) => element("span", {}, counted(counts[kind], one, many))),
    ...(target ? [element("span", {}, `Adds ${counted(added, "step")} to `, target)] : []),
    ...report.notes.map((note) => element("span", {}, note)),
  );
  byId("whole").hidden = problems > 0;
  byId("next-problem").hidden = !lines.problems.length;
  byId("partial").hidden = !(lines.problems.length && added);
  byId("finish").elements.revision.value = report.revision;
}

const showMap = oneAtATime(async () => {
  const { revision, has_map: known } = report;
  if (pageData?.revision === revision && holds(lines.board)) return seek(lines.board);
  /** @type {FramePageData} */
  const fetched = known && (await requestDraft(`${root.dataset.frames}?near=${lines.board}`));
  if (revision !== report.revision) return;
  pageData = fetched && { ...fetched, revision };
  const stage = element("div", { id: "player" });
  byId("player").replaceWith(stage);
  stage.hidden = !pageData;
  byId("no-map").hidden = Boolean(pageData);
  seeking = true;
  player = pageData ? mountPlayer(stage, pageData, { step: lines.board, onStep: follow }) : null;
  seeking = false;
  if (pageData && !holds(lines.board)) showMap();
});

/** @param {DraftEdit} [edit] @returns {Promise<void>} */
async function load(edit) {
  if (edit && root.ariaBusy === "true") return;
  root.ariaBusy = "true";
  try {
    const scrolled = byId("scroll").scrollTop;
    report = await requestDraft(root.dataset.lines, edit && { revision: report.revision, ...edit });
    warn(report.problem);
    lines.show(report.passages);
    byId("scroll").scrollTop = scrolled;
    byId("scenario").value = report.scenario ? `${report.title}/${report.scenario}` : "";
    byId("scenario").disabled = report.settled;
    byId("into").value = report.into;
    const panel =
      report.columns && columnsPanel(report.columns, Boolean(report.problem), (mapping) => load({ mapping }));
    byId("columns").replaceChildren(...(panel ? [panel] : []));
    showCounts();
    lines.moveTo(edit?.row ?? lines.problems[0] ?? lines.first, edit?.row !== undefined);
    root.ariaBusy = "false";
    await showMap();
  } catch (error) {
    root.ariaBusy = "false";
    warn(error.message);
  }
}

byId("scenario").addEventListener("change", ({ target }) => {
  const [title, scenario = ""] = target.value.split("/");
  load({ title, scenario });
});
byId("into").addEventListener("change", ({ target }) => load({ into: target.value }));
byId("next-problem").addEventListener("click", () => {
  lines.moveTo(lines.problems.find((row) => row > lines.cursor) ?? lines.problems[0]);
});
load();
