// Changes a text area as if it had been typed in, so that the browser's undo keeps working.

/** @type {Record<string, [open: string, close: string, example: string]>} */
const WRAPS = {
  bold: ["**", "**", "bold words"],
  italic: ["*", "*", "words"],
  link: ["[", "](https://)", "words"],
};
/** @type {Record<string, string>} */
const PREFIXES = { heading: "## ", bullets: "- ", quote: "> " };

/**
 * @param {HTMLTextAreaElement} area
 * @param {number} start
 * @param {number} end
 * @param {string} text
 */
export function put(area, start, end, text) {
  area.focus({ preventScroll: true });
  area.setSelectionRange(start, end);
  if (document.activeElement === area && text && document.execCommand("insertText", false, text)) return;
  if (document.activeElement === area && !text && (start === end || document.execCommand("delete"))) return;
  area.setRangeText(text, start, end, "end");
  area.dispatchEvent(new Event("input", { bubbles: true }));
}

/**
 * Lines are counted from 1.
 * @param {HTMLTextAreaElement} area
 * @param {number} line
 */
export const startOf = (area, line) =>
  area.value
    .split("\n")
    .slice(0, line - 1)
    .reduce((sum, each) => sum + each.length + 1, 0);
/** @param {HTMLTextAreaElement} area @param {number} line */
export const endOf = (area, line) => Math.min(startOf(area, line + 1) - 1, area.value.length);
/** @param {HTMLTextAreaElement} area */
export const caretLine = (area) => area.value.slice(0, area.selectionEnd).split("\n").length;

/**
 * Inserts text after a line, with a blank line on each side.
 * @param {HTMLTextAreaElement} area
 * @param {number} line
 * @param {string} text
 */
export function putAfter(area, line, text) {
  const at = endOf(area, line);
  const [before, after] = [area.value.slice(0, at).trimEnd(), area.value.slice(at).replace(/^\s*\n/, "")];
  put(area, before.length, area.value.length - after.length, `${before && "\n\n"}${text}\n\n`);
}

/** @param {HTMLTextAreaElement} area @param {string} style */
export function applyStyle(area, style) {
  let { selectionStart: start, selectionEnd: end } = area;
  const { value } = area;
  if (PREFIXES[style]) {
    const prefix = PREFIXES[style];
    [start, end] = [
      value.slice(0, start).lastIndexOf("\n") + 1,
      `${value}\n`.indexOf("\n", end > start ? end - 1 : end),
    ];
    const lines = value.slice(start, end).split("\n");
    const has = lines.every((line) => line.startsWith(prefix));
    put(area, start, end, lines.map((line) => (has ? line.slice(prefix.length) : prefix + line)).join("\n"));
    return;
  }
  const [open, close, example] = WRAPS[style];
  // A double click takes the space after a word too, and Markdown wants that outside the marks.
  while (end > start && /\s/.test(value[end - 1])) end -= 1;
  while (end > start && /\s/.test(value[start])) start += 1;
  const words = value.slice(start, end) || example;
  const stars = value.slice(0, start).match(/\*{0,3}$/)[0].length;
  const has = value.startsWith(close, end) && { bold: stars >= 2, italic: stars % 2 }[style];
  if (has) put(area, start - open.length, end + close.length, words);
  else put(area, start, end, open + words + close);
  const from = start + (has ? -open.length : open.length);
  if (style === "link" && end > start)
    area.setSelectionRange(from + words.length + 2, from + words.length + close.length - 1);
  else area.setSelectionRange(from, from + words.length);
}
