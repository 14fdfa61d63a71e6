// A page of frames as the server sends it, with the questions that viewers ask of it.

import { element } from "./dom.js";

/**
 * Whether a step is skipped in reading. An undone roll stays in sight, because opponents care about it.
 * @param {Frame} frame
 */
export const isAside = (frame) => Boolean(frame.aside) && frame.aside !== "undone roll";

/** @param {SpriteData | null} sent */
export const spriteOf = (sent) => {
  if (!sent) return null;
  const [map, x, y, look, level, stack, tray, layer, order] = sent;
  return { map, x, y, look, level, stack, tray, layer, order };
};

/**
 * Turns a long game's outline into partial frames, for the steps on other pages.
 * @param {Outline} [outline]
 */
function framesOfOutline({
  combats = [],
  undone = [],
  phases = [],
  turns = [],
  losses = [],
  comments = [],
  findings = [],
} = {}) {
  /** @type {Map<number, Frame>} */
  const outlineFrames = new Map();
  /** @param {number} step */
  const at = (step) => outlineFrames.get(step) ?? outlineFrames.set(step, {}).get(step);
  for (const step of combats) at(step).kind = "combat";
  for (const step of undone) at(step).aside = "undone roll";
  for (const step of phases) at(step).starts = "phase";
  for (const { step, turn } of turns) Object.assign(at(step), { starts: "turn", turn: turn || undefined });
  for (const { step, side } of losses) at(step).losses = [...(at(step).losses ?? []), side];
  for (const { step, author } of comments) at(step).comments = [...(at(step).comments ?? []), { author }];
  for (const { step, id, rule } of findings)
    Object.assign(at(step), { id, findings: [...(at(step).findings ?? []), { rule }] });
  return outlineFrames;
}

export class FramePage {
  /** @type {Map<number, NoteEntry[]>} */
  #notes = new Map();
  /** @type {Set<string>} */
  hiddenAuthors = new Set();
  everyStep = false;
  /** @type {Annotations} */
  annotations;

  /**
   * @param {FramePageData} pageData
   * @param {Map<number, Frame>} outlineFrames Those of another page of the same line, if one has been loaded.
   */
  constructor(pageData, outlineFrames = framesOfOutline(pageData.outline)) {
    this.first = pageData.first;
    this.last = pageData.last;
    this.length = pageData.length;
    this.branch = pageData.branch;
    this.line = pageData.line;
    this.typed = pageData.typed;
    this.inferred = pageData.inferred;
    this.rollsAreCombats = pageData.rollsAreCombats;
    this.frames = pageData.frames;
    this.sheets = pageData.sheets;
    this.looks = pageData.looks;
    this.stacks = pageData.stacks;
    this.maps = pageData.maps;
    this.sides = pageData.sides;
    this.overlays = pageData.overlays;
    this.viewers = pageData.viewers;
    this.note = pageData.note;
    this.hasTracks = pageData.frames.some((frame) => frame.tracks);
    this.hexes = new Map(pageData.hexes.map((place) => [place.hex, place]));
    this.outlineFrames = outlineFrames;
    this.annotate(pageData.annotations);
  }

  /** @param {Annotations} annotations */
  annotate(annotations) {
    this.annotations = annotations;
    this.#notes.clear();
    for (const entry of annotations.notes) this.#notes.set(entry.step, [...this.allNotes(entry.step), entry]);
  }

  /** @param {number} step */
  frame(step) {
    return this.frames[step - this.first] ?? this.outlineFrames.get(step) ?? {};
  }

  /** @param {number} step */
  holds(step) {
    return step >= this.first && step <= this.last;
  }

  /** @param {number} step */
  allNotes(step) {
    return this.#notes.get(step) ?? [];
  }

  /** @param {number} step */
  notes(step) {
    return this.allNotes(step).filter(({ note }) => !this.hiddenAuthors.has(note.author ?? ""));
  }

  /** @param {number} step */
  comments(step) {
    return (this.frame(step).comments ?? []).filter(({ author }) => !this.hiddenAuthors.has(author));
  }

  /** Returns all that is said at a step, as text. @param {number} step */
  remarks(step) {
    return [...this.comments(step).map(({ text }) => text), ...this.notes(step).map(({ note }) => note.text)];
  }

  get authors() {
    const commenters = [...this.frames, ...this.outlineFrames.values()].flatMap((frame) =>
      (frame.comments ?? []).map(({ author }) => author),
    );
    return [...new Set([...this.annotations.notes.map(({ note }) => note.author ?? ""), ...commenters])];
  }

  /** @param {Finding} finding @param {number} step */
  acceptance(finding, step) {
    const marks = this.annotations.accepted.filter(({ rule }) => rule === finding.rule);
    return marks.find((mark) => mark.step === this.frame(step).id) ?? marks.find((mark) => !mark.step);
  }

  /**
   * Returns the findings that nobody has accepted.
   * @param {number} step
   */
  openFindings(step) {
    return (this.frame(step).findings ?? []).filter((finding) => !this.acceptance(finding, step));
  }

  /**
   * Returns the score at a step. A frame carries the score only when it has changed.
   * @param {number} step
   */
  score(step) {
    if (!this.frame(this.first).score) return {};
    while (!this.frame(step).score) step--;
    return this.frame(step).score;
  }

  /** @param {number} step */
  tracks(step) {
    while (this.hasTracks && step > this.first && !this.frame(step).tracks) step--;
    return this.frame(step).tracks;
  }

  /** @param {string} side */
  chip(side) {
    const at = this.sides.findIndex(({ name }) => name === side);
    return (
      at >= 0 &&
      element("i", {
        class: `chip side-${at}`,
        style: `background: ${this.sides[at].colour}`,
        title: side,
      })
    );
  }

  /**
   * Returns the next step in a direction that is part of the reading. The ends always are.
   * @param {number} step
   * @param {number} direction
   */
  neighbour(step, direction) {
    do step += direction;
    while (!this.everyStep && step > this.first && step < this.last && isAside(this.frame(step)));
    return Math.min(Math.max(step, this.first), this.last);
  }

  /** @param {string} kind @param {number} step */
  is(kind, step) {
    const frame = this.frame(step);
    switch (kind) {
      case "combat":
        return frame.kind === "combat" || (this.rollsAreCombats && frame.kind === "roll" && !frame.aside);
      case "phase":
        return Boolean(frame.starts || frame.chapter);
      case "turn":
        return frame.starts === "turn";
      case "comment":
        return this.comments(step).length > 0 || this.notes(step).length > 0;
      case "finding":
        return this.openFindings(step).length > 0 || frame.aside === "undone roll";
      case "loss":
        return Boolean(frame.losses);
      case "bookmark":
        return this.notes(step).some(({ note }) => note.bookmark);
      default:
        return false;
    }
  }

  /**
   * Returns the nearest step of a kind in a direction, or null.
   * @param {string} kind
   * @param {number} step
   * @param {number} direction
   */
  nearest(kind, step, direction) {
    for (step += direction; step >= 0 && step <= this.length; step += direction) {
      if (this.is(kind, step)) return step;
    }
    return null;
  }
}
