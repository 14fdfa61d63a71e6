// Drawing on the map, by mouse or touch. The page shows only the stroke; the server draws the shape.

import { byId, svgElement } from "../dom.js";
import { nearestHex } from "./inspector.js";
import { showError, toast } from "./requests.js";

/** @type {Record<string, string>} */
const HINTS = {
  arrow: "Drag from one place to another. A curved stroke makes a curved arrow.",
  circle: "Click a hex to ring it, or drag outward from a centre.",
  hexes: "Click a hex, or drag across several.",
  front: "Trace the line.",
  label: "Type the words here, then click where they go.",
  erase: "Click one of your own drawings.",
};

/**
 * Douglas and Peucker's simplification: the fewest points that stay within a tolerance of a stroke.
 * @param {Point[]} points
 * @param {number} tolerance
 * @returns {Point[]}
 */
function simplified(points, tolerance) {
  const [first, last] = [points[0], points.at(-1)];
  const gaps = points.map((point) => gapTo(point, first, last));
  const worst = gaps.indexOf(Math.max(...gaps));
  if (gaps[worst] <= tolerance) return [first, last];
  return [
    ...simplified(points.slice(0, worst + 1), tolerance).slice(0, -1),
    ...simplified(points.slice(worst), tolerance),
  ];
}

/**
 * @param {Point} point
 * @param {Point} from
 * @param {Point} to
 */
function gapTo({ x, y }, from, to) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const along = Math.min(Math.max(((x - from.x) * dx + (y - from.y) * dy) / (dx * dx + dy * dy || 1), 0), 1);
  return Math.hypot(x - from.x - along * dx, y - from.y - along * dy);
}

/**
 * Compares two drawings.
 * The server leaves out a default colour and tidies a label's words, so neither is compared as sent.
 * @param {Shape} one
 * @param {Shape} other
 */
function isSame(one, other) {
  /** @param {Shape} shape */
  const spots = ({ places }) =>
    places.map((place) => (typeof place === "string" ? place : [place.map, place.x, place.y]));
  /** @param {Shape} shape */
  const look = (shape) =>
    JSON.stringify([shape.kind, shape.colour ?? "red", spots(shape), shape.text?.replace(/\s+/g, " ")]);
  return look(one) === look(other);
}

