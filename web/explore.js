// The Explore view: what an alg does.

import * as address from "./address.js";
import { Latest, ask, orNothing } from "./api.js";
import { button, counted, faultNotice, find, html } from "./dom.js";

/** @import { Net } from "./api.js" */
/** @import { Player } from "./player.js" */
/** @import { Stage } from "./stage.js" */

const EXAMPLES = {
  Commutator: "[R, U]",
  Sune: "R U R' U R U2 R'",
  "T perm": "R U R' U' R' F R2 U' R' U' R U R' F'",
  Checkerboard: "M2 E2 S2",
};

export class ExploreView {
  #net;
  #stage;
  #player;
  #latest = new Latest();
  #field = find("alg", HTMLTextAreaElement);
  #notation = find("notation", HTMLSelectElement);

  /** @param {Net} net @param {Stage} stage @param {Player} player */
  constructor(net, stage, player) {
    this.#net = net;
    this.#stage = stage;
    this.#player = player;
    this.#field.addEventListener("input", () => this.#change(this.#field.value, this.#notation.value));
    this.#notation.addEventListener("change", () => this.#change(this.#field.value, this.#notation.value));
    const examples = Object.entries(EXAMPLES).map(([name, alg]) => button({}, () => this.#change(alg, ""), name));
    find("examples", HTMLElement).replaceChildren(...examples);
  }

  /** @param {Net} net */
  open(net) {
    this.#net = net;
    this.#notation.hidden = find("examples", HTMLElement).hidden = net.size !== 3;
    this.#change(address.get("alg"), address.get("from"));
  }

  close() {
    this.#latest.stop();
  }

  /** @param {string} alg @param {string} from */
  #change(alg, from) {
    address.put({ alg, from });
    if (this.#field.value !== alg) this.#field.value = alg;
    this.#notation.value = from;
    if (!alg.trim()) this.#empty();
    else this.#latest.run((signal) => this.#describe(alg, from, signal), (fault) => this.#empty(faultNotice(fault, alg)));
  }

  /** @param {Node[]} notices */
  #empty(...notices) {
    this.#latest.stop();
    this.#player.clear();
    this.#stage.show(this.#net.solved);
    this.#stage.hint("Type an alg to see what it does.");
    find("about-alg", HTMLElement).hidden = true;
    find("alg-error", HTMLElement).replaceChildren(...notices);
  }

  /** @param {string} alg @param {string} from @param {AbortSignal} signal */
  async #describe(alg, from, signal) {
    const { puzzle, size } = this.#net;
    const verb = async (/** @type {string} */ name, as = "standard") =>
      (await ask("alg", { puzzle, verb: name, alg, from, as }, signal)).result;
    const order = await verb("order");
    const others = size === 3 ? [...this.#notation.options].filter(({ value }) => value && value !== from) : [];
    /** @type {(readonly [string, Promise<string>])[]} */
    const rows = [
      ["Effect", verb("effect")],
      ["Inverse", verb("invert")],
      ["Simplified", verb("simplify")],
      ["Mirrored", verb("mirror")],
      ...others.map(({ text, value }) => /** @type {const} */ ([text, verb("expand", value)])),
    ];
    // An alg can be too long to write out, or have no spelling in some notation, and still have an effect.
    const [lengths, ...values] = await Promise.all([verb("length"), ...rows.map((row) => row[1])].map(orNothing));
    const entry = (/** @type {string} */ name, /** @type {Node | string} */ value) =>
      html("div", {}, html("dt", {}, name), html("dd", {}, value));
    const figures = Object.entries({ order, ...lengths }).map(([name, value]) => entry(name, String(value)));
    const facts = rows.flatMap(([name], index) =>
      values[index] === undefined ? [] : entry(name, index ? html("code", {}, values[index] || "—") : values[index]),
    );
    find("figures", HTMLElement).replaceChildren(...figures);
    find("facts", HTMLElement).replaceChildren(...facts);
    find("about-alg", HTMLElement).hidden = false;
    find("alg-error", HTMLElement).replaceChildren();
    await this.#play(alg, from, signal);
  }

  /** @param {string} alg @param {string} from @param {AbortSignal} signal */
  async #play(alg, from, signal) {
    const { puzzle } = this.#net;
    const film = await orNothing(ask("frames", { puzzle, alg, notation: from }, signal));
    if (film) {
      this.#player.load({ ...film, title: counted(film.moves.length, "move") }, film.moves.length);
      this.#player.linkToTwizzle({ puzzle });
      return;
    }
    const { frames } = await ask("frames", { puzzle, position: alg, from: from || "moves" }, signal);
    this.#player.clear();
    this.#stage.show(frames[0]);
    this.#stage.hint("This alg is too long to play. Here is where it ends.");
  }
}
