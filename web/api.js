// The JSON routes.

import { call } from "./transport.js";

/**
 * @typedef {{description: string, facelets: string, typed: string, stickers?: number[]}} Repair
 * @typedef {{code: string, message: string, span?: [number, number], stickers?: number[], repairs?: Repair[]}} Fault
 * @typedef {{symbol: string, name: string, css: string, face: string}} Colour
 * @typedef {[number, number]} Point
 *
 * @typedef {object} Net A puzzle, as far as drawing it goes.
 * @property {string} puzzle
 * @property {number | null} size The stickers along an edge, if it is a cube. Its faces then come as `URFDLB`, row by row.
 * @property {Colour[]} colours
 * @property {Point[][]} stickers
 * @property {number[][][]} solid The same corners in space.
 * @property {(import("./turn.js").Turn & {name: string})[]} turns
 * @property {string} solved A colour's symbol for each sticker.
 * @property {{name: string, order: number, standard: boolean}[]} moves
 * @property {Named[]} methods
 * @property {Record<string, string>} [pictures] Only if it has no fixed stickers. A position is then any text, and has a picture.
 *
 * @typedef {{name: string, summary: string}} Named
 * @typedef {{puzzles: string[], methods: Named[], goals: Named[], patterns: string[], sets: string[]}} Info
 * @typedef {{moves: string[], frames: string[], as_typed?: string, start?: string}} Frames
 * @typedef {{puzzle: string, setup?: string, solves?: boolean}} Start Where moves start: after a setup, or at what they solve.
 * @typedef {{name: string, moves: string, explanation?: string}} Stage
 * @typedef {{solution: string, length: number, metric: string, optimal: boolean, lower_bound?: number, stages?: Stage[], goal?: string, colour?: string}} Solution
 * @typedef {{task?: string, done?: number, total?: number, solution?: string, length?: number, lower_bound?: number}} Progress
 * @typedef {{name: string, facelets: string, algs?: {moves: string, length: number}[]}} Case
 * @typedef {{photo: string, face?: {size: number, corners: Point[], colours: number[][], clear: boolean}}} Sight
 * @typedef {{moves: string, goal: string, length: number, total: number, subset?: string}} FmcLine
 *
 * @typedef {object} Routes
 * @property {Partial<{lines: FmcLine[], solutions: {steps: FmcLine[]}[], insertions: {skeleton: string, marker: string, moves: string, leaves: string, total: number}[],
 *   solution: string, length: number, solved: boolean, leaves: string, reached: string[], subset: string | null}>} fmc
 * @property {Sight} face
 * @property {{puzzle: string, facelets: string, uncertain: number[], colours?: Record<string, string>, doubts?: string[], ambiguous?: boolean}} scan
 * @property {Info} info
 * @property {Net} net
 * @property {Frames} frames
 * @property {{read_as: string, facelets?: string}} check
 * @property {{link: string}} link
 * @property {Solution} solve
 * @property {{scrambles: string[]}} scramble
 * @property {{alg?: string, order?: number | string, effect?: string[], length?: Record<string, number>}} alg
 * @property {{puzzle: string, cases: Case[]}} algset
 */

/** The SVG of each position that a route has drawn. @type {Map<string, string>} */
export const pictures = new Map();

/** A route's error. */
class Refusal extends Error {
  /** @param {Fault} fault */
  constructor(fault) {
    super(fault.message);
    this.fault = fault;
  }
}

/**
 * Asks a route. Options that are empty are left out.
 * @template {keyof Routes} R
 * @param {R} route
 * @param {Record<string, unknown>} options
 * @param {AbortSignal} [signal]
 * @param {(progress: Progress) => void} [onProgress]
 * @returns {Promise<Routes[R]>}
 */
export async function ask(route, options, signal, onProgress) {
  const answer = await call(route, JSON.stringify(options, (_, value) => (value === "" ? undefined : value)), signal, onProgress);
  if (answer.error) throw new Refusal(answer.error);
  for (const [position, image] of Object.entries(answer.pictures ?? {})) pictures.set(position, image);
  return answer;
}

/**
 * The answer, or nothing if it is refused.
 * @template T
 * @param {Promise<T>} answer
 */
export async function orNothing(answer) {
  try {
    return await answer;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** @type {Map<string, Net>} */
const nets = new Map();

/**
 * @param {string} puzzle
 * @param {AbortSignal} signal
 */
export async function netOf(puzzle, signal) {
  const net = nets.get(puzzle) ?? (await ask("net", { puzzle }, signal));
  nets.set(puzzle, net);
  return net;
}

/** Work of which only the newest matters: starting it again stops the last, and its search. */
export class Latest {
  #controller = new AbortController();

  /**
   * @param {(signal: AbortSignal) => Promise<void>} work
   * @param {(fault: Fault) => void} refused
   */
  async run(work, refused) {
    this.stop();
    const { signal } = this.#controller;
    try {
      await work(signal);
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof Refusal)) throw error;
      refused(error.fault);
    }
  }

  stop() {
    this.#controller.abort();
    this.#controller = new AbortController();
  }
}
