// A cube of any size drawn in 3D, as SVG.
//
// The cube spans -1 to 1, with x to the right, y up and z towards the viewer. During a turn it is
// at most three boxes stacked along one axis. Each is convex, so drawing their front faces, the
// farthest box first, hides exactly what should be hidden.

import { ARROWS, prefersStillness, set, svg } from "./dom.js";
import { Sticker, outline, stickerAt, written } from "./sticker.js";

/** @import { Net, Point } from "./api.js" */
/** @import { Turn } from "./turn.js" */
/** @typedef {number[]} Vector */
/** @typedef {{yaw: number, pitch: number}} View In degrees. */

/** For each face of `URFDLB`: out of it, along its rows, and down its columns. */
const FRAMES = [
  [[0, 1, 0], [1, 0, 0], [0, 0, 1]],
  [[1, 0, 0], [0, 0, -1], [0, -1, 0]],
  [[0, 0, 1], [1, 0, 0], [0, -1, 0]],
  [[0, -1, 0], [1, 0, 0], [0, 0, -1]],
  [[-1, 0, 0], [0, 0, 1], [0, -1, 0]],
  [[0, 0, -1], [-1, 0, 0], [0, -1, 0]],
];
const SQUARE = [[-1, -1], [1, -1], [1, 1], [-1, 1]];
const EYE_DISTANCE = 8;
const LIGHT = [-0.2, 0.6, 0.77];
/** A press that moves fewer pixels than this is a tap. */
const TAP = 6;

/** @type {View} */
export const HOME = { yaw: -32, pitch: 27 };
/** The views that look at each face of `URFDLB` as the net shows it. */
export const FACE_VIEWS = [[-8, 68], [-106, 18], [-16, 18], [-8, -68], [74, 18], [164, 18]].map(
  ([yaw, pitch]) => ({ yaw, pitch }),
);

/** @param {Vector} a @param {Vector} b */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @param {Vector[]} basis @param {number[]} weights */
const mix = (basis, weights) => [0, 1, 2].map((axis) => dot(basis.map((each) => each[axis]), weights));

/** `v` turned anticlockwise about `axis`. @param {Vector} v @param {Vector} axis @param {number} degrees */
function rotated(v, axis, degrees) {
  const [cos, sin] = [Math.cos, Math.sin].map((f) => f((degrees * Math.PI) / 180));
  const cross = [0, 1, 2].map((i) => axis[(i + 1) % 3] * v[(i + 2) % 3] - axis[(i + 2) % 3] * v[(i + 1) % 3]);
  return mix([v, cross, axis], [cos, sin, dot(axis, v) * (1 - cos)]);
}

/** @param {Vector} v @returns {Point} */
function projected([x, y, z]) {
  const scale = (100 * EYE_DISTANCE) / (EYE_DISTANCE - z);
  return [x * scale, -y * scale];
}

/**
 * Calls `frame` with an eased share of the way from 0 to 1, until the end or the signal.
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 * @param {(share: number) => void} frame
 */
export async function animate(milliseconds, signal, frame) {
  const start = performance.now();
  for (let time = 0; time < 1; ) {
    await new Promise(requestAnimationFrame);
    if (signal.aborted) return;
    time = Math.min(1, (performance.now() - start) / milliseconds);
    frame(time * time * (3 - 2 * time));
  }
}

export class Solid {
  #element;
  #size = 0;
  /** @type {Sticker[]} */
  #stickers = [];
  #view = HOME;
  /** @type {Turn | undefined} */
  #turn;
  #glide = new AbortController();

  /** @param {SVGSVGElement} element */
  constructor(element) {
    this.#element = set(element, { viewBox: "-190 -186 380 380" });
  }

  /** @param {Net} net */
  setNet(net) {
    this.#size = net.size ?? 0;
    this.#stickers = Array.from({ length: 6 * this.#size ** 2 }, (_, index) => new Sticker(net, index));
    this.#stickers.forEach(({ text }) => set(text, { "font-size": 36 }));
  }

  /** @param {string} symbols @param {number[]} [faults] */
  show(symbols, faults = []) {
    this.#stickers.forEach((sticker, index) => sticker.show(symbols[index], faults.includes(index)));
    this.twist(undefined);
  }

  /** @param {Turn | undefined} turn Its `quarters` may be a fraction. */
  twist(turn) {
    this.#turn = turn;
    this.#draw();
  }

