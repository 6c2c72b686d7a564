// In place of the page's own `transport.js`: on the site, WebAssembly answers the routes.

import { spawn } from "./browser.js";
import { Engine } from "./engine.js";

const engine = new Engine(spawn);

let asked = false;

/** @type {Engine["call"]} */
export function call(route, ...request) {
  asked ||= route === "solve";
  return engine.call(route, ...request);
}

// Most visitors take a while to enter their cube. Unless one is waiting already, the first visit's tables are built meanwhile.
setTimeout(() => asked || engine.call("solve", JSON.stringify({ position: "R U F L D B R2 U2 F' L' D' B'" })), 1000);

export const PRIVACY = "Pictures never leave this device.";

// Only a secure page has service workers. Without one the site works, but not offline.
navigator.serviceWorker?.register("offline.js");
