// Saves annotations. Edits go one at a time, each made to the note as it then stands.

import { byId } from "../dom.js";
import { ask, kept } from "./server.js";

export class Notes {
  #playback;
  #queue = Promise.resolve();

  constructor(playback) {
    this.#playback = playback;
    const field = byId("author");
    field.value = kept.get("author", byId("replay").dataset.member || "Commentator");
    field.addEventListener("change", () => {
      kept.set("author", this.author);
      playback.tell("author");
    });
  }

  get author() {
    return byId("author").value.trim().replace(/\s+/g, " ");
  }

  // An author has one note on each thing at a step.
  find({ at, author, unit = "", hex = "" }) {
    return this.#playback.reel.annotations.notes.find(({ note }) =>
      note.step === at && (note.author ?? "") === author && (note.unit ?? "") === unit && (note.hex ?? "") === hex);
  }

  slot(about = {}) {
    return { at: this.#playback.frame.id, author: this.author, unit: about.unit, hex: about.hex };
  }

  // `change` is given the note, and returns the fields to replace.
  edit(slot, change) {
    return this.#send("/notes", () => {
      const { at, ...about } = slot;
      const { note, revision } = this.find(slot) ?? { note: { id: Math.random().toString(36).slice(2, 12), step: at, ...about } };
      this.#playback.reel.hiddenVoices.delete(slot.author);
      return { note: { ...note, ...change(note) }, revision };
    });
  }

  accept(rule, acceptance, wholeGame) {
    const at = this.#playback.frame.id;
    return this.#send("/acceptances", () => ({ rule, at, acceptance, whole_game: wholeGame, author: this.author }));
  }

  #send(path, make) {
    const playback = this.#playback;
    const sent = this.#queue.then(async () => {
      const line = playback.reel.line.id;
      const take = ({ annotations }) => {
        if (!annotations || line !== playback.reel.line.id) return;
        playback.reel.annotate(annotations);
        playback.board.sketch();
        playback.tell("notes");
      };
      try {
        take(await ask(playback.url(path), make()));
      } catch (error) {
        take(error.answer ?? {}); // A conflict comes with the notes as they now are.
        throw error;
      }
    });
    this.#queue = sent.catch(() => {});
    return sent;
  }
}
