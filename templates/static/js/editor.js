// The editor of articles: text on one side, the page on the other, and a picker for every block.

import { mountPlayers } from "./article.js";
import { ArticleDraft } from "./article-draft.js";
import { button, byId, element } from "./dom.js";
import { goToLine, shade, topLine } from "./editor-highlights.js";
import { Picker } from "./picker.js";
import { oneAtATime, requestJson } from "./requests.js";
import { applyStyle, caretLine, endOf, put, putAfter, startOf } from "./text-editing.js";

const PAUSE = 250;
const root = byId("editor");
const area = byId("text");
const pane = byId("preview");
const dialog = byId("block-dialog");
const page = pane.firstElementChild;
const picker = new Picker(dialog.querySelector(".picker"));
const draft = new ArticleDraft(root, changed);
/** @type {(PreviewSection & { node: HTMLElement })[]} */
let sections = [];
/** @type {number} */
let timer = null;
/** @type {PreviewSection} */
let target = null;
let placed = false;
/** @type {() => unknown} */
let failedTask = null;

/**
 * Shows an error until the same task next succeeds.
 * @param {() => unknown} task
 */
function reporting(task) {
  const errorBox = byId("trouble");
  return async () => {
    try {
      await task();
      if (failedTask === task) errorBox.hidden = true;
    } catch (error) {
      failedTask = task;
      Object.assign(errorBox, { textContent: error.message, hidden: false });
    }
  };
}

/** @param {string} html */
const parsed = (html) => Object.assign(document.createElement("template"), { innerHTML: html }).content.children;

// Sections that have not changed stay in the page, so that an excerpt keeps its step.
const refresh = reporting(
  oneAtATime(async () => {
    const nodes = new Map(sections.map(({ key, node }) => [key, node]));
    /** @type {Preview} */
    const answer = await requestJson(root.dataset.preview, {
      ...draft.typed,
      slug: draft.slug,
      have: [...nodes.keys()],
    });
    sections = answer.sections.map((section) => {
      /** @type {HTMLElement} */
      const node =
        nodes.get(section.key) ??
        element(
          "div",
          { class: "article-section" },
          ...parsed(section.html),
          section.block && button("Change", () => change(node), { class: "button small quiet change" }),
        );
      return { ...section, node };
    });
    const wanted = [...parsed(answer.head), ...sections.map(({ node }) => node), ...parsed(answer.foot)];
    for (const node of [...page.children]) if (!wanted.includes(node)) node.remove();
    for (const [index, node] of wanted.entries()) {
      if (page.children[index] !== node) page.insertBefore(node, page.children[index] ?? null);
    }
    mountPlayers(page);
    shade([...page.querySelectorAll(".fault")].map((fault) => Number(fault.dataset.line)));
    if (document.activeElement === area) follow();
    if (!answer.whole) refresh();
  }),
);

/** @param {number} line */
const sectionAt = (line) => sections.findLast((section) => section.line <= line);

function follow() {
  const node = sectionAt(caretLine(area))?.node;
  const [box, frame] = [node?.getBoundingClientRect(), pane.getBoundingClientRect()];
  if (box && (box.top < frame.top || Math.min(box.bottom, box.top + frame.height * 0.8) > frame.bottom)) {
    pane.scrollBy(0, box.top - frame.top - Math.max((frame.height - box.height) / 2, 24));
  }
}

function changed() {
  draft.keep();
  shade([]);
  byId("status").textContent = draft.unsaved ? "Not saved yet" : draft.slug ? "Saved" : "";
  clearTimeout(timer);
  timer = setTimeout(refresh, PAUSE);
}

/** @param {Block} block @param {PreviewSection} [section] */
function choose(block, section) {
  const tool = root.querySelector(`[data-kind=${block.kind}]`);
  target = section;
  byId("block-title").textContent = tool.textContent;
  byId("block-title").nextElementSibling.textContent = tool.title;
  dialog.querySelector("[value=done]").textContent = section ? "Keep the changes" : "Insert";
  dialog.querySelector("[value=remove]").hidden = !section;
  byId("draw").hidden = true;
  dialog.showModal();
  picker.open(block);
}

