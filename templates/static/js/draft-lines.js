// A draft's lines, each marked with what was made of it, and a cursor that can mend one.

import { button, element } from "./dom.js";

const KINDS = {
  order: "Order",
  comment: "Comment",
  quotation: "Quotation",
  problem: "Problem",
  header: "Header",
  aside: "Left out",
};
const SHORTEST_FOLD = 5;

/** @param {DraftRow} row */
const isQuiet = (row) => row.kind === "quotation" || row.kind === "aside";
/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {string} kind
 */
const act = (label, action, kind = "quiet") => button(label, action, { class: `button small ${kind}` });

/** @param {Passage} passage */
function heading({ file, message, author, date, subject, sheet, stored }) {
  const sent = date && `${date.slice(0, 16).replace("T", " ")} UTC`;
  const parts = message ? [author, sent, subject, stored && "imported already"] : [file, sheet];
  const [first, ...rest] = parts.filter(Boolean);
  return element(
    "h2",
    { class: "passage-head" },
    first,
    rest.map((part) => element("span", { class: "muted" }, part)),
  );
}

export class Lines {
  /** @type {HTMLElement} */
  #root;
  /** @type {(step: number) => void} */
  #onMove;
  /** @type {(edit: DraftEdit) => void} */
  #onEdit;
  /** @type {Map<number, DraftRow>} */
  #rows = new Map();
  /** @type {Map<number, HTMLElement>} */
  #nodes = new Map();
  /** @type {Set<number>} */
  #unfolded = new Set();
  /** @type {number} */
  cursor = null;

