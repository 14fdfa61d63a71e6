// Lets the owner of a table say what each of its columns holds.

import { button, element } from "./dom.js";

/**
 * @param {Record<string, string>} fields
 * @param {string} chosen
 * @param {string} label
 */
function chooser(fields, chosen, label) {
  const options = [["", "Leave out"], ...Object.entries(fields)].map(([value, name]) =>
    element("option", { value }, name),
  );
  return Object.assign(element("select", { "aria-label": label }, options), {
    value: chosen ?? "",
  });
}

/**
 * @param {DraftColumns} columns
 * @param {boolean} open
 * @param {(mapping: string[]) => void} onChoose
 */
export function columnsPanel({ headings, mapping, rows, fields }, open, onChoose) {
  const choosers = headings.map((heading, at) =>
    chooser(fields, mapping[at], `What ${heading || `column ${at + 1}`} holds`),
  );
  const table = element(
    "table",
    {},
    element(
      "thead",
      {},
      element(
        "tr",
        {},
        headings.map((heading, at) => element("th", { scope: "col" }, heading || `Column ${at + 1}`)),
      ),
      element(
        "tr",
        {},
        choosers.map((each) => element("td", {}, each)),
      ),
    ),
    element(
      "tbody",
      {},
      rows.map((row) =>
        element(
          "tr",
          {},
          row.map((cell) => element("td", {}, cell)),
        ),
      ),
    ),
  );
  const panel = element(
    "details",
    { class: "column-map" },
    element("summary", {}, "What each column holds"),
    element("div", { class: "scroller", tabindex: 0, role: "group", "aria-label": "The first rows" }, table),
    button("Read the table this way", () => onChoose(choosers.map((each) => each.value)), {
      class: "button small",
    }),
    element("span", { class: "muted" }, " Lines that you have changed are read afresh."),
  );
  return Object.assign(panel, { open });
}
