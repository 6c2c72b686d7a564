// The JavaScript package, installed outside the checkout from the file in TURNWISE_PACKAGE.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { facesOf, picture } from "./film.js";
import { ROOT } from "./session.js";

const folder = mkdtempSync(join(tmpdir(), "turnwise-"));
const run = (command, ...words) => execFileSync(command, words, { cwd: folder, encoding: "utf8" });
after(() => rmSync(folder, { recursive: true }));
writeFileSync(join(folder, "package.json"), '{"type": "module"}');
writeFileSync(join(folder, "all.js"), 'export * from "turnwise";');
run("npm", "install", "--offline", "--no-audit", "--no-fund", resolve(process.env.TURNWISE_PACKAGE));
const { TurnwiseError, alg, batch, check, configure, group, scan, scramble, show, solve } = await import(pathToFileURL(join(folder, "all.js")));
const tables = join(folder, "tables");
configure({ memory: "64M", tables });

const solves = async (puzzle, moves, { solution }) => assert.ok((await check(`${moves} ${solution}`, { puzzle })).solved);

test("random cubes take at most 20 moves, on tables that are stored, and built again only if damaged", async () => {
  const solveAfresh = async () => {
    configure({ memory: "64M", tables });
    for (const moves of (await scramble({ n: 3, seed: 1 })).scrambles) {
      const answer = await solve((await show(moves, { as: "facelets" })).facelets);
      assert.ok(answer.length <= 20);
      await solves("3x3x3", moves, answer);
    }
    const sums = readdirSync(tables).filter((name) => name.endsWith(".sum")).map((name) => join(tables, name));
    return sums.map((path) => ({ path, sum: readFileSync(path), written: statSync(path).mtimeMs }));
  };
  const [first, second] = [await solveAfresh(), await solveAfresh()];
  assert.deepEqual(second, first);
  writeFileSync(first[0].path, "12345678");
  assert.deepEqual((await solveAfresh())[0].sum, first[0].sum);
});

test("the very first cube gets a shortest solution if it is lightly scrambled, and a batch may have a byte-order mark", async () => {
  configure({ memory: "64M", tables: false });
  const [{ input }] = (await batch("\uFEFFR U2 F' L D B2 R' U F2 D' L2 B\r\n")).positions;
  assert.ok((await solve((await show(input, { as: "facelets" })).facelets)).length <= 12);
  configure({ memory: "64M", tables });
});

test("the clock, methods, lists and other puzzles work as on the server", async () => {
  const moves = "R U2 F' R2 U F R' U' F2 R U' R2 F U2";
  await solves("3x3x3", moves, await solve(moves, { time: "50ms", at_least_one: true }));
  await solves("3x3x3", moves, await solve(moves, { method: "thistlethwaite" }));
  await solves("2x2x2", moves, await solve(moves, { puzzle: "2x2x2" }));
  assert.equal((await solve("R L", { all: true })).solutions.length, 1);
  assert.equal(String((await group("order", { puzzle: "2x2x2" })).order), "3674160");
  assert.equal((await alg("invert", "R U")).alg, "U' R'");
  const { facelets } = await show(moves, { as: "facelets" });
  assert.equal((await scan(facesOf(facelets).map(picture), { face_order: "URFDLB" })).facelets, facelets);
});

test("an error has its code and repairs", async () => {
  const error = await check(`R${[..."URFDLB"].map((face) => face.repeat(9)).join("").slice(1)}`).catch((caught) => caught);
  assert.ok(error instanceof TurnwiseError && error.code === "colour-count" && error.repairs.length === 1);
});

test("a proof is stopped by its signal, and the next call is answered", async () => {
  const controller = new AbortController();
  const superflip = "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2";
  const proof = solve(superflip, { optimal: true, signal: controller.signal, onProgress: () => controller.abort() });
  const next = solve("R U");
  await assert.rejects(proof, { name: "AbortError" });
  assert.equal((await next).solution, "U' R'");
});

test("a program that has its answer ends, and its types are checked", () => {
  const program = `import { configure, solve } from "turnwise";
    configure({ tables: ${JSON.stringify(tables)} });
    const { solution } = await solve("R U F2", { optimal: true });
    console.log(solution.toLowerCase());`;
  writeFileSync(join(folder, "program.js"), program);
  assert.equal(run(process.execPath, "program.js"), "f2 u' r'\n");
  const types = () => run(join(ROOT, "node_modules/.bin/tsc"), "--noEmit", "--strict", "--module", "nodenext", "--target", "es2023", "program.ts");
  writeFileSync(join(folder, "program.ts"), program);
  types();
  writeFileSync(join(folder, "program.ts"), program.replace("optimal", "optimum"));
  assert.throws(types);
});
