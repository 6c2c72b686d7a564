/** Each function takes the options of the JSON route of its name, and gives that route's object. */

export type PuzzleName = "2x2x2" | "3x3x3" | "4x4x4" | "5x5x5" | "6x6x6" | "7x7x7" | "pyraminx" | "skewb" | "megaminx" | "fto" | "square1" | "clock";
export type Metric = "htm" | "qtm" | "stm" | "axial" | "twist";
export type Form = "moves" | "twizzle" | "facelets" | "reid" | "flubrd" | "digicube" | "cubex" | "array";
export type Notation = "moves" | "twizzle" | "flubrd" | "digicube" | "cubex";
/** Such as `100ms` or `2s`. */
export type Duration = string;

/** All that is known so far of a call at work. */
export interface Progress {
  task?: string;
  done?: number;
  total?: number;
  solution?: string;
  length?: number;
  lower_bound?: number;
}

export interface CallOptions {
  puzzle?: PuzzleName | (string & {});
  /** Stops the work. The promise is then rejected with the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface ReadOptions extends CallOptions {
  from?: Form;
  face_order?: string;
  centres?: string;
  inverse?: boolean;
  niss?: boolean;
}

export interface MoveOptions {
  /** Such as `R,U,F2`. */
  moves?: string;
  metric?: Metric;
  /** For `solve` and `group`: the moves without their inverses. */
  directed?: boolean;
}

export interface SolveOptions extends ReadOptions, MoveOptions {
  goal?: string | string[];
  each?: boolean;
  free?: string;
  wildcards?: number;
  costs?: string;
  robot?: string;
  max_length?: number;
  time?: Duration;
  at_least_one?: boolean;
  ready?: boolean;
  optimal?: boolean;
  as?: "moves" | "twizzle";
  method?: string;
  colour?: string;
  explain?: boolean;
  no_cancel?: boolean;
  shard?: string;
}

export interface Solution {
  input: string;
  solution: string;
  length: number;
  metric: Metric;
  optimal: boolean;
  lower_bound?: number;
  /** The named goal that was met, narrowed, and the colour of its face. */
  goal?: string;
  colour?: string;
  /** With `each`: the best for each colour, axis or slot, shortest first. */
  each?: Solution[];
  cost?: number;
  actions?: string[];
  stages?: { name: string; moves: string; explanation?: string }[];
}

export interface Solutions {
  input: string;
  solutions: string[];
  complete: boolean;
  [field: string]: unknown;
}

export interface Repair {
  description: string;
  facelets: string;
  typed: string;
  stickers: number[];
}

/** Bad input, or a question with no answer. */
export class TurnwiseError extends Error {
  private constructor();
  /** The cause, for programs to branch on, such as `flipped-edge`. */
  code: string;
  repairs: Repair[];
  stickers?: number[];
  /** The bytes of the input, as UTF-8, that are at fault. */
  span?: [number, number];
  lower_bound?: number;
}

export interface Scan {
  puzzle: PuzzleName;
  facelets: string;
  /** The cube is sure only if this is empty. */
  uncertain: number[];
  doubts?: string[];
  alternatives?: string[];
  colours?: Record<string, string>;
  hold?: string;
  photos?: Record<string, { photo: number; turns: number }>;
}

/** Such as an `ImageData`. There are three or four bytes to a pixel. */
export interface Pixels {
  width: number;
  height: number;
  data: Uint8Array | Uint8ClampedArray;
}

type ShowForm = "net" | "facelets" | "reid" | "digicube" | "cubex" | "cycles" | "svg" | "twizzle" | "link" | "array";
type Fields = Record<string, any>;

/** Sets the memory for tables, such as `512M`, and their folder in Node.js. With `tables: false` none is stored. */
export function configure(settings: { memory?: string; tables?: string | false }): void;

export function solve(position: string, options: SolveOptions & { all: true; n?: number }): Promise<Solutions>;
export function solve(position: string, options?: SolveOptions): Promise<Solution>;
export function check(
  position: string,
  options?: ReadOptions,
): Promise<{
  input: string;
  read_as: Form;
  facelets: string | null;
  partial?: true;
  solved?: true;
  /** Of a reconstruction, each line after the scramble. */
  lines?: { line: number; moves: string; comment: string; htm: number; stm: number }[];
}>;
export function show<As extends ShowForm = "net">(position: string, options?: ReadOptions & { as?: As }): Promise<Record<As | "input", string>>;
export function scramble(
  options?: CallOptions & { n?: number; seed?: number; moves?: string; set?: string; case?: string | string[]; event?: string; as?: "moves" | "twizzle" | "html" },
): Promise<{ scramble: string; scrambles: string[]; html?: string }>;
/** Six pictures, or a sensor's `[r, g, b]` for each sticker. */
export function scan(input: Pixels[] | number[][], options?: CallOptions & { face_order?: string }): Promise<Scan>;
export function alg(
  verb: "expand" | "invert" | "simplify" | "mirror" | "rotate" | "order" | "length" | "effect" | "equal",
  alg: string | string[],
  options?: CallOptions & { from?: Notation; as?: Notation; plane?: string; by?: string; metric?: Metric },
): Promise<Fields>;
export function algset(
  set: string,
  options?: CallOptions & MoveOptions & { case?: string | string[]; list?: boolean; free?: string; algs?: number; rank?: "length" | "ease"; extra?: number; max_length?: number },
): Promise<{ puzzle: string; complete: boolean; cases: { name: string; facelets: string; algs?: { moves: string; length: number }[] }[] }>;
export function fmc(
  verb: "steps" | "insert" | "check" | "solve",
  scramble: string,
  options?: CallOptions & { to?: string; after?: string; switch?: "never" | "before" | "during"; max_length?: number; skeleton?: string; attempt?: string; n?: number; time?: Duration },
): Promise<Fields>;
export function group(
  verb: "order" | "contains" | "distances" | "positions" | "find-algs" | "export",
  options?: CallOptions & MoveOptions & { distinct?: boolean; distance?: number | "max"; goal?: string; position?: string; max_length?: number; max_pieces?: number; n?: number; time?: Duration; as?: string },
): Promise<Fields>;
export function batch(
  text: string,
  options?: ReadOptions & { column?: string },
): Promise<{ positions: { line: number; input?: string; error?: Fields }[]; notes: string[] }>;
export function frames(
  alg: string,
  options?: ReadOptions & { position?: string; stickers?: string; notation?: Notation },
): Promise<{ moves: string[]; frames: string[] }>;
export function link(alg: string, options?: CallOptions & { setup?: string; solves?: boolean }): Promise<{ link: string }>;
export function net(puzzle?: PuzzleName): Promise<Fields>;
export function info(): Promise<Fields>;

export {};
