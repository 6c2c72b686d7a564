// The page in a real browser, against the real server or the site.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { layersOf } from "../../web/turn.js";
import "./camera.js";
import "./guidance.js";
import { DESKTOP, PHONE, ROOT, SITE } from "./session.js";
import { AFTER_R_U, COLOURS, SOLVED, SUPERFLIP, looksSolved, press, session, settles, solve, stickers, twizzle, visit } from "./steps.js";

visit("paint a cube with a slip, repair it, solve it and step to the end", {}, async (page) => {
  const painter = page.locator("#start-painter");
  const miscopied = `${AFTER_R_U.slice(0, 19)}L${AFTER_R_U.slice(20)}`;
  for (const [symbol, name] of Object.entries(COLOURS)) {
    await painter.getByRole("radio", { name }).check();
    for (const [index, wanted] of [...miscopied].entries()) {
      if (wanted === symbol && wanted !== SOLVED[index]) await painter.locator(`[data-index="${index}"]`).click();
    }
  }
  assert.equal(await stickers(page, "#start-painter"), miscopied);
  assert.match(await painter.locator(".guide p").textContent(), /Bottom face: hold the yellow centre towards you, with the green centre on top/);
  await settles(() => page.locator("#verdict").getAttribute("aria-busy"), "false");
  assert.equal(await painter.locator('.fault[data-index="19"]').count(), 1);

  await page.getByRole("button", { name: /orange \(front face, top row, in the middle\) to red/ }).first().click();
  await page.locator("#verdict .good").waitFor();
  assert.equal(await stickers(page, "#start-painter"), AFTER_R_U);
  assert.deepEqual(await solve(page), ["U'", "R'"]);
  assert.equal(await stickers(page, "#flat"), AFTER_R_U);
  await press(page, "Next move");
  assert.equal(await page.locator("#now-words").textContent(), "Top face, anticlockwise");
  await press(page, "Next move");
  await looksSolved(page);
  assert.equal((await twizzle(page)).get("setup-anchor"), "end");
  await press(page, "Previous move");
  await press(page, "Previous move");
  await settles(() => stickers(page, "#flat"), AFTER_R_U);
});

visit("the keyboard alone enters and solves a cube", {}, async (page) => {
  const tabTo = async (/** @type {string} */ selector) => {
    for (let presses = 0; !(await page.locator(`${selector}:focus`).count()); presses++) {
      assert.ok(presses < 30, `Tab never reaches ${selector}`);
      await page.keyboard.press("Tab");
    }
  };
  await tabTo("#start-painter .sticker");
  const faces = [0, 4, 2, 1, 5, 3].map((face) => AFTER_R_U.slice(9 * face, 9 * face + 9));
  await page.keyboard.type([...faces.join("")].map((symbol) => COLOURS[symbol][0].toLowerCase()).join(""));
  await tabTo("#solve");
  await page.keyboard.press("Enter");
  await page.locator("#play:focus").waitFor();
  await page.keyboard.press("ArrowRight");
  assert.equal(await page.locator(".moves [aria-current]").textContent(), "U'");
  await page.keyboard.press("Space");
  await looksSolved(page);
});

visit("the 3D cube is painted by a tap and turned by a drag", {}, async (page) => {
  await page.locator("#start-painter").getByRole("radio", { name: "Blank" }).check();
  await page.locator('#cube [data-index="19"]').click();
  const tapped = `${SOLVED.slice(0, 19)}?${SOLVED.slice(20)}`;
  await page.locator('#cube [data-index="20"]').hover();
  await page.mouse.down();
  await page.mouse.move(120, 400, { steps: 3 });
  await page.mouse.up();
  assert.match(await stickers(page, "#cube"), /B{9}/);
  assert.equal(await stickers(page, "#start-painter"), tapped);
  await press(page, "Undo");
  await settles(() => stickers(page, "#start-painter"), SOLVED);
  await page.locator("#position").fill(tapped);
  await page.getByRole("button", { name: "Fill in" }).click();
  assert.equal(await stickers(page, "#start-painter"), SOLVED);
});

