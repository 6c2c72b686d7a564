// Pixels as the route `face` takes them.

/** @typedef {{width: number, height: number, data: Uint8Array | Uint8ClampedArray}} Pixels Three or four bytes each. */

/** @param {Pixels} picture */
export function packed({ width, height, data }) {
  let bytes = data;
  if (data.length === 4 * width * height) {
    bytes = new Uint8Array(3 * width * height);
    for (let at = 0; at < bytes.length; at++) bytes[at] = data[at + Math.floor(at / 3)];
  }
  let text = "";
  for (let at = 0; at < bytes.length; at += 8192) text += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + 8192));
  return { width, height, pixels: btoa(text) };
}
