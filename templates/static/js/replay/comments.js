// Writing a comment, and marking a step with a glyph or a bookmark.

import { byId, element } from "../dom.js";
import { kept, report } from "./server.js";

export function setUpComments({ playback, notes, panels }) {
  const [form, text, trouble] = [byId("comment-panel"), byId("comment"), byId("comment-trouble")];
  const key = () => `drafts ${playback.game}`;
  const name = ({ at, author, unit = "", hex = "" }) => JSON.stringify([at, author, unit, hex]);
  const saved = () => notes.find(slot)?.note.text ?? "";
  let slot, subject;
  let base; // The saved text that the writer began from: what tells an edit from an overwrite.

  function keep(draft) {
    const drafts = { ...kept.get(key(), {}), [name(slot)]: draft };
    kept.set(key(), drafts);
  }

  function begin(about = {}) {
    [slot, subject] = [notes.slot(about), about.subject];
    const draft = kept.get(key(), {})[name(slot)];
    [text.value, base] = draft ? [draft.text, draft.base] : [saved(), saved()];
    byId("comment-about").textContent = `Your comment on ${subject ?? `step ${playback.step}`}`;
    byId("comment-delete").hidden = !saved();
    trouble.replaceChildren();
  }

  function showConflict() {
    base = saved();
    keep({ text: text.value, base, slot, subject });
    trouble.replaceChildren(element("strong", {}, "Someone else has changed this comment. "),
      base ? element("span", {}, "It now reads: ", element("q", {}, base)) : "They removed it.",
      " Yours is kept here: save again to replace theirs.");
  }

  async function save(words) {
    const [mine, from] = [slot, base];
    for (const _ of ["once", "again"]) {
      if (slot === mine && saved() !== from) return showConflict();
      try {
        await notes.edit(mine, () => ({ text: words }));
        kept.set(key(), { ...kept.get(key(), {}), [name(mine)]: undefined });
        if (slot === mine) panels.close();
        return;
      } catch (error) {
        // A change to the note's glyph or drawings alone is no obstacle to its text.
        if (error.status !== 409 || slot !== mine) return trouble.replaceChildren(error.message);
      }
    }
    showConflict();
  }

  panels.on("comment", (about) => {
    if (about.author !== undefined) byId("author").value = about.author;
    begin(about);
    if (!about.quietly) text.focus();
  });
  text.addEventListener("input", () => keep(text.value === saved() ? undefined : { text: text.value, base, slot, subject }));
  text.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    save(text.value);
  });
  byId("comment-delete").addEventListener("click", () => save(""));
  byId("comment-cancel").addEventListener("click", () => keep(undefined));

  playback.on("author", () => {
    if (panels.current !== "comment") return;
    // Words that are being typed go with the new name.
    const typed = text.value === base ? null : text.value;
    keep(undefined);
    begin({ ...slot, subject });
    if (typed === null) return;
    text.value = [base, typed].filter(Boolean).join("\n\n");
    keep({ text: text.value, base, slot, subject });
  });
  playback.on("step", () => {
    const draft = Object.values(kept.get(key(), {})).find((each) => each.slot.at === playback.frame.id);
    if (panels.current === "comment" && slot.at === playback.frame.id) return;
    if (draft && [null, "comment"].includes(panels.current)) panels.open("comment", { ...draft.slot, subject: draft.subject, quietly: true });
    else if (panels.current === "comment") begin();
  });

  byId("glyph").addEventListener("change", ({ target: { value } }) => notes.edit(notes.slot(), () => ({ glyph: value })).catch(report));
  byId("bookmark").addEventListener("click", () => notes.edit(notes.slot(), (note) => ({ bookmark: !note.bookmark })).catch(report));
  playback.on("step notes author", () => {
    const { glyph = "", bookmark = false } = notes.find(notes.slot())?.note ?? {};
    byId("glyph").value = glyph;
    byId("bookmark").ariaPressed = bookmark;
  });
}
