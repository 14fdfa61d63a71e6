// The slider, marked with turns, losses, comments and findings.

import { byId, element } from "../dom.js";

const SLOTS = 400; // Marks nearer together than this are drawn once.
const LABEL_WIDTH = 18;
const MANY_TURNS = 60; // With more, only those that have room for a label are marked.

/** @param {ReplayParts} parts */
export function setUpTimeline({ playback }) {
  const slider = byId("slider");

  function draw() {
    const { framePage } = playback;
    const marks = new Map();
    /**
     * @param {number} step
     * @param {string} kind
     * @param {Attributes} attributes
     * @param {string | number} text
     */
    const put = (step, kind, attributes = {}, text = "") => {
      const share = step / (framePage.length || 1);
      const style = `left: ${100 * share}%; ${attributes.style ?? ""}`;
      marks.set(`${kind} ${Math.round(share * SLOTS)}`, element("i", { class: kind, style, "data-step": step }, text));
    };
    const crowded =
      [...framePage.frames, ...framePage.outlineFrames.values()].filter(({ starts }) => starts === "turn").length >
      MANY_TURNS;
    const room = (LABEL_WIDTH * (crowded ? 2 : 1) * framePage.length) / slider.clientWidth;
    let [count, labelled] = [0, -Infinity];
    for (let step = 0; step <= framePage.length; step++) {
      const frame = framePage.frame(step);
      if (frame.starts === "turn") {
        const fits = step - labelled >= room;
        if (fits || !crowded) put(step, "turn", {}, fits ? (frame.turn ?? count + 1) : "");
        [count, labelled] = [count + 1, fits ? step : labelled];
      }
      for (const side of frame.losses ?? []) {
        const at = framePage.sides.findIndex(({ name }) => name === side);
        put(step, `lost side-${Math.max(at, 0)}`, at < 0 ? {} : { style: `background: ${framePage.sides[at].colour}` });
      }
      if (framePage.is("comment", step)) put(step, framePage.is("bookmark", step) ? "marked" : "talk");
      if (framePage.is("finding", step)) put(step, "fault");
    }
    byId("marks").replaceChildren(...marks.values());
    slider.max = byId("length").textContent = String(framePage.length);
  }

  /** @type {Map<number, Frame>} */
  let drawn = null; // Every page of one line has the same marks.
  playback.on("load notes", ({ type }) => {
    if (type === "notes" || drawn !== playback.framePage.outlineFrames) draw();
    drawn = playback.framePage.outlineFrames;
  });
  playback.on("step", () => {
    slider.value = byId("position").textContent = String(playback.step);
    slider.ariaValueText = [`Step ${playback.step}`, playback.frame.phase].filter(Boolean).join(", ");
    // The marks still to come are cut off here in spoiler-free mode.
    if (document.documentElement.classList.contains("spoiler-free")) {
      byId("marks").style.clipPath =
        `inset(0 calc(${100 - (100 * playback.step) / (playback.framePage.length || 1)}% - 3px) 0 -10px)`;
    } else byId("marks").style.clipPath = "";
  });
  // A whole drag of the slider is one entry in the history.
  slider.addEventListener("pointerdown", () => playback.mark());
  slider.addEventListener("input", () => {
    const step = Number(slider.value);
    playback.emit("jump");
    playback.scrub(step);
  });
}
