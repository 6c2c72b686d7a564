// The Solve view: from a position and the user's choices to moves on the stage.

import * as address from "./address.js";
import { Latest, ask, orNothing } from "./api.js";
import { Choices } from "./choices.js";
import { capitalised, counted, faultNotice, find, onClick, set } from "./dom.js";
import { Entry, SOLUTION_KEYS } from "./entry.js";
import { ON_A_CROSS, crossColours, looksSolved } from "./goals.js";
import { BLANK } from "./sticker.js";
import { inColours, typedStickers } from "./typed.js";
import { METRICS, TYPED, holdInWords, taskInWords } from "./words.js";

/** @import { Info, Net, Progress, Solution, Start } from "./api.js" */
/** @import { Reading } from "./entry.js" */
/** @import { Player } from "./player.js" */
/** @import { Stage } from "./stage.js" */
/** @typedef {Pick<Solution, "solution"> & Partial<Solution>} Found */

export class SolveView {
  #net;
  #stage;
  #player;
  #entry;
  #choices;
  #latest = new Latest();
  /** What the running search has found and proved. @type {Progress} */
  #best = {};
  /** The lower bound of an earlier search. */
  #proved = 0;

  /** @param {Info} info @param {Net} net @param {Stage} stage @param {Player} player @param {() => void} onAddress */
  constructor(info, net, stage, player, onAddress) {
    this.#net = net;
    this.#stage = stage;
    this.#player = player;
    this.#entry = new Entry(net, stage, () => this.#forget(), () => (address.get("puzzle") || "3x3x3") === this.#net.puzzle ? this.#reopen() : onAddress());
    this.#choices = new Choices(info, net, () => this.#forget());
    find("solve-form", HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      // What has been proved of this question still holds.
      const proved = Number(address.get("proof")) || 0;
      this.#forget();
      this.#proved = proved;
      this.#entry.finish();
      this.#present((reading, signal) => this.#search(reading, signal), true);
    });
    onClick("cancel", () => {
      const { solution, length, lower_bound } = this.#best;
      this.#forget();
      if (solution === undefined) find("solve", HTMLElement).focus();
      else this.#present(async () => ({ solution, length, lower_bound, metric: address.get("metric") }), true);
    });
  }

  /** @param {Net} net */
  open(net) {
    this.#net = net;
    this.#stage.hint(TYPED[net.puzzle]?.picture ?? "Drag to look round. Tap a sticker to paint it.");
    this.#choices.open(net);
    this.#reopen();
  }

  /** Lets Undo come back from another puzzle. */
  keep() {
    this.#entry.keep();
  }

  /** Shows the position and the solution that the address holds. */
  #reopen() {
    this.#entry.open(this.#net);
    const solution = address.get("solution");
    if (!solution) return;
    // A link holds the moves, and what was proved of them. A method finds the same ones again, with their explanations.
    const again = address.get("mode") === "method";
    const [proof, length] = [address.get("proof"), Number(address.get("length")) || undefined];
    const found = { solution, length, optimal: proof === "shortest", lower_bound: Number(proof) || undefined };
    this.#present(async (reading, signal) => (again ? this.#search(reading, signal) : found), false);
  }

  close() {
    this.#latest.stop();
    this.#entry.close();
    this.#setWorking(false);
    find("solve-error", HTMLElement).replaceChildren();
  }

  /** Drops the solution, which no longer answers the question. */
  #forget() {
    this.#proved = 0;
    this.#latest.stop();
    this.#setWorking(false);
    this.#player.clear();
    this.#entry.restage();
    find("solve-error", HTMLElement).replaceChildren();
    address.put(Object.fromEntries(SOLUTION_KEYS.map((key) => [key, ""])));
  }

  /** @param {boolean} working */
  #setWorking(working) {
    const focused = document.activeElement?.id === "solve";
    find("working", HTMLElement).hidden = !working;
    find("solve", HTMLButtonElement).disabled = working;
    if (working && focused) find("cancel", HTMLElement).focus({ preventScroll: true });
    if (working) this.#stage.reveal();
  }

  #question() {
    return { puzzle: this.#net.puzzle, position: this.#entry.text || " " };
  }

  /** @param {Reading} reading @param {AbortSignal} signal */
  async #search({ form, stickers }, signal) {
    this.#best = {};
    this.#report({});
    // Most answers come before a progress bar could be read.
    const timer = setTimeout(() => signal.aborted || this.#setWorking(true), 150);
    try {
      // A goal is chosen in the colours and the hold that are on show.
      const asShown = this.#choices.goal && (this.#net.size === 3 || form !== "moves") && { position: stickers };
      const options = { ...this.#question(), ...asShown, ...(await this.#choices.options(stickers, signal)) };
      return await ask("solve", options, signal, (news) => this.#report(news));
    } finally {
      clearTimeout(timer);
      if (!signal.aborted) this.#setWorking(false);
    }
  }

  /** @param {Progress} report */
  #report(report) {
    const news = { ...report, lower_bound: Math.max(report.lower_bound ?? 0, this.#proved) };
    this.#best = news;
    if (news.solution) remember({ ...news, solution: news.solution });
    const { task, done = 0, total, length, lower_bound: bound } = news;
    const facts = [
      `${capitalised(taskInWords(task))}…`,
      length === undefined ? "" : `Best so far: ${counted(length, "move")}.`,
      bound ? `At least ${bound} needed.` : "",
    ];
    const [text, said] = [facts.filter(Boolean).join(" "), find("working-text", HTMLElement)];
    if (said.textContent !== text) said.textContent = text;
    set(find("working-bar", HTMLElement), { value: total ? done / total : undefined });
    find("cancel", HTMLElement).textContent = length === undefined ? "Cancel" : "Stop here";
  }

  /**
   * @param {(reading: Reading, signal: AbortSignal) => Promise<Found>} obtain
   * @param {boolean} asked Whether the user has just asked for it, and should be taken to it.
   */
  #present(obtain, asked) {
    this.#latest.run(
      async (signal) => {
        const reading = await this.#entry.read(signal);
        const { stickers, start } = reading;
        const blanks = stickers.split(BLANK).length - 1;
        if (blanks >= stickers.length - this.#net.colours.length) return this.#refuse({ code: "usage", message: "paint the stickers first" });
        const found = await obtain(reading, signal);
        const { moves, frames } = await ask("frames", { puzzle: this.#net.puzzle, stickers, alg: found.solution }, signal);
        const solves = !this.#choices.goal;
        if (blanks && solves && !moves.length) return this.#refuse({ code: "usage", message: "paint the rest of the stickers first" });
        const [step, end] = [Number(address.get("step")), frames[moves.length]];
        const crosses = ON_A_CROSS.includes(this.#choices.goal) ? await crossColours(this.#net, end, signal) : [];
        const solved = blanks ? "Painted stickers done" : "Solved";
        const met = metInWords(found) || (crosses.length === 1 && `${crosses[0]} cross`);
        const claims = solves && !looksSolved(this.#net, end) ? "these moves do not solve it" : remarkOn(this.#net, found, moves.length);
        const remarks = [met, claims, blanks && solves && "blank stickers may not end solved"];
        this.#entry.staged = false;
        remember(found);
        this.#player.load(
          {
            moves,
            frames,
            title: moves.length ? counted(moves.length, "move") : "Nothing to do",
            remark: remarks.filter(Boolean).join(" · "),
            opening: holdInWords(this.#net, stickers),
            // Anyone can write a link, so its moves are believed only as far as can be seen.
            ending: solves ? (looksSolved(this.#net, end) ? solved : undefined) : found.metric === undefined ? undefined : "Goal reached",
            stages: found.stages?.map((stage) => ({
              ...stage,
              count: stage.moves.match(/\S+/g)?.length ?? 0,
            })),
            onStep: (done) => address.put({ step: done ? String(done) : "" }),
          },
          step,
        );
        this.#stage.look();
        if (asked) {
          find("play", HTMLElement).focus({ preventScroll: true });
          this.#stage.reveal();
        }
        const setup = await this.#twizzleSetup(start, solves, signal);
        if (setup) await this.#player.linkToTwizzle(setup, signal);
      },
      (fault) => this.#refuse(fault),
    );
  }

  /** @param {import("./api.js").Fault} fault */
  #refuse(fault) {
    const text = fault.message.startsWith("--goal") ? this.#choices.goal : this.#entry.text;
    const isUnfinished = fault.code === "unsupported" && typedStickers(this.#net, text)?.includes(BLANK);
    const advice = text === this.#entry.text ? "paint the rest of the stickers first" : "in the goal, paint each piece whole or leave it all grey";
    const message = isUnfinished ? advice : inColours(this.#net, text, fault.message);
    find("solve-error", HTMLElement).replaceChildren(faultNotice({ ...fault, message }));
  }

  /**
   * Twizzle takes no stickers: it needs moves that lead to the position, or an alg that ends solved.
   * @param {string | undefined} start @param {boolean} solves @param {AbortSignal} signal
   * @returns {Promise<Start | undefined>}
   */
  async #twizzleSetup(start, solves, signal) {
    const { puzzle } = this.#net;
    if (start !== undefined) return { puzzle, setup: start };
    if (solves) return { puzzle, solves: true };
    const whole = await orNothing(ask("solve", this.#question(), signal));
    return whole && { puzzle, setup: `(${whole.solution})'` };
  }
}

/** Keeps a solution in the address. @param {Found} found */
function remember({ solution, length, optimal, lower_bound: bound }) {
  const isCount = length === undefined || length === (solution.match(/\S+/g)?.length ?? 0);
  address.put({ solution, length: isCount ? "" : String(length), proof: optimal ? "shortest" : String(bound || "") });
}

/** Which form of a named goal was reached, as `red cross` or `dr:ud`. @param {Found} found */
function metInWords({ goal = "", colour }) {
  const [name] = goal.split(":");
  if (!colour) return name === goal ? "" : goal;
  return name.endsWith("cross") ? `${colour} ${name}` : `${name} on ${colour}`;
}

/** @param {Net} net @param {Found} found @param {number} count */
function remarkOn(net, { length, optimal, lower_bound: bound }, count) {
  const unit = net.puzzle === "clock" ? "turns of a wheel" : METRICS[address.get("metric") || "htm"];
  const remarks = [
    length !== undefined && length !== count && `${length} ${unit}`,
    count > 0 && optimal && "proven shortest",
    !optimal && bound && `at least ${bound} needed`,
  ];
  return remarks.filter(Boolean).join(" · ");
}
