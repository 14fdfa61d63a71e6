// Brings a page's excerpts to life, and lights up a hex on the nearest map when its number is pointed at.

import { svgElement } from "./dom.js";
import { mountPlayer } from "./player.js";

/** @param {HTMLElement} container */
function mount(container) {
  const pageData = JSON.parse(container.querySelector("script").textContent);
  const inline = container.dataset.player !== "window";
  const asked = container.dataset.opening ?? (inline ? null : new URLSearchParams(location.search).get("step"));
  container.hidden = false;
  mountPlayer(container, pageData, {
    step: Number.parseInt(asked, 10) || pageData.first,
    crop: container.dataset.crop?.split(" ").map(Number),
    inline,
  });
}

/** @param {ParentNode} root */
export function mountPlayers(root) {
  for (const container of root.querySelectorAll("[data-player]:not(.player)")) mount(container);
}

/**
 * Finds the figure nearest to some words that shows a spot.
 * @param {HTMLElement} reference
 * @param {number} x
 * @param {number} y
 * @param {string} map
 */
function nearestMap(reference, x, y, map) {
  /** @param {Element} node */
  const middle = (node) => {
    const box = node.getBoundingClientRect();
    return box.top + box.height / 2;
  };
  /** @param {SVGSVGElement} svg */
  const distance = (svg) => Math.abs(middle(svg) - middle(reference));
  return [...document.querySelectorAll(".article-block[data-game] .picture > svg")]
    .filter((svg) => {
      const [{ dataset }, box] = [svg.closest(".article-block"), svg.viewBox.baseVal];
      const inside = x > box.x && x < box.x + box.width && y > box.y && y < box.y + box.height;
      return inside && svg.checkVisibility() && dataset.game === reference.dataset.game && dataset.map === map;
    })
    .sort((one, other) => distance(one) - distance(other))[0];
}

/** @param {UIEvent} event */
function highlight({ target }) {
  document.querySelector(".spotlight")?.remove();
  const reference = target.closest?.("[data-spot]");
  if (!reference) return;
  const [x, y, ...map] = reference.dataset.spot.split(" ");
  nearestMap(reference, Number(x), Number(y), map.join(" "))?.append(
    svgElement("circle", { class: "spotlight", cx: x, cy: y, r: 34 }),
  );
}

document.addEventListener("pointerover", highlight);
document.addEventListener("focusin", highlight);
document.addEventListener("click", ({ target }) => {
  const menu = document.querySelector("details.menu[open]");
  if (menu && !target.closest("summary")) menu.open = false;
  if (target.closest("[data-print]")) print();
});
mountPlayers(document);
