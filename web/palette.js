// The colours to paint with, and how many stickers have each.

import { capitalised, html } from "./dom.js";
import { BLANK, letterOf, tint } from "./sticker.js";

/** @import { Colour, Net } from "./api.js" */

export class Palette {
  element = html("div", { class: "palette", role: "radiogroup", "aria-label": "Colour" });
  #net;
  /** @type {Map<string, {input: HTMLInputElement, swatch: HTMLElement, count: HTMLElement}>} */
  #swatches = new Map();

  /**
   * @param {Net} net
   * @param {string} group A name that no other palette on the page has.
   * @param {string} blank What a sticker with no colour means.
   */
  constructor(net, group, blank) {
    this.#net = net;
    for (const colour of [...net.colours, undefined]) {
      const name = capitalised(colour?.name ?? blank);
      const input = html("input", { type: "radio", name: group, "aria-label": name });
      const count = html("span");
      const letter = html("b", {}, colour ? letterOf(net, colour) : BLANK);
      const swatch = html("span", { class: "swatch", "aria-hidden": true }, letter, count);
      tint(swatch, colour);
      this.#swatches.set(colour?.symbol ?? BLANK, { input, swatch, count });
      this.element.append(html("label", { title: name }, input, swatch));
    }
    this.brush = net.colours[0]?.symbol;
  }

  /** The symbol of the chosen colour. */
  get brush() {
    return [...this.#swatches].find(([, { input }]) => input.checked)?.[0] ?? BLANK;
  }

  set brush(symbol) {
    const entry = this.#swatches.get(symbol);
    if (entry) entry.input.checked = true;
  }

  /** The colour that a key stands for, by its letter or its swatch's number. @param {string} key @returns {Colour | undefined} */
  colourOf(key) {
    const { colours } = this.#net;
    return colours.find((each) => letterOf(this.#net, each) === key.toUpperCase()) ?? colours[Number(key) - 1];
  }

  /** @param {string} symbols All the puzzle's stickers. */
  count(symbols) {
    const each = symbols.length / this.#net.colours.length;
    for (const [symbol, { swatch, count }] of this.#swatches) {
      const used = symbols.split(symbol).length - 1;
      count.textContent = symbol === BLANK ? String(used) : `${used}/${each}`;
      swatch.classList.toggle("over", symbol !== BLANK && used > each);
    }
  }
}
