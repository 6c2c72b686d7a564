// What a cube's move looks like. What it does to the stickers comes from the server.

export const FACES = "URFDLB";
export const FACE_NAMES = ["top", "right", "front", "bottom", "left", "back"];

/** The layers `from` up to `to`, counted from 0 at a face, turned clockwise by `quarters`.
 * @typedef {{face: number, from: number, to: number, quarters: number}} Turn
 */

/** @type {Record<string, string>} */
const FOLLOWS = { M: "L", E: "D", S: "F", x: "R", y: "U", z: "F" };

/**
 * The turn that a move such as `R'`, `3Rw2`, `2R`, `M` or `x` shows on a cube of this size.
 * @param {string} move
 * @param {number} size
 * @returns {Turn | undefined}
 */
export function turnOf(move, size) {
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

/**
 * A turn for someone who does not know the notation.
 * @param {Turn} turn
 * @param {number} size
 */
export function inWords({ face, from, to, quarters }, size) {
  const way = ["no turn", "clockwise", "half a turn", "anticlockwise"][(quarters + 4) % 4];
  const name = FACE_NAMES[face];
  if (to - from === size) return `whole cube, ${way} seen from the ${name}`;
  if (from > 0) return `inner layer, ${way} seen from the ${name}`;
  return to === 1 ? `${name} face, ${way}` : `${to} ${name} layers, ${way}`;
}
