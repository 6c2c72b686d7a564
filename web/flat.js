// A puzzle drawn flat.

import { set } from "./dom.js";
import { Sticker, centreOf, outline, towards } from "./sticker.js";

/** @import { Net, Point } from "./api.js" */

/** The width of every drawing, in its own units. */
const WIDTH = 600;

export class Flat {
  /** @type {Sticker[]} */
  stickers = [];
  /** @type {Point[]} */
  centres = [];

  /**
   * @param {SVGSVGElement} element
   * @param {Net} net
   * @param {Point[][]} [polygons] Another layout than the net's. An empty polygon leaves a sticker out.
   */
  constructor(element, net, polygons = spaced(net)) {
    if (!polygons.length) return;
    const [xs, ys] = [0, 1].map((axis) => polygons.flat().map((point) => point[axis]));
    const [left, top] = [Math.min(...xs), Math.min(...ys)];
    const scale = WIDTH / (Math.max(...xs) - left);
    set(element, { viewBox: `0 0 ${WIDTH} ${(Math.max(...ys) - top) * scale}` }).classList.add("net");
    element.replaceChildren();
    polygons.forEach((polygon, index) => {
      if (!polygon.length) return;
      /** @type {Point[]} */
      const points = polygon.map(([x, y]) => [(x - left) * scale, (y - top) * scale]);
      const sticker = new Sticker(net, index);
      const [x, y] = centreOf(points);
      set(sticker.path, { d: outline(points) });
      set(sticker.text, { x, y, "font-size": 0.85 * innerRadius(points) });
      this.stickers[index] = sticker;
      this.centres[index] = [x, y];
      element.append(sticker.element);
    });
  }

  /** @param {string} symbols @param {number[]} [faults] */
  show(symbols, faults = []) {
    this.stickers.forEach((sticker, index) => sticker.show(symbols[index], faults.includes(index)));
  }
}

/**
 * The distance from a polygon's centre to the middle of its nearest side.
 * @param {Point[]} points
 */
function innerRadius(points) {
  const [x, y] = centreOf(points);
  const middles = points.map((point, index) => centreOf([point, points[(index + 1) % points.length]]));
  return Math.min(...middles.map((middle) => Math.hypot(middle[0] - x, middle[1] - y)));
}

/**
 * The net's stickers, with each face drawn in a little so that the faces stand apart.
 * @param {Net} net
 */
function spaced({ stickers, solved, colours }) {
  const faceOf = (/** @type {string} */ symbol) => stickers.filter((_, index) => solved[index] === symbol).flat();
  const centres = new Map(colours.map(({ symbol }) => [symbol, centreOf(faceOf(symbol))]));
  return stickers.map((polygon, index) => polygon.map((point) => towards(point, centres.get(solved[index]) ?? point, 0.06)));
}