visit("a scramble's solution is shared by its address, on a phone", {}, async (page) => {
  await press(page, "Scramble");
  await page.locator("#verdict .good").waitFor();
  const moves = await solve(page);
  assert.ok(moves.length > 10 && moves.length <= 22);
  await page.locator(".moves button").nth(4).tap();
  await page.waitForURL(/step=5/);
  const shown = await stickers(page, "#flat");
  await page.reload();
  await page.locator("#player").waitFor();
  assert.deepEqual(await page.locator(".moves button").allTextContents(), moves);
  assert.equal(await stickers(page, "#flat"), shown);
  assert.equal((await twizzle(page)).get("setup-alg"), await page.locator("#position").inputValue());
  await press(page, "To the end");
  await looksSolved(page);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
}, { ...PHONE, colorScheme: "dark" });

visit("a Megaminx alg has Twizzle's names in its link", { view: "explore", puzzle: "megaminx", alg: "DL DBR'" }, async (page) => {
  assert.equal((await twizzle(page)).get("alg"), "FL DR'");
  await page.locator("#notation").selectOption("twizzle");
  await page.locator("#alg").fill("FR");
  await settles(() => page.locator(".moves button").allTextContents().then(String), "DR");
});

visit("a turn swings its layer before the stickers change", { view: "explore", alg: "R" }, async (page) => {
  await press(page, "To the start");
  await page.locator("#speed").selectOption("0.25");
  // Only while R is under way does the right layer show its underside beside an unturned cube.
  const underside = page.evaluate(() => new Promise((resolve) => {
    const cube = document.getElementById("cube");
    new MutationObserver(() => cube.querySelector('[data-index="29"]') && resolve(true)).observe(cube, { childList: true });
    setTimeout(resolve, 20_000, false);
  }));
  await press(page, "Next move");
  assert.ok(await underside);
  await settles(() => stickers(page, "#cube"), "UUFUUFUUFRRRRRRRRRFFDFFDFFD");
}, { ...DESKTOP, reducedMotion: "no-preference" });

visit("a cube held another way keeps its own colours", {}, async (page) => {
  const held = (/** @type {string} */ cube, /** @type {string} */ alphabet) => cube.replace(/./g, (face) => alphabet["URFDLB".indexOf(face)]);
  await page.locator("#position").fill(held(AFTER_R_U, "yogwrb"));
  await solve(page);
  await press(page, "To the end");
  assert.equal(await stickers(page, "#flat"), held(SOLVED, "DLFURB"));

  // The colour that a method's first stage names is the one that it puts on the bottom.
  await page.getByText("Method", { exact: true }).click();
  await page.locator("#method").selectOption("cfop");
  await page.locator("#position").fill(held(AFTER_R_U, "yogwrb"));
  await solve(page);
  const [, named] = /With (\w+) on the bottom/.exec(await page.locator("#stages h3").first().textContent());
  await press(page, "To the end");
  assert.equal(COLOURS[(await stickers(page, "#flat"))[31]].toLowerCase(), named);
});

visit("a pasted net is drawn as it is laid out", {}, async (page) => {
  const rows = (/** @type {number[]} */ ...faces) =>
    [0, 3, 6].map((row) => faces.map((face) => AFTER_R_U.slice(9 * face + row, 9 * face + row + 3)).join(" "));
  await page.locator("#position").fill([...rows(0), ...rows(4, 2, 1, 5), ...rows(3)].join("\n"));
  await page.locator("#verdict .good").waitFor();
  assert.equal(await stickers(page, "#start-painter"), AFTER_R_U);
  await solve(page);
  await press(page, "To the end");
  await looksSolved(page);
});

