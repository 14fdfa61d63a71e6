// Paints the counters on a canvas when a crowded map is seen from afar. As SVG, the browser would
// paint all of them again at every step; here only what has changed is.

import { element, svgElement } from "./dom.js";
import { spriteOf } from "./frame-page.js";

const FEWEST_COUNTERS = 600;
const MOST_SCALE = 0.6; // Pixels to a map unit. Any closer, and there are few enough counters in sight.
const SHEET_WIDTH = 4096;
const TALLEST_SHEET = 4096;

/** @param {string} address */
async function dataUrl(address) {
  const blob = await (await fetch(address.replaceAll("&amp;", "&"))).blob();
  return new Promise((done) => {
    const reader = new FileReader();
    reader.onload = () => done(reader.result);
    reader.readAsDataURL(blob);
  });
}

/**
 * Draws every look that stands on a map in one picture. Returns null if they do not fit.
 * @param {FramePage} framePage
 * @param {string} map
 */
async function drawLooks(framePage, map) {
  const density = MOST_SCALE * Math.min(devicePixelRatio, 2);
  /** @type {Map<number, number[]>} */
  const cells = new Map();
  let [x, y, row, markup] = [0, 0, 0, ""];
  for (const change of framePage.frames.flatMap((frame) => frame.changes ?? [])) {
    const sprite = spriteOf(change[2]);
    if (sprite?.map !== map || !sprite.layer || cells.has(sprite.look)) continue;
    const { svg, reach } = framePage.looks[sprite.look];
    const [width, height] = [reach[2] - reach[0], reach[3] - reach[1]].map((side) => side * density);
    if (x + width > SHEET_WIDTH) [x, y, row] = [0, y + row, 0];
    if (width > SHEET_WIDTH || y + height > TALLEST_SHEET) return null;
    cells.set(sprite.look, [x, y, width, height]);
    markup += `<g transform="translate(${x} ${y}) scale(${density}) translate(${-reach[0]} ${-reach[1]})">${svg}</g>`;
    [x, row] = [x + Math.ceil(width) + 2, Math.max(row, Math.ceil(height) + 2)];
  }
  // An SVG that is shown as a picture may load nothing, so each of its own is put into it, once.
  /** @type {Map<string, number>} */
  const linked = new Map();
  markup = markup.replace(/<image href="(?!data:)[^>]*>/g, (image) => {
    if (!linked.has(image)) linked.set(image, linked.size);
    return `<use href="#p${linked.get(image)}"/>`;
  });
  const pictures = [...linked].map(async ([image, number]) => {
    const [opening, address] = image.match(/<image href="([^"]*)"/);
    return image.replace(opening, `<image id="p${number}" href="${await dataUrl(address)}"`);
  });
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${SHEET_WIDTH}" height="${y + row}" font-family="sans-serif"><defs>${(await Promise.all(pictures)).join("")}</defs>${markup}</svg>`;
  const drawing = new Image();
  drawing.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  await drawing.decode().finally(() => URL.revokeObjectURL(drawing.src));
  const sheet = element("canvas", { width: SHEET_WIDTH, height: y + row });
  sheet.getContext("2d").drawImage(drawing, 0, 0);
  return { cells, picture: await createImageBitmap(sheet) };
}

export class CounterCanvas {
  #canvas = element("canvas");
  #holder = svgElement("foreignObject", { class: "counter-canvas" });
  /** @type {Map<string, Sprite>} */
  #sprites = new Map();
  /** @type {Sprite[]} */
  #changed = [];
  #area = [0, 0, 1, 1];
  #scale = 1;
  /** @type {string} */
  #map = null;
  /** @type {Awaited<ReturnType<typeof drawLooks>>} */
  #looks = null;
  #asked = false;
  /** @type {SVGElement} */
  #root;
  /** @type {FramePage} */
  #framePage;
  /** @type {(painting: boolean) => void} */
  #onSwitch;

