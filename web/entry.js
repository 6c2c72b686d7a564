// Entering a position: by painting, pasting or scrambling, with its faults and their repairs.

import * as address from "./address.js";
import { Latest, ask } from "./api.js";
import { button, counted, faultNotice, find, html, onClick, sentence, set } from "./dom.js";
import { Painter } from "./painter.js";
import { BLANK } from "./sticker.js";
import { inPlainWords, recolouring, spelled, typedStickers } from "./typed.js";

/** @import { Fault, Net } from "./api.js" */
/** @import { Stage } from "./stage.js" */

const REPAIRS_SHOWN = 3;

export class Entry {
  /** The position, as `solve` reads it. */
  text = "";
  #net;
  #stage;
  #onChange;
  #painter;
  #field = find("position", HTMLTextAreaElement);
  #verdict = find("verdict", HTMLElement);
  #latest = new Latest();
  /** Earlier positions, for Undo. @type {string[]} */
  #history = [];
  /** Whether the stage shows the position, as it does until there is a solution to follow. */
  staged = true;

  /**
   * @param {Net} net
   * @param {Stage} stage
   * @param {() => void} onChange
   */
  constructor(net, stage, onChange) {
    this.#net = net;
    this.#stage = stage;
    this.#onChange = onChange;
    this.#painter = this.#newPainter();
    let typing = false;
    this.#field.addEventListener("input", () => {
      this.#change(this.#field.value, typing);
      typing = true;
    });
    this.#field.addEventListener("blur", () => (typing = false));
    this.#field.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      find("solve-form", HTMLFormElement).requestSubmit();
    });
    onClick("scramble", () => this.#scramble());
    onClick("blank", () => this.#change(spelled(this.#net, this.#painter.blanked())));
    onClick("reset", () => this.#change(""));
    onClick("undo", () => this.#undo());
    find("start-painter", HTMLElement).addEventListener("keydown", (event) => {
      if (event.key === "z" && (event.ctrlKey || event.metaKey)) this.#undo();
    });
  }

  #newPainter() {
    const hold = this.#net.size === 3 ? "Hold the white centre on top and the green one towards you. " : "";
    return new Painter(find("start-painter", HTMLElement), this.#net, {
      blank: "blank",
      advice: `${hold}Pick a colour and paint.`,
      onPaint: (symbols, sameStroke) => this.#change(spelled(this.#net, symbols), sameStroke),
      onFace: (face) => this.#stage.look(face),
    });
  }

  /** @param {Net} net */
  open(net) {
    if (net !== this.#net) {
      this.#net = net;
      this.#painter = this.#newPainter();
      this.#history = [];
    }
    this.staged = true;
    this.#stage.onTap = (sticker) => this.staged && this.#painter.tap(sticker);
    this.#take(address.get("position"));
  }

  close() {
    this.#latest.stop();
    this.#stage.onTap = undefined;
  }

  /** Puts the position back on the stage. */
  restage() {
    this.staged = true;
    this.#stage.show(this.#painter.symbols);
  }

  /** @param {string} text @param {boolean} [sameEdit] Whether one Undo takes back this change and the last. */
  #change(text, sameEdit = false) {
    if (!sameEdit) this.#history.push(this.text);
    address.put({ position: text });
    this.#onChange();
    this.#take(text);
  }

  #undo() {
    const text = this.#history.pop();
    if (text !== undefined) this.#change(text, true);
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

  /** Shows a position and has the server judge it. @param {string} text */
  #take(text) {
    const net = this.#net;
    this.text = text;
    if (this.#field.value !== text) this.#field.value = text;
    find("undo", HTMLButtonElement).disabled = !this.#history.length;
    const typed = typedStickers(net, text);
    if (typed) this.#show(typed);
    set(this.#verdict, { "aria-busy": true });
    const options = { puzzle: net.puzzle, position: text || " " };
    this.#latest.run(
      async (signal) => {
        const { read_as: form, facelets } = await ask("check", options, signal);
        const { frames: [read], as_typed: inOwnColours } = await ask("frames", options, signal);
        const own = form === "moves" ? undefined : (typed ?? inOwnColours);
        const known = facelets ?? read;
        this.#show(own ?? read);
        this.#accept(form, own ?? read, recolouring(net, known, own)(known));
      },
      (fault) => this.#refuse(fault, typed),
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
    this.#judged(false);
    if (!this.text.trim()) this.#verdict.replaceChildren();
    else if (!blanks) this.#verdict.replaceChildren(html("p", { class: "notice good" }, `Read as ${form}. It can be solved.`));
    else if (known.includes(BLANK)) {
      this.#verdict.replaceChildren(html("p", { class: "notice" }, `${counted(blanks, "sticker")} to go. No fault so far.`));
    } else {
      const fill = () => this.#change(spelled(this.#net, known));
      this.#verdict.replaceChildren(offer(`The other stickers decide the last ${counted(blanks, "blank")}`, "Fill in", fill));
    }
  }

  /** @param {Fault} fault @param {string | undefined} typed */
  #refuse(fault, typed) {
    const { text } = this;
    const show = () => typed && this.#show(typed, fault.stickers);
    const notice = faultNotice({ ...fault, message: inPlainWords(this.#net, text, fault.message) }, typed ? undefined : text);
    for (const repair of fault.repairs?.slice(0, REPAIRS_SHOWN) ?? []) {
      const choice = offer(inPlainWords(this.#net, text, repair.description), "Repair", () => {
        this.#change(repair.typed);
        find("solve", HTMLElement).focus({ preventScroll: true });
      });
      const preview = () => typed && this.#show(typed, repair.stickers);
      for (const event of ["pointerenter", "focus"]) choice.addEventListener(event, preview);
      for (const event of ["pointerleave", "blur"]) choice.addEventListener(event, () => this.text === text && show());
      notice.append(choice);
    }
    this.#judged(true);
    this.#verdict.replaceChildren(notice);
    show();
  }
}

/** @param {string} description @param {string} verb @param {() => void} action */
function offer(description, verb, action) {
  return button({ class: "repair" }, action, html("span", {}, ...sentence(description)), html("b", {}, verb));
}
