// Scanning, with Chromium's fake camera and with files.

import assert from "node:assert/strict";

import { facesOf, photo } from "./film.js";
import { PHONE } from "./session.js";
import { COLOURS, FILMED, SOLVED, press, settles, solve, stickers, visit } from "./steps.js";

/** @param {string[]} faces */
const files = (faces) => faces.map((face, at) => ({ name: `${at}.bmp`, mimeType: "image/bmp", buffer: photo(face) }));

visit("the camera takes each face once it is steady, and the cube lands in the painter", {}, async (page) => {
  await press(page, "Scan my cube");
  await page.getByText("Scanned.").waitFor({ timeout: 90_000 });
  assert.ok(await page.evaluate(() => document.querySelector("video").srcObject.getTracks().every((track) => track.readyState === "ended")));
  // Whichever face came first is on top, so the cube is the same up to its hold.
  const faces = (/** @type {string} */ cube) => facesOf(cube).map((face) => face[4] + [...face].sort().join("")).sort();
  assert.deepEqual(faces(await stickers(page, "#start-painter")), faces(FILMED));
  await solve(page);
}, { ...PHONE, permissions: ["camera"] });

visit("without a camera, photos will do, and they bring their own puzzle", {}, async (page) => {
  await press(page, "Scan");
  await page.getByText(/The camera was not allowed.*Choose a photo/).waitFor();
  await page.locator("#photos").setInputFiles({ name: "notes.png", mimeType: "image/png", buffer: Buffer.from("R U") });
  await page.getByText("notes.png is no picture").waitFor();

  // With two centres exchanged, the faces fit together in several ways.
  const cube = [..."URFDLB"].flatMap((face) => Array(16).fill(face)).with(5, "F").with(37, "U").join("");
  const faces = facesOf(cube);
  await page.locator("#photos").setInputFiles(files(faces.with(5, faces[0])));
  await page.getByText(/photo 1 and photo 6|fit worst|different colours/i).waitFor();
  await press(page, "Take photo 6 again");
  await page.locator("#photos").setInputFiles(files([faces[5]]));
  await page.getByText("more than one way").waitFor();
  assert.equal(await page.locator("#puzzle").inputValue(), "4x4x4");
  assert.equal(await stickers(page, "#flat"), cube);
  assert.ok((await page.locator("#start-painter .fault").count()) > 0);

  await page.goBack();
  await settles(() => stickers(page, "#flat"), SOLVED);
  await press(page, "Scan");
  await press(page, "Paint instead");
  await page.getByText("48 stickers to go").waitFor();
});

visit("a scan that makes no cube is corrected by hand", {}, async (page) => {
  await press(page, "Scan");
  const faces = facesOf(FILMED);
  const blank = { name: "desk.bmp", mimeType: "image/bmp", buffer: photo("U") };
  await page.locator("#photos").setInputFiles([...files(faces.slice(0, 5).with(1, `D${faces[1].slice(1)}`)), blank]);
  await press(page, "Correct by hand");
  await press(page, "Done");
  await page.getByText("Face 6 still has blank stickers").waitFor();
  // It is typed upside down.
  await page.locator("#corrected-face .sticker").first().focus();
  await page.keyboard.type([...faces[5]].reverse().map((face) => COLOURS[face][0]).join(""));
  await press(page, "Correct face 2");
  await page.locator("#corrector").getByLabel(COLOURS[faces[1][0]]).and(page.getByRole("radio")).check();
  await press(page, "Face 2, sticker 1: yellow");
  await press(page, "Done");
  await page.getByText("Scanned.").waitFor();
  assert.equal(await stickers(page, "#start-painter"), FILMED);
}, PHONE);
