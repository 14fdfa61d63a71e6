// Comments that are typed but not yet saved. The browser keeps them, and they follow their steps through corrections.

import { orNull } from "../requests.js";
import { request, userStorage } from "./requests.js";

/** @param {NoteSlot} slot */
const nameOf = ({ at, author, unit = "", hex = "", id }) =>
  JSON.stringify([at, author, unit, hex, ...(id ? [id] : [])]);
/** @param {...string} texts */
const joined = (...texts) => texts.filter(Boolean).join("\n\n");

export class UnsavedComments {
  /** @type {Playback} */
  #playback;
  /** @type {Notes} */
  #notes;

  /** @param {Playback} playback @param {Notes} notes */
  constructor(playback, notes) {
    [this.#playback, this.#notes] = [playback, notes];
  }

  /** @returns {Record<string, UnsavedComment>} */
  get #all() {
    return userStorage.get(`drafts ${this.#playback.game}`, {});
  }

  /** @param {NoteSlot} slot */
  get(slot) {
    return this.#all[nameOf(slot)];
  }

  /** @param {string} step */
  at(step) {
    return Object.values(this.#all).find(({ slot }) => slot.at === step);
  }

  /**
   * Keeps an unsaved comment. With no draft, it is forgotten.
   * @param {NoteSlot} slot
   * @param {UnsavedComment} draft
   */
  keep(slot, draft) {
    userStorage.set(`drafts ${this.#playback.game}`, {
      ...this.#all,
      [nameOf(slot)]: draft && { ...this.#notes.where, ...draft, slot },
    });
  }

  /** Moves those that were begun on another line. Resolves to the steps that any have come to. */
  async follow() {
    const { line } = this.#notes.where;
    const others = Object.values(this.#all).filter((draft) => line && draft.line !== line && !draft.old_line);
    const places = [];
    for (const { slot } of others) places.push(await this.#move(slot));
    return places.filter(Boolean);
  }

  /** @param {NoteSlot} from @returns {Promise<{ at: string, step: number, moved: boolean } | null>} */
  async #move(from) {
    const draft = this.get(from);
    if (!draft) return null;
    const { at, author, unit, hex } = from;
    const sent = {
      note: { id: "unsaved", step: at, author, unit, hex, text: draft.text },
      base: draft.base,
      line: draft.line,
    };
    /** @type {MovedComment} */
    const answer = await orNull(request(this.#playback.url("/notes/unsaved"), sent));
    if (!answer) return null;
    if (this.get(from)?.text !== draft.text) return this.#move(from); // More was typed, or it was saved.
    const { note, line, step, struck_out: struckOut } = answer;
    const slot = note.step === at ? from : { at: note.step, author, unit: note.unit, hex };
    this.keep(from, undefined);
    // What is written on the new step already must not be taken for what this began from.
    const saved = this.#notes.find(slot)?.note.text ?? "";
    const there = this.get(slot) ?? (struckOut ? { text: saved, base: saved } : { text: "", base: answer.base });
    this.keep(slot, {
      text: joined(there.text, note.text),
      base: there.base,
      subject: draft.subject,
      line,
      old_line: false,
    });
    return { at: slot.at, step, moved: slot !== from };
  }
}
