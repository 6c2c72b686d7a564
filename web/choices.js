// The form that says what kind of solution is wanted. Its state lives in the address.

import * as address from "./address.js";
import { button, capitalised, find, html, onClick, sentence } from "./dom.js";
import { COLOURED, heldLike, onColour } from "./goals.js";
import { Painter } from "./painter.js";
import { BLANK } from "./sticker.js";
import { typedStickers } from "./typed.js";
import { titleOf } from "./words.js";

/** @import { Info, Net } from "./api.js" */

/** The goal menu's value for a goal that is painted. */
const PAINTED = "painted";

/** @type {Record<string, string>} */
const MODE_HINTS = {
  shortest: "Proves that nothing is shorter. A well-mixed cube can take minutes; stop at any time to keep the best so far.",
};

export class Choices {
  #info;
  #net;
  #onChange;
  #form = find("solve-form", HTMLFormElement);
  #method = find("method", HTMLSelectElement);
  #goal = find("goal", HTMLSelectElement);
  #colour = find("colour", HTMLSelectElement);
  #metric = find("metric", HTMLSelectElement);
  /** @type {Painter | undefined} */
  #painter;

  /** @param {Info} info @param {Net} net @param {() => void} onChange */
  constructor(info, net, onChange) {
    this.#info = info;
    this.#net = net;
    this.#onChange = onChange;
    for (const radio of this.#modes()) {
      radio.addEventListener("change", () => this.#change({ mode: radio.value === "short" ? "" : radio.value }));
    }
    this.#method.addEventListener("change", () => this.#change({ method: this.#method.value }));
    this.#metric.addEventListener("change", () => this.#change({ metric: this.#metric.value }));
    this.#colour.addEventListener("change", () => this.#change({ colour: this.#colour.value }));
    onClick("clear-goal", () => {
      const blank = this.#painter?.blanked() ?? "";
      this.#change({ goal: blank, painted: blank });
    });
    this.#goal.addEventListener("change", () => {
      this.#change({ goal: this.#goal.value === PAINTED ? address.get("painted") || this.#net.solved : this.#goal.value });
    });
  }

  #modes() {
    return [...this.#form.querySelectorAll("input")].filter((input) => input.name === "mode");
  }

  /** @param {Net} net */
  open(net) {
    this.#net = net;
    const goal = address.get("goal");
    const option = (/** @type {string} */ name) => html("option", { value: name }, name);
    const group = (/** @type {string} */ label, /** @type {string[]} */ names) => html("optgroup", { label }, ...names.map(option));
    const { goals, patterns } = this.#info;
    const steps = goals.map(({ name, summary }) => html("option", { value: name }, `${name}: ${summary.replaceAll("`", "")}`));
    this.#goal.replaceChildren(
      html("option", { value: "" }, "Solved"),
      ...(net.pictures ? [] : [html("option", { value: PAINTED }, "Paint a goal…")]),
      ...(net.puzzle === "square1" ? [html("option", { value: "cubeshape" }, "Cube shape")] : []),
      ...(net.size === 3 ? [html("optgroup", { label: "Steps" }, ...steps), group("Patterns", patterns)] : []),
    );
    this.#colour.replaceChildren(html("option", { value: "" }, "Whichever is shortest"), ...net.colours.map(({ name }) => html("option", { value: name }, capitalised(name))));
    for (const { value } of this.#metric.options) {
      const isOffered = !value || (net.pictures ? value === "twist" && net.puzzle === "square1" : value !== "twist");
      this.#metric.querySelector(`[value="${value}"]`)?.toggleAttribute("hidden", !isOffered);
    }
    const listed = [...this.#goal.options].some(({ value }) => value === goal);
    if (!listed && !typedStickers(net, goal)) this.#goal.append(option(goal));
    this.#painter = new Painter(find("goal-painter", HTMLElement), net, {
      blank: "does not matter",
      advice: "Paint the goal. Grey stickers do not matter.",
      // It is kept under a second key, for coming back to it from another goal.
      onPaint: (symbols) => this.#change({ goal: symbols, painted: symbols }),
    });
    this.#painter.choose(BLANK);
    this.#addToggles();
    if (goal || address.get("moves")) find("limits", HTMLDetailsElement).open = true;
    this.#refresh();
  }

  /** The goal's name, or its stickers. It is empty for solved. */
  get goal() {
    return address.get("mode") === "method" ? "" : address.get("goal");
  }

  /** The options for the `solve` route, for a position that shows these stickers. @param {string} stickers @param {AbortSignal} signal */
  async options(stickers, signal) {
    const [mode, net] = [address.get("mode"), this.#net];
    // Uncancelled, algs stay whole and each stage ends on the goal that its explanation names.
    if (mode === "method") return { method: this.#method.value, explain: true, no_cancel: true };
    const painted = typedStickers(net, this.goal);
    const colour = net.colours.find(({ name }) => name === address.get("colour"))?.symbol ?? "";
    const goal = painted ? await heldLike(net, painted, stickers, signal) : onColour(net, this.goal, colour, stickers);
    return { optimal: mode === "shortest", goal: goal ? [goal] : [], moves: address.get("moves"), metric: address.get("metric") };
  }

  /** @param {Record<string, string>} changes */
  #change(changes) {
    address.put(changes);
    this.#refresh();
    this.#onChange();
  }

  #usualMoves() {
    return this.#net.moves.filter((move) => move.standard).map((move) => move.name);
  }

  #allowed() {
    return new Set(address.get("moves").split(",").filter(Boolean));
  }

  #addToggles() {
    const toggle = (/** @type {string} */ name) => button({ value: name }, () => this.#toggle(name), name);
    const { moves, size } = this.#net;
    const offered = moves.filter((move) => (move.standard && !this.#net.pictures) || (size === 3 && /^[MES]$|^Rw$/.test(move.name)));
    const halved = offered.filter((move) => move.order === 4);
    find("allowed-title", HTMLElement).hidden = !offered.length;
    find("allowed", HTMLElement).replaceChildren(...offered.map(({ name }) => toggle(name)));
    find("allowed-halves", HTMLElement).replaceChildren(...halved.map(({ name }) => toggle(`${name}2`)));
  }

  /** A move brings its half turn along; the half turn can also be allowed alone. @param {string} name */
  #toggle(name) {
    const usual = this.#usualMoves();
    const allowed = this.#allowed().size ? this.#allowed() : new Set(usual);
    const whole = name.replace(/2$/, "");
    const wasOn = allowed.has(name) || allowed.has(whole);
    allowed.delete(whole);
    allowed.delete(`${whole}2`);
    if (!wasOn) allowed.add(name);
    if (!allowed.size) return;
    const isUsual = allowed.size === usual.length && usual.every((move) => allowed.has(move));
    this.#change({ moves: isUsual ? "" : [...allowed].join(",") });
  }

  /** Brings the form in line with the address. */
  #refresh() {
    const { methods } = this.#net;
    const hasMethods = methods.length > 0;
    const modes = this.#modes();
    modes.forEach((radio) => radio.parentElement?.toggleAttribute("hidden", radio.value === "method" && !hasMethods));
    const mode = modes.find((radio) => radio.value === address.get("mode")) ?? modes[0];
    mode.checked = true;
    const byMethod = mode.value === "method";
    const method = methods.find(({ name }) => name === address.get("method")) ?? methods[0] ?? this.#info.methods[0];
    this.#method.replaceChildren(...methods.map(({ name }) => html("option", { value: name }, titleOf(name))));
    this.#method.value = method.name;
    this.#method.hidden = !byMethod;
    find("limits", HTMLElement).hidden = byMethod || (this.#net.puzzle === "clock" && !address.get("goal") && !address.get("moves"));
    find("mode-hint", HTMLElement).textContent = byMethod ? capitalised(method.summary) : (MODE_HINTS[mode.value] ?? "");

    const painted = typedStickers(this.#net, address.get("goal"));
    this.#goal.value = painted ? PAINTED : address.get("goal");
    this.#metric.value = address.get("metric");
    this.#colour.value = address.get("colour");
    find("colour-field", HTMLElement).hidden = !COLOURED.includes(this.#goal.value);
    const step = this.#info.goals.find(({ name }) => name === this.#goal.value);
    find("goal-hint", HTMLElement).replaceChildren(...(step ? sentence(step.summary) : []));
    for (const id of ["goal-painter", "clear-goal"]) find(id, HTMLElement).hidden = !painted;
    if (painted) this.#painter?.show(painted);

    const allowed = this.#allowed().size ? this.#allowed() : new Set(this.#usualMoves());
    for (const toggle of this.#form.querySelectorAll(".toggles button")) {
      const name = toggle.getAttribute("value") ?? "";
      toggle.setAttribute("aria-pressed", String(allowed.has(name) || allowed.has(name.replace(/2$/, ""))));
    }
    const summary = [this.#goal.value || "solved", [...this.#allowed()].join(" ") || "all turns", this.#metric.value];
    find("limits-summary", HTMLElement).textContent = summary.filter(Boolean).join(" · ");
  }
}
