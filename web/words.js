// The library's words, and how to hold a puzzle, for someone who knows no notation and no command line.

import { centresOf, dot, faceTowards, facesOf } from "./geometry.js";

/** @import { Net } from "./api.js" */

/** @type {[RegExp, string][]} */
const PLAINER = [
  [/^--goal: /, "the goal: "],
  [/ \(give --face-order [^)]*\)/g, ""],
  [/\buse --puzzle (\S+)/g, "choose $1 at the top of the page"],
  [/; if they are moves and not stickers.*/, ""],
  [/(flipped|clockwise|swapped): moves [^;]*/g, "$1"],
  [/--(moves|memory|goal|time)\b/g, "$1"],
  [/\bcenters\d+\b/g, "centre"],
  [/\bcenters\b/g, "centres"],
  [/\b(wing|edge)s\d+\b/g, "$1"],
];

/** @type {Record<string, string | undefined>} */
export const METRICS = { htm: "face turns", qtm: "quarter turns", stm: "slice turns", axial: "axial turns", twist: "twists" };

/** @param {string} message */
export function plain(message) {
  return PLAINER.reduce((text, [jargon, words]) => text.replace(jargon, words), message);
}

/** Tasks are named after their tables, which mean nothing here. @param {string | undefined} task */
export function taskInWords(task = "searching") {
  return /^building |\w-\w+-\w/.test(task) ? "getting ready (only the first time)" : task;
}

/** @param {Net} net @param {string} symbol */
export function colourName(net, symbol) {
  return net.colours.find((colour) => colour.symbol === symbol)?.name;
}

/** A face by its centre's colour or, failing that, by its place. @param {Net} net @param {string} symbols @param {number} face */
function faceInWords(net, symbols, face) {
  const colour = colourName(net, symbols[centresOf(net)[face]]);
  return colour ? `${colour} centre` : `${net.colours[face].face} face`;
}

/** How to hold a puzzle that shows these stickers. @param {Net} net @param {string} symbols */
export function holdInWords(net, symbols) {
  if (net.pictures) return net.puzzle === "clock" ? "Hold it with 12 on top, and the left picture towards you." : "Hold it with the short part of the middle at the front left.";
  const [top, front] = [[0, 1, 0], [0, 0.3, 1]].map((way) => faceInWords(net, symbols, faceTowards(net, way)));
  if (top.endsWith("centre")) return `Hold the ${top} on top and the ${front} towards you.`;
  return `Hold it ${net.colours.length === 4 ? "point up, " : ""}as in the picture.`;
}

/** How to hold a puzzle before copying it. @param {Net} net */
export function firstHoldInWords(net) {
  if (centresOf(net).length) return holdInWords(net, net.solved);
  const stand = net.colours.length === 4 ? "Stand it point up with any face towards you" : "Choose any face as the top and any as the front";
  return `${stand}, and keep to that.`;
}

/** @type {[string, number, number][]} */
const SIDES = [["on top", 0, -1], ["below it", 0, 1], ["to its left", -1, 0], ["to its right", 1, 0]];

/** How to hold a puzzle so that a face looks as it does in the net. @param {Net} net @param {string} symbols @param {number} face */
export function viewInWords(net, symbols, face) {
  const faces = facesOf(net);
  const { normal, right, down } = faces[face];
  const nearest = Math.max(...faces.map((other, at) => (at === face ? -1 : dot(other.normal, normal))));
  const choices = SIDES.flatMap(([side, x, y]) =>
    faces.flatMap((other, at) => {
      const reach = x * dot(other.normal, right) + y * dot(other.normal, down);
      return Math.abs(dot(other.normal, normal) - nearest) < 0.01 ? { side, at, reach: Math.round(100 * reach) } : [];
    }),
  );
  const [{ side, at }] = choices.toSorted((a, b) => b.reach - a.reach);
  const own = faceInWords(net, symbols, face);
  return `${own.endsWith("centre") ? `hold the ${own}` : "turn it"} towards you, with the ${faceInWords(net, symbols, at)} ${side}`;
}
