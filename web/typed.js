// Stickers as the user gave them. The server judges them; the page has to show even wrong ones.

import { BLANK } from "./sticker.js";

/** @import { Net } from "./api.js" */

/** Spellings of white, red, green, yellow, orange and blue. */
const COLOUR_ALPHABETS = ["WRGYOB", "⬜🟥🟩🟨🟧🟦", "⚪🔴🟢🟡🟠🔵"].map((alphabet) => [...alphabet]);

/** @param {string} text */
function marksOf(text) {
  return [...text.replace(/\s|\uFE0F/g, "")];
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
 * A message about the stickers in `text`, with each `symbol` that it quotes as its colour's name.
 * @param {Net} net
 * @param {string} text
 * @param {string} message
 */
export function inColours(net, text, message) {
  const [marks, typed] = [marksOf(text), typedStickers(net, text)];
  return message.replace(/`(.)`/gu, (quoted, mark) => net.colours.find(({ symbol }) => symbol === typed?.[marks.indexOf(mark)])?.name ?? quoted);
}

/**
 * `words` with the names of colours changed as `recolour` changes stickers.
 * @param {Net} net
 * @param {(symbols: string) => string} recolour
 * @param {string} words
 */
export function renamed({ colours }, recolour, words) {
  return words.replace(/\w+/g, (word) => {
    const named = colours.find(({ name }) => name === word.toLowerCase());
    const changed = named && colours.find(({ symbol }) => symbol === recolour(named.symbol));
    return changed && changed !== named ? changed.name : word;
  });
}
