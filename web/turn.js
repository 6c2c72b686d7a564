// What a move looks like. What it does to the stickers comes from the routes.

import { dot, faceTowards, facesOf } from "./geometry.js";

/** @import { Net } from "./api.js" */

const FACES = "URFDLB";

/** A cube's layers `from` up to `to`, counted from 0 at a face, turned clockwise by `quarters`.
 * @typedef {{face: number, from: number, to: number, quarters: number}} Layers
 */
/** The slab between two `depths` along an axis, turned clockwise as seen from there.
 * @typedef {{axis: number[], depths: number[], degrees: number}} Turn
 */

/** @type {Record<string, string>} */
const FOLLOWS = { M: "L", E: "D", S: "F", x: "R", y: "U", z: "F" };

/**
 * The layers that a move such as `R'`, `3Rw2`, `2R`, `M` or `x` turns on a cube of this size.
 * @param {string} move
 * @param {number} size
 * @returns {Layers | undefined}
 */
export function layersOf(move, size) {
  const match = /^(?:(\d+)-)?(\d+)?([URFDLBMESxyz])(w?)(\d*)('?)$/.exec(move);
  if (!match) return undefined;
  const [, first, last, letter, wide, amount, prime] = match;
  const face = FACES.indexOf(FOLLOWS[letter] ?? letter);
  const quarters = (Number(amount || 1) % 4) * (prime ? -1 : 1);
  if ("xyz".includes(letter)) return { face, from: 0, to: size, quarters };
  if ("MES".includes(letter)) return { face, from: Math.floor((size - 1) / 2), to: Math.floor(size / 2) + 1, quarters };
  const to = Number(last ?? (wide ? 2 : 1));
  return { face, from: wide ? Number(first ?? 1) - 1 : to - 1, to, quarters };
}

/** @param {Net} net @param {string} move @returns {Turn | undefined} */
export function turnOf(net, move) {
  const { size } = net;
  const layers = size ? layersOf(move, size) : undefined;
  if (size && layers) {
    const depths = [layers.to, layers.from].map((layer) => (layer === 0 ? 2 : layer === size ? -2 : 1 - (2 * layer) / size));
    return { axis: facesOf(net)[layers.face].normal, depths, degrees: 90 * layers.quarters };
  }
  const [, name, amount, prime] = /^(.*?)(\d*)('?)$/.exec(move) ?? [];
  const turn = net.turns.find((each) => each.name === name.replace("--", "++"));
  const sign = (prime ? -1 : 1) * (name.endsWith("--") ? -1 : 1);
  return turn && { ...turn, degrees: (sign * turn.degrees * Number(amount || 1)) % 360 };
}

/** The move that undoes one. @param {Net} net @param {string} move */
export function undoing(net, move) {
  if (net.puzzle === "clock") return move.replace(/[+-]$/, (sign) => (sign === "+" ? "-" : "+"));
  if (net.puzzle === "square1") return move.replace(/-?\d+/g, (amount) => String(0 - Number(amount)));
  if (/\+\+$|--$/.test(move)) return move.slice(0, -2) + (move.endsWith("++") ? "--" : "++");
  if (Math.abs(turnOf(net, move)?.degrees ?? 0) === 180) return move;
  return move.endsWith("'") ? move.slice(0, -1) : `${move}'`;
}

/** @param {number} degrees */
function wayInWords(degrees) {
  const least = Math.round(degrees - 360 * Math.round(degrees / 360));
  if (least % 180 === 0) return least ? "half a turn" : "no turn";
  return `${Math.abs(least) === 144 ? "two steps " : ""}${least > 0 ? "clockwise" : "anticlockwise"}`;
}

/** A turn for someone who does not know the notation. @param {Net} net @param {Turn} turn */
function inWords(net, { axis, depths: [low, high], degrees }) {
  const [way, face] = [wayInWords(degrees), faceTowards(net, axis)];
  const isFace = dot(facesOf(net)[face].normal, axis) > 0.99;
  const sides = [["bottom", "top", 1], ["back", "front", 2], ["left", "right", 0]].map(([less, more, at]) => (axis[Number(at)] < 0 ? less : more));
  const point = axis[1] > 0.9 ? "top" : axis[2] < -0.9 ? "back" : sides[2];
  const name = isFace ? net.colours[face].face : `${net.colours.length === 4 ? point : sides.join("-")} corner`;
  if (low <= -2 && high >= 2) return `whole ${net.size ? "cube" : "puzzle"}, ${way} seen from the ${name}`;
  if (high < 2) return `inner layer, ${way} seen from the ${name}`;
  if (!isFace) return `${net.colours.length > 4 ? "the half around the" : low > 0.6 ? "the tip of the" : "two layers at the"} ${name}, ${way}`;
  const layers = net.size ? Math.round(((1 - low) * net.size) / 2) : 1;
  if (!net.size && low < 0) return `all but the ${net.colours[faceTowards(net, axis.map((x) => -x))].face} face, ${way} seen from the ${name}`;
  return layers === 1 ? `${name} face, ${way}` : `${layers} ${name} layers, ${way}`;
}

/** @type {Record<string, string>} */
const PINS = { U: "top", D: "bottom", L: "left", R: "right" };

/** The same for a move of the Square-1 or the Clock, and nothing for any other. @param {string} move */
function ownMoveInWords(move) {
  const steps = (/** @type {string} */ amount) => `${Math.abs(Number(amount))} ${Number(amount) < 0 ? "anticlockwise" : "clockwise"}`;
  const layers = /^\((-?\d+),(-?\d+)\)$/.exec(move)?.slice(1);
  if (layers) return layers.flatMap((amount, at) => (Number(amount) ? `${at ? "bottom" : "top"} ${steps(amount)}` : [])).join(", ") + ", in twelfths";
  const [, pins, hours, sign] = /^(ALL|[UDLR]{1,2})(\d+)([+-])$/.exec(move) ?? [];
  if (pins) return `${pins === "ALL" ? "all" : [...pins].map((side) => PINS[side]).join(" ")} pin${pins.length === 2 ? "" : "s"} up, wheel ${steps(sign + hours)}`;
  return { "/": "right half, half a turn", y2: "turn it over, with 12 still on top" }[move] ?? "";
}

/** Any puzzle's move in words, or nothing if there are none for it. @param {Net} net @param {string} move */
export function moveInWords(net, move) {
  const turn = turnOf(net, move);
  return turn ? inWords(net, turn) : ownMoveInWords(move);
}
