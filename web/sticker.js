// One sticker as drawn, on a net or in 3D.

import { set, svg } from "./dom.js";

/** @import { Colour, Net, Point } from "./api.js" */

/** The symbol of a sticker that is blank or does not matter. */
export const BLANK = "?";

/** @param {Point[]} points @returns {Point} */
export function centreOf(points) {
  const mean = (/** @type {0 | 1} */ axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  return [mean(0), mean(1)];
}

/** @param {Point} from @param {Point} to @param {number} share @returns {Point} */
export function towards(from, to, share) {
  return [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
}

/** @param {Point} point */
export function written(point) {
  return `${point[0].toFixed(2)} ${point[1].toFixed(2)}`;
}

/**
 * The path of a polygon, shrunk to leave a gap and with its corners rounded.
 * @param {Point[]} polygon
 */
export function outline(polygon) {
  const centre = centreOf(polygon);
  const points = polygon.map((point) => towards(point, centre, 0.1));
  const corners = points.map((point, index) => {
    const [before, after] = [index + points.length - 1, index + 1].map((other) =>
      written(towards(point, points[other % points.length], 0.2)),
    );
    return `${before}Q${written(point)} ${after}`;
  });
  return `M${corners.join("L")}Z`;
}

/**
 * A colour's initial or, if an earlier colour has that, its last letter that is free: E for grey and K for pink.
 * @param {Net} net
 * @param {Colour} colour
 */
export function letterOf(net, colour) {
  const names = net.colours.map(({ name }) => name.toUpperCase());
  const [initials, at] = [names.map((name) => name[0]), net.colours.indexOf(colour)];
  if (initials.indexOf(initials[at]) === at) return initials[at];
  return [...names[at]].findLast((letter) => !initials.includes(letter)) ?? colour.symbol;
}

/** Its red, green and blue. @param {Colour} colour */
export function levelsOf({ css }) {
  return [1, 3, 5].map((at) => parseInt(css.slice(at, at + 2), 16));
}

/**
 * Gives an element the colour, and an ink that can be read on it.
 * @param {HTMLElement | SVGElement} element
 * @param {Colour | undefined} colour A `#rrggbb` colour, or none for a blank.
 */
export function tint(element, colour) {
  const [red, green, blue] = colour ? levelsOf(colour) : [];
  const light = 0.3 * red + 0.59 * green + 0.11 * blue > 112;
  element.style.setProperty("--colour", colour?.css ?? "");
  element.style.setProperty("--ink", colour ? (light ? "#101218" : "#ffffff") : "");
}

export class Sticker {
  path = svg("path");
  text = svg("text");
  element = svg("g", { class: "sticker" }, this.path, this.text);
  #net;

  /** @param {Net} net @param {number} index */
  constructor(net, index) {
    this.#net = net;
    set(this.element, { "data-index": index });
  }

  /** @param {string} symbol @param {boolean} faulty */
  show(symbol, faulty) {
    this.element.classList.toggle("fault", faulty);
    if (this.element.dataset.symbol === symbol) return;
    const colour = this.#net.colours.find((each) => each.symbol === symbol);
    this.element.dataset.symbol = symbol;
    this.text.textContent = colour ? letterOf(this.#net, colour) : "";
    tint(this.element, colour);
  }
}

/**
 * The index of the sticker of `drawing` that `target` is part of.
 * @param {Element} drawing
 * @param {EventTarget | null} target
 */
export function stickerAt(drawing, target) {
  const element = target instanceof Element && drawing.contains(target) ? target.closest(".sticker") : null;
  return element ? Number(element.getAttribute("data-index")) : undefined;
}
