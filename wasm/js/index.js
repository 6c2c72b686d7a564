// The package `turnwise`. `index.d.ts` describes it.

import { spawn } from "#platform";

import { Engine } from "./engine.js";
import { packed } from "./pixels.js";

/** @typedef {{signal?: AbortSignal, onProgress?: (progress: any) => void, [option: string]: unknown}} Options */

export class TurnwiseError extends Error {
  name = "TurnwiseError";

  /** @param {{message: string}} fault */
  constructor(fault) {
    super(fault.message);
    Object.assign(this, fault);
  }
}

let engine = new Engine(spawn);

/** @param {import("./engine.js").Settings} settings */
export function configure(settings) {
  engine.close();
  engine = new Engine(spawn, settings);
}

/** @param {string} route @param {Options} options */
async function call(route, { signal, onProgress, ...options }) {
  const answer = await engine.call(route, JSON.stringify(options), signal, onProgress);
  if (answer.error) throw new TurnwiseError(answer.error);
  return answer;
}

/** A route whose first argument is the option `key`. @param {string} route @param {string} key */
function taking(route, key) {
  return (/** @type {unknown} */ value, /** @type {Options} */ options = {}) => call(route, { ...options, [key]: value });
}

export const solve = taking("solve", "position");
export const check = taking("check", "position");
export const show = taking("show", "position");
export const batch = taking("batch", "text");
export const algset = taking("algset", "set");
export const group = taking("group", "verb");
export const frames = taking("frames", "alg");
export const link = taking("link", "alg");
export const net = (puzzle = "3x3x3") => call("net", { puzzle });
export const info = () => call("info", {});
export const scramble = (/** @type {Options} */ options = {}) => call("scramble", options);

/** @param {string} verb @param {string} position @param {Options} options */
export function fmc(verb, position, options = {}) {
  return call("fmc", { ...options, verb, scramble: position });
}

/** @param {string} verb @param {string | string[]} moves @param {Options} options */
export function alg(verb, moves, options = {}) {
  return call("alg", { ...options, verb, [Array.isArray(moves) ? "algs" : "alg"]: moves });
}

/** @param {import("./pixels.js").Pixels[] | number[][]} input @param {Options} options */
export async function scan(input, options = {}) {
  if (Array.isArray(input[0])) return call("scan", { ...options, rgb: input });
  const pictures = /** @type {import("./pixels.js").Pixels[]} */ (input);
  const faces = await Promise.all(pictures.map((picture) => call("face", { ...packed(picture), signal: options.signal })));
  return call("scan", { ...options, photos: faces.map(({ photo }) => photo) });
}
