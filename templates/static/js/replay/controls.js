// The buttons under and over the map: stepping, jumping, playing, zooming, and the other maps.

import { button, byId } from "../dom.js";
import { kept, toast } from "./server.js";

const PACE = 1000;
const READING = 30; // Milliseconds for each letter of a comment.
const ZOOM = 1.4;

export function jumpTo(playback, kind, direction) {
  const step = playback.reel.nearest(kind, playback.step, direction);
  if (step !== null) playback.jump(step);
  else toast(`There is no ${direction > 0 ? "later" : "earlier"} ${kind}.`);
}

export function setUpControls({ playback }) {
  const { board } = playback;
  const [speed, kind] = [byId("speed"), byId("jump")];
  let timer = null;

  function setPlaying(playing) {
    clearTimeout(timer);
    const { reel, step } = playback;
    const talk = [...reel.comments(step).map(([, text]) => text), ...reel.notes(step).map(({ note }) => note.text)].join("");
    const linger = PACE * (playback.frame.card ? 2 : 1) + Math.min(talk.length * READING, 6000);
    timer = playing && step < reel.length ? setTimeout(advance, linger / speed.value) : null;
    byId("play").setAttribute("aria-pressed", Boolean(timer));
  }

  function advance() {
    playback.walk(1);
    setPlaying(true);
  }

  const paused = (action) => () => { setPlaying(false); action(); };
  const actions = {
    first: () => playback.jump(0),
    previous: paused(() => playback.walk(-1)),
    next: paused(() => playback.walk(1)),
    last: () => playback.jump(playback.reel.length),
    play() {
      if (timer) return setPlaying(false);
      if (playback.step === playback.reel.length) playback.jump(0);
      advance();
    },
    "jump-back": () => jumpTo(playback, kind.value, -1),
    "jump-on": () => jumpTo(playback, kind.value, 1),
    "zoom-in": () => board.viewport.zoom(ZOOM),
    "zoom-out": () => board.viewport.zoom(1 / ZOOM),
    "zoom-fit": () => board.viewport.fit(),
  };
  for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);

  speed.value = kept.get("speed", "1");
  const pace = () => { board.slideTime = Math.min(700, 0.7 * PACE / speed.value); };
  speed.addEventListener("change", () => {
    kept.set("speed", speed.value);
    pace();
    setPlaying(Boolean(timer));
  });
  pace();

  playback.on("jump", () => setPlaying(false));
  playback.on("step", () => {
    const { step, reel } = playback;
    for (const id of ["first", "previous"]) byId(id).setAttribute("aria-disabled", step === 0);
    for (const id of ["next", "last"]) byId(id).setAttribute("aria-disabled", step === reel.length);
  });

  const markTab = () => {
    for (const tab of byId("maps").children) tab.setAttribute("aria-pressed", tab.textContent === board.map);
  };
  board.addEventListener("map", markTab);
  playback.on("reel", () => {
    const { maps } = playback.reel;
    byId("maps").replaceChildren(...(maps.length > 1 ? maps : []).map((name) => button(name, () => board.showMap(name))));
    markTab();
    for (const tab of document.querySelectorAll(".game-head .tabs a")) tab.search = playback.url("", {}, { branch: playback.view.branch }).search;
  });
}
