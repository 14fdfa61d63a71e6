// Narrows the "Add to" menu to the games that the server finds for what is typed below it.
import { byId } from "./dom.js";

const box = byId("find-game");
box?.addEventListener("input", async () => {
  const find = box.value;
  const menu = byId("into");
  const chosen = menu.value;
  const answer = await fetch(`?${new URLSearchParams({ find, into: chosen })}`);
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  if (find !== box.value || !answer.ok) return;
  menu.replaceChildren(...page.querySelectorAll("#into option"));
  menu.value = chosen;
  byId("games-found").textContent = page.querySelector("#games-found").textContent;
});
