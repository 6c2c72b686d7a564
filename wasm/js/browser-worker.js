// A worker in a browser. Its first message has the module, and the stored tables if it may keep any.

import { answering } from "./routes.js";

/** A table is read in parts of this size, so that it is never in memory twice. */
const PART = 1 << 24;

/** @param {Map<string, Blob> | undefined} stored */
function tablesIn(stored) {
  return {
    size: (/** @type {string} */ name) => stored?.get(name)?.size,

    /** @param {string} name @param {Uint8Array} into */
    read(name, into) {
      const blob = stored?.get(name);
      if (!blob) return false;
      try {
        for (let at = 0; at < into.length; at += PART) {
          const part = blob.slice(at, at + PART);
          into.set(new Uint8Array(new FileReaderSync().readAsArrayBuffer(part)), at);
        }
        return true;
      } catch {
        // The browser may clear its storage at any time.
        return false;
      }
    },

    /** @param {string} name @param {Uint8Array<ArrayBuffer>} bytes */
    write(name, bytes) {
      if (stored) postMessage({ name, table: new Blob([bytes]) });
    },
  };
}

onmessage = ({ data: { module, memory, stored } }) => {
  const answer = answering(module, tablesIn(stored), memory, (news) => postMessage(news));
  onmessage = ({ data }) => answer(data);
};
