// A worker's side of the engine: it answers one call at a time.

import { Routes, initSync } from "./bindings.js";

/** @import { Host } from "./bindings.js" */
/** @import { Call, News } from "./engine.js" */

/** The least milliseconds between two reports of how far a task has got. */
const REPORT_EVERY = 100;

/**
 * @param {WebAssembly.Module} module
 * @param {Omit<Host, "progress">} tables
 * @param {string} memory
 * @param {(news: News) => void} send
 * @returns {(call: Call) => void}
 */
export function answering(module, tables, memory, send) {
  let reported = 0;
  /** @type {Routes | undefined} */
  let routes;
  /** @type {Host["progress"]} */
  const progress = (report, routine) => {
    if (routine && Date.now() - reported < REPORT_EVERY) return;
    reported = Date.now();
    send({ progress: report });
  };
  return ({ route, options }) => {
    try {
      initSync({ module });
      routes ??= new Routes({ ...tables, progress }, memory);
      send({ answer: routes.call(route, options) });
    } catch (error) {
      // Only the settings can keep a module that has loaded from starting.
      const isUsage = !routes && !(error instanceof WebAssembly.RuntimeError || error instanceof RangeError);
      send(isUsage ? { answer: JSON.stringify({ error: { code: "usage", message: `configure: ${error instanceof Error ? error.message : error}`, repairs: [] } }) } : { crash: String(error) });
    }
  };
}
