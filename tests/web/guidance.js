// What the page tells a newcomer, and the work that it must not lose.

import assert from "node:assert/strict";

import { PHONE } from "./session.js";
import { AFTER_R_U, SOLVED, SUPERFLIP, press, settles, solve, stickers, visit } from "./steps.js";

const WHITE_CROSS = "?U?UUU?U??R??R?????F??F????????D?????L??L?????B??B????";
const text = (page, selector) => page.locator(selector).textContent();

visit("a painted goal keeps its colours when the scramble turns the cube over", { position: "F R U B' L2 D z2", goal: WHITE_CROSS, painted: WHITE_CROSS }, async (page) => {
  await solve(page);
  await press(page, "To the end");
  assert.equal(await text(page, "#count"), "Goal reached");
  assert.match(await stickers(page, "#flat"), /^.{27}.U.UUU.U./);

  await page.locator("#goal").selectOption("cross");
  await page.locator("#colour").selectOption("red");
  await solve(page);
  assert.match(await text(page, "#summary"), /red cross/);
  await press(page, "Explore");
  await page.locator("nav").getByText("Solve").click();
  await page.locator("#goal").selectOption("painted");
  assert.equal(await stickers(page, "#goal-painter"), WHITE_CROSS);
});

visit("a blank or half-painted puzzle is never called solved", {}, async (page) => {
  await press(page, "Paint it");
  await page.keyboard.type("gy");
  assert.match(await stickers(page, "#start-painter"), /^FD\?\?U/);
  await press(page, "Blank");
  await page.locator("#solve").click();
  await page.getByText("Paint the stickers first").waitFor();
  await page.locator("#position").fill(WHITE_CROSS);
  await page.locator("#solve").click();
  await page.getByText("Paint the rest of the stickers first").waitFor();
  await page.locator("#position").fill(AFTER_R_U.replace(/./g, (face, at) => (at % 9 % 2 || at % 9 === 4 ? face : "?")));
  await solve(page);
  await press(page, "To the end");
  assert.equal(await text(page, "#count"), "Painted stickers done");
});

visit("another scheme, typed with commas, keeps its colours when it is filled in", {}, async (page) => {
  const japanese = (/** @type {string} */ cube) => cube.replace(/[DB]/g, (face) => (face === "D" ? "B" : "D"));
  const names = { U: "white", R: "red", F: "green", D: "yellow", L: "orange", B: "blue" };
  await page.locator("#position").fill([...japanese(AFTER_R_U)].map((face) => names[face][0]).with(0, "?").join(", "));
  await page.getByRole("button", { name: "Fill in" }).click();
  await settles(() => stickers(page, "#start-painter"), japanese(AFTER_R_U));
  await page.locator("#position").fill([...japanese(SOLVED)].map((face) => names[face]).join(", "));
  await settles(() => stickers(page, "#start-painter"), japanese(SOLVED));
});

visit("a proof and the place in it survive a swipe, a stray tap and a reload", { position: "R U F", mode: "shortest" }, async (page) => {
  await solve(page);
  assert.equal(await text(page, "#now-words"), "Hold the white centre on top and the green centre towards you.");
  for (const name of ["Next move", "Next move", "Previous move"]) await press(page, name);
  assert.equal(await text(page, "#now"), "UTo go back: top face, clockwise");
  const [before, sticker] = [await stickers(page, "#start-painter"), page.locator('#start-painter [data-index="19"]')];
  await sticker.scrollIntoViewIfNeeded();
  const { x, y } = await sticker.boundingBox();
  const finger = await page.context().newCDPSession(page);
  for (const [type, ...places] of [["touchStart", 10], ["touchMove", 50], ["touchMove", 90], ["touchEnd"]]) {
    await finger.send("Input.dispatchTouchEvent", { type, touchPoints: places.map((down) => ({ x: x + 10, y: y + down })) });
  }
  assert.equal(await stickers(page, "#start-painter"), before);
  await sticker.tap();
  await page.locator("#player").waitFor({ state: "hidden" });
  await press(page, "Undo");
  await page.waitForURL(/proof=shortest/);
  for (const reloads of [false, true]) {
    if (reloads) await page.reload();
    await page.getByText("proven shortest").waitFor();
    assert.equal(await text(page, "#count"), "1 of 3");
  }
}, PHONE);

