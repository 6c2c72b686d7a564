// The Explore view: what an alg does.

import * as address from "./address.js";
import { Latest, ask, orNothing } from "./api.js";
import { button, counted, faultNotice, find, html } from "./dom.js";
import { effectInWords } from "./legend.js";
import { METRICS, plain } from "./words.js";

/** @import { Net } from "./api.js" */
/** @import { Player } from "./player.js" */
/** @import { Stage } from "./stage.js" */

const EXAMPLES = {
  Commutator: "[R, U]",
  Sune: "R U R' U R U2 R'",
  "T perm": "R U R' U' R' F R2 U' R' U' R U R' F'",
  Checkerboard: "M2 E2 S2",
};

/**
 * The notations of the puzzles that have more than one.
 * @type {Record<string, string[]>}
 */
const NOTATIONS = { "3x3x3": ["", "flubrd", "digicube", "cubex"], megaminx: ["", "twizzle"] };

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
    const known = NOTATIONS[net.puzzle] ?? [""];
    for (const option of this.#notation.options) option.hidden = !known.includes(option.value);
    this.#notation.hidden = known.length < 2;
    find("examples", HTMLElement).hidden = net.size !== 3;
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
    const { puzzle } = this.#net;
    const verb = (/** @type {string} */ name, as = "") => ask("alg", { puzzle, verb: name, alg, from, as }, signal);
    const { effect } = await verb("effect");
    // A Square-1 may end in a shape from which the alg cannot be repeated.
    const repeats = await orNothing(verb("order"));
    // An alg can be too long to write out, or have no spelling in some notation, and still have an effect.
    const { length } = (await orNothing(verb("length"))) ?? {};
    const others = [...this.#notation.options].filter(({ value, hidden }) => !hidden && value !== from);
    const wanted = [
      ["Inverse", "invert", from],
      ["Simplified", "simplify", from],
      ["Mirrored", "mirror", from],
      ...others.map(({ text, value }) => [text, "expand", value]),
    ];
    const written = await Promise.all(wanted.map(([, name, as]) => orNothing(verb(name, as))));
    const entry = (/** @type {string} */ name, /** @type {Node | string} */ value) =>
      html("div", {}, html("dt", {}, name), html("dd", {}, value));
    const counts = Object.entries(length ?? {}).filter(([metric]) => this.#net.size || ["htm", "twist"].includes(metric));
    const figures = [
      ...(repeats ? [entry("order: repeats until solved", String(repeats.order))] : []),
      ...counts.map(([metric, count]) => entry(metric === "htm" && !this.#net.size ? "moves" : (METRICS[metric] ?? metric), String(count))),
    ];
    const facts = [
      entry("Effect", html("ul", {}, ...(effect ?? []).map((line) => html("li", {}, effectInWords(this.#net, line))))),
      entry("As cycles", html("span", { class: "hint" }, plain(effect?.join("\n") ?? ""))),
      ...written.flatMap((answer, index) => (answer ? entry(wanted[index][0], html("code", {}, answer.alg || "no moves")) : [])),
    ];
    find("figures", HTMLElement).replaceChildren(...figures);
    find("facts", HTMLElement).replaceChildren(...facts);
    find("about-alg", HTMLElement).hidden = false;
    find("alg-error", HTMLElement).replaceChildren();
    await this.#play(alg, from, signal);
  }

  /** @param {string} alg @param {string} from @param {AbortSignal} signal */
  async #play(alg, from, signal) {
    const { puzzle } = this.#net;
    const playback = await orNothing(ask("frames", { puzzle, alg, notation: from }, signal));
    if (playback) {
      this.#player.load({ ...playback, title: counted(playback.moves.length, "move") }, playback.moves.length);
      await this.#player.linkToTwizzle({ puzzle }, signal);
      return;
    }
    const { frames } = await ask("frames", { puzzle, position: alg, from }, signal);
    this.#player.clear();
    this.#stage.show(frames[0]);
    this.#stage.hint("Too long to play, or not a list of moves. Here is where it ends.");
  }
}
