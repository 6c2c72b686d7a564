// A running `turnwise serve`, or a plain host of the site in TURNWISE_SITE, and a browser to visit it with.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { createInterface } from "node:readline";

import { chromium } from "playwright-core";

export const ROOT = join(import.meta.dirname, "../..");

export const SITE = process.env.TURNWISE_SITE;

export const DESKTOP = { viewport: { width: 1280, height: 860 } };
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

/** @type {Record<string, string>} */
export const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml" };

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) => folders.map((folder) => join(folder, name)));
  const path = process.env.CHROMIUM ?? candidates.find(existsSync);
  if (!path) throw new Error("no `chromium` on PATH: install it, or set CHROMIUM to the browser's path");
  return path;
}

/** @param {string[]} flags */
export function launch(...flags) {
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", ...flags];
  return chromium.launch({ executablePath: findChromium(), args });
}

async function startServer() {
  const program = process.env.TURNWISE ?? join(ROOT, "target/debug/turnwise");
  if (!existsSync(program)) throw new Error(`${program} is missing: run \`cargo build\`, or set TURNWISE`);
  const server = spawn(program, ["serve", "--port", "0", "--memory", "200M"], {
    env: { TURNWISE_TABLES: join(ROOT, "target/tmp/tables"), ...process.env },
    stdio: ["ignore", "pipe", "inherit"],
  });
  process.on("exit", () => server.kill());
  const stop = () => server.kill() && once(server, "exit");
  for await (const address of createInterface({ input: server.stdout })) return { stop, address };
  throw new Error("the server printed no address");
}

/** Serves a folder's files below a path, as GitHub Pages does, with no header but their type. @param {string} folder */
export async function hostFiles(folder) {
  const server = createServer(({ url = "" }, response) => {
    const name = url.replace("/turnwise/", "") || "index.html";
    if (!readdirSync(folder).includes(name)) response.writeHead(404).end();
    else response.writeHead(200, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" }).end(readFileSync(join(folder, name)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { stop: () => server.close().closeAllConnections(), address: `http://127.0.0.1:${server.address().port}/turnwise` };
}

/** @param {string} [film] The file that the camera shows. */
export async function startSession(film) {
  const { stop, address } = await (SITE ? hostFiles(SITE) : startServer());
  const camera = film ? ["--use-fake-device-for-media-stream", `--use-file-for-fake-video-capture=${film}`, "--deny-permission-prompts"] : [];
  const browser = await launch(...camera);
  return {
    address,
    stop,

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
      await stop();
    },
  };
}
