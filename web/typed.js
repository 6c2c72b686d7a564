// Stickers as the user gave them. The server judges them; the page has to show even wrong ones.

import { BLANK } from "./sticker.js";

/** @import { Net } from "./api.js" */

/** Spellings of white, red, green, yellow, orange and blue. */
const COLOUR_ALPHABETS = ["WRGYOB", "⬜🟥🟩🟨🟧🟦", "⚪🔴🟢🟡🟠🔵"].map((alphabet) => [...alphabet]);

/** The stickers on each line of a 3x3x3's net: U above, L F R B in a row, and D below. */
const NET_ROWS = [3, 3, 3, 12, 12, 12, 3, 3, 3];
/** The line and column at which each face of `URFDLB` starts in that net. */
const NET_FACES = [[0, 0], [3, 6], [3, 3], [6, 0], [3, 0], [3, 9]];

/** The symbols of a list of stickers or of a net, face by face. @param {string} text */
function marksOf(text) {
  const rows = text.split("\n").map((line) => [...line.replace(/\s|\uFE0F/g, "")]).filter((row) => row.length);
  if (String(rows.map((row) => row.length)) !== String(NET_ROWS)) return rows.flat();
  return NET_FACES.flatMap(([line, column]) => rows.slice(line, line + 3).flatMap((row) => row.slice(column, column + 3)));
}

/** The centre of each face of a 3x3x3. @param {ArrayLike<string>} stickers */
function centresOf(stickers) {
  return [4, 13, 22, 31, 40, 49].map((index) => stickers[index]);
}

/**
 * The colour of each sticker, if `text` is laid out as a list of them.
 * @param {Net} net
 * @param {string} text
 */
export function typedStickers(net, text) {
  const marks = marksOf(text);
  if (marks.length !== net.solved.length) return undefined;
  const symbols = net.colours.map(({ symbol }) => symbol);
  const readings = [{ marks, alphabet: symbols }];
  if (net.size === 3) {
    const upper = marks.map((mark) => mark.toUpperCase());
    readings.push(...[symbols, ...COLOUR_ALPHABETS].map((alphabet) => ({ marks: upper, alphabet })));
    readings.push({ marks, alphabet: centresOf(marks) });
  }
  const reading = readings.find((each) => each.marks.every((mark) => mark === BLANK || each.alphabet.includes(mark)));
  return reading?.marks.map((mark) => (mark === BLANK ? BLANK : symbols[reading.alphabet.indexOf(mark)])).join("");
}

/** Stickers as text, a face to a word. @param {Net} net @param {string} symbols */
export function spelled(net, symbols) {
  const perFace = symbols.length / net.colours.length;
  return net.colours.map((_, face) => symbols.slice(face * perFace, (face + 1) * perFace)).join(" ");
}

/**
 * The server names a 3x3x3's colours after its centres. This gives them back the user's own.
 * @param {Net} net
 * @param {string} theirs The server's stickers for a cube…
 * @param {string | undefined} ours …and the user's for the same.
 * @returns {(symbols: string) => string}
 */
export function recolouring(net, theirs, ours) {
  const [from, to] = [theirs, ours ?? ""].map(centresOf);
  if (net.size !== 3 || new Set(to).size < 6 || to.includes(BLANK)) return (symbols) => symbols;
  return (symbols) => [...symbols].map((symbol) => to[from.indexOf(symbol)] ?? symbol).join("");
}

/**
 * A message about the stickers in `text`, with colours by name where it has symbols.
 * @param {Net} net
 * @param {string} text
 * @param {string} message
 */
export function inPlainWords(net, text, message) {
  const [marks, typed] = [marksOf(text), typedStickers(net, text)];
  const colourOf = (/** @type {string} */ mark) => {
    const place = marks.includes(mark) ? marks.indexOf(mark) : marks.indexOf(mark.toLowerCase());
    return net.colours.find(({ symbol }) => symbol === typed?.[place])?.name;
  };
  const coloured = message.replace(/`(\S{1,3})`/gu, (quoted, /** @type {string} */ symbols) => {
    const names = [...symbols].map(colourOf);
    return names.every(Boolean) ? names.join("-") : quoted;
  });
  return coloured.replace(/ \(give --face-order [^)]*\)/g, "");
}