/** @param {HTMLElement} node */
async function change(node) {
  await refresh(); // Its lines must be those of the text as it is now.
  const section = sections.find((each) => each.node === node);
  if (section) choose(section.block, section);
}

// The end of the text until the writer has put the caret somewhere.
const insertionLine = () => (placed ? caretLine(area) : area.value.split("\n").length);

/**
 * Opens the picker for a new block. A new block starts from the game and the step of the one before it.
 * @param {string} kind
 */
async function insert(kind) {
  await refresh();
  const near = (
    sections.findLast((each) => each.block && each.line <= insertionLine()) ?? sections.find((each) => each.block)
  )?.block;
  choose({
    kind,
    game: near?.game ?? new URLSearchParams(location.search).get("game") ?? undefined,
    near: near?.figure.at,
  });
}

dialog.querySelector("form").addEventListener("submit", async (event) => {
  event.preventDefault();
  const removing = /** @type {HTMLButtonElement} */ (event.submitter).value === "remove";
  if (!removing) await picker.refresh();
  if (!dialog.open || (!removing && !picker.made)) return;
  dialog.close();
  if (target) put(area, startOf(area, target.line), endOf(area, target.end), removing ? "" : picker.made.text);
  else putAfter(area, Math.max(insertionLine(), sectionAt(insertionLine())?.end ?? 0), picker.made.text);
});
// The replay adds its figures to the end of a saved article.
picker.addEventListener("made", () => {
  const { kind, game, figure } = picker.made.block;
  const query = new URLSearchParams({ at: figure.at, ...(draft.slug && { article: draft.slug }) });
  Object.assign(byId("draw"), {
    href: `${root.dataset.games}${game}?${query}`,
    hidden: kind !== "figure",
  });
});
dialog.querySelector("[data-close]").addEventListener("click", () => dialog.close());

let leaving = false;
const save = reporting(
  oneAtATime(async () => {
    const leave = leaving;
    leaving = false;
    if (!byId("title").value.trim()) {
      byId("title").focus();
      throw new Error("Give the article a title first.");
    }
    if ((await draft.save()) && leave) location.assign(`${root.dataset.articles}/${draft.slug}`);
  }),
);

byId("save").addEventListener("click", save);
byId("finish").addEventListener("click", () => {
  leaving = true;
  save();
});
byId("kept")
  .querySelector("button")
  .addEventListener("click", () => draft.discard());
root.querySelector(".editor-tools").addEventListener("click", (event) => {
  const { style, kind } = event.target.closest("button")?.dataset ?? {};
  if (style) applyStyle(area, style);
  if (kind) insert(kind);
});
root.addEventListener("input", ({ target: field }) => {
  if (field.name === "pane") root.dataset.pane = field.value;
  else if (!pane.contains(field)) changed();
});
area.addEventListener("focus", () => {
  placed = true;
});
for (const name of ["click", "keyup"]) area.addEventListener(name, follow);
area.addEventListener("scroll", () => {
  const line = topLine();
  const section = area.matches(":hover") && sectionAt(line);
  if (!section) return;
  const box = section.node.getBoundingClientRect();
  const through = Math.min((line - section.line) / (section.end - section.line + 1), 1);
  pane.scrollTop =
    area.scrollTop && pane.scrollTop + box.top + through * box.height - pane.getBoundingClientRect().top - 24;
});
pane.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not(.player *)");
  if (link) link.target = "_blank";
  if (link || event.target.closest(".player, button") || !getSelection().isCollapsed) return;
  const section = sections.find(({ node }) => node.contains(event.target));
  if (section) goToLine(Number(event.target.dataset.line ?? section.line));
});
document.addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey || document.querySelector("dialog[open]"))
    return;
  const style = event.target === area && { b: "bold", i: "italic" }[event.key];
  if (style || event.key === "s") event.preventDefault();
  if (style) applyStyle(area, style);
  if (event.key === "s") save();
});
// A figure may have been added from the replay, in another tab.
addEventListener(
  "focus",
  reporting(() => document.querySelector("dialog[open]") || draft.catchUp()),
);

changed();
refresh();
