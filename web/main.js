// Starts the page, and shows the view that the address names.

import * as address from "./address.js";
import { Latest, ask, netOf } from "./api.js";
import { copy, faultNotice, find, html, onClick, set, storage, toast } from "./dom.js";
import { ExploreView } from "./explore.js";
import { FmcView } from "./fmc.js";
import { Player } from "./player.js";
import { SetsView } from "./sets.js";
import { SolveView } from "./solve.js";
import { Stage } from "./stage.js";
import { titleOf } from "./words.js";

/** @import { Info, Net } from "./api.js" */

/**
 * A button for a preference that this browser remembers.
 * @param {string} id
 * @param {boolean} usual
 * @param {(on: boolean, chosen: boolean) => void} apply
 */
function preference(id, usual, apply) {
  const element = find(id, HTMLElement);
  const show = (/** @type {boolean} */ on, /** @type {boolean} */ chosen) => {
    set(element, { "aria-pressed": on });
    apply(on, chosen);
  };
  const saved = storage("localStorage")?.getItem(id);
  show(saved ? saved === "true" : usual, Boolean(saved));
  onClick(id, () => {
    const on = element.getAttribute("aria-pressed") !== "true";
    show(on, true);
    storage("localStorage")?.setItem(id, String(on));
  });
}

/** @param {Info} info @param {Net} first */
function start(info, first) {
  const stage = new Stage(first);
  const player = new Player(stage);
  const solve = new SolveView(info, first, stage, player, show);
  /** @type {Record<string, {open: (net: Net) => void, close: () => void}>} */
  const views = {
    solve,
    explore: new ExploreView(first, stage, player),
    sets: new SetsView(info, stage, player),
    fmc: new FmcView(stage, player),
  };
  const menu = find("puzzle", HTMLSelectElement);
  const tabs = [...document.querySelectorAll("nav button")];
  const latest = new Latest();

  function show() {
    const name = Object.hasOwn(views, address.get("view")) ? address.get("view") : "solve";
    menu.value = info.puzzles.includes(address.get("puzzle")) ? address.get("puzzle") : first.puzzle;
    Object.values(views).forEach((view) => view.close());
    player.clear();
    latest.run(async (signal) => {
      const net = await netOf(menu.value, signal);
      for (const each of Object.keys(views)) find(`${each}-view`, HTMLElement).hidden = each !== name;
      for (const tab of tabs) set(tab, { "aria-current": tab.getAttribute("data-view") === name ? "page" : undefined });
      menu.hidden = name === "sets" || name === "fmc";
      stage.setNet(net);
      views[name].open(net);
    }, (fault) => toast(fault.message));
  }

  /** @param {Record<string, string>} changes */
  function go(changes) {
    address.go(changes);
    show();
  }

  menu.replaceChildren(...info.puzzles.map((name) => html("option", { value: name }, titleOf(name))));
  menu.addEventListener("change", () => {
    if (address.get("position")) solve.keep();
    go({ ...address.withoutPuzzle(), puzzle: menu.value });
  });
  for (const tab of tabs) tab.addEventListener("click", () => go({ view: tab.getAttribute("data-view") ?? "" }));
  address.onChange(show);
  show();
}

const root = document.documentElement;
preference("letters", true, (on) => root.classList.toggle("letters", on));
preference("theme", matchMedia("(prefers-color-scheme: dark)").matches, (dark, chosen) => {
  if (chosen) root.dataset.theme = dark ? "dark" : "light";
});
onClick("share", () => copy(address.link(), "Link"));
new Latest().run(
  async (signal) => start(...(await Promise.all([ask("info", {}, signal), netOf("3x3x3", signal)]))),
  (fault) => document.querySelector("main")?.replaceChildren(faultNotice(fault)),
);
