// The Scan dialog: it gathers the six faces of a cube, and hands over its stickers.

import { Latest, ask, netOf } from "./api.js";
import { FRAME_PIXELS, PHOTO_PIXELS, cameraFault, isSteady, showSameFace, sightIn } from "./camera.js";
import { Corrector } from "./corrector.js";
import { button, counted, faultNotice, find, html, onClick, set, storage, svg } from "./dom.js";
import { PRIVACY } from "./transport.js";

/** @import { Fault, Net, Sight } from "./api.js" */
/** @typedef {{net: Net, stickers: string, uncertain: number[], isOpen: boolean}} Scanned `isOpen` if several cubes fit. */

/** Milliseconds for which a face must be steady, and between frames. */
const STEADY = 450;
const PAUSE = 60;
/** Where the faces of an unfinished scan outlast a reload. */
const TAKEN = "scanned faces";

export class Scanner {
  #dialog = find("scanner", HTMLDialogElement);
  #video = find("video", HTMLVideoElement);
  #watching = new Latest();
  #reading = new Latest();
  #corrector = new Corrector(() => this.#draw());
  #onScanned;
  /** @type {Sight[]} */
  #taken = JSON.parse(storage("sessionStorage")?.getItem(TAKEN) ?? "[]");
  /** The latest frame. @type {Sight | undefined} */
  #seen;
  /** A face that was taken back is not taken again while it stays in view. @type {Sight | undefined} */
  #rejected;

