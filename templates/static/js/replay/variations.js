// "What if" by dragging counters or typing orders, and correcting a mistyped step.

import { button, byId, drawing, element, served } from "../dom.js";
import { lineName } from "./card.js";
import { hexNear } from "./inspector.js";
import { ask, own, report, toast } from "./server.js";

export function setUpVariations({ playback, notes, panels }) {
  const { board } = playback;
  const { viewport } = board;
  let held = null;
  let busy = false;

  async function send(path, sent, trouble) {
    if (busy) return false;
    busy = true;
    try {
      const answer = await ask(playback.url(path), { at: playback.frame.id, author: notes.author, ...sent });
      await playback.change({ branch: answer.branch }, answer.step, !sent.drag);
      trouble.textContent = "";
      if (answer.notes.length) toast(answer.notes.join(" "));
      return true;
    } catch (error) {
      trouble.textContent = error.message;
      const drop = async () => await send(path, { ...sent, drop: true }, trouble) && panels.close();
      if (error.answer?.can_drop) trouble.append(" ", button("Correct it, and leave those steps out", drop, { class: "link" }));
      return false;
    } finally {
      busy = false;
    }
  }

  const suppose = (sent) => send("/variations", { branch: playback.reel.branch, ...sent }, byId("what-if-trouble"));

  function take(unit, event) {
    if (panels.current !== "what-if" || !unit || event.button || viewport.pinching || busy) return;
    const ghost = served(drawing("g", { opacity: 0.8 }), playback.reel.looks[board.sprites.get(unit).look].svg);
    held = { unit, ghost, from: event };
    viewport.taken = true;
  }

  function release() {
    if (!held) return; // The pen may have the pointer.
    held.ghost.remove();
    held = null;
    viewport.taken = false;
  }

  board.svg.addEventListener("pointerdown", (event) => {
    release();
    take(event.target.closest("[data-unit]")?.dataset.unit, event);
  });
  byId("trays").addEventListener("pointerdown", (event) => take(event.target.closest("[data-waiting]")?.dataset.waiting, event));
  addEventListener("pointermove", (event) => {
    if (!held) return;
    const { x, y } = viewport.pointOf(event);
    board.layers.scratch.appendChild(held.ghost).setAttribute("transform", `translate(${x} ${y})`);
  });
  addEventListener("pointercancel", release);
  addEventListener("pointerup", async (event) => {
    if (!held) return;
    const { unit, ghost, from } = held;
    [held, viewport.taken] = [null, false];
    const point = viewport.pointOf(event);
    const moved = Math.hypot(event.clientX - from.clientX, event.clientY - from.clientY) > 10;
    const onTheMap = board.svg.contains(document.elementFromPoint(event.clientX, event.clientY));
    const to = playback.reel.typed ? hexNear(playback, point)?.hex : { map: board.map, x: Math.round(point.x), y: Math.round(point.y) };
    if (moved && onTheMap && to) await suppose({ drag: { unit, to } });
    else if (!moved && onTheMap) board.fanOut(board.sprites.get(unit).station);
    ghost.remove();
  });

  const orders = byId("orders");
  const draft = `orders ${playback.game}`;
  orders.value = own.get(draft, "");
  orders.addEventListener("input", () => own.set(draft, orders.value || null));
  byId("what-if-panel").addEventListener("submit", async (event) => {
    event.preventDefault();
    if (await suppose({ orders: orders.value })) own.set(draft, (orders.value = "") || null);
  });

  async function offerOrder() {
    const { id } = playback.frame;
    if (playback.reel.branch || !playback.step) return panels.close();
    byId("correction").value = byId("correct-trouble").textContent = "";
    byId("correct-about").textContent = `Step ${playback.step} should have read`;
    const answer = await ask(playback.url("/order", { at: id })).catch(report);
    if (answer && id === playback.frame.id) byId("correction").value = answer.order;
  }
  panels.on("correct", () => offerOrder().then(() => byId("correction").focus()));
  playback.on("step", () => panels.current === "correct" && !busy && offerOrder());
  byId("correct-panel").addEventListener("submit", async (event) => {
    event.preventDefault();
    if (await send("/corrections", { orders: byId("correction").value }, byId("correct-trouble"))) panels.close();
  });
  for (const field of [orders, byId("correction")]) {
    field.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && field.form.requestSubmit());
  }

  const leave = () => playback.change({ branch: playback.reel.line.parent }, Math.max(Math.min(playback.step, playback.reel.line.first - 1), 0));
  const describe = (change) => ask(playback.url(`/variations/${playback.reel.line.id}`), change);
  byId("leave-line").addEventListener("click", () => leave().catch(report));
  byId("hide-line").addEventListener("click", () => describe({ hidden: true }).then(leave)
    .then(() => toast("The variation is hidden. Its link still works, and the Notes page can bring it back."), report));
  byId("line-name").addEventListener("change", ({ target }) => describe({ name: target.value }).catch(report));
  const copyLink = byId("line-link").parentNode.appendChild(element("a", {}, "See it in the corrected game"));
  playback.on("reel", () => {
    const { branch, line } = playback.reel;
    Object.assign(copyLink, { href: byId("line-link").dataset.root + (line.copy ?? line.id), hidden: !line.copy });
    byId("side-line").hidden = !branch;
    byId("line-kind").textContent = lineName({ ...line, name: "readOnly" in byId("replay").dataset ? line.name : "" });
    byId("line-name").value = line.name;
    byId("line-link").href = line.kind === "variation" ? byId("line-link").dataset.root + line.id : playback.url("", { step: line.first });
    for (const id of ["line-name", "hide-line"]) byId(id).hidden = line.kind !== "variation";
    byId("leave-line").textContent = line.parent ? "Back one level" : "Back to the game";
  });
}
