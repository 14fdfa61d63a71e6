// Small helps for the archive's pages, each of which also works as plain forms and links.

import { byId } from "./dom.js";
import { orNull } from "./requests.js";

/** @param {HTMLFormElement} form */
function filters(form) {
  const panel = document.querySelector("details.filters");
  if (panel && !panel.querySelector("[aria-invalid]") && matchMedia("(max-width: 820px)").matches) panel.open = false;
  form.addEventListener("formdata", ({ formData }) => {
    for (const [name, value] of [...formData]) if (!value) formData.delete(name);
  });
  // Arrow keys change a list at every press, so only a choice by pointer is applied at once.
  let byKeys = false;
  panel?.addEventListener("keydown", () => (byKeys = true));
  panel?.addEventListener("pointerdown", () => (byKeys = false));
  panel?.addEventListener("change", ({ target }) => {
    if (target.name === "title") form.elements.scenario.value = "";
    if (target.matches("select") && !byKeys) form.requestSubmit();
  });
}

/**
 * Reloads once the statistics are whole. Each request has the server work through some more of the scenario's games.
 * @param {HTMLElement} notice
 */
async function finishStatistics(notice) {
  for (;;) {
    const answer = await orNull(fetch(notice.dataset.source));
    if (!answer?.ok) {
      notice.append(" Reload the page to go on.");
      return;
    }
    const { pending } = await answer.json();
    if (!pending) break;
    notice.querySelector("span").textContent = pending;
  }
  location.reload();
}

/** @param {HTMLElement} turns */
function turnKeys(turns) {
  addEventListener("keydown", (event) => {
    const taken = event.altKey || event.ctrlKey || event.metaKey || event.target.closest(".scroller");
    if (!taken) [...turns.querySelectorAll("a")].find((link) => link.dataset.key === event.key)?.click();
  });
}

if (byId("finder")) filters(byId("finder"));
if (byId("pending")) finishStatistics(byId("pending"));
if (byId("turns")) turnKeys(byId("turns"));
