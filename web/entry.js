// Entering a position: by scanning, painting, pasting or scrambling, with its faults and their repairs.

import * as address from "./address.js";
import { Latest, ask } from "./api.js";
import { button, counted, faultNotice, find, html, onClick, sentence, set } from "./dom.js";
import { Painter } from "./painter.js";
import { Scanner } from "./scanner.js";
import { BLANK } from "./sticker.js";
import { inColours, respelled, spelled, typedStickers } from "./typed.js";
import { TYPED, firstHoldInWords, holdInWords } from "./words.js";

/** @import { Fault, Net, Repair } from "./api.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Scanned } from "./scanner.js" */
/** @typedef {{form: string, stickers: string, start?: string}} Reading Its stickers are in the user's colours, with all that they decide. */

const REPAIRS_SHOWN = 3;
const HOW_TO_PAINT = "Pick a colour and paint, or type the colours’ letters.";
/** What the address says of a solution. */
export const SOLUTION_KEYS = ["solution", "step", "proof", "length"];
/** And what it says of a scan's doubts: the uncertain stickers, and whether several cubes fit. */
const NO_DOUBTS = { unsure: "", fits: "" };

export class Entry {
  /** The position, as `solve` reads it. */
  text = "";
  #net;
  #stage;
  #onChange;
  #painter;
  #field = find("position", HTMLTextAreaElement);
  #placeholder = this.#field.placeholder;
  #verdict = find("verdict", HTMLElement);
  #latest = new Latest();
  /** Earlier positions with their solutions, for Undo. @type {Record<string, string>[]} */
  #history = [];
  /** The whole puzzle that is being painted over, if one is. @type {string | undefined} */
  #beneath;
  /** The latest scan. @type {Scanned | undefined} */
  #scanned;
  /** Whether the stage shows the position, as it does until there is a solution to follow. */
  staged = true;

