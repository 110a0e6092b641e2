// Ties the page's controls to the film, and offers `window.choron` to scripts.

import { Stage, clamp, rotationFromWTo, times, unit } from "./algebra.js";
import { decode, stillAt } from "./decode.js";
import { Overlay } from "./overlay.js";
import { Renderer } from "./renderer.js";
import { Slicer } from "./slicer.js";
import { Steering, reachOf } from "./steering.js";

const SLIDERS = /** @type {const} */ (["slide", "xw", "yw", "zw"]);

/**
 * @template {HTMLElement} Element
 * @param {string} id
 * @param {new () => Element} kind
 */
function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`The page has lost its "${id}".`);
  return found;
}

class Player {
  /**
   * @param {import("./decode.js").Recording} recording
   * @param {WebGL2RenderingContext} gl
   * @param {CanvasRenderingContext2D} pen
   */
  constructor(recording, gl, pen) {
    this.recording = recording;
    this.duration = recording.shots.reduce((sum, { duration }) => sum + duration, 0);
    this.time = 0;
    this.isPlaying = this.duration > 0 && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.lastDrawn = 0;
    this.isDue = false;
    this.slicer = new Slicer(recording.cases);
    this.renderer = new Renderer(gl, recording);
    this.overlay = new Overlay(pen);
    this.steering = new Steering(() => stillAt(recording, this.time).view);
    this.steering.onChange = () => this.redraw();
    this.steering.listen(pen.canvas, this.overlay);
    this.listen();
    gl.canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    gl.canvas.addEventListener("webglcontextrestored", () => {
      this.renderer = new Renderer(gl, recording);
      this.redraw();
    });
    new ResizeObserver(() => this.redraw()).observe(pen.canvas);
  }

  listen() {
    const { steering } = this;
    const bar = element("time", HTMLInputElement);
    bar.max = String(this.duration);
    bar.addEventListener("input", () => this.seek(bar.valueAsNumber));
    element("play", HTMLButtonElement).addEventListener("click", () => this.toggle());
    element("home", HTMLButtonElement).addEventListener("click", () => steering.reset());
    for (const name of SLIDERS) {
      const slider = element(name, HTMLInputElement);
      slider.addEventListener("input", () =>
        steering.change(name, slider.valueAsNumber - steering.values[name]),
      );
    }
    addEventListener("keydown", (event) => {
      const { key, target } = event;
      const isArrow = key === "ArrowLeft" || key === "ArrowRight";
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (key === " " && !(target instanceof HTMLButtonElement)) this.toggle();
      else if (isArrow && !(target instanceof HTMLInputElement))
        this.seek(this.time + (key === "ArrowLeft" ? -0.1 : 0.1));
      else if (!steering.press(key.toLowerCase())) return;
      event.preventDefault();
    });
  }

  toggle() {
    this.isPlaying = !this.isPlaying;
    if (this.isPlaying && this.time >= this.duration) this.time = 0;
    this.lastDrawn = 0;
    this.redraw();
  }

  /**
   * Pauses at a second of the film.
   * @param {number} time
   */
  seek(time) {
    this.time = clamp(time, 0, this.duration);
    this.isPlaying = false;
    this.redraw();
  }

  /**
   * Shows the hyperplane n . x = offset, with n normalised first.
   * @param {number[]} normal
   * @param {number} offset
   */
  setSlice(normal, offset) {
    const n = unit(normal);
    this.steering.reset({
      ...this.steering.view(),
      axes: rotationFromWTo(n),
      origin: times(n, offset),
    });
  }

  slice() {
    const { clientWidth, clientHeight } = this.overlay.pen.canvas;
    const still = stillAt(this.recording, this.time);
    const stage = new Stage(
      this.steering.view(),
      Math.max(1, clientWidth) / Math.max(1, clientHeight),
    );
    this.slicer.slice(still, stage);
    return { still, stage };
  }

  /** Of the present slice, in cubic metres. */
  volume() {
    return this.slice().stage.unit ** 3 * this.slicer.volume();
  }

  redraw() {
    if (!this.isDue) requestAnimationFrame((now) => this.draw(now));
    this.isDue = true;
  }

  /** @param {number} now in milliseconds */
  draw(now) {
    this.isDue = false;
    if (this.isPlaying) {
      this.time = Math.min(
        this.duration,
        this.time + Math.min(0.25, (now - (this.lastDrawn || now)) / 1000),
      );
      this.isPlaying = this.time < this.duration;
      this.lastDrawn = now;
      this.redraw();
    }
    const { canvas } = this.overlay.pen;
    const density = Math.min(devicePixelRatio, 2);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.max(1, Math.round(density * side)),
    );
    for (const own of [canvas, this.renderer.gl.canvas]) {
      if (own.width !== width || own.height !== height) Object.assign(own, { width, height });
    }
    const { still, stage } = this.slice();
    this.renderer.draw(this.slicer, stage, still.frame);
    this.overlay.draw(
      still,
      stage,
      this.slicer.sections,
      this.recording.names,
      reachOf(this.steering.base ?? still.view),
    );
    this.showControls(still.captions);
  }

  /** @param {import("./decode.js").Caption[]} captions */
  showControls(captions) {
    const texts = {
      caption: captions
        .filter(({ body }) => body === "")
        .map(({ text }) => text)
        .join("\n"),
      play: this.isPlaying ? "Pause" : "Play",
      clock: `${this.time.toFixed(1)} s`,
    };
    for (const [id, text] of Object.entries(texts)) {
      const own = element(id, HTMLElement);
      if (own.textContent !== text) own.textContent = text;
    }
    element("time", HTMLInputElement).valueAsNumber = this.time;
    element("home", HTMLButtonElement).disabled = !this.steering.base;
    for (const name of SLIDERS)
      element(name, HTMLInputElement).valueAsNumber = this.steering.values[name];
  }
}

async function start() {
  const gl = element("picture", HTMLCanvasElement).getContext("webgl2", { alpha: false });
  const pen = element("overlay", HTMLCanvasElement).getContext("2d");
  if (!gl || !pen)
    throw new Error("This page needs WebGL 2, which this browser lacks or has switched off.");
  const recording = await decode(element("data", HTMLScriptElement).text);
  document.title = recording.title;
  Object.assign(window, { choron: new Player(recording, gl, pen) });
}

start().catch((/** @type {Error} */ error) => {
  element("problem", HTMLElement).textContent = error.message;
});
