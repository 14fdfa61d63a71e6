// The Publish tab: its links and its code follow the picture that is chosen.

import { byId, element } from "./dom.js";
import { follow, IN_THE_BACKGROUND } from "./job-progress.js";
import { Picker } from "./picker.js";
import { requestJson } from "./requests.js";

const FRAMES = 12;
const form = byId("picture");
const picker = new Picker(form.querySelector(".picker"));
const [from, status, code] = [byId("gif-from"), byId("gif-status"), byId("embed")];
/** @type {Block} */
const block = JSON.parse(form.dataset.block);
/** @param {Record<string, string>} [more] */
const query = (more) => new URLSearchParams({ figure: JSON.stringify(picker.made.block.figure), ...more });
// An animation's earlier steps have drawings too. It leaves out the authors that were hidden in the replay.
const drawings = () =>
  form.elements.drawings.checked
    ? { without: new URLSearchParams(location.search).get("without") ?? "[]" }
    : { drawings: "no" };

picker.addEventListener("made", () => {
  for (const kind of /** @type {const} */ (["png", "svg"]))
    byId(kind).href = `${form.dataset.diagram.replace(/png$/, kind)}?${query()}`;
  Object.assign(from, {
    min: Math.max(picker.step - Number(form.dataset.mostFrames) + 1, 0),
    max: picker.step,
  });
  if (!from.dataset.typed) from.value = String(Math.max(picker.step - FRAMES, 0));
  const address = `${code.dataset.address}?at=${picker.made.block.figure.at}`;
  byId("embedded").href = address;
  code.value = element("iframe", {
    src: address,
    width: "100%",
    height: 560,
    style: "border: 0",
    title: picker.game.name,
  }).outerHTML;
});
from.addEventListener("input", () => {
  from.dataset.typed = "true";
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (!picker.made) return;
  byId("gif").disabled = true;
  status.textContent = `Drawing steps ${from.value} to ${picker.step}…`;
  try {
    /** @type {Job} */
    const { url } = await requestJson(
      `${form.dataset.gif}?${query({ from: from.value, ...drawings() })}`,
      undefined,
      "GET",
      IN_THE_BACKGROUND,
    );
    const job = await follow(url, ({ doing }) => {
      status.textContent = `${doing}…`;
    });
    if (!job.file) throw new Error(job.message);
    element("a", { href: job.file, download: "" }).click();
    status.textContent = "";
  } catch (error) {
    status.textContent = error.message;
  }
  byId("gif").disabled = false;
});

byId("copy").addEventListener("click", async ({ target }) => {
  code.select();
  target.textContent = await navigator.clipboard.writeText(code.value).then(
    () => "Copied",
    () => "Press Ctrl+C",
  );
});

picker.open(block, !new URLSearchParams(location.search).has("figure"));
