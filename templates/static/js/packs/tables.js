// The tables of a pack: typing, pasting, confirming and saving. The server says what is valid.

import { button, counted, element, warnIfUnsaved } from "../dom.js";
import { orNull } from "../requests.js";
import { send, showSaved, showStatus, upload } from "./requests.js";

const SMALL = { class: "button quiet small" };
const REFUSALS_SHOWN = 6;
const PAUSE = 500;
/** @param {string} text */
const bare = (text) =>
  text
    .toLowerCase()
    .replace(/^['+]+|\s/g, "")
    .replace(/[−–]/g, "-");
/** @param {TableCell} entry */
const isUnsure = (entry) => !entry.locked && entry.known && !entry.value;
/** @param {TableCell} entry */
const textOf = (entry) => (entry.locked ? entry.known : entry.value) ?? "";

class Table {
  unsaved = false;
  /** @type {HTMLElement} */
  #node;
  /** @type {PackTable} */
  #sheet;
  /** @type {number} */
  #version;
  /** @type {HTMLInputElement[][]} */
  #inputs;
  /** @type {number} */
  #timer;
  #checks = 0;
  #holder = element("div", { class: "scroller" });
  #refusals = element("ul", { class: "refusals", "aria-live": "polite" });
  #status = element("span", { role: "status" });
  #confirm = button("", () => this.#confirmAll(this.#sheet.rows), SMALL);

  /** @param {HTMLElement} node */
  constructor(node) {
    this.#node = node;
    this.#version = Number(node.dataset.version);
    this.#sheet = JSON.parse(node.querySelector("script").textContent);
    const { part, choices, more_rows, more_columns, rows } = this.#sheet;
    const lists = Object.entries(choices).map(([column, words]) =>
      element(
        "datalist",
        { id: `${part}-${column}` },
        words.map((value) => element("option", { value })),
      ),
    );
    const file = element("input", { type: "file", accept: ".csv,.tsv,.txt" });
    file.addEventListener("change", () => this.#load(file));
    const editable = more_rows || more_columns || rows.flat().some((entry) => !entry.locked);
    node.append(
      this.#holder,
      this.#refusals,
      ...lists,
      element(
        "p",
        { class: "buttons" },
        editable && [
          button("Save", () => this.#save(), { class: "button" }),
          this.#confirm,
          element("label", { class: `${SMALL.class} pick` }, "Load CSV", file),
        ],
        element("a", { ...SMALL, href: node.dataset.csv, download: "" }, "Download CSV"),
        this.#status,
      ),
    );
    if (!editable) showStatus(this.#status, "All printed in the rulebook.");
    this.#draw();
  }

  // Adds empty cells, and says whether it has.
  // A table that can grow always ends in an empty row or column, ready for typing.
  #makeRoom(height = 0, width = 0) {
    const { rows, more_rows, more_columns } = this.#sheet;
    const before = rows.length * rows[0].length;
    /** @param {TableCell} entry */
    const used = (entry) => entry.locked || entry.value || entry.provenance;
    while (more_columns && (rows[0].length < width || rows.some((row) => used(row.at(-1)))))
      for (const row of rows) row.push({});
    while (more_rows && (rows.length < height || rows.at(-1).some(used))) rows.push(rows[0].map(() => ({})));
    return rows.length * rows[0].length > before;
  }

  #draw() {
    const focused = this.#place(document.activeElement);
    this.#makeRoom();
    const { rows } = this.#sheet;
    this.#inputs = rows.map((row, down) => row.map((entry, across) => this.#input(entry, down, across)));
    const lines = this.#inputs.map((inputs, down) =>
      element(
        "tr",
        {},
        inputs.map((input) => element(down ? "td" : "th", {}, input)),
        element("td", {}, down > 0 && this.#action(rows[down])),
      ),
    );
    this.#holder.replaceChildren(element("table", { "aria-label": this.#sheet.name }, element("tbody", {}, lines)));
    this.#refresh();
    if (focused) this.#inputs[focused[0]]?.[focused[1]]?.focus();
  }

  /** @param {TableCell[]} row */
  #action(row) {
    const look = { class: `${SMALL.class} row-action`, tabindex: -1 };
    if (row.some(isUnsure)) return button("Confirm", () => this.#confirmAll([row]), look);
    if (row.some((entry) => entry.locked) || !row.some(textOf)) return null;
    return button(
      "Remove",
      () => {
        this.#sheet.rows.splice(this.#sheet.rows.indexOf(row), 1);
        this.#changed();
      },
      look,
    );
  }

  /** @param {number} down @param {number} across */
  #label(down, across) {
    const { rows, keys } = this.#sheet;
    const row =
      rows[down]
        .slice(0, keys)
        .filter((entry) => entry.locked)
        .map(textOf)
        .join(" ")
        .trim() ||
      (keys === 1 && across && textOf(rows[down][0])) ||
      down;
    return down ? `Row ${row}, ${textOf(rows[0][across]) || `column ${across}`}` : `Heading of column ${across + 1}`;
  }

  /**
   * @param {TableCell} entry
   * @param {number} down
   * @param {number} across
   */
  #input(entry, down, across) {
    const input = element("input", {
      type: "text",
      autocomplete: "off",
      spellcheck: "false",
      "data-at": `${down} ${across}`,
    });
    input.value = textOf(entry);
    input.readOnly = Boolean(entry.locked);
    if (entry.locked) input.tabIndex = -1;
    else if (down && this.#sheet.choices[across]) input.setAttribute("list", `${this.#sheet.part}-${across}`);
    input.addEventListener("input", () => {
      entry.value = input.value;
      this.#changed(this.#makeRoom(), input);
    });
    input.addEventListener("change", () => this.#check());
    input.addEventListener("keydown", (event) => this.#key(event, entry, down, across));
    input.addEventListener("paste", (event) => this.#paste(event, down, across));
    return input;
  }

  /** @param {Element} input */
  #place(input) {
    return this.#holder.contains(input) && input.getAttribute("data-at")?.split(" ").map(Number);
  }

  #refresh() {
    const { rows, keys } = this.#sheet;
    const letters = rows[0].map((_, across) =>
      Math.max(...rows.map((row) => (textOf(row[across]) || row[across].known || "").length)),
    );
    for (const [down, row] of rows.entries()) {
      for (const [across, entry] of row.entries()) {
        const input = this.#inputs[down][across];
        const state = entry.value ? "supplied" : (entry.provenance ?? "");
        input.className = entry.locked
          ? across < keys
            ? "name"
            : ""
          : entry.value
            ? "given"
            : entry.known
              ? "unsure"
              : state;
        input.placeholder = entry.locked
          ? ""
          : (entry.known ?? (state === "missing" ? "?" : down && across ? "" : keys === 1 ? "More…" : ""));
        input.title = isUnsure(entry) ? `${state}: press Enter to confirm it` : state;
        input.setAttribute("aria-label", this.#label(down, across));
        input.style.setProperty("--letters", String(letters[across] + (this.#sheet.choices[across] ? 3 : 0)));
      }
    }
    const unsure = rows.flat().filter(isUnsure).length;
    this.#confirm.hidden = !unsure;
    this.#confirm.textContent = `Confirm ${unsure > 1 ? "all " : ""}${counted(unsure, "unsure cell")}`;
  }

  /** @param {boolean} redraw @param {HTMLInputElement} typingIn */
  #changed(redraw = true, typingIn = null) {
    this.unsaved = true;
    if (redraw) this.#draw();
    else this.#refresh();
    showStatus(this.#status, "Not saved yet.");
    clearTimeout(this.#timer);
    // Half a word is not refused while it is being typed, but a mended one is cleared at once.
    if (!typingIn) this.#check();
    else if (typingIn.getAttribute("aria-invalid") === "true") this.#timer = setTimeout(() => this.#check(), PAUSE);
  }

  /** @param {TableCell[][]} rows */
  #confirmAll(rows) {
    for (const entry of rows.flat().filter(isUnsure)) entry.value = entry.known;
    this.#changed();
  }

  /**
   * @param {KeyboardEvent} event
   * @param {TableCell} entry
   * @param {number} down
   * @param {number} across
   */
  #key(event, entry, down, across) {
    const input = this.#inputs[down][across];
    if (event.key === "Enter" && isUnsure(entry)) {
      entry.value = input.value = entry.known;
      this.#changed(false);
    }
    const atStart = input.readOnly || input.selectionStart === 0;
    const atEnd = input.readOnly || input.selectionEnd === input.value.length;
    const listed = input.hasAttribute("list");
    /** @type {Record<string, number[] | false>} */
    const moves = {
      ArrowUp: !listed && [-1, 0],
      ArrowDown: !listed && [1, 0],
      ArrowLeft: atStart && [0, -1],
      ArrowRight: atEnd && [0, 1],
    };
    const move = moves[event.key];
    const later = () =>
      this.#inputs
        .flat()
        .slice(down * this.#inputs[0].length + across + 1)
        .find((each) => !each.readOnly);
    const next = event.key === "Enter" ? later() : move && this.#inputs[down + move[0]]?.[across + move[1]];
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.select();
  }

  /**
   * @param {ClipboardEvent} event
   * @param {number} down
   * @param {number} across
   */
  #paste(event, down, across) {
    const text = event.clipboardData.getData("text/plain").replace(/[\r\n]+$/, "");
    if (!/[\t\r\n]/.test(text)) return;
    event.preventDefault();
    const { rows, keys } = this.#sheet;
    const spaced = keys === 1 && !text.includes("\t");
    const block = text.split(/\r\n?|\n/).map((line) => (spaced ? line.trim().split(/\s+/) : line.split("\t")));
    // A block that was copied with its headings goes where they say.
    const headings = rows[0].map((entry) => bare(textOf(entry)));
    /** @param {number} shift */
    const fit = (shift) => block[0].filter((cell, at) => cell && bare(cell) === headings[at + shift]).length;
    const shift = [0, 1].find((each) => fit(each) > 1 && fit(each) >= block[0].length * 0.6);
    const named =
      keys === 1 &&
      across === 1 &&
      block.every(
        (line, at) =>
          line.length === headings.filter(Boolean).length && bare(line[0]) === bare(textOf(rows[down + at]?.[0] ?? {})),
      );
    if (shift === undefined) this.#fillFrom(block, down, named ? 0 : across);
    else this.#fillFrom(block.slice(1), Math.max(down, 1), shift);
  }

  /**
   * @param {string[][]} block
   * @param {number} top
   * @param {number} left
   */
  #fillFrom(block, top, left) {
    const { rows } = this.#sheet;
    this.#makeRoom(top + block.length, left + Math.max(...block.map((line) => line.length)));
    /** @type {string[][]} */
    const [clashes, beyond] = [[], []];
    for (const [down, line] of block.entries()) {
      for (const [across, cell] of line.entries()) {
        const entry = rows[top + down]?.[left + across];
        const text = cell
          .trim()
          .replace(/^"(.*)"$/, "$1")
          .replace(/^'/, "");
        if (entry && !entry.locked) entry.value = text;
        else if (text && !entry) beyond.push(text);
        else if (text && bare(text) !== bare(entry.known ?? ""))
          clashes.push(
            `${this.#label(top + down, left + across)} stays ${entry.known || "empty"}, as printed, and not ${text}.`,
          );
      }
    }
    this.#changed();
    if (beyond.length) clashes.unshift(`${counted(beyond.length, "cell")} fell outside the table.`);
    if (clashes.length)
      showStatus(this.#status, `${clashes.slice(0, 3).join(" ")} Check that the block is in the right place.`, "bad");
  }

  /** @param {HTMLInputElement} input */
  async #load(input) {
    try {
      /** @type {{ rows: string[][] }} */
      const { rows } = await upload(this.#node.dataset.csv, input);
      for (const entry of this.#sheet.rows.flat()) delete entry.value;
      this.#fillFrom(rows, 0, 0);
    } catch (error) {
      showStatus(this.#status, error.message, "bad");
    }
  }

  get #sent() {
    return { version: this.#version, rows: this.#sheet.rows.map((row) => row.map(textOf)) };
  }

  async #check() {
    const turn = ++this.#checks;
    /** @type {{ refusals: CellRefusal[] }} */
    const answer = await orNull(send(this.#node.dataset.url, this.#sent));
    const refusals = answer?.refusals ?? [];
    if (turn !== this.#checks) return refusals;
    const inputs = this.#inputs.flat();
    // A row that is still being filled in is not told off for the cells that are yet to come.
    const typing = this.#place(document.activeElement)?.[0];
    const due = refusals.filter(
      ({ row, column }) => this.#inputs[row]?.[column] && (row !== typing || this.#inputs[row][column].value),
    );
    for (const input of inputs) input.removeAttribute("aria-invalid");
    for (const { row, column, message } of due) {
      this.#inputs[row][column].setAttribute("aria-invalid", "true");
      this.#inputs[row][column].title = message;
    }
    const lines = due
      .slice(0, REFUSALS_SHOWN)
      .map(({ row, column, message }) =>
        element("li", {}, element("strong", {}, `${this.#label(row, column)}: `), message),
      );
    this.#refusals.replaceChildren(
      ...lines,
      ...(due.length > lines.length ? [element("li", {}, `And ${due.length - lines.length} more.`)] : []),
    );
    return refusals;
  }

  async #save() {
    try {
      const refusals = await this.#check();
      if (refusals.length) throw new Error(`Not saved: mend ${counted(refusals.length, "cell")} first.`);
      const sent = this.#sent;
      /** @type {{ version: number, sheet: PackTable }} */
      const { version, sheet } = await send(this.#node.dataset.url, sent, "PUT");
      this.#version = version;
      if (JSON.stringify(sent.rows) !== JSON.stringify(this.#sent.rows)) return; // Typing went on meanwhile.
      [this.#sheet, this.unsaved] = [sheet, false];
      this.#draw();
      showSaved(this.#status, version);
    } catch (error) {
      showStatus(this.#status, error.message, "bad");
    }
  }
}

const tables = [...document.querySelectorAll(".sheet")].map((node) => new Table(node));
warnIfUnsaved(() => tables.some((table) => table.unsaved));
document.getElementById(decodeURIComponent(location.hash.slice(1)))?.scrollIntoView();
