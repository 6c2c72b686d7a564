// Small pictures of an alg set's cases.

import { svg } from "./dom.js";
import { Flat } from "./flat.js";
import { Solid } from "./solid.js";
import { BLANK } from "./sticker.js";

/** @import { Net, Point } from "./api.js" */

/** How deep the side stickers look from above, in stickers. */
const RIM = 0.45;

/**
 * A cube's top layer from above. The other stickers get no polygon.
 * @param {number} size
 * @returns {Point[][]}
 */
function fromAbove(size) {
  return Array.from({ length: 6 * size * size }, (_, index) => {
    const [face, row, column] = [Math.floor(index / size ** 2), Math.floor(index / size) % size, index % size];
    const back = size - 1 - column;
    const boxes = [[column, row, 1, 1], [size, back, RIM, 1], [column, size, 1, RIM], [], [-RIM, column, RIM, 1], [back, -RIM, 1, RIM]];
    if (face === 3 || (face > 0 && row > 0)) return [];
    const [x, y, width, height] = boxes[face];
    return [[x, y], [x + width, y], [x + width, y + height], [x, y + height]];
  });
}

/**
 * The way to draw these cases: from above if only their top layers differ from solved.
 * @param {Net} net
 * @param {string[]} cases
 * @returns {(facelets: string) => SVGSVGElement}
 */
export function picturing(net, cases) {
  const top = fromAbove(net.size ?? 0);
  const belowIsDone = (/** @type {string} */ facelets) =>
    top.every((polygon, index) => polygon.length || [BLANK, net.solved[index]].includes(facelets[index]));
  const lastLayer = net.size && cases.every(belowIsDone);
  return (facelets) => {
    const element = svg("svg", { "aria-hidden": true });
    if (net.size && !lastLayer) {
      const solid = new Solid(element);
      solid.setNet(net);
      solid.show(facelets);
    } else new Flat(element, net, lastLayer ? top : undefined).show(facelets);
    return element;
  };
}