  /** Swings round to a view, the short way. @param {View} view */
  async look({ yaw, pitch }) {
    this.#glide.abort();
    this.#glide = new AbortController();
    const from = this.#view;
    const swing = yaw - from.yaw - 360 * Math.round((yaw - from.yaw) / 360);
    if (!swing && pitch === from.pitch) return;
    await animate(prefersStillness() ? 1 : 380, this.#glide.signal, (share) => {
      this.#view = { yaw: from.yaw + swing * share, pitch: from.pitch + (pitch - from.pitch) * share };
      this.#draw();
    });
  }

  /**
   * Lets the user look round the cube, and tap its stickers.
   * @param {(sticker: number) => void} onTap
   */
  listen(onTap) {
    const element = this.#element;
    /** @type {{x: number, y: number, sticker?: number, dragged?: boolean} | undefined} */
    let press;
    element.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      press = { x: event.clientX, y: event.clientY, sticker: stickerAt(element, event.target) };
      element.setPointerCapture(event.pointerId);
    });
    element.addEventListener("pointermove", ({ clientX: x, clientY: y }) => {
      if (!press || (!press.dragged && Math.hypot(x - press.x, y - press.y) < TAP)) return;
      this.#nudge((x - press.x) / 2, (y - press.y) / 2);
      press = { x, y, dragged: true };
    });
    element.addEventListener("pointerup", () => {
      if (press?.sticker !== undefined) onTap(press.sticker);
    });
    element.addEventListener("lostpointercapture", () => (press = undefined));
    // A finger on the cube turns it; beside the cube it scrolls the page.
    element.addEventListener("touchstart", (event) => event.target !== element && event.preventDefault(), { passive: false });
    element.addEventListener("keydown", (event) => {
      const way = ARROWS[event.key];
      if (!way || !event.shiftKey) return;
      event.preventDefault();
      this.#nudge(15 * way[0], 15 * way[1]);
    });
  }

  /** @param {number} right @param {number} down */
  #nudge(right, down) {
    this.#glide.abort();
    this.#view = { yaw: this.#view.yaw + right, pitch: Math.max(-90, Math.min(90, this.#view.pitch + down)) };
    this.#draw();
  }

  #draw() {
    const { face, from, to, quarters } = this.#turn ?? { face: 0, from: 0, to: this.#size, quarters: 0 };
    const axis = FRAMES[face][0];
    const height = (/** @type {number} */ layer) => 1 - (2 * layer) / this.#size;
    const viewed = (/** @type {Vector} */ v) => rotated(rotated(v, [0, 1, 0], this.#view.yaw), [1, 0, 0], this.#view.pitch);
    const eye = viewed(axis)[2] * EYE_DISTANCE;
    const boxes = [[0, from, 0], [from, to, -90 * quarters], [to, this.#size, 0]]
      .filter(([first, end]) => first < end)
      .map(([first, end, angle]) => {
        const [low, high] = [height(end), height(first)];
        const basis = [[1, 0, 0], [0, 1, 0], [0, 0, 1]].map((v) => viewed(rotated(v, axis, angle)));
        return { distance: Math.max(low - eye, eye - high), parts: this.#box(axis, low, high, basis) };
      })
      .sort((a, b) => b.distance - a.distance);
    this.#element.replaceChildren(...boxes.flatMap((box) => box.parts));
  }

  /**
   * The visible parts of the slice of the cube from `low` to `high` along `axis`.
   * @param {Vector} axis @param {number} low @param {number} high
   * @param {Vector[]} basis Where x, y and z point for the viewer.
   */
  #box(axis, low, high, basis) {
    const size = this.#size;
    const squeezed = (/** @type {Vector} */ v) => {
      const along = dot(v, axis);
      return mix([v, axis, axis], [1, -along, Math.max(low, Math.min(high, along))]);
    };
    const bodies = [];
    const stickers = [];
    for (const [face, frame] of FRAMES.entries()) {
      const normal = mix(basis, frame[0]);
      if (normal[2] * EYE_DISTANCE <= dot(squeezed(frame[0]), frame[0])) continue;
      const at = (/** @type {number} */ u, /** @type {number} */ v) => projected(mix(basis, squeezed(mix(frame, [1, u, v]))));
      bodies.push(svg("path", { class: "body", d: `M${SQUARE.map(([u, v]) => written(at(u, v))).join("L")}Z` }));
      for (let cell = 0; cell < size * size; cell++) {
        const [u, v] = [cell % size, Math.floor(cell / size)].map((place) => (2 * place + 1) / size - 1);
        const along = dot(mix(frame, [1 - 1 / size, u, v]), axis);
        if (along < low || along > high) continue;
        const { element, path, text } = this.#stickers[face * size * size + cell];
        const corners = SQUARE.map(([du, dv]) => at(u + du / size, v + dv / size));
        const [across, down] = [1, 3].map((corner) => [0, 1].map((i) => (corners[corner][i] - corners[0][i]) / 100));
        set(path, { d: outline(corners), "fill-opacity": (0.86 + 0.17 * dot(normal, LIGHT)).toFixed(2) });
        set(text, { transform: `matrix(${[...across, ...down, ...at(u, v)].map((x) => x.toFixed(3)).join(" ")})` });
        stickers.push(element);
      }
    }
    return [...bodies, ...stickers];
  }
}
