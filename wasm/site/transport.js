// In place of the page's own `transport.js`: on the site, WebAssembly answers the routes.

import { spawn } from "./browser.js";
import { Engine } from "./engine.js";

const engine = new Engine(spawn);

/** @type {Engine["call"]} */
export const call = (...request) => engine.call(...request);

export const PRIVACY = "Pictures never leave this device.";

// Only a secure page has service workers. Without one the site works, but not offline.
navigator.serviceWorker?.register("offline.js");