visit("a method shows its stages and marks the current one", { position: SUPERFLIP }, async (page) => {
  await page.getByText("Method", { exact: true }).click();
  await page.locator("#method").selectOption("beginner");
  await solve(page);
  const last = page.locator("#stages li:has(button)").last();
  assert.ok((await page.locator("#stages h3 .hint:not(:empty)").count()) > 3);
  await last.locator("button").last().click();
  assert.equal(await last.getAttribute("aria-current"), "step");
  assert.match(await stickers(page, "#flat"), /^(?:(.)\1{8}){6}$/);
});

visit("a big cube has its own methods", { puzzle: "4x4x4", position: "Rw U Fw' L2 Uw B Rw2 D" }, async (page) => {
  await page.getByText("Method", { exact: true }).click();
  assert.deepEqual(await page.locator("#method option").allTextContents(), ["Reduction", "Phases"]);
  await solve(page);
  assert.match(await page.locator("#stages h3").first().textContent(), /centre/);
  await press(page, "To the end");
  assert.match(await stickers(page, "#flat"), /^(?:(.)\1{15}){6}$/);
});

visit("a painted goal is reached with the moves left on", { position: "R U" }, async (page) => {
  await page.getByText("Goal and moves").click();
  await page.locator("#goal").selectOption("painted");
  for (const index of [0, 36, 47]) await page.locator(`#goal-painter [data-index="${index}"]`).click();
  for (const face of "FDLB") await press(page, face);
  await page.waitForURL(/moves=U%2CR(&|$)/);
  assert.deepEqual(await solve(page), ["U'", "R'"]);
  assert.equal(await stickers(page, "#goal-painter"), SOLVED.replace(/./g, (face, index) => ([0, 36, 47].includes(index) ? "?" : face)));
  await press(page, "R");
  await page.locator("#solve").click();
  await page.locator("#solve-error .bad").waitFor();
});

visit("a long proof shows progress, and stopping it keeps the best so far", { position: SUPERFLIP, mode: "shortest" }, async (page) => {
  await page.locator("#solve").click();
  await page.getByText(/Best so far: \d+ moves/).waitFor();
  await page.getByRole("button", { name: "Stop here" }).dblclick();
  await page.locator("#player").waitFor();
  assert.ok(await page.locator("#working").isHidden());
  await press(page, "To the end");
  await looksSolved(page);
  assert.doesNotMatch(await page.locator("#summary").textContent(), /proven/);
});

visit("another puzzle is solved, and Back returns to the cube", {}, async (page) => {
  await page.locator("#puzzle").selectOption("pyraminx");
  const solved = [..."FRLD"].map((face) => face.repeat(9)).join("");
  await settles(() => stickers(page, "#flat"), solved);
  await page.locator("#position").fill("R U");
  await solve(page);
  assert.notEqual(await stickers(page, "#flat"), solved);
  await press(page, "Play");
  await settles(() => stickers(page, "#flat"), solved);
  await page.goBack();
  await settles(() => stickers(page, "#flat"), SOLVED);
});

visit("an alg's order and inverse are shown, and bad text stays text", { view: "explore", alg: "R U" }, async (page) => {
  const fact = (/** @type {string} */ name) => page.locator(`#about-alg dt:text-is("${name}") + dd`).textContent();
  assert.equal(await fact("order: repeats until solved"), "105");
  assert.equal(await fact("Inverse"), "U' R'");
  await settles(() => stickers(page, "#flat"), AFTER_R_U);
  await page.locator("#alg").fill("(R U)999999945");
  await page.getByText("Too long to play").waitFor();
  await page.locator("#alg").fill("R <b>bold</b>");
  await page.locator("#alg-error mark").waitFor();
  assert.equal(await page.locator("#alg-error b").count(), 0);
});

