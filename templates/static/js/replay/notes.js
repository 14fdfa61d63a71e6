// Saves annotations. Edits go one at a time, each made to the note as it then stands.

import { byId } from "../dom.js";
import { request, showError, toast, userStorage } from "./requests.js";

export class Notes {
  /** @type {Playback} */
  #playback;
  #queue = Promise.resolve();
  #waiting = 0;

  /** @param {Playback} playback */
  constructor(playback) {
    this.#playback = playback;
    const field = byId("author");
    field.value = userStorage.get("author", byId("replay").dataset.member || "Commentator");
    field.addEventListener("change", () => {
      userStorage.set("author", this.author);
      playback.emit("author");
    });
  }

  get author() {
    return byId("author").value.trim().replace(/\s+/g, " ");
  }

  /** The line that edits are made on. */
  get where() {
    const { line, branch } = this.#playback.framePage;
    return { line: line.id, old_line: Boolean(branch) && (line.kind === "superseded" || Boolean(line.copy)) };
  }

  /**
   * Finds a note.
   * An author has one note on each thing at a step. Where an import has left two, an id tells them apart.
   * @param {NoteSlot} slot
   */
  find({ at, author, unit = "", hex = "", id }) {
    const found = this.#playback.framePage.annotations.notes.filter(
      ({ note }) =>
        note.step === at && (note.author ?? "") === author && (note.unit ?? "") === unit && (note.hex ?? "") === hex,
    );
    return found.find(({ note }) => note.id === id) ?? found[0];
  }

  /** @param {NoteSlot} [slot] */
  slot({ author = this.author, unit, hex, id } = {}) {
    const slot = { at: this.#playback.frame.id, author, unit, hex };
    return id && this.find(slot)?.note.id !== id ? { ...slot, id } : slot;
  }

  /**
   * Saves a change to a note. `change` is given the note, and returns the fields to replace.
   * @param {NoteSlot} slot
   * @param {(note: Note) => Partial<Note>} change
   */
  edit(slot, change) {
    return this.#send("/notes", () => {
      const { at, author, unit, hex } = slot;
      const { note, revision } = this.find(slot) ?? {
        note: { id: Math.random().toString(36).slice(2, 12), step: at, author, unit, hex },
      };
      this.#playback.framePage.hiddenAuthors.delete(author);
      return { note: { ...note, ...change(note) }, revision };
    });
  }

  /**
   * Edits a note, and tries again after a conflict. For a change that leaves the rest of the note alone.
   * @param {NoteSlot} slot
   * @param {(note: Note) => Partial<Note>} change
   */
  amend(slot, change) {
    return this.edit(slot, change).catch((error) =>
      error.status === 409 ? this.edit(slot, change) : Promise.reject(error),
    );
  }

  /**
   * @param {string} rule
   * @param {string} acceptance
   * @param {boolean} wholeGame
   */
  accept(rule, acceptance, wholeGame) {
    const at = this.#playback.frame.id;
    return this.#send("/acceptances", () => ({
      rule,
      at,
      acceptance,
      whole_game: wholeGame,
      author: this.author,
    }));
  }

  /**
   * Merges in the server's notes. The server sends only the notes that have changed since the page's version.
   * @param {Annotations} annotations
   */
  #take({ notes, changed, ...rest }) {
    const playback = this.#playback;
    const entries = new Map(playback.framePage.annotations.notes.map((entry) => [entry.note.id, entry]));
    const fresh = new Map(notes.map((entry) => [entry.note.id, entry]));
    for (const id of changed) if (!fresh.has(id)) entries.delete(id);
    playback.framePage.annotate({ ...rest, notes: [...new Map([...entries, ...fresh]).values()] });
    playback.board.drawSketches();
    playback.emit("notes");
  }

  /** @param {NotesAnswer["moved"]} moved */
  async #follow({ branch, step }) {
    await this.#playback.change({ branch }, step);
    toast(`Saved. The game was corrected after you opened it, and this is now step ${step}.`);
  }

  /** @param {string} path @param {() => object} make */
  #send(path, make) {
    const playback = this.#playback;
    this.#waiting++;
    const sent = this.#queue.then(async () => {
      const {
        line: { id },
        annotations: { version },
      } = playback.framePage;
      /** @param {NotesAnswer} answer */
      const take = ({ annotations, moved }) => {
        if (!annotations || id !== playback.framePage.line.id) return;
        this.#take(annotations);
        if (moved && this.#waiting === 1) this.#follow(moved).catch(showError);
      };
      try {
        take(await request(playback.url(path), { ...make(), ...this.where, since: version }));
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
