// The menus over the map, and the choices in the View menu.

import { byId, element } from "../dom.js";
import { kept, report } from "./server.js";

export function setUpOptions({ playback }) {
  const menus = [...document.querySelectorAll(".menu")];
  document.addEventListener("pointerdown", ({ target }) => {
    for (const menu of menus) menu.open &&= menu.contains(target);
  });

  const follow = byId("follow");
  playback.board.follow = follow.checked = kept.get("follow", true);
  follow.addEventListener("change", () => kept.set("follow", (playback.board.follow = follow.checked)));

  const spoilers = byId("spoiler-free");
  const root = document.documentElement;
  spoilers.checked = root.classList.contains("spoiler-free");
  playback.extras.spoilers = spoilers.checked && "no";
  spoilers.addEventListener("change", () => {
    kept.set("spoiler-free", root.classList.toggle("spoiler-free", spoilers.checked));
    playback.extras.spoilers = spoilers.checked && "no";
    playback.scrub(playback.step);
  });

  byId("art")?.addEventListener("change", ({ target }) => {
    kept.set("art", target.value);
    playback.change({ art: target.value }).catch(report);
  });
  byId("seen-by").addEventListener("change", ({ target }) => playback.change({ seen_by: target.value }).catch(report));

  const key = `hidden voices ${playback.game}`;
  playback.reel.hiddenVoices = new Set(kept.get(key, []));
  byId("voices").addEventListener("change", ({ target }) => {
    const hidden = playback.reel.hiddenVoices;
    hidden[target.checked ? "delete" : "add"](target.value);
    kept.set(key, [...hidden]);
    playback.board.sketch();
    playback.tell("notes");
  });

  let listed = null;
  playback.on("reel notes", () => {
    const { voices, hiddenVoices } = playback.reel;
    const now = JSON.stringify(voices);
    if (now !== listed) {
      byId("voices").replaceChildren(element("legend", {}, "Voices"), ...voices.map((name) =>
        element("label", {}, element("input", { type: "checkbox", value: name }), name || "Unsigned")));
    }
    listed = now;
    for (const box of byId("voices").elements) box.checked = !hiddenVoices.has(box.value);
    byId("voices").hidden = !voices.length;
  });

  playback.on("reel", () => {
    const { viewers } = playback.reel;
    byId("seen-by").replaceChildren(new Option("Everything", ""), ...viewers.map((name) => new Option(`What ${name} saw`, name)));
    byId("seen-by").value = playback.view.seen_by ?? "";
    byId("seen-by").parentNode.hidden = !viewers.length;
    if (byId("art")) byId("art").value = playback.view.art || "scan";
  });
}
