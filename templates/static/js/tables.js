// Sorts a table by the heading that is pressed, and narrows the order of battle.

import { byId } from "./dom.js";

const { compare } = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

/** @param {HTMLTableSectionElement} body */
const entries = (body) => [...body.rows].filter((row) => !row.matches(".formation"));

/** @param {HTMLTableCellElement} heading */
function sort(heading) {
  const table = heading.closest("table");
  const numeric = heading.classList.contains("figure");
  // Figures are wanted largest first, and words from A.
  const descending = heading.ariaSort ? heading.ariaSort === "ascending" : numeric;
  for (const other of heading.parentElement.children) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  /** @param {HTMLTableRowElement} row */
  const value = (row) => row.cells[heading.cellIndex].dataset.value ?? row.cells[heading.cellIndex].textContent.trim();
  /** @type {(a: HTMLTableRowElement, b: HTMLTableRowElement) => number} */
  const order = numeric ? (a, b) => Number(value(a)) - Number(value(b)) : (a, b) => compare(value(a), value(b));
  for (const body of table.tBodies) {
    body.append(...entries(body).sort((a, b) => (descending ? order(b, a) : order(a, b))));
  }
}

for (const button of document.querySelectorAll("th > .sort")) {
  button.addEventListener("click", () => sort(button.closest("th")));
}

const unitFilter = byId("unit-filter");
function filterRows() {
  /** @type {string[]} */
  const words = unitFilter.elements.words.value.toLowerCase().split(/\s+/);
  const side = unitFilter.elements.side?.value;
  const bodies = [...byId("order-of-battle").tBodies];
  const rows = bodies.flatMap(entries);
  for (const row of rows) {
    const text = row.dataset.words.toLowerCase();
    row.hidden = Boolean(side && row.dataset.side !== side) || !words.every((word) => text.includes(word));
  }
  // A formation's heading stays while any unit under it is shown.
  const paths = rows.filter((row) => !row.hidden).map((row) => row.parentElement.dataset.path);
  for (const body of bodies.filter((each) => each.dataset.path)) {
    body.hidden = !paths.some((path) => path.startsWith(body.dataset.path));
  }
  const shown = paths.length;
  byId("shown").textContent =
    shown === rows.length ? "" : shown ? `${shown} of ${rows.length}` : "Nothing matches. Try fewer words.";
}
if (unitFilter) {
  unitFilter.addEventListener("input", filterRows);
  unitFilter.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("pageshow", filterRows); // The back button refills the form.
}
