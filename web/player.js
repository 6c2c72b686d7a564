// Following moves on the stage.

import { ask, orNothing } from "./api.js";
import { button, capitalised, copy, find, html, onClick, sentence, set } from "./dom.js";
import { legendOf } from "./legend.js";
import { moveInWords, turnOf, undoing } from "./turn.js";

/** @import { Start } from "./api.js" */
/** @import { Stage } from "./stage.js" */
/**
 * @typedef {object} Playback
 * @property {string[]} moves
 * @property {string[]} frames The stickers before each move, and after the last.
 * @property {string} title
 * @property {string} [remark]
 * @property {string} [opening] What to say before the first move.
 * @property {string} [ending] What to say after the last move.
 * @property {{name: string, explanation?: string, count: number}[]} [stages]
 * @property {(done: number) => void} [onStep]
 */

/** Milliseconds for a quarter turn, at normal speed. */
const TURN = 420;
/** The rest between moves, as a share of a turn. */
const REST = 0.5;

export class Player {
  #stage;
  /** @type {Playback} */
  #playback = { moves: [], frames: [], title: "" };
  /** The moves done, counting one that is still turning. */
  #done = 0;
  #playing = false;
  #motion = new AbortController();
  #element = find("player", HTMLElement);
  #seek = find("seek", HTMLInputElement);
  #list = find("stages", HTMLElement);
  /** @type {HTMLElement[]} */
  #buttons = [];

