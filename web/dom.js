// Making and finding elements. Text always goes in as text, never as markup.

import { plain } from "./words.js";

/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * The element with this id, which must be of this type.
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new TypeError(`#${id} is not a ${type.name}`);
  return element;
}

/**
 * Sets attributes, and removes those that are undefined.
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, String(value));
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} [attributes]
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  const element = set(document.createElement(tag), attributes);
  element.append(...children);
  return element;
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} [attributes]
 * @param {Node[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  element.append(...children);
  return element;
}

/**
 * @param {Attributes} attributes
 * @param {() => void} action
 * @param {(Node | string)[]} children
 */
export function button(attributes, action, ...children) {
  const element = html("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", action);
  return element;
}

/**
 * @param {string} id
 * @param {() => void} action
 */
export function onClick(id, action) {
  find(id, HTMLElement).addEventListener("click", action);
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * A route's message as a sentence, with its `quoted` parts as code.
 * @param {string} message
 */
export function sentence(message) {
  const parts = capitalised(plain(message)).split("`");
  return parts.map((part, index) => (index % 2 ? html("code", {}, part) : part));
}

/**
 * An error and, if it has a span in `input`, the text around that.
 * @param {import("./api.js").Fault} fault
 * @param {string} [input]
 */
export function faultNotice(fault, input) {
  const notice = html("div", { class: "notice bad" }, html("p", {}, ...sentence(fault.message)));
  if (fault.span && input) {
    const bytes = new TextEncoder().encode(input);
    const [start, end] = fault.span;
    const [before, at, after] = [bytes.subarray(0, start), bytes.subarray(start, end), bytes.subarray(end)].map(
      (part) => new TextDecoder().decode(part),
    );
    if (before || after) {
      notice.append(html("code", {}, before.slice(-30), html("mark", {}, at.slice(0, 60) || " "), after.slice(0, 30)));
    }
  }
  return notice;
}

let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  const element = find("toast", HTMLElement);
  element.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.replaceChildren(), 2500);
}

/**
 * @param {string} text
 * @param {string} what
 */
export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    toast(`${what} copied`);
  } catch {
    // A page reached over plain HTTP from another machine has no clipboard.
    prompt(`${what} to copy`, text);
  }
}

export function prefersStillness() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/**
 * Where each arrow key points on the screen.
 * @type {Record<string, [number, number] | undefined>}
 */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Nothing if the user has switched storage off. @param {"localStorage" | "sessionStorage"} kind */
export function storage(kind) {
  try {
    return window[kind];
  } catch {
    return undefined;
  }
}
