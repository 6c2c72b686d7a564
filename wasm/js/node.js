// Workers in Node.js, with their tables in a folder.

import { readFile } from "node:fs/promises";
import { homedir, totalmem } from "node:os";
import { join } from "node:path";
import { env } from "node:process";
import { Worker } from "node:worker_threads";

/** @import { Spawn } from "./engine.js" */

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

function usualFolder() {
  const cache = env.LOCALAPPDATA || env.XDG_CACHE_HOME || join(homedir(), ".cache");
  return join(env.TURNWISE_TABLES || join(cache, "turnwise"), "javascript");
}

/** @type {Spawn} */
export async function spawn({ memory = `${Math.min(1536, Math.floor(totalmem() / 2 ** 22))}M`, tables = usualFolder() }, hear) {
  compiled ??= readFile(new URL("./bindings_bg.wasm", import.meta.url)).then((bytes) => WebAssembly.compile(bytes));
  // The worker starts while the module is compiled.
  const worker = new Worker(new URL("./node-worker.js", import.meta.url), { workerData: { memory, folder: tables }, execArgv: [] });
  worker.on("message", hear).on("error", (error) => hear({ crash: String(error) }));
  await compiled.then((module) => worker.postMessage(module), (error) => worker.terminate().then(() => Promise.reject(error)));
  return {
    send(call) {
      worker.ref();
      worker.postMessage(call);
    },
    // An idle worker does not keep the process alive.
    rest: () => worker.unref(),
    end: () => void worker.terminate(),
  };
}
