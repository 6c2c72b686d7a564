// Calls a route of the server. The site has a file of this name that calls WebAssembly instead.

export const PRIVACY = "Pictures go only to your own Turnwise server, which keeps none.";

/**
 * The route's object, which may be an `error`. It fails only if the signal aborts it.
 * @param {string} route
 * @param {string} options As JSON.
 * @param {AbortSignal} [signal]
 * @param {(progress: any) => void} [onProgress]
 * @returns {Promise<any>}
 */
export async function call(route, options, signal, onProgress) {
  let answer;
  try {
    const response = await fetch(`api/${route}`, {
      method: "POST",
      headers: { "content-type": "application/json", accept: onProgress ? "application/x-ndjson" : "application/json" },
      body: options,
      signal,
    });
    for await (const line of lines(response)) {
      const object = JSON.parse(line);
      if (object.progress) onProgress?.(object.progress);
      else answer = object;
    }
  } catch {
    // Reported below, as an answer that never came.
  }
  signal?.throwIfAborted();
  return answer ?? { error: { code: "io", message: "the server does not answer: is `turnwise serve` still running?" } };
}

/** @param {Response} response */
async function* lines(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const parts = (rest + chunk.value).split("\n");
    rest = parts.pop() ?? "";
    yield* parts;
  }
  if (rest) yield rest;
}