  /** @param {Stage} stage */
  constructor(stage) {
    this.#stage = stage;
    /** @type {[string, string, () => void][]} */
    const controls = [
      ["first", "Home", () => this.#jump(0)],
      ["back", "ArrowLeft", () => this.#step(-1)],
      ["play", " ", () => (this.#playing ? this.#pause() : this.#play())],
      ["next", "ArrowRight", () => this.#step(1)],
      ["last", "End", () => this.#jump(this.#playback.moves.length)],
    ];
    controls.forEach(([id, , action]) => onClick(id, action));
    addEventListener("keydown", (event) => {
      const action = controls.find(([, key]) => key === event.key)?.[2];
      const owners = `dialog, dialog *, input, textarea, select${event.key === " " ? ", button, summary" : ""}`;
      const taken = event.defaultPrevented || (event.target instanceof Element && event.target.matches(owners));
      if (!action || !this.loaded || taken || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      action();
    });
    this.#seek.addEventListener("input", () => this.#jump(this.#seek.valueAsNumber));
    const legend = find("legend", HTMLDialogElement);
    onClick("explain", () => legend.showModal());
    onClick("close-legend", () => legend.close());
    onClick("copy-moves", () => copy(this.#playback.moves.join(" "), "Moves"));
  }

  get loaded() {
    return !this.#element.hidden;
  }

  /** @param {Playback} playback @param {number} [done] */
  load(playback, done = 0) {
    this.#playback = playback;
    this.#element.hidden = false;
    this.#seek.max = String(playback.moves.length);
    find("twizzle", HTMLElement).hidden = true;
    find("summary", HTMLElement).replaceChildren(playback.title, " ", html("span", { class: "hint" }, playback.remark ?? ""));
    const { net } = this.#stage;
    const said = playback.stages?.map(({ name, explanation = "" }) => `${name} ${explanation}`) ?? [];
    find("meanings", HTMLElement).replaceChildren(...legendOf(net, playback.moves, said.join(" ")));
    find("explain", HTMLElement).hidden = !playback.moves.length;
    this.#buttons = playback.moves.map((move, index) => button({ tabindex: -1, title: capitalised(moveInWords(net, move)) }, () => this.#jump(index + 1), move));
    const left = [...this.#buttons];
    const stages = playback.stages ?? [{ name: "", count: playback.moves.length }];
    this.#list.replaceChildren(
      ...stages.map(({ name, explanation, count }) =>
        html(
          "li",
          {},
          name && html("h3", {}, capitalised(name), " ", html("span", { class: "hint" }, ...sentence(explanation ?? ""))),
          html("div", { class: "moves" }, ...left.splice(0, count)),
        ),
      ),
    );
    this.#list.scrollTop = 0;
    this.#jump(Math.max(0, Math.min(Math.trunc(done) || 0, playback.moves.length)));
  }

  clear() {
    this.#interrupt();
    this.#element.hidden = true;
    this.#say("", "");
  }

  /**
   * Twizzle has other names for some moves, so a route writes the link.
   * @param {Start} start @param {AbortSignal} signal
   */
  async linkToTwizzle(start, signal) {
    const answer = await orNothing(ask("link", { ...start, alg: this.#playback.moves.join(" ") }, signal));
    if (answer) set(find("twizzle", HTMLElement), { href: answer.link }).hidden = false;
  }

  #interrupt() {
    this.#playing = false;
    this.#motion.abort();
    this.#motion = new AbortController();
    return this.#motion.signal;
  }

  /** @param {number} done */
  #jump(done) {
    this.#interrupt();
    this.#done = done;
    this.#stage.show(this.#playback.frames[done]);
    this.#mark();
  }

  /** @param {1 | -1} way */
  #step(way) {
    if (this.#done + way in this.#playback.frames) this.#turn(way, this.#interrupt());
  }

  #pause() {
    this.#playing = false;
    this.#mark();
  }

  async #play() {
    const { length } = this.#playback.moves;
    if (this.#done === length) this.#jump(0);
    const signal = this.#interrupt();
    this.#playing = true;
    while (this.#playing && !signal.aborted && this.#done < length) {
      await this.#turn(1, signal);
      await this.#stage.turn(undefined, REST * this.#duration(), signal);
    }
    if (!signal.aborted) this.#pause();
  }

  #duration() {
    return TURN / Number(find("speed", HTMLSelectElement).value);
  }

  /** @param {1 | -1} way @param {AbortSignal} signal */
  async #turn(way, signal) {
    const { moves, frames } = this.#playback;
    const turn = turnOf(this.#stage.net, moves[way > 0 ? this.#done : this.#done - 1]);
    this.#stage.show(frames[turn ? this.#done : this.#done + way]);
    this.#done += way;
    this.#mark(way < 0);
    const duration = this.#duration() * Math.sqrt(Math.abs(turn?.degrees || 90) / 90);
    await this.#stage.turn(turn && { ...turn, degrees: turn.degrees * way }, duration, signal);
    if (!signal.aborted) this.#stage.show(frames[this.#done]);
  }

  /** @param {string} move @param {string} words */
  #say(move, words) {
    find("now-move", HTMLElement).textContent = move;
    find("now-words", HTMLElement).textContent = capitalised(words);
  }

  /** Brings the controls and the list in line with the moves done. @param {boolean} undone Whether the next has just been undone. */
  #mark(undone = false) {
    const { moves, opening = "", ending, onStep } = this.#playback;
    const [done, { net }] = [this.#done, this.#stage];
    const move = undone ? undoing(net, moves[done]) : (moves[done - 1] ?? "");
    const words = moveInWords(net, move);
    this.#say(move, move ? words && `${undone ? "to go back: " : ""}${words}` : opening);
    const finished = done === moves.length;
    find("count", HTMLElement).textContent = finished && ending ? ending : `${done} of ${moves.length}`;
    this.#seek.value = String(done);
    for (const id of ["first", "back"]) set(find(id, HTMLElement), { "aria-disabled": done === 0 });
    for (const id of ["next", "last"]) set(find(id, HTMLElement), { "aria-disabled": finished });
    const play = set(find("play", HTMLElement), { "aria-label": this.#playing ? "Pause" : "Play" });
    play.querySelector("use")?.setAttribute("href", this.#playing ? "#i-pause" : "#i-play");

    this.#buttons.forEach((element, index) => {
      set(element, { "aria-current": index === done - 1 ? "step" : undefined }).classList.toggle("done", index < done - 1);
    });
    const current = this.#buttons[Math.max(0, done - 1)];
    const stage = current?.closest("li");
    for (const item of this.#list.children) set(item, { "aria-current": item === stage ? "step" : undefined });
    // Only the list scrolls: the page must stay where the cube can be seen.
    if (stage) this.#list.scrollTop = Math.max(stage.offsetTop, current.offsetTop + current.offsetHeight + 20 - this.#list.clientHeight);
    onStep?.(done);
  }
}
