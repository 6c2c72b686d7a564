// Stickers as the user gave them. The routes judge them; the page has to show even wrong ones.

import { centresOf } from "./geometry.js";
import { BLANK, letterOf } from "./sticker.js";
import { colourName } from "./words.js";

/** @import { Net } from "./api.js" */

/** Spellings of white, red, green, yellow, orange and blue. */
const EMOJI = ["⬜🟥🟩🟨🟧🟦", "⚪🔴🟢🟡🟠🔵"].map((alphabet) => [...alphabet]);

/** The stickers on each line of a 3x3x3's net: U above, L F R B in a row, and D below. */
const NET_ROWS = [3, 3, 3, 12, 12, 12, 3, 3, 3];
/** The line and column at which each face of `URFDLB` starts in that net. */
const NET_FACES = [[0, 0], [3, 6], [3, 3], [6, 0], [3, 0], [3, 9]];

/** The symbols of a list of stickers or of a 3x3x3's net, face by face. Other layouts have none. @param {string} text */
function marksOf(text) {
  const rows = text.split("\n").map((line) => [...line.replace(/[\s,;|"[\]]|\uFE0F/g, "")]).filter((row) => row.length);
  if (String(rows.map((row) => row.length)) === String(NET_ROWS)) {
    return NET_FACES.flatMap(([line, column]) => rows.slice(line, line + 3).flatMap((row) => row.slice(column, column + 3)));
  }
  return rows.every((row) => row.length === rows[0].length) ? rows.flat() : [];
}

/**
 * The colour of each sticker, if `text` is laid out as a list of them.
 * @param {Net} net
 * @param {string} text
 */
export function typedStickers(net, text) {
  const marks = marksOf(text);
  if (net.pictures || marks.length !== net.solved.length) return undefined;
  const symbols = net.colours.map(({ symbol }) => symbol);
  const upper = marks.map((mark) => mark.toUpperCase());
  const alphabets = [symbols, net.colours.map((colour) => letterOf(net, colour)), ...(symbols.length === 6 ? EMOJI : [])];
  const readings = [...alphabets.map((alphabet) => ({ marks: upper, alphabet })), { marks, alphabet: centresOf(net).map((at) => marks[at]) }];
  const reading = readings.find((each) => each.marks.every((mark) => mark === BLANK || each.alphabet.includes(mark)));
  return reading?.marks.map((mark) => (mark === BLANK ? BLANK : symbols[reading.alphabet.indexOf(mark)])).join("");
}

/**
 * Stickers as text, a face to a word: in the colours' initials, on the puzzles that are read alike in those.
 * @param {Net} net @param {string} stickers
 */
export function spelled(net, stickers) {
  const symbols = (net.size ?? 0) > 2 ? stickers.replace(/\w/g, (symbol) => colourName(net, symbol)?.[0] ?? symbol) : stickers;
  const perFace = symbols.length / net.colours.length;
  return net.colours.map((_, face) => symbols.slice(face * perFace, (face + 1) * perFace)).join(" ");
}

/**
 * The routes call more than six colours A, B, C and so on, and the page's text shows the letters that are on the stickers.
 * @param {Net} net @param {string} text
 * @param {"routes" | "user"} reader Text that is no list of stickers in the other's letters stays as it is.
 */
export function respelled(net, text, reader) {
  const alphabets = [net.colours.map(({ symbol }) => symbol), net.colours.map((colour) => letterOf(net, colour))];
  const [from, to] = reader === "user" ? alphabets : alphabets.toReversed();
  const marks = marksOf(text.toUpperCase());
  const applies = net.colours.length > 6 && marks.length === net.solved.length && marks.every((mark) => mark === BLANK || from.includes(mark));
  return applies ? text.replace(/[a-z]/gi, (mark) => to[from.indexOf(mark.toUpperCase())]) : text;
}

/**
 * A message about the stickers in `text`, with colours by name where it has symbols.
 * @param {Net} net
 * @param {string} text
 * @param {string} message
 */
export function inColours(net, text, message) {
  const [marks, typed] = [marksOf(text), typedStickers(net, text)];
  const colourOf = (/** @type {string} */ mark) => (mark === BLANK ? "blank" : colourName(net, typed?.[marks.indexOf(mark)] ?? ""));
  return message.replace(/`(\S{1,3})`/gu, (quoted, /** @type {string} */ symbols) => {
    const names = [...symbols].map(colourOf);
    return typed && names.every(Boolean) ? names.join("-") : quoted;
  });
}