/** @param {ReplayParts} parts */
export function setUpDrawingTools({ playback, notes, panels }) {
  const { board } = playback;
  const { viewport } = board;
  const form = byId("draw-panel");
  /** @type {(ShapeChange & { slot: NoteSlot, step: number })[]} */
  const undoable = [];
  /** @type {{ points: Point[], line: SVGElement }} */
  let stroke = null;

  /** @param {Point} point */
  const free = ({ x, y }) => ({
    type: "point",
    map: board.map,
    x: Math.round(x),
    y: Math.round(y),
  });
  /** @param {Point} point */
  const snapped = (point) => nearestHex(playback, point)?.hex ?? free(point);

  /** @param {string} kind @param {Point[]} points */
  function placesOf(kind, points) {
    const [first, last] = [points[0], points.at(-1)];
    const long = points.some((point) => Math.hypot(point.x - first.x, point.y - first.y) > 24);
    switch (kind) {
      case "arrow":
        return long && [snapped(first), ...simplified(points, 28).slice(1, -1).map(free), snapped(last)];
      case "circle":
        return long ? [snapped(first), free(last)] : [snapped(first)];
      case "front":
        return long && simplified(points, 7).map(free);
      case "label":
        return [free(last)];
      default: {
        const hexes = [...new Set(points.map((point) => nearestHex(playback, point)?.hex).filter(Boolean))];
        return playback.framePage.typed ? hexes.length && hexes : (long ? simplified(points, 4) : [first]).map(snapped);
      }
    }
  }

  /**
   * Saves a change of drawings.
   * A change names the drawings that it adds and removes, so that it and its undoing touch no others.
   * @param {NoteSlot} slot
   * @param {ShapeChange} change
   */
  function apply(slot, { added = [], removed = [] }) {
    return notes.amend(slot, (note) => {
      const shapes = [...(note.shapes ?? [])];
      for (const [, shape] of removed) {
        const at = shapes.findLastIndex((each) => isSame(each, shape));
        if (at >= 0) shapes.splice(at, 1);
      }
      for (const [at, shape] of added) shapes.splice(at, 0, shape);
      return { shapes };
    });
  }

  /** @param {ShapeChange} change */
  function change({ added, removed }) {
    const [slot, step] = [notes.slot(), playback.step];
    return apply(slot, { added, removed }).then(() => {
      undoable.push({ slot, step, added: removed, removed: added });
      byId("draw-undo").disabled = false;
    }, showError);
  }

  const ownShapes = () => [...(notes.find(notes.slot())?.note.shapes ?? []).entries()];

  /** @param {Point} point */
  function erase(point) {
    /** @param {Place} place */
    const spot = (place) => (typeof place === "string" ? playback.framePage.hexes.get(place) : place);
    /** @param {Shape} shape */
    const gap = ({ kind, places }) => {
      const spots = places.map(spot).filter((each) => each?.map === board.map);
      const lines = ["arrow", "front"].includes(kind);
      const gaps = spots.map((each, at) => gapTo(point, each, (lines && spots[at + 1]) || each));
      const rim = kind === "circle" && spots[1] ? Math.abs(gaps[0] - gapTo(spots[1], spots[0], spots[0])) : Infinity;
      return Math.min(...gaps, rim);
    };
    const [nearest] = ownShapes()
      .filter(([, shape]) => gap(shape) < 40)
      .sort(([, one], [, other]) => gap(one) - gap(other));
    if (nearest) return change({ removed: [nearest] });
    toast(`There is no drawing by ${notes.author || "you"} here.`);
  }

  /** @param {Point[]} points */
  function finish(points) {
    const [kind, colour, text] = ["tool", "colour", "words"].map((name) => form.elements[name].value.trim());
    if (kind === "erase") return erase(points.at(-1));
    if (kind === "label" && !text) return form.elements.words.focus();
    const places = placesOf(kind, points);
    if (places)
      return change({
        added: [[Infinity, { kind, colour, places, ...(kind === "label" ? { text } : {}) }]],
      });
  }

  function drop() {
    stroke?.line.remove();
    stroke = null;
    viewport.captured = false;
  }

  board.svg.addEventListener("pointerdown", (event) => {
    if (panels.current !== "draw" || event.button || event.shiftKey) return;
    if (viewport.pinching) return drop(); // A second finger means the map, not the pen.
    const colour = form.querySelector("[name=colour]:checked").dataset.colour;
    stroke = {
      points: [viewport.pointOf(event)],
      line: board.layers.scratch.appendChild(svgElement("polyline", { stroke: colour })),
    };
    viewport.captured = true;
  });
  addEventListener("pointermove", (event) => {
    if (!stroke) return;
    // A quick stroke skips ground, which shading must not.
    const [from, to] = [stroke.points.at(-1), viewport.pointOf(event)];
    const count = Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / 15);
    for (let at = 1; at <= count; at++)
      stroke.points.push({
        x: from.x + ((to.x - from.x) * at) / count,
        y: from.y + ((to.y - from.y) * at) / count,
      });
    stroke.line.setAttribute("points", stroke.points.map(({ x, y }) => `${x},${y}`).join(" "));
  });
  addEventListener("pointercancel", drop);
  addEventListener("pointerup", async () => {
    if (!stroke) return;
    const { points, line } = stroke;
    [stroke, viewport.captured] = [null, false];
    await finish(points);
    line.remove();
  });

  byId("draw-undo").addEventListener("click", () => {
    const { slot, step, ...undoing } = undoable.pop();
    byId("draw-undo").disabled = !undoable.length;
    if (playback.framePage.frame(step)?.id === slot.at) playback.jump(step);
    apply(slot, undoing).catch(showError);
  });
  byId("draw-clear").addEventListener("click", () => change({ removed: ownShapes() }));
  playback.on("load", () => {
    undoable.length = 0;
    byId("draw-undo").disabled = true;
  });

  function explain() {
    const tool = form.elements.tool.value;
    byId("draw-hint").textContent = HINTS[tool];
    form.elements.words.hidden = tool !== "label";
  }
  form.addEventListener("change", explain);
  form.addEventListener("submit", (event) => event.preventDefault());
  panels.on("draw", explain);
}
