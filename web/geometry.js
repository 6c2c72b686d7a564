// A puzzle in space, with x to the right, y up and z towards the viewer.

/** @import { Net, Point } from "./api.js" */
/** @typedef {number[]} Vector */
/** @typedef {{normal: Vector, right: Vector, down: Vector, stickers: number[]}} Face `right` and `down` are as in the net. */

/** @param {Vector} a @param {Vector} b */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @param {Vector[]} vectors @param {number[]} weights */
export const mix = (vectors, weights) => [0, 1, 2].map((axis) => vectors.reduce((sum, each, at) => sum + each[axis] * weights[at], 0));

/** @param {Vector[]} points */
export const middleOf = (points) => mix(points, points.map(() => 1 / points.length));

/** @param {Vector} v */
const unit = (v) => mix([v], [1 / Math.hypot(...v)]);

/** `v` turned anticlockwise about `axis`. @param {Vector} v @param {Vector} axis @param {number} degrees */
export function rotated(v, axis, degrees) {
  const [cos, sin] = [Math.cos, Math.sin].map((f) => f((degrees * Math.PI) / 180));
  const cross = [0, 1, 2].map((i) => axis[(i + 1) % 3] * v[(i + 2) % 3] - axis[(i + 2) % 3] * v[(i + 1) % 3]);
  return mix([v, cross, axis], [cos, sin, dot(axis, v) * (1 - cos)]);
}

/** @type {WeakMap<Net, Face[]>} */
const known = new WeakMap();

/** In the order of the net's colours. @param {Net} net */
export function facesOf(net) {
  const each = net.solved.length / net.colours.length;
  const faces = known.get(net) ?? net.colours.map((_, face) => {
    const stickers = Array.from({ length: each }, (__, cell) => face * each + cell);
    // Three corners of one sticker, in the net and in space, tell how the face lies.
    const [[x, y], ...others] = net.stickers[stickers[0]];
    const [[ax, ay], [bx, by]] = others.map((point) => [point[0] - x, point[1] - y]);
    const corners = net.solid[stickers[0]].slice(0, 3);
    const along = (/** @type {number} */ a, /** @type {number} */ b) => unit(mix(corners, [-a - b, a, b].map((w) => w / (ax * by - ay * bx))));
    return { normal: unit(middleOf(stickers.flatMap((index) => net.solid[index]))), right: along(by, -ay), down: along(-bx, ax), stickers };
  });
  known.set(net, faces);
  return faces;
}

/** The sticker of each face that never moves, if the puzzle has such. @param {Net} net */
export function centresOf(net) {
  if (!((net.size ?? 0) % 2 || net.puzzle === "megaminx")) return [];
  const isCentre = (/** @type {Face} */ face, /** @type {number} */ index) => dot(unit(middleOf(net.solid[index])), face.normal) > 0.999;
  return facesOf(net).flatMap((face) => face.stickers.filter((index) => isCentre(face, index)));
}

/** The face that points most nearly this way. @param {Net} net @param {Vector} way */
export function faceTowards(net, way) {
  const reaches = facesOf(net).map(({ normal }) => dot(normal, way));
  return reaches.indexOf(Math.max(...reaches));
}

/** The smallest convex polygon around some points. @param {Point[]} points */
export function hullOf(points) {
  const sorted = points.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
  const side = (/** @type {Point[]} */ all) => {
    /** @type {Point[]} */
    const chain = [];
    for (const [x, y] of all) {
      while (chain.length > 1) {
        const [a, b] = chain.slice(-2);
        if ((b[0] - a[0]) * (y - a[1]) > (b[1] - a[1]) * (x - a[0])) break;
        chain.pop();
      }
      chain.push([x, y]);
    }
    return chain.slice(0, -1);
  };
  return [...side(sorted), ...side(sorted.toReversed())];
}
