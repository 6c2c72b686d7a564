// The JavaScript package and the site, beside cubing.js.
//
//   node benches/wasm.js PACKAGE_FOLDER SITE_FOLDER
//
// The first is where `turnwise` is installed. cubing.js is the one that the tests use.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

import { cube3x3x3 } from "cubing/puzzles";
import { experimentalSolve3x3x3IgnoringCenters } from "cubing/search";

const [installed, site] = process.argv.slice(2).map((path) => resolve(path));
const entry = pathToFileURL(join(installed, "index.js")).href;
const turnwise = await import(entry);
const tables = mkdtempSync(join(tmpdir(), "turnwise-"));
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const spread = (values, unit) => `mean ${mean(values).toFixed(2)} ${unit}, worst ${Math.max(...values).toFixed(2)} ${unit}`;

const bytes = readdirSync(site).reduce((sum, name) => sum + gzipSync(readFileSync(join(site, name)), { level: 9 }).length, 0);
console.log(`the site, file by file with gzip: ${(bytes / 1e6).toFixed(2)} MB`);

turnwise.configure({ tables });
const { scrambles } = await turnwise.scramble({ n: 99, seed: 1 });
const stickersOf = async (moves) => (await turnwise.show(moves, { as: "facelets" })).facelets;
const cubes = await Promise.all(scrambles.map(stickersOf));

/** A new process with nothing stored, up to its first solution. */
function firstSolve(program) {
  const file = join(tables, "first.mjs");
  writeFileSync(file, `${program}; process.exit()`);
  const start = performance.now();
  execFileSync(process.execPath, [file], { stdio: "ignore" });
  return performance.now() - start;
}

const firsts = scrambles.slice(0, 8).map((moves, at) => [
  firstSolve(`const { configure, solve } = await import("${entry}"); configure({ tables: false }); await solve("${cubes[at]}")`),
  firstSolve(`const pattern = (await (await import("${import.meta.resolve("cubing/puzzles")}")).cube3x3x3.kpuzzle()).defaultPattern().applyAlg("${moves}");
    await (await import("${import.meta.resolve("cubing/search")}")).experimentalSolve3x3x3IgnoringCenters(pattern)`),
]);
["Turnwise", "cubing.js"].forEach((name, at) => console.log(`first solve, ${name}: ${spread(firsts.map((pair) => pair[at]), "ms")}`));

/** Times each of the second of two rounds. */
async function warm(name, inputs, solve) {
  const [times, lengths] = [[], []];
  for (const [at, input] of [...inputs, ...inputs].entries()) {
    const start = performance.now();
    const solution = String(await solve(input));
    if (at < inputs.length) continue;
    times.push(performance.now() - start);
    lengths.push(solution.trim().split(/\s+/).length);
  }
  console.log(`${name}: ${Math.round(1000 / mean(times))} cubes a second (${spread(times, "ms")}); ${spread(lengths, "moves")}`);
}

const solved = (await cube3x3x3.kpuzzle()).defaultPattern();
await warm("cubing.js", scrambles.map((moves) => solved.applyAlg(moves)), experimentalSolve3x3x3IgnoringCenters);
for (const [name, memory] of [["the smallest tables", "12M"], ["200M", "200M"], ["1G", "1G"]]) {
  turnwise.configure({ memory, tables });
  const start = performance.now();
  await turnwise.solve("R", { ready: true });
  console.log(`ready in ${((performance.now() - start) / 1000).toFixed(1)} s`);
  await warm(`Turnwise, ${name}`, cubes, async (cube) => (await turnwise.solve(cube, { ready: true })).solution);
}
rmSync(tables, { recursive: true });
process.exit();
