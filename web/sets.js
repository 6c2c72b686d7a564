// The Alg sets view: the cases of a set, and an alg for the one that is chosen.

import * as address from "./address.js";
import { Latest, ask, netOf } from "./api.js";
import { matching, setOf } from "./cases.js";
import { button, counted, faultNotice, find, html, onClick, set } from "./dom.js";
import { looksSolved } from "./goals.js";
import { picturing } from "./picture.js";
import { taskInWords } from "./words.js";

/** @import { Case, Fault, Info } from "./api.js" */
/** @import { Player } from "./player.js" */
/** @import { Stage } from "./stage.js" */

/** The cases drawn at a time. */
const PAGE = 60;

export class SetsView {
  #stage;
  #player;
  #listing = new Latest();
  #finding = new Latest();
  #menu = find("set", HTMLSelectElement);
  #filter = find("case-filter", HTMLInputElement);
  #rank = find("rank", HTMLSelectElement);
  #grid = find("cases", HTMLElement);
  /** @type {{puzzle: string, cases: Case[], picture: (facelets: string) => Element} | undefined} */
  #set;

  /** @param {Info} info @param {Stage} stage @param {Player} player */
  constructor(info, stage, player) {
    this.#stage = stage;
    this.#player = player;
    this.#menu.replaceChildren(...info.sets.map((name) => html("option", { value: name }, name.toUpperCase())));
    this.#menu.addEventListener("change", () => {
      address.put({ set: this.#menu.value, case: "" });
      this.open();
    });
    this.#filter.addEventListener("input", () => {
      const [typed, own] = [this.#filter.value, setOf(this.#filter.value)];
      // Other sets have their Sunes too.
      if (own && own !== this.#menu.value && (["oll", "pll"].includes(this.#menu.value) || !matching(this.#set?.cases ?? [], typed).length)) {
        address.put({ set: own, case: "" });
        this.open();
        this.#filter.value = typed;
      }
      this.#grid.replaceChildren();
      this.#drawMore();
    });
    this.#rank.addEventListener("change", () => this.open());
    onClick("more-cases", () => this.#drawMore());
  }

  open() {
    this.close();
    this.#player.clear();
    this.#menu.value = address.get("set");
    this.#menu.selectedIndex = Math.max(0, this.#menu.selectedIndex);
    this.#filter.value = "";
    this.#set = undefined;
    this.#grid.replaceChildren();
    this.#drawMore();
    this.#stage.hint("Choose a case to see an alg for it.");
    this.#listing.run(async (signal) => {
      const { puzzle, cases } = await ask("algset", { set: this.#menu.value, list: true }, signal);
      const net = await netOf(puzzle, signal);
      this.#set = { puzzle, cases, picture: picturing(net, cases.map(({ facelets }) => facelets)) };
      this.#stage.setNet(net);
      this.#drawMore();
      const chosen = cases.find(({ name }) => name === address.get("case"));
      if (chosen) this.#choose(chosen);
    }, (fault) => this.#refuse(fault));
  }

  close() {
    this.#listing.stop();
    this.#finding.stop();
    find("sets-error", HTMLElement).replaceChildren();
  }

  /** @param {Fault} fault */
  #refuse(fault) {
    this.#stage.hint("");
    find("sets-error", HTMLElement).replaceChildren(faultNotice(fault));
  }

  #drawMore() {
    const cases = matching(this.#set?.cases ?? [], this.#filter.value);
    const drawn = this.#grid.childElementCount;
    for (const each of cases.slice(drawn, drawn + PAGE)) {
      const choose = () => {
        this.#choose(each);
        this.#stage.reveal();
      };
      const attributes = { value: each.name, "aria-pressed": each.name === address.get("case") };
      this.#grid.append(button(attributes, choose, this.#set?.picture(each.facelets) ?? "", each.name));
    }
    find("case-count", HTMLElement).textContent = this.#set ? counted(cases.length, "case") : "Listing…";
    find("more-cases", HTMLElement).hidden = cases.length <= drawn + PAGE;
  }

  /** @param {Case} chosen */
  #choose({ name, facelets }) {
    const puzzle = this.#set?.puzzle ?? "";
    address.put({ set: this.#menu.value, case: name });
    for (const element of this.#grid.children) set(element, { "aria-pressed": element.getAttribute("value") === name });
    find("sets-error", HTMLElement).replaceChildren();
    this.#player.clear();
    this.#stage.show(facelets);
    this.#stage.hint(`Finding an alg for ${name}…`);
    this.#finding.run(async (signal) => {
      const report = (/** @type {import("./api.js").Progress} */ { task, done = 0, total }) =>
        total && this.#stage.hint(`Finding an alg for ${name}: ${taskInWords(task)}, ${Math.floor((100 * done) / total)}%`);
      const { cases } = await ask("algset", { set: this.#menu.value, case: name, rank: this.#rank.value }, signal, report);
      const alg = cases.find((each) => each.name === name)?.algs?.[0];
      if (!alg) return this.#stage.hint(`No alg for ${name} was found in time.`);
      const play = (/** @type {string} */ last) => ask("frames", { puzzle, stickers: facelets, alg: `${alg.moves} ${last}` }, signal);
      // An alg leaves out the turn that lines the top up at the end.
      const ends = (await play("U U U")).frames.slice(-4);
      const playback = await play(["", "U", "U2", "U'"][ends.findIndex((end) => looksSolved(this.#stage.net, end))] ?? "");
      const free = playback.moves.length > alg.length && this.#rank.value === "length" ? ", and lining up the top" : "";
      this.#player.load({ ...playback, title: name, remark: counted(alg.length, "move") + free });
      await this.#player.linkToTwizzle({ puzzle, solves: true }, signal);
    }, (fault) => this.#refuse(fault));
  }
}
