// Brings a page's excerpts to life, and lights up a hex on the nearest map when its number is pointed at.

import { drawing } from "./dom.js";
import { mountPlayer } from "./player.js";

function mount(stage) {
  const film = JSON.parse(stage.querySelector("script").textContent);
  const inline = stage.dataset.player !== "window";
  const asked = stage.dataset.opening ?? (inline ? null : new URLSearchParams(location.search).get("step"));
  stage.hidden = false;
  mountPlayer(stage, film, { step: Number.parseInt(asked, 10) || film.first, crop: stage.dataset.crop?.split(" ").map(Number), inline });
}

export function mountPlayers(root) {
  for (const stage of root.querySelectorAll("[data-player]:not(.player)")) mount(stage);
}

// Of the figures that show a spot, the one that is nearest to the words on the page.
function nearestMap(reference, x, y, map) {
  const middle = (node) => { const box = node.getBoundingClientRect(); return box.top + box.height / 2; };
  const distance = (svg) => Math.abs(middle(svg) - middle(reference));
  return [...document.querySelectorAll(".exhibit[data-game] .plate > svg")]
    .filter((svg) => {
      const [{ dataset }, box] = [svg.closest(".exhibit"), svg.viewBox.baseVal];
      const inside = x > box.x && x < box.x + box.width && y > box.y && y < box.y + box.height;
      return inside && svg.checkVisibility() && dataset.game === reference.dataset.game && dataset.map === map;
    })
    .sort((one, other) => distance(one) - distance(other))[0];
}

function light({ target }) {
  document.querySelector(".spotlight")?.remove();
  const reference = target.closest?.("[data-spot]");
  if (!reference) return;
  const [x, y, ...map] = reference.dataset.spot.split(" ");
  nearestMap(reference, Number(x), Number(y), map.join(" "))?.append(drawing("circle", { class: "spotlight", cx: x, cy: y, r: 34 }));
}

document.addEventListener("pointerover", light);
document.addEventListener("focusin", light);
document.addEventListener("click", ({ target }) => {
  const menu = document.querySelector(".menu[open]");
  if (menu && !target.closest("summary")) menu.open = false;
  if (target.closest("[data-print]")) print();
});
mountPlayers(document);