  /**
   * @param {Net} net
   * @param {Stage} stage
   * @param {() => void} onChange
   * @param {() => void} onAddress Shows what the address now says.
   */
  constructor(net, stage, onChange, onAddress) {
    this.#net = net;
    this.#stage = stage;
    this.#onChange = onChange;
    this.#painter = this.#newPainter();
    let typing = false;
    this.#field.addEventListener("input", () => {
      this.#change(respelled(this.#net, this.#field.value, "routes"), typing);
      typing = true;
    });
    this.#field.addEventListener("blur", () => (typing = false));
    this.#field.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      find("solve-form", HTMLFormElement).requestSubmit();
    });
    onClick("scramble", () => this.#scramble());
    const scanner = new Scanner((scanned) => {
      const { net: { puzzle }, stickers, uncertain, isOpen } = scanned;
      const doubts = { unsure: uncertain.join("."), fits: isOpen ? "several" : "" };
      this.#scanned = scanned;
      if (puzzle === this.#net.puzzle) return this.#change(spelled(scanned.net, stickers), false, false, doubts);
      this.keep();
      address.go({ ...address.withoutPuzzle(), puzzle, position: spelled(scanned.net, stickers), ...doubts });
      onAddress();
    }, () => this.#blank());
    for (const id of ["scan", "start-scanning"]) onClick(id, () => scanner.open());
    for (const id of ["blank", "start-painting"]) onClick(id, () => this.#blank());
    onClick("reset", () => this.#change(""));
    const undo = () => {
      const earlier = this.#history.pop();
      if (!earlier) return;
      this.#onChange();
      address.put(earlier);
      onAddress();
    };
    onClick("undo", undo);
    find("start-painter", HTMLElement).addEventListener("keydown", (event) => {
      if (event.key === "z" && (event.ctrlKey || event.metaKey)) undo();
    });
  }

  #blank() {
    this.#change(spelled(this.#net, this.#painter.blanked()));
    this.#painter.restart();
    find("start-painter", HTMLElement).scrollIntoView({ block: "nearest" });
  }

  #newPainter() {
    return new Painter(find("start-painter", HTMLElement), this.#net, {
      blank: "blank",
      advice: `${firstHoldInWords(this.#net)} ${HOW_TO_PAINT}`,
      onPaint: (symbols, sameStroke) => this.#change(spelled(this.#net, symbols), sameStroke, true),
      onFace: (face) => this.#stage.look(face),
    });
  }

  /** @param {Net} net */
  open(net) {
    if (net !== this.#net) {
      this.#net = net;
      this.#painter = this.#newPainter();
    }
    this.staged = true;
    for (const id of ["scan", "start-scanning"]) find(id, HTMLElement).hidden = !net.size;
    find("blank", HTMLElement).hidden = Boolean(net.pictures);
    this.#field.placeholder = net.pictures
      ? `Paste a scramble, or type the position, as in ${net.solved}`
      : net.colours.length === 6 ? this.#placeholder : `Or paste a scramble, or type the colours’ letters: ${net.colours.slice(0, 4).map(({ face }) => face).join(", ")}…`;
    find("typing-hint", HTMLElement).textContent = TYPED[net.puzzle]?.typing ?? "";
    this.#stage.onTap = (sticker) => this.staged && this.#painter.tap(sticker);
    this.#take(address.get("position"));
  }

  close() {
    this.#latest.stop();
    this.#stage.onTap = undefined;
  }

  /** Keeps the puzzle, its position and its solution for Undo. */
  keep() {
    const keys = ["puzzle", "position", ...SOLUTION_KEYS, ...Object.keys(NO_DOUBTS)];
    this.#history.push(Object.fromEntries(keys.map((key) => [key, address.get(key)])));
  }

  /** Takes the painting to be finished, so that a fault in it gets its repairs. */
  finish() {
    if (this.#verdict.querySelector(".unfinished")) this.#take(this.text);
  }

  /** Puts the position back on the stage. */
  restage() {
    this.staged = true;
    this.#stage.show(this.#painter.symbols);
  }

  /**
   * @param {string} text
   * @param {boolean} sameEdit Whether one Undo takes back this change and the last.
   * @param {boolean} painted
   */
  #change(text, sameEdit = false, painted = false, doubts = NO_DOUBTS) {
    if (!sameEdit) this.keep();
    if (!painted) this.#beneath = undefined;
    address.put({ position: text, ...doubts });
    this.#onChange();
    this.#take(text, painted);
  }

  #scramble() {
    this.#verdict.replaceChildren(html("p", { class: "notice" }, "Scrambling…"));
    this.#latest.run(
      async (signal) => {
        const { scrambles } = await ask("scramble", { puzzle: this.#net.puzzle, moves: address.get("moves") }, signal);
        this.#change(scrambles[0]);
        this.#stage.look();
      },
      (fault) => this.#verdict.replaceChildren(faultNotice(fault)),
    );
  }

  /** @param {string} symbols @param {number[]} [faults] */
  #show(symbols, faults) {
    this.#painter.show(symbols, faults);
    if (this.staged) this.#stage.show(symbols, faults);
  }

  /** What the position is. @param {AbortSignal} signal @returns {Promise<Reading>} */
  async read(signal) {
    const options = { puzzle: this.#net.puzzle, position: this.text || " " };
    const { read_as: form } = await ask("check", options, signal);
    const { frames, as_typed: inOwnColours, start } = await ask("frames", options, signal);
    return { form, stickers: inOwnColours ?? frames[0], start };
  }

  /** Shows a position and has it judged. @param {string} text @param {boolean} painted */
  #take(text, painted = false) {
    this.text = text;
    if (respelled(this.#net, this.#field.value, "routes") !== text) this.#field.value = respelled(this.#net, text, "user");
    find("undo", HTMLButtonElement).disabled = !this.#history.length;
    find("welcome", HTMLElement).hidden = Boolean(text || this.#net.pictures) || this.#history.length > 0;
    const typed = typedStickers(this.#net, text);
    if (typed) this.#show(typed);
    set(this.#verdict, { "aria-busy": true });
    this.#latest.run(
      async (signal) => {
        const { form, stickers } = await this.read(signal);
        const agrees = typed && [...typed].every((symbol, at) => [BLANK, stickers[at]].includes(symbol));
        this.#beneath = stickers.includes(BLANK) || (agrees && typed !== stickers) ? undefined : stickers;
        if (text && !painted && !(typed ?? stickers).includes(BLANK)) this.#painter.advise(`${holdInWords(this.#net, stickers)} ${HOW_TO_PAINT}`);
        if (!text) this.#painter.advise(`${firstHoldInWords(this.#net)} ${HOW_TO_PAINT}`);
        this.#accept(form, agrees ? typed : stickers, stickers);
      },
      (fault) => this.#refuse(fault, typed, painted && this.#beneath !== undefined),
    );
  }

  /** @param {boolean} invalid */
  #judged(invalid) {
    set(this.#field, { "aria-invalid": invalid });
    set(this.#verdict, { "aria-busy": false });
  }

  /** @param {string} form @param {string} shown @param {string} known The stickers with all that they decide. */
  #accept(form, shown, known) {
    const blanks = shown.split(BLANK).length - 1;
    const scanned = this.#scanned?.stickers === shown;
    const uncertain = address.get("unsure").match(/\d+/g)?.map(Number);
    this.#show(shown, uncertain);
    this.#judged(false);
    if (scanned && this.staged && !address.get("solution")) requestAnimationFrame(() => find("solve", HTMLElement).scrollIntoView({ block: "nearest" }));
    if (!this.text.trim()) this.#verdict.replaceChildren();
    else if (uncertain) {
      const doubt = address.get("fits") ? "The faces fit together in more than one way" : "The marked stickers were hard to make out";
      this.#verdict.replaceChildren(html("p", { class: "notice doubt" }, `${doubt}. Compare the picture with your cube before you solve it.`));
    } else if (!blanks) {
      const how = scanned ? "Scanned. " : form === "moves" ? "Read as moves. " : "";
      this.#verdict.replaceChildren(html("p", { class: "notice good" }, `${how}It can be solved.`));
    } else if (known.includes(BLANK)) {
      this.#verdict.replaceChildren(html("p", { class: "notice" }, `${counted(blanks, "sticker")} to go. No fault so far.`));
    } else {
      const fill = () => this.#change(spelled(this.#net, known));
      this.#verdict.replaceChildren(offer(`The other stickers decide the last ${counted(blanks, "blank")}`, "Fill in", fill));
    }
  }

  /**
   * @param {Fault} fault
   * @param {string | undefined} typed
   * @param {boolean} paintingOver A puzzle that is being painted over another is wrong until it is done.
   */
  #refuse(fault, typed, paintingOver) {
    const { text } = this;
    const isNear = (/** @type {Repair} */ repair) => (repair.stickers?.length ?? 0) < 3 || fault.code !== "colour-count";
    const isWorthShowing = (/** @type {Repair} */ repair) => isNear(repair) && typedStickers(this.#net, repair.typed) !== this.#beneath;
    const repairs = !paintingOver || fault.repairs?.slice(0, 1).some(isWorthShowing) ? (fault.repairs ?? []) : [];
    const show = () => typed && this.#show(typed, paintingOver && !repairs.length ? [] : fault.stickers);
    const notice = paintingOver
      ? html("div", { class: "notice unfinished" }, html("p", {}, `This is no real puzzle yet. ${repairs.length ? "If you have finished, there is a slip:" : "Keep painting."}`))
      : faultNotice({ ...fault, message: inColours(this.#net, text, fault.message) }, typed ? undefined : text);
    if (paintingOver && !repairs.length) notice.append(button({}, () => this.finish(), "I have finished: show what is wrong"));
    for (const repair of repairs.slice(0, REPAIRS_SHOWN)) {
      const choice = offer(inColours(this.#net, text, repair.description), "Repair", () => {
        this.#change(repair.typed);
        find("solve", HTMLElement).focus({ preventScroll: true });
      });
      const preview = () => typed && this.#show(typed, repair.stickers);
      for (const event of ["pointerenter", "focus"]) choice.addEventListener(event, preview);
      for (const event of ["pointerleave", "blur"]) choice.addEventListener(event, () => this.text === text && show());
      notice.append(choice);
    }
    this.#judged(!paintingOver);
    this.#verdict.replaceChildren(notice);
    show();
  }
}

/** @param {string} description @param {string} verb @param {() => void} action */
function offer(description, verb, action) {
  return button({ class: "repair" }, action, html("span", {}, ...sentence(description)), html("b", {}, verb));
}