visit("a search's best so far survives a reload, and its progress is in view", { position: SUPERFLIP, mode: "shortest" }, async (page) => {
  await page.locator("#solve").click();
  await page.waitForURL(/solution=/);
  await settles(async () => {
    const box = await page.locator("#cancel").boundingBox();
    return box?.y > 0 && box.y + box.height < PHONE.viewport.height;
  }, true);
  assert.doesNotMatch(await text(page, "#working-text"), /htm/);
  await page.reload();
  await page.locator("#player").waitFor();
}, PHONE);

for (const [puzzle, alg, words, hold] of [
  ["pyraminx", "u'", "The tip of the top corner, anticlockwise", /Front face: turn it towards you, with the bottom face below it/],
  ["skewb", "R", "The half around the bottom-back-right corner, clockwise", /Choose any face as the top.*Top face: turn it towards you, with the back face on top/],
  ["megaminx", "BR2'", "Back right face, two steps anticlockwise", /Top face: hold the white centre towards you, with the green centre below it/],
  ["5x5x5", "Rw", "2 right layers, clockwise", /Top face: hold the white centre towards you, with the blue centre on top/],
]) {
  visit(`a ${puzzle} is explained and drawn in 3D`, { puzzle, alg }, async (page) => {
    await press(page, "Blank");
    assert.match(await text(page, "#start-painter .guide p"), hold);
    const { width } = await page.locator("#start-painter svg:visible").last().locator(".sticker").first().boundingBox();
    assert.ok(width > 30, `${width}`);
    await press(page, "Explore");
    await settles(() => text(page, "#now-words"), words);
    assert.ok((await page.locator("#cube .sticker:visible").count()) > 8);
    assert.doesNotMatch(await text(page, "#facts"), /centers/);
  }, PHONE);
}

visit("painting one big cube over another shows no error on the way", { puzzle: "4x4x4" }, async (page) => {
  await page.locator('#start-painter [role="button"]').first().focus();
  for (const key of "grybo") {
    await page.keyboard.press(key);
    await settles(() => page.locator("#verdict").getAttribute("aria-busy"), "false");
    assert.equal(await page.locator("#verdict .bad, #start-painter .fault").count(), 0);
  }
});

visit("an alg's effect and moves are put into words, and a phone shows every view", { view: "explore", alg: "M2 U M U2 M' U M2" }, async (page) => {
  await page.getByText("3 edges go round: top front → top right → top left.").waitFor();
  await press(page, "Explain");
  assert.match(await text(page, "#meanings"), /U2top face, half a turn/);
  await press(page, "Close");
  // This leaves a shape from which it cannot be repeated.
  await page.locator("#puzzle").selectOption({ label: "Square-1" });
  await page.getByText("Type an alg").waitFor();
  await page.locator("#alg").fill("(1,0) /");
  await page.getByText("The middle layer is flipped.").waitFor();
  await press(page, "Fewest moves");
  await page.locator("#fmc-view").waitFor();
}, PHONE);

visit("a Megaminx's colours go by letters of their names, on the stickers and in the text", { puzzle: "megaminx" }, async (page) => {
  assert.deepEqual(await page.locator("#start-painter .swatch b").allTextContents(), [..."WGRBYPELOSCK?"]);
  await press(page, "Blank");
  await page.keyboard.type("k");
  const typed = await page.locator("#position").inputValue();
  assert.match(typed, /^K\?{4}W/);
  await page.locator("#position").fill(typed.replace("K", "e"));
  await page.getByRole("button", { name: "Top face, sticker 1: grey" }).waitFor();
  await page.getByText("No fault so far").waitFor();
});

visit("a repainted sticker gets its repair once the user has finished", { position: "R U F" }, async (page) => {
  await page.getByText("It can be solved").waitFor();
  await page.locator('#start-painter [data-index="0"]').focus();
  await page.keyboard.type("r");
  await page.getByText("Keep painting").waitFor();
  await page.locator("#solve").click();
  await page.locator("#verdict .repair").first().click();
  await page.getByText("It can be solved").waitFor();
});

visit("a scan's doubt survives a reload, and Undo comes back from another puzzle", { position: AFTER_R_U, unsure: "3.17" }, async (page) => {
  await page.getByText("hard to make out").waitFor();
  await page.locator("#puzzle").selectOption("2x2x2");
  await settles(async () => (await stickers(page, "#start-painter")).length, 24);
  await press(page, "Undo");
  await page.getByText("hard to make out").waitFor();
  assert.equal(await stickers(page, "#start-painter"), AFTER_R_U);
});

visit("a link's moves that solve nothing are not called shortest", { position: "R U F", solution: "D", proof: "shortest" }, async (page) => {
  await settles(() => text(page, "#summary"), "1 move these moves do not solve it");
});
