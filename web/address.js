// The page's state, kept after the `#` of its address so that a link shares it.

let state = new URLSearchParams(location.hash.slice(1));
let timer = 0;

/** @param {string} key */
export function get(key) {
  return state.get(key) ?? "";
}

/**
 * Changes the state. An empty value is the default and is left out.
 * @param {Record<string, string>} changes
 */
export function put(changes) {
  for (const [key, value] of Object.entries(changes)) {
    if (value) state.set(key, value);
    else state.delete(key);
  }
  // Browsers ration changes of address, and painting makes many.
  timer ||= setTimeout(link, 300);
}

/**
 * The same, as a step that the Back button undoes.
 * @param {Record<string, string>} changes
 */
export function go(changes) {
  history.pushState(null, "", link());
  put(changes);
  link();
}

/** Brings the address up to date and returns it. */
export function link() {
  clearTimeout(timer);
  timer = 0;
  const url = new URL(location.href);
  url.hash = String(state);
  history.replaceState(null, "", url);
  return url.href;
}

/** @param {() => void} listener Called when the user goes to another address of this page. */
export function onChange(listener) {
  addEventListener("popstate", () => {
    clearTimeout(timer);
    timer = 0;
    state = new URLSearchParams(location.hash.slice(1));
    listener();
  });
}

/** The changes that drop what belongs to one puzzle. */
export function withoutPuzzle() {
  const keys = ["position", "mode", "goal", "painted", "colour", "moves", "metric", "solution", "step", "proof", "length", "unsure", "fits", "alg", "from"];
  return Object.fromEntries(keys.map((key) => [key, ""]));
}
