// The large picture of the puzzle, in 3D or unfolded.

import { pictures } from "./api.js";
import { find, onClick, prefersStillness, set } from "./dom.js";
import { Flat } from "./flat.js";
import { Solid, animate, viewOf } from "./solid.js";

/** @import { Net } from "./api.js" */
/** @import { Turn } from "./turn.js" */

export class Stage {
  /** @type {((sticker: number) => void) | undefined} */
  onTap;
  net;
  #solid = new Solid(find("cube", SVGSVGElement));
  /** @type {Flat | undefined} */
  #flat;
  #unfolded = false;

  /** @param {Net} net */
  constructor(net) {
    this.net = net;
    this.#solid.listen((sticker) => this.onTap?.(sticker));
    onClick("home-view", () => this.look());
    onClick("unfold", () => {
      this.#unfolded = !this.#unfolded;
      this.#arrange();
    });
  }

  /** @param {Net} net */
  setNet(net) {
    this.net = net;
    this.#solid.setNet(net);
    this.#flat = net.pictures ? undefined : new Flat(find("flat", SVGSVGElement), net);
    find("scene-tools", HTMLElement).hidden = Boolean(net.pictures);
    this.#arrange();
    this.show(net.solved);
    this.look();
  }

  #arrange() {
    const flat = this.#unfolded || Boolean(this.net.pictures);
    find("cube", SVGSVGElement).classList.toggle("gone", flat);
    find("flat", SVGSVGElement).classList.toggle("gone", !flat);
    set(find("unfold", HTMLElement), { "aria-pressed": this.#unfolded });
  }

  /** @param {string} symbols @param {number[]} [faults] */
  show(symbols, faults) {
    const image = this.net.pictures && pictures.get(symbols);
    if (image) {
      const drawn = new DOMParser().parseFromString(image, "image/svg+xml").documentElement;
      set(find("flat", SVGSVGElement), { viewBox: drawn.getAttribute("viewBox") ?? "" }).replaceChildren(...drawn.children);
      return;
    }
    this.#solid.show(symbols, faults);
    this.#flat?.show(symbols, faults);
  }

  /** Says something under the picture while there are no moves to follow. @param {string} text */
  hint(text) {
    find("stage-hint", HTMLElement).textContent = text;
  }

  /** Looks at a face, or from the usual corner. @param {number} [face] */
  look(face) {
    this.#solid.look(viewOf(this.net, face));
  }

  /**
   * Takes this long to show a turn, or to wait if there is none to show.
   * @param {Turn | undefined} turn
   * @param {number} milliseconds
   * @param {AbortSignal} signal
   */
  turn(turn, milliseconds, signal) {
    const moving = turn && !prefersStillness();
    return animate(milliseconds, signal, (share) => moving && this.#solid.twist({ ...turn, degrees: turn.degrees * share }));
  }

  /** Scrolls to the picture, which on a phone may be far from what was pressed. */
  reveal() {
    find("stage", HTMLElement).scrollIntoView({ block: "nearest", behavior: prefersStillness() ? "auto" : "smooth" });
  }
}
