// The present view as a figure: for an article, or as a picture to keep.

import { byId, element } from "../dom.js";
import { toast, tryRequest, userStorage } from "./requests.js";

/** @param {ReplayParts} parts */
export function setUpFigures({ playback, panels, overlays }) {
  const [form, caption, article] = [byId("figure-panel"), byId("caption"), byId("article")];

  function figure() {
    const { framePage, board, step, frame, view } = playback;
    return {
      at: frame.id,
      map: board.map,
      crop: board.viewport.crop.map(Math.round),
      overlays: overlays.shown,
      since: overlays.since === null ? null : framePage.frame(overlays.since).id,
      seen_by: view.seen_by ?? "",
      shapes: framePage.notes(step).flatMap(({ note }) => note.shapes ?? []),
    };
  }

  const suggest = () => {
    caption.value = [playback.frame.phase, playback.frame.title].filter(Boolean).join(": ");
  };

  /** @param {string} chosen */
  async function listArticles(chosen) {
    /** @type {ArticleLink[]} */
    const articles = (await tryRequest(form.dataset.articles)) ?? [];
    article.replaceChildren(
      new Option("A new article", ""),
      ...articles.map(({ slug, title }) => new Option(title, slug)),
    );
    article.value = articles.some(({ slug }) => slug === chosen) ? chosen : "";
  }

  const key = `article ${playback.game}`;
  panels.on("figure", ({ slug = userStorage.get(key, "") }) => {
    suggest();
    listArticles(slug);
  });
  playback.on("step", () => panels.current === "figure" && suggest());
  playback.on(
    "ready",
    () => playback.given.get("article") && panels.open("figure", { slug: playback.given.get("article") }),
  );

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const add = form.querySelector("button");
    add.disabled = true;
    /** @type {ArticleLink} */
    const answer = await tryRequest(playback.url("/figures"), {
      figure: figure(),
      caption: caption.value,
      article: article.value,
    });
    if (answer) {
      userStorage.set(key, answer.slug);
      await listArticles(answer.slug);
      toast("Added to ", element("a", { href: answer.url }, answer.title), ".");
    }
    add.disabled = false;
  });
  const scenario = form.querySelector("a[data-scenario]");
  if (scenario)
    playback.on("step", () => {
      scenario.href = scenario.dataset.scenario + playback.url("", { step: playback.step }).search;
    });
  for (const link of form.querySelectorAll("a[data-path]")) {
    const aim = () => {
      link.href = playback.url(link.dataset.path, {
        figure: JSON.stringify(figure()),
        without: JSON.stringify([...playback.framePage.hiddenAuthors]),
      }).href;
    };
    for (const type of ["click", "pointerdown", "focus"]) link.addEventListener(type, aim);
  }
}
