// The buttons under and over the map: stepping, jumping, playing, zooming, and the other maps.

import { button, byId } from "../dom.js";
import { preferences, toast } from "./requests.js";

const PACE = 1000;
const READING = 30; // Milliseconds for each letter of a comment.
const ZOOM = 1.4;

/**
 * @param {Playback} playback
 * @param {string} kind
 * @param {number} direction
 */
export function jumpTo(playback, kind, direction) {
  const step = playback.framePage.nearest(kind, playback.step, direction);
  if (step !== null) playback.jump(step);
  else toast(`There is no ${direction > 0 ? "later" : "earlier"} ${kind}.`);
}

/** @param {ReplayParts} parts */
export function setUpControls({ playback }) {
  const { board } = playback;
  const [speed, kind] = [byId("speed"), byId("jump")];
  /** @type {number} */
  let timer = null;

  /** @param {boolean} playing */
  function setPlaying(playing) {
    clearTimeout(timer);
    const { framePage, step } = playback;
    const remarks = framePage.remarks(step).join("");
    const linger = PACE * (playback.frame.card ? 2 : 1) + Math.min(remarks.length * READING, 6000);
    timer = playing && step < framePage.length ? setTimeout(advance, linger / Number(speed.value)) : null;
    byId("play").setAttribute("aria-pressed", String(Boolean(timer)));
  }

  function advance() {
    playback.walk(1);
    setPlaying(true);
  }

  /** @param {() => unknown} action */
  const paused = (action) => () => {
    setPlaying(false);
    action();
  };
  const actions = {
    first: () => playback.jump(0),
    previous: paused(() => playback.walk(-1)),
    next: paused(() => playback.walk(1)),
    last: () => playback.jump(playback.framePage.length),
    play() {
      if (timer) return setPlaying(false);
      if (playback.step === playback.framePage.length) playback.jump(0);
      advance();
    },
    "jump-back": () => jumpTo(playback, kind.value, -1),
    "jump-on": () => jumpTo(playback, kind.value, 1),
    "zoom-in": () => board.viewport.zoom(ZOOM),
    "zoom-out": () => board.viewport.zoom(1 / ZOOM),
    "zoom-fit": () => board.viewport.fit(),
  };
  for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);

  speed.value = preferences.get("speed", "1");
  const pace = () => {
    board.slideTime = Math.min(700, (0.7 * PACE) / Number(speed.value));
  };
  speed.addEventListener("change", () => {
    preferences.set("speed", speed.value);
    pace();
    setPlaying(Boolean(timer));
  });
  pace();

  playback.on("jump", () => setPlaying(false));
  playback.on("step", () => {
    const { step, framePage } = playback;
    for (const id of ["first", "previous"]) byId(id).setAttribute("aria-disabled", String(step === 0));
    for (const id of ["next", "last"]) byId(id).setAttribute("aria-disabled", String(step === framePage.length));
  });

  const markTab = () => {
    for (const tab of byId("maps").children) tab.setAttribute("aria-pressed", String(tab.textContent === board.map));
  };
  board.addEventListener("map", markTab);
  playback.on("load", () => {
    const { maps } = playback.framePage;
    byId("maps").replaceChildren(
      ...(maps.length > 1 ? maps : []).map((name) => button(name, () => board.showMap(name))),
    );
    markTab();
    for (const tab of document.querySelectorAll(".game-head .tabs a"))
      tab.search = playback.url("", {}, { branch: playback.view.branch }).search;
  });
}