visit("an alg set is browsed by its pictures", { view: "sets", set: "pll" }, async (page) => {
  await page.getByText("21 cases").waitFor();
  assert.equal(await page.locator("#cases .sticker").count(), 21 * 21);
  await press(page, "Aa");
  await press(page, "To the end");
  await looksSolved(page);
  assert.match(await page.locator("#summary").textContent(), /Aa 9 moves/);
  assert.equal(await page.locator('#cases [value="Aa"] .arrow').count(), 3);
  await page.locator("#case-filter").fill("T perm");
  assert.deepEqual(await page.$$eval("#cases button", (all) => all.map((each) => each.value)), ["T"]);
  for (const name of ["Sune", "oll27"]) {
    await page.locator("#case-filter").fill(name);
    assert.match(await page.locator("#cases button").first().getAttribute("value"), /^OLL 27/);
  }
});

test("a move's name says which layers turn", () => {
  assert.deepEqual(layersOf("R'", 3), { face: 1, from: 0, to: 1, quarters: -1 });
  assert.deepEqual(layersOf("M2", 3), { face: 4, from: 1, to: 2, quarters: 2 });
  assert.deepEqual(layersOf("3Fw", 7), { face: 2, from: 0, to: 3, quarters: 1 });
  assert.deepEqual(layersOf("2U", 4), { face: 0, from: 1, to: 2, quarters: 1 });
  assert.deepEqual(layersOf("y", 4), { face: 0, from: 0, to: 4, quarters: 1 });
});

test("every file of the page is built in", { skip: SITE && "the site bundles them" }, async () => {
  for (const name of readdirSync(join(ROOT, "web")).filter((each) => !each.endsWith(".json"))) {
    assert.equal((await fetch(`${session.address}/${name}`)).status, 200, name);
  }
});

visit("a Square-1 and a Clock are drawn, solved and followed", { puzzle: "square1", position: "(1,0) / (3,0) /" }, async (page) => {
  assert.deepEqual(await solve(page), ["/", "(-3,0)", "/", "(-1,0)"]);
  const scrambled = await page.locator("#flat").innerHTML();
  await press(page, "To the end");
  assert.equal(await page.locator("#count").textContent(), "Solved");
  assert.notEqual(await page.locator("#flat").innerHTML(), scrambled);
  await page.locator("#puzzle").selectOption("clock");
  await page.locator("#flat circle").first().waitFor();
  await page.locator("#position").fill("UR3+");
  assert.deepEqual(await solve(page), ["UR3-"]);
  await press(page, "Next move");
  assert.equal(await page.locator("#now-words").textContent(), "Top right pin up, wheel 3 anticlockwise");
});

visit("a fewest-moves attempt is built from listed steps, and checked as it grows", {}, async (page) => {
  await press(page, "Fewest moves");
  await page.locator("#fmc-scramble").fill("U R F");
  await settles(async () => /^Length 0/.test(await page.locator("#fmc-status").textContent()), true);
  await press(page, "List this step");
  await page.getByRole("button", { name: "F // eo:fb (1/1)", exact: true }).click();
  await settles(async () => /^Length 1: eo:fb/.test(await page.locator("#fmc-status").textContent()), true);
  await page.locator("#fmc-attempt").fill("F' (U R)");
  await settles(() => page.locator("#fmc-status").textContent(), "Length 3: solved");
});

if (SITE) {
  visit("the site works offline after one visit, on the tables that it kept", { position: SUPERFLIP }, async (page) => {
    await solve(page);
    await page.evaluate(() => navigator.serviceWorker.ready);
    const kept = () => page.evaluate(() => new Promise((resolve) => {
      indexedDB.open("turnwise").onsuccess = ({ target }) => {
        target.result.transaction("tables").objectStore("tables").count().onsuccess = (event) => resolve(event.target.result > 0);
      };
    }));
    await settles(kept, true);
    // This is the last test, so the host can go for good.
    await session.stop();
    await page.reload();
    await page.locator("#position").fill("R U F D2 L' B U' R2 F' D L2 B' R U2");
    await solve(page);
    await press(page, "To the end");
    await looksSolved(page);
  });
}
