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

/** @type {Record<string, string | undefined>} */
const TITLES = { fto: "FTO", square1: "Square-1", cfop: "CFOP", fmc: "FMC" };

/** A puzzle's or a method's name, as people write it. @param {string} name */
export function titleOf(name) {
  return TITLES[name] ?? name.replace(/^./, (initial) => initial.toUpperCase());
}

/**
 * For the puzzles that are typed and not painted: what their pictures show, and how to type one.
 * @type {Record<string, {picture: string, typing: string} | undefined>}
 */
export const TYPED = {
  square1: {
    picture: "Left: the top, from above. Right: the bottom, from below. Under them: the front of the middle layer.",
    typing:
      "To copy a real one, list the top’s pieces and then the bottom’s, each clockwise from the cut at the front, and end with - for a square middle or / for a flipped one. " +
      "Solved is A1B2C3D45E6F7G8H-, with yellow on top and red in front: letters are corners and digits are edges.",
  },
  clock: {
    picture: "Left: the side towards you. Right: the other side, turned over with 12 still on top.",
    typing: "To copy a real one, type its eighteen hours with spaces between: the front row by row, and then the back, turned over with 12 still on top.",
  },
};

/** @type {Record<string, string>} */
const PLACES = { U: "top", D: "bottom", F: "front", B: "back", L: "left", R: "right" };

/** @param {string} message */
export function plain(message) {
  const placed = message.replace(/(?<=\b(?:piece|one) at )[UDFBLR]{2,3}\b/g, (faces) => `the ${[...faces].map((face) => PLACES[face]).join(" ")}`);
  return PLAINER.reduce((text, [jargon, words]) => text.replace(jargon, words), placed);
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
  return `Hold it ${{ 4: "point up, ", 8: "with a corner towards you, " }[net.colours.length] ?? ""}as in the picture.`;
}

/** How to hold a puzzle before copying it. @param {Net} net */
export function firstHoldInWords(net) {
  if (centresOf(net).length) return holdInWords(net, net.solved);
  if (net.colours.length === 8) return "Point any corner at you, with the top face above it and the front face below, and keep to that.";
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
