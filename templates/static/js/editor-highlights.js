// Shades the text area's blocks, headings and faulty lines, so that the prose stands out from them.

import { byId, element } from "./dom.js";
import { startOf } from "./text-editing.js";

const [area, layer] = [byId("text"), byId("shading")];

/** @param {number[]} faults */
export function shade(faults) {
  const lines = area.value.split("\n");
  let open = false;
  while (layer.children.length > lines.length) layer.lastChild.remove();
  lines.forEach((line, index) => {
    const row = layer.children[index] ?? layer.appendChild(element("div"));
    const fence = line.startsWith("```");
    if (row.textContent !== line) row.textContent = line;
    row.className = faults.includes(index + 1)
      ? "at-fault"
      : open || fence
        ? "in-block"
        : /^#{1,6} /.test(line)
          ? "is-heading"
          : "";
    open = open !== fence;
  });
  layer.scrollTop = area.scrollTop;
}

/** @param {number} line */
export function goToLine(line) {
  area.setSelectionRange(startOf(area, line), startOf(area, line));
  area.focus({ preventScroll: true });
  const row = layer.children[line - 1];
  if (row)
    area.scrollTop += row.getBoundingClientRect().top - layer.getBoundingClientRect().top - area.clientHeight / 3;
}

/** Returns the line at the top of the text area. */
export function topLine() {
  const { top } = layer.getBoundingClientRect();
  return [...layer.children].findIndex((row) => row.getBoundingClientRect().bottom > top) + 1;
}

area.addEventListener("scroll", () => {
  layer.scrollTop = area.scrollTop;
});
