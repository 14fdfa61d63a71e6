// Writing a comment, and marking a step with a glyph or a bookmark.

import { byId, element, submitOnCtrlEnter } from "../dom.js";
import { showError, toast } from "./requests.js";
import { UnsavedComments } from "./unsaved-comments.js";

/** @param {ReplayParts} parts */
export function setUpComments({ playback, notes, panels }) {
  const [form, text, errorBox] = [byId("comment-panel"), byId("comment"), byId("comment-trouble")];
  const unsaved = new UnsavedComments(playback, notes);
  const saved = () => notes.find(slot)?.note.text ?? "";
  /** @type {NoteSlot} */
  let slot;
  /** @type {string} */
  let subject;
  /** @type {string} */
  let base; // The saved text that the writer began from: what tells an edit from an overwrite.
  /** @type {boolean} */
  let isOwn; // Editing another's comment leaves it theirs, and leaves the signature alone.

  const keep = () => unsaved.keep(slot, { text: text.value, base, subject });

  /** @param {PanelDetail} about */
  function begin(about = {}) {
    [slot, subject] = [notes.slot(about), about.subject];
    isOwn = slot.author === notes.author;
    const draft = unsaved.get(slot);
    [text.value, base] = draft ? [draft.text, draft.base] : [saved(), saved()];
    const whose = isOwn ? "Your" : slot.author ? `${slot.author}’s` : "An unsigned";
    byId("comment-about").textContent = `${whose} comment on ${subject ?? `step ${playback.step}`}`;
    byId("comment-delete").hidden = !saved();
    errorBox.replaceChildren();
  }

  function showConflict() {
    base = saved();
    keep();
    errorBox.replaceChildren(
      element("strong", {}, "Someone else has changed this comment. "),
      base ? element("span", {}, "It now reads: ", element("q", {}, base)) : "They removed it.",
      " Yours is kept here: save again to replace theirs.",
    );
  }

  /** @param {string} words */
  async function save(words) {
    const [mine, from] = [slot, base];
    for (const _ of ["once", "again"]) {
      if (slot === mine && saved() !== from) return showConflict();
      try {
        await notes.edit(mine, () => ({ text: words }));
        unsaved.keep(mine, undefined);
        if (slot === mine) panels.close();
        return;
      } catch (error) {
        // A change to the note's glyph or drawings alone is no obstacle to its text.
        if (error.status !== 409 || slot !== mine) return errorBox.replaceChildren(error.message);
      }
    }
    showConflict();
  }

  panels.on("comment", (about) => {
    begin(about);
    if (!about.quietly) text.focus();
  });
  text.addEventListener("input", () => (text.value === saved() ? unsaved.keep(slot, undefined) : keep()));
  submitOnCtrlEnter(text);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    save(text.value);
  });
  byId("comment-delete").addEventListener("click", () => save(""));
  byId("comment-cancel").addEventListener("click", () => unsaved.keep(slot, undefined));

  playback.on("author", () => {
    if (panels.current !== "comment" || !isOwn) return;
    // Words that are being typed go with the new name.
    const typed = text.value === base ? null : text.value;
    unsaved.keep(slot, undefined);
    begin({ unit: slot.unit, hex: slot.hex, subject });
    if (typed === null) return;
    text.value = [base, typed].filter(Boolean).join("\n\n");
    keep();
  });

  function showUnsaved() {
    const draft = unsaved.at(playback.frame.id);
    if (draft && [null, "comment"].includes(panels.current))
      panels.open("comment", { ...draft.slot, subject: draft.subject, quietly: true });
    else if (panels.current === "comment") begin();
  }
  playback.on("step", () => (panels.current === "comment" && slot.at === playback.frame.id) || showUnsaved());
  playback.on("load", async () => {
    if ("readOnly" in byId("replay").dataset) return;
    const places = await unsaved.follow();
    if (places.some(({ at }) => at === playback.frame.id)) return showUnsaved();
    const { step } = places.find((each) => each.moved && playback.framePage.frame(each.step).id === each.at) ?? {};
    if (step !== undefined)
      toast(
        "After a correction, your unsaved comment is at ",
        element("a", { href: playback.url("", { step }) }, `step ${step}`),
        ".",
      );
  });

  byId("glyph").addEventListener("change", ({ target: { value } }) =>
    notes.amend(notes.slot(), () => ({ glyph: /** @type {Glyph} */ (value) })).catch(showError),
  );
  byId("bookmark").addEventListener("click", () =>
    notes.edit(notes.slot(), (note) => ({ bookmark: !note.bookmark })).catch(showError),
  );
  playback.on("step notes author", () => {
    const { glyph = "", bookmark = false } = notes.find(notes.slot())?.note ?? {};
    byId("glyph").value = glyph;
    byId("bookmark").ariaPressed = String(bookmark);
  });
}
