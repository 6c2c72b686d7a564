// A net to paint on, by pointer or keyboard, with its palette.

import { ARROWS, button, capitalised, html, set, svg } from "./dom.js";
import { Flat } from "./flat.js";
import { centresOf, facesOf } from "./geometry.js";
import { Palette } from "./palette.js";
import { BLANK, stickerAt } from "./sticker.js";
import { firstHoldInWords, viewInWords } from "./words.js";

/** @import { Net } from "./api.js" */
/**
 * @typedef {object} Purpose
 * @property {string} blank What a sticker with no colour means.
 * @property {string} advice What to say until a face is chosen.
 * @property {(symbols: string, sameStroke: boolean) => void} onPaint
 * @property {(face: number) => void} [onFace] Makes the painter say how to hold the puzzle for each face.
 */

/** The order in which typing goes through the faces: that of the net. */
const FACE_TOUR = [0, 4, 2, 1, 5, 3];
/** With more stickers than this, the net's are too small for a finger, and one face is also drawn large. */
const MOST_TAPPABLE = 54;

export class Painter {
  symbols;
  #net;
  #purpose;
  #drawing = svg("svg", { role: "group", "aria-label": "Stickers. Arrow keys move, and a colour’s letter paints." });
  #flat;
  #closeUp = svg("svg", { "aria-hidden": true });
  /** @type {Flat | undefined} */
  #enlarged;
  /** @type {number[]} */
  #faults = [];
  #guide = html("p", { class: "hint", "aria-live": "polite" });
  #freeCentres = html("input", { type: "checkbox" });
  #palette;
  #cursor = 0;
  #perFace;

