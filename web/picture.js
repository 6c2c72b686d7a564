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

/** A 3x3x3's top edges and top corners, anticlockwise from the front: each one's top sticker, and a side one. */
const RINGS = [[[7, 19], [5, 10], [1, 46], [3, 37]], [[8, 20], [2, 11], [0, 47], [6, 38]]];

/**
 * Where the top pieces must go, with the top turned so that fewest do.
 * @param {string} facelets
 * @param {Point[]} centres
 */
function arrows(facelets, centres) {
  const trips = (/** @type {number} */ turns) =>
    RINGS.flatMap((ring) => ring.map(([top, side]) => [top, ring[("FRBL".indexOf(facelets[side]) + turns) % 4][0]])).filter(([from, to]) => from !== to);
  const [fewest] = [0, 1, 2, 3].map(trips).sort((a, b) => a.length - b.length);
  return fewest.map((trip) => {
    const [[fromX, fromY], [x, y]] = trip.map((index) => centres[index]);
    const [angle, length] = [(Math.atan2(y - fromY, x - fromX) * 180) / Math.PI, Math.hypot(x - fromX, y - fromY)];
    return svg("path", { class: "arrow", d: `M${24 - length} 0H-24m-36 -24l36 24l-36 24`, transform: `translate(${x} ${y}) rotate(${angle})` });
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
  const isPermutation = lastLayer && net.size === 3 && cases.every((facelets) => /^U{9}[^?]*$/.test(facelets));
  return (facelets) => {
    const element = svg("svg", { "aria-hidden": true });
    if (net.size && !lastLayer) {
      const solid = new Solid(element);
      solid.setNet(net);
      solid.show(facelets);
    } else {
      const flat = new Flat(element, net, lastLayer ? top : undefined);
      flat.show(facelets);
      if (isPermutation) element.append(...arrows(facelets, flat.centres));
    }
    return element;
  };
}
