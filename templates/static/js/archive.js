// Small helps for the archive's pages, each of which also works as plain forms and links.

import { byId } from "./dom.js";

function filters(form) {
  const panel = document.querySelector(".filters");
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

// Each request has the server work through some more of the scenario's games.
async function finishSums(notice) {
  for (;;) {
    const answer = await fetch(notice.dataset.source).catch(() => null);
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

function turnKeys(turns) {
  addEventListener("keydown", (event) => {
    const taken = event.altKey || event.ctrlKey || event.metaKey || event.target.closest(".scroller");
    if (!taken) [...turns.children].find((link) => link.dataset.key === event.key)?.click();
  });
}

for (const [id, start] of Object.entries({ finder: filters, pending: finishSums, turns: turnKeys })) {
  if (byId(id)) start(byId(id));
}