  /** @param {HTMLElement} container @param {Net} net @param {Purpose} purpose */
  constructor(container, net, purpose) {
    this.#net = net;
    this.#purpose = purpose;
    this.#perFace = net.solved.length / net.colours.length;
    this.symbols = net.solved;
    this.#flat = new Flat(this.#drawing, net);
    this.#palette = new Palette(net, container.id, purpose.blank);
    container.hidden = Boolean(net.pictures);
    if (net.pictures) return;
    this.#flat.stickers.forEach(({ element }, index) => set(element, { role: "button", tabindex: index ? -1 : 0 }));
    this.#guide.textContent = purpose.advice;
    const centres = html("label", { class: "hint", title: "For another colour scheme or hold" }, this.#freeCentres, "Paint centres");
    centres.hidden = !purpose.onFace || !this.#centres().length;
    const turner = (/** @type {1 | -1} */ way, /** @type {string} */ name) =>
      button({ class: "icon", "aria-label": `${name} face` }, () => this.#turnFace(way), way > 0 ? "›" : "‹");
    const closeUp = html("div", { class: "close-up" }, turner(-1, "Previous"), this.#closeUp, turner(1, "Next"));
    closeUp.hidden = net.solved.length <= MOST_TAPPABLE;
    if (!closeUp.hidden) this.#enlarge(0);
    container.replaceChildren(
      this.#drawing,
      closeUp,
      this.#palette.element,
      html("div", { class: "guide" }, this.#guide, centres),
    );
    for (const drawing of [this.#drawing, this.#closeUp]) this.#listen(drawing);
    this.#drawing.addEventListener("keydown", (event) => {
      if (!event.altKey && !event.ctrlKey && !event.metaKey && this.#press(event.key)) event.preventDefault();
    });
    this.show(net.solved);
  }

  /** Puts a colour on the brush. @param {string} symbol */
  choose(symbol) {
    this.#palette.brush = symbol;
  }

  /** @param {string} symbols @param {number[]} [faults] */
  show(symbols, faults = []) {
    this.symbols = symbols;
    this.#faults = faults;
    this.#flat.show(symbols, faults);
    this.#enlarged?.show(symbols, faults);
    this.#flat.stickers.forEach(({ element }, index) => {
      const fault = faults.includes(index) ? ", at fault" : "";
      set(element, { "aria-label": `${this.#place(index)}: ${this.#colourAt(index)}${fault}` });
    });
    this.#palette.count(symbols);
  }

  /** The stickers as they are, with all but the fixed centres blank. */
  blanked() {
    const centres = this.#centres();
    return [...this.symbols].map((symbol, index) => (centres.includes(index) ? symbol : BLANK)).join("");
  }

  /** Says this until a face is chosen. @param {string} advice */
  advise(advice) {
    this.#guide.textContent = advice;
  }

  /** Puts the cursor on the first sticker. */
  restart() {
    this.#moveCursor(0);
  }

  /** @param {number} face */
  #enlarge(face) {
    const { stickers } = facesOf(this.#net)[face];
    this.#enlarged = new Flat(this.#closeUp, this.#net, this.#net.stickers.map((polygon, index) => (stickers.includes(index) ? polygon : [])));
    this.#enlarged.show(this.symbols, this.#faults);
    this.#flat.stickers.forEach(({ element }, index) => element.classList.toggle("aside", !stickers.includes(index)));
  }

  #tour() {
    return this.#net.colours.length === 6 ? FACE_TOUR : [...this.#net.colours.keys()];
  }

  /** @param {1 | -1} way */
  #turnFace(way) {
    const tour = this.#tour();
    const place = tour.indexOf(Math.floor(this.#cursor / this.#perFace));
    this.#moveCursor(tour[(place + way + tour.length) % tour.length] * this.#perFace);
  }

  /** Paints with the brush, or takes the colour of a centre. @param {number} index */
  tap(index) {
    if (this.#locked(index)) this.choose(this.symbols[index]);
    else this.#paint(index, this.#palette.brush, false);
  }

  #centres() {
    return centresOf(this.#net);
  }

  /** @param {number} index */
  #locked(index) {
    return !this.#freeCentres.checked && this.#centres().includes(index);
  }

  /** @param {number} index */
  #colourAt(index) {
    return this.#net.colours.find(({ symbol }) => symbol === this.symbols[index])?.name ?? this.#purpose.blank;
  }

  /** @param {number} index */
  #place(index) {
    const { size } = this.#net;
    const [face, cell] = [Math.floor(index / this.#perFace), index % this.#perFace];
    const where = size ? `row ${Math.floor(cell / size) + 1}, column ${(cell % size) + 1}` : `sticker ${cell + 1}`;
    return `${capitalised(this.#net.colours[face].face)} face, ${where}`;
  }

  /** @param {number} index @param {string} symbol @param {boolean} sameStroke @returns {boolean} Whether it changed. */
  #paint(index, symbol, sameStroke) {
    if (this.#locked(index) || this.symbols[index] === symbol) return false;
    this.show(this.symbols.slice(0, index) + symbol + this.symbols.slice(index + 1));
    this.#purpose.onPaint(this.symbols, sameStroke);
    return true;
  }

  /** @param {number} index */
  #moveCursor(index) {
    const { stickers } = this.#flat;
    set(stickers[this.#cursor].element, { tabindex: -1 });
    set(stickers[index].element, { tabindex: 0 }).focus({ preventScroll: true });
    const [before, face] = [this.#cursor, index].map((each) => Math.floor(each / this.#perFace));
    this.#cursor = index;
    if (this.#enlarged && face !== before) this.#enlarge(face);
    if (!this.#purpose.onFace) return;
    const start = face === 0 && !this.#centres().length ? `${firstHoldInWords(this.#net)} ` : "";
    const advice = `${start}${capitalised(this.#net.colours[face].face)} face: ${viewInWords(this.#net, this.symbols, face)}.`;
    if (this.#guide.textContent !== advice) this.#guide.textContent = advice;
    this.#purpose.onFace(face);
  }

  /** The sticker after the cursor, or before it, in typing order. @param {1 | -1} way */
  #following(way) {
    const tour = this.#tour().flatMap((face) => Array.from({ length: this.#perFace }, (_, cell) => face * this.#perFace + cell));
    return tour[tour.indexOf(this.#cursor) + way] ?? this.#cursor;
  }

  /** The nearest sticker in a direction, preferring those straight ahead. @param {[number, number]} way */
  #neighbour([right, down]) {
    const [fromX, fromY] = this.#flat.centres[this.#cursor];
    const costs = this.#flat.centres.map(([x, y]) => {
      const ahead = (x - fromX) * right + (y - fromY) * down;
      return ahead > 1 ? ahead + 3 * Math.abs((x - fromX) * down + (y - fromY) * right) : Infinity;
    });
    const least = Math.min(...costs);
    return least < Infinity ? costs.indexOf(least) : this.#cursor;
  }

  /** A mouse paints as it drags. A finger may be scrolling, so it paints only by a tap. @param {SVGSVGElement} drawing */
  #listen(drawing) {
    /** Undefined between strokes; then whether this one has changed anything. @type {boolean | undefined} */
    let changed;
    /** The sticker under a finger that has not yet lifted or scrolled. @type {number | undefined} */
    let touched;
    drawing.addEventListener("pointerdown", (event) => {
      const index = stickerAt(drawing, event.target);
      touched = event.pointerType === "touch" ? index : undefined;
      if (index === undefined || event.button !== 0 || touched !== undefined) return;
      drawing.setPointerCapture(event.pointerId);
      this.#moveCursor(index);
      const before = this.symbols;
      this.tap(index);
      changed = this.symbols !== before;
    });
    const under = (/** @type {PointerEvent} */ event) => stickerAt(drawing, document.elementFromPoint(event.clientX, event.clientY));
    drawing.addEventListener("pointermove", (event) => {
      if (changed === undefined) return;
      const index = under(event);
      if (index !== undefined && this.#paint(index, this.#palette.brush, changed)) changed = true;
    });
    drawing.addEventListener("pointerup", (event) => {
      if (touched === undefined || under(event) !== touched) return;
      this.#moveCursor(touched);
      if (!this.#enlarged || drawing === this.#closeUp) this.tap(touched);
    });
    drawing.addEventListener("lostpointercapture", () => (changed = touched = undefined));
  }

  /** @param {string} key @returns {boolean} Whether the key means something here. */
  #press(key) {
    const way = ARROWS[key];
    const colour = this.#palette.colourOf(key);
    if (way) this.#moveCursor(this.#neighbour(way));
    else if (key === " " || key === "Enter") this.tap(this.#cursor);
    else if (key === "Backspace") {
      this.#moveCursor(this.#following(-1));
      this.#paint(this.#cursor, BLANK, false);
    } else if (colour || [BLANK, "0", "Delete"].includes(key)) {
      this.#paint(this.#cursor, colour?.symbol ?? BLANK, false);
      this.#moveCursor(this.#following(1));
    } else return false;
    return true;
  }
}
