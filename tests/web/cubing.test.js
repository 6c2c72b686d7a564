// Our moves, names and links against cubing.js, which is what Twizzle runs.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";

import { Alg } from "cubing/alg";
import { puzzles } from "cubing/puzzles";

const ROOT = join(import.meta.dirname, "../..");
const PROGRAM = process.env.TURNWISE ?? join(ROOT, "target/debug/turnwise");
const ENVIRONMENT = { TURNWISE_TABLES: join(ROOT, "target/tmp/tables"), ...process.env };

/** @param {string[]} forms Each has `*` for a face of the cube. */
const everyFace = (...forms) => forms.flatMap((form) => [..."URFDLB"].map((face) => form.replace("*", face)));

/** The moves that each puzzle has by name, as we name them. */
const MOVES = {
  "2x2x2": [...everyFace("*"), ..."xyz"],
  "3x3x3": [...everyFace("*", "*w"), ..."MESxyz"],
  "4x4x4": [...everyFace("*", "*w", "2*"), ..."xyz"],
  "5x5x5": [...everyFace("*", "*w", "2*"), ..."MESxyz"],
  "6x6x6": [...everyFace("*", "*w", "3*w", "2*", "3*"), ..."xyz"],
  "7x7x7": [...everyFace("*", "*w", "3*w", "2*", "3*"), ..."MESxyz"],
  pyraminx: "U L R B u l r b Uv Lv Rv Bv".split(" "),
  skewb: "U R L B D UL UR F x y z".split(" "),
  megaminx: "U F R BR BL L D B DBL DL DR DBR R++ D++ Uv Fv Rv BRv BLv Lv".split(" "),
};

/** Words that cubing.js might read on some puzzle. */
function* candidates() {
  yield* "x y z M E S m e s R++ R-- D++ D--".split(" ");
  const faces = "U R F D L B UL UR BL BR FL FR DL DR".split(" ");
  for (const a of faces) {
    yield `${a}v`;
    for (const layers of ["", "1", "2", "3", "4", "6", "1-2", "2-3", "2-5", "3-4"]) {
      yield* [a, a.toLowerCase(), `${a}w`].map((family) => layers + family);
    }
    for (const b of faces) {
      yield* (a + b).length === 2 ? [`${a}${b}v`, `${a}_${b}v`] : [`${a}${b}v`];
      yield* faces.map((c) => `${a}${b}${c}v`);
    }
  }
}

/**
 * Where a permutation in GAP's cycles takes each point, from 0.
 * @param {string} cycles @param {number} count
 */
function ourImages(cycles, count) {
  const images = Array.from({ length: count }, (_, point) => point);
  for (const cycle of cycles.match(/[\d,]+/g) ?? []) {
    const points = cycle.split(",").map((point) => Number(point) - 1);
    points.forEach((point, place) => (images[point] = points[(place + 1) % points.length]));
  }
  return images;
}

/**
 * The same for a transformation, whose points are the ways that a piece can sit in a slot.
 * @param {import("cubing/kpuzzle").KTransformation} transformation
 */
function theirImages({ kpuzzle, transformationData }) {
  /** @type {number[]} */
  const images = [];
  for (const { orbitName, numOrientations: ways } of kpuzzle.definition.orbits) {
    const first = images.length;
    const { permutation, orientationDelta } = transformationData[orbitName];
    permutation.forEach((from, slot) => {
      for (let way = 0; way < ways; way++) {
        images[first + from * ways + way] = first + slot * ways + ((way + orientationDelta[slot]) % ways);
      }
    });
  }
  return images;
}

/**
 * The map of their points onto ours that starts with `pair` and agrees with every move, if there is one.
 * @param {{ theirs: number[], ours: number[] }[]} moves @param {[number, number]} pair
 */
function follow(moves, pair) {
  const map = new Map([pair]);
  for (const [from, to] of map) {
    for (const { theirs, ours } of moves) {
      if ((map.get(theirs[from]) ?? ours[to]) !== ours[to]) return undefined;
      map.set(theirs[from], ours[to]);
    }
  }
  return map;
}

