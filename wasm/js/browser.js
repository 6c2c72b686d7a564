// Workers in a browser, with their tables in IndexedDB.
//
// The page keeps the tables, as blobs, since a worker that is at work could not finish storing one.

/** @import { Spawn } from "./engine.js" */

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {IDBTransactionMode} mode */
async function store(mode) {
  const opening = indexedDB.open("turnwise", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("tables");
  const database = await resultOf(opening);
  const transaction = database.transaction("tables", mode);
  database.close();
  return transaction.objectStore("tables");
}

/** @returns {Promise<Map<string, Blob>>} */
async function storedTables() {
  const tables = await store("readonly");
  const [names, blobs] = await Promise.all([resultOf(tables.getAllKeys()), resultOf(tables.getAll())]);
  return new Map(names.map((name, index) => [String(name), blobs[index]]));
}

async function compile() {
  const response = await fetch(new URL("./bindings_bg.wasm", import.meta.url));
  // Not every host gives the type that streaming asks for.
  return WebAssembly.compileStreaming(new Response(response.body, { headers: { "content-type": "application/wasm" } }));
}

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/** A quarter of the device's memory, which browsers that tell it cap at 8 GB, and at most 1 GB. */
function usualMemory() {
  const gigabytes = "deviceMemory" in navigator ? Number(navigator.deviceMemory) : 1.5;
  return `${Math.min(1024, 256 * gigabytes)}M`;
}

/** @type {Spawn} */
export async function spawn({ memory = usualMemory(), tables }, hear) {
  const worker = new Worker(new URL("./browser-worker.js", import.meta.url), { type: "module" });
  worker.addEventListener("error", (event) => hear({ crash: event.message || "its worker did not load" }));
  worker.addEventListener("message", ({ data }) => {
    if (!data.table) hear(data);
    // With storage full or switched off, a table lasts as long as its worker.
    else store("readwrite").then((all) => resultOf(all.put(data.table, data.name))).catch(() => {});
  });
  compiled ??= compile();
  compiled.catch(() => (compiled = undefined));
  const [module, stored] = await Promise.all([compiled, tables === false ? undefined : storedTables().catch(() => undefined)]);
  worker.postMessage({ module, memory, stored });
  return { send: (call) => worker.postMessage(call), rest() {}, end: () => worker.terminate() };
}