  /**
   * @param {SVGElement} root
   * @param {FramePage} framePage
   * @param {(painting: boolean) => void} onSwitch Told whenever the canvas takes over, or hands back.
   */
  constructor(root, framePage, onSwitch) {
    [this.#root, this.#framePage, this.#onSwitch] = [root, framePage, onSwitch];
    this.#holder.append(this.#canvas);
  }

  /** @param {string} name @param {Sprite | null} sprite Null if it is not among the counters that are shown. */
  set(name, sprite) {
    if (this.#holder.isConnected) this.#changed.push(...[this.#sprites.get(name), sprite].filter(Boolean));
    this.#sprites.delete(name); // The last to come lies on top.
    if (sprite) this.#sprites.set(name, sprite);
  }

  /** @param {number[]} area @param {number} scale */
  setVisibleArea(area, scale) {
    if (String(area) === String(this.#area)) return;
    [this.#area, this.#scale] = [area, scale];
    this.paint(this.#map, true);
  }

  /** Brings the canvas up to date, if it is wanted. @param {string} map */
  paint(map, whole = false) {
    if (map !== this.#map) [this.#map, this.#looks, this.#asked] = [map, null, false];
    const wanted = this.#scale < MOST_SCALE && this.#sprites.size >= FEWEST_COUNTERS;
    if (wanted && !this.#asked) this.#load(map);
    const [was, painting] = [this.#holder.isConnected, wanted && Boolean(this.#looks)];
    if (painting !== was) {
      if (painting) this.#root.append(this.#holder);
      else this.#holder.remove();
      this.#onSwitch(painting);
    }
    const changed = this.#changed.splice(0);
    if (painting && (whole || !was || changed.length > FEWEST_COUNTERS / 10)) this.#paintAll();
    else if (painting) for (const sprite of changed) this.#paintWithin(this.#boxOf(sprite));
  }

  /** If the looks cannot be drawn, the counters just stay as SVG. @param {string} map */
  async #load(map) {
    this.#asked = true;
    const looks = await drawLooks(this.#framePage, map).catch(() => /** @type {null} */ (null));
    if (map !== this.#map) return;
    this.#looks = looks;
    this.paint(map);
  }

  /** Stops for good, even if its looks are still being drawn. */
  close() {
    this.#sprites.clear();
    this.#map = null;
  }

  #paintAll() {
    const [left, top, ...size] = this.#area;
    const [width, height] = size.map((side) => side * this.#scale);
    // One of its units is one pixel of the page, since Safari applies no SVG transform to a canvas.
    this.#holder.setAttribute("transform", `translate(${left} ${top}) scale(${1 / this.#scale})`);
    this.#holder.setAttribute("width", String(width));
    this.#holder.setAttribute("height", String(height));
    [this.#canvas.width, this.#canvas.height] = [width, height].map((side) => Math.round(side * devicePixelRatio));
    this.#paintWithin([0, 0, this.#canvas.width, this.#canvas.height]);
  }

  /** Returns a sprite's left, top, width and height on the canvas. @param {Sprite} sprite */
  #boxOf({ x, y, look }) {
    const [left, top, right, bottom] = this.#framePage.looks[look].reach;
    const scale = this.#scale * devicePixelRatio;
    return [x + left - this.#area[0], y + top - this.#area[1], right - left, bottom - top].map((side) => side * scale);
  }

  /** @param {number[]} box */
  #paintWithin([x, y, across, down]) {
    const [left, top, right, bottom] = [Math.floor(x), Math.floor(y), Math.ceil(x + across), Math.ceil(y + down)];
    const [scale, looks] = [this.#scale * devicePixelRatio, this.#framePage.looks];
    const [west, east] = [left, right].map((side) => this.#area[0] + side / scale);
    const [north, south] = [top, bottom].map((side) => this.#area[1] + side / scale);
    const here = [];
    for (const sprite of this.#sprites.values()) {
      const reach = looks[sprite.look].reach;
      const meets = sprite.x + reach[2] > west && sprite.x + reach[0] < east;
      if (meets && sprite.y + reach[3] > north && sprite.y + reach[1] < south) here.push(sprite);
    }
    const pen = this.#canvas.getContext("2d");
    pen.save();
    pen.beginPath();
    pen.rect(left, top, right - left, bottom - top);
    pen.clip();
    pen.clearRect(left, top, right - left, bottom - top);
    pen.imageSmoothingQuality = "medium";
    for (const sprite of here.sort((one, other) => one.layer - other.layer || one.order - other.order)) {
      const [[a, b, c, d], [e, f, g, h]] = [this.#looks.cells.get(sprite.look), this.#boxOf(sprite)];
      pen.drawImage(this.#looks.picture, a, b, c, d, e, f, g, h);
    }
    pen.restore();
  }
}
