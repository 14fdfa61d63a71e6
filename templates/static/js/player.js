// A small replay that stands by itself: in an article, in a frame, or in a file. It makes no requests.

import { Board, followReferences } from "./board.js";
import { button, element, svgElement } from "./dom.js";
import { FramePage } from "./frame-page.js";
import { announcement, scoreboard, stepCard } from "./step-card.js";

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

/**
 * @param {keyof typeof ICONS} icon
 * @param {string} label
 * @param {() => unknown} action
 */
function control(icon, label, action) {
  const picture = svgElement("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" });
  picture.append(svgElement("path", { d: ICONS[icon] }));
  return button(picture, action, { class: icon, title: label, "aria-label": label });
}

/**
 * Builds a player in `root`, which must be in the page, and sized.
 * @param {HTMLElement} root
 * @param {FramePageData} pageData
 * @param {PlayerOptions} [options]
 */
export function mountPlayer(
  root,
  pageData,
  { step, first = pageData.first, last = pageData.last, crop, inline = true, onStep } = {},
) {
  const framePage = new FramePage(pageData);
  const svg = svgElement("svg", {
    class: "board",
    role: "img",
    "aria-label": "The map and its counters",
  });
  const slider = element("input", { type: "range", min: first, max: last, "aria-label": "Step" });
  const [position, score, spoken] = [
    element("span", { class: "position" }),
    element("div", { class: "scoreboard" }),
    element("p", { class: "visually-hidden", role: "status" }),
  ];
  const card = element("div", {
    class: "step-card",
    tabindex: 0,
    role: "group",
    "aria-label": "This step",
  });
  const tabs = element("div", { class: "maps" });
  const play = control("play", "Play or pause", () => setPlaying(!timer));
  /** @param {number} direction */
  const go = (direction) => show(framePage.neighbour(step, direction), true);
  /** @param {() => unknown} action */
  const by = (action) => () => {
    setPlaying(false);
    action();
  };
  /** @type {Record<string, () => void>} */
  const actions = {
    Home: by(() => show(first)),
    ArrowLeft: by(() => go(-1)),
    ArrowRight: by(() => go(1)),
    End: by(() => show(last)),
  };
  /** @type {number} */
  let timer = null;

  root.classList.add("player");
  root.replaceChildren(
    element(
      "div",
      { class: "player-grid" },
      element(
        "div",
        { class: "table" },
        svg,
        tabs,
        element(
          "div",
          { class: "zoom" },
          control("in", "Zoom in", () => board.viewport.zoom(1.4)),
          control("out", "Zoom out", () => board.viewport.zoom(1 / 1.4)),
        ),
        framePage.note && element("span", { class: "legend" }, framePage.note),
      ),
      element(
        "div",
        { class: "controls" },
        control("first", "First step", actions.Home),
        control("previous", "Previous step", actions.ArrowLeft),
        play,
        control("next", "Next step", actions.ArrowRight),
        control("last", "Last step", actions.End),
        slider,
        position,
      ),
      element("div", { class: "story" }, score, card, spoken),
    ),
  );
  const board = new Board(svg, framePage, { inline });

  /** @param {number} wanted @param {boolean} slide */
  function show(wanted, slide = false) {
    step = Math.min(Math.max(wanted, first), last);
    board.goTo(step, slide);
    card.replaceChildren(stepCard(framePage, step));
    card.scrollTop = 0;
    score.replaceChildren(...scoreboard(framePage, step));
    if (root.dataset.step) spoken.textContent = announcement(framePage, step);
    root.dataset.step = slider.value = String(step);
    position.textContent = `${step} / ${last}`;
    if (step === last) setPlaying(false);
    onStep?.(step);
  }

  /** @param {boolean} playing */
  function setPlaying(playing) {
    clearInterval(timer);
    if (playing && step === last) show(first);
    timer = playing && first < last ? setInterval(() => go(1), PACE) : null;
    play.querySelector("path").setAttribute("d", ICONS[timer ? "pause" : "play"]);
    play.setAttribute("aria-pressed", String(Boolean(timer)));
  }

  if (framePage.maps.length > 1) tabs.append(...framePage.maps.map((name) => button(name, () => board.showMap(name))));
  board.addEventListener("map", () => {
    for (const tab of tabs.children) tab.setAttribute("aria-pressed", String(tab.textContent === board.map));
  });
  svg.addEventListener("pointerover", ({ target }) => {
    const sprite = board.sprites.get(target.closest("[data-unit]")?.dataset.unit);
    if (sprite) board.fanOut(sprite.stack);
    else if (!target.closest(".fan-layer")) board.closeFan();
  });
  slider.addEventListener(
    "input",
    by(() => show(Number(slider.value))),
  );
  (inline ? root : document.documentElement).addEventListener("keydown", (event) => {
    if (!actions[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    actions[event.key]();
  });
  followReferences(
    card,
    board,
    () => framePage,
    (wanted) => by(() => show(wanted))(),
  );
  setPlaying(false);
  show(step ?? first);
  if (crop) board.viewport.crop = crop;
  return { show, board };
}
