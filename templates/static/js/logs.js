// Moves a game's logs up and down their list. Nothing changes until the form is saved.

import { byId } from "./dom.js";

const form = byId("arranging");
form.addEventListener("change", () => form.classList.add("changed"));
form.addEventListener("click", ({ target }) => {
  if (!target.dataset.move) return;
  const row = target.closest("li");
  // The neighbour is moved, so that the button keeps the focus.
  if (target.dataset.move === "1") row.before(row.nextElementSibling ?? "");
  else row.after(row.previousElementSibling ?? "");
  form.classList.add("changed");
});
