// Guesses each hex's terrain from its colours: it is like the painted hex that looks most like it.

import { SIDE } from "./grid.js";

const LONGEST_SIDE = 2400;
// A spiral of points that stops short of the printed grid lines.
const SAMPLES = Array.from({ length: 90 }, (_, at) => {
  const radius = 0.72 * SIDE * Math.sqrt((at + 0.5) / 90);
  return [radius * Math.cos(at * 2.39996), radius * Math.sin(at * 2.39996)];
});

/** @param {string} url */
async function pixelsOf(url) {
  const image = Object.assign(new Image(), { src: url });
  await image.decode();
  const scale = Math.min(1, LONGEST_SIDE / Math.max(image.width, image.height));
  const [width, height] = [image.width, image.height].map((length) => Math.round(length * scale));
  const context = new OffscreenCanvas(width, height).getContext("2d");
  context.drawImage(image, 0, 0, width, height);
  return context.getImageData(0, 0, width, height);
}

/**
 * Returns each hex's middling colour, with its darker and lighter ones for the pattern that is printed on it.
 * @param {string} url
 * @param {Scan} scan
 * @param {Grid} grid
 * @param {DOMMatrix} matrix
 */
export async function hexColours(url, scan, grid, matrix) {
  const { data, width, height } = await pixelsOf(url);
  const colours = new Map();
  for (const label of grid.hexes) {
    const [x, y] = grid.centre(label);
    const seen = SAMPLES.map(([dx, dy]) => matrix.transformPoint({ x: x + dx, y: y + dy }))
      .map((point) => [Math.floor((point.x * width) / scan.width), Math.floor((point.y * height) / scan.height)])
      .filter(([across, down]) => across >= 0 && across < width && down >= 0 && down < height)
      .map(([across, down]) => 4 * (down * width + across));
    if (seen.length < SAMPLES.length / 2) continue;
    colours.set(
      label,
      [0, 1, 2].flatMap((channel) => {
        const levels = seen.map((at) => data[at + channel]).sort((a, b) => a - b);
        return [0.25, 0.5, 0.5, 0.75].map((share) => levels[Math.floor(share * levels.length)]);
      }),
    );
  }
  return colours;
}

/**
 * Guesses the other hexes' terrain. `known` has the terrain of the hexes that the owner has painted or confirmed.
 * @param {Map<string, number[]>} colours
 * @param {Map<string, string>} known
 */
export function suggestions(colours, known) {
  /** @type {[number[], string][]} */
  const examples = [...known]
    .filter(([label]) => colours.has(label))
    .map(([label, kind]) => [colours.get(label), kind]);
  if (new Set(examples.map(([, kind]) => kind)).size < 2) return null;
  const found = new Map();
  for (const [label, colour] of colours) {
    if (known.has(label)) continue;
    let least = Infinity;
    for (const [example, kind] of examples) {
      const distance = colour.reduce((sum, level, at) => sum + (level - example[at]) ** 2, 0);
      if (distance >= least) continue;
      least = distance;
      found.set(label, kind);
    }
  }
  return found;
}
