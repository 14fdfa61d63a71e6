// The map editor: its steps, its pointer and keys, and saving.

import { byId, counted, warnIfUnsaved } from "../dom.js";
import { Calibration } from "./calibration.js";
import { Draft } from "./draft.js";
import { MapCanvas } from "./map-canvas.js";
import { Painting } from "./painting.js";
import { send, showSaved, showStatus } from "./requests.js";

/** @type {MapEditorData} */
const { map, sketch, brushes } = JSON.parse(byId("editor").textContent);
const settings = byId("map-editor").dataset;
const shapes = Object.fromEntries(brushes.map(({ kind, shape }) => [kind, shape]));
const draft = new Draft(map, shapes);
const canvas = new MapCanvas(draft, Object.fromEntries(brushes.map((brush) => [brush.kind, brush])), settings.pictures);
const calibration = new Calibration(draft, canvas, !sketch);
const painting = new Painting(draft, canvas, sketch, shapes);
const { svg, viewport } = canvas;
let version = Number(settings.version);
let step = "picture";
/** @type {{ drag(point: number[]): void, release?(): void }} */
let holder = null; // The step that has the pointer that is down.
let spaceHeld = false;

function refresh() {
  const { state, grid } = draft;
  const checked = [...state.checked].filter((label) => grid.has(label)).length;
  const rest = grid.hexes.size - checked;
  Object.assign(byId("progress"), { max: grid.hexes.size, value: checked });
  byId("unchecked").className = rest ? "caution" : "";
  byId("unchecked").textContent = rest
    ? `You have painted or confirmed ${counted(checked, "hex")}. The other ${rest.toLocaleString("en")}, with no tick, may still be only our sketch or a guess. Look them over before you vouch.`
    : "You have painted or confirmed every hex.";
  byId("vouched").checked = state.vouched;
  byId("undo").disabled = !draft.canUndo;
  byId("redo").disabled = !draft.canRedo;
  calibration.refresh();
  painting.refresh();
}

/** @param {string} name */
function go(name) {
  step = name;
  canvas.calibrating = step === "picture";
  for (const node of document.querySelectorAll("[data-step]")) node.ariaPressed = String(node.dataset.step === step);
  for (const node of document.querySelectorAll("[data-pane]")) node.hidden = node.dataset.pane !== step;
  painting.hover(null);
  refresh();
  canvas.drawNow();
}

async function save() {
  if (calibration.problem) {
    go("picture");
    return showStatus(byId("status"), `Not saved. ${calibration.problem}`, "bad");
  }
  if (byId("save").disabled) return;
  byId("save").disabled = true;
  try {
    const sent = structuredClone(draft.map);
    /** @type {{ version: number }} */
    const saved = await send(settings.save, { version, map: sent }, "PUT");
    version = saved.version;
    draft.markSaved(sent);
    showSaved(byId("status"), version);
    if (sketch)
      byId("status").append(
        draft.state.vouched ? " The referee now trusts this map." : " It is a sketch until you vouch for it.",
      );
  } catch (error) {
    showStatus(byId("status"), error.message, "bad");
  }
  byId("save").disabled = false;
}

/** @param {PointerEvent} event */
function pointOf(event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
  return [x, y];
}

function release() {
  holder?.release?.();
  [holder, viewport.captured] = [null, false];
}

svg.addEventListener("pointerdown", (event) => {
  if (!event.isPrimary && holder) {
    draft.undo(); // The first finger of a pinch was not meant to paint.
    release();
  }
  if (event.button || !event.isPrimary || spaceHeld) return;
  const tool = { picture: calibration, paint: painting }[step];
  holder = tool?.press(pointOf(event)) ? tool : null;
  viewport.captured = Boolean(holder);
});
svg.addEventListener("pointerup", (event) => {
  if (step === "picture" && !holder && !event.button && event.isPrimary && !viewport.dragged)
    calibration.click(pointOf(event));
});
window.addEventListener("pointermove", (event) => {
  holder?.drag(pointOf(event));
  if (step !== "picture") painting.hover(event.composedPath()[0] === svg ? pointOf(event) : null);
  svg.classList.toggle("moving", spaceHeld || step === "vouch" || (step === "paint" && painting.moving));
});
for (const type of ["pointerup", "pointercancel"]) window.addEventListener(type, release);

window.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input[type=text], input[type=number]");
  /** @type {Record<string, () => unknown>} */
  const keys = typing
    ? { s: save }
    : { s: save, z: () => (event.shiftKey ? draft.redo() : draft.undo()), y: () => draft.redo() };
  const action = (event.ctrlKey || event.metaKey) && keys[event.key.toLowerCase()];
  if (event.key === " " && !typing && svg.matches(":hover")) spaceHeld = true;
  if (action || spaceHeld) event.preventDefault();
  if (action) action();
});
for (const type of ["keyup", "blur"]) window.addEventListener(type, () => (spaceHeld = false));

const actions = {
  save,
  undo: () => draft.undo(),
  redo: () => draft.redo(),
  closer: () => viewport.zoom(1.5),
  farther: () => viewport.zoom(1 / 1.5),
  whole: () => viewport.fit(),
};
for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
for (const node of document.querySelectorAll("[data-step], [data-go]"))
  node.addEventListener("click", () => go(node.dataset.step ?? node.dataset.go));
byId("vouched").addEventListener("change", (event) => draft.change((state) => (state.vouched = event.target.checked)));
draft.addEventListener("change", () => {
  showStatus(byId("status"), "Not saved yet.");
  refresh();
});
warnIfUnsaved(() => draft.unsaved);
go(map.scan || map.checked ? "paint" : "picture");
