// The JavaScript package and the site, beside cubing.js and cubeopt.
//
//   node benches/wasm.js PACKAGE_FOLDER SITE_FOLDER [size] [first] [browser] [warm] [proofs]
//
// The first is where `turnwise` is installed. cubing.js is the one that the tests use. With no part named, all but `proofs` run.
//   --tables FOLDER   keeps our tables between runs
//   --cubeopt FILE    for `proofs`: its `cube48opt5.mjs`. Its table is kept beside it as `cube48opt5.table`, and built if missing
//   --cubes FILE      for `proofs`: scrambles, one a line; may repeat
//   --count N         how many of each file, 10 by default

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, extname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { brotliCompressSync, gzipSync } from "node:zlib";

import { cube3x3x3 } from "cubing/puzzles";
import { experimentalSolve3x3x3IgnoringCenters } from "cubing/search";

import { ROOT, TYPES, hostFiles, launch } from "../tests/web/session.js";
import { cubeopt } from "./cubeopt.js";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { tables: { type: "string" }, cubeopt: { type: "string" }, cubes: { type: "string", multiple: true }, count: { type: "string", default: "10" } },
});
const [installed, site] = positionals.slice(0, 2).map((path) => resolve(path));
const entry = pathToFileURL(join(installed, "index.js")).href;
const turnwise = await import(entry);
const scratch = mkdtempSync(join(tmpdir(), "turnwise-"));
const tables = options.tables ?? scratch;
/** The cubes that are each solved in a new process, or on a first visit. */
const FIRSTS = 20;

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const spread = (values, unit) => `mean ${mean(values).toFixed(2)} ${unit}, worst ${Math.max(...values).toFixed(2)} ${unit}`;
const stickersOf = async (moves) => (await turnwise.show(moves, { as: "facelets" })).facelets;