  /** @param {(scanned: Scanned) => void} onScanned @param {() => void} onPaint */
  constructor(onScanned, onPaint) {
    this.#onScanned = onScanned;
    find("privacy", HTMLElement).textContent = PRIVACY;
    this.#dialog.addEventListener("close", () => [this.#watching, this.#reading].forEach((work) => work.stop()));
    onClick("close-scanner", () => this.#dialog.close());
    onClick("take", () => this.#seen?.face && this.#take([this.#seen]));
    onClick("retake", () => this.#retake(this.#corrector.current));
    onClick("use-corrected", () => this.#reading.run((signal) => this.#readCorrected(signal), (fault) => this.#refuse({ ...fault, message: this.#corrector.fault() })));
    onClick("paint-instead", () => {
      this.#dialog.close();
      onPaint();
    });
    const files = find("photos", HTMLInputElement);
    onClick("choose-photos", () => files.click());
    files.addEventListener("change", () => {
      const chosen = [...(files.files ?? [])];
      files.value = "";
      this.#reading.run((signal) => this.#open(chosen, signal), (fault) => this.#refuse(fault));
    });
  }

  open() {
    [this.#seen, this.#rejected] = [undefined, undefined];
    this.#setLive(false);
    this.#say("Waiting for the camera…");
    this.#draw();
    this.#dialog.showModal();
    this.#watching.run((signal) => this.#watch(signal), (fault) => this.#refuse(fault));
    // The faces of an unfinished scan are still there.
    if (this.#taken.length === 6 && !this.#corrector.isOpen) this.#take([]);
  }

  /** @param {boolean} live */
  #setLive(live) {
    for (const id of ["viewfinder", "take"]) find(id, HTMLElement).hidden = !live;
  }

  /** @param {string} text */
  #say(text) {
    const status = find("scan-status", HTMLElement);
    if (status.textContent !== text) status.textContent = text;
  }

  /** @param {Fault} fault */
  #refuse(fault) {
    const notice = faultNotice(fault);
    if (this.#taken.length && !this.#corrector.isOpen) {
      notice.append(html("p", {}, "Press a face to take it again."));
      if (this.#taken.length === 6) notice.append(button({}, () => this.#corrector.open(this.#taken), "Correct by hand"));
    }
    find("scan-error", HTMLElement).replaceChildren(notice);
  }

  /** @param {AbortSignal} signal */
  async #watch(signal) {
    const video = this.#video;
    try {
      const stream = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment" } });
      const stop = () => stream.getTracks().forEach((track) => track.stop());
      if (signal.aborted) return stop();
      signal.addEventListener("abort", stop);
      // Someone facing the camera expects a mirror. Only the display is one.
      find("viewfinder", HTMLElement).classList.toggle("mirror", stream.getVideoTracks()[0].getSettings().facingMode !== "environment");
      video.srcObject = stream;
      this.#setLive(true);
      await video.play();
    } catch (error) {
      this.#setLive(false);
      if (this.#corrector.isOpen) return;
      return this.#say(`${cameraFault(error)} Choose a photo of each face, or paint the stickers instead.`);
    }
    for (let since = performance.now(); !signal.aborted; await new Promise((resolve) => setTimeout(resolve, PAUSE))) {
      const [before, size] = [this.#seen, [video.videoWidth, video.videoHeight]];
      const sight = await sightIn(video, size, FRAME_PIXELS, signal);
      this.#seen = sight;
      if (!before || !isSteady(before, sight)) since = performance.now();
      if (this.#rejected && !showSameFace(this.#rejected, sight)) this.#rejected = undefined;
      const isNew = !this.#rejected && !this.#taken.some((taken) => showSameFace(taken, sight));
      const corners = sight.face?.clear ? sight.face.corners.map(([x, y]) => `${x * size[0]},${y * size[1]}`) : [];
      set(find("outline", SVGSVGElement), { viewBox: `0 0 ${size.join(" ")}` }).replaceChildren(svg("polygon", { points: corners.join(" "), class: isNew ? "new" : "" }));
      set(find("take", HTMLElement), { "aria-disabled": !sight.face || this.#taken.length === 6 });
      if (this.#taken.length === 6) continue;
      const wanted = this.#taken.length ? `Show another face, any way up: ${6 - this.#taken.length} to go.` : "Show any face, square to the camera.";
      this.#say(corners.length && isNew ? "Hold still…" : wanted);
      if (isNew && performance.now() - since > STEADY) this.#take([sight]);
    }
  }

  /** @param {File[]} files @param {AbortSignal} signal */
  async #open(files, signal) {
    if (files.length > 6) return this.#refuse({ code: "usage", message: `a cube has six faces, and these are ${files.length} files` });
    const sights = [];
    const unread = [];
    for (const file of files) {
      const bitmap = await createImageBitmap(file).catch(() => undefined);
      if (!bitmap) unread.push(file.name);
      else sights.push(await sightIn(bitmap, [bitmap.width, bitmap.height], PHOTO_PIXELS, signal));
      bitmap?.close();
    }
    if (this.#taken.length + sights.length > 6) this.#taken = [];
    this.#take(sights);
    if (unread.length) this.#refuse({ code: "bad-file", message: `the file ${unread[0]} is no picture that this browser can read` });
  }

  /** @param {Sight[]} sights */
  #take(sights) {
    this.#corrector.close();
    this.#taken = [...this.#taken, ...sights].slice(0, 6);
    storage("sessionStorage")?.setItem(TAKEN, JSON.stringify(this.#taken));
    this.#draw();
    this.#say(this.#taken.length < 6 ? `${counted(6 - this.#taken.length, "face")} to go.` : "All six faces are taken.");
    if (this.#taken.length === 6) this.#reading.run((signal) => this.#read(this.#taken, undefined, signal), (fault) => this.#refuse(fault));
  }

  /** @param {number} index */
  #retake(index) {
    this.#reading.stop();
    [this.#rejected] = this.#taken.splice(index, 1);
    this.#take([]);
  }

  #draw() {
    const corrector = this.#corrector;
    find("scan-error", HTMLElement).replaceChildren();
    if (corrector.isOpen) this.#say(`Compare face ${corrector.current + 1} with your cube, any way up, and paint what is wrong. Press another face to check that.`);
    const slot = (/** @type {number} */ index) => {
      const [sight, number] = [this.#taken[index], String(index + 1)];
      if (!sight) return html("li", {}, number);
      if (corrector.isOpen) {
        const attributes = { "aria-label": `Correct face ${number}`, "aria-pressed": index === corrector.current };
        return html("li", {}, button(attributes, () => corrector.show(index), thumbnail(corrector.coloursOf(index)), number));
      }
      const colours = sight.face?.colours.map((rgb) => `rgb(${rgb})`) ?? [];
      return html("li", {}, button({ "aria-label": `Take photo ${number} again` }, () => this.#retake(index), thumbnail(colours), number));
    };
    const faces = find("faces", HTMLElement);
    const hadFocus = faces.contains(document.activeElement);
    faces.replaceChildren(...[0, 1, 2, 3, 4, 5].map(slot));
    if (hadFocus && corrector.isOpen) faces.querySelectorAll("button")[corrector.current].focus();
  }

  /** @param {AbortSignal} signal */
  async #readCorrected(signal) {
    const corrector = this.#corrector;
    const face = corrector.unfinished();
    if (face >= 0) {
      corrector.show(face);
      return this.#refuse({ code: "usage", message: `face ${face + 1} still has blank stickers` });
    }
    const sights = corrector.pictures().map((picture) => sightIn(picture, [picture.width, picture.height], PHOTO_PIXELS, signal));
    await this.#read(await Promise.all(sights), corrector.net?.puzzle, signal);
  }

  /** @param {Sight[]} sights @param {string | undefined} known The puzzle. @param {AbortSignal} signal */
  async #read(sights, known, signal) {
    const { puzzle, facelets, uncertain, colours, ambiguous } = await ask("scan", { photos: sights.map(({ photo }) => photo), puzzle: known }, signal);
    const net = await netOf(puzzle, signal);
    const symbolOf = (/** @type {string} */ letter) => net.colours.find(({ name }) => name === colours?.[letter])?.symbol ?? letter;
    this.#taken = [];
    storage("sessionStorage")?.removeItem(TAKEN);
    this.#corrector.close();
    this.#dialog.close();
    this.#onScanned({ net, stickers: [...facelets].map(symbolOf).join(""), uncertain, isOpen: Boolean(ambiguous) });
  }
}

/** A face, small. @param {string[]} colours */
function thumbnail(colours) {
  const size = Math.sqrt(colours.length) || 1;
  const cells = colours.map((fill, at) => svg("rect", { x: (at % size) + 0.06, y: Math.floor(at / size) + 0.06, width: 0.88, height: 0.88, rx: 0.15, fill }));
  return svg("svg", { viewBox: `0 0 ${size} ${size}` }, ...cells);
}
