// Pictures of a cube's faces: a film for Chromium's fake camera, and single photos.

const [WIDTH, HEIGHT] = [320, 240];
/** @type {Record<string, number[]>} */
const COLOURS = { U: [230, 230, 225], R: [175, 25, 35], F: [20, 150, 70], D: [230, 210, 30], L: [240, 115, 20], B: [20, 70, 180] };

/** A face on a desk, tilted a little. @param {string} face */
export function picture(face) {
  const size = Math.sqrt(face.length);
  const data = new Uint8Array(3 * WIDTH * HEIGHT);
  for (let at = 0; at < WIDTH * HEIGHT; at++) {
    const [x, y] = [(at % WIDTH) - WIDTH / 2, Math.floor(at / WIDTH) - HEIGHT / 2];
    const cell = [x + 0.08 * y, y - 0.08 * x].map((along) => (along / 170 + 0.5) * size);
    const isCube = cell.every((along) => along >= 0 && along < size);
    const isSticker = cell.every((along) => Math.abs((along % 1) - 0.5) < 0.42);
    data.set(!isCube ? [120, 105, 90] : isSticker ? COLOURS[face[Math.floor(cell[1]) * size + Math.floor(cell[0])]] : [20, 20, 20], 3 * at);
  }
  return { width: WIDTH, height: HEIGHT, data };
}

/** @param {string} cube */
export function facesOf(cube) {
  return [0, 1, 2, 3, 4, 5].map((face) => cube.slice((face * cube.length) / 6, ((face + 1) * cube.length) / 6));
}

/** A face as a BMP file. @param {string} face */
export function photo(face) {
  const header = Buffer.alloc(54);
  header.write("BM");
  [54 + 3 * WIDTH * HEIGHT, 0, 54, 40, WIDTH, -HEIGHT, 1 + (24 << 16)].forEach((value, at) => header.writeInt32LE(value, 2 + 4 * at));
  const { data } = picture(face);
  return Buffer.concat([header, data.map((_, at) => data[at + 2 - 2 * (at % 3)])]);
}

/** A YUV4MPEG film that shows each face for two seconds. @param {string[]} faces */
export function film(faces) {
  const frames = faces.flatMap((face) => {
    const { data } = picture(face);
    const plane = (/** @type {number} */ step, /** @type {number[]} */ [base, ...weights]) =>
      Uint8Array.from({ length: (WIDTH * HEIGHT) / step ** 2 }, (_, at) => {
        const pixel = step * (Math.floor((at * step) / WIDTH) * WIDTH + (at % (WIDTH / step)));
        return weights.reduce((sum, weight, channel) => sum + weight * data[3 * pixel + channel], base);
      });
    const frame = [Buffer.from("FRAME\n"), plane(1, [16, 0.257, 0.504, 0.098]), plane(2, [128, -0.148, -0.291, 0.439]), plane(2, [128, 0.439, -0.368, -0.071])];
    return Array(10).fill(frame).flat();
  });
  return Buffer.concat([Buffer.from(`YUV4MPEG2 W${WIDTH} H${HEIGHT} F5:1 Ip A1:1 C420jpeg\n`), ...frames]);
}