  /**
   * Shows lines in `root`.
   * `onMove(step)` follows the cursor. `onEdit(change)` is given a row, with its new text or role.
   * @param {HTMLElement} root
   * @param {(step: number) => void} onMove
   * @param {(edit: DraftEdit) => void} onEdit
   */
  constructor(root, onMove, onEdit) {
    [this.#root, this.#onMove, this.#onEdit] = [root, onMove, onEdit];
    root.addEventListener("click", ({ target }) => {
      const node = target.closest(".line");
      if (node && !target.closest(".line-tools")) this.moveTo(Number(node.dataset.row));
    });
    root.addEventListener("dblclick", ({ target }) => target.closest(".line-text") && this.#edit());
    root.addEventListener("keydown", (event) => {
      const action = {
        ArrowUp: () => this.#step(-1),
        ArrowDown: () => this.#step(1),
        Enter: () => this.#edit(),
      }[event.key];
      if (!action || !event.target.matches(".line")) return;
      event.preventDefault();
      action();
    });
  }

  /** @param {Passage[]} passages */
  show(passages) {
    const all = passages.flatMap((passage) => passage.rows);
    // A line with no step of its own shows the board as the lines above it left it.
    let reached = 0;
    for (const row of all) row.board = reached = row.step ?? reached;
    this.#rows = new Map(all.map((row) => [row.row, row]));
    this.#nodes.clear();
    /** @param {Passage} passage */
    const name = (passage) => passage && [passage.file, passage.message, passage.sheet].join("\n");
    this.#root.replaceChildren(
      ...passages.map((passage, at) =>
        element(
          "section",
          {},
          name(passage) !== name(passages[at - 1]) && heading(passage),
          this.#folded(passage.rows),
        ),
      ),
    );
  }

  get problems() {
    return [...this.#rows.values()].filter((row) => row.problem).map((row) => row.row);
  }

  get first() {
    return [...this.#rows.values()].find((row) => row.kind === "order")?.row ?? this.#nodes.keys().next().value;
  }

  get board() {
    return this.#rows.get(this.cursor)?.board ?? 0;
  }

  /** @param {number} step */
  followStep(step) {
    const row = step !== this.board && [...this.#rows.values()].find((each) => each.step === step);
    if (row) this.moveTo(row.row, false);
  }

  /** @param {number} number @param {boolean} focus */
  moveTo(number, focus = true) {
    if (!this.#nodes.has(number)) return;
    const [left, node] = [this.#nodes.get(this.cursor), this.#nodes.get(number)];
    if (left && left !== node) {
      left.tabIndex = -1;
      left.removeAttribute("aria-current");
      if (!this.#rows.get(this.cursor).problem) left.querySelector(".line-tools")?.remove();
    }
    this.cursor = number;
    node.tabIndex = 0;
    node.setAttribute("aria-current", "true");
    if (!node.querySelector(".line-tools")) node.append(this.#tools(this.#rows.get(number)));
    if (focus) node.focus({ preventScroll: true });
    node.scrollIntoView({ block: "nearest" });
    this.#onMove(this.board);
  }

  /** @param {number} direction */
  #step(direction) {
    const shown = [...this.#nodes.keys()]
      .filter((row) => row === this.cursor || this.#rows.get(row).text)
      .sort((a, b) => a - b);
    this.moveTo(shown[shown.indexOf(this.cursor) + direction]);
  }

  /** @param {DraftRow[]} rows */
  #folded(rows) {
    /** @type {DraftRow[][]} */
    const runs = [];
    for (const row of rows) {
      const run = runs.at(-1);
      if (run && isQuiet(row) && isQuiet(run[0]) && row.row === run.at(-1).row + 1) run.push(row);
      else runs.push([row]);
    }
    return runs.flatMap(
      /** @returns {HTMLElement[]} */ (run) => {
        const filled = run.filter((row) => row.text).length;
        const open = run.some((row) => row.row === this.cursor || this.#unfolded.has(row.row));
        if (filled < SHORTEST_FOLD || open) return run.map((row) => this.#line(row));
        const what = run.some((row) => row.kind === "quotation") ? "quoted lines" : "lines left out";
        const fold = button(
          `Show ${filled} ${what}`,
          () => {
            this.#unfolded.add(run[0].row);
            fold.replaceWith(...run.map((row) => this.#line(row)));
            this.moveTo(run[0].row);
          },
          { class: "line-fold" },
        );
        return [fold];
      },
    );
  }

  /** @param {DraftRow} row */
  #line(row) {
    const readAs = row.read_as ?? (row.shown && row.text !== row.shown && !isQuiet(row) && row.text);
    const node = element(
      "div",
      { class: `line is-${row.kind}`, "data-row": row.row, tabindex: -1 },
      element("span", { class: "line-number" }, row.line),
      element(
        "span",
        { class: "line-text" },
        row.shown ?? row.text ?? "",
        readAs && element("span", { class: "read-as" }, `read as ${readAs}`),
        row.was && element("span", { class: "read-as" }, `was ${row.was}`),
      ),
      (row.text || row.problem) && element("span", { class: "line-kind" }, KINDS[row.kind]),
      row.problem && element("p", { class: "line-problem" }, row.problem),
      row.problem && this.#tools(row),
    );
    this.#nodes.set(row.row, node);
    return node;
  }

  /** @param {DraftRow} row */
  #tools(row) {
    /** @param {DraftEdit} fields */
    const change = (fields) => () => {
      this.moveTo(row.row);
      this.#onEdit({ row: row.row, ...fields });
    };
    return element(
      "div",
      { class: "line-tools" },
      (row.choices ?? []).map(([label, text]) => act(label, change({ text }), "")),
      act("Edit", () => {
        this.moveTo(row.row);
        this.#edit();
      }),
      row.text && row.kind !== "comment" && act("It is a comment", change({ role: "comment" })),
      row.text && row.unread && act("Read it for orders", change({ role: "own" })),
      row.text && !isQuiet(row) && act("Leave it out", change({ role: "aside" })),
      row.was && act("Undo my change", change({ text: row.was })),
    );
  }

  #edit() {
    const [row, node] = [this.#rows.get(this.cursor), this.#nodes.get(this.cursor)];
    const field = Object.assign(element("textarea", { rows: 2, spellcheck: false, "aria-label": `Line ${row.line}` }), {
      value: row.text ?? "",
    });
    const close = () => {
      editor.replaceWith(this.#tools(row));
      node.focus();
    };
    const save = () => this.#onEdit({ row: row.row, text: field.value });
    const editor = element(
      "div",
      { class: "line-tools" },
      field,
      act("Save", save, ""),
      act("Cancel", close),
      element("span", { class: "muted" }, "Shift+Enter adds a line"),
    );
    field.addEventListener("keydown", (event) => {
      if (event.key === "Escape") close();
      if (event.key !== "Enter" || event.shiftKey) return;
      event.preventDefault();
      save();
    });
    node.querySelector(".line-tools").replaceWith(editor);
    field.focus();
  }
}
