// Goals are chosen in colours, and the routes take them in faces.

import { ask } from "./api.js";
import { centresOf, facesOf } from "./geometry.js";
import { BLANK } from "./sticker.js";
import { colourName } from "./words.js";

/** @import { Net } from "./api.js" */

/** The named goals that are built on a cross, and all those that have a colour. */
export const ON_A_CROSS = ["cross", "xcross", "xxcross", "pair", "layer", "f2l", "oll"];
export const COLOURED = [...ON_A_CROSS, "eoline", "eocross", "first-block"];

/** Rotations that pass through every hold of a cube. */
const TOUR = "(y y y y x)4 z y y y y z2 y y y";
/** The bottom cross of a 3x3x3: each of its stickers, and the centre that it must match. */
const CROSS = [[28, 31], [30, 31], [32, 31], [34, 31], [25, 22], [16, 13], [43, 40], [52, 49]];

/** A cube's stickers in every hold. @param {Net} net @param {string} stickers @param {AbortSignal} signal */
async function holdsOf({ puzzle }, stickers, signal) {
  return (await ask("frames", { puzzle, stickers, alg: TOUR }, signal)).frames;
}

/** A painted goal, held so that its centres are where the position has them. @param {Net} net @param {string} goal @param {string} position @param {AbortSignal} signal */
export async function heldLike(net, goal, position, signal) {
  if (net.size !== 3) return goal;
  // In another colour scheme not all can agree. The faces with most paint on them then count most.
  const paint = (/** @type {string} */ held, /** @type {number} */ face) => facesOf(net)[face].stickers.filter((at) => held[at] !== BLANK).length;
  const agreement = (/** @type {string} */ held) => centresOf(net).reduce((sum, at, face) => sum + (held[at] === position[at] ? paint(held, face) : 0), 0);
  const [held] = (await holdsOf(net, goal, signal)).toSorted((a, b) => agreement(b) - agreement(a));
  const centres = centresOf(net);
  return [...held].map((symbol, at) => (centres.includes(at) ? position[at] : symbol)).join("");
}

/** A named goal, narrowed to one colour. @param {Net} net @param {string} goal @param {string} symbol @param {string} position */
export function onColour(net, goal, symbol, position) {
  const face = centresOf(net).findIndex((at) => position[at] === symbol);
  return COLOURED.includes(goal) && face >= 0 ? `${goal}:${"urfdlb"[(face + (goal === "oll" ? 3 : 0)) % 6]}` : goal;
}

/** The colours of a 3x3x3's finished crosses. @param {Net} net @param {string} stickers @param {AbortSignal} signal */
export async function crossColours(net, stickers, signal) {
  const done = (await holdsOf(net, stickers, signal)).filter((held) => CROSS.every(([at, centre]) => held[at] === held[centre]));
  return [...new Set(done.map((held) => colourName(net, held[31])))];
}

/** Whether no face has two colours. @param {Net} net @param {string} stickers */
export function looksSolved(net, stickers) {
  if (net.pictures) return stickers === net.solved;
  return facesOf(net).every((face) => new Set([BLANK, ...face.stickers.map((at) => stickers[at])]).size <= 2);
}
