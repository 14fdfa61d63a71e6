// The replay page: its controls, its keys, and a URL for each step.

import { Board } from "./board.js";
import { byId } from "./dom.js";
import { StepList } from "./steps.js";
import { showStep } from "./story.js";

const PACE = 900;
const ZOOM = 1.4;
const page = byId("replay");

function urlOf(step) {
  const url = new URL(page.dataset.page, location);
  url.searchParams.set("step", step);
  return url;
}

function unitUrl(unit) {
  const url = new URL(page.dataset.units, location);
  url.pathname += `/${encodeURIComponent(unit)}`;
  return url;
}

function start(film) {
  const last = film.frames.length - 1;
  const board = new Board(film, unitUrl);
  const list = new StepList(film, urlOf, seek);
  let step = Number(page.dataset.step);
  let timer = null;

  function show(wanted) {
    step = Math.min(Math.max(wanted, 0), last);
    board.goTo(step);
    showStep(film, step);
    list.select(step);
    page.dataset.step = byId("slider").value = byId("position").textContent = step;
    for (const id of ["first", "previous"]) byId(id).setAttribute("aria-disabled", step === 0);
    for (const id of ["next", "last"]) byId(id).setAttribute("aria-disabled", step === last);
  }

  // Browsers limit how often the address may change, so a held key writes it only now and then.
  let written = 0;
  let rewrite = null;
  function remember() {
    clearTimeout(rewrite);
    if (performance.now() - written < 350) {
      rewrite = setTimeout(remember, 100);
      return;
    }
    written = performance.now();
    history.replaceState(null, "", urlOf(step));
  }

  function seek(wanted) {
    setPlaying(false);
    show(wanted);
    remember();
  }

  function setPlaying(playing) {
    clearInterval(timer);
    timer = playing ? setInterval(advance, PACE) : null;
    byId("play").setAttribute("aria-pressed", playing);
  }

  function advance() {
    show(list.neighbour(step, 1));
    remember();
    if (step === last) setPlaying(false);
  }

  function togglePlay() {
    const playing = !timer;
    if (playing && step === last) show(0);
    setPlaying(playing);
    if (playing) advance();
  }

  const actions = {
    first: () => seek(0),
    previous: () => seek(list.neighbour(step, -1)),
    play: togglePlay,
    next: () => seek(list.neighbour(step, 1)),
    last: () => seek(last),
    "zoom-in": () => board.viewport.zoom(ZOOM),
    "zoom-out": () => board.viewport.zoom(1 / ZOOM),
    "zoom-fit": () => board.viewport.fit(),
  };
  const keys = {
    Home: "first", ArrowLeft: "previous", " ": "play", ArrowRight: "next", End: "last",
    "+": "zoom-in", "=": "zoom-in", "-": "zoom-out",
  };
  for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
  byId("slider").addEventListener("input", (event) => seek(Number(event.target.value)));
  document.addEventListener("keydown", (event) => {
    const pressesAButton = event.key === " " && event.target.closest("button, summary");
    if (!keys[event.key] || pressesAButton || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[keys[event.key]]();
  });

  show(step);
  byId("loading").remove();
  page.removeAttribute("aria-busy");
}

try {
  const response = await fetch(page.dataset.film);
  if (!response.ok) throw new Error(response.statusText);
  start(await response.json());
} catch (error) {
  byId("loading").textContent = "The replay could not be loaded. Is hexreplay still running? Reload to try again.";
  throw error;
}
