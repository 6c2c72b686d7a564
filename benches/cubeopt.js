// One of cubeopt's WebAssembly modules, such as `cube48opt5.mjs`, on one thread. Its table is kept beside it, and built if missing.
//
// `node benches/cubeopt.js MODULE` solves the scrambles on its input, and prints their lengths and the seconds that they took.

import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

/** A function from a scramble to the length of its shortest solution. */
export async function cubeopt(path) {
  globalThis.navigator ??= { hardwareConcurrency: 1 };
  let printed = "";
  const solver = await (await import(pathToFileURL(resolve(path)))).default({ print: (line) => (printed += `${line}\n`) });
  const [file, start] = [path.replace(/\.mjs$/, ".table"), Number(solver._get_mem_ptr())];
  if (existsSync(file)) {
    solver.HEAPU8.set(readFileSync(file), start);
    assert.equal(solver.init(0, 1), 0, `${file} is damaged`);
  } else {
    solver.init(1, 1);
    writeFileSync(file, solver.HEAPU8.slice(start, start + Number(solver.get_table_size())));
  }
  return (moves) => {
    printed = "";
    solver.solve_scramble(moves, 1, 1, false);
    return Number(/finished in (\d+)/.exec(printed)[1]);
  };
}

if (process.argv[1] === import.meta.filename) {
  const [solve, scrambles] = [await cubeopt(process.argv[2]), readFileSync(0, "utf8").trim().split("\n")];
  const start = performance.now();
  const lengths = scrambles.map(solve);
  console.log(JSON.stringify({ seconds: (performance.now() - start) / 1000, lengths }));
  process.exit();
}
