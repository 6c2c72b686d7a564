// Pictures from the camera or from files, and the faces in them.

import { ask } from "./api.js";
import { packed } from "./pixels.js";

/** @import { Sight } from "./api.js" */

/** The most pixels that are searched. With more, a request would pass the server's limit. */
export const PHOTO_PIXELS = 250_000;
export const FRAME_PIXELS = 140_000;
/** How far a steady face's corners may move between frames, as a share of the picture. */
const TREMOR = 0.025;
/** How far apart two sightings of one sticker may be, in levels of a picture made equally bright. */
const ALIKE = 48;

/**
 * @param {CanvasImageSource} source
 * @param {number[]} size Its width and height.
 * @param {number} most How many pixels to search.
 * @param {AbortSignal} signal
 */
export function sightIn(source, size, most, signal) {
  const scale = Math.min(1, Math.sqrt(most / (size[0] * size[1])));
  const [width, height] = size.map((length) => Math.max(1, Math.floor(length * scale)));
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true }));
  context.imageSmoothingQuality = "high";
  context.drawImage(source, 0, 0, width, height);
  return ask("face", packed(context.getImageData(0, 0, width, height)), signal);
}

/** Whether two pictures show the same face, in any way up. @param {Sight} one @param {Sight} other */
export function showSameFace({ face: a }, { face: b }) {
  if (!a || a.size !== b?.size) return false;
  const { size } = a;
  const [own, theirs] = [a, b].map(({ colours }) => {
    const gain = 200 / Math.max(60, ...colours.flat());
    return colours.map((colour) => colour.map((level) => level * gain));
  });
  const turned = (/** @type {number} */ at, /** @type {number} */ turns) => {
    for (let turn = 0; turn < turns; turn++) at = (at % size) * size + size - 1 - Math.floor(at / size);
    return at;
  };
  const agrees = (/** @type {number} */ turns) => own.every((colour, at) => Math.hypot(...colour.map((level, i) => level - theirs[turned(at, turns)][i])) < ALIKE);
  return [0, 1, 2, 3].some(agrees);
}

/** Whether a clear face has stayed where it was. @param {Sight} before @param {Sight} now */
export function isSteady(before, now) {
  const corners = before.face?.corners.flat() ?? [];
  return Boolean(now.face?.clear) && showSameFace(before, now) && Boolean(now.face?.corners.flat().every((x, at) => Math.abs(x - corners[at]) < TREMOR));
}

/** Why there is no live picture. @param {unknown} error */
export function cameraFault(error) {
  if (!navigator.mediaDevices) return "A browser gives the camera only to a secure (https) page.";
  const name = error instanceof DOMException ? error.name : "";
  if (name === "NotAllowedError") return "The camera was not allowed. You can allow it in the browser’s settings for this page.";
  return name === "NotFoundError" ? "No camera was found." : "The camera could not be started. Another program may be using it.";
}
