// The Fewest moves view: an attempt, what it leaves, and the ways on from it.

import * as address from "./address.js";
import { Latest, ask, netOf } from "./api.js";
import { button, faultNotice, find, html, onClick } from "./dom.js";

/** @import { FmcLine, Routes } from "./api.js" */
/** @import { Player } from "./player.js" */
/** @import { Stage } from "./stage.js" */

/** @param {FmcLine} line */
function written({ moves, goal, length, total, subset }) {
  return `${moves} // ${goal} (${length}/${total}) ${subset ?? ""}`.trim();
}

export class FmcView {
  #stage;
  #player;
  #checking = new Latest();
  #searching = new Latest();
  #scramble = find("fmc-scramble", HTMLTextAreaElement);
  #attempt = find("fmc-attempt", HTMLTextAreaElement);
  #status = find("fmc-status", HTMLElement);
  #lines = find("fmc-lines", HTMLElement);

  /** @param {Stage} stage @param {Player} player */
  constructor(stage, player) {
    this.#stage = stage;
    this.#player = player;
    for (const field of [this.#scramble, this.#attempt]) field.addEventListener("input", () => this.#check());
    onClick("fmc-new", () => this.#search(async (signal) => {
      [this.#scramble.value] = (await ask("scramble", { event: "333fm" }, signal)).scrambles;
      this.#write("");
      return [];
    }));
    onClick("fmc-steps", () => this.#search(async (signal) => {
      const [to, when] = ["fmc-to", "fmc-switch"].map((id) => find(id, HTMLSelectElement).value);
      const { lines = [] } = await this.#ask({ verb: "steps", to, switch: when, after: this.#attempt.value, n: 30, time: "5s" }, signal);
      return lines.map((line) => button({}, () => this.#write(`${this.#attempt.value}\n${written(line)}`), written(line)));
    }));
    onClick("fmc-insert", () => this.#search(async (signal) => {
      if (!this.#attempt.value.trim()) return [html("p", {}, "First write an attempt that leaves only a few pieces unsolved.")];
      const { insertions = [], solution, length } = await this.#ask({ verb: "insert", skeleton: this.#attempt.value }, signal);
      const stages = insertions.map(({ skeleton, marker, moves, leaves, total }) => html("p", {}, skeleton, html("br"), `${marker} = ${moves} // ${leaves} (${total})`));
      return [...stages, button({}, () => this.#write(solution ?? ""), `${solution} // solved (${length})`)];
    }));
    onClick("fmc-solve", () => this.#search(async (signal) => {
      const { solutions = [] } = await this.#ask({ verb: "solve", n: 3 }, signal);
      return solutions.map(({ steps }) => steps.map(written).join("\n")).map((text) => button({}, () => this.#write(text), text));
    }));
  }

  open() {
    this.#scramble.value = address.get("scramble");
    this.#write(address.get("attempt"));
  }

  close() {
    this.#checking.stop();
    this.#searching.stop();
  }

  /** @param {Record<string, unknown>} options @param {AbortSignal} signal @returns {Promise<Routes["fmc"]>} */
  #ask(options, signal) {
    return ask("fmc", { scramble: this.#scramble.value || " ", ...options }, signal);
  }

  /** @param {string} attempt */
  #write(attempt) {
    this.#attempt.value = attempt.trim();
    this.#check();
  }

  /** @param {(signal: AbortSignal) => Promise<Element[]>} work */
  #search(work) {
    this.#lines.replaceChildren("Searching…");
    this.#searching.run(
      async (signal) => this.#lines.replaceChildren(...(await work(signal))),
      (fault) => this.#lines.replaceChildren(faultNotice(fault)),
    );
  }

  #check() {
    const [scramble, attempt] = [this.#scramble.value, this.#attempt.value];
    address.put({ scramble, attempt });
    this.#searching.stop();
    this.#lines.replaceChildren();
    this.#checking.run(async (signal) => {
      this.#stage.setNet(await netOf("3x3x3", signal));
      const { solution = "", length, leaves, solved, reached = [], subset } = await this.#ask({ verb: "check", attempt: attempt || " " }, signal);
      const state = solved ? ["solved"] : [...reached, subset, `leaves ${leaves}`].filter(Boolean);
      this.#status.replaceChildren(scramble.trim() ? `Length ${length}: ${state.join(", ")}` : "");
      const playback = await ask("frames", { position: scramble, alg: solution }, signal);
      this.#player.load({ ...playback, title: "The attempt as one line", remark: "" }, playback.moves.length);
    }, (fault) => this.#status.replaceChildren(faultNotice(fault)));
  }
}
