// A film as the server sends it, with the questions that viewers ask of it.

import { element } from "./dom.js";

// An undone roll stays in sight, because opponents care about it.
export const isAside = (frame) => Boolean(frame.aside) && frame.aside !== "undone roll";

export const spriteOf = (sent) => {
  if (!sent) return null;
  const [map, x, y, look, level, station, tray, layer] = sent;
  return { map, x, y, look, level, station, tray, layer };
};

// What is known of the steps that a long game's reel does not hold, in the shape of frames.
function outlined({ combats = [], undone = [], phases = [], turns = [], losses = [], comments = [], findings = [] } = {}) {
  const stubs = new Map();
  const at = (step) => stubs.get(step) ?? stubs.set(step, {}).get(step);
  for (const step of combats) at(step).kind = "combat";
  for (const step of undone) at(step).aside = "undone roll";
  for (const step of phases) at(step).starts = "phase";
  for (const [step, turn] of turns) Object.assign(at(step), { starts: "turn", turn: turn || undefined });
  for (const [step, side] of losses) (at(step).losses ??= []).push(side);
  for (const [step, author] of comments) (at(step).comments ??= []).push([author]);
  for (const [step, id, rule] of findings) (Object.assign(at(step), { id }).findings ??= []).push({ rule });
  return stubs;
}

export class Reel {
  #notes = new Map();
  hiddenVoices = new Set();
  everyStep = false;

  constructor(film) {
    Object.assign(this, film);
    this.looks = film.looks.map(([svg, size, name, side, state]) => ({ svg, size, name, side, state }));
    this.stations = film.stations.map(([name, map, x, y, hex]) => ({ name, map, x, y, hex }));
    this.hexes = new Map(film.hexes.map(([hex, map, x, y, terrain]) => [hex, { hex, map, x, y, terrain }]));
    this.stubs ??= outlined(film.outline);
    this.annotate(film.annotations);
  }

  annotate(annotations) {
    this.annotations = annotations;
    this.#notes.clear();
    for (const entry of annotations.notes) this.#notes.set(entry.step, [...this.allNotes(entry.step), entry]);
  }

  frame(step) {
    return this.frames[step - this.first] ?? this.stubs.get(step) ?? {};
  }

  holds(step) {
    return step >= this.first && step <= this.last;
  }

  allNotes(step) {
    return this.#notes.get(step) ?? [];
  }

  notes(step) {
    return this.allNotes(step).filter(({ note }) => !this.hiddenVoices.has(note.author ?? ""));
  }

  comments(step) {
    return (this.frame(step).comments ?? []).filter(([author]) => !this.hiddenVoices.has(author));
  }

  get voices() {
    const talkers = [...this.frames, ...this.stubs.values()].flatMap((frame) => (frame.comments ?? []).map(([author]) => author));
    return [...new Set([...this.annotations.notes.map(({ note }) => note.author ?? ""), ...talkers])];
  }

  acceptance(finding, step) {
    const marks = this.annotations.accepted.filter(({ rule }) => rule === finding.rule);
    return marks.find((mark) => mark.step === this.frame(step).id) ?? marks.find((mark) => !mark.step);
  }

  // The findings that nobody has accepted.
  charges(step) {
    return (this.frame(step).findings ?? []).filter((finding) => !this.acceptance(finding, step));
  }

  // A frame carries the score only when it has changed.
  score(step) {
    if (!this.frame(this.first).score) return {};
    while (!this.frame(step).score) step--;
    return this.frame(step).score;
  }

  tracks(step) {
    this.tracked ??= this.frames.some((frame) => frame.tracks);
    while (this.tracked && step > this.first && !this.frame(step).tracks) step--;
    return this.frame(step).tracks;
  }

  chip(side) {
    const at = this.sides.findIndex(([name]) => name === side);
    return at >= 0 && element("i", { class: `chip side-${at}`, style: `background: ${this.sides[at][1]}`, title: side });
  }

  // The next step in a direction that is part of the reading. The ends always are.
  neighbour(step, direction) {
    do step += direction;
    while (!this.everyStep && step > this.first && step < this.last && isAside(this.frame(step)));
    return Math.min(Math.max(step, this.first), this.last);
  }

  is(kind, step) {
    const frame = this.frame(step);
    switch (kind) {
      case "combat": return frame.kind === "combat" || (!this.typed && frame.kind === "roll" && !frame.aside);
      case "phase": return Boolean(frame.starts || frame.chapter);
      case "turn": return frame.starts === "turn";
      case "comment": return this.comments(step).length > 0 || this.notes(step).length > 0;
      case "finding": return this.charges(step).length > 0 || frame.aside === "undone roll";
      case "loss": return Boolean(frame.losses);
      case "bookmark": return this.notes(step).some(({ note }) => note.bookmark);
      default: return false;
    }
  }

  // The nearest step of a kind in a direction, or null.
  nearest(kind, step, direction) {
    for (step += direction; step >= 0 && step <= this.length; step += direction) {
      if (this.is(kind, step)) return step;
    }
    return null;
  }
}
