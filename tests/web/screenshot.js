// Takes the README's picture of the page: `npm run screenshot`.

import { join } from "node:path";

import { DESKTOP, ROOT, startSession } from "./session.js";

const position = "D2 F' U2 L2 F R2 B' D2 F2 R' U' B L' D F2 U R B2 L' U";
const session = await startSession();
const { page } = await session.open({ position, mode: "method", method: "cfop" }, DESKTOP);
await page.locator("#solve").click();
await page.locator("#stages li:nth-child(2) button").nth(2).click();
await page.mouse.move(0, 0);
await page.waitForTimeout(600); // Until the cube and the buttons are at rest.
await page.screenshot({ path: join(ROOT, "docs/page.png") });
await session.close();
