// A running `turnwise serve` and a browser to visit it with.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";

import { chromium } from "playwright-core";

export const ROOT = join(import.meta.dirname, "../..");

export const DESKTOP = { viewport: { width: 1280, height: 860 } };
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) => folders.map((folder) => join(folder, name)));
  const path = process.env.CHROMIUM ?? candidates.find(existsSync);
  if (!path) throw new Error("no `chromium` on PATH: install it, or set CHROMIUM to the browser's path");
  return path;
}

async function startServer() {
  const program = process.env.TURNWISE ?? join(ROOT, "target/debug/turnwise");
  if (!existsSync(program)) throw new Error(`${program} is missing: run \`cargo build\`, or set TURNWISE`);
  const server = spawn(program, ["serve", "--port", "0", "--memory", "200M"], {
    env: { TURNWISE_TABLES: join(ROOT, "target/tmp/tables"), ...process.env },
    stdio: ["ignore", "pipe", "inherit"],
  });
  process.on("exit", () => server.kill());
  for await (const address of createInterface({ input: server.stdout })) return { server, address };
  throw new Error("the server printed no address");
}

export async function startSession() {
  const executablePath = findChromium();
  const { server, address } = await startServer();
  const browser = await chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  });
  return {
    address,

    /**
     * Opens the page. `problems` gathers its uncaught errors and any request to another site.
     * @param {Record<string, string>} state
     * @param {import("playwright-core").BrowserContextOptions} device
     */
    async open(state = {}, device = DESKTOP) {
      const page = await browser.newPage(device);
      /** @type {string[]} */
      const problems = [];
      page.on("pageerror", (error) => problems.push(String(error.stack)));
      page.on("request", (request) => request.url().startsWith(address) || problems.push(request.url()));
      page.on("console", (message) => message.text().includes("Content Security") && problems.push(message.text()));
      await page.goto(`${address}/#${new URLSearchParams(state)}`);
      await page.locator("nav [aria-current]").waitFor();
      return { page, problems };
    },

    async close() {
      await browser.close();
      server.kill();
      await once(server, "exit");
    },
  };
}
