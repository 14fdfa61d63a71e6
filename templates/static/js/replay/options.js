// The menus over the map, and the choices in the View menu.

import { byId, element } from "../dom.js";
import { preferences, showError } from "./requests.js";

/** @param {ReplayParts} parts */
export function setUpOptions({ playback }) {
  const menus = [...document.querySelectorAll("details.menu")];
  document.addEventListener("pointerdown", ({ target }) => {
    for (const menu of menus) menu.open &&= menu.contains(target);
  });

  const follow = byId("follow");
  playback.board.follow = follow.checked = preferences.get("follow", true);
  follow.addEventListener("change", () => {
    playback.board.follow = follow.checked;
    preferences.set("follow", follow.checked);
  });

  const spoilers = byId("spoiler-free");
  const root = document.documentElement;
  spoilers.checked = root.classList.contains("spoiler-free");
  playback.extras.spoilers = spoilers.checked && "no";
  spoilers.addEventListener("change", () => {
    preferences.set("spoiler-free", root.classList.toggle("spoiler-free", spoilers.checked));
    playback.extras.spoilers = spoilers.checked && "no";
    playback.scrub(playback.step);
  });

  byId("art")?.addEventListener("change", ({ target }) => {
    preferences.set("art", target.value);
    playback.change({ art: target.value }).catch(showError);
  });
  byId("seen-by").addEventListener("change", ({ target }) =>
    playback.change({ seen_by: target.value }).catch(showError),
  );

  const key = `hidden voices ${playback.game}`;
  playback.framePage.hiddenAuthors = new Set(preferences.get(key, []));
  byId("voices").addEventListener("change", ({ target }) => {
    const hidden = playback.framePage.hiddenAuthors;
    hidden[target.checked ? "delete" : "add"](target.value);
    preferences.set(key, [...hidden]);
    playback.board.drawSketches();
    playback.emit("notes");
  });

  /** @type {string} */
  let listed = null;
  playback.on("load notes", () => {
    const { authors, hiddenAuthors } = playback.framePage;
    const now = JSON.stringify(authors);
    if (now !== listed) {
      byId("voices").replaceChildren(
        element("legend", {}, "Voices"),
        ...authors.map((name) =>
          element("label", {}, element("input", { type: "checkbox", value: name }), name || "Unsigned"),
        ),
      );
    }
    listed = now;
    for (const box of byId("voices").querySelectorAll("input")) box.checked = !hiddenAuthors.has(box.value);
    byId("voices").hidden = !authors.length;
  });

  playback.on("load", () => {
    const { viewers } = playback.framePage;
    byId("seen-by").replaceChildren(
      new Option("Everything", ""),
      ...viewers.map((name) => new Option(`What ${name} saw`, name)),
    );
    byId("seen-by").value = playback.view.seen_by ?? "";
    byId("seen-by").parentElement.hidden = !viewers.length;
    if (byId("art")) byId("art").value = playback.view.art || "scan";
  });
}
