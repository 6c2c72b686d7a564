// What the page's tests share: one session, and the steps that a user takes.

import assert from "node:assert/strict";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, before, test } from "node:test";

import { facesOf, film } from "./film.js";
import { DESKTOP, ROOT, startSession } from "./session.js";

/** @import { BrowserContextOptions, Page } from "playwright-core" */

export const SOLVED = [..."URFDLB"].map((face) => face.repeat(9)).join("");
/** The cube after `R U`. */
export const AFTER_R_U = "UUUUUUFFF UBBRRRRRR RRRFFDFFD DDBDDBDDB FFDLLLLLL LLLUBBUBB".replaceAll(" ", "");
/** @type {Record<string, string>} */
export const COLOURS = { U: "White", R: "Red", F: "Green", D: "Yellow", L: "Orange", B: "Blue" };
/** The cube in front of the fake camera. */
export const FILMED = "RLBRUBRLFLDUFRFBRFFFUUFDLLLDDUBDDFBDBUUFLLLRBRBDUBRRUD";
export const SUPERFLIP = "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2";

/** @type {Awaited<ReturnType<typeof startSession>>} */
export let session;
before(async () => {
  const path = join(ROOT, `target/tmp/film-${process.pid}.y4m`);
  mkdirSync(dirname(path), { recursive: true });
  const [up, right, front, down, left, back] = facesOf(FILMED);
  writeFileSync(path, film([up, [...down].reverse().join(""), left, front, back, right]));
  process.on("exit", () => rmSync(path));
  session = await startSession(path);
});
after(() => session?.close());

/**
 * A test that starts at an address, and fails if the page throws or reaches for another site.
 * @param {string} name
 * @param {Record<string, string>} state
 * @param {(page: Page) => Promise<void>} steps
 * @param {BrowserContextOptions} device
 */
export function visit(name, state, steps, device = DESKTOP) {
  test(name, async () => {
    const { page, problems } = await session.open(state, { reducedMotion: "reduce", ...device });
    try {
      await steps(page);
    } finally {
      await page.close();
      assert.deepEqual(problems, []);
    }
  });
}

/** The stickers that a drawing shows, in order. @param {Page} page @param {string} drawing */
export function stickers(page, drawing) {
  return page.$$eval(`${drawing} .sticker`, (all) =>
    all.sort((a, b) => a.dataset.index - b.dataset.index).map((each) => each.dataset.symbol).join(""),
  );
}

/** Waits until `read` gives what is expected. @template T @param {() => Promise<T>} read @param {T} expected */
export async function settles(read, expected) {
  const deadline = Date.now() + 20_000;
  while ((await read()) !== expected && Date.now() < deadline) await new Promise((resolve) => setTimeout(resolve, 30));
  assert.equal(await read(), expected);
}

/** Waits until the 3D cube, seen from the usual corner, and its unfolded twin are solved. @param {Page} page */
export async function looksSolved(page) {
  await settles(() => stickers(page, "#flat"), SOLVED);
  await settles(() => stickers(page, "#cube"), SOLVED.slice(0, 27));
}

/** @param {Page} page @param {string} name */
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** Solves, and returns the moves on show. @param {Page} page */
export async function solve(page) {
  await page.locator("#solve").click();
  await page.locator("#player").waitFor();
  return page.locator(".moves button").allTextContents();
}

/** @param {Page} page */
export const twizzle = async (page) => new URL(await page.getByRole("link", { name: "Twizzle" }).getAttribute("href")).searchParams;