async function milliseconds(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function randomCubes(n) {
  const { scrambles } = await turnwise.scramble({ n, seed: 1 });
  return Promise.all(scrambles.map(async (moves) => ({ moves, stickers: await stickersOf(moves) })));
}

function size() {
  const files = readdirSync(site).map((name) => readFileSync(join(site, name)));
  const megabytes = (compress) => (files.reduce((sum, file) => sum + compress(file).length, 0) / 1e6).toFixed(3);
  console.log(`the site, file by file: ${megabytes(gzipSync)} MB with gzip, ${megabytes(brotliCompressSync)} MB with Brotli`);
}

/** Programs that solve one cube with nothing stored, given how to find a module. */
const programs = (locate) => ({
  Turnwise: ({ stickers }) => `const { configure, solve } = await import("${locate("turnwise")}"); configure({ tables: false }); await solve("${stickers}");`,
  "cubing.js": ({ moves }) => `const [puzzles, search] = await Promise.all([import("${locate("cubing/puzzles")}"), import("${locate("cubing/search")}")]);
    await search.experimentalSolve3x3x3IgnoringCenters((await puzzles.cube3x3x3.kpuzzle()).defaultPattern().applyAlg("${moves}"));`,
});

/** Takes the runners in turn on each cube. */
async function firsts(where, runners) {
  const times = runners.map(() => []);
  for (const cube of await randomCubes(FIRSTS)) {
    for (const [at, [, run]] of runners.entries()) times[at].push(await run(cube));
  }
  runners.forEach(([name], at) => console.log(`first solve ${where}, ${name}: ${spread(times[at], "ms")}`));
}

/** A new process, up to its first solution. */
function first() {
  const file = join(scratch, "first.mjs");
  const runner = (program) => (cube) => {
    writeFileSync(file, `${program(cube)} process.exit()`);
    return milliseconds(() => execFileSync(process.execPath, [file], { stdio: "ignore" }));
  };
  const all = programs((name) => (name === "turnwise" ? entry : import.meta.resolve(name)));
  return firsts("in Node.js", Object.entries(all).map(([name, program]) => [name, runner(program)]));
}

/** Serves both packages, with the names in their imports resolved as a bundler would. */
async function hostModules() {
  const folders = { turnwise: installed, modules: join(ROOT, "node_modules") };
  const own = { turnwise: "/turnwise/index.js", "#platform": "/turnwise/browser.js" };
  const locate = (name) => own[name] ?? fileURLToPath(import.meta.resolve(name === "comlink" ? "comlink/dist/esm/comlink.mjs" : name)).replace(folders.modules, "/modules");
  const server = createServer(({ url }, response) => {
    const [, folder, ...rest] = new URL(url, "http://host").pathname.split("/");
    if (!Object.hasOwn(folders, folder)) return response.writeHead(200, { "content-type": TYPES[".html"] }).end();
    const file = readFileSync(join(folders[folder], ...rest));
    if (extname(url) === ".wasm") return response.end(file);
    const text = String(file).replace(/ from "([^./][^"]*)"/g, (_, name) => ` from "${locate(name)}"`);
    response.writeHead(200, { "content-type": TYPES[".js"] }).end(text);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { locate, address: `http://127.0.0.1:${server.address().port}` };
}

/** A first visit in Chromium, from the start of loading: each package on an empty page, and our whole page until it shows the moves. */
async function browser() {
  const [chromium, modules, host] = await Promise.all([launch(), hostModules(), hostFiles(site)]);
  const visit = async (address, program) => {
    const page = await chromium.newPage();
    await page.goto(address, { waitUntil: "commit" });
    const time = await page.evaluate(`(async () => { ${program}; return performance.now(); })()`);
    await page.close();
    return time;
  };
  const pressSolve = `const shown = async (selector) => { while (!document.querySelector(selector)?.checkVisibility()) await new Promise((go) => setTimeout(go, 5)); };
    await shown("#solve"); document.querySelector("#solve").click(); await shown("#player")`;
  await firsts("in Chromium", [
    ...Object.entries(programs(modules.locate)).map(([name, program]) => [name, (cube) => visit(modules.address, program(cube))]),
    ["Turnwise's whole page", ({ stickers }) => visit(`${host.address}/#position=${stickers}`, pressSolve)],
  ]);
  await chromium.close();
}

/** Times each of the second of two rounds. */
async function rounds(name, cubes, solve) {
  for (const cube of cubes) await solve(cube);
  const [times, lengths] = [[], []];
  for (const cube of cubes) times.push(await milliseconds(async () => lengths.push(String(await solve(cube)).trim().split(/\s+/).length)));
  console.log(`${name}: ${Math.round(1000 / mean(times))} cubes a second (${spread(times, "ms")}); ${spread(lengths, "moves")}`);
}

async function warm() {
  const [cubes, solved] = [await randomCubes(99), (await cube3x3x3.kpuzzle()).defaultPattern()];
  await rounds("cubing.js", cubes, ({ moves }) => experimentalSolve3x3x3IgnoringCenters(solved.applyAlg(moves)));
  for (const [name, memory] of [["the smallest tables", "12M"], ["200M", "200M"], ["1G", "1G"]]) {
    turnwise.configure({ memory, tables });
    console.log(`ready in ${((await milliseconds(() => turnwise.solve("R", { ready: true }))) / 1000).toFixed(1)} s`);
    await rounds(`Turnwise, ${name}`, cubes, async ({ stickers }) => (await turnwise.solve(stickers, { ready: true })).solution);
  }
}

async function proofs() {
  assert.ok(options.cubeopt && options.cubes, "`proofs` needs --cubeopt and --cubes");
  const theirs = await cubeopt(options.cubeopt);
  turnwise.configure({ memory: "1G", tables });
  const ours = async (stickers) => {
    const { length, optimal } = await turnwise.solve(stickers, { optimal: true, ready: true });
    assert.ok(optimal);
    return length;
  };
  // Each first proves one cube off the clock, by which it has its tables and its code is compiled.
  const lists = options.cubes.map((file) => readFileSync(file, "utf8").trim().split("\n"));
  const spare = lists[0].at(-1);
  console.log(`ready in ${((await milliseconds(async () => ours(await stickersOf(spare)))) / 1000).toFixed(1)} s`);
  theirs(spare);
  for (const [at, list] of lists.entries()) {
    const times = [[], []];
    for (const moves of list.slice(0, Number(options.count))) {
      const [stickers, lengths] = [await stickersOf(moves), []];
      times[0].push(await milliseconds(async () => lengths.push(await ours(stickers))));
      times[1].push(await milliseconds(() => lengths.push(theirs(moves))));
      assert.equal(lengths[0], lengths[1], moves);
    }
    const [own, peer] = times.map((each) => spread(each, "ms"));
    console.log(`${basename(options.cubes[at])}: Turnwise ${own}; ${basename(options.cubeopt, ".mjs")} ${peer}; ratio ${(mean(times[1]) / mean(times[0])).toFixed(2)}`);
  }
}

const PARTS = { size, first, browser, warm, proofs };
turnwise.configure({ tables: false });
for (const name of positionals.length > 2 ? positionals.slice(2) : ["size", "first", "browser", "warm"]) {
  assert.ok(Object.hasOwn(PARTS, name), `there is no part \`${name}\``);
  await PARTS[name]();
}
rmSync(scratch, { recursive: true });
process.exit();