for (const [name, moves] of Object.entries(MOVES)) {
  /** @param {string[]} words */
  const turnwise = (...words) => execFileSync(PROGRAM, [...words, "--puzzle", name], { encoding: "utf8", env: ENVIRONMENT }).trim();
  const kpuzzle = await puzzles[name].kpuzzle();
  /** @param {string | Alg} alg */
  const effect = (alg) => kpuzzle.algToTransformation(alg);
  /** @param {string} alg */
  const forTwizzle = (alg) => turnwise("alg", "expand", "--as", "twizzle", alg);

  describe(name, () => {
    test("under the names that we write, each move does the same to every piece", () => {
      const exported = turnwise("group", "export", "--as", "gap", "--moves", moves.join(","));
      const cycles = new Map([...exported.matchAll(/^move_(\w+) := (.*);;$/gm)].map((line) => [line[1], line[2]]));
      const count = Math.max(...[...cycles.values()].join().match(/\d+/g).map(Number));
      const names = forTwizzle(moves.join(" ")).split(" ");
      const pairs = moves.map((move, index) => ({
        ours: ourImages(cycles.get(move.replaceAll("+", "x")), count),
        theirs: theirImages(effect(names[index])),
      }));
      // They have more points than we do, since they keep the twists that do not show.
      const [ourPoints, theirPoints] = [[...pairs[0].ours.keys()], [...pairs[0].theirs.keys()]];
      const alone = ourPoints.filter((ours) => !theirPoints.some((theirs) => follow(pairs, [theirs, ours])));
      assert.deepEqual(alone, []);
    });

    test("every word that cubing.js reads means the same here", () => {
      const words = [...new Set(candidates())].filter((word) => {
        try {
          return effect(word);
        } catch {
          return false;
        }
      });
      assert.ok(words.length >= moves.length);
      const written = words.flatMap((word) => (/[+-]$/.test(word) ? [word] : [word, `${word}2'`]));
      const inverse = turnwise("alg", "invert", "--from", "twizzle", "--as", "twizzle", written.map((word) => `(${word})`).join(" "));
      const undone = [...new Alg(inverse).childAlgNodes()].reverse();
      assert.equal(undone.length, written.length);
      const wrong = written.filter((word, index) => !effect(`${word} ${undone[index]}`).isIdentityTransformation());
      assert.deepEqual(wrong, []);
    });

    test("a link shows the position, and reads back as it", () => {
      const scramble = `[${moves.map((move, index) => move + ["", "2", "'", "2'"][index % 4]).join(" ")}, ${moves[2]}] ${moves[0]}`;
      const link = turnwise("show", "--as", "link", scramble);
      const query = new URL(link).searchParams;
      assert.equal(query.get("puzzle"), name);
      assert.ok(effect(query.get("setup-alg")).isIdentical(effect(forTwizzle(scramble))));
      const stickers = turnwise("show", "--as", "facelets", scramble);
      assert.equal(turnwise("show", "--as", "facelets", link), stickers);
      assert.equal(turnwise("show", "--as", "facelets", "--from", "twizzle", query.get("setup-alg")), stickers);
    });
  });
}

describe("the newer puzzles", () => {
  /** @param {string[]} words */
  const run = (...words) => execFileSync(PROGRAM, words, { env: ENVIRONMENT, encoding: "utf8", stdio: ["ignore", "pipe", "ignore"] }).trim();

  for (const [name, event] of [["square1", "sq1"], ["clock", "clock"], ["fto", "fto"]]) {
    test(`a solution of the ${name} undoes its scramble in cubing.js`, async () => {
      const [kpuzzle, scramble] = [await puzzles[name].kpuzzle(), run("scramble", "--event", event, "--seed", "3")];
      // As stickers, so that the solver cannot undo the scramble itself.
      const solution = run("solve", "--puzzle", name, run("show", "--puzzle", name, "--as", "facelets", scramble));
      const { patternData: end } = kpuzzle.defaultPattern().applyAlg(scramble).applyAlg(solution);
      if (name === "clock") assert.ok(end.DIALS.orientation.every((hour) => hour === 0));
      else if (name === "square1") assert.deepEqual(end.WEDGES.pieces, [...Array(24).keys()]);
      else {
        const holds = ["", "Uv", "Uv'"].flatMap((turn) => ["", "Fv", "Rv", "Lv", "Fv'", "Rv'", "Lv'", "Fv Uv'", "Uv Fv'"].map((tilt) => `${tilt} ${turn}`));
        const pieces = (/** @type {typeof end} */ data) => JSON.stringify([data.C4RNER, data.EDGES]);
        assert.ok(holds.some((hold) => pieces(kpuzzle.defaultPattern().applyAlg(hold).patternData) === pieces(end)));
      }
    });
  }

  test("a KPuzzle definition loads as it is", async () => {
    const file = join(mkdtempSync(join(tmpdir(), "turnwise-")), "cube.json");
    writeFileSync(file, JSON.stringify((await puzzles["3x3x3"].kpuzzle()).definition));
    assert.equal(run("group", "order", "--puzzle", file, "--moves", "U,R,F,D,L,B"), "43252003274489856000");
    // These files make most of their moves by rotating one or two.
    for (const [name, order] of [["2x2x2", 3674160n * 24n], ["clock", 12n ** 14n]]) {
      writeFileSync(file, JSON.stringify((await puzzles[`${name}`].kpuzzle()).definition));
      assert.equal(run("group", "order", "--puzzle", file), `${order}`);
    }
    rmSync(dirname(file), { recursive: true });
  });
});
