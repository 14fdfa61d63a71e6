// A small replay that stands by itself: in an article, in a frame, or in a file. It makes no requests.

import { Board, followReferences } from "./board.js";
import { button, drawing, element } from "./dom.js";
import { Reel } from "./reel.js";
import { announcement, scoreboard, stepCard } from "./story.js";

const PACE = 1300;
const ICONS = {
  first: "M5 5h2.5v14H5zM19 5v14L8.5 12z",
  previous: "M15.5 4.5l1.8 1.8L11.6 12l5.7 5.7-1.8 1.8L8 12z",
  play: "M8 5v14l11.5-7z",
  pause: "M6.5 5h4v14h-4zM13.5 5h4v14h-4z",
  next: "M8.5 4.5L6.7 6.3l5.7 5.7-5.7 5.7 1.8 1.8L16 12z",
  last: "M16.5 5H19v14h-2.5zM5 5v14l10.5-7z",
  in: "M11 5h2v6h6v2h-6v6h-2v-6H5v-2h6z",
  out: "M5 11h14v2H5z",
};

function control(icon, label, action) {
  const picture = drawing("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" });
  picture.append(drawing("path", { d: ICONS[icon] }));
  return button(picture, action, { class: icon, title: label, "aria-label": label });
}

// `root` must be in the page, and sized. Options: the step to open at, the range to keep to, a crop
// to open with, `inline` (false when the player has the window to itself), and `onStep(step)`.
export function mountPlayer(root, film, { step, first = film.first, last = film.last, crop, inline = true, onStep } = {}) {
  const reel = new Reel(film);
  const svg = drawing("svg", { class: "board", role: "img", "aria-label": "The map and its counters" });
  const slider = element("input", { type: "range", min: first, max: last, "aria-label": "Step" });
  const [position, score, spoken] = [element("span", { class: "position" }), element("div", { class: "scoreboard" }),
    element("p", { class: "visually-hidden", role: "status" })];
  const card = element("div", { class: "step-card", tabindex: 0, role: "group", "aria-label": "This step" });
  const tabs = element("div", { class: "maps" });
  const play = control("play", "Play or pause", () => setPlaying(!timer));
  const go = (direction) => show(reel.neighbour(step, direction), true);
  const by = (action) => () => { setPlaying(false); action(); };
  const actions = { Home: by(() => show(first)), ArrowLeft: by(() => go(-1)), ArrowRight: by(() => go(1)), End: by(() => show(last)) };
  let timer = null;

  root.classList.add("player");
  root.replaceChildren(element("div", { class: "player-grid" },
    element("div", { class: "table" }, svg, tabs,
      element("div", { class: "zoom" },
        control("in", "Zoom in", () => board.viewport.zoom(1.4)), control("out", "Zoom out", () => board.viewport.zoom(1 / 1.4))),
      reel.note && element("span", { class: "legend" }, reel.note)),
    element("div", { class: "controls" },
      control("first", "First step", actions.Home), control("previous", "Previous step", actions.ArrowLeft), play,
      control("next", "Next step", actions.ArrowRight), control("last", "Last step", actions.End), slider, position),
    element("div", { class: "story" }, score, card, spoken)));
  const board = new Board(svg, reel, { inline });

  function show(wanted, slide = false) {
    step = Math.min(Math.max(wanted, first), last);
    board.goTo(step, slide);
    card.replaceChildren(stepCard(reel, step));
    card.scrollTop = 0;
    score.replaceChildren(...scoreboard(reel, step));
    if (root.dataset.step) spoken.textContent = announcement(reel, step);
    root.dataset.step = slider.value = step;
    position.textContent = `${step} / ${last}`;
    if (step === last) setPlaying(false);
    onStep?.(step);
  }

  function setPlaying(playing) {
    clearInterval(timer);
    if (playing && step === last) show(first);
    timer = playing && first < last ? setInterval(() => go(1), PACE) : null;
    play.querySelector("path").setAttribute("d", ICONS[timer ? "pause" : "play"]);
    play.setAttribute("aria-pressed", Boolean(timer));
  }

  if (reel.maps.length > 1) tabs.append(...reel.maps.map((name) => button(name, () => board.showMap(name))));
  board.addEventListener("map", () => {
    for (const tab of tabs.children) tab.setAttribute("aria-pressed", tab.textContent === board.map);
  });
  svg.addEventListener("pointerover", ({ target }) => {
    const sprite = board.sprites.get(target.closest("[data-unit]")?.dataset.unit);
    if (sprite) board.fanOut(sprite.station);
    else if (!target.closest(".fan-layer")) board.gather();
  });
  slider.addEventListener("input", by(() => show(Number(slider.value))));
  (inline ? root : document).addEventListener("keydown", (event) => {
    if (!actions[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    actions[event.key]();
  });
  followReferences(card, board, () => reel, (wanted) => by(() => show(wanted))());
  setPlaying(false);
  show(step ?? first);
  if (crop) board.viewport.crop = crop;
  return { show, board };
}
