// Putting right, by hand, the faces of a scan that made no cube. They stay in any order and any way up.

import { Latest, netOf } from "./api.js";
import { find, set, toast } from "./dom.js";
import { Flat } from "./flat.js";
import { Palette } from "./palette.js";
import { BLANK, levelsOf, stickerAt } from "./sticker.js";

/** @import { Net, Sight } from "./api.js" */

/** A colour is taken for white if its dimmest channel has this share of its brightest. */
const PALE = 0.55;
/** The pixels along a face that is drawn for the scanner. */
const SIDE = 280;

/** In degrees. @param {number[]} levels */
function hueOf([red, green, blue]) {
  return (Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) * 180) / Math.PI;
}

/** A first guess at a sticker's colour, for a person to check. @param {Net} net @param {number[]} levels */
function guessed(net, levels) {
  const isPale = (/** @type {number[]} */ colour) => Math.min(...colour) >= PALE * Math.max(...colour);
  const gaps = net.colours.map(levelsOf).map((colour) => {
    return isPale(colour) === isPale(levels) ? 180 - Math.abs(Math.abs(hueOf(colour) - hueOf(levels)) - 180) : Infinity;
  });
  return net.colours[gaps.indexOf(Math.min(...gaps))].symbol;
}

/** The size that most of the faces have. @param {Sight[]} sights */
function commonSize(sights) {
  const sizes = sights.flatMap(({ face }) => face?.size ?? []);
  const count = (/** @type {number} */ size) => sizes.filter((other) => other === size).length;
  return sizes.toSorted((a, b) => count(b) - count(a))[0] ?? 3;
}

export class Corrector {
  /** The face on show. */
  current = 0;
  /** Each face's stickers, row by row. @type {string[][]} */
  faces = [];
  /** @type {Net | undefined} */
  net;
  #element = find("corrector", HTMLElement);
  #drawing = find("corrected-face", SVGSVGElement);
  #size = find("corrected-size", HTMLSelectElement);
  #latest = new Latest();
  #onChange;
  /** @type {Sight[]} */
  #sights = [];
  /** @type {Palette | undefined} */
  #palette;
  /** @type {Flat | undefined} */
  #flat;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    this.#size.addEventListener("change", () => this.#start());
    this.#drawing.addEventListener("click", ({ target }) => this.#paint(stickerAt(this.#drawing, target), this.#palette?.brush));
    this.#drawing.addEventListener("keydown", (event) => {
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      const [index, typed] = [stickerAt(this.#drawing, event.target), this.#palette?.colourOf(event.key)?.symbol];
      if (index === undefined || !(typed || [" ", "Enter"].includes(event.key))) return;
      event.preventDefault();
      this.#paint(index, typed ?? this.#palette?.brush);
      if (typed) this.#flat?.stickers[index + 1]?.element.focus();
    });
  }

  get isOpen() {
    return !this.#element.hidden;
  }

  /** @param {Sight[]} sights Six of them. */
  open(sights) {
    this.#sights = sights;
    this.#size.value = String(commonSize(sights));
    this.#start();
  }

  close() {
    this.#latest.stop();
    this.#element.hidden = true;
  }

  /** A face that was not found, or was taken for another size, starts blank. */
  #start() {
    const size = Number(this.#size.value);
    this.#latest.run(async (signal) => {
      const net = await netOf(`${size}x${size}x${size}`, signal);
      this.net = net;
      this.faces = this.#sights.map(({ face }) => (face?.size === size ? face.colours.map((levels) => guessed(net, levels)) : Array(size * size).fill(BLANK)));
      this.#flat = new Flat(this.#drawing, net, net.stickers.slice(0, size * size));
      this.#palette = new Palette(net, "corrector", "blank");
      find("corrector-palette", HTMLElement).replaceChildren(this.#palette.element);
      this.#element.hidden = false;
      this.show(Math.max(0, this.unfinished()));
    }, (fault) => toast(fault.message));
  }

  /** The first face that has a blank, or -1. */
  unfinished() {
    return this.faces.findIndex((face) => face.includes(BLANK));
  }

  /** @param {number} face */
  show(face) {
    this.current = face;
    this.#flat?.show(this.faces[face].join(""));
    this.#flat?.stickers.forEach(({ element }, index) => {
      const name = this.#colour(this.faces[face][index])?.name ?? "blank";
      set(element, { role: "button", tabindex: 0, "aria-label": `Face ${face + 1}, sticker ${index + 1}: ${name}` });
    });
    this.#palette?.count(this.faces.flat().join(""));
    this.#onChange();
  }

  /** @param {string} symbol */
  #colour(symbol) {
    return this.net?.colours.find((colour) => colour.symbol === symbol);
  }

  /** The CSS colours of a face's stickers. @param {number} face */
  coloursOf(face) {
    return this.faces[face].map((symbol) => this.#colour(symbol)?.css ?? "#888");
  }

  /** @param {number | undefined} index @param {string | undefined} symbol */
  #paint(index, symbol) {
    if (index === undefined || !symbol) return;
    this.faces[this.current][index] = symbol;
    this.show(this.current);
  }

  /** The faces as flawless photos, since it is photos that the routes fit together. */
  pictures() {
    return this.faces.map(({ length }, face) => {
      const size = Math.sqrt(length);
      const [cell, margin] = [SIDE / size, SIDE / 7];
      const canvas = new OffscreenCanvas(SIDE + 2 * margin, SIDE + 2 * margin);
      const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
      context.fillStyle = "#111";
      context.fillRect(0, 0, canvas.width, canvas.height);
      this.coloursOf(face).forEach((colour, at) => {
        context.fillStyle = colour;
        context.fillRect(margin + ((at % size) + 0.07) * cell, margin + (Math.floor(at / size) + 0.07) * cell, 0.86 * cell, 0.86 * cell);
      });
      return canvas;
    });
  }
}
