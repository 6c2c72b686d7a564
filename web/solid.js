// A puzzle drawn in 3D, as SVG.
//
// During a turn it is at most three slabs stacked along one axis. Each is convex, so drawing their
// front faces, the farthest slab first, hides exactly what should be hidden.

import { ARROWS, prefersStillness, set, svg } from "./dom.js";
import { dot, facesOf, hullOf, middleOf, mix, rotated } from "./geometry.js";
import { Sticker, outline, stickerAt, written } from "./sticker.js";

/** @import { Net, Point } from "./api.js" */
/** @import { Face, Vector } from "./geometry.js" */
/** @import { Turn } from "./turn.js" */
/** @typedef {{yaw: number, pitch: number, roll: number}} View In degrees. */
/** @typedef {{sticker: Sticker, corners: Vector[], middle: Vector, face: Face, width: number}} Tile */

const AXES = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
const EYE_DISTANCE = 8;
const LIGHT = [-0.2, 0.6, 0.77];
/** A press that moves fewer pixels than this is a tap. */
const TAP = 6;

/** @param {View} view @param {Vector} v */
function viewed({ yaw, pitch, roll }, v) {
  return rotated(rotated(rotated(v, AXES[1], yaw), AXES[0], pitch), AXES[2], roll);
}

/** The view of a face as the net shows it, or else the usual one. @param {Net} net @param {number} [face] @returns {View} */
export function viewOf(net, face) {
  const count = net.colours.length;
  // An octahedron is held with a corner towards you.
  if (face === undefined && count === 8) return { yaw: -8, pitch: 40, roll: 0 };
  if (face === undefined) return count === 6 ? { yaw: -32, pitch: 27, roll: 0 } : { yaw: count === 4 ? -38 : -14, pitch: count === 4 ? 6 : 12, roll: 0 };
  const { normal: [x, y, z], right } = facesOf(net)[face];
  const degrees = (/** @type {number} */ up, /** @type {number} */ along) => (Math.atan2(up, along) * 180) / Math.PI;
  const isLevel = Math.abs(y) > 0.99;
  const view = { yaw: isLevel ? 0 : -degrees(x, z), pitch: degrees(y, Math.hypot(x, z)), roll: 0 };
  const [across, up] = viewed(view, right);
  // Square on, a cube would show no other face.
  return count === 6 ? { yaw: view.yaw - (isLevel ? 8 : 16), pitch: isLevel ? 68 * y : 18, roll: 0 } : { ...view, roll: -degrees(up, across) };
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
  /** @type {Tile[]} */
  #tiles = [];
  /** @type {View} */
  #view = { yaw: -32, pitch: 27, roll: 0 };
  /** @type {Turn | undefined} */
  #turn;
  #glide = new AbortController();

  /** @param {SVGSVGElement} element */
  constructor(element) {
    this.#element = set(element, { viewBox: "-190 -186 380 380" });
  }

  /** @param {Net} net */
  setNet(net) {
    this.#tiles = facesOf(net).flatMap((face) =>
      face.stickers.map((index) => {
        const [sticker, corners] = [new Sticker(net, index), net.solid[index]];
        const middle = middleOf(corners);
        const reaches = corners.map((corner, at) => Math.hypot(...mix([corner, corners[(at + 1) % corners.length], middle], [1, 1, -2])));
        set(sticker.text, { "font-size": 36 });
        return { sticker, corners, middle, face, width: Math.min(...reaches) };
      }),
    );
  }

  /** @param {string} symbols @param {number[]} [faults] */
  show(symbols, faults = []) {
    this.#tiles.forEach(({ sticker }, index) => sticker.show(symbols[index], faults.includes(index)));
    this.twist(undefined);
  }

  /** @param {Turn | undefined} turn */
  twist(turn) {
    this.#turn = turn;
    this.#draw();
  }

  /** Swings round to a view, the short way. @param {View} view */
  async look({ yaw, pitch, roll }) {
    this.#glide.abort();
    this.#glide = new AbortController();
    const from = this.#view;
    const [swing, lean] = [yaw - from.yaw, roll - from.roll].map((angle) => angle - 360 * Math.round(angle / 360));
    if (!swing && !lean && pitch === from.pitch) return;
    await animate(prefersStillness() ? 1 : 380, this.#glide.signal, (share) => {
      this.#view = { yaw: from.yaw + swing * share, pitch: from.pitch + (pitch - from.pitch) * share, roll: from.roll + lean * share };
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
    const { yaw, pitch, roll } = this.#view;
    const [across, up] = rotated([right, -down, 0], AXES[2], -roll);
    this.#view = { yaw: yaw + across, pitch: Math.max(-90, Math.min(90, pitch - up)), roll };
    this.#draw();
  }

  #draw() {
    const { axis, depths: [low, high], degrees } = this.#turn ?? { axis: AXES[1], depths: [-2, 2], degrees: 0 };
    const eye = viewed(this.#view, axis)[2] * EYE_DISTANCE;
    const slabs = [[-2, low, 0], [low, high, -degrees], [high, 2, 0]].map(([from, to, angle]) => ({
      distance: Math.max(from - eye, eye - to),
      tiles: this.#tiles.filter(({ middle }) => from <= dot(middle, axis) && dot(middle, axis) < to),
      basis: AXES.map((v) => viewed(this.#view, rotated(v, axis, angle))),
    }));
    const drawn = slabs.filter(({ tiles }) => tiles.length).sort((a, b) => b.distance - a.distance);
    this.#element.replaceChildren(...drawn.flatMap(({ tiles, basis }) => slab(tiles, basis)));
  }
}

/** The body of a slab, and the stickers on its front. @param {Tile[]} tiles @param {Vector[]} basis Where x, y and z point for the viewer. */
function slab(tiles, basis) {
  const at = (/** @type {Vector} */ v) => projected(mix(basis, v));
  const outlines = tiles.map(({ corners }) => corners.map(at));
  const stickers = tiles.flatMap(({ sticker: { element, path, text }, middle, face, width }, index) => {
    const normal = mix(basis, face.normal);
    if (normal[2] * EYE_DISTANCE <= dot(middle, face.normal)) return [];
    const centre = at(middle);
    const axes = [face.right, face.down].flatMap((way) => at(mix([middle, way], [1, width / 100])).map((x, i) => x - centre[i]));
    set(path, { d: outline(outlines[index]), "fill-opacity": (0.86 + 0.17 * dot(normal, LIGHT)).toFixed(2) });
    set(text, { transform: `matrix(${[...axes, ...centre].map((x) => x.toFixed(3)).join(" ")})` });
    return element;
  });
  return [svg("path", { class: "body", d: `M${hullOf(outlines.flat()).map(written).join("L")}Z` }), ...stickers];
}
