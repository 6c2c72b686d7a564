// Putting right, by hand, the faces of a scan that made no cube. They stay in any order and any way up.

import { Latest, netOf } from "./api.js";
import { find, set, toast } from "./dom.js";
import { Flat } from "./flat.js";
import { Palette } from "./palette.js";
import { BLANK, levelsOf, stickerAt } from "./sticker.js";

/** @import { Net, Sight } from "./api.js" */

/** The pixels along a face that is drawn for the scanner. */
const SIDE = 280;

/** From red through green to blue, in turns. @param {number[]} levels */
function hueOf([red, green, blue]) {
  return (Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) / (2 * Math.PI) + 7 / 6) % 1;
}

/** In six equal parts: the palest, and then the others by hue. @param {number[][]} colours */
function sixths(colours) {
  const paleness = (/** @type {number[]} */ levels) => Math.min(...levels) / (Math.max(...levels) || 1);
  const [byPaleness, each] = [colours.toSorted((a, b) => paleness(b) - paleness(a)), colours.length / 6];
  const sorted = [...byPaleness.slice(0, each), ...byPaleness.slice(each).sort((a, b) => hueOf(a) - hueOf(b))];
  return [0, 1, 2, 3, 4, 5].map((part) => sorted.slice(part * each, (part + 1) * each));
}

/**
 * A first guess at each sticker's colour, for a person to check. Lamps differ, so it goes by the other stickers.
 * @param {Net} net @param {number[][]} all
 */
function guesser(net, all) {
  const shares = (/** @type {number[]} */ levels) => levels.map((level) => level / (levels[0] + levels[1] + levels[2] || 1));
  const usual = net.colours.map(levelsOf);
  const symbols = sixths(usual).map(([levels]) => net.colours[usual.indexOf(levels)].symbol);
  const typical = sixths(all.length < 12 ? usual : all).map((part) => shares(part[part.length >> 1]));
  return (/** @type {number[]} */ levels) => {
    const gaps = typical.map((own) => Math.hypot(...shares(levels).map((share, at) => share - own[at])));
    return symbols[gaps.indexOf(Math.min(...gaps))];
  };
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
      const guessed = guesser(net, this.#sights.flatMap(({ face }) => (face?.size === size ? face.colours : [])));
      this.faces = this.#sights.map(({ face }) => (face?.size === size ? face.colours.map(guessed) : Array(size * size).fill(BLANK)));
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

  /** Why the faces as they are painted make no cube. */
  fault() {
    const [painted, each] = [this.faces.flat(), this.faces[0].length];
    const counts = (this.net?.colours ?? []).map(({ name, symbol }) => ({ name, count: painted.filter((own) => own === symbol).length }));
    const wrong = counts.filter(({ count }) => count !== each).map(({ name, count }) => `${name} on ${count}`);
    if (!wrong.length) return "these faces make no cube that can be solved; compare each with your cube again, and see that none is there twice";
    return `each colour belongs on ${each} stickers, but there is ${wrong.join(", ")}`;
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
