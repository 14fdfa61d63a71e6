// The Details form: more seats, an outcome and a winner that agree, and no edit dropped unasked.

import { byId, warnIfUnsaved } from "./dom.js";

const form = byId("details");
const { outcome, winner } = form.elements;

byId("add-seat").addEventListener("click", () => {
  byId("seats").append(byId("seat").content.cloneNode(true));
  byId("seats").querySelector(":scope > :last-child > *").focus();
});

// A VASSAL game that is bound to no title has whichever sides its players are given.
if ("anySide" in winner.dataset) {
  byId("seats").addEventListener("input", () => {
    const chosen = winner.value;
    const sides = new Set(
      [...new FormData(form).getAll("side").map((side) => String(side).trim()), chosen].filter(Boolean),
    );
    winner.replaceChildren(winner.options[0], ...[...sides].map((side) => new Option(side)));
    winner.value = chosen;
  });
}

outcome.addEventListener("change", () => {
  if (outcome.value !== "won") winner.value = "";
});
winner.addEventListener("change", () => {
  if (winner.value || outcome.value === "won") outcome.value = winner.value && "won";
});

const values = () => JSON.stringify([...new FormData(form)]);
let saved = "unsaved" in form.dataset ? null : values();
form.addEventListener("submit", () => (saved = values()));
warnIfUnsaved(() => values() !== saved);
