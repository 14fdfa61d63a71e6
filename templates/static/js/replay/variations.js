// "What if" by dragging counters or typing orders, and correcting a mistyped step.

import { button, byId, element, setMarkup, submitOnCtrlEnter, svgElement } from "../dom.js";
import { lineName } from "./card.js";
import { nearestHex } from "./inspector.js";
import { request, showError, toast, tryRequest, userStorage } from "./requests.js";

/** @param {ReplayParts} parts */
export function setUpVariations({ playback, notes, panels }) {
  const { board } = playback;
  const { viewport } = board;
  /** @type {{ unit: string, dragImage: SVGElement, from: PointerEvent }} */
  let held = null;
  let busy = false;

  /**
   * @param {string} path
   * @param {{ orders?: string, drag?: object, drop?: boolean, branch?: string }} sent
   * @param {HTMLElement} errorBox
   */
  async function send(path, sent, errorBox) {
    if (busy) return false;
    busy = true;
    try {
      /** @type {LineAnswer} */
      const answer = await request(playback.url(path), {
        at: playback.frame.id,
        author: notes.author,
        ...sent,
      });
      await playback.change({ branch: answer.branch }, answer.step, !sent.drag);
      errorBox.textContent = "";
      if (answer.notes.length) toast(answer.notes.join(" "));
      return true;
    } catch (error) {
      errorBox.textContent = error.message;
      const drop = async () => (await send(path, { ...sent, drop: true }, errorBox)) && panels.close();
      if (error.answer?.can_drop)
        errorBox.append(" ", button("Correct it, and leave those steps out", drop, { class: "link" }));
      return false;
    } finally {
      busy = false;
    }
  }

  /** @param {{ orders?: string, drag?: object, drop?: boolean, branch?: string }} sent */
  const addVariation = (sent) =>
    send("/variations", { branch: playback.framePage.branch, ...sent }, byId("what-if-trouble"));

  /** @param {string} unit @param {PointerEvent} event */
  function take(unit, event) {
    if (panels.current !== "what-if" || !unit || event.button || viewport.pinching || busy) return;
    const dragImage = setMarkup(
      svgElement("g", { opacity: 0.8 }),
      playback.framePage.looks[board.sprites.get(unit).look].svg,
    );
    held = { unit, dragImage, from: event };
    viewport.captured = true;
  }

  function release() {
    if (!held) return; // The pen may have the pointer.
    held.dragImage.remove();
    held = null;
    viewport.captured = false;
  }

  board.svg.addEventListener("pointerdown", (event) => {
    release();
    take(event.target.closest("[data-unit]")?.dataset.unit, event);
  });
  byId("trays").addEventListener("pointerdown", (event) =>
    take(event.target.closest("[data-waiting]")?.dataset.waiting, event),
  );
  addEventListener("pointermove", (event) => {
    if (!held) return;
    const { x, y } = viewport.pointOf(event);
    board.layers.scratch.appendChild(held.dragImage).setAttribute("transform", `translate(${x} ${y})`);
  });
  addEventListener("pointercancel", release);
  addEventListener("pointerup", async (event) => {
    if (!held) return;
    const { unit, dragImage, from } = held;
    [held, viewport.captured] = [null, false];
    const point = viewport.pointOf(event);
    const moved = Math.hypot(event.clientX - from.clientX, event.clientY - from.clientY) > 10;
    const onTheMap = board.svg.contains(document.elementFromPoint(event.clientX, event.clientY));
    const to = playback.framePage.typed
      ? nearestHex(playback, point)?.hex
      : { map: board.map, x: Math.round(point.x), y: Math.round(point.y) };
    if (moved && onTheMap && to) await addVariation({ drag: { unit, to } });
    else if (!moved && onTheMap) board.fanOut(board.sprites.get(unit).stack);
    dragImage.remove();
  });

  const orders = byId("orders");
  const draft = `orders ${playback.game}`;
  orders.value = userStorage.get(draft, "");
  orders.addEventListener("input", () => userStorage.set(draft, orders.value || null));
  byId("what-if-panel").addEventListener("submit", async (event) => {
    event.preventDefault();
    if (!(await addVariation({ orders: orders.value }))) return;
    orders.value = "";
    userStorage.set(draft, null);
  });

  async function offerOrder() {
    const { id } = playback.frame;
    if (playback.framePage.branch || !playback.step) return panels.close();
    byId("correction").value = byId("correct-trouble").textContent = "";
    byId("correct-about").textContent = `Step ${playback.step} should have read`;
    /** @type {{ order: string }} */
    const answer = await tryRequest(playback.url("/order", { at: id }));
    if (answer && id === playback.frame.id) byId("correction").value = answer.order;
  }
  panels.on("correct", () => offerOrder().then(() => byId("correction").focus()));
  playback.on("step", () => panels.current === "correct" && !busy && offerOrder());
  byId("correct-panel").addEventListener("submit", async (event) => {
    event.preventDefault();
    if (await send("/corrections", { orders: byId("correction").value }, byId("correct-trouble"))) panels.close();
  });
  for (const field of [orders, byId("correction")]) submitOnCtrlEnter(field);

  const leave = () =>
    playback.change(
      { branch: playback.framePage.line.parent },
      Math.max(Math.min(playback.step, playback.framePage.line.first - 1), 0),
    );
  /** @param {Partial<LineInfo>} change */
  const describe = (change) => request(playback.url(`/variations/${playback.framePage.line.id}`), change);
  byId("leave-line").addEventListener("click", () => leave().catch(showError));
  byId("hide-line").addEventListener("click", () =>
    describe({ hidden: true })
      .then(leave)
      .then(
        () => toast("The variation is hidden. Its link still works, and the Notes page can bring it back."),
        showError,
      ),
  );
  byId("line-name").addEventListener("change", ({ target }) => describe({ name: target.value }).catch(showError));
  const copyLink = byId("line-link").parentNode.appendChild(element("a", {}, "See it in the corrected game"));
  playback.on("load", () => {
    const { branch, line } = playback.framePage;
    Object.assign(copyLink, {
      href: byId("line-link").dataset.root + (line.copy ?? line.id),
      hidden: !line.copy,
    });
    byId("side-line").hidden = !branch;
    byId("line-kind").textContent = lineName({
      ...line,
      name: "readOnly" in byId("replay").dataset ? line.name : "",
    });
    byId("line-name").value = line.name;
    byId("line-link").href =
      line.kind === "variation"
        ? byId("line-link").dataset.root + line.id
        : playback.url("", { step: line.first }).href;
    for (const id of ["line-name", "hide-line"]) byId(id).hidden = line.kind !== "variation";
    byId("leave-line").textContent = line.parent ? "Back one level" : "Back to the game";
  });
}
