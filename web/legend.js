// Cubers' notation and terms, put into plain words.

import { capitalised, counted, html } from "./dom.js";
import { moveInWords } from "./turn.js";
import { plain } from "./words.js";

/** @import { Net } from "./api.js" */

/** @type {[string, RegExp, string][]} */
const TERMS = [
  ["Edge", /\bedge/i, "a piece with two colours"],
  ["Corner", /\bcorner/i, "a piece with three colours"],
  ["Layer", /\blayer/i, "the pieces that turn together. The first is at the bottom, and the last on top"],
  ["Slot", /\bslot/i, "the place where a piece belongs, between the centres of its colours"],
  ["Alg", /\balgs?\b/i, "a row of moves to learn by heart"],
  ["Trigger", /\btrigger/i, "a very short alg"],
  ["Insert", /\binsert/i, "to bring a piece into its slot"],
  ["Line", /\bline alg/i, "two opposite top edges show the top colour"],
  ["Hook", /\bhook alg/i, "two neighbouring top edges show the top colour"],
  ["Sune", /\bSune\b/, "the name of an alg that sends three top edges round"],
  ["Niklas", /\bNiklas\b/, "the name of an alg that sends three top corners round"],
  ["Orient", /\borient/i, "to turn pieces the right way up, wherever they are"],
  ["Permute", /\bpermut/i, "to move pieces to their places"],
  ["F2L", /\bF2L\b/i, "the first two layers, made of pairs of a corner and an edge"],
  ["OLL", /\bOLL\b/i, "making the top face one colour"],
  ["PLL", /\bPLL\b/i, "moving the top layer's pieces to their places"],
  ["AUF", /\bAUF\b/i, "a turn of the top layer to line it up"],
  ["Parity", /\bparity\b/i, "a state of a big cube that no 3x3x3 can be in"],
];

/**
 * What each of these moves is, and each term in `text`, as entries of a description list.
 * @param {Net} net @param {string[]} moves @param {string} text
 */
export function legendOf(net, moves, text) {
  const explained = [...new Set(moves)].sort().map((move) => [move, moveInWords(net, move)]);
  const terms = TERMS.filter(([, pattern]) => pattern.test(text)).map(([term, , meaning]) => [term, meaning]);
  return [...explained, ...terms].flatMap(([name, meaning]) => (meaning ? [html("dt", {}, name), html("dd", {}, meaning)] : []));
}

/** @type {Record<string, string>} */
const SIDES = { U: "top", D: "bottom", F: "front", B: "back", L: "left", R: "right" };

/**
 * A place such as `UFR`, `U-BR`, `FR#8` or `WEDGES 6`: by its sides on a cube, and otherwise by the colours that belong there.
 * @param {Net} net @param {string} place
 */
function placeInWords(net, place) {
  if (net.pictures) return place.replace(/^\D+(\d+).*/, "no. $1");
  const [, name, number] = /^([^#+]*)(?:#(\d+))?/.exec(place) ?? [];
  const faces = net.colours.length > 6 ? name.split("-") : [...name];
  const sides = faces.map((face) => [...face].map((letter) => (letter === "D" && face.length > 1 ? "lower" : SIDES[letter])).join(" "));
  const colours = sides.map((side) => net.colours.find(({ face }) => face === side)?.name);
  const inOrder = Object.values(SIDES).filter((side) => sides.includes(side));
  return `${net.colours.length === 6 ? inOrder.join(" ") : colours.join("-")}${number ? ` (no. ${number})` : ""}`;
}

/** @param {string} twist Such as `flipped` or `twisted by 1/3`. */
function twistInWords(twist) {
  const [, steps, ways] = /(\d+)\/(\d+)/.exec(twist) ?? [];
  return ways === "12" ? `moved on ${counted(Number(steps), "hour")}` : `${twist}${ways ? " of a turn" : ""}`;
}

/** @type {Record<string, string | undefined>} */
const PIECES = { wing: "edge piece", wedges: "wedge", dials: "dial", middle: "middle layer" };

/** A line of an alg's effect, such as `edge 3-cycle: UF -> UR -> UL`, as a sentence. @param {Net} net @param {string} line */
export function effectInWords(net, line) {
  const match = /^(\S+) (.+?): (.+?)(?:, coming back (.+))?$/.exec(line);
  if (!match) return capitalised(line);
  const [, orbit, change, stops, twist] = match;
  const kind = plain(orbit).replace(/\d+$/, "");
  const piece = PIECES[kind] ?? kind.replace(/s$/, "");
  const places = stops.split(/ <?-> /).map((place) => placeInWords(net, place));
  const one = !net.pictures ? `the ${places[0]} ${piece}` : kind === "middle" ? `the ${piece}` : `${piece} ${places[0]}`;
  if (places.length === 1) return capitalised(`${one} is ${twistInWords(change)}.`);
  const what = places.length === 2 ? `change places: ${places.join(" and ")}` : `go round: ${places.join(" → ")}`;
  return `${counted(places.length, piece)} ${what}.${twist ? ` Once round, each is ${twistInWords(twist)}.` : ""}`;
}
