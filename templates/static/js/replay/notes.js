// Saves annotations. Edits go one at a time, each made to the note as it then stands.

import { byId } from "../dom.js";
import { ask, own, report, toast } from "./server.js";

export class Notes {
  #playback;
  #queue = Promise.resolve();
  #waiting = 0;

  constructor(playback) {
    this.#playback = playback;
    const field = byId("author");
    field.value = own.get("author", byId("replay").dataset.member || "Commentator");
    field.addEventListener("change", () => {
      own.set("author", this.author);
      playback.tell("author");
    });
  }

  get author() {
    return byId("author").value.trim().replace(/\s+/g, " ");
  }

  // The line that edits are made on. The opening of a long game does not yet know its name.
  get where() {
    const { line, branch, provisional } = this.#playback.reel;
    return provisional ? {} : { line: line.id, old_line: Boolean(branch) && (line.kind === "superseded" || Boolean(line.copy)) };
  }

  // An author has one note on each thing at a step. Where an import has left two, an id tells them apart.
  find({ at, author, unit = "", hex = "", id }) {
    const found = this.#playback.reel.annotations.notes.filter(({ note }) =>
      note.step === at && (note.author ?? "") === author && (note.unit ?? "") === unit && (note.hex ?? "") === hex);
    return found.find(({ note }) => note.id === id) ?? found[0];
  }

  slot({ author = this.author, unit, hex, id } = {}) {
    const slot = { at: this.#playback.frame.id, author, unit, hex };
    return id && this.find(slot)?.note.id !== id ? { ...slot, id } : slot;
  }

  // `change` is given the note, and returns the fields to replace.
  edit(slot, change) {
    return this.#send("/notes", () => {
      const { at, author, unit, hex } = slot;
      const { note, revision } = this.find(slot) ?? { note: { id: Math.random().toString(36).slice(2, 12), step: at, author, unit, hex } };
      this.#playback.reel.hiddenVoices.delete(author);
      return { note: { ...note, ...change(note) }, revision };
    });
  }

  // For a change that leaves the rest of the note as it finds it, and so can be made again after someone else's.
  amend(slot, change) {
    return this.edit(slot, change).catch((error) => (error.status === 409 ? this.edit(slot, change) : Promise.reject(error)));
  }

  accept(rule, acceptance, wholeGame) {
    const at = this.#playback.frame.id;
    return this.#send("/acceptances", () => ({ rule, at, acceptance, whole_game: wholeGame, author: this.author }));
  }

  // The server sends only the notes that have changed since the page's version.
  #take({ notes, changed, ...rest }) {
    const playback = this.#playback;
    const entries = new Map(playback.reel.annotations.notes.map((entry) => [entry.note.id, entry]));
    const fresh = new Map(notes.map((entry) => [entry.note.id, entry]));
    for (const id of changed) if (!fresh.has(id)) entries.delete(id);
    playback.reel.annotate({ ...rest, notes: [...new Map([...entries, ...fresh]).values()] });
    playback.board.sketch();
    playback.tell("notes");
  }

  async #follow({ branch, step }) {
    await this.#playback.change({ branch }, step);
    toast(`Saved. The game was corrected after you opened it, and this is now step ${step}.`);
  }

  #send(path, make) {
    const playback = this.#playback;
    this.#waiting++;
    const sent = this.#queue.then(async () => {
      const { line: { id }, annotations: { version } } = playback.reel;
      const take = ({ annotations, moved }) => {
        if (!annotations || id !== playback.reel.line.id) return;
        this.#take(annotations);
        if (moved && this.#waiting === 1) this.#follow(moved).catch(report);
      };
      try {
        take(await ask(playback.url(path), { ...make(), ...this.where, since: version }));
      } catch (error) {
        take(error.answer ?? {}); // A conflict comes with the notes as they now are.
        throw error;
      } finally {
        this.#waiting--;
      }
    });
    this.#queue = sent.catch(() => {});
    return sent;
  }
}
