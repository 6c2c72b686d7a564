// A worker in Node.js. Its first message is the module.

import { closeSync, mkdirSync, openSync, readSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parentPort, workerData } from "node:worker_threads";

import { answering } from "./routes.js";

const { memory, folder } = workerData;

/**
 * Tables are a cache, so one that cannot be read or written is done without.
 * @template T @param {() => T} act
 */
function ifPossible(act) {
  try {
    return folder ? act() : undefined;
  } catch {
    return undefined;
  }
}

/** @param {string} name @param {Uint8Array} into */
function read(name, into) {
  const file = openSync(join(folder, name), "r");
  try {
    return readSync(file, into) === into.length;
  } finally {
    closeSync(file);
  }
}

/** The file has its name only once it is whole. @param {string} name @param {Uint8Array} bytes */
function write(name, bytes) {
  const partial = join(folder, `${crypto.randomUUID()}.partial`);
  mkdirSync(folder, { recursive: true });
  try {
    writeFileSync(partial, bytes);
    renameSync(partial, join(folder, name));
  } finally {
    rmSync(partial, { force: true });
  }
}

/** @type {Parameters<typeof answering>[1]} */
const tables = {
  size: (name) => ifPossible(() => statSync(join(folder, name)).size),
  read: (name, into) => ifPossible(() => read(name, into)) ?? false,
  write: (name, bytes) => ifPossible(() => write(name, bytes)),
};
parentPort?.once("message", (module) => parentPort?.on("message", answering(module, tables, memory, (news) => parentPort?.postMessage(news))));
